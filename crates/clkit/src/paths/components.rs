//! Explaining unreachable pairs: which nodes are cut off, and what might have cut them off.

use cl_graph_files::{Graph, quoted};

use super::Solution;
use crate::terminal::counted;

/// The text names no more nodes than this.
const MAX_NAMED: usize = 20;
/// How alike two names must be to look like one name spelt two ways.
const MIN_SIMILARITY: f64 = 0.8;

/// The nodes outside the largest strongly connected component, in matrix order.
pub(super) fn outside_largest(solution: &dyn Solution) -> Vec<usize> {
    let nodes = solution.nodes();
    let mut unassigned: Vec<usize> = (0..nodes).rev().collect();
    let mut largest = Vec::new();
    while unassigned.len() > largest.len()
        && let Some(first) = unassigned.pop()
    {
        let mutual =
            |node: &mut usize| solution.distance(first, *node).is_some() && solution.distance(*node, first).is_some();
        let component: Vec<usize> = unassigned.extract_if(.., mutual).chain([first]).collect();
        if component.len() > largest.len() {
            largest = component;
        }
    }
    largest.sort_unstable();
    (0..nodes).filter(|node| largest.binary_search(node).is_err()).collect()
}

/// Lines that name the `outside` nodes, with the likely causes.
pub(super) fn explain(graph: &Graph, outside: &[usize]) -> Vec<String> {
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
    for &node in named {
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

    let joined = if graph.is_undirected() { inside } else { largest_ignoring_direction(graph) };
    if 2 * (joined - inside) >= outside.len() {
        let share = if joined == graph.nodes() { "all".to_owned() } else { format!("{joined} of the") };
        lines.push(format!(
            "hint: if the edges run both ways, pass --undirected, which connects {share} {} nodes",
            graph.nodes()
        ));
    }
    lines
}

/// "Gate 1" and "Gate 2" are alike, and no misspelling.
fn digits(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|character| character.is_numeric())
}

/// The size of the largest weakly connected component.
fn largest_ignoring_direction(graph: &Graph) -> usize {
    fn root(parents: &mut [usize], mut node: usize) -> usize {
        while parents[node] != node {
            parents[node] = parents[parents[node]];
            node = parents[node];
        }
        node
    }
    let mut parents: Vec<usize> = (0..graph.nodes()).collect();
    for from in 0..graph.nodes() {
        let kept = root(&mut parents, from);
        for (to, _) in graph.edges_from(from) {
            let joined = root(&mut parents, to);
            parents[joined] = kept;
        }
    }
    let mut sizes = vec![0; graph.nodes()];
    (0..graph.nodes()).for_each(|node| sizes[root(&mut parents, node)] += 1);
    sizes.into_iter().max().unwrap_or(0)
}
