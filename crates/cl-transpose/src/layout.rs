//! Where the elements of a valid transposition lie.

use cl_core::host::Region;
use cl_core::{Error, Result};

/// Matrices, rows and columns.
pub(crate) type Extent = [usize; 3];

/// The input or the output, in its own rows and columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Side {
    pub(crate) extent: Extent,
    pub(crate) row_stride: usize,
    pub(crate) batch_stride: usize,
}

impl Side {
    /// A stride that is never stepped along becomes the dense one, so that equal layouts compare equal.
    pub(crate) fn new(extent: Extent, row_stride: usize, batch_stride: usize) -> Self {
        let [batch, rows, columns] = extent;
        let row_stride = if rows > 1 { row_stride } else { columns };
        Self {
            extent,
            row_stride,
            batch_stride: if batch > 1 { batch_stride } else { rows.saturating_mul(row_stride) },
        }
    }

    pub(crate) fn of(region: Region) -> Self {
        Self::new([region.planes, region.rows, region.width], region.row_stride, region.plane_stride)
    }

    pub(crate) fn checked(self, name: &str) -> Result<Self> {
        let Self { extent: [batch, rows, columns], row_stride, batch_stride } = self;
        let fault = if row_stride < columns {
            format!("rows overlap: their stride is {row_stride}, but each has {columns} elements")
        } else if self.len() > isize::MAX as usize {
            format!("size overflows: {batch} x {rows} x {columns} with strides {batch_stride} and {row_stride}")
        } else if batch > 1 && batch_stride < self.matrix_span() {
            format!("matrices overlap: their stride is {batch_stride}, but each spans {} elements", self.matrix_span())
        } else {
            return Ok(self);
        };
        Err(Error::invalid(format!("the {name}'s {fault}")))
    }

    /// From the first element to the last.
    pub(crate) fn len(&self) -> usize {
        span(self.extent[0], self.batch_stride, self.matrix_span())
    }

    pub(crate) fn matrix_span(&self) -> usize {
        span(self.extent[1], self.row_stride, self.extent[2])
    }

    pub(crate) fn has_dense_rows(&self) -> bool {
        self.row_stride == self.extent[2]
    }

    pub(crate) fn is_dense(&self) -> bool {
        self.has_dense_rows() && self.batch_stride == self.matrix_span()
    }

    /// The part of `extent` that begins at `start`.
    pub(crate) fn region(&self, [matrix, row, column]: Extent, [batch, rows, columns]: Extent) -> Region {
        Region::contiguous(matrix * self.batch_stride + row * self.row_stride + column, columns)
            .with_rows(rows, self.row_stride)
            .with_planes(batch, self.batch_stride)
    }
}

/// What `count` items of `len` cover when they start `stride` apart.
fn span(count: usize, stride: usize, len: usize) -> usize {
    if count == 0 || len == 0 { 0 } else { (count - 1).saturating_mul(stride).saturating_add(len) }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) input: Side,
    pub(crate) output: Side,
}

impl Layout {
    pub(crate) fn extent(&self) -> Extent {
        self.input.extent
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.extent().contains(&0)
    }

    pub(crate) fn require_in_place(&self) -> Result<()> {
        let [_, rows, columns] = self.extent();
        if rows != columns {
            return Err(Error::invalid(format!("only a square can be transposed in place, not {rows} x {columns}")));
        }
        if self.input != self.output {
            return Err(Error::invalid("to transpose in place, the input and the output need the same strides"));
        }
        Ok(())
    }
}
