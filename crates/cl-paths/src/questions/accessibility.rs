//! How much of something each origin can reach, such as jobs within half an hour.

use std::borrow::Cow;

use cl_graph::memory;

use crate::length::vectorised;
use crate::methods::finish::{CHUNK, sum_chunk};
use crate::methods::job::{Job, Wants};
use crate::methods::row::{Found, Row, Sink};
use crate::methods::start::Rows;
use crate::network::Network;
use crate::{Approach, Error, Query, Result, Total};

/// How much a value counts at a distance `d`.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub enum Decay {
    /// In full, up to the limit.
    #[default]
    None,
    /// `1 - d / limit`. The query must have a limit above zero.
    Linear,
    /// `exp(-rate * d)`, with this rate, which is finite and not negative.
    Exponential(f64),
}

impl Network {
    /// For each of the query's origins, the sum of the values at the nodes that it reaches within the limit, itself
    /// included; and how they were found.
    ///
    /// `values` is row-major, with a row of `columns` finite numbers for each node. So is the answer, for each origin. If
    /// the query has destinations, only their values count, each once.
    ///
    /// ```
    /// use cl_paths::{Decay, Edge, Network, Query};
    ///
    /// let network = Network::from_edges(3, &[Edge::new(0, 1, 10), Edge::new(1, 2, 25)])?;
    /// let jobs = [0.0, 100.0, 800.0];
    /// let (in_reach, _) = network.accessibility(&jobs, 1, Decay::None, &Query::new().with_limit(30))?;
    /// assert_eq!(in_reach, [100.0, 900.0, 800.0]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn accessibility(
        &self,
        values: &[f64],
        columns: usize,
        decay: Decay,
        query: &Query<'_>,
    ) -> Result<(Vec<f64>, Approach)> {
        let mut job = Job::new(&self.metric, query, Wants::InReach, None)?;
        let weighing = Weighing::new(values, columns, decay, self.nodes(), query.limit)?;
        keep_valued_targets(&mut job, &weighing)?;
        let count = job.sources.len();
        job.depends_on_way = true;
        job.answer_bytes = count as u128 * (8 * columns as u128 + size_of::<(Row<'_>, Sums<'_>)>() as u128);
        self.metric.machine.require(job.answer_bytes, |_| {
            (format!("{columns} sums for each of {count} origins"), "ask for fewer at a time".to_owned())
        })?;

        let (rows, mut all) = (Rows::new(&job)?, memory::zeroed(count * columns)?);
        let mut rest = &mut all[..];
        let sums =
            (0..count).map(|_| Sums { sums: rest.split_off_mut(..columns).unwrap_or_default(), weighing: &weighing });
        let approach = rows.fill_all(&mut memory::collected(sums)?)?;
        Ok((all, approach))
    }
}

/// Where few nodes have a value, such as a town's hospitals, those alone are the destinations.
fn keep_valued_targets(job: &mut Job<'_>, weighing: &Weighing<'_>) -> Result<()> {
    let mut valued = memory::reserved(job.targets.len())?;
    valued.extend(job.targets.iter().filter(|&&node| weighing.row(node).iter().any(|&value| value != 0.0)));
    if !job.has_every_target() || 2 * valued.len() < job.targets.len() {
        valued.sort_unstable();
        valued.dedup();
        job.targets = Cow::Owned(valued);
    }
    Ok(())
}

struct Weighing<'a> {
    values: &'a [f64],
    columns: usize,
    decay: Decay,
    limit: f64,
}

impl<'a> Weighing<'a> {
    fn new(values: &'a [f64], columns: usize, decay: Decay, nodes: usize, limit: Option<Total>) -> Result<Self> {
        let limit = limit.map_or(f64::INFINITY, Total::to_f64);
        if nodes.checked_mul(columns) != Some(values.len()) {
            let count = values.len();
            return Err(Error::invalid(format!(
                "there are {count} values, and not {columns} for each of {nodes} nodes"
            )));
        }
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            let (row, column, value) = (at / columns, at % columns, values[at]);
            return Err(Error::invalid(format!(
                "the value in row {row}, column {column} is {value}; it must be finite"
            )));
        }
        match decay {
            Decay::Linear if limit <= 0.0 || limit == f64::INFINITY => {
                Err(Error::invalid("a linear decay needs a finite limit above 0"))
            }
            Decay::Exponential(rate) if !(0.0..f64::INFINITY).contains(&rate) => {
                Err(Error::invalid(format!("the rate of decay is {rate}; it must be finite, and 0 or more")))
            }
            _ => Ok(Self { values, columns, decay, limit }),
        }
    }

    #[inline(always)]
    fn row(&self, node: u32) -> &[f64] {
        &self.values[node as usize * self.columns..][..self.columns]
    }
}

/// One origin's sums.
struct Sums<'a> {
    sums: &'a mut [f64],
    weighing: &'a Weighing<'a>,
}

impl Sink for Sums<'_> {
    fn take(&mut self, found: &Found<'_>) -> Result<()> {
        add_chunk(self.sums, self.weighing, found.targets, found.distances);
        Ok(())
    }
}

/// What is out of reach has no share.
#[inline(always)]
fn set_shares(shares: &mut [f64], distances: &[f64], share_at: impl Fn(f64) -> f64) {
    for (share, &distance) in shares.iter_mut().zip(distances) {
        *share = if distance < f64::INFINITY { share_at(distance) } else { 0.0 };
    }
}

vectorised! {
    fn add_chunk(sums: &mut [f64], weighing: &Weighing<'_>, targets: &[u32], distances: &[f64]) {
        let mut shares = [0.0; CHUNK];
        match weighing.decay {
            Decay::None => set_shares(&mut shares, distances, |_| 1.0),
            Decay::Linear => set_shares(&mut shares, distances, |distance| 1.0 - distance / weighing.limit),
            Decay::Exponential(rate) => set_shares(&mut shares, distances, |distance| (-rate * distance).exp()),
        }
        if let [sum] = sums {
            shares.iter_mut().zip(targets).for_each(|(share, &target)| *share *= weighing.values[target as usize]);
            *sum += sum_chunk(&shares, targets.len());
            return;
        }
        for (&share, &target) in shares.iter().zip(targets).filter(|&(&share, _)| share != 0.0) {
            sums.iter_mut().zip(weighing.row(target)).for_each(|(sum, value)| *sum += share * value);
        }
    }
}
