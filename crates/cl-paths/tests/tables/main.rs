//! Every method, on the host and on a device, against cl-verify's references.

mod api;
mod cases;
mod centrality;
mod features;
mod graphs;
mod loads;
mod meshes;
mod numbers;
mod properties;
mod questions;
mod shapes;
mod ties;
mod towns;

use cl_paths::{Cost, Edge, Graph, Method, Network, Options, Place, Query, Queue};

/// One way to answer a query, with everything forced.
#[derive(Clone, Copy, Debug)]
struct Way {
    method: Method,
    place: Place,
    core_degree: Option<usize>,
    variant: &'static str,
}

const fn way(method: Method, place: Place, core_degree: Option<usize>, variant: &'static str) -> Way {
    Way { method, place, core_degree, variant }
}

const ON_HOST: [Way; 6] = [
    way(Method::Auto, Place::Host, None, "slots"),
    way(Method::Dijkstra, Place::Host, None, "slots"),
    way(Method::FloydWarshall, Place::Host, None, "slots"),
    way(Method::Elimination, Place::Host, None, "slots"),
    way(Method::Elimination, Place::Host, Some(3), "slots"),
    way(Method::Elimination, Place::Host, Some(0), "slots"),
];

const ON_DEVICE: [Way; 3] = [
    way(Method::FloydWarshall, Place::Device, None, "slots"),
    way(Method::Elimination, Place::Device, None, "slots"),
    way(Method::Elimination, Place::Device, Some(3), "slots"),
];

fn all_ways() -> impl Iterator<Item = Way> {
    ON_HOST.into_iter().chain(ON_DEVICE)
}

impl Way {
    fn network<T: Cost>(self, nodes: usize, edges: &[Edge<T>], options: Options<'_>) -> cl_paths::Result<Network> {
        Network::new(nodes, Graph::Edges(edges), &self.options(options))
    }

    fn options(self, options: Options<'_>) -> Options<'_> {
        let mut options = options.with_variant(self.variant);
        if let Some(degree) = self.core_degree {
            options = options.with_core_degree(degree);
        }
        if self.place == Place::Device {
            options = options.with_queue(Queue::new().unwrap());
        }
        options
    }

    fn query(self) -> Query<'static> {
        Query::new().with_method(self.method).with_place(self.place)
    }
}

fn reference_graph<T: Cost + cl_verify::Weight>(nodes: usize, edges: &[Edge<T>]) -> cl_verify::Graph<'static, T> {
    let edges = edges.iter().map(|edge| (edge.from as usize, edge.to as usize, edge.weight));
    cl_verify::Graph::from_edges(nodes, edges).unwrap()
}

/// From `(from, to, cost)`.
fn edges<T: Copy>(listed: &[(u32, u32, T)]) -> Vec<Edge<T>> {
    listed.iter().map(|&(from, to, cost)| Edge::new(from, to, cost)).collect()
}
