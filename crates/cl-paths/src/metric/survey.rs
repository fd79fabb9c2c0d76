//! What a graph's costs say about the numbers that its distances need.

use cl_graph::{Adjacency, CostType, Costs, each_cost_type};

use crate::length::{EXACT_IN_F64, vectorised};
use crate::machine::Machine;
use crate::{Result, parallel};

/// Costs of up to this many decimal places are summed exactly.
pub(super) const MOST_PLACES: u32 = 6;
/// Seconds to look at one cell.
const LOOK: f64 = 2e-9;
/// Cells that one thread looks at in a row.
const TASK: usize = 1 << 16;
/// Costs that are tried together for a number of places.
const BLOCK: usize = 512;

/// The open edges in a few figures.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Survey {
    pub(crate) edges: usize,
    /// The decimal places that the costs need, or more than `MOST_PLACES`.
    pub(super) places: u32,
    /// The lowest cost, or zero.
    pub(super) lowest: f64,
    /// The largest magnitude of a cost. It is not finite if one is NaN or minus infinity.
    pub(super) heaviest: f64,
    /// Each node's heaviest edge, summed. No route's length exceeds this in magnitude, since it leaves a node once.
    pub(crate) path_bound: f64,
}

/// How the type that costs came in prints them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Printed {
    Whole,
    AsF32,
    AsF64,
}

impl Survey {
    pub(crate) fn is_negative(&self) -> bool {
        self.lowest < 0.0
    }

    pub(crate) fn is_fractional(&self) -> bool {
        self.places > 0
    }

    /// Of costs in which infinity is a closed edge. It has no `path_bound`.
    pub(super) fn of_column<T: CostType>(costs: &[T], printed: Printed) -> Self {
        let mut survey = magnitudes(costs);
        if printed == Printed::Whole {
            return survey;
        }
        // Such a float stands for many whole numbers.
        survey.places = if survey.heaviest < EXACT_IN_F64 { 0 } else { MOST_PLACES + 1 };
        for block in costs.chunks(BLOCK) {
            while survey.places <= MOST_PLACES && !are_decimals(block, power_of_ten(survey.places), printed) {
                survey.places += 1;
            }
        }
        survey
    }

    /// `costs` has one for each edge of `lists`. It closes the loops that no route would take.
    pub(super) fn of_lists<V: Copy>(lists: &Adjacency<V>, costs: &mut [f64], printed: Printed) -> Self {
        let mut path_bound = 0.0;
        for node in 0..lists.nodes() as u32 {
            let mut heaviest = 0.0;
            for (&to, cost) in lists.neighbours(node).iter().zip(&mut costs[lists.span(node)]) {
                if to == node && *cost >= 0.0 {
                    *cost = f64::INFINITY;
                }
                heaviest = if (*cost < f64::INFINITY) & (cost.abs() > heaviest) { cost.abs() } else { heaviest };
            }
            path_bound += heaviest;
        }
        Self { path_bound, ..Self::of_column(costs, printed) }
    }

    pub(super) fn of_matrix(cells: &Costs, nodes: usize, printed: Printed, machine: &Machine) -> Result<Self> {
        let rows_a_task = TASK.div_ceil(nodes.max(1));
        // Joined in order, so that the sums do not depend on the threads.
        let mut parts = vec![Self::default(); nodes.div_ceil(rows_a_task)];
        let tasks = parts.iter_mut().zip((0..nodes).step_by(rows_a_task));
        parallel::each(machine.threads_for(cells.len() as f64 * LOOK), tasks, |(part, first)| {
            for node in first..nodes.min(first + rows_a_task) {
                let row = each_cost_type!(cells, cells => Self::of_row(&cells[node * nodes..][..nodes], node, printed));
                *part = part.join(row);
            }
            Ok(())
        })?;
        Ok(parts.into_iter().fold(Self::default(), Self::join))
    }

    fn of_row<T: CostType>(row: &[T], node: usize, printed: Printed) -> Self {
        let (before, rest) = row.split_at(node);
        let rest = &rest[usize::from(rest[0] >= T::default())..];
        let survey = Self::of_column(before, printed).join(Self::of_column(rest, printed));
        Self { path_bound: survey.heaviest, ..survey }
    }

    fn join(self, other: Self) -> Self {
        Self {
            edges: self.edges + other.edges,
            places: self.places.max(other.places),
            lowest: self.lowest.min(other.lowest),
            // By their bits, so that NaN is the largest.
            heaviest: f64::from_bits(self.heaviest.to_bits().max(other.heaviest.to_bits())),
            path_bound: self.path_bound + other.path_bound,
        }
    }
}

pub(super) fn power_of_ten(places: u32) -> f64 {
    10u32.pow(places).into()
}

/// Whether the nearest multiple of `1 / factor` is a number that reads back as `cost`.
#[inline(always)]
pub(super) fn is_decimal(cost: f64, factor: f64, printed: Printed) -> bool {
    let decimal = (cost * factor).round_ties_even() / factor;
    if printed == Printed::AsF32 { decimal as f32 == cost as f32 } else { decimal == cost }
}

vectorised! {
    fn are_decimals<T: CostType>(costs: &[T], factor: f64, printed: Printed) -> bool {
        if factor == 1.0 {
            return costs.iter().fold(true, |all, cost| all & (cost.to_float().trunc() == cost.to_float()));
        }
        costs.iter().fold(true, |all, cost| all & is_decimal(cost.to_float(), factor, printed))
    }
}

vectorised! {
    fn magnitudes<T: CostType>(costs: &[T]) -> Survey {
        // The bits of floats that are not negative rise with them, and a maximum of integers vectorises.
        let (mut edges, mut most_negative, mut heaviest) = (0, 0, 0);
        for &cost in costs {
            let number = if cost == T::CLOSED { 0.0 } else { cost.to_float() };
            let magnitude = number.abs().to_bits() as i64;
            edges += usize::from(cost != T::CLOSED);
            most_negative = most_negative.max(if number < 0.0 { magnitude } else { 0 });
            heaviest = heaviest.max(magnitude);
        }
        let [most_negative, heaviest] = [most_negative, heaviest].map(|bits| f64::from_bits(bits as u64));
        Survey { edges, places: 0, lowest: -most_negative, heaviest, path_bound: 0.0 }
    }
}
