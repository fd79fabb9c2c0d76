//! What a graph's costs say about the numbers that its distances need.

use std::ops::Range;

use parking_lot::Mutex;

use crate::cost::{Matrix, for_each_variant};
use crate::input::{EXACT_IN_F64, Edges, Input, Link, is_edge};
use crate::length::vectorised;
use crate::machine::Machine;
use crate::{Cost, Error, Result, parallel};

/// Seconds to look at one edge or cell.
const LOOK: f64 = 2e-9;
/// Edges or cells that one thread looks at in a row.
const TASK: usize = 1 << 16;

/// The edges in a few figures.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survey {
    pub(crate) edges: usize,
    /// Whether a cost is no whole number.
    pub(crate) fractional: bool,
    /// The lowest cost, or zero.
    pub(crate) lowest: f64,
    /// The largest magnitude of a cost.
    pub(crate) heaviest: f64,
    /// Each node's heaviest edge, summed. No route's length exceeds this in magnitude, since it leaves a node once.
    pub(crate) path_bound: f64,
    invalid: bool,
}

vectorised! {
    fn survey_costs<T: Cost>(costs: &[T]) -> Survey {
        // The bits of floats that are not negative rise with them, and a maximum of integers vectorises.
        let (mut edges, mut fractions, mut most_negative, mut heaviest) = (0, 0, 0, 0);
        for &cost in costs {
            let number = if cost == T::NO_EDGE { 0.0 } else { cost.to_float() };
            let magnitude = number.abs().to_bits() as i64;
            edges += usize::from(cost != T::NO_EDGE);
            fractions |= u64::from(T::TYPE.is_float() && number.trunc() != number);
            most_negative = most_negative.max(if number < 0.0 { magnitude } else { 0 });
            heaviest = heaviest.max(magnitude);
        }
        let [most_negative, heaviest] = [most_negative, heaviest].map(|bits| f64::from_bits(bits as u64));
        let fractional = fractions != 0 || heaviest >= EXACT_IN_F64;
        Survey { edges, fractional, lowest: -most_negative, heaviest, path_bound: 0.0, invalid: !heaviest.is_finite() }
    }
}

impl Survey {
    pub(crate) fn negative(&self) -> bool {
        self.lowest < 0.0
    }

    #[inline]
    fn join(self, other: Self) -> Self {
        Self {
            edges: self.edges + other.edges,
            fractional: self.fractional | other.fractional,
            lowest: self.lowest.min(other.lowest),
            heaviest: self.heaviest.max(other.heaviest),
            path_bound: self.path_bound + other.path_bound,
            invalid: self.invalid | other.invalid,
        }
    }
}

impl Input {
    /// Looks at every edge once, and refuses a cost that is none.
    pub(crate) fn survey(&self, machine: &Machine) -> Result<Survey> {
        let nodes_a_task = (TASK * self.nodes).div_ceil(self.size().max(1)).max(1);
        let firsts = (0..self.nodes).step_by(nodes_a_task);
        // Joined in order, so that the sums do not depend on the threads.
        let parts = Mutex::new(vec![Survey::default(); firsts.len()]);
        parallel::each(machine.threads_for(self.size() as f64 * LOOK), firsts, |first| {
            let part = self.survey_nodes(first..self.nodes.min(first + nodes_a_task));
            parts.lock()[first / nodes_a_task] = part;
            Ok(())
        })?;
        let survey = parts.into_inner().into_iter().fold(Survey::default(), Survey::join);
        match survey.invalid.then(|| self.find(|link| !is_valid(link))).flatten() {
            None => Ok(survey),
            Some((from, Link { to, cost, second, .. })) if cost.is_finite() => {
                Err(Error::InvalidSecondCost { from, to: to as usize, cost: second })
            }
            Some((from, link)) => Err(Error::InvalidCost { from, to: link.to as usize }),
        }
    }

    fn survey_nodes(&self, nodes: Range<usize>) -> Survey {
        let (mut survey, first) = (Survey::default(), nodes.start);
        let span = match &self.edges {
            Edges::Lists { lists, .. } => {
                let span = lists.span(first as u32).start..lists.span(nodes.end as u32 - 1).end;
                let heaviest =
                    |node| lists.costs[lists.span(node as u32)].iter().fold(0.0, |most, cost| larger(most, cost.abs()));
                survey = Survey { path_bound: nodes.map(heaviest).sum(), ..survey_costs(&lists.costs[span.clone()]) };
                span
            }
            Edges::Matrix(matrix) => {
                for node in nodes.clone() {
                    let of_node = for_each_variant!(Matrix, matrix, cells => {
                        let (before, rest) = cells[node * self.nodes..][..self.nodes].split_at(node);
                        survey_costs(before).join(survey_costs(&rest[usize::from(!is_edge(0, 0, rest[0]))..]))
                    });
                    survey = survey.join(Survey { path_bound: of_node.heaviest, ..of_node });
                }
                first * self.nodes..nodes.end * self.nodes
            }
        };
        let is_valid = |second: &f64| (0.0..f64::INFINITY).contains(second);
        survey.invalid |= self.seconds.as_ref().is_some_and(|seconds| !seconds[span].iter().all(is_valid));
        Survey { fractional: survey.fractional && self.given_as_floats, ..survey }
    }
}

#[inline(always)]
fn larger(one: f64, other: f64) -> f64 {
    if other > one { other } else { one }
}

#[inline]
fn is_valid(link: Link) -> bool {
    link.cost.is_finite() & (0.0..f64::INFINITY).contains(&link.second)
}
