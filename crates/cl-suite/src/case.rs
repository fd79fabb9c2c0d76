use std::cell::Cell;
use std::time::{Duration, Instant};

use cl_core::Queue;

use crate::problem::Result;
use crate::trial::{Setup, Trial};
use crate::{CaseId, Work, algorithms};

/// A case with its plan built and its operands in place, ready to run any number of times.
pub struct Case {
    queue: Queue,
    trial: Box<dyn Trial>,
    on_host: bool,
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
        Self::prepare_within(id, queue, seed, u128::MAX)
    }

    /// As [`prepare`](Self::prepare), but stops after the plan if the operands would take over `most_bytes`.
    pub(crate) fn prepare_within(id: &CaseId, queue: &Queue, seed: u64, most_bytes: u128) -> Result<Self> {
        let algorithm = algorithms::of(id)?;
        let largest_buffer = id.value("pieces")?.unwrap_or(u64::MAX);
        let queue = queue.with_limits(|limits| limits.max_allocation = limits.max_allocation.min(largest_buffer));
        let setup = Setup { id, queue, seed, most_bytes, operands_made: Cell::new(0) };
        let trial = (algorithm.prepare)(&setup)?;
        let mut case = Self { on_host: setup.on_host(), queue: setup.queue, trial, has_run: false };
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

    /// Poisons the outputs again, so that the next run is verified on its own.
    pub fn reset(&mut self) -> Result<()> {
        self.has_run = false;
        self.trial.operands().into_iter().try_for_each(|operand| operand.reset())
    }

    /// Runs once and returns the device time, or the wall time of a `host` case. Restoring an input that the last run
    /// overwrote is not counted.
    pub fn run(&mut self) -> Result<Duration> {
        if std::mem::replace(&mut self.has_run, true) {
            self.trial.operands().into_iter().try_for_each(|operand| operand.restore())?;
        }
        self.queue.finish()?;
        let started = Instant::now();
        let device_time = self.trial.run()?;
        // No launch is this short. Rusticl 22 has no clock, and says that each takes a nanosecond.
        let has_no_clock = (1..100).contains(&device_time.as_nanos());
        Ok(if self.on_host || has_no_clock { started.elapsed() } else { device_time })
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
