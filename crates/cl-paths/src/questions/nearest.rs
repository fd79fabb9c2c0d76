//! The origins that are nearest to each destination.

use std::borrow::Cow;
use std::cmp::Ordering;

use cl_graph::memory;

use super::within::{Reached, Tally};
use crate::cost::Cells;
use crate::methods::dijkstra::labels::{self, Take};
use crate::methods::finish::Finisher;
use crate::methods::job::{Job, Wants};
use crate::methods::start::Rows;
use crate::network::Network;
use crate::{Cost, Error, NO_PREDECESSOR, NumberType, Query, Result, Total};

/// One search gives every node this many origins, even if few nodes are destinations.
const FEW: usize = 8;
/// With more, it is taken only if this part of the nodes are, so that its memory stays near that of the answer.
const MANY_TARGETS: usize = 4;
/// About what that search holds for each node and origin.
const BYTES_A_LABEL: u128 = 32;
/// The cells of a table that are held at a time, where the nearest are picked from one.
const CELLS_AT_ONCE: usize = 1 << 20;

/// The origin that is nearest to a destination.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// The origin's node.
    pub origin: usize,
    /// The distance from it to the destination.
    pub distance: Total,
}

/// The `k` nearest origins of each destination, as row-major arrays with the nearest first.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct KNearest<T> {
    /// The length of a row.
    pub k: usize,
    /// The origins' nodes, and [`NO_PREDECESSOR`] where fewer than `k` reach the destination.
    pub origins: Vec<u32>,
    /// The distances from them, and [`NO_EDGE`](crate::Weight::NO_EDGE) where there is none.
    pub distances: Vec<T>,
}

/// Is called with a column, a place in its order, and the origin there with its distance.
type TakeNearest<'a> = &'a mut dyn FnMut(usize, usize, u32, Total);

impl Network {
    /// For each of the query's destinations, the nearest of its origins, or `None` if none reaches it. It takes one
    /// search, whatever the method.
    ///
    /// Of origins that tie, a destination that is itself one of them counts first, and then the first in the query.
    /// Second costs play no part.
    pub fn nearest(&self, query: &Query<'_>) -> Result<Vec<Option<Nearest>>> {
        let job = Job::new(&self.metric, query, Wants::InReach, None)?;
        let mut all = memory::filled(job.targets.len(), None)?;
        find(job, 1, &mut |column, _, origin, distance| {
            all[column] = Some(Nearest { origin: origin as usize, distance })
        })?;
        Ok(all)
    }

    /// As [`nearest`](Self::nearest), for the `k` nearest. An origin that the query repeats counts once. `T` is as in
    /// [`table`](Self::table). For the facilities that are nearest from each node, ask the [reversed](Self::reversed)
    /// network.
    ///
    /// ```
    /// use cl_paths::{Edge, Network, Query};
    ///
    /// let network = Network::from_edges(4, &[Edge::new(0, 3, 7), Edge::new(1, 3, 2), Edge::new(2, 3, 4)])?;
    /// let stations = network.k_nearest::<u32>(2, &Query::new().with_sources(&[0, 1, 2]).with_targets(&[3]))?;
    /// assert_eq!((stations.origins, stations.distances), (vec![1, 2], vec![2, 4]));
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn k_nearest<T: Cost>(&self, k: usize, query: &Query<'_>) -> Result<KNearest<T>> {
        let job = self.job_of_nearest(k, query, T::TYPE)?;
        let mut distances = memory::zeroed(k * job.targets.len())?;
        let origins = fill(job, k, T::cells(&mut distances))?;
        Ok(KNearest { k, origins, distances })
    }

    fn job_of_nearest<'a>(&'a self, k: usize, query: &Query<'a>, cell_type: NumberType) -> Result<Job<'a>> {
        if k == 0 {
            return Err(Error::invalid("k is at least 1"));
        }
        let mut job = Job::new(&self.metric, query, Wants::InReach, Some(cell_type))?;
        let count = job.targets.len();
        job.answer_bytes = (k as u128 * count as u128).saturating_mul((size_of::<u32>() + cell_type.bytes()) as u128);
        self.metric.machine.require(job.answer_bytes, |_| {
            (format!("{k} origins for each of {count} destinations"), "ask for fewer".to_owned())
        })?;
        Ok(job)
    }
}

