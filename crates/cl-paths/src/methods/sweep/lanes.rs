//! The lanes that are plain numbers. Only those are summed in vectors, or go to a device.

use std::ops::AddAssign;

use crate::length::{EXACT_IN_F64, Lane, Length};
use crate::methods::finish::Finisher;
use crate::{Cost, Result, Total};

/// The most lengths that are summed before the sum moves to a wider type.
pub(super) const TERMS_A_SUM: usize = 1 << 11;

pub(crate) trait PlainLane: Lane<Exact = f64> + Cost + bytemuck::Pod {
    /// The longest length that is not `FAR`.
    const LONGEST: Self;
    /// Holds a sum of `TERMS_A_SUM` lanes.
    type Sum: Copy + Default + AddAssign + Send + From<Self>;

    fn total_of(sum: Self::Sum) -> Total;

    /// The largest lane that is within the limit. `None` if the job's lanes cannot be summed as they are.
    fn largest_counted(finisher: &Finisher<'_>) -> Result<Option<Self>> {
        let weights = finisher.job.weights;
        // A device adds whole sums up in 64 bits.
        let exact_below = (EXACT_IN_F64 / TERMS_A_SUM as f64).min(u64::MAX as f64 / weights.nodes() as f64);
        let limit = finisher.limit_for_sums()?.filter(|_| !weights.units.is_exact || weights.is_below(exact_below));
        Ok(limit.map(|limit| Self::narrow(limit).least(Self::LONGEST)))
    }
}

macro_rules! plain_lanes {
    ($($lane:ident up to $longest:expr, summed in $sum:ident as $total:ident;)*) => {$(
        impl PlainLane for $lane {
            const LONGEST: Self = $longest;
            type Sum = $sum;

            fn total_of(sum: $sum) -> Total {
                Total::$total(sum.into())
            }
        }
    )*};
}

plain_lanes! {
    u32 up to u32::FAR - 1, summed in u64 as Integer;
    f32 up to f32::MAX, summed in f64 as Float;
    f64 up to f64::MAX, summed in f64 as Float;
}
