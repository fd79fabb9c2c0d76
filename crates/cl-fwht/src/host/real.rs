//! The two types that the host computes in, and their conversions from and to what is stored.

use std::ops::{Add, Mul, Neg, Sub};
use std::slice;

use bytemuck::Pod;
use half::f16;
use half::slice::HalfFloatSliceExt;

use crate::element::Format;

/// `f32`, which also serves the 16-bit floats, or `f64`, which also serves `i32`.
pub(super) trait Real:
    Pod + PartialOrd + Send + Sync + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
    const FORMAT: Format;
    const ZERO: Self;
    const ONE: Self;
    const LARGEST: f64;

    fn nearest(value: f64) -> Self;

    fn magnitude(self) -> Self;

    /// Negated if the lowest of `bits` is set.
    fn negated_if(self, bits: u32) -> Self;

    fn fits_i32(self) -> bool;

    /// # Safety
    ///
    /// `from` has as many elements as `to`, in a format that this type serves.
    unsafe fn widen(format: Format, from: *const u8, to: &mut [Self]);

    /// # Safety
    ///
    /// `to` has as many elements as `from`, in a format that this type serves, and nothing else uses them.
    unsafe fn narrow(format: Format, from: &[Self], to: *mut u8);
}

impl Real for f32 {
    const FORMAT: Format = Format::F32;
    const LARGEST: f64 = f32::MAX as f64;
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn nearest(value: f64) -> Self {
        value as f32
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn negated_if(self, bits: u32) -> Self {
        Self::from_bits(self.to_bits() ^ bits << 31)
    }

    fn fits_i32(self) -> bool {
        f64::from(self).fits_i32()
    }

    #[inline(always)]
    unsafe fn widen(format: Format, from: *const u8, to: &mut [Self]) {
        let len = to.len();
        // SAFETY: the caller vouches for the length and the format.
        unsafe {
            match format {
                Format::F16 => slice::from_raw_parts(from.cast::<f16>(), len).convert_to_f32_slice(to),
                Format::Bf16 => convert(slice::from_raw_parts(from.cast(), len), to, from_bf16_bits),
                _ => to.copy_from_slice(slice::from_raw_parts(from.cast(), len)),
            }
        }
    }

    #[inline(always)]
    unsafe fn narrow(format: Format, from: &[Self], to: *mut u8) {
        let len = from.len();
        // SAFETY: the caller vouches for the length and the format, and that the elements are ours.
        unsafe {
            match format {
                Format::F16 => slice::from_raw_parts_mut(to.cast::<f16>(), len).convert_from_f32_slice(from),
                Format::Bf16 => convert(from, slice::from_raw_parts_mut(to.cast(), len), to_bf16_bits),
                _ => slice::from_raw_parts_mut(to.cast(), len).copy_from_slice(from),
            }
        }
    }
}

impl Real for f64 {
    const FORMAT: Format = Format::F64;
    const LARGEST: f64 = f64::MAX;
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    fn nearest(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn negated_if(self, bits: u32) -> Self {
        Self::from_bits(self.to_bits() ^ u64::from(bits) << 63)
    }

    fn fits_i32(self) -> bool {
        (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&self)
    }

    #[inline(always)]
    unsafe fn widen(format: Format, from: *const u8, to: &mut [Self]) {
        let len = to.len();
        // SAFETY: the caller vouches for the length and the format.
        unsafe {
            match format {
                Format::I32 => convert(slice::from_raw_parts(from.cast::<i32>(), len), to, f64::from),
                _ => to.copy_from_slice(slice::from_raw_parts(from.cast(), len)),
            }
        }
    }

    #[inline(always)]
    unsafe fn narrow(format: Format, from: &[Self], to: *mut u8) {
        let len = from.len();
        // SAFETY: the caller vouches for the length and the format, and that the elements are ours.
        unsafe {
            match format {
                Format::I32 => convert(from, slice::from_raw_parts_mut(to.cast(), len), whole_to_i32),
                _ => slice::from_raw_parts_mut(to.cast(), len).copy_from_slice(from),
            }
        }
    }
}

#[inline(always)]
fn convert<From: Copy, To>(from: &[From], to: &mut [To], each: impl Fn(From) -> To) {
    for (to, &from) in to.iter_mut().zip(from) {
        *to = each(from);
    }
}

// The library's conversions of these types branch, so that loops over them do not become vector code.

#[inline(always)]
fn from_bf16_bits(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

#[inline(always)]
fn to_bf16_bits(value: f32) -> u16 {
    const QUIET: u32 = 1 << 22;
    let bits = value.to_bits();
    let to_nearest_even = bits.wrapping_add(0x7fff + (bits >> 16 & 1));
    ((if value.is_nan() { bits | QUIET } else { to_nearest_even }) >> 16) as u16
}

/// After the addition, the last bit of the float is worth 1, so its low bits are the integer.
#[inline(always)]
fn whole_to_i32(value: f64) -> i32 {
    (value + (3u64 << 51) as f64).to_bits() as i32
}
