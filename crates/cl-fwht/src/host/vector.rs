//! The few operations that the host's kernels need, for each processor's vectors.

use super::real::Real;

/// `LANES` numbers side by side, with nothing else in their memory.
///
/// Every method is unsafe, since the processor must have the type's instructions.
pub(super) trait Vector: Copy {
    type Lane: Real;
    const LANES: usize = size_of::<Self>() / size_of::<Self::Lane>();
    /// Whether multiply-adds may have units of their own, which are idle unless they do some of the subtractions.
    const SUBTRACTS_BY_PRODUCT: bool = false;

    unsafe fn splat(value: Self::Lane) -> Self;
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn sub(self, other: Self) -> Self;
    unsafe fn mul(self, other: Self) -> Self;
    /// `self * signs + other`. The signs are 1 or -1, so the bits are the same whether or not this is fused.
    unsafe fn signed_add(self, signs: Self, other: Self) -> Self;

    #[inline(always)]
    unsafe fn load(from: *const Self::Lane) -> Self {
        // SAFETY: the caller gives a whole vector's lanes.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    #[inline(always)]
    unsafe fn store(self, to: *mut Self::Lane) {
        // SAFETY: the caller gives a whole vector's lanes.
        unsafe { to.cast::<Self>().write_unaligned(self) }
    }

    /// Each lane changes places with the one `DISTANCE` away, a power of two. This compiles to one shuffle.
    #[inline(always)]
    fn exchanged<const DISTANCE: usize>(self) -> Self {
        let mut exchanged = self;
        let (from, to) = ((&raw const self).cast::<Self::Lane>(), (&raw mut exchanged).cast::<Self::Lane>());
        for lane in 0..Self::LANES {
            // SAFETY: both places are among the vector's lanes.
            unsafe { *to.add(lane) = *from.add((lane ^ DISTANCE) % Self::LANES) };
        }
        exchanged
    }
}

/// Plain Rust, of which the compiler makes what vector code it can.
impl<A: Real, const N: usize> Vector for [A; N] {
    type Lane = A;

    #[inline(always)]
    unsafe fn splat(value: A) -> Self {
        [value; N]
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        lane_by_lane(self, other, A::add)
    }

    #[inline(always)]
    unsafe fn sub(self, other: Self) -> Self {
        lane_by_lane(self, other, A::sub)
    }

    #[inline(always)]
    unsafe fn mul(self, other: Self) -> Self {
        lane_by_lane(self, other, A::mul)
    }

    #[inline(always)]
    unsafe fn signed_add(self, signs: Self, other: Self) -> Self {
        lane_by_lane(lane_by_lane(self, signs, A::mul), other, A::add)
    }
}

#[inline(always)]
fn lane_by_lane<A: Copy, const N: usize>(mut a: [A; N], b: [A; N], operation: impl Fn(A, A) -> A) -> [A; N] {
    for lane in 0..N {
        a[lane] = operation(a[lane], b[lane]);
    }
    a
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! vector {
    ($vector:ty: $lane:ty, $splat:ident, $add:ident, $sub:ident, $mul:ident, $mul_add:expr) => {
        impl super::Vector for $vector {
            type Lane = $lane;
            const SUBTRACTS_BY_PRODUCT: bool = cfg!(target_arch = "x86_64");

            #[inline(always)]
            unsafe fn splat(value: $lane) -> Self {
                // SAFETY: the caller's processor has the instruction.
                unsafe { $splat(value) }
            }

            #[inline(always)]
            unsafe fn add(self, other: Self) -> Self {
                // SAFETY: the caller's processor has the instruction.
                unsafe { $add(self, other) }
            }

            #[inline(always)]
            unsafe fn sub(self, other: Self) -> Self {
                // SAFETY: the caller's processor has the instruction.
                unsafe { $sub(self, other) }
            }

            #[inline(always)]
            unsafe fn mul(self, other: Self) -> Self {
                // SAFETY: the caller's processor has the instruction.
                unsafe { $mul(self, other) }
            }

            #[inline(always)]
            unsafe fn signed_add(self, signs: Self, other: Self) -> Self {
                // SAFETY: the caller's processor has the instruction.
                unsafe { $mul_add(self, signs, other) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    vector!(__m256: f32, _mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_fmadd_ps);
    vector!(__m256d: f64, _mm256_set1_pd, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, _mm256_fmadd_pd);
    vector!(__m512: f32, _mm512_set1_ps, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_fmadd_ps);
    vector!(__m512d: f64, _mm512_set1_pd, _mm512_add_pd, _mm512_sub_pd, _mm512_mul_pd, _mm512_fmadd_pd);
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use std::arch::aarch64::*;

    // Arm's multiply-add takes the addend first.
    vector!(float32x4_t: f32, vdupq_n_f32, vaddq_f32, vsubq_f32, vmulq_f32, |a, b, addend| vfmaq_f32(addend, a, b));
    vector!(float64x2_t: f64, vdupq_n_f64, vaddq_f64, vsubq_f64, vmulq_f64, |a, b, addend| vfmaq_f64(addend, a, b));
}

/// Rows of numbers in memory, each `pitch` elements after the one before.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rows<A> {
    pub start: *mut A,
    pub pitch: usize,
}

impl<A> Rows<A> {
    #[inline(always)]
    pub(super) fn at(&self, row: usize, column: usize) -> *mut A {
        self.start.wrapping_add(row * self.pitch + column)
    }

    /// What is left without the first `rows` rows and `columns` columns.
    #[inline(always)]
    pub(super) fn after(&self, rows: usize, columns: usize) -> Self {
        Self { start: self.at(rows, columns), pitch: self.pitch }
    }
}
