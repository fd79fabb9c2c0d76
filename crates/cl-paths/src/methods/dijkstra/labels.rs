//! One search from all origins at once, in which each node keeps its `k` nearest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use cl_graph::memory;

use crate::length::Exact;
use crate::methods::finish::Finisher;
use crate::{Result, Total};

/// The labels that are settled between two reports to the meter.
const REPORT_EVERY: usize = 1 << 15;
const NOBODY: u32 = u32::MAX;

/// A length, and the place among the origins of the one that it is from.
type Label<C> = (C, u32);

struct Labels<C> {
    k: usize,
    /// For each node, one more than its place among those that have labels, or zero.
    places: Vec<u32>,
    /// The best so far of each such node, in order and from different origins.
    labels: Vec<Label<C>>,
}

impl<C: Exact> Labels<C> {
    /// Gives a node room for its labels, if it has none yet.
    #[inline]
    fn of(&mut self, node: u32) -> Result<&mut [Label<C>]> {
        if self.places[node as usize] == 0 {
            memory::grow(&mut self.labels, self.k)?;
            self.labels.resize(self.labels.len() + self.k, (C::FAR, NOBODY));
            self.places[node as usize] = (self.labels.len() / self.k) as u32;
        }
        Ok(&mut self.labels[(self.places[node as usize] as usize - 1) * self.k..][..self.k])
    }

    /// Returns whether the node keeps it.
    #[inline]
    fn offer(&mut self, node: u32, label: Label<C>) -> Result<bool> {
        let labels = self.of(node)?;
        let mut at = labels.iter().position(|&(_, origin)| origin == label.1).unwrap_or(labels.len() - 1);
        if label >= labels[at] {
            return Ok(false);
        }
        while at > 0 && label < labels[at - 1] {
            labels[at] = labels[at - 1];
            at -= 1;
        }
        labels[at] = label;
        Ok(true)
    }
}

/// Is called with a column, and with the distances and places of its nearest origins.
pub(crate) type Take<'a> = &'a mut dyn FnMut(usize, &mut Vec<(Total, u32)>) -> Result<()>;

/// Gives `take` each destination's `k` nearest origins within the limit. Of origins that tie, the first count. The
/// job's origins are distinct, and there are at least `k`, which is not zero.
pub(crate) fn nearest<C: Exact>(finisher: &Finisher<'_>, k: usize, take: Take<'_>) -> Result<()> {
    let job = finisher.job;
    let (graph, potentials) = (&*job.metric.lists::<C>()?.forward, job.metric.potentials()?);
    // Reweighting lengthens an origin's routes by its depth, so each starts with what it lacks of the greatest.
    let depth = |source: u32| potentials.map_or(C::ZERO, |potentials| potentials.depth(source));
    let deepest = job.sources.iter().copied().max_by_key(|&source| depth(source).key()).unwrap_or(0);
    let handicap = |source: u32| potentials.map_or(C::ZERO, |potentials| potentials.gain(source, deepest));
    let bound: C = finisher.bound_from(deepest);

    let mut labels = Labels { k, places: memory::zeroed(graph.nodes())?, labels: Vec::new() };
    job.targets.iter().try_for_each(|&target| labels.of(target).map(drop))?;
    let (targets, mut unfinished, mut settled) = (labels.labels.len() / k, labels.labels.len() / k, 0);
    let mut frontier = BinaryHeap::from(memory::reserved(job.sources.len())?);
    for (origin, &source) in (0..).zip(&*job.sources) {
        labels.offer(job.start_of(source), (handicap(source), origin))?;
        frontier.push(Reverse((handicap(source).key(), origin, job.start_of(source))));
    }

    while let Some(Reverse((key, origin, node))) = frontier.pop().filter(|_| unfinished > 0) {
        let own = labels.of(node)?;
        let Some(at) = own.iter().position(|label| label.1 == origin && label.0.key() == key) else { continue };
        let so_far = own[at].0;
        unfinished -= usize::from(at == k - 1 && labels.places[node as usize] as usize <= targets);
        frontier.try_reserve(graph.span(node).len()).map_err(|_| memory::refused::<Label<C>>(frontier.len()))?;
        for (next, length) in graph.edges_from(node).map(|(next, length)| (next, so_far.plus(length))) {
            if length <= bound && length < C::FAR && labels.offer(next, (length, origin))? {
                frontier.push(Reverse((length.key(), origin, next)));
            }
        }
        settled += 1;
        if settled % REPORT_EVERY == 0 {
            job.meter.advance(REPORT_EVERY as f64 / (k * graph.nodes()) as f64)?;
        }
    }

    let mut found = Vec::new();
    for (column, &target) in job.targets.iter().enumerate() {
        found.clear();
        for &(length, origin) in labels.of(target)?.iter().filter(|label| label.1 != NOBODY) {
            let source = job.sources[origin as usize];
            let whole = if C::IS_WIDE { length.whole() - handicap(source).whole() } else { 0 };
            let from_source = C::new(length.float() - handicap(source).float(), whole, 0.0);
            found.extend(finisher.distance(source, target, from_source).map(|distance| (distance, origin)));
        }
        take(column, &mut found)?;
    }
    Ok(())
}
