//! The questions that take one search: a route, and the nearest origins.

use super::search::Search;
use crate::finish::Finisher;
use crate::job::Job;
use crate::length::Exact;
use crate::reduced::Reduced;
use crate::{Error, Nearest, Result, Route, Total};

const UNCLAIMED: u32 = u32::MAX;

/// The route from the job's one origin to its one destination.
pub(crate) fn route<C: Exact>(reduced: &Reduced<C>, job: &Job<'_>) -> Result<Option<Route>> {
    let finisher = Finisher::new(job, reduced.potentials.as_deref());
    let (source, target) = (job.sources[0], job.targets[0]);
    let start = job.model.start_of(source);
    let mut search = Search::new(job.model.nodes(), true)?;
    search.run(&reduced.forward, [(start, C::ZERO)], |node, length| node != target && !finisher.is_past_limit(length));

    let length = search.lengths[target as usize];
    let Some(distance) = checked_distance(&finisher, source, target, length)? else { return Ok(None) };
    let before = |&node: &u32| (node != start).then(|| search.tree[node as usize]);
    let mut nodes: Vec<_> =
        std::iter::successors(Some(target), before).map(|node| job.model.original(node) as usize).collect();
    nodes.reverse();
    // From an ends-only node to itself, the search went from its start to it.
    nodes.dedup();
    Ok(Some(Route { nodes, distance, second_cost: job.model.has_seconds().then(|| length.second()) }))
}

/// For each of the job's destinations, the nearest of its origins.
pub(crate) fn nearest<C: Exact>(reduced: &Reduced<C>, job: &Job<'_>) -> Result<Vec<Option<Nearest>>> {
    let (graph, potentials) = (&*reduced.forward, reduced.potentials.as_deref());
    let finisher = Finisher::new(job, potentials);
    // Reweighting lowers an origin's lengths by the magnitude of its potential, so each starts with that much.
    let handicap = |source: u32| {
        potentials.map_or(C::ZERO, |all| C::new(all[source as usize].float().abs(), -all[source as usize].whole(), 0.0))
    };
    let starts = job.sources.iter().map(|&source| (job.model.start_of(source), handicap(source)));
    let mut search = Search::new(graph.nodes(), false)?;
    search.run(graph, starts.clone(), |_, length| !finisher.is_past_limit(length));
    job.meter.advance(1.0)?;

    // In the query's order, each origin claims what it reaches at the least length.
    let lengths = &search.lengths;
    let (mut origins, mut stack) = (vec![UNCLAIMED; graph.nodes()], Vec::new());
    for (&source, (start, length)) in job.sources.iter().zip(starts) {
        stack.extend((length == lengths[start as usize]).then_some(start));
        while let Some(node) = stack.pop() {
            if origins[node as usize] == UNCLAIMED {
                origins[node as usize] = source;
                let is_tight = |&(next, cost): &(u32, C)| lengths[node as usize].plus(cost) == lengths[next as usize];
                stack.extend(graph.edges_from(node).filter(is_tight).map(|(next, _)| next));
            }
        }
    }
    for &source in job.sources.iter().filter(|&&source| handicap(source) == lengths[source as usize]) {
        origins[source as usize] = source;
    }

    let nearest_to = |&target: &u32| {
        let (origin, length) = (origins[target as usize], lengths[target as usize]);
        if origin == UNCLAIMED {
            return Ok(None);
        }
        let from_origin =
            C::new(length.float() - handicap(origin).float(), length.whole() - handicap(origin).whole(), 0.0);
        let distance = checked_distance(&finisher, origin, target, from_origin)?;
        Ok(distance.map(|distance| Nearest { origin: origin as usize, distance }))
    };
    job.targets.iter().map(nearest_to).collect()
}

fn checked_distance<C: Exact>(finisher: &Finisher<'_, C>, from: u32, to: u32, length: C) -> Result<Option<Total>> {
    let distance = finisher.distance(from, to, length);
    match distance.and_then(|distance| finisher.overflowed_type(distance)) {
        Some(number_type) => Err(Error::Overflow { from: from as usize, to: to as usize, number_type }),
        None => Ok(distance),
    }
}
