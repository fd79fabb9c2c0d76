use half::{bf16, f16};

mod sealed {
    #[doc(hidden)]
    pub trait Sealed: bytemuck::Pod {}
}

/// What a [`Buffer`](crate::Buffer) can hold: a [`Number`], a 128-bit integer, or two or four numbers in an array
/// (such as `[f32; 2]` for a complex number). The trait is sealed.
pub trait Element: sealed::Sealed + Copy + Default + PartialEq + std::fmt::Debug + Send + Sync + 'static {}

/// A float of 16 to 64 bits or an integer of 8 to 64 bits. The trait is sealed.
pub trait Number: Element + PartialOrd + std::fmt::Display {
    /// The Rust name, such as `f32`.
    const NAME: &'static str;
    /// The OpenCL C type that stores it, such as `float`. That is `ushort` for both 16-bit floats, since few devices
    /// allow variables of type `half`.
    const CL_TYPE: &'static str;
}

macro_rules! elements {
    ($($element:ty),*) => {$(
        impl sealed::Sealed for $element {}
        impl Element for $element {}
    )*};
}

macro_rules! numbers {
    ($($number:ident: $cl_type:literal),*) => {$(
        elements!($number, [$number; 2], [$number; 4]);
        impl Number for $number {
            const NAME: &'static str = stringify!($number);
            const CL_TYPE: &'static str = $cl_type;
        }
    )*};
}

elements!(u128, i128);
numbers!(
    u8: "uchar", u16: "ushort", u32: "uint", u64: "ulong", i8: "char", i16: "short", i32: "int", i64: "long",
    f16: "ushort", bf16: "ushort", f32: "float", f64: "double"
);
