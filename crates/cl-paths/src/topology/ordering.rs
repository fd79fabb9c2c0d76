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

pub(crate) struct Ordering {
    least_degree: LeastDegree,
    /// While the graph is taken for a mesh.
    dissection: Option<Dissection>,
    threads: usize,
}

impl Ordering {
    pub(crate) fn new<C: Copy>(forward: &Adjacency<C>, backward: &Adjacency<C>, threads: usize) -> Result<Self> {
        let least_degree = LeastDegree::new(forward, backward)?;
        let (nodes, neighbours) = (forward.nodes(), |node| least_degree.first_neighbours(node));
        let is_mesh = may_be_mesh((0..nodes as u32).map(|node| neighbours(node).len()));
        let dissection = is_mesh.then(|| Dissection::new(nodes, neighbours, &least_degree.hubs())).transpose()?;
        Ok(Self { least_degree, dissection, threads })
    }

    /// The estimated seconds that it has taken.
    pub(crate) fn work(&self) -> f64 {
        let cutting = self.dissection.as_ref().map_or(0, |dissection| dissection.entries_read);
        self.least_degree.work() + estimate::dissection(cutting)
    }

    /// Goes on until only the core is left, and returns true; or until its work reaches `budget`, when it can be called
    /// again. The meter's stage is `expected` seconds long.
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
            match &mut self.dissection {
                None => return self.least_degree.advance(core_degree, budget, (meter, expected)),
                Some(dissection) if dissection.is_done() => return Ok(true),
                Some(_) if work > budget => return Ok(false),
                Some(dissection) => match dissection.cut_pieces(self.threads, meter)? {
                    true => meter.advance((self.work() - work) / expected)?,
                    false => self.dissection = None,
                },
            }
        }
    }

    /// The finished order, and the nodes that it leaves for the core.
    pub(super) fn finish(self) -> Result<(Order, Vec<u32>)> {
        match self.dissection {
            Some(dissection) => Ok((dissection.order()?, self.least_degree.hubs())),
            None => Ok(self.least_degree.finish()),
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
