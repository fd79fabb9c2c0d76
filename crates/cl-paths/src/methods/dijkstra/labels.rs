//! One search from all origins at once, in which each node keeps its `k` nearest.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use cl_graph::{Adjacency, memory};

use crate::length::Exact;
use crate::machine::{prefetch, prefetch_edges};
use crate::methods::finish::Finisher;
use crate::methods::job::Job;
use crate::{Result, Total};

/// The entries that leave the heap between two reports to the meter.
const REPORT_EVERY: usize = 1 << 15;
/// A search for less than this part of the nodes may end early, and holds labels only for those that it meets.
const LOCAL_BELOW: usize = 4;
/// Any other takes this many entries at a time from a large heap, so that it waits for their memory only once. That is
/// a little out of order, which a later, better label corrects.
const BATCH: usize = 24;
const LARGE_HEAP: usize = 64 * BATCH;
const NOBODY: u32 = u32::MAX;

/// A length, and the place among the origins of the one that it is from.
type Label<C> = (C, u32);

struct Labels<C> {
    k: usize,
    /// In a local search: for each node, one more than its place among those that have labels, or zero.
    places: Option<Vec<u32>>,
    /// The best so far of each node, in order and from different origins.
    labels: Vec<Label<C>>,
}

impl<C: Exact> Labels<C> {
    /// Where a node's labels start. It gets room for them if it has none yet.
    #[inline(always)]
    fn first_of(&mut self, node: u32) -> Result<usize> {
        let Some(places) = &mut self.places else { return Ok(node as usize * self.k) };
        if places[node as usize] == 0 {
            memory::grow(&mut self.labels, self.k)?;
            self.labels.resize(self.labels.len() + self.k, (C::FAR, NOBODY));
            places[node as usize] = (self.labels.len() / self.k) as u32;
        }
        Ok((places[node as usize] as usize - 1) * self.k)
    }

    #[inline(always)]
    fn of(&mut self, node: u32) -> Result<&mut [Label<C>]> {
        let first = self.first_of(node)?;
        Ok(&mut self.labels[first..][..self.k])
    }

    /// Starts to fetch what a batch needs, in a search that is not local.
    fn prefetch(&self, graph: &Adjacency<C>, batch: &[Entry<C>]) {
        let fetch_labels = |node: u32| {
            let first = self.labels.as_ptr().wrapping_add(node as usize * self.k);
            prefetch(first);
            prefetch(first.wrapping_add(self.k - 1));
        };
        for entry in batch {
            fetch_labels(entry.node);
            prefetch_edges(graph, entry.node);
        }
        batch.iter().flat_map(|entry| graph.neighbours(entry.node)).for_each(|&next| fetch_labels(next));
    }

    /// Returns whether the node keeps it.
    #[inline(always)]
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

/// A label that a node has still to pass on. The least is the greatest, since that is what the heap yields.
#[derive(Clone, Copy)]
struct Entry<C: Exact> {
    key: C::Key,
    origin: u32,
    node: u32,
}

impl<C: Exact> Ord for Entry<C> {
    fn cmp(&self, other: &Self) -> Ordering {
        (other.key, other.origin).cmp(&(self.key, self.origin))
    }
}

impl<C: Exact> PartialOrd for Entry<C> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// No branches, since no processor can predict the heap's.
    #[inline(always)]
    fn le(&self, other: &Self) -> bool {
        (other.key < self.key) | ((other.key == self.key) & (other.origin <= self.origin))
    }
}

impl<C: Exact> PartialEq for Entry<C> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<C: Exact> Eq for Entry<C> {}

/// Is called with a column, and with the distances and places of its nearest origins.
pub(crate) type Take<'a> = &'a mut dyn FnMut(usize, &mut Vec<(Total, u32)>) -> Result<()>;

/// Gives `take` each destination's `k` nearest origins within the limit. Of origins that tie, the first count. The
/// job's origins are distinct, and there are at least `k`, which is not zero.
pub(crate) fn nearest<C: Exact>(finisher: &Finisher<'_>, k: usize, take: Take<'_>) -> Result<()> {
    let job = finisher.job;
    let (graph, potentials) = (&*job.metric.lists::<C>()?.forward, job.metric.potentials(&job.meter)?);
    // Reweighting lengthens an origin's routes by its depth, so each starts with what it lacks of the greatest.
    let depth = |source: u32| potentials.map_or(C::ZERO, |potentials| potentials.depth(source));
    let deepest = job.sources.iter().copied().max_by_key(|&source| depth(source).key()).unwrap_or(0);
    let handicap = |source: u32| potentials.map_or(C::ZERO, |potentials| potentials.gain(source, deepest));
    let starts = job.sources.iter().map(|&source| (job.start_of(source), handicap(source)));
    let mut labels = search(job, graph, k, starts, finisher.bound_from(deepest))?;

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

fn search<C: Exact>(
    job: &Job<'_>,
    graph: &Adjacency<C>,
    k: usize,
    starts: impl Iterator<Item = (u32, C)>,
    bound: C,
) -> Result<Labels<C>> {
    let is_local = LOCAL_BELOW * job.targets.len() < graph.nodes();
    let mut labels = match is_local {
        true => Labels { k, places: Some(memory::zeroed(graph.nodes())?), labels: Vec::new() },
        false => Labels { k, places: None, labels: memory::filled(k * graph.nodes(), (C::FAR, NOBODY))? },
    };
    // In a local search the destinations' labels come first, and it ends when the last of each is final.
    job.targets.iter().try_for_each(|&target| labels.first_of(target).map(drop))?;
    let of_targets = if is_local { labels.labels.len() } else { 0 };
    let mut unfinished = if is_local { of_targets / k } else { usize::MAX };

    let mut frontier = BinaryHeap::from(memory::reserved(job.sources.len())?);
    for (origin, (node, length)) in (0..).zip(starts) {
        labels.offer(node, (length, origin))?;
        frontier.push(Entry { key: length.key(), origin, node });
    }
    let (mut batch, mut unreported) = (Vec::new(), 0);
    while unfinished > 0 && !frontier.is_empty() {
        let count = if !is_local && frontier.len() > LARGE_HEAP { BATCH } else { 1 };
        batch.extend(std::iter::from_fn(|| frontier.pop()).take(count));
        if count > 1 {
            labels.prefetch(graph, &batch);
        }
        for Entry { key, origin, node } in batch.drain(..) {
            let first = labels.first_of(node)?;
            let own = &labels.labels[first..][..k];
            let Some(at) = own.iter().position(|label| label.1 == origin && label.0.key() == key) else { continue };
            let so_far = own[at].0;
            unfinished -= usize::from(first < of_targets && at == k - 1);
            frontier.try_reserve(graph.span(node).len()).map_err(|_| memory::refused::<Entry<C>>(frontier.len()))?;
            for (next, length) in graph.edges_from(node).map(|(next, length)| (next, so_far.plus(length))) {
                if length <= bound && length < C::FAR && labels.offer(next, (length, origin))? {
                    frontier.push(Entry { key: length.key(), origin, node: next });
                }
            }
        }
        unreported += count;
        if unreported >= REPORT_EVERY {
            job.meter.advance(std::mem::take(&mut unreported) as f64 / (2 * k * graph.nodes()) as f64)?;
        }
    }
    Ok(labels)
}
