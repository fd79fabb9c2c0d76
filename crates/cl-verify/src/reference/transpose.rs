//! Transposition as plain loops.

use crate::Error;
use crate::error::require;
use crate::shape::span;

/// The transpose of a row-major matrix with no padding. [`Transpose`] takes strides and batches.
///
/// ```
/// assert_eq!(cl_verify::reference::transpose(&[1, 2, 3, 4, 5, 6], 2, 3)?, [1, 4, 2, 5, 3, 6]);
/// # Ok::<(), cl_verify::Error>(())
/// ```
///
/// # Errors
///
/// If `input` is not `rows` by `columns`.
pub fn transpose<T: Copy>(input: &[T], rows: usize, columns: usize) -> Result<Vec<T>, Error> {
    let len = input.len();
    require!(rows.checked_mul(columns) == Some(len), "{len} elements are not a {rows} x {columns} matrix");
    let mut output = input.to_vec();
    Transpose::new(rows, columns).apply(input, &mut output)?;
    Ok(output)
}

/// A transpose of row-major matrices, with any padding between rows and between matrices.
///
/// ```
/// use cl_verify::reference::Transpose;
///
/// let mut output = [0; 6];
/// Transpose::new(2, 2).with_row_strides(2, 3).apply(&[1, 2, 3, 4], &mut output)?;
/// assert_eq!(output, [1, 3, 0, 2, 4, 0]);
/// # Ok::<(), cl_verify::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Transpose {
    rows: usize,
    columns: usize,
    batch: usize,
    row_strides: (usize, usize),
    batch_strides: Option<(usize, usize)>,
}

impl Transpose {
    /// One input matrix of `rows` by `columns`, with no padding on either side.
    pub fn new(rows: usize, columns: usize) -> Self {
        Self { rows, columns, batch: 1, row_strides: (columns, rows), batch_strides: None }
    }

    /// Sets the number of matrices.
    pub fn with_batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }

    /// Sets the elements from the start of one row to the start of the next, on each side.
    pub fn with_row_strides(self, input: usize, output: usize) -> Self {
        Self { row_strides: (input, output), ..self }
    }

    /// Sets the elements from the start of one matrix to the start of the next, on each side. The default is a
    /// side's rows times its row stride.
    pub fn with_batch_strides(self, input: usize, output: usize) -> Self {
        Self { batch_strides: Some((input, output)), ..self }
    }

    /// Writes the transposes into `output`, and leaves the rest of it as it is.
    ///
    /// # Errors
    ///
    /// If a stride makes rows or matrices overlap, or a slice is too short.
    pub fn apply<T: Copy>(&self, input: &[T], output: &mut [T]) -> Result<(), Error> {
        let Self { rows, columns, batch, row_strides: (input_row, output_row), batch_strides } = *self;
        let (input_matrix, output_matrix) =
            batch_strides.unwrap_or((rows.saturating_mul(input_row), columns.saturating_mul(output_row)));
        for (name, len, matrix, stride) in [
            ("the input", input.len(), span("the input", rows, columns, input_row)?, input_matrix),
            ("the output", output.len(), span("the output", columns, rows, output_row)?, output_matrix),
        ] {
            let needed = span(name, batch, matrix, stride)?;
            require!(len >= needed, "{name} has {len} elements, but needs {needed}");
        }
        if rows == 0 || columns == 0 {
            return Ok(());
        }
        for matrix in 0..batch {
            for row in 0..rows {
                for column in 0..columns {
                    output[matrix * output_matrix + column * output_row + row] =
                        input[matrix * input_matrix + row * input_row + column];
                }
            }
        }
        Ok(())
    }
}
