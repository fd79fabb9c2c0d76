//! A slice of any element type, read in logical order with its padding skipped.

use std::ops::Range;

use crate::scalar::{Format, Native};
use crate::{Scalar, Value};

/// Elements handled at a time: enough to hide a virtual call, few enough to stay in the first-level cache.
pub(crate) const BLOCK: usize = 512;

pub(crate) trait Elements {
    fn format(&self) -> &'static Format;
    fn count(&self) -> usize;
    fn value(&self, position: usize) -> Value;
    fn float(&self, position: usize) -> f64;
    fn native(&self, range: Range<usize>) -> Option<Native<'_>>;
    fn read_floats(&self, start: usize, floats: &mut [f64]);
    fn read_patterns(&self, start: usize, patterns: &mut [u128]);
}

impl<T: Scalar> Elements for &[T] {
    fn format(&self) -> &'static Format {
        T::FORMAT
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn value(&self, position: usize) -> Value {
        self[position].into()
    }

    fn float(&self, position: usize) -> f64 {
        self[position].as_f64()
    }

    fn native(&self, range: Range<usize>) -> Option<Native<'_>> {
        T::as_native(&self[range])
    }

    fn read_floats(&self, start: usize, floats: &mut [f64]) {
        T::widen(&self[start..start + floats.len()], floats);
    }

    fn read_patterns(&self, start: usize, patterns: &mut [u128]) {
        patterns.iter_mut().zip(&self[start..]).for_each(|(pattern, element)| *pattern = element.to_pattern());
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Array<'a> {
    pub elements: &'a dyn Elements,
    /// The number of elements, padding aside.
    pub len: usize,
    pub columns: usize,
    pub stride: usize,
}

impl Array<'_> {
    pub(crate) fn format(&self) -> &'static Format {
        self.elements.format()
    }

    pub(crate) fn get(&self, index: usize) -> Value {
        self.elements.value(self.position(index))
    }

    pub(crate) fn float(&self, index: usize) -> f64 {
        self.elements.float(self.position(index))
    }

    /// The block that begins at `start`, in place, if it is of `f32` or `f64` and has no padding inside.
    pub(crate) fn native(&self, start: usize) -> Option<Native<'_>> {
        let (first, len) = (self.position(start), BLOCK.min(self.len - start));
        self.elements.native(first..first + len).filter(|_| self.position(start + len - 1) < first + len)
    }

    /// The block that begins at `start`, as `f64`.
    pub(crate) fn floats<'b>(&'b self, start: usize, buffer: &'b mut [f64; BLOCK]) -> &'b [f64] {
        if let Some(Native::Doubles(block)) = self.native(start) {
            return block;
        }
        self.gather(start, buffer, |position, run| self.elements.read_floats(position, run))
    }

    /// The block that begins at `start`, as bit patterns.
    pub(crate) fn patterns<'b>(&self, start: usize, buffer: &'b mut [u128; BLOCK]) -> &'b [u128] {
        self.gather(start, buffer, |position, run| self.elements.read_patterns(position, run))
    }

    fn position(&self, index: usize) -> usize {
        if self.stride == self.columns { index } else { index / self.columns * self.stride + index % self.columns }
    }

    fn gather<'b, T>(&self, start: usize, buffer: &'b mut [T], read: impl Fn(usize, &mut [T])) -> &'b [T] {
        let len = BLOCK.min(self.len - start);
        let mut done = 0;
        while done < len {
            let index = start + done;
            let unbroken = if self.stride == self.columns { len } else { self.columns - index % self.columns };
            let end = len.min(done + unbroken);
            read(self.position(index), &mut buffer[done..end]);
            done = end;
        }
        &buffer[..len]
    }
}
