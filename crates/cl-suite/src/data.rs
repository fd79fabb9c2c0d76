//! An input and the output that a plan makes of it, whichever of a plan's four methods the case calls.

use cl_core::Element;
use cl_verify::Scalar;

use crate::operand::{Audit, Operand};
use crate::problem::Result;
use crate::setup::Setup;

pub(crate) struct Data<T> {
    pub(crate) input: Operand<T>,
    /// `None` with the option `in-place`.
    pub(crate) output: Option<Operand<T>>,
    pub(crate) on_host: bool,
}

impl<T: Element + Scalar> Data<T> {
    pub(crate) fn new(setup: &Setup, values: Vec<T>, output_len: usize) -> Result<Self> {
        let (input, output) = match setup.id.has("in-place") {
            true => (Operand::in_place(setup, values)?, None),
            false => (Operand::input(setup, values)?, Some(Operand::output(setup, output_len)?)),
        };
        Ok(Self { input, output, on_host: setup.on_host() })
    }

    pub(crate) fn operands(&mut self) -> Vec<&mut dyn Audit> {
        std::iter::once(&mut self.input).chain(&mut self.output).map(|operand| operand as _).collect()
    }

    /// The input and the output of a `cuda` case.
    pub(crate) fn addresses(&self) -> [u64; 2] {
        [&self.input, self.output.as_ref().unwrap_or(&self.input)].map(Operand::address)
    }

    pub(crate) fn result(&self) -> &[T] {
        self.output.as_ref().unwrap_or(&self.input).result()
    }
}

/// The body of `Trial::run`, for a plan, its `Data` and any further inputs. Plans share their methods' names, but no
/// trait.
macro_rules! run_plan {
    ($plan:expr, $data:expr $(, $more:expr)*) => {{
        let (plan, Data { input, output, on_host }) = (&$plan, &mut $data);
        let untimed = |()| std::time::Duration::ZERO;
        Ok(match (output, on_host) {
            (Some(output), false) => plan.enqueue(input.view(), $($more.view(),)* output.view_mut())?.device_time()?,
            (None, false) => plan.enqueue_in_place(input.view_mut() $(, $more.view())*)?.device_time()?,
            (Some(output), true) => plan.run(input.slice(), $($more.slice(),)* output.slice_mut()).map(untimed)?,
            (None, true) => plan.run_in_place(input.slice_mut() $(, $more.slice())*).map(untimed)?,
        })
    }};
}
pub(crate) use run_plan;
