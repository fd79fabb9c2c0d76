//! What is asked for.

/// The size of a graph, and whether routes are wanted beside the distances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Spec {
    nodes: usize,
    routes: bool,
}

impl Spec {
    /// The distances between `nodes` nodes, without routes. Any count that fits on the device will do, 0 included.
    pub fn new(nodes: usize) -> Self {
        Self { nodes, routes: false }
    }

    /// Whether to find routes as well. They take a second matrix, of `u32`.
    pub fn with_routes(self, routes: bool) -> Self {
        Self { routes, ..self }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.nodes
    }

    /// Whether routes are wanted.
    pub fn routes(&self) -> bool {
        self.routes
    }
}
