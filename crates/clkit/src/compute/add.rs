//! Addition.

use bytemuck::Pod;
use cl_core::{Number, bf16, f16};
use cl_npy::{Dtype, Shape};
use cl_vector_add::Plan;

use super::operand::Memory::{Device, Host};
use super::operand::{Form, values, values_mut};
use super::processor::Task;
use super::{Error, Operand, OperandMut, Processor, Result, Runner, host_add};

/// Fails unless two arrays, each with a name for the message, can be added. It needs no device.
pub fn check_addition(a: (&str, Operand<'_>), b: (&str, Operand<'_>)) -> Result<()> {
    check_forms((a.0, a.1.form), (b.0, b.1.form))
}

fn check_forms((a_name, a): (&str, Form<'_>), (b_name, b): (&str, Form<'_>)) -> Result<()> {
    if a.shape != b.shape {
        let (a, b) = (Shape(a.shape), Shape(b.shape));
        return Err(Error::invalid(format!("the shapes differ: {a_name} has {a}, and {b_name} has {b}")));
    }
    match (a.dtype, b.dtype) {
        (a, b) if a != b => {
            Err(Error::Type(format!("the element types differ: {a_name} has {a}, and {b_name} has {b}")))
        }
        (Dtype::Bool, _) => {
            Err(Error::Type(format!("{a_name}: bool arrays cannot be added; convert them to integers")))
        }
        _ => Ok(()),
    }
}

impl Runner<'_> {
    /// `sum = a + b`, for arrays of one shape and of one type other than bool. Integers wrap.
    pub fn add(&self, a: Operand<'_>, b: Operand<'_>, sum: OperandMut<'_>) -> Result<()> {
        check_forms(("a", a.form), ("b", b.form))?;
        sum.form.check_holds(a.form)?;
        self.add_any(Some(a), b, sum)
    }

    /// `a += b`.
    pub fn add_in_place(&self, a: OperandMut<'_>, b: Operand<'_>) -> Result<()> {
        check_forms(("a", a.form), ("b", b.form))?;
        self.add_any(None, b, a)
    }

    /// Without `a`, the sum is also the first term.
    fn add_any(&self, a: Option<Operand<'_>>, b: Operand<'_>, sum: OperandMut<'_>) -> Result<()> {
        let part = b.dtype().part();
        if let Some(device) = self.device {
            // Integers that wrap add alike with a sign and without.
            let add = match (part, part.size()) {
                (Dtype::F16, _) => Processor::add::<f16>,
                (Dtype::Bf16, _) => Processor::add::<bf16>,
                (Dtype::F32, _) => Processor::add::<f32>,
                (Dtype::F64, _) => Processor::add::<f64>,
                (_, 1) => Processor::add::<u8>,
                (_, 2) => Processor::add::<u16>,
                (_, 4) => Processor::add::<u32>,
                _ => Processor::add::<u64>,
            };
            return add(device, a, b, sum);
        }
        let a = a.map(|a| a.host_values()).transpose()?;
        Ok(host_add::add(self.cores, part, a, b.host_values()?, sum.into_host_bytes()?)?)
    }
}

impl Processor {
    fn add<T: Number + Pod>(&self, a: Option<Operand<'_>>, b: Operand<'_>, sum: OperandMut<'_>) -> Result<()> {
        let plan = self.plan(Task::Add, Plan::<T>::new)?;
        match (a.map(|a| a.memory), b.memory, sum.memory) {
            (Some(Host(a)), Host(b), Host(sum)) => plan.run(values(a), values(b), values_mut(sum))?,
            (None, Host(b), Host(sum)) => plan.run_in_place(values_mut(sum), values(b))?,
            (Some(Device(a)), Device(b), Device(sum)) => _ = plan.enqueue(a.cast()?, b.cast()?, sum.cast()?)?,
            (None, Device(b), Device(sum)) => _ = plan.enqueue_in_place(sum.cast()?, b.cast()?)?,
            _ => return Err(Error::in_two_places()),
        }
        Ok(())
    }
}
