//! From a graph that was read to a network that answers questions.

use cl_graph_files::{Cell, Costs, Edges, Graph, Weight};
use cl_paths::{Cost, Edge, Error, Network, Options, Result};
use rayon::prelude::*;

/// The network of a graph, with its second costs and its [ends-only nodes](Graph::ends_only). A node has the position
/// that the graph's [`names`](Graph::names) give it.
///
/// ```
/// use clkit::cl_graph_files::{Options, read_from};
///
/// // Nodes 1 to 3 are zones, so the way through node 2 is closed.
/// let file = "<NUMBER OF NODES> 4\n<FIRST THRU NODE> 4\n<END OF METADATA>\n\
///             1 2 9 1 1;\n2 3 9 1 1;\n1 4 9 1 5;\n4 3 9 1 6;";
/// let graph = read_from(file.as_bytes(), &Options::new())?;
/// let network = clkit::network::from_graph(&graph)?;
/// let route = network.route(graph.names().find("1")?, graph.names().find("3")?)?.unwrap();
/// assert_eq!(route.nodes(), graph.names().find_all(["1", "4", "3"])?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_graph(graph: &Graph) -> Result<Network> {
    from_graph_with(graph, |options| options)
}

/// As [`from_graph`], with options that `adjust` may change, as in `|options| options.with_threads(4)`.
///
/// They start with the graph's ends-only nodes, which [`Options::with_ends_only`] replaces. The graph's second costs,
/// if it has any, replace those of the options.
pub fn from_graph_with<'a>(graph: &'a Graph, adjust: impl FnOnce(Options<'a>) -> Options<'a>) -> Result<Network> {
    let options = adjust(Options::new().with_ends_only(graph.ends_only()));
    if graph.matrix().is_some() { from_matrix(graph, &options) } else { from_edges(graph, options) }
}

fn from_edges(graph: &Graph, options: Options<'_>) -> Result<Network> {
    let edges = graph.edges().expect("only a matrix's edges need memory");
    let second_costs = edges.second_costs().map(Costs::to_f64);
    let options = match &second_costs {
        Some(costs) => options.with_second_costs(costs),
        None => options,
    };
    match edges.costs() {
        Costs::Integers(costs) => from_list(graph, &edges, costs, &options),
        costs => from_list(graph, &edges, &costs.to_f64(), &options),
    }
}

fn from_matrix(graph: &Graph, options: &Options<'_>) -> Result<Network> {
    let without_converting = [
        from_cells::<u16>,
        from_cells::<u32>,
        from_cells::<i32>,
        from_cells::<i64>,
        from_cells::<f32>,
        from_cells::<f64>,
    ];
    without_converting.iter().find_map(|make| make(graph, options)).unwrap_or_else(|| from_other_cells(graph, options))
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
