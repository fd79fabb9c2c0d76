//! From a graph that was read to a network that answers questions.

use cl_graph_files::{Cell, Costs, Edges, Graph, Weight};
use cl_paths::{Cost, Edge, Error, Network, Options, Result};
use rayon::prelude::*;

/// The network of a graph, whose nodes have the positions of its [`names`](Graph::names). It gets the graph's second
/// costs; its ends-only nodes are those of `options`, to which the caller adds [the graph's](Graph::ends_only).
pub fn from_graph(graph: &Graph, options: Options<'_>) -> Result<Network> {
    if graph.matrix().is_some() {
        let as_it_lies = [
            from_cells::<u16>,
            from_cells::<u32>,
            from_cells::<i32>,
            from_cells::<i64>,
            from_cells::<f32>,
            from_cells::<f64>,
        ];
        return as_it_lies
            .iter()
            .find_map(|make| make(graph, &options))
            .unwrap_or_else(|| from_other_cells(graph, &options));
    }
    let edges = graph.edges().map_err(|error| Error::InvalidInput(error.to_string()))?;
    let seconds = edges.second_costs().map(|costs| match costs {
        Costs::Integers(costs) => costs.iter().map(|&cost| cost as f64).collect(),
        Costs::Reals(costs) => costs.clone(),
    });
    let options = seconds.as_deref().map_or(options.clone(), |seconds| options.with_second_costs(seconds));
    match edges.costs() {
        Costs::Integers(costs) => from_list(graph, &edges, costs, &options),
        Costs::Reals(costs) => from_list(graph, &edges, costs, &options),
    }
}

fn from_list<T: Cost>(graph: &Graph, edges: &Edges, costs: &[T], options: &Options<'_>) -> Result<Network> {
    if let Some(at) = costs.iter().position(|&cost| cost == T::NO_EDGE) {
        let (from, to) =
            (graph.names().shown(edges.sources()[at] as usize), graph.names().shown(edges.targets()[at] as usize));
        return Err(Error::InvalidInput(format!(
            "i64 cannot hold the weight {} of the edge from {from} to {to}, since that value means \"no edge\"",
            costs[at]
        )));
    }
    let ends = edges.sources().iter().zip(edges.targets());
    let mut listed = cl_core::host::reserved(edges.len())?;
    listed.extend(ends.zip(costs).map(|((&from, &to), &cost)| Edge::new(from, to, cost)));
    Network::new(graph.nodes(), cl_paths::Graph::Edges(&listed), options)
}

fn from_cells<T: Cost + Cell>(graph: &Graph, options: &Options<'_>) -> Option<Result<Network>> {
    Some(Network::new(graph.nodes(), cl_paths::Graph::Matrix(graph.matrix()?.cells::<T>()?), options))
}

/// From a matrix of a type that networks do not take.
fn from_other_cells(graph: &Graph, options: &Options<'_>) -> Result<Network> {
    let is_u64 = graph.matrix().is_some_and(|matrix| matrix.cells::<u64>().is_some());
    match is_u64 {
        true => converted(graph, options, |weight| if let Weight::Integer(whole) = weight { whole } else { i64::MAX }),
        // It holds every value of the types of 16 bits or fewer.
        false => converted(graph, options, |weight| weight.to_f64() as f32),
    }
}

fn converted<T: Cost>(graph: &Graph, options: &Options<'_>, convert: impl Fn(Weight) -> T + Sync) -> Result<Network> {
    let mut cells = cl_core::host::zeroed(graph.nodes().pow(2))?;
    cells.par_chunks_mut(graph.nodes().max(1)).enumerate().for_each(|(from, row)| {
        row.fill(T::NO_EDGE);
        graph.edges_from(from).for_each(|(to, weight)| row[to] = convert(weight));
    });
    Network::new(graph.nodes(), cl_paths::Graph::Matrix(&cells), options)
}
