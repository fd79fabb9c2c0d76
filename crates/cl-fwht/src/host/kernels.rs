//! The kernels, compiled once for each processor's vectors and each type of arithmetic. All the code around them calls
//! through these tables, so it is compiled only once a type.

use super::product::{self, Product};
use super::real::Real;
use super::scaling;
use super::signs::Signs;
use super::sweep::{self, Sweep};
use super::vector::Vector;
use crate::element::Format;

/// Each function is unsafe as the one that it wraps is. Only [`Variant::available`] gives out these tables, so the
/// processor has their instructions.
#[derive(Debug)]
pub(super) struct Kernels<A> {
    pub lanes: usize,
    pub sweep: unsafe fn(&Sweep<A>),
    /// With one lane, for rows that are no whole number of vectors.
    pub sweep_singly: unsafe fn(&Sweep<A>),
    pub multiply: unsafe fn(&Product<A>),
    pub apply_signs: unsafe fn(&Signs, usize, &mut [A]),
    pub any_from: unsafe fn(A, &[A]) -> bool,
    pub widen: unsafe fn(Format, *const u8, &mut [A]),
    pub narrow: unsafe fn(Format, &[A], *mut u8),
}

/// The kernels for one kind of processor. All variants give the same bits.
#[derive(Debug)]
pub(super) struct Variant {
    pub name: &'static str,
    is_available: fn() -> bool,
    pub f32: Kernels<f32>,
    pub f64: Kernels<f64>,
}

impl Variant {
    /// Those that this processor can run, the fastest first.
    pub(super) fn available() -> impl Iterator<Item = &'static Self> {
        VARIANTS.iter().filter(|variant| (variant.is_available)())
    }

    pub(super) fn best() -> &'static Self {
        Self::available().next().expect("the plain variant runs everywhere")
    }
}

macro_rules! kernels {
    ($vector:ty $(, $features:literal)?) => {{
        type A = <$vector as Vector>::Lane;
        kernels!(@wrap $($features)?; sweep(job: &Sweep<A>) = sweep::sweep::<$vector>);
        kernels!(@wrap $($features)?; multiply(job: &Product<A>) = product::multiply::<$vector>);
        kernels!(@wrap $($features)?; apply_signs(signs: &Signs, first: usize, values: &mut [A]) = Signs::apply);
        kernels!(@wrap $($features)?; any_from(huge: A, values: &[A]) -> bool = scaling::any_from);
        kernels!(@wrap $($features)?; widen(format: Format, from: *const u8, to: &mut [A]) = A::widen);
        kernels!(@wrap $($features)?; narrow(format: Format, from: &[A], to: *mut u8) = A::narrow);
        let (lanes, sweep_singly) = (<$vector as Vector>::LANES, sweep::sweep::<[A; 1]>);
        Kernels { lanes, sweep, sweep_singly, multiply, apply_signs, any_from, widen, narrow }
    }};
    (@wrap $($features:literal)?; $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)? = $inner:path) => {
        $(#[target_feature(enable = $features)])?
        #[allow(unused_unsafe, reason = "some of the wrapped functions are safe")]
        unsafe fn $name($($argument: $type),*) $(-> $result)? {
            // SAFETY: the caller keeps to the wrapped function's terms.
            unsafe { $inner($($argument),*) }
        }
    };
}

#[cfg(target_arch = "aarch64")]
use std::arch::aarch64::{float32x4_t, float64x2_t};
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{__m256, __m256d, __m512, __m512d};

static VARIANTS: &[Variant] = &[
    #[cfg(target_arch = "x86_64")]
    Variant {
        name: "avx512",
        is_available: || is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw"),
        f32: kernels!(__m512, "avx512f,avx512bw"),
        f64: kernels!(__m512d, "avx512f,avx512bw"),
    },
    #[cfg(target_arch = "x86_64")]
    Variant {
        name: "avx2",
        is_available: || is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
        f32: kernels!(__m256, "avx2,fma"),
        f64: kernels!(__m256d, "avx2,fma"),
    },
    #[cfg(target_arch = "aarch64")]
    Variant {
        name: "neon",
        is_available: || std::arch::is_aarch64_feature_detected!("neon"),
        f32: kernels!(float32x4_t, "neon"),
        f64: kernels!(float64x2_t, "neon"),
    },
    Variant { name: "plain", is_available: || true, f32: kernels!([f32; 4]), f64: kernels!([f64; 2]) },
];

/// AVX-512's shape in plain Rust, so that any machine can test what depends on the number of lanes.
#[cfg(test)]
pub(super) static WIDE: Variant =
    Variant { name: "wide", is_available: || true, f32: kernels!([f32; 16]), f64: kernels!([f64; 8]) };
