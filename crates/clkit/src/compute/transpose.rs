//! Transposition.

use bytemuck::Pod;
use cl_npy::{Dtype, Shape};
use cl_transpose::{Element, Plan, Spec};

use super::operand::Memory::{Device, Host};
use super::operand::{Form, values, values_mut};
use super::processor::Task;
use super::{Error, Operand, OperandMut, Result, Runner, host_transpose};

/// A shape with its last two axes swapped.
pub fn transposed_shape(shape: &[usize]) -> Result<Vec<usize>> {
    let (batch, rows, columns) = matrices(shape)?;
    Ok([batch, &[columns, rows]].concat())
}

fn matrices(shape: &[usize]) -> Result<(&[usize], usize, usize)> {
    match *shape {
        [ref batch @ .., rows, columns] => Ok((batch, rows, columns)),
        _ => Err(Error::invalid(format!("a transpose needs two axes or more, and the shape is {}", Shape(shape)))),
    }
}

impl Runner<'_> {
    /// Swaps an array's last two axes. Those before them are a batch, and elements of any type move bit for bit.
    pub fn transpose(&self, input: Operand<'_>, output: OperandMut<'_>) -> Result<()> {
        output.form.check_holds(Form { dtype: input.dtype(), shape: &transposed_shape(input.shape())? })?;
        let transpose = match (input.dtype(), input.dtype().size()) {
            // These are aligned only to their parts.
            (Dtype::Complex64, _) => Self::transpose_as::<[u32; 2]>,
            (Dtype::Complex128, _) => Self::transpose_as::<[u64; 2]>,
            (_, 1) => Self::transpose_as::<u8>,
            (_, 2) => Self::transpose_as::<u16>,
            (_, 4) => Self::transpose_as::<u32>,
            _ => Self::transpose_as::<u64>,
        };
        transpose(self, input, output)
    }

    fn transpose_as<T: Element + Pod>(&self, input: Operand<'_>, output: OperandMut<'_>) -> Result<()> {
        let (batch, rows, columns) = matrices(input.shape())?;
        let Some(device) = self.device else {
            let (input, output) = (input.host_values::<T>()?, values_mut(output.into_host_bytes()?));
            return Ok(host_transpose::transpose(self.cores, [rows, columns], input, output)?);
        };
        let batch = batch.iter().product();
        let spec = Spec::new(rows, columns).with_batch(batch);
        let plan = device.plan(Task::Transpose { batch, rows, columns }, |queue| Plan::<T>::new(queue, &spec))?;
        match (input.memory, output.memory) {
            (Host(input), Host(output)) => plan.run(values(input), values_mut(output))?,
            (Device(input), Device(output)) => _ = plan.enqueue(input.cast()?, output.cast()?)?,
            _ => return Err(Error::in_two_places()),
        }
        Ok(())
    }
}
