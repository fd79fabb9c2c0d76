//! Finding the order of elimination, by the method that suits the graph. It looks at the edges' ends alone.
//!
//! Meshes are dissected. Least degree takes the rest: it is quicker on roads, and leaves a core where no cut is small.

use super::dissection::Dissection;
use super::least_degree::LeastDegree;
use super::lists::Lists;
use super::order::Order;
use crate::progress::Meter;
use crate::{Result, estimate};
use cl_graph::Adjacency;

/// On fewer nodes than this, the order matters less than the time to find it.
const LEAST_MESH: usize = 4096;
/// The mean number of neighbours is 2.2 to 2.8 on roads, and just under 3 on a honeycomb, the sparsest of meshes.
const LEAST_MESH_DEGREE: f64 = 2.9;
/// A mesh's nodes are much alike. In a social graph, the mean square of the degrees is several times their mean squared.
const MOST_MESH_SKEW: f64 = 2.0;

/// The memory of the first lists, and of the forest's groups.
const BYTES_A_NODE: u128 = 150;
const BYTES_AN_EDGE: u128 = 12;
/// What is listed later stands in the order, and twice in the forest.
const BYTES_AN_ENTRY: u128 = 12;

enum Method {
    Dissection(Dissection),
    LeastDegree(LeastDegree),
}

pub(crate) struct Ordering {
    /// `None` if not even the first lists fit.
    begun: Option<(Lists, Method)>,
    threads: usize,
    first_bytes: u128,
    most_bytes: u128,
}

impl Ordering {
    /// It stops short of `most_bytes` of memory, the forest's included.
    pub(crate) fn new<C: Copy>(
        forward: &Adjacency<C>,
        backward: &Adjacency<C>,
        threads: usize,
        most_bytes: u128,
    ) -> Result<Self> {
        let first_bytes = BYTES_A_NODE * forward.nodes() as u128 + BYTES_AN_EDGE * forward.edges() as u128;
        let mut begun = None;
        if first_bytes <= most_bytes {
            let lists = Lists::new(forward, backward)?;
            let neighbours = |node| lists.first_neighbours(node);
            let method = match may_be_mesh(&lists) {
                true => Method::Dissection(Dissection::new(forward.nodes(), neighbours, &lists.hubs())?),
                false => Method::LeastDegree(LeastDegree::new(&lists)),
            };
            begun = Some((lists, method));
        }
        Ok(Self { begun, threads, first_bytes, most_bytes })
    }

    /// The estimated seconds that it has taken.
    pub(crate) fn work(&self) -> f64 {
        match &self.begun {
            None => 0.0,
            Some((_, Method::Dissection(dissection))) => estimate::dissection(dissection.entries_read),
            Some((lists, Method::LeastDegree(_))) => lists.work(),
        }
    }

    /// About the memory that it and its forest need, as far as it has come.
    pub(crate) fn bytes(&self) -> u128 {
        let later_entries = match &self.begun {
            None => 0,
            Some((_, Method::Dissection(dissection))) => dissection.listed(),
            Some((lists, Method::LeastDegree(_))) => lists.grown_by(),
        };
        self.first_bytes + BYTES_AN_ENTRY * later_entries as u128
    }

    /// Goes on until only the core is left, and returns true. Returns false if it runs out of memory, or its work reaches
    /// `budget`, when it can be called again. The meter's stage is `expected` seconds long.
    pub(crate) fn advance(
        &mut self,
        core_degree: Option<usize>,
        budget: f64,
        (meter, expected): (&Meter<'_>, f64),
    ) -> Result<bool> {
        loop {
            let work = self.work();
            let Some((lists, method)) = &mut self.begun else { return Ok(false) };
            let is_done = match method {
                Method::LeastDegree(least_degree) => least_degree.take_some(lists, core_degree),
                Method::Dissection(dissection) => {
                    // Only least degree can stop at a degree.
                    let suits = core_degree.is_none() && dissection.cut_pieces(self.threads, meter)?;
                    let is_done = suits && dissection.is_done();
                    if !suits {
                        *method = Method::LeastDegree(LeastDegree::new(lists));
                    }
                    is_done
                }
            };
            meter.advance((self.work() - work).max(0.0) / expected)?;
            let fits = self.bytes() <= self.most_bytes;
            if is_done || !fits || self.work() > budget {
                return Ok(is_done && fits);
            }
        }
    }

    /// The finished order, and the nodes that it leaves for the core.
    pub(super) fn finish(self) -> Result<(Order, Vec<u32>)> {
        match self.begun.expect("only a finished ordering makes a forest") {
            (_, Method::Dissection(dissection)) => Ok((dissection.order()?, dissection.core)),
            (lists, Method::LeastDegree(least_degree)) => Ok((lists.order, least_degree.into_core())),
        }
    }
}

/// Judges by the degrees alone, which costs roads and social graphs next to nothing. The first cut tells the rest.
fn may_be_mesh(lists: &Lists) -> bool {
    let (mut nodes, mut sum, mut squares, root) = (0, 0, 0, lists.nodes().isqrt() as usize);
    for degree in (0..lists.nodes()).map(|node| lists.first_neighbours(node).len()) {
        // A raster's cells without data have no edges, and do not count. Nor does one busy node outweigh the rest.
        nodes += usize::from(degree > 0);
        (sum, squares) = (sum + degree, squares + degree.min(root).pow(2));
    }
    let (mean, mean_square) = (sum as f64 / nodes as f64, squares as f64 / nodes as f64);
    // A piece's lists have 32-bit positions.
    let fits = u32::try_from(sum).is_ok();
    nodes >= LEAST_MESH && fits && mean >= LEAST_MESH_DEGREE && mean_square <= MOST_MESH_SKEW * mean * mean
}
