//! Running a [`Hadamard`].

use bytemuck::Pod;
use cl_fwht::{HostPlan, Plan, Scalar, Spec, bf16, f16};
use cl_npy::Dtype;

use super::hadamard::check_type;
use super::operand::Memory::{Device, Host};
use super::operand::{Form, ReadMemory, WriteMemory, values, values_mut};
use super::processor::Task;
use super::{Error, Hadamard, Operand, OperandMut, Processor, Result, Runner, Step};

impl Runner<'_> {
    /// Transforms an array of `f16`, `bf16`, `f32`, `f64`, `i32` or complex numbers into one of the same type.
    ///
    /// The output has the input's shape or, along one axis and without blocks, may be longer. The input is then padded.
    pub fn fwht(&self, transform: &Hadamard, input: Operand<'_>, output: OperandMut<'_>) -> Result<()> {
        let padding = transform.padding(input.shape(), output.form.shape);
        let shape = if padding.is_some() { output.form.shape } else { input.shape() };
        output.form.check_holds(Form { shape, ..input.form })?;
        let mut specs = transform.specs(output.form)?;
        if let Some(input_length) = padding {
            specs = specs.into_iter().map(|spec| spec.with_input_length(input_length)).collect();
        }
        self.fwht_any(&specs, input.dtype(), Some(input.memory), output.memory)
    }

    /// As [`fwht`](Self::fwht), in place.
    pub fn fwht_in_place(&self, transform: &Hadamard, data: OperandMut<'_>) -> Result<()> {
        self.fwht_any(&transform.specs(data.form)?, data.form.dtype, None, data.memory)
    }

    /// Runs one step on the aligned bytes of host arrays. Without an input, the output is read.
    pub fn fwht_step(&self, step: Step, dtype: Dtype, input: Option<&[u8]>, output: &mut [u8]) -> Result<()> {
        check_type(dtype)?;
        self.fwht_any(&[step.into_spec(dtype)], dtype, input.map(Host), Host(output))
    }

    fn fwht_any(&self, specs: &[Spec], dtype: Dtype, input: Option<ReadMemory>, output: WriteMemory) -> Result<()> {
        let fwht = match dtype.part() {
            Dtype::F16 => Self::fwht_as::<f16>,
            Dtype::Bf16 => Self::fwht_as::<bf16>,
            Dtype::F32 => Self::fwht_as::<f32>,
            Dtype::F64 => Self::fwht_as::<f64>,
            _ => Self::fwht_as::<i32>,
        };
        fwht(self, specs, input, output)
    }

    /// All the plans are made first, so that a refusal leaves the output untouched. Each after the first works on the
    /// output in place.
    fn fwht_as<T: Scalar + Pod>(
        &self,
        specs: &[Spec],
        mut input: Option<ReadMemory>,
        mut output: WriteMemory,
    ) -> Result<()> {
        if let Some(device) = self.device {
            return device.fwht::<T>(specs, input, output);
        }
        let plan_for = |spec| HostPlan::<T>::new(spec).map(|plan| plan.with_cores(self.cores));
        for plan in specs.iter().map(plan_for).collect::<Result<Vec<_>, _>>()? {
            match (input.take(), &mut output) {
                (Some(Host(input)), Host(output)) => plan.run(values(input), values_mut(output))?,
                (None, Host(data)) => plan.run_in_place(values_mut(data))?,
                _ => return Err(Error::in_two_places()),
            }
        }
        Ok(())
    }
}

impl Processor {
    fn fwht<T: Scalar + Pod>(
        &self,
        specs: &[Spec],
        mut input: Option<ReadMemory>,
        mut output: WriteMemory,
    ) -> Result<()> {
        let plan_for = |spec: &Spec| self.plan(Task::Fwht(spec.clone()), |queue| Plan::<T>::new(queue, spec));
        for plan in specs.iter().map(plan_for).collect::<Result<Vec<_>>>()? {
            match (input.take(), &mut output) {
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
