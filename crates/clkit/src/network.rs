//! From a graph that was read to a network that answers questions.

use cl_graph_files::Graph;
use cl_paths::{Network, Options, Result};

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
/// The nodes of [`Options::with_ends_only`] are added to the graph's own. The graph's second costs, if it has any,
/// replace those of the options.
pub fn from_graph_with<'a>(graph: &'a Graph, adjust: impl FnOnce(Options<'a>) -> Options<'a>) -> Result<Network> {
    Network::from_graph(graph.as_graph().clone(), &adjust(Options::new()))
}
