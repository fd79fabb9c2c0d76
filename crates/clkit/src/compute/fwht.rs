//! Running a [`Hadamard`].

use bytemuck::Pod;
use cl_fwht::{Plan, Scalar, Spec, bf16, f16};
use cl_npy::Dtype;

use super::operand::Memory::{Device, Host};
use super::operand::{values, values_mut};
use super::processor::Task;
use super::{Error, Hadamard, Operand, OperandMut, Processor, Result};

impl Processor {
    /// Transforms an array of `f16`, `bf16`, `f32`, `f64`, `i32` or complex numbers into one of the same type and shape.
    pub fn fwht(&self, transform: &Hadamard, input: Operand<'_>, output: OperandMut<'_>) -> Result<()> {
        output.form.check_holds(input.form)?;
        self.fwht_any(transform, Some(input), output)
    }

    /// As [`fwht`](Self::fwht), in place.
    pub fn fwht_in_place(&self, transform: &Hadamard, data: OperandMut<'_>) -> Result<()> {
        self.fwht_any(transform, None, data)
    }

    /// Without an input, the output is read.
    fn fwht_any(&self, transform: &Hadamard, input: Option<Operand<'_>>, output: OperandMut<'_>) -> Result<()> {
        let specs = transform.specs(output.form)?;
        let fwht = match output.form.dtype.part() {
            Dtype::F16 => Self::fwht_as::<f16>,
            Dtype::Bf16 => Self::fwht_as::<bf16>,
            Dtype::F32 => Self::fwht_as::<f32>,
            Dtype::F64 => Self::fwht_as::<f64>,
            _ => Self::fwht_as::<i32>,
        };
        fwht(self, &specs, input, output)
    }

    fn fwht_as<T: Scalar + Pod>(
        &self,
        specs: &[Spec],
        mut input: Option<Operand<'_>>,
        mut output: OperandMut<'_>,
    ) -> Result<()> {
        // All are made first, so that a refusal leaves the output untouched.
        let plan_for = |spec: &Spec| self.plan(Task::Fwht(spec.clone()), |queue| Plan::<T>::new(queue, spec));
        for plan in specs.iter().map(plan_for).collect::<Result<Vec<_>>>()? {
            // Each axis after the first works on the output in place.
            match (input.take().map(|input| input.memory), &mut output.memory) {
                (Some(Host(input)), Host(output)) => plan.run(values(input), values_mut(output))?,
                (None, Host(data)) => plan.run_in_place(values_mut(data))?,
                (Some(Device(input)), Device(output)) => {
                    _ = plan.enqueue(input.cast()?, output.view_mut(..)?.cast()?)?
                }
                (None, Device(data)) => _ = plan.enqueue_in_place(data.view_mut(..)?.cast()?)?,
                _ => return Err(Error::in_two_places()),
            }
        }
        Ok(())
    }
}
