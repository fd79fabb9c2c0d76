//! A look at a few of a job's searches, for the estimates.

use super::forward::search_from;
use super::search::Search;
use super::together::count_passes;
use crate::Result;
use crate::adjacency::Adjacency;
use crate::batch::WIDTH;
use crate::finish::Finisher;
use crate::length::Exact;

/// The origins whose searches stand for all.
const SAMPLES: usize = 6;
/// A search that settles this part of the nodes is taken to reach them all.
const CUT_OFF: usize = 48;
/// Routes have few edges only where this part of what a search has settled, or more, is still waiting.
const WIDE_FRONTIER: usize = 4;

/// What a job's searches are like.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    /// The share of the nodes that one settles.
    pub(crate) share: f64,
    /// The nodes that wait in its heap.
    pub(crate) frontier: f64,
    /// The passes that a batch of them would take together, where that may pay.
    pub(crate) passes: Option<usize>,
}

impl Sample {
    /// That of a connected road network.
    pub(crate) fn typical(nodes: usize) -> Self {
        Self { share: 1.0, frontier: (nodes as f64).sqrt(), passes: None }
    }

    /// Runs the beginnings of a few searches.
    pub(crate) fn take<C: Exact>(graph: &Adjacency<C>, finisher: &Finisher<'_, C>) -> Result<Self> {
        let (job, nodes) = (finisher.job, graph.nodes());
        // With a limit, searches often end later than the cut-off, and yet well short of the whole graph.
        let worth_longer_samples = job.limit.is_some() && job.sources.len() > 16 * SAMPLES;
        let cut_off = if worth_longer_samples { nodes / 4 } else { nodes / CUT_OFF } + 2;
        let (mut search, mut settled, mut waiting, mut spreading) = (Search::new(nodes, false)?, 0, 0, None);
        for sample in 0..SAMPLES {
            let source = job.sources[(2 * sample + 1) * job.sources.len() / (2 * SAMPLES)];
            search_from(source, graph, finisher, &mut search, cut_off);
            settled += if search.settled.len() < cut_off { search.settled.len() } else { nodes };
            waiting += search.waiting();
            spreading = spreading.or((WIDE_FRONTIER * search.waiting() >= cut_off).then_some(source));
        }
        let spreading = spreading.filter(|_| job.sources.len() >= WIDTH);
        Ok(Self {
            share: settled as f64 / (SAMPLES * nodes) as f64,
            // A frontier goes on growing after the cut-off.
            frontier: 3.0 * waiting as f64 / SAMPLES as f64,
            passes: spreading.map(|source| count_passes(graph, job.model.start_of(source))).transpose()?.flatten(),
        })
    }
}
