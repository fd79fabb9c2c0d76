//! Seeded graphs of many shapes.

use cl_paths::Edge;
use cl_verify::random;

/// A stream of seeded numbers.
pub(crate) struct Dice(u64);

impl Dice {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed << 32)
    }

    pub(crate) fn below(&mut self, bound: usize) -> usize {
        self.list(1, bound)[0]
    }

    pub(crate) fn list(&mut self, len: usize, bound: usize) -> Vec<usize> {
        self.0 += 1;
        random::uniform(self.0, len, 0..bound as u32).into_iter().map(|value| value as usize).collect()
    }
}

pub(crate) type Pairs = Vec<(usize, usize)>;

pub(crate) fn both_ways(pairs: Pairs) -> Pairs {
    pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]).collect()
}

pub(crate) fn path(nodes: usize) -> Pairs {
    (1..nodes).map(|node| (node - 1, node)).collect()
}

pub(crate) fn grid(nodes: usize, width: usize) -> Pairs {
    let across = (1..nodes).filter(|node| node % width != 0).map(|node| (node - 1, node));
    across.chain((width..nodes).map(|node| (node - width, node))).collect()
}

/// The first `hubs` nodes are joined to all the others.
pub(crate) fn stars(nodes: usize, hubs: usize) -> Pairs {
    (0..hubs).flat_map(|hub| (hubs..nodes).map(move |node| (hub, node))).collect()
}

/// With repeats and loops.
pub(crate) fn random(dice: &mut Dice, nodes: usize, edges: usize) -> Pairs {
    dice.list(edges, nodes).into_iter().zip(dice.list(edges, nodes)).collect()
}

/// One of all the shapes, with some edges left out so that some pairs have no route.
pub(crate) fn any_shape(dice: &mut Dice, nodes: usize) -> Pairs {
    let mut pairs = match dice.below(7) {
        0 => both_ways(path(nodes)),
        1 | 2 => both_ways(grid(nodes, 1 + dice.below(12))),
        3 => both_ways(stars(nodes, 1 + dice.below(3))),
        4 => random(dice, nodes, nodes),
        5 => random(dice, nodes, 3 * nodes),
        _ => random(dice, nodes, nodes * nodes / 3),
    };
    let mut chances = dice.list(pairs.len(), 12).into_iter();
    pairs.retain(|_| chances.next() != Some(0));
    pairs
}

/// Gives the pairs costs below `bound`. A bound of 2 makes ties and cycles that cost nothing.
pub(crate) fn with_costs(dice: &mut Dice, pairs: &Pairs, bound: usize) -> Vec<Edge<i64>> {
    let costs = dice.list(pairs.len(), bound);
    pairs.iter().zip(costs).map(|(&(from, to), cost)| Edge::new(from as u32, to as u32, cost as i64)).collect()
}

/// Makes some costs negative, and leaves every cycle's total as it is.
pub(crate) fn tilt(dice: &mut Dice, nodes: usize, edges: &mut [Edge<i64>]) {
    let heights = dice.list(nodes, 500);
    edges
        .iter_mut()
        .for_each(|edge| edge.weight += heights[edge.from as usize] as i64 - heights[edge.to as usize] as i64);
}

pub(crate) fn converted<T>(edges: &[Edge<i64>], convert: impl Fn(i64) -> T) -> Vec<Edge<T>> {
    edges.iter().map(|edge| Edge::new(edge.from, edge.to, convert(edge.weight))).collect()
}
