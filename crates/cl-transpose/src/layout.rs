//! Where the elements of a valid transposition lie.

use cl_core::host::Region;
use cl_core::{Error, Result};

/// Matrices, rows and columns.
pub(crate) type Extent = [usize; 3];

/// The input and the output, each in its own rows and columns, with a plane for each matrix.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Layout {
    pub(crate) input: Region,
    pub(crate) output: Region,
}

impl Layout {
    /// Each side counts from its own first element.
    pub(crate) fn new(input: Region, output: Region) -> Self {
        Self { input: normalised(input), output: normalised(output) }
    }

    /// Fails if a side's rows or matrices overlap, or its size overflows.
    pub(crate) fn checked(self) -> Result<Self> {
        check("input", &self.input)?;
        check("output", &self.output)?;
        Ok(self)
    }

    pub(crate) fn extent(&self) -> Extent {
        self.input.extent()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.extent().contains(&0)
    }

    pub(crate) fn input_len(&self) -> usize {
        self.input.span().end
    }

    pub(crate) fn output_len(&self) -> usize {
        self.output.span().end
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

pub(crate) fn has_dense_rows(side: &Region) -> bool {
    side.row_stride == side.width
}

pub(crate) fn is_dense(side: &Region) -> bool {
    has_dense_rows(side) && side.plane_stride == side.plane_span()
}

/// A stride that is never stepped along becomes the dense one, so that equal layouts compare equal.
fn normalised(side: Region) -> Region {
    let row_stride = if side.rows > 1 { side.row_stride } else { side.width };
    let matrix = Region::contiguous(0, side.width).with_rows(side.rows, row_stride);
    matrix.with_planes(side.planes, if side.planes > 1 { side.plane_stride } else { matrix.plane_stride })
}

fn check(name: &str, side: &Region) -> Result<()> {
    let &Region { planes: batch, rows, width: columns, row_stride, plane_stride: batch_stride, .. } = side;
    let fault = if row_stride < columns {
        format!("rows overlap: their stride is {row_stride}, but each has {columns} elements")
    } else if side.span().end > isize::MAX as usize {
        format!("size overflows: {batch} x {rows} x {columns} with strides {batch_stride} and {row_stride}")
    } else if batch > 1 && batch_stride < side.plane_span() {
        format!("matrices overlap: their stride is {batch_stride}, but each spans {} elements", side.plane_span())
    } else {
        return Ok(());
    };
    Err(Error::invalid(format!("the {name}'s {fault}")))
}
