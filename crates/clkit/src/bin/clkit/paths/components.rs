//! Explaining unreachable pairs: which nodes are cut off, and what might have cut them off.

use cl_graph_files::{Graph, quoted};
use cl_paths::{Network, Result};

use crate::terminal::counted;

/// The text names no more nodes than this.
const MAX_NAMED: usize = 20;
/// How alike two names must be to look like one name spelt two ways.
const MIN_SIMILARITY: f64 = 0.8;

/// The nodes outside the largest strongly connected component, in matrix order.
pub(super) fn outside_largest(network: &Network) -> Result<Vec<usize>> {
    let components = network.strong_components()?;
    let largest = components.largest();
    Ok((0..network.nodes()).filter(|&node| Some(components.labels()[node]) != largest).collect())
}

/// Lines that name the `outside` nodes, with the likely causes.
pub(super) fn explain(graph: &Graph, network: &Network, outside: &[usize]) -> Result<Vec<String>> {
    let (names, inside) = (graph.names(), graph.nodes() - outside.len());
    let named = &outside[..outside.len().min(MAX_NAMED)];
    let mut list: Vec<String> = named.iter().map(|&node| names.shown(node)).collect();
    if outside.len() > named.len() {
        list.push(format!("and {} more (--json lists them all)", outside.len() - named.len()));
    }
    let mut lines = vec![format!(
        "{} outside the largest strongly connected component, which has {inside}: {}",
        counted(outside.len(), "node"),
        list.join(", ")
    )];

    let mut spellings = Vec::new();
    for &node in named.iter().filter(|_| names.first_number().is_none()) {
        let others =
            (0..graph.nodes()).filter(|&other| other != node && digits(&names.get(other)).eq(digits(&names.get(node))));
        if let Some(&other) = names.similar(&names.get(node), others, MIN_SIMILARITY).first()
            && !spellings.contains(&(other, node))
        {
            spellings.push((node, other));
            lines.push(format!(
                "hint: is {} another spelling of {}?",
                quoted(&names.get(node)),
                quoted(&names.get(other))
            ));
        }
    }

    let weak = (!graph.is_undirected()).then(|| network.weak_components()).transpose()?;
    let joined = weak.and_then(|weak| weak.sizes().iter().copied().max()).unwrap_or(inside);
    if 2 * (joined - inside) >= outside.len() {
        let share = if joined == graph.nodes() { "all".to_owned() } else { format!("{joined} of the") };
        lines.push(format!(
            "hint: if the edges run both ways, pass --undirected, which connects {share} {} nodes",
            graph.nodes()
        ));
    }
    Ok(lines)
}

/// "Gate 1" and "Gate 2" are alike, and no misspelling.
fn digits(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|character| character.is_numeric())
}
