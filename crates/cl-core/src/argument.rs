use crate::{Buffer, Element, View, ViewMut};

/// A value for [`Kernel::launch`](crate::Kernel::launch). The trait is sealed.
///
/// | Rust | OpenCL C parameters |
/// |---|---|
/// | An [`Element`], such as `u64` or `[f32; 4]` | One of the same size: `ulong`, `float4` |
/// | A [`Buffer<T>`] | `global T *data` |
/// | A [`View<T>`] or [`ViewMut<T>`] | Two: `global T *data, ulong offset`, the offset in elements |
/// | [`LocalMemory`] | `local T *scratch` |
pub trait Argument: sealed::Sealed {}

impl<A: sealed::Sealed> Argument for A {}

/// Local memory for each work-group, as a kernel argument.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LocalMemory {
    bytes: usize,
}

impl LocalMemory {
    /// Room for `len` elements of `T`.
    pub fn of<T: Element>(len: usize) -> Self {
        // OpenCL has no empty local arrays.
        Self { bytes: len.max(1).saturating_mul(size_of::<T>()) }
    }
}

pub(crate) mod sealed {
    use std::ffi::c_void;

    use crate::Queue;

    #[derive(Clone, Copy)]
    pub enum Value<'a> {
        Bytes(&'a [u8]),
        Memory { owner: &'a Queue, raw: *mut c_void, offset: Option<u64> },
        Local(usize),
    }

    #[doc(hidden)]
    pub trait Sealed {
        fn value(&self) -> Value<'_>;
    }
}

use sealed::{Sealed, Value};

impl<T: Element> Sealed for T {
    fn value(&self) -> Value<'_> {
        Value::Bytes(bytemuck::bytes_of(self))
    }
}

impl<T: Element> Sealed for Buffer<T> {
    fn value(&self) -> Value<'_> {
        Value::Memory { owner: self.queue(), raw: self.as_raw(), offset: None }
    }
}

fn pointer_and_offset<T: Element>(view: View<'_, T>) -> Value<'_> {
    Value::Memory { owner: view.queue(), raw: view.raw(), offset: Some(view.offset() as u64) }
}

impl<T: Element> Sealed for View<'_, T> {
    fn value(&self) -> Value<'_> {
        pointer_and_offset(*self)
    }
}

impl<T: Element> Sealed for ViewMut<'_, T> {
    fn value(&self) -> Value<'_> {
        pointer_and_offset(self.as_view())
    }
}

impl Sealed for LocalMemory {
    fn value(&self) -> Value<'_> {
        Value::Local(self.bytes)
    }
}
