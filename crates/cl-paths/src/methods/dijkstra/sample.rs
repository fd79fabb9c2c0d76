//! A look at a few of a job's searches, for the estimates.

use super::search::Search;
use super::together::count_passes;
use crate::Result;
use crate::estimate::Sample;
use crate::length::Exact;
use crate::methods::batch::WIDTH;
use crate::methods::finish::Finisher;

/// The origins whose searches stand for all.
const SAMPLES: usize = 6;
/// Among many origins whose searches are short, a few long ones can be most of the work. So one in this many is sampled
/// too, until the searches have settled `1 / SHORT_SEARCHES` of the nodes.
const ORIGINS_A_SAMPLE: usize = 256;
const SHORT_SEARCHES: usize = 64;
/// The destinations whose searches stand for all. They are sampled only where they are few.
const BACKWARD_SAMPLES: usize = 3;
/// A search that settles this part of the nodes is taken to reach them all.
const CUT_OFF: usize = 48;
/// The same, where searches often end later than that, and yet well short of the whole graph.
const LATE_CUT_OFF: usize = 4;
/// Routes have few edges only where this part of what a search has settled, or more, is still waiting.
const WIDE_FRONTIER: usize = 4;

/// Runs the beginnings of a few searches.
pub(crate) fn forward<C: Exact>(finisher: &Finisher<'_>) -> Result<Sample> {
    let job = finisher.job;
    let (graph, nodes, cut_off) = (&*job.metric.lists::<C>()?.forward, job.weights.nodes(), cut_off(finisher));
    let (mut search, mut settled, mut waiting, mut spreading) = (Search::lent(job)?, 0, 0, None);
    let (origins, mut samples) = (job.sources.len(), 0);
    for row in spread(SAMPLES, origins).chain(scattered(origins / ORIGINS_A_SAMPLE, origins)) {
        if samples >= SAMPLES && settled > nodes / SHORT_SEARCHES {
            break;
        }
        samples += 1;
        let start = job.start_of(job.sources[row]);
        search.start([(start, C::ZERO)], finisher.bound_from(job.sources[row]));
        search.reach(graph, job.goals(row), false, cut_off, &job.meter)?;
        settled += if search.settled.len() < cut_off { search.settled.len() } else { nodes };
        waiting += search.waiting();
        spreading = spreading.or((WIDE_FRONTIER * search.waiting() >= cut_off).then_some(start));
    }
    let spreading = spreading.filter(|_| job.sources.len() >= WIDTH);
    Ok(Sample {
        share: settled as f64 / (samples * nodes) as f64,
        // A frontier goes on growing after the cut-off.
        frontier: 3.0 * waiting as f64 / samples as f64,
        passes: spreading.map(|start| count_passes(graph, start, &job.meter)).transpose()?.flatten(),
    })
}

/// The share of the nodes that a search from a destination settles.
pub(crate) fn backward_share<C: Exact>(finisher: &Finisher<'_>) -> Result<f64> {
    let job = finisher.job;
    let (graph, nodes, cut_off) = (job.metric.lists::<C>()?.backward()?, job.weights.nodes(), cut_off(finisher));
    let (mut search, mut settled) = (Search::lent(job)?, 0);
    for target in spread(BACKWARD_SAMPLES, job.targets.len()).map(|column| job.targets[column]) {
        search.start([(target, C::ZERO)], finisher.bound_to(target));
        search.reach(graph, None, false, cut_off, &job.meter)?;
        settled += if search.settled.len() < cut_off { search.settled.len() } else { nodes };
    }
    Ok(settled as f64 / (BACKWARD_SAMPLES * nodes) as f64)
}

fn cut_off(finisher: &Finisher<'_>) -> usize {
    let job = finisher.job;
    let is_worth_longer = job.limit.is_set() && job.sources.len() > 16 * SAMPLES;
    job.weights.nodes() / if is_worth_longer { LATE_CUT_OFF } else { CUT_OFF } + 2
}

/// `count` places, evenly among `len`.
pub(crate) fn spread(count: usize, len: usize) -> impl Iterator<Item = usize> {
    (0..count).map(move |sample| (2 * sample + 1) * len / (2 * count))
}

/// `count` places among `len`, of which the first few lie about evenly too.
fn scattered(count: usize, len: usize) -> impl Iterator<Item = usize> {
    const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
    (0..count).map(move |sample| ((sample as f64 * GOLDEN_RATIO).fract() * len as f64) as usize)
}
