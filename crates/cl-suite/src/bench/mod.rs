//! Timing a case, against the device's own ceilings.

mod baseline;
mod ceilings;
mod report;

use std::time::{Duration, Instant};

use cl_core::Queue;
use serde::Serialize;

pub use baseline::Baseline;
pub use ceilings::Ceilings;
pub use report::Report;

use crate::check::Status;
use crate::problem::{Problem, Result};
use crate::{Case, CaseId, DEFAULT_SEED, Unit};

/// Long enough for a GPU to leave its idle clock.
const WARM_UP: Duration = Duration::from_millis(50);
/// A first run this long has no start-up cost that would show, so it stands as the only sample.
const SINGLE_RUN_FROM: Duration = Duration::from_secs(10);
const MOST_RUNS: usize = 15;
const FEWEST_RUNS: usize = 3;
/// After this, no more than the fewest runs are made.
const TIME_BUDGET: Duration = Duration::from_secs(1);
const WIDEST_TRUSTED_SPREAD: f64 = 0.1;

/// A case's time. A case whose result is not right has none.
#[derive(Debug, Clone, Serialize)]
pub struct Measurement {
    /// The case's id.
    pub id: String,
    /// Passed, failed or unsupported.
    pub status: Status,
    /// The diagnosis, or why it is unsupported.
    pub message: Option<String>,
    /// The kernel variant.
    pub kernel: Option<&'static str>,
    /// The faster variants that did not build or fit, each with its reason.
    pub fallbacks: Vec<String>,
    /// How many runs were timed.
    pub runs: usize,
    /// Their median.
    pub seconds: Option<f64>,
    /// Their interquartile range, as a share of the median.
    pub spread: Option<f64>,
    /// The work of one run over `seconds`.
    pub rate: Option<f64>,
    /// What `rate` counts.
    pub unit: Option<Unit>,
    /// The least time that the ceilings allow, over `seconds`.
    pub share_of_ceiling: Option<f64>,
    /// The median of the baseline that it was compared with.
    pub baseline_seconds: Option<f64>,
    /// Whether it is slower than that by more than the noise.
    pub regressed: bool,
    /// Whether its runs vary too much to trust the median, or to say whether a slowdown is real.
    pub too_noisy: bool,
    /// Whether it has wall times because the device's clock cannot be believed.
    pub clock_replaced: bool,
}

/// Warms a case up, times it, and verifies the output of the timed runs. Only an id that names no case is an error.
pub fn measure(id: &CaseId, queue: &Queue, ceilings: &Ceilings) -> Result<Measurement> {
    let mut measurement = Measurement {
        id: id.to_string(),
        status: Status::Passed,
        message: None,
        kernel: None,
        fallbacks: Vec::new(),
        runs: 0,
        seconds: None,
        spread: None,
        rate: None,
        unit: None,
        share_of_ceiling: None,
        baseline_seconds: None,
        regressed: false,
        too_noisy: false,
        clock_replaced: false,
    };
    let timed = Case::prepare(id, queue, DEFAULT_SEED).and_then(|mut case| {
        measurement.kernel = Some(case.variant());
        let samples = Samples::take(&mut case, Case::poison, Case::run)?;
        measurement.clock_replaced = case.clock_replaced();
        measurement.fallbacks = case.fallbacks();
        case.verify().map(|_| (samples, case.traffic()))
    });
    match timed {
        Ok((samples, traffic)) => {
            let work = id.work()?;
            let rate = work.rate(samples.median());
            measurement.runs = samples.0.len();
            measurement.seconds = Some(samples.median());
            measurement.spread = Some(samples.spread());
            measurement.too_noisy = samples.spread() > WIDEST_TRUSTED_SPREAD;
            let traffic = id.has("host").then_some(traffic);
            measurement.share_of_ceiling = rate.map(|_| ceilings.least_seconds(work, traffic) / samples.median());
            (measurement.rate, measurement.unit) = rate.unzip();
        }
        Err(problem @ Problem::Invalid(_)) => return Err(problem),
        Err(problem) => (measurement.status, measurement.message) = (Status::of(&problem), Some(problem.to_string())),
    }
    Ok(measurement)
}

/// Run times in seconds, in rising order; never empty.
struct Samples(Vec<f64>);

impl Samples {
    /// `poison` wipes out the results of the warm-up, so that those found afterwards are the timed runs' own.
    fn take<S>(
        subject: &mut S,
        poison: impl FnOnce(&mut S) -> Result<()>,
        mut run: impl FnMut(&mut S) -> Result<Duration>,
    ) -> Result<Self> {
        let started = Instant::now();
        let first = run(subject)?;
        if first >= SINGLE_RUN_FROM {
            return Ok(Self(vec![first.as_secs_f64()]));
        }
        while started.elapsed() < WARM_UP {
            run(subject)?;
        }
        poison(subject)?;
        let (started, mut times) = (Instant::now(), Vec::new());
        while times.len() < FEWEST_RUNS || (times.len() < MOST_RUNS && started.elapsed() < TIME_BUDGET) {
            times.push(run(subject)?.as_secs_f64());
        }
        times.sort_by(f64::total_cmp);
        Ok(Self(times))
    }

    fn quantile(&self, share: f64) -> f64 {
        let position = share * (self.0.len() - 1) as f64;
        let (below, above) = (self.0[position.floor() as usize], self.0[position.ceil() as usize]);
        below + (above - below) * position.fract()
    }

    fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    fn spread(&self) -> f64 {
        (self.quantile(0.75) - self.quantile(0.25)) / self.median().max(f64::MIN_POSITIVE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_outlier_moves_neither_the_median_nor_the_spread() {
        let samples = Samples(vec![9.0, 9.0, 10.0, 11.0, 500.0]);
        assert_eq!((samples.median(), samples.spread()), (10.0, 0.2));
        assert_eq!(Samples(vec![1.0, 2.0, 4.0, 9.0]).median(), 3.0);
    }
}
