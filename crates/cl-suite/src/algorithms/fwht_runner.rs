//! The three plans that can run a Hadamard case.

use std::time::Duration;

use cl_core::Fallback;
use cl_core::cuda::{Memory, Stream};
use cl_fwht::{CudaOptions, CudaPlan, HostPlan, Plan, Spec};
use cl_verify::Scalar;

use crate::card;
use crate::data::{Data, run_plan};
use crate::problem::Result;
use crate::setup::Setup;

pub(super) enum Runner<T> {
    OpenCl(Box<Plan<T>>),
    Cuda { plan: Box<CudaPlan>, stream: Stream, batch: usize, scratch: Memory },
    HostCode(Box<HostPlan<'static, T>>),
}

impl<T: cl_fwht::Scalar + Scalar> Runner<T> {
    pub(super) fn new(setup: &Setup, spec: &Spec, batch: usize) -> Result<Self> {
        if setup.id.has("host-code") {
            let plan =
                setup.kernel().map_or_else(|| HostPlan::<T>::new(spec), |name| HostPlan::with_variant(spec, name))?;
            return Ok(Self::HostCode(plan.into()));
        }
        if let Some(stream) = setup.stream()? {
            let options = CudaOptions::new().with_in_place(setup.id.has("in-place"));
            let options = setup.kernel().into_iter().fold(options, CudaOptions::with_variant);
            let plan = CudaPlan::with_options::<T>(stream, spec, &options)?;
            let scratch = Memory::new(stream.card(), plan.scratch_bytes(batch))?;
            return Ok(Self::Cuda { plan: plan.into(), stream, batch, scratch });
        }
        let queue = setup.queue()?;
        let plan =
            setup.kernel().map_or_else(|| Plan::new(queue, spec), |name| Plan::with_variant(queue, spec, name))?;
        Ok(Self::OpenCl(plan.into()))
    }

    pub(super) fn variant(&self) -> &'static str {
        match self {
            Self::OpenCl(plan) => plan.variant(),
            Self::Cuda { plan, batch, .. } => plan.variant(*batch),
            Self::HostCode(plan) => plan.variant(),
        }
    }

    pub(super) fn fallbacks(&self) -> Vec<Fallback> {
        match self {
            Self::OpenCl(plan) => plan.fallbacks(),
            Self::Cuda { plan, batch, .. } => plan.fallbacks(*batch),
            Self::HostCode(_) => Vec::new(),
        }
    }

    /// `data` was made for the spec and the batch that it was.
    pub(super) fn run(&self, data: &mut Data<T>) -> Result<Duration> {
        match self {
            Self::OpenCl(plan) => run_plan!(plan, *data),
            Self::Cuda { plan, stream, batch, scratch } => {
                let [input, output] = data.addresses();
                // SAFETY: the operands and the scratch memory are large enough, and are borrowed until the work is done.
                card::run(*stream, || unsafe { plan.launch(*stream, *batch, input, output, scratch.address()) })
            }
            Self::HostCode(plan) => {
                match &mut data.output {
                    Some(output) => plan.run(data.input.slice(), output.slice_mut())?,
                    None => plan.run_in_place(data.input.slice_mut())?,
                }
                Ok(Duration::ZERO)
            }
        }
    }
}
