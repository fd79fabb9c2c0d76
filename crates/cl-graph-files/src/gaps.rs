//! The numbers that could be a cost, or stand for "no edge".

use cl_graph::{CostType, Costs, each_cost_type};

use crate::matrix_cells::{Cell, doubtful_zero};
use crate::{Error, Names, Options, Result, Setting};

const NEGATIVE_MARKS: [f64; 6] = [-1.0, -99.0, -999.0, -9999.0, -99_999.0, -999_999.0];

/// Refuses costs whose only negative value is one that people write for "no edge".
pub(crate) fn ensure_no_negative_mark<'a>(columns: impl Iterator<Item = &'a Costs>, options: &Options) -> Result<()> {
    let mut mark = None;
    let mut is_the_mark = |cost: f64| NEGATIVE_MARKS.contains(mark.get_or_insert(cost)) && mark == Some(cost);
    for column in columns {
        if !each_cost_type!(column, costs => costs.iter().map(|cost| cost.to_float()).filter(|&cost| cost < 0.0).all(&mut is_the_mark))
        {
            return Ok(());
        }
    }
    match mark.map(|mark| mark.to_string()).filter(|mark| !options.is_literal(mark)) {
        Some(mark) => {
            Err(cost_or_gap(format!("the only negative cost is {mark}, which often means \"no edge\""), mark))
        }
        None => Ok(()),
    }
}

/// The refusal of a value that has both readings.
pub(crate) fn cost_or_gap(cause: String, value: String) -> Error {
    Error::ambiguous(cause)
        .remedy("if it does", [Setting::Missing(value.clone())])
        .remedy("if it is a cost", [Setting::Literal(value)])
}

/// Refuses a full matrix whose zeros could mean "no edge".
pub(crate) fn ensure_zeros_are_costs<T: Cell>(cells: &[T], names: &Names, options: &Options) -> Result<()> {
    let zero = if options.zero_is_cost { None } else { doubtful_zero(cells, names.count()) };
    zero.map_or(Ok(()), |(from, to)| Err(zero_or_gap(&names.shown(from), &names.shown(to))))
}

pub(crate) fn zero_or_gap(from: &str, to: &str) -> Error {
    Error::ambiguous(format!("the cell from {from} to {to} is 0, and no cell says \"no edge\", so 0 may mean that"))
        .remedy("if it does", [Setting::ZeroIsMissing])
        .remedy("if 0 is a cost", [Setting::ZeroIsCost])
}

/// Gives every open edge a cost of 1.
pub(crate) fn count_edges(column: &mut Costs) {
    fn count<T: CostType>(costs: &mut [T]) {
        costs.iter_mut().filter(|cost| **cost != T::CLOSED).for_each(|cost| *cost = T::from_whole(1));
    }
    each_cost_type!(column, costs => count(costs));
}
