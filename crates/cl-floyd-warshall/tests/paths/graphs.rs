//! Seeded graphs of the kinds that take different paths through the kernels.

use cl_floyd_warshall::Edge;
use cl_verify::random;

use crate::Weight;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Kind {
    Complete,
    /// About three edges a node, so that many pairs are unreachable.
    Sparse,
    /// Edges between near numbers only, so that whole tiles stay empty.
    Banded,
    /// Weights of 0 and 1: ties, and cycles that cost nothing.
    Ties,
    /// Ties again, with more shortest edges a node than a list holds.
    Crowded,
    /// Distances between points, so that nearly every edge is a shortest path.
    Euclidean,
    /// Sparse, shifted by node potentials where the type is signed: negative edges, and no negative cycle.
    Shifted,
    /// Weights up to the type's limit, so that detours overflow and distances do not.
    Huge,
    /// Sparse, with weights that are small on their own and add up to large distances, or to an overflow.
    Long,
    /// Floats of such different sizes that rounding absorbs many of them.
    Absorbed,
}

pub(crate) const KINDS: [Kind; 10] = {
    use Kind::*;
    [Complete, Sparse, Banded, Ties, Crowded, Euclidean, Shifted, Huge, Long, Absorbed]
};

fn to_f64<T: Weight>(value: T) -> f64 {
    cl_verify::convert::<T, f64>(&[value])[0]
}

pub(crate) fn matrix<T: Weight>(kind: Kind, nodes: usize, seed: u64) -> Vec<T> {
    let draw = |stream: u64, len| random::uniform(seed.wrapping_add(stream), len, 0.0..1.0f64);
    let (sizes, chances, xs, ys) = (draw(0, nodes * nodes), draw(1, nodes * nodes), draw(2, nodes), draw(3, nodes));
    let (signed, longest) = (*T::RANGE.start() < T::default(), to_f64(*T::RANGE.end()));
    let weight = |at: usize| {
        let (from, to, size) = (at / nodes, at % nodes, sizes[at]);
        let edges_a_node = |count: f64| chances[at] * (nodes as f64) < count;
        let potential = |node: usize| if signed { (xs[node] * 500.0).floor() } else { 0.0 };
        match kind {
            Kind::Complete => Some(1.0 + 199.0 * size),
            Kind::Sparse => edges_a_node(3.0).then_some(99.0 * size),
            Kind::Banded => (from.abs_diff(to) < 3 && chances[at] < 0.8).then_some(20.0 * size),
            Kind::Ties => edges_a_node(4.0).then_some(size.round()),
            Kind::Crowded => (chances[at] < 0.47).then_some(if from ^ to == 1 { 0.0 } else { 1.0 }),
            Kind::Euclidean => Some(1000.0 * (xs[from] - xs[to]).hypot(ys[from] - ys[to])),
            Kind::Shifted => edges_a_node(3.0).then(|| 0.25 + 9.0 * size + potential(from) - potential(to)),
            Kind::Huge => Some(longest * 0.99 * size),
            Kind::Long => edges_a_node(4.0).then(|| to_f64(T::FULL_SPEED_BELOW) * 0.9 * size),
            Kind::Absorbed => edges_a_node(4.0).then(|| 1000.0 * (-60.0 * size).exp2()),
        }
    };
    let weights: Vec<_> = (0..nodes * nodes).map(weight).collect();
    let converted: Vec<T> = cl_verify::convert(&weights.iter().map(|weight| weight.unwrap_or(0.0)).collect::<Vec<_>>());
    weights.iter().zip(converted).map(|(present, weight)| present.map_or(T::NO_EDGE, |_| weight)).collect()
}

pub(crate) fn from_edges<T: Weight>(nodes: usize, edges: &[(usize, usize, T)]) -> Vec<T> {
    let mut weights = vec![T::NO_EDGE; nodes * nodes];
    edges.iter().for_each(|&(from, to, weight)| weights[from * nodes + to] = weight);
    weights
}

pub(crate) fn edges<T: Weight>(weights: &[T], nodes: usize) -> Vec<Edge<T>> {
    let present = weights.iter().enumerate().filter(|&(_, &weight)| weight != T::NO_EDGE);
    present.map(|(at, &weight)| Edge::new((at / nodes) as u32, (at % nodes) as u32, weight)).collect()
}
