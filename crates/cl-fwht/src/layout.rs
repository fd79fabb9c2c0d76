//! Where the transforms of a batch lie in memory, and how a batch is cut into pieces.

use std::ops::Range;

use cl_core::host::Region;
use cl_core::{Error, Result};

/// One operand. The value at `position` of a column is `transform * pitch + position * step + column` elements in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    pub length: usize,
    pub step: usize,
    pub pitch: usize,
}

/// A part of a batch, or all of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Piece {
    pub transforms: Range<usize>,
    pub columns: Range<usize>,
}

impl Layout {
    /// The layout of the operand called `what`. Fails if its rows overlap or its size overflows.
    pub(crate) fn new(
        what: &str,
        length: usize,
        batch: usize,
        columns: Option<usize>,
        stride: Option<usize>,
    ) -> Result<Self> {
        let width = columns.unwrap_or(length);
        let stride = stride.unwrap_or(width);
        if stride < width {
            return Err(Error::invalid(format!("the {what}'s rows overlap: its stride {stride} is below {width}")));
        }
        let (step, pitch) = if columns.is_some() { (stride, stride.checked_mul(length)) } else { (1, Some(stride)) };
        let pitch = pitch.filter(|pitch| pitch.checked_mul(batch).is_some());
        let pitch = pitch.ok_or_else(|| Error::invalid(format!("the {what} has too many elements to count")))?;
        Ok(Self { length, step, pitch })
    }

    /// `columns` columns of `length` values, with no gaps.
    pub(crate) fn packed(length: usize, columns: usize) -> Self {
        Self { length, step: columns, pitch: length * columns }
    }

    /// The layout of a [`region`](Self::region) after staging.
    pub(crate) fn staged(region: &Region) -> Self {
        Self { length: region.rows, step: region.row_stride, pitch: region.plane_stride }
    }

    /// From the first element of `piece` to its last.
    pub(crate) fn span(&self, piece: &Piece) -> Range<usize> {
        if self.length == 0 || piece.is_empty() {
            return 0..0;
        }
        let last_row = (piece.transforms.end - 1) * self.pitch + (self.length - 1) * self.step;
        piece.transforms.start * self.pitch + piece.columns.start..last_row + piece.columns.end
    }

    pub(crate) fn region(&self, piece: &Piece) -> Region {
        Region::contiguous(self.span(piece).start, piece.columns.len())
            .with_rows(self.length, self.step)
            .with_planes(piece.transforms.len(), self.pitch)
    }
}

impl Piece {
    pub(crate) fn whole(transforms: usize, columns: usize) -> Self {
        Self { transforms: 0..transforms, columns: 0..columns }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.transforms.is_empty() || self.columns.is_empty()
    }

    /// A piece of the same size that starts at zero.
    pub(crate) fn at_origin(&self) -> Self {
        Self::whole(self.transforms.len(), self.columns.len())
    }

    /// Cuts a whole batch into pieces of up to `capacity` columns in all, but at least `column_unit`. The first is
    /// the largest. Matrices are cut only if one is too large, and then at multiples of `column_unit`.
    pub(crate) fn split(&self, capacity: usize, column_unit: usize) -> impl Iterator<Item = Self> + use<> {
        let (transforms, columns) = (self.transforms.end, self.columns.end);
        let width = if columns <= capacity { columns.max(1) } else { (capacity / column_unit).max(1) * column_unit };
        let chunks = |len: usize, size: usize| (0..len).step_by(size).map(move |at| at..at + size.min(len - at));
        chunks(if columns == 0 { 0 } else { transforms }, (capacity / width).max(1)).flat_map(move |transforms| {
            chunks(columns, width).map(move |columns| Self { transforms: transforms.clone(), columns })
        })
    }
}
