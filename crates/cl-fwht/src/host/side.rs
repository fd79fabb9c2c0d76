//! The memory that a pass reads or writes.
//!
//! Passes count elements as if the transforms lay packed, one after the other, each as `length` rows of columns. A side
//! finds those in its own memory, which may have gaps, fewer rows, and another type.

use std::ops::Range;

use cl_core::host::Region;
use cl_core::{Error, Result};

use super::ahead::Ahead;
use super::kernels::Kernels;
use super::real::Real;
use crate::element::Format;
use crate::layout::Piece;

#[derive(Debug, Clone, Copy)]
pub(super) struct Side {
    /// Null for an output that stores nothing, and only checks that each value fits an `i32`.
    start: *mut u8,
    format: Format,
    /// Positions beyond its rows are zeros.
    region: Region,
    length: usize,
    is_packed: bool,
}

// SAFETY: it is only an address. The functions that follow it are unsafe, and give each thread elements of its own.
unsafe impl Sync for Side {}

impl Side {
    pub(super) fn new(start: *mut u8, format: Format, region: Region, length: usize) -> Self {
        let is_packed = region.rows == length && region.span().len() == region.planes * length * region.width;
        Self { start, format, region, length, is_packed }
    }

    pub(super) fn part(&self, piece: &Piece) -> Self {
        Self::new(self.start, self.format, piece.of(&self.region), self.length)
    }

    /// The address of the element with this index, if kernels can work on the side where it lies.
    pub(super) fn direct<A: Real>(&self, index: usize) -> Option<*mut A> {
        (self.is_packed && self.format == A::FORMAT).then(|| self.address(self.region.offset + index).cast())
    }

    /// The memory from the element with this index on, where that is one run.
    pub(super) fn ahead(&self, index: usize) -> Ahead {
        let ahead = Ahead { start: self.address(self.region.offset + index), size: self.format.bytes() };
        if self.is_packed && !self.start.is_null() { ahead } else { Ahead::NOTHING }
    }

    /// Fills `values` with the elements from the index `first` on.
    ///
    /// # Safety
    ///
    /// The side's memory holds its region, and nothing is writing to these elements.
    pub(super) unsafe fn read<A: Real>(&self, kernels: &Kernels<A>, first: usize, values: &mut [A]) {
        for (run, place) in self.runs(first, values.len()) {
            match place {
                // SAFETY: the run lies within the region.
                Some(place) => unsafe { (kernels.widen)(self.format, self.address(place), &mut values[run]) },
                None => values[run].fill(A::ZERO),
            }
        }
    }

    /// Stores `values` from the index `first` on.
    ///
    /// # Safety
    ///
    /// The side's memory holds its region and may be written, and nothing else is using these elements.
    pub(super) unsafe fn write<A: Real>(&self, kernels: &Kernels<A>, first: usize, values: &[A]) -> Result<()> {
        if self.start.is_null() {
            let all_fit = values.iter().fold(true, |all, value| all & value.fits_i32());
            let overflow = || Error::Overflow("the transform's result does not fit in i32: use a float type".into());
            return all_fit.then_some(()).ok_or_else(overflow);
        }
        for (run, place) in self.runs(first, values.len()) {
            if let Some(place) = place {
                // SAFETY: the run lies within the region.
                unsafe { (kernels.narrow)(self.format, &values[run], self.address(place)) }
            }
        }
        Ok(())
    }

    fn address(&self, place: usize) -> *mut u8 {
        self.start.wrapping_add(place * self.format.bytes())
    }

    /// Cuts `len` elements into runs that touch in memory. Each comes with its place there, or none if it is padding.
    fn runs(&self, first: usize, len: usize) -> impl Iterator<Item = (Range<usize>, Option<usize>)> {
        let mut done = 0;
        std::iter::from_fn(move || {
            let (most, place) = (done < len).then(|| self.run_from(first + done))?;
            let run = done..done + most.min(len - done);
            done = run.end;
            Some((run, place))
        })
    }

    /// The length and the place of the longest run that starts at an index.
    fn run_from(&self, index: usize) -> (usize, Option<usize>) {
        let Region { offset, width, rows, row_stride, plane_stride, .. } = self.region;
        if self.is_packed {
            return (usize::MAX, Some(offset + index));
        }
        let (transform, within) = (index / (self.length * width), index % (self.length * width));
        let start = offset + transform * plane_stride;
        if within >= rows * width {
            (self.length * width - within, None)
        } else if row_stride == width {
            (rows * width - within, Some(start + within))
        } else {
            let (row, column) = (within / width, within % width);
            (width - column, Some(start + row * row_stride + column))
        }
    }
}