/// Returns the origins.
fn fill(job: Job<'_>, k: usize, mut cells: Cells<'_>) -> Result<Vec<u32>> {
    let mut origins = memory::filled(k * job.targets.len(), NO_PREDECESSOR)?;
    cells.clear();
    find(job, k, &mut |column, place, origin, distance| {
        origins[column * k + place] = origin;
        cells.set(column * k + place, Some(distance));
    })?;
    Ok(origins)
}

fn find(mut job: Job<'_>, k: usize, take: TakeNearest<'_>) -> Result<()> {
    // Each origin's node and its first place in the query, by node.
    let mut firsts = memory::collected(job.sources.iter().enumerate().map(|(place, &node)| (node, place)))?;
    firsts.sort_unstable();
    firsts.dedup_by_key(|&mut (node, _)| node);
    let first_place = |node: u32| firsts.binary_search_by_key(&node, |&(node, _)| node).ok().map(|at| firsts[at].1);
    let mut distinct = memory::reserved(firsts.len())?;
    distinct.extend(
        job.sources
            .iter()
            .enumerate()
            .filter(|&(place, &node)| first_place(node) == Some(place))
            .map(|(_, &node)| node),
    );
    job.sources = Cow::Owned(distinct);

    let (job, k) = (&job, k.min(firsts.len()));
    let finisher = Finisher::new(job)?;
    let own_distance = (job.limit.length >= 0.0).then(|| job.weights.units.total(Total::Integer(0)));
    let mut order_and_take = |column: usize, found: &mut Vec<(Total, u32)>| {
        let target = job.targets[column];
        found.iter_mut().for_each(|(_, origin)| *origin = job.sources[*origin as usize]);
        if let Some(zero) = own_distance.filter(|_| first_place(target).is_some()) {
            found.retain(|&(_, origin)| origin != target);
            found.insert(found.partition_point(|&(distance, _)| distance < zero), (zero, target));
        }
        for (place, &(distance, origin)) in found.iter().take(k).enumerate() {
            if let Some(number_type) = finisher.overflowed_type(distance) {
                return Err(Error::Overflow { from: origin as usize, to: target as usize, number_type });
            }
            take(column, place, origin, distance);
        }
        Ok(())
    };

    let nodes = job.weights.nodes();
    let suits_one_search = k <= FEW || MANY_TARGETS * job.targets.len() >= nodes;
    if k > 1 && !(suits_one_search && job.fits(k as u128 * nodes as u128 * BYTES_A_LABEL)) {
        pick_from_rows(job, k, &mut order_and_take)?;
    } else if k > 0 {
        job.meter.begin(1.0);
        match job.weights.is_wide() {
            true => labels::nearest::<i128>(&finisher, k, &mut order_and_take)?,
            false => labels::nearest::<f64>(&finisher, k, &mut order_and_take)?,
        }
    }
    job.meter.finish();
    Ok(())
}

/// As [`labels::nearest`], from the rows of whichever method suits the whole table.
fn pick_from_rows(job: &Job<'_>, k: usize, take: Take<'_>) -> Result<()> {
    let keep_best = |found: &mut Vec<(Total, u32)>| {
        found.sort_unstable_by(|one, other| one.partial_cmp(other).unwrap_or(Ordering::Equal));
        found.truncate(k);
    };
    let (mut rows, mut best) = (Rows::new(job)?, memory::filled(job.targets.len(), Vec::new())?);
    let (block, is_wide) = ((CELLS_AT_ONCE / job.targets.len().max(1)).max(rows.at_once()), job.weights.is_wide());
    for first in (0..job.sources.len()).step_by(block) {
        let tally = Tally::new(job);
        let mut sinks = memory::collected((first..job.sources.len().min(first + block)).map(|_| Reached::new(&tally)))?;
        rows.fill(first, &mut sinks, block)?;
        for (pair, origin) in
            sinks.iter().zip(first as u32..).flat_map(|(row, origin)| row.pairs.iter().map(move |&pair| (pair, origin)))
        {
            let found = &mut best[pair.column as usize];
            let distance = pair.distance(is_wide);
            memory::grow(found, 1)?;
            found.push((if job.weights.units.is_whole { Total::Integer(distance.floor()) } else { distance }, origin));
            if found.len() >= 2 * k {
                keep_best(found);
            }
        }
    }
    best.iter_mut().enumerate().try_for_each(|(column, found)| {
        keep_best(found);
        take(column, found)
    })
}
