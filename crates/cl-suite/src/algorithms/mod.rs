//! One file an algorithm: its lists of cases, and how to run and verify one.

mod add;
mod apsp;
mod fwht;
mod fwht_runner;
mod loads;
mod networks;
mod paths;
mod transpose;

use crate::CaseId;
use crate::problem::Result;
use crate::trial::Algorithm;

pub(crate) use fwht::host_code_cases;

pub(crate) const ALL: &[Algorithm] =
    &[add::ALGORITHM, transpose::ALGORITHM, fwht::ALGORITHM, apsp::ALGORITHM, paths::ALGORITHM, loads::ALGORITHM];

/// The algorithm that `id` names, if it knows the id's options.
pub(crate) fn of(id: &CaseId) -> Result<&'static Algorithm> {
    let names = || ALL.iter().map(|algorithm| algorithm.name).collect::<Vec<_>>().join(", ");
    let algorithm = ALL.iter().find(|algorithm| algorithm.name == id.algorithm());
    let hint = || suggestion(id.algorithm()).unwrap_or_default();
    let algorithm =
        algorithm.ok_or_else(|| id.invalid(format_args!("the algorithm must be one of {}{}", names(), hint())))?;
    id.check_options(algorithm.options)?;
    Ok(algorithm)
}

/// Parts of the other names that people know an algorithm by.
const OTHER_NAMES: [(&str, &[&str]); 5] = [
    ("loads", &["betweenness", "brandes", "traffic"]),
    ("paths", &["elimination", "sweep", "table"]),
    ("fwht", &["hadamard", "walsh"]),
    ("apsp", &["floyd", "warshall", "pairs", "shortest"]),
    ("add", &["sum", "vector"]),
];

/// The sentence that ends a message, if `word` is another name for an algorithm, or a misspelt one.
pub(crate) fn suggestion(word: &str) -> Option<String> {
    let lower = word.to_lowercase();
    let resembles = |name: &str| lower.contains(name) || strsim::normalized_damerau_levenshtein(&lower, name) > 0.65;
    let by_name = ALL.iter().map(|algorithm| algorithm.name).find(|name| resembles(name));
    let by_other_name = OTHER_NAMES.iter().find(|(_, others)| others.iter().any(|other| resembles(other)));
    let name = by_name.or(by_other_name.map(|&(name, _)| name))?;
    (!word.starts_with(&format!("{name}/"))).then(|| format!(". Did you mean {name}?"))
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
