use cl_core::{Number, bf16, f16};

/// An element type that can be transformed. The trait is sealed.
///
/// | Type | Arithmetic |
/// |---|---|
/// | `f32`, `f64` | In that type |
/// | `f16`, `bf16` | In `f32`, rounded once at the end, to nearest even; the device needs no half arithmetic |
/// | `i32` | Exact. A result that does not fit is an error for host slices, and wraps in a device's buffer |
pub trait Scalar: Number + sealed::Sealed {}

pub(crate) mod sealed {
    /// How an element is stored.
    #[derive(Debug, Clone, Copy, PartialEq, Eq)]
    pub enum Format {
        F16,
        Bf16,
        F32,
        F64,
        I32,
    }

    #[doc(hidden)]
    pub trait Sealed {
        const FORMAT: Format;
    }
}

pub(crate) use sealed::Format;

macro_rules! scalars {
    ($($scalar:ty: $format:ident),*) => {$(
        impl Scalar for $scalar {}
        impl sealed::Sealed for $scalar {
            const FORMAT: Format = Format::$format;
        }
    )*};
}

scalars!(f16: F16, bf16: Bf16, f32: F32, f64: F64, i32: I32);

impl Format {
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::F32 | Self::I32 => 4,
            Self::F64 => 8,
        }
    }

    /// The format of the arithmetic.
    pub(crate) fn widened(self) -> Self {
        match self {
            Self::F16 | Self::Bf16 => Self::F32,
            same => same,
        }
    }
}
