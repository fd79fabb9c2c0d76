//! The result of a solve, on the host.

use crate::Weight;

/// The predecessor of a route's own start, and of a node that cannot be reached.
pub const NO_PREDECESSOR: u32 = u32::MAX;

/// The distances between all pairs of nodes and, if they were asked for, the routes.
#[derive(Debug, Clone, PartialEq)]
pub struct ShortestPaths<T> {
    pub(crate) nodes: usize,
    pub(crate) distances: Vec<T>,
    pub(crate) predecessors: Option<Vec<u32>>,
}

impl<T: Weight> ShortestPaths<T> {
    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// The length of a shortest path. `None` if there is no path, or no such node.
    pub fn distance(&self, from: usize, to: usize) -> Option<T> {
        let distance = (from < self.nodes && to < self.nodes).then(|| self.distances[from * self.nodes + to]);
        distance.filter(|&distance| distance != T::NO_EDGE)
    }

    /// The nodes of a shortest path, both ends included. `None` if there is no path or no such node, and also if the
    /// [`Spec`](crate::Spec) asked for no routes.
    pub fn route(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        self.distance(from, to)?;
        let row = &self.predecessors.as_ref()?[from * self.nodes..][..self.nodes];
        let before = |&node: &usize| Some(row[node] as usize).filter(|&before| before < self.nodes);
        // The bound only matters on a device that computes wrongly.
        let mut route: Vec<_> = std::iter::successors(Some(to), before).take(self.nodes).collect();
        route.reverse();
        (route[0] == from).then_some(route)
    }

    /// The row-major matrix of distances, with [`Weight::NO_EDGE`] where there is no path.
    pub fn distances(&self) -> &[T] {
        &self.distances
    }

    /// The row-major matrix whose cell `from * nodes + to` is the node before `to` on the route from `from`, or
    /// [`NO_PREDECESSOR`]. `None` if no routes were asked for.
    pub fn predecessors(&self) -> Option<&[u32]> {
        self.predecessors.as_deref()
    }

    /// The [distances](Self::distances) and the [predecessors](Self::predecessors), without copying.
    pub fn into_matrices(self) -> (Vec<T>, Option<Vec<u32>>) {
        (self.distances, self.predecessors)
    }
}
