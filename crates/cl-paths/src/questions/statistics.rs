//! Each origin's count, sum and largest distance.

use std::time::Duration;

use cl_graph::memory;

use crate::length::{EXACT_IN_F64, Length, vectorised};
use crate::methods::choice::best::seconds_on_host;
use crate::methods::finish::CHUNK;
use crate::methods::job::{Job, Wants};
use crate::methods::row::{Found, Row, Sink};
use crate::methods::start::Rows;
use crate::metric::units::Units;
use crate::network::Network;
use crate::{Approach, Query, Result, Total};

const FAR: f64 = f64::INFINITY;

/// One origin's distances to the destinations that it reaches, other than itself.
///
/// The sum and the largest are [`Total::Integer`] and exact, unless the network's number type is a float.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many there are. A destination counts as often as the query lists it.
    pub reachable: u64,
    /// Their sum.
    pub total: Total,
    /// The largest, if there is one.
    pub longest: Option<Total>,
}

impl Network {
    /// Each origin's count, sum and largest distance, and how they were found. No table is held.
    pub fn statistics(&self, query: &Query<'_>) -> Result<(Vec<Statistics>, Approach)> {
        let mut job = Job::new(&self.metric, query, Wants::Sums, None)?;
        job.answer_bytes = (job.sources.len() * (size_of::<Statistics>() + size_of::<Row<'_>>())) as u128;
        let (rows, units) = (Rows::new(&job)?, job.weights.units);
        let mut all = memory::filled(job.sources.len(), Statistics::of_no_lengths(units))?;
        let approach = rows.fill_all(&mut all)?;
        all.iter_mut().for_each(|statistics| statistics.make_distances(units));
        Ok((all, approach))
    }

    /// About how long [`statistics`](Self::statistics) would take on the host, from counted work. It starts no driver,
    /// and itself takes a fraction of a second.
    pub fn estimate(&self, query: &Query<'_>) -> Result<Duration> {
        let seconds = seconds_on_host(&Job::new(&self.metric, query, Wants::Sums, None)?)?;
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }
}

impl Statistics {
    /// The statistics of several origins together, added in order. `None` if there are no origins.
    pub fn combined(origins: &[Self]) -> Option<Self> {
        let (&first, rest) = origins.split_first()?;
        Some(rest.iter().fold(first, |mut all, next| {
            next.longest.inspect(|&longest| all.take_sums(next.reachable, next.total, longest));
            all
        }))
    }

    /// As a sink, it adds up whole lengths where those are exact.
    pub(super) fn of_no_lengths(units: Units) -> Self {
        Self { reachable: 0, total: if units.is_exact { Total::Integer(0) } else { Total::Float(0.0) }, longest: None }
    }

    /// Ends its time as a sink.
    pub(super) fn make_distances(&mut self, units: Units) {
        if units.is_exact {
            (self.total, self.longest) = (units.total(self.total), self.longest.map(|longest| units.total(longest)));
        }
    }
}

impl Sink for Statistics {
    fn take(&mut self, found: &Found<'_>) -> Result<()> {
        let [count, sum, longest, shortest] = fold_chunk(found.source, found.targets, found.lengths);
        let may_be_rounded = longest.max(-shortest) * CHUNK as f64 >= EXACT_IN_F64;
        if !may_be_rounded || !matches!(self.total, Total::Integer(_)) {
            self.take_sums(count as u64, Total::Float(sum), Total::Float(longest));
            return Ok(());
        }
        for (at, _) in found.in_reach().filter(|&(at, _)| found.targets[at] != found.source) {
            let length = Total::Integer(found.wholes.get(at).copied().unwrap_or(found.lengths[at] as i128));
            self.take_sums(1, length, length);
        }
        Ok(())
    }

    /// The sum and the largest become the kind of number that it already holds.
    fn take_sums(&mut self, count: u64, sum: Total, longest: Total) {
        if count == 0 {
            return;
        }
        let (total, longest) = match self.total {
            Total::Integer(total) => (Total::Integer(total + sum.floor()), Total::Integer(longest.floor())),
            total => (Total::Float(total.to_f64() + sum.to_f64()), Total::Float(longest.to_f64())),
        };
        let longest = self.longest.filter(|&so_far| so_far > longest).unwrap_or(longest);
        *self = Self { reachable: self.reachable + count, total, longest: Some(longest) };
    }
}

vectorised! {
    /// The count, the sum, the largest and the least of the finite distances to other nodes. The order of the sum does
    /// not depend on the processor's vectors.
    fn fold_chunk(source: u32, targets: &[u32], distances: &[f64]) -> [f64; 4] {
        const WIDTH: usize = 8;
        let mut padded = [FAR; CHUNK];
        for ((padded, &distance), &target) in padded.iter_mut().zip(distances).zip(targets) {
            *padded = if target == source { FAR } else { distance };
        }
        let (mut count, mut sum, mut negated, mut least) = ([0.0; WIDTH], [0.0; WIDTH], [FAR; WIDTH], [FAR; WIDTH]);
        for group in &padded.as_chunks::<WIDTH>().0[..distances.len().div_ceil(WIDTH)] {
            for (lane, &distance) in group.iter().enumerate() {
                count[lane] += if distance < FAR { 1.0 } else { 0.0 };
                sum[lane] += if distance < FAR { distance } else { 0.0 };
                negated[lane] = negated[lane].least(if distance < FAR { -distance } else { FAR });
                least[lane] = least[lane].least(distance);
            }
        }
        let lowest = |lanes: [f64; WIDTH]| lanes.into_iter().fold(FAR, f64::least);
        [count.iter().sum(), sum.iter().sum(), -lowest(negated), lowest(least)]
    }
}
