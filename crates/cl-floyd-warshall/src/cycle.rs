//! Naming a negative cycle, once the device has found a node on one.

use std::fmt;

use crate::{Graph, Weight};

/// A sum of weights, in a type wide enough for any cycle.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Total {
    /// The exact sum of integer weights.
    Integer(i128),
    /// The sum of float weights.
    Float(f64),
}

impl Total {
    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(total) => total as f64,
            Self::Float(total) => total,
        }
    }

    /// Adds a weight of the same kind, after lowering a float by `discount` of its magnitude.
    fn plus(self, weight: Self, discount: f64) -> Self {
        match (self, weight) {
            (Self::Integer(total), Self::Integer(weight)) => Self::Integer(total + weight),
            _ => Self::Float(self.to_f64() + (weight.to_f64() - discount * weight.to_f64().abs())),
        }
    }
}

impl fmt::Display for Total {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Integer(total) => write!(f, "{total}"),
            Self::Float(total) if total == 0.0 || (1e-5..1e16).contains(&total.abs()) => write!(f, "{total}"),
            Self::Float(total) => write!(f, "{total:e}"),
        }
    }
}

/// A simple cycle whose weights sum to less than zero, so that no path through it is shortest.
#[derive(Debug, Clone, PartialEq)]
pub struct NegativeCycle {
    nodes: Vec<usize>,
    total: Total,
    within_rounding: bool,
}

impl NegativeCycle {
    /// Its nodes in the order of travel, each once, from the lowest.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }

    /// The sum of its weights.
    pub fn total(&self) -> Total {
        self.total
    }

    /// Whether it is a cycle of floats that rounding alone may have made negative, such as -0.1, -0.2 and 0.3. Its
    /// [total](Self::total) can then be zero or slightly more, since the order of the sum matters.
    pub fn is_within_rounding(&self) -> bool {
        self.within_rounding
    }
}

/// How many nodes a message lists.
const LISTED: usize = 20;

impl fmt::Display for NegativeCycle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the graph has a negative cycle: ")?;
        self.nodes.iter().take(LISTED).try_for_each(|node| write!(f, "{node} -> "))?;
        if self.nodes.len() > LISTED {
            write!(f, "({} more) -> ", self.nodes.len() - LISTED)?;
        }
        write!(f, "{}, with the total {}", self.nodes[0], self.total)?;
        if self.within_rounding { f.write_str(", which is within rounding of zero") } else { Ok(()) }
    }
}

/// Calls its second argument with the end and the weight of each edge that leaves its first.
type EdgesFrom<'a> = &'a dyn Fn(usize, &mut dyn FnMut(usize, Total));

/// A negative cycle that `start` reaches.
pub(crate) fn find<T: Weight>(graph: Graph<'_, T>, nodes: usize, start: usize) -> Option<NegativeCycle> {
    let search =
        |edges_from: EdgesFrom<'_>| search(edges_from, nodes, start, T::default().to_total(), T::FORMAT.epsilon);
    match graph {
        Graph::Matrix(weights) => search(&|from, visit| {
            let row = weights[from * nodes..][..nodes].iter().enumerate();
            row.filter(|&(_, &weight)| weight != T::NO_EDGE).for_each(|(to, weight)| visit(to, weight.to_total()));
        }),
        Graph::Edges(edges) => {
            let mut lists = vec![Vec::new(); nodes];
            for edge in edges.iter().filter(|edge| edge.weight != T::NO_EDGE) {
                lists[edge.from as usize].push((edge.to, edge.weight));
            }
            search(&|from, visit| lists[from].iter().for_each(|&(to, weight)| visit(to as usize, weight.to_total())))
        }
    }
}

/// The device may have found a float cycle negative only by its order of summing. So while none turns up here, every
/// weight gets a growing discount.
fn search(
    edges: EdgesFrom<'_>,
    nodes: usize,
    start: usize,
    zero: Total,
    epsilon: Option<f64>,
) -> Option<NegativeCycle> {
    let discounts = std::iter::successors(epsilon.map(|epsilon| epsilon / 4.0), |discount| Some(discount * 4.0));
    let mut discounts = std::iter::once(0.0).chain(discounts.take_while(|&discount| discount < 1.0));
    let mut legs = discounts.find_map(|discount| bellman_ford(edges, nodes, start, zero, discount))?;

    let lowest = (0..legs.len()).min_by_key(|&leg| legs[leg].from)?;
    legs.rotate_left(lowest);
    let total = legs.iter().fold(zero, |total, leg| total.plus(leg.weight, 0.0));
    let rounding = |epsilon: f64| legs.iter().map(|leg| epsilon * leg.weight.to_f64().abs()).sum::<f64>();
    let within_rounding = epsilon.is_some_and(|epsilon| total.to_f64() >= -rounding(epsilon * (legs.len() - 1) as f64));
    Some(NegativeCycle { nodes: legs.iter().map(|leg| leg.from).collect(), total, within_rounding })
}

#[derive(Clone, Copy)]
struct Leg {
    from: usize,
    weight: Total,
}

/// Relaxes edges until the last legs of the best paths close a cycle, which is then negative.
fn bellman_ford(edges: EdgesFrom<'_>, nodes: usize, start: usize, zero: Total, discount: f64) -> Option<Vec<Leg>> {
    let (mut best, mut last_legs, mut lowered) = (vec![None; nodes], vec![None; nodes], vec![false; nodes]);
    (best[start], lowered[start]) = (Some(zero), true);
    for _ in 0..=nodes {
        for from in 0..nodes {
            let Some(so_far) = best[from].filter(|_| std::mem::take(&mut lowered[from])) else { continue };
            edges(from, &mut |to, weight| {
                let total = so_far.plus(weight, discount);
                if best[to].is_none_or(|best| total < best) {
                    (best[to], last_legs[to], lowered[to]) = (Some(total), Some(Leg { from, weight }), true);
                }
            });
        }
        let cycle = closed_cycle(&last_legs);
        if cycle.is_some() || !lowered.contains(&true) {
            return cycle;
        }
    }
    None
}

fn closed_cycle(last_legs: &[Option<Leg>]) -> Option<Vec<Leg>> {
    let mut first_walk = vec![usize::MAX; last_legs.len()];
    for walk in 0..last_legs.len() {
        let mut node = walk;
        while let (usize::MAX, Some(leg)) = (first_walk[node], last_legs[node]) {
            first_walk[node] = walk;
            node = leg.from;
        }
        if first_walk[node] == walk {
            let back = |leg: &Leg| last_legs[leg.from].filter(|_| leg.from != node);
            let mut legs: Vec<_> = std::iter::successors(last_legs[node], back).collect();
            legs.reverse();
            return Some(legs);
        }
    }
    None
}
