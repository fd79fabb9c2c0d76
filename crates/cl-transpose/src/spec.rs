use cl_core::Result;
use cl_core::host::Region;

use crate::layout::Layout;

/// What to transpose: a shape, and where its rows and matrices lie. All sizes count elements, and any may be zero.
///
/// Element (`r`, `c`) of matrix `m` moves from `m * input_batch_stride + r * input_row_stride + c` to
/// `m * output_batch_stride + c * output_row_stride + r`. Nothing else in the output is written. To start at an offset,
/// pass a sub-slice or a [`View`](crate::View).
///
/// ```
/// use cl_transpose::{Plan, Queue, Spec};
///
/// // Ten matrices of 2 x 5, whose output rows are padded from 2 to 4.
/// let spec = Spec::new(2, 5).with_batch(10).with_row_strides(5, 4);
/// let plan = Plan::<f32>::new(&Queue::new()?, &spec)?;
/// assert_eq!((plan.input_len(), plan.output_len()), (100, 198));
/// # Ok::<(), cl_transpose::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[must_use]
pub struct Spec {
    rows: usize,
    columns: usize,
    batch: usize,
    row_strides: (usize, usize),
    batch_strides: Option<(usize, usize)>,
}

impl Spec {
    /// One input matrix of `rows` by `columns`, with no padding on either side.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, batch: 1, row_strides: (columns, rows), batch_strides: None }
    }

    /// Sets the number of matrices.
    pub fn with_batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }

    /// Sets the distance from the start of one row to the start of the next, on each side. Rows must not overlap:
    /// `input` is at least the number of columns, and `output` at least the number of rows.
    pub fn with_row_strides(self, input: usize, output: usize) -> Self {
        Self { row_strides: (input, output), ..self }
    }

    /// Sets the distance from the start of one matrix to the start of the next, on each side. Each matrix must end
    /// before the next starts. The default is that side's number of rows times its row stride.
    pub fn with_batch_strides(self, input: usize, output: usize) -> Self {
        Self { batch_strides: Some((input, output)), ..self }
    }

    pub(crate) fn layout(&self) -> Result<Layout> {
        let Self { rows, columns, batch, row_strides: (input, output), batch_strides } = *self;
        let (input_batch, output_batch) =
            batch_strides.unwrap_or((rows.saturating_mul(input), columns.saturating_mul(output)));
        let input = Region::contiguous(0, columns).with_rows(rows, input).with_planes(batch, input_batch);
        let output = Region::contiguous(0, rows).with_rows(columns, output).with_planes(batch, output_batch);
        Layout::new(input, output).checked()
    }
}
