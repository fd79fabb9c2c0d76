//! A graph's edges as parallel slices.

use std::borrow::Cow;
use std::ops::Range;

use crate::Weight;

/// One cost for each edge, all of one type.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Costs {
    /// Every cost is a whole number.
    Integers(Vec<i64>),
    /// Some cost is not. All are finite.
    Reals(Vec<f64>),
}

impl Costs {
    /// The cost at an index, if there are that many.
    pub fn get(&self, index: usize) -> Option<Weight> {
        match self {
            Self::Integers(costs) => costs.get(index).copied().map(Weight::Integer),
            Self::Reals(costs) => costs.get(index).copied().map(Weight::from_f64),
        }
    }

    /// The nearest `f64` to each cost.
    pub fn to_f64(&self) -> Cow<'_, [f64]> {
        match self {
            Self::Integers(costs) => costs.iter().map(|&cost| cost as f64).collect(),
            Self::Reals(costs) => Cow::Borrowed(costs),
        }
    }

    /// The first cost that is no integer turns all into floats.
    #[inline(always)]
    fn push(&mut self, cost: Weight) {
        match (&mut *self, cost) {
            (Self::Integers(costs), Weight::Integer(cost)) => costs.push(cost),
            (Self::Reals(costs), cost) => costs.push(cost.to_f64()),
            (Self::Integers(costs), Weight::Real(cost)) => {
                let mut reals = Vec::with_capacity(costs.capacity());
                reals.extend(costs.iter().map(|&cost| cost as f64).chain([cost]));
                *self = Self::Reals(reals);
            }
        }
    }
}

/// Directed edges, sorted by source and then by target. No edge repeats, and an undirected one is here both ways.
#[derive(Clone, Debug, PartialEq)]
pub struct Edges {
    sources: Vec<u32>,
    targets: Vec<u32>,
    costs: Costs,
    second_costs: Option<Costs>,
}

impl Edges {
    /// The number of directed edges.
    pub fn len(&self) -> usize {
        self.sources.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    /// The position of the node that each edge leaves.
    pub fn sources(&self) -> &[u32] {
        &self.sources
    }

    /// The position of the node that each edge enters.
    pub fn targets(&self) -> &[u32] {
        &self.targets
    }

    /// Each edge's cost.
    pub fn costs(&self) -> &Costs {
        &self.costs
    }

    /// Each edge's second cost, if [`Options::with_along`](crate::Options::with_along) asked for them.
    pub fn second_costs(&self) -> Option<&Costs> {
        self.second_costs.as_ref()
    }

    /// The index of the edge from one node to another.
    pub fn find(&self, from: usize, to: usize) -> Option<usize> {
        let leaving = self.leaving(from);
        Some(leaving.start + self.targets[leaving].binary_search(&u32::try_from(to).ok()?).ok()?)
    }

    /// The indices of the edges that leave a node.
    pub(crate) fn leaving(&self, node: usize) -> Range<usize> {
        let start = self.sources.partition_point(|&source| (source as usize) < node);
        start..self.sources.partition_point(|&source| source as usize <= node)
    }

    pub(crate) fn with_capacity(edges: usize, has_second_costs: bool) -> Self {
        let costs = || Costs::Integers(Vec::with_capacity(edges));
        Self {
            sources: Vec::with_capacity(edges),
            targets: Vec::with_capacity(edges),
            costs: costs(),
            second_costs: has_second_costs.then(costs),
        }
    }

    /// Edges must come in order.
    #[inline(always)]
    pub(crate) fn push(&mut self, from: u32, to: u32, cost: Weight, second_cost: Option<Weight>) {
        self.sources.push(from);
        self.targets.push(to);
        self.costs.push(cost);
        if let (Some(costs), Some(cost)) = (&mut self.second_costs, second_cost) {
            costs.push(cost);
        }
    }
}
