//! Finding the order of elimination, by the method that suits the graph. It looks at the edges' ends alone.
//!
//! Meshes are dissected. Least degree takes the rest: it is quicker on roads, and leaves a core where no cut is small.

use super::dissection::Dissection;
use super::least_degree::LeastDegree;
use super::order::Order;
use crate::adjacency::Adjacency;
use crate::progress::Meter;
use crate::{Result, estimate};

/// On fewer nodes than this, the order matters less than the time to find it.
const LEAST_MESH: usize = 4096;
/// The mean number of neighbours is 2.2 to 2.8 on roads, and just under 3 on a honeycomb, the sparsest of meshes.
const LEAST_MESH_DEGREE: f64 = 2.9;
/// A mesh's nodes are much alike. In a social graph, the mean square of the degrees is several times their mean squared.
const MOST_MESH_SKEW: f64 = 2.0;

/// The memory of the first lists, and of the forest's groups.
const BYTES_A_NODE: usize = 150;
const BYTES_AN_EDGE: usize = 12;
/// What is listed later stands in the order, and twice in the forest.
const BYTES_AN_ENTRY: usize = 3 * size_of::<u32>();

pub(crate) struct Ordering {
    /// `None` if not even its first lists fit.
    least_degree: Option<LeastDegree>,
    /// While the graph is taken for a mesh.
    dissection: Option<Dissection>,
    threads: usize,
    bytes: u128,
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
        let bytes = (BYTES_A_NODE * forward.nodes() + BYTES_AN_EDGE * forward.edges()) as u128;
        let mut ordering = Self { least_degree: None, dissection: None, threads, bytes, most_bytes };
        if bytes <= most_bytes {
            let lists = ordering.least_degree.insert(LeastDegree::new(forward, backward)?);
            let (nodes, neighbours) = (forward.nodes(), |node| lists.first_neighbours(node));
            if may_be_mesh((0..nodes as u32).map(|node| neighbours(node).len())) {
                ordering.dissection = Some(Dissection::new(nodes, neighbours, &lists.hubs())?);
            }
        }
        Ok(ordering)
    }

    /// The estimated seconds that it has taken.
    pub(crate) fn work(&self) -> f64 {
        let cutting = self.dissection.as_ref().map_or(0, |dissection| dissection.entries_read);
        self.least_degree.as_ref().map_or(0.0, LeastDegree::work) + estimate::dissection(cutting)
    }

    /// About the memory that it and its forest need, as far as it has come.
    pub(crate) fn bytes(&self) -> u128 {
        let by_least_degree = self.least_degree.as_ref().map_or(0, LeastDegree::grown_by);
        let grown = by_least_degree + self.dissection.as_ref().map_or(0, Dissection::listed);
        self.bytes + (BYTES_AN_ENTRY * grown) as u128
    }

    /// Goes on until only the core is left, and returns true. Returns false if it runs out of memory, or its work reaches
    /// `budget`, when it can be called again. The meter's stage is `expected` seconds long.
    pub(crate) fn advance(
        &mut self,
        core_degree: Option<usize>,
        budget: f64,
        (meter, expected): (&Meter<'_>, f64),
    ) -> Result<bool> {
        // Only least degree can stop at a degree.
        self.dissection.take_if(|_| core_degree.is_some());
        loop {
            let work = self.work();
            let is_done = match (&mut self.dissection, &mut self.least_degree) {
                (_, None) => return Ok(false),
                (None, Some(least_degree)) => least_degree.take_some(core_degree),
                (Some(dissection), _) => {
                    let is_mesh = dissection.cut_pieces(self.threads, meter)?;
                    self.dissection.take_if(|_| !is_mesh);
                    self.dissection.as_ref().is_some_and(Dissection::is_done)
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
        let least_degree = self.least_degree.expect("only a finished ordering makes a forest");
        match self.dissection {
            Some(dissection) => Ok((dissection.order()?, least_degree.hubs())),
            None => Ok(least_degree.finish()),
        }
    }
}

/// Judges by the degrees alone, which costs roads and social graphs next to nothing. The first cut tells the rest.
fn may_be_mesh(degrees: impl Iterator<Item = usize>) -> bool {
    let (mut nodes, mut sum, mut squares) = (0, 0, 0);
    // A raster's cells without data have no edges, and do not count.
    degrees.for_each(|degree| {
        (nodes, sum, squares) = (nodes + usize::from(degree > 0), sum + degree, squares + degree * degree)
    });
    let (mean, mean_square) = (sum as f64 / nodes as f64, squares as f64 / nodes as f64);
    // A piece's lists have 32-bit positions.
    let fits = u32::try_from(sum).is_ok();
    nodes >= LEAST_MESH && fits && mean >= LEAST_MESH_DEGREE && mean_square <= MOST_MESH_SKEW * mean * mean
}
