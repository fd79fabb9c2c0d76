//! What the sweeps can do with each type of lane. Only plain numbers are summed in vectors, or go to a device.

use std::ops::AddAssign;

use super::device::DeviceSweep;
use super::hierarchy::Sweep;
use super::sweep::HostSweep;
use crate::dense::{self, Square};
use crate::input::EXACT_IN_F64;
use crate::job::Job;
use crate::length::{Lane, Length, Pair, Wide};
use crate::model::Model;
use crate::row::Solver;
use crate::{Cost, Error, Queue, Result, Total};

/// The most lengths that are summed before the sum moves to a wider type.
pub(super) const TERMS_A_SUM: usize = 1 << 11;

pub(crate) trait Sweepable: Lane {
    /// The largest lane that is within `limit`. `None` if these lanes cannot be summed as they are.
    fn largest_counted(_limit: f64, _: &Model) -> Option<Self> {
        None
    }

    fn sweep_on_host<'a>(sweep: Sweep<'a, Self>, threads: usize) -> Result<HostSweep<'a, Self>> {
        HostSweep::new(sweep, threads)
    }

    fn solve_core(_: &mut Square<Self>, _: &Job<'_>, _: &Queue) -> Result<()> {
        Err(host_only())
    }

    fn sweep_on_device<'a>(_: Sweep<'a, Self>, _: &Queue) -> Result<Box<dyn Solver + 'a>> {
        Err(host_only())
    }
}

/// A plain number, which vectors can sum and kernels take.
pub(crate) trait PlainLane: Sweepable<Exact = f64> + Cost + bytemuck::Pod {
    /// Holds a sum of `TERMS_A_SUM` lanes.
    type Sum: Copy + Default + AddAssign + Send + From<Self>;

    fn total(sum: Self::Sum) -> Total;
}

fn host_only() -> Error {
    Error::invalid("second costs, and distances of 2^51 or more, are eliminated only on the host")
}

impl Sweepable for Pair<f64> {}

impl Sweepable for Wide {}

macro_rules! plain_lanes {
    ($($lane:ident below $far:expr, summed in $sum:ident as $total:ident;)*) => {$(
        impl PlainLane for $lane {
            type Sum = $sum;

            fn total(sum: $sum) -> Total {
                Total::$total(sum.into())
            }
        }

        impl Sweepable for $lane {
            fn largest_counted(limit: f64, model: &Model) -> Option<Self> {
                // A device adds whole sums up in 64 bits.
                let exact_below = (EXACT_IN_F64 / TERMS_A_SUM as f64).min(u64::MAX as f64 / model.nodes() as f64);
                let sums_are_exact = !model.is_whole() || model.is_below(exact_below);
                sums_are_exact.then(|| Self::narrow(limit).least($far))
            }

            fn sweep_on_host<'a>(sweep: Sweep<'a, Self>, threads: usize) -> Result<HostSweep<'a, Self>> {
                HostSweep::new(sweep, threads).map(HostSweep::summing_where_it_can)
            }

            fn solve_core(core: &mut Square<Self>, job: &Job<'_>, queue: &Queue) -> Result<()> {
                dense::solve_core(core, job, queue)
            }

            fn sweep_on_device<'a>(sweep: Sweep<'a, Self>, queue: &Queue) -> Result<Box<dyn Solver + 'a>> {
                Ok(Box::new(DeviceSweep::new(sweep, queue)?))
            }
        }
    )*};
}

plain_lanes! {
    u32 below u32::FAR - 1, summed in u64 as Integer;
    f32 below f32::MAX, summed in f64 as Float;
    f64 below f64::MAX, summed in f64 as Float;
}
