//! Where the transforms of a batch lie in memory, and how a batch is cut into pieces.
//!
//! An operand is a [`Region`] with a plane for each transform and a row for each of its positions. Its width is the
//! number of columns, which is 1 where the transforms run along rows of memory.

use std::ops::Range;

use cl_core::host::Region;
use cl_core::{Error, Result};

/// A part of a batch, or all of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Piece {
    pub transforms: Range<usize>,
    pub columns: Range<usize>,
}

/// The operand called `what`. Fails if its rows overlap or its size overflows.
pub(crate) fn operand(
    what: &str,
    length: usize,
    batch: usize,
    columns: Option<usize>,
    stride: Option<usize>,
) -> Result<Region> {
    let width = columns.unwrap_or(length);
    let stride = stride.unwrap_or(width);
    if stride < width {
        return Err(Error::invalid(format!("the {what}'s rows overlap: its stride {stride} is below {width}")));
    }
    let (step, pitch) = if columns.is_some() { (stride, stride.checked_mul(length)) } else { (1, Some(stride)) };
    let pitch = pitch.filter(|pitch| pitch.checked_mul(batch).is_some());
    let pitch = pitch.ok_or_else(|| Error::invalid(format!("the {what} has too many elements to count")))?;
    Ok(Region::contiguous(0, columns.unwrap_or(1)).with_rows(length, step).with_planes(batch, pitch))
}

impl Piece {
    pub(crate) fn whole(transforms: usize, columns: usize) -> Self {
        Self { transforms: 0..transforms, columns: 0..columns }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.transforms.is_empty() || self.columns.is_empty()
    }

    /// Where it lies in an operand.
    pub(crate) fn of(&self, operand: &Region) -> Region {
        let start = [self.transforms.start, 0, self.columns.start];
        operand.part(start, [self.transforms.len(), operand.rows, self.columns.len()])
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
