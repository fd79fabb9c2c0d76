//! An array of any rank whose element type is known only at run time.

use std::fmt;

use bytemuck::Pod;

use crate::error::ensure;
use crate::{Error, Result, memory};

/// The kernels' widest vectors and the cache lines of CPUs divide this.
const ALIGNMENT: usize = 128;

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant is the Rust type of the same name")]
#[non_exhaustive]
pub enum Dtype {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F16,
    Bf16,
    F32,
    F64,
    /// Two `f32`.
    Complex64,
    /// Two `f64`.
    Complex128,
}

impl Dtype {
    /// The bytes in one element.
    pub fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::Bf16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 | Self::Complex64 => 8,
            Self::Complex128 => 16,
        }
    }

    /// The type of a complex number's two parts. Any other type is its own.
    pub fn part(self) -> Self {
        match self {
            Self::Complex64 => Self::F32,
            Self::Complex128 => Self::F64,
            other => other,
        }
    }
}

impl fmt::Display for Dtype {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Evaluates an expression with `T` naming the Rust type of a real [`Dtype`]; bool and complex give the other one.
///
/// ```
/// use cl_npy::Dtype;
/// assert_eq!(cl_npy::with_real_type!(Dtype::Bf16, T => size_of::<T>(), _ => 0), 2);
/// ```
#[macro_export]
macro_rules! with_real_type {
    ($dtype:expr, $T:ident => $real:expr, _ => $other:expr $(,)?) => {
        $crate::with_real_type!(@each $dtype, $T, $real, $other;
            U8 u8, U16 u16, U32 u32, U64 u64, I8 i8, I16 i16, I32 i32, I64 i64,
            F16 ::half::f16, Bf16 ::half::bf16, F32 f32, F64 f64)
    };
    (@each $dtype:expr, $T:ident, $real:expr, $other:expr; $($variant:ident $type:ty),*) => {
        match $dtype {
            $($crate::Dtype::$variant => {
                type $T = $type;
                $real
            })*
            _ => $other,
        }
    };
}

/// Elements in row-major order and the machine's byte order.
#[derive(Debug)]
pub struct Array {
    dtype: Dtype,
    shape: Vec<usize>,
    /// The elements and [`ALIGNMENT`] spare bytes, so that they can start on a boundary.
    storage: Vec<u8>,
}

impl Array {
    /// An array of zeros, or an error if it does not fit in memory.
    pub fn zeroed(dtype: Dtype, shape: &[usize]) -> Result<Self> {
        let what = format!("an array of {dtype} with shape {}", Shape(shape));
        // As in NumPy, an empty array's other axes are bounded too, so that no product of axes overflows.
        let nonzero = shape.iter().try_fold(dtype.size(), |product, &length| product.checked_mul(length.max(1)));
        nonzero.ok_or_else(|| Error::TooLarge(format!("{what} is too large for any memory")))?;
        let bytes = memory::ensure_fits(&what, shape.iter().chain([&dtype.size()]).map(|&factor| factor as u64))?;
        let storage = bytemuck::try_zeroed_vec(bytes + ALIGNMENT)
            .map_err(|()| Error::TooLarge(format!("out of memory for {what}")))?;
        Ok(Self { dtype, shape: shape.to_vec(), storage })
    }

    /// The type of the elements.
    pub fn dtype(&self) -> Dtype {
        self.dtype
    }

    /// The length of each axis. A scalar has none.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The elements as `T`: their own type, or any that divides them, such as `u8` or a complex number's parts.
    ///
    /// # Panics
    /// If the array's bytes are no whole number of `T`.
    pub fn values<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.storage[self.span()])
    }

    /// Like [`values`](Self::values), to write.
    pub fn values_mut<T: Pod>(&mut self) -> &mut [T] {
        let span = self.span();
        bytemuck::cast_slice_mut(&mut self.storage[span])
    }

    /// The shape, beside the elements to write.
    pub fn shape_and_bytes_mut(&mut self) -> (&[usize], &mut [u8]) {
        let span = self.span();
        (&self.shape, &mut self.storage[span])
    }

    /// The same bits as another type of the same size: `bf16` is often saved as `u16`.
    pub fn reinterpret(self, dtype: Dtype) -> Result<Self> {
        ensure!(dtype.size() == self.dtype.size(), "{} elements cannot be read as {dtype}: sizes differ", self.dtype);
        Ok(Self { dtype, ..self })
    }

    /// Converts each element to one of `dtype`, in the same memory, so that the two arrays are never held together.
    pub fn converted<From: Pod, To: Pod>(mut self, dtype: Dtype, convert: impl Fn(From) -> To) -> Result<Self> {
        let (old, count) = (self.span(), self.values::<From>().len());
        let bytes = memory::ensure_fits(&format!("an array of {dtype}"), [count as u64, size_of::<To>() as u64])?;
        self.storage.reserve_exact(bytes.saturating_sub(old.len()));
        self.storage.resize(bytes.max(old.len()) + ALIGNMENT, 0);
        // The allocator may have moved the storage to another alignment.
        let span = self.span();
        self.storage.copy_within(old, span.start);

        let data = &mut self.storage[span];
        let convert_at = |index: usize| {
            let value = convert(bytemuck::pod_read_unaligned(&data[index * size_of::<From>()..][..size_of::<From>()]));
            data[index * size_of::<To>()..][..size_of::<To>()].copy_from_slice(bytemuck::bytes_of(&value));
        };
        // In this order, no element is overwritten before it is read.
        if size_of::<To>() > size_of::<From>() {
            (0..count).rev().for_each(convert_at);
        } else {
            (0..count).for_each(convert_at);
        }
        self.storage.truncate(bytes + ALIGNMENT);
        Ok(Self { dtype, ..self })
    }

    fn span(&self) -> std::ops::Range<usize> {
        let start = self.storage.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        start..start + self.storage.len() - ALIGNMENT
    }
}

/// Displays a shape as NumPy does: `(2, 3)`, `(5,)` or `()`.
pub struct Shape<'a>(pub &'a [usize]);

impl fmt::Display for Shape<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lengths: Vec<String> = self.0.iter().map(usize::to_string).collect();
        write!(formatter, "({}{})", lengths.join(", "), if lengths.len() == 1 { "," } else { "" })
    }
}
