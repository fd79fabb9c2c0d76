//! One file an algorithm: its lists of cases, and how to run and verify one.

mod add;
mod apsp;
mod fwht;
mod transpose;

use crate::CaseId;
use crate::problem::Result;
use crate::trial::Algorithm;

pub(crate) const ALL: &[Algorithm] = &[add::ALGORITHM, transpose::ALGORITHM, fwht::ALGORITHM, apsp::ALGORITHM];

/// The algorithm that `id` names, if it knows the id's options.
pub(crate) fn of(id: &CaseId) -> Result<&'static Algorithm> {
    let names = || ALL.iter().map(|algorithm| algorithm.name).collect::<Vec<_>>().join(", ");
    let algorithm = ALL.iter().find(|algorithm| algorithm.name == id.algorithm());
    let algorithm = algorithm.ok_or_else(|| id.invalid(format_args!("the algorithm must be one of {}", names())))?;
    id.check_options(algorithm.options)?;
    Ok(algorithm)
}

fn listed(ids: &[&str]) -> Vec<String> {
    ids.iter().map(|&id| id.to_owned()).collect()
}

/// Every shape, in every type, forced on every kernel.
fn on_kernels(kernels: &[&str], types: &[&str], shapes: &[&str]) -> Vec<String> {
    let pairs = kernels.iter().flat_map(|kernel| types.iter().map(move |element| (kernel, element)));
    let ids = pairs
        .flat_map(|(kernel, element)| shapes.iter().map(move |shape| format!("{element}/{shape}/kernel={kernel}")));
    ids.collect()
}
