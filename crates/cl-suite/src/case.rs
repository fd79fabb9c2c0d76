use std::cell::Cell;
use std::time::Duration;

use cl_core::Queue;

use crate::clock::Clock;
use crate::operand::Traffic;
use crate::problem::Result;
use crate::setup::Setup;
use crate::trial::Trial;
use crate::{CaseId, Work, algorithms};

/// A case with its plan built and its operands in place, ready to run any number of times.
pub struct Case {
    id: CaseId,
    queue: Option<Queue>,
    trial: Box<dyn Trial>,
    /// `None` where the work is not on the queue, so that only the wall clock can time it.
    clock: Option<Clock>,
    has_run: bool,
}

impl CaseId {
    /// What one run does.
    pub fn work(&self) -> Result<Work> {
        Ok((algorithms::of(self)?.work)(self))
    }
}

impl Case {
    /// Builds the case that `id` and `seed` describe.
    pub fn prepare(id: &CaseId, queue: &Queue, seed: u64) -> Result<Self> {
        Self::prepare_within(id, Some(queue), seed, u128::MAX)
    }

    /// As [`prepare`](Self::prepare), but stops after the plan if the operands would take over `most_bytes`.
    pub(crate) fn prepare_within(id: &CaseId, queue: Option<&Queue>, seed: u64, most_bytes: u128) -> Result<Self> {
        let algorithm = algorithms::of(id)?;
        let largest_buffer = id.value("pieces")?.unwrap_or(u64::MAX);
        let queue = queue
            .map(|queue| queue.with_limits(|limits| limits.max_allocation = limits.max_allocation.min(largest_buffer)));
        let setup = Setup { id, queue, seed, most_bytes, operands_made: Cell::new(0) };
        let trial = (algorithm.prepare)(&setup).map_err(|problem| problem.excused(id, setup.queue.as_ref()))?;
        let timed_queue = setup.queue.as_ref().filter(|_| !setup.on_host() && !id.has("cuda"));
        let clock = timed_queue.map(Clock::of).transpose()?;
        let mut case = Self { id: id.clone(), clock, queue: setup.queue, trial, has_run: false };
        case.reset()?;
        Ok(case)
    }

    /// The kernel variant that runs.
    pub fn variant(&self) -> &'static str {
        self.trial.variant()
    }

    /// The faster variants that did not build or fit, each with its reason.
    pub fn fallbacks(&self) -> Vec<String> {
        self.trial.fallbacks().iter().map(ToString::to_string).collect()
    }

    pub(crate) fn timed_runs(&self) -> usize {
        self.trial.timed_runs()
    }

    /// Whether its times are wall times only because the device's clock cannot be believed.
    pub fn clock_replaced(&self) -> bool {
        self.clock == Some(Clock::Wall)
    }

    /// What one run of a `host` case must carry over the link.
    pub(crate) fn traffic(&mut self) -> Traffic {
        let mut total = Traffic::default();
        for Traffic { to_device, to_host } in self.trial.operands().into_iter().map(|operand| operand.traffic()) {
            total.to_device += to_device;
            total.to_host += to_host;
        }
        total
    }

    /// Poisons the outputs and leaves the inputs alone, so that only later runs can make it pass.
    pub fn poison(&mut self) -> Result<()> {
        self.trial.operands().into_iter().try_for_each(|operand| operand.poison())
    }

    /// Puts every operand back as it was made, so that the next run is verified on its own.
    pub fn reset(&mut self) -> Result<()> {
        self.has_run = false;
        self.trial.operands().into_iter().try_for_each(|operand| operand.reset())
    }

    /// Runs once and returns the device time, or the wall time where the work is not on the queue or its clock is unsound.
    /// Restoring an input that the last run overwrote is not counted.
    pub fn run(&mut self) -> Result<Duration> {
        if std::mem::replace(&mut self.has_run, true) {
            self.trial.operands().into_iter().try_for_each(|operand| operand.restore())?;
        }
        let queue = self.queue.as_ref();
        let time = self.clock.unwrap_or(Clock::Wall).time(queue, || self.trial.run());
        time.map_err(|problem| problem.excused(&self.id, queue))
    }

    /// Checks the borders, the inputs and the result of the last run, and returns the error against the reference.
    pub fn verify(&mut self) -> Result<f64> {
        self.inspect()?;
        self.trial.verify()
    }

    /// Checks the borders and the inputs of the last run, and reads its results.
    pub(crate) fn inspect(&mut self) -> Result<()> {
        self.trial.operands().into_iter().try_for_each(|operand| operand.inspect())
    }

    /// Hashes of the results that were last read.
    pub(crate) fn digests(&mut self) -> Vec<u64> {
        self.trial.operands().into_iter().map(|operand| operand.digest()).collect()
    }
}
