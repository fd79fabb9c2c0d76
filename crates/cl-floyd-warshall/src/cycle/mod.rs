//! Finding and naming a negative cycle, on the host.

mod adjacency;
mod search;
mod tree;
mod units;

use std::fmt;

use self::adjacency::Adjacency;
use self::search::Found;
use self::units::Scale;
use crate::{Error, Graph, Result, Total, Weight};

/// A simple cycle whose weights sum to less than zero, so that no path through it is shortest.
#[derive(Debug, Clone, PartialEq)]
pub struct NegativeCycle {
    nodes: Vec<usize>,
    total: Total,
    within_rounding: bool,
}

impl NegativeCycle {
    /// A negative cycle anywhere in a graph of `nodes` nodes, if it has one. The search needs no device, and usually
    /// reads each edge a few times; its worst case is Bellman-Ford's.
    ///
    /// Integers are summed exactly. Floats are summed with 92 bits and rounded up, so the exact total of a cycle that
    /// is found is below zero. One can be missed only if its mean weight is under 2^-64 of its most negative one.
    ///
    /// It refuses the graphs that [`Plan::run`](crate::Plan::run) refuses, such as one with a NaN.
    ///
    /// ```
    /// use cl_floyd_warshall::{Edge, Graph, NegativeCycle, Total};
    ///
    /// let edges = [Edge::new(0, 1, 5), Edge::new(1, 2, -3), Edge::new(2, 1, 2)];
    /// let cycle = NegativeCycle::find(Graph::Edges(&edges), 3)?.unwrap();
    /// assert_eq!((cycle.nodes(), cycle.total()), (&[1, 2][..], Total::Integer(-1)));
    /// assert_eq!(NegativeCycle::find(Graph::Edges(&edges[..2]), 3)?, None);
    /// # Ok::<(), cl_floyd_warshall::Error>(())
    /// ```
    pub fn find<T: Weight>(graph: Graph<'_, T>, nodes: usize) -> Result<Option<Self>> {
        Self::find_with_discounts(graph, nodes, &[])
    }

    /// As [`find`](Self::find), for a caller whose own order of summing has found a cycle of floats negative.
    ///
    /// While no cycle turns up, every weight is lowered by a growing share of its magnitude, up to the error of a sum
    /// of `nodes` terms. So the cycle's total may be zero or a little more, and then it
    /// [is within rounding](Self::is_within_rounding). Integers get no discount.
    ///
    /// It is for `cl-paths`, and is no part of the API.
    #[doc(hidden)]
    pub fn find_within_rounding<T: Weight>(graph: Graph<'_, T>, nodes: usize) -> Result<Option<Self>> {
        let discounts = T::FORMAT.epsilon.map(|epsilon| units::discounts(epsilon, nodes));
        Self::find_with_discounts(graph, nodes, &discounts.unwrap_or_default())
    }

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

    /// The cycle of a graph whose edges were turned round and, with a `factor`, whose weights were floats that it
    /// multiplied.
    ///
    /// It is for `cl-paths`, and is no part of the API.
    #[doc(hidden)]
    #[must_use]
    pub fn turned_back(mut self, factor: Option<f64>) -> Self {
        self.nodes[1..].reverse();
        Self { total: factor.map_or(self.total, |factor| Total::Float(self.total.to_f64() / factor)), ..self }
    }

    fn find_with_discounts<T: Weight>(graph: Graph<'_, T>, nodes: usize, discounts: &[u32]) -> Result<Option<Self>> {
        match search_at_all_scales(graph, nodes, discounts, &|| true) {
            Err(Error::NegativeCycle(cycle)) => Ok(Some(cycle)),
            outcome => outcome.map(|_| None),
        }
    }

    fn through<T: Weight>(mut nodes: Vec<usize>, adjacency: &Adjacency<'_, T>) -> Self {
        let lowest = (0..nodes.len()).min_by_key(|&at| nodes[at]).unwrap_or(0);
        nodes.rotate_left(lowest);
        let legs = nodes.iter().zip(nodes.iter().cycle().skip(1));
        let weights: Vec<_> = legs.map(|(&from, &to)| adjacency.cheapest(from, to).to_total()).collect();
        let total = weights.iter().copied().fold(T::default().to_total(), Total::plus);
        let within_rounding = T::FORMAT.epsilon.is_some_and(|epsilon| {
            let share = epsilon * (nodes.len() - 1) as f64;
            total.to_f64() >= -weights.iter().map(|weight| share * weight.to_f64().abs()).sum::<f64>()
        });
        Self { nodes, total, within_rounding }
    }
}

/// Johnson's potentials: each node's least distance from any node, which is zero or less. Adding that of an edge's
/// start to its weight, and taking away that of its end, leaves no weight negative.
///
/// It is the search of [`NegativeCycle::find`], and fails with [`Error::NegativeCycle`] where that finds one. It is
/// cancelled once `go_on` returns false.
///
/// It is for `cl-paths`, and is no part of the API.
///
/// ```
/// use cl_floyd_warshall::{Edge, Graph, Total, potentials};
///
/// let edges = [Edge::new(0, 1, -0.5), Edge::new(1, 2, 0.25), Edge::new(2, 0, 4.0)];
/// assert_eq!(potentials(Graph::Edges(&edges), 3, &|| true)?, [0.0, -0.5, -0.25].map(Total::Float));
/// # Ok::<(), cl_floyd_warshall::Error>(())
/// ```
#[doc(hidden)]
pub fn potentials<T: Weight>(graph: Graph<'_, T>, nodes: usize, go_on: &dyn Fn() -> bool) -> Result<Vec<Total>> {
    Ok(search_at_all_scales(graph, nodes, &[], go_on)?.unwrap_or_else(|| vec![T::default().to_total(); nodes]))
}

/// Returns the potentials, unless no weight is negative. A negative cycle is an error.
fn search_at_all_scales<T: Weight>(
    graph: Graph<'_, T>,
    nodes: usize,
    discounts: &[u32],
    go_on: &dyn Fn() -> bool,
) -> Result<Option<Vec<Total>>> {
    if nodes >= u32::MAX as usize {
        return Err(Error::invalid(format!("a graph has fewer than {} nodes, not {nodes}", u32::MAX)));
    }
    graph.check(nodes)?;
    graph.check_matrix_weights(nodes)?;
    let scales = Scale::all_for(graph);
    if scales.is_empty() {
        return Ok(None);
    }
    let (adjacency, mut potentials) = (Adjacency::of(graph, nodes)?, None);
    for discount in std::iter::once(None).chain(discounts.iter().copied().map(Some)) {
        for scale in &scales {
            let cost = |weight: T| scale.units(weight).map(|units| units::discounted(units, discount));
            match search::run(&adjacency, cost, go_on)? {
                Found::Cycle(cycle) => return Err(Error::NegativeCycle(NegativeCycle::through(cycle, &adjacency))),
                // Only the first search has every edge, at its true weight.
                Found::Distances(units) => {
                    potentials.get_or_insert_with(|| units.iter().map(|&units| scale.total::<T>(units)).collect());
                }
            }
        }
    }
    Ok(potentials)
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
