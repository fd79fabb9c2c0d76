//! Running a case for its verdict.

mod junit;
mod report;

use std::time::Duration;

use cl_core::{LapTimer, Queue};
use serde::{Deserialize, Serialize};

pub use report::{DeviceSummary, Report};

use crate::problem::{Problem, Result};
use crate::{Case, CaseId, Unit};

/// How a case ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The result is right.
    Passed,
    /// The result is wrong, the driver returned an error, or no kernel runs it.
    Failed,
    /// The device lacks the type, the memory, or a kernel variant that the case forces.
    Unsupported,
    /// The process that ran it died.
    Crashed,
    /// The process that ran it stopped answering.
    TimedOut,
}

impl Status {
    /// Whether it counts against the device.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Unsupported)
    }

    pub(crate) fn of(problem: &Problem) -> Self {
        if matches!(problem, Problem::Unsupported(_)) { Self::Unsupported } else { Self::Failed }
    }

    /// The status as a report shows it.
    pub fn words(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "FAILED",
            Self::Unsupported => "unsupported",
            Self::Crashed => "CRASHED",
            Self::TimedOut => "TIMED OUT",
        }
    }
}

/// How to run each case.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Options {
    /// The seed of the inputs.
    pub seed: u64,
    /// Whether to run once before the timed runs, which keeps compilation out of the kernel time.
    pub warm_up: bool,
    /// Verify at least this many runs.
    pub repeat: u64,
    /// Go on repeating for at least this long.
    pub duration: Duration,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: crate::DEFAULT_SEED, warm_up: true, repeat: 1, duration: Duration::ZERO }
    }
}

/// A case's verdict and figures. A case that did not pass has no figures.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Outcome {
    /// The case's id.
    pub id: String,
    /// How it ended.
    pub status: Status,
    /// The diagnosis, or why it is unsupported.
    pub message: Option<String>,
    /// Runs that were verified or, after a failure, begun.
    pub runs: u64,
    /// The kernel variant.
    pub kernel: Option<String>,
    /// The faster variants that did not build or fit, each with its reason.
    pub fallbacks: Vec<String>,
    /// The error against the reference, in the measure that the case is judged by.
    pub error: Option<f64>,
    /// Building the plan, making the inputs and the untimed run.
    pub setup_seconds: Option<f64>,
    /// The median of the timed runs.
    pub kernel_seconds: Option<f64>,
    /// Whether that is wall time because the device's clock cannot be believed.
    pub clock_replaced: bool,
    /// Everything, the reference included.
    pub total_seconds: f64,
    /// The work of one run over `kernel_seconds`.
    pub rate: Option<f64>,
    /// What `rate` counts.
    pub unit: Option<Unit>,
}

impl Outcome {
    /// The outcome of a case that did not pass.
    pub fn stopped(id: &str, status: Status, message: String, after: Duration) -> Self {
        Self {
            id: id.to_owned(),
            status,
            message: Some(message),
            runs: 0,
            kernel: None,
            fallbacks: Vec::new(),
            error: None,
            setup_seconds: None,
            kernel_seconds: None,
            clock_replaced: false,
            total_seconds: after.as_secs_f64(),
            rate: None,
            unit: None,
        }
    }
}

/// Runs and verifies a case in this process. `on_repeat` is called before each run of a burn-in, as a sign of life.
///
/// Only an id that names no case is an error.
pub fn run(id: &CaseId, queue: &Queue, options: &Options, on_repeat: impl FnMut()) -> Result<Outcome> {
    run_on(id, Some(queue), options, on_repeat)
}

/// As [`run`], where there may be no device. Only the cases of the host's own code are then supported.
pub fn run_on(id: &CaseId, queue: Option<&Queue>, options: &Options, mut on_repeat: impl FnMut()) -> Result<Outcome> {
    let mut timer = LapTimer::start();
    let mut runs = 1;
    let verdict = first_run(id, queue, options, &mut timer).and_then(|(mut case, outcome)| {
        let mut first_digests = None;
        while runs < options.repeat || timer.total() < options.duration {
            on_repeat();
            runs += 1;
            let expected = first_digests.get_or_insert_with(|| case.digests());
            repeat_run(&mut case, expected, runs)?;
        }
        Ok(outcome)
    });
    let outcome = match verdict {
        Ok(outcome) => outcome,
        Err(problem @ Problem::Invalid(_)) => return Err(problem),
        Err(problem) => Outcome::stopped(id.as_str(), Status::of(&problem), problem.to_string(), timer.total()),
    };
    Ok(Outcome { runs, total_seconds: timer.total().as_secs_f64(), ..outcome })
}

fn first_run(id: &CaseId, queue: Option<&Queue>, options: &Options, timer: &mut LapTimer) -> Result<(Case, Outcome)> {
    let mut case = Case::prepare_within(id, queue, options.seed, u128::MAX)?;
    if options.warm_up {
        case.run()?;
        case.reset()?;
    }
    let setup = timer.lap();
    let mut times = (0..case.timed_runs()).map(|_| case.run()).collect::<Result<Vec<_>>>()?;
    times.sort();
    let median = times[times.len() / 2].as_secs_f64();
    let error = case.verify()?;
    if id.has("cuda") {
        hold_against_opencl(&mut case, Case::prepare_within(&id.without("cuda"), queue, options.seed, u128::MAX)?)?;
    }
    let (rate, unit) = id.work()?.rate(median).unzip();
    let outcome = Outcome {
        id: id.to_string(),
        status: Status::Passed,
        message: None,
        runs: 1,
        kernel: Some(case.variant().to_owned()),
        fallbacks: case.fallbacks(),
        error: Some(error),
        setup_seconds: Some(setup.as_secs_f64()),
        kernel_seconds: Some(median),
        clock_replaced: case.clock_replaced(),
        total_seconds: timer.total().as_secs_f64(),
        rate,
        unit,
    };
    Ok((case, outcome))
}

/// Both drivers launch the same kernels, so any difference is a fault in how one of them does it.
fn hold_against_opencl(through_cuda: &mut Case, mut through_opencl: Case) -> Result<()> {
    through_opencl.run()?;
    through_opencl.inspect()?;
    if through_cuda.digests() == through_opencl.digests() {
        return Ok(());
    }
    let (ours, theirs) = (through_cuda.variant(), through_opencl.variant());
    Err(Problem::Wrong(format!("the bits differ between CUDA's launch of {ours} and OpenCL's of {theirs}")))
}

/// A result with the bits of the first needs no reference, which keeps the device busy in a burn-in.
fn repeat_run(case: &mut Case, first_digests: &[u64], run: u64) -> Result<()> {
    case.reset()?;
    case.run()?;
    case.inspect()?;
    if case.digests() == first_digests {
        return Ok(());
    }
    let verdict = case.verify().map_or_else(|problem| problem.to_string(), |_| "both are within tolerance".to_owned());
    Err(Problem::Wrong(format!("the result changed between runs: run {run} differs from run 1\n{verdict}")))
}
