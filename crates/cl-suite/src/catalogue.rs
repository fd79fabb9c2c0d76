use cl_core::Queue;

use crate::CaseId;
use crate::algorithms::{self, ALL};
use crate::problem::{Problem, Result};

/// A list of cases. Each algorithm adds its own to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Set {
    /// The classic case, and awkward sizes on the device's own kernels. It builds few programs, so it takes seconds.
    Quick,
    /// The quick set, then every kernel variant that the device can run, every type, and sizes around each tile edge.
    Full,
    /// Every kernel variant at sizes small enough for a simulator.
    Sanitize,
    /// The sizes worth timing on this kind of device.
    Bench,
}

impl Set {
    fn parts(self) -> Vec<Self> {
        if self == Self::Full { vec![Self::Quick, self] } else { vec![self] }
    }
}

/// The cases of `set` whose ids contain any of `filters`, or all of them if there is no filter.
///
/// A filter that is itself a whole id selects that case alone, listed or not. One that selects nothing is an error.
pub fn select(set: Set, queue: &Queue, filters: &[String]) -> Result<Vec<CaseId>> {
    narrowed(listed(&set.parts(), queue)?, filters)
}

/// As [`select`], but only the cases of the host's own code. Filters may select none.
pub fn select_without_a_device(set: Set, filters: &[String]) -> Result<Vec<CaseId>> {
    let ids = set.parts().into_iter().flat_map(algorithms::host_code_cases);
    let mut selected = ids.map(|id| id.parse()).collect::<Result<Vec<CaseId>>>()?;
    if !filters.is_empty() {
        selected = filters.iter().flat_map(|filter| matching(&selected, filter)).flatten().collect();
    }
    selected.retain(|id| id.has("host-code"));
    Ok(without_repeats(selected))
}

pub(crate) fn listed(sets: &[Set], queue: &Queue) -> Result<Vec<CaseId>> {
    let ids = ALL.iter().flat_map(|algorithm| sets.iter().flat_map(|&set| (algorithm.cases)(set, queue)));
    ids.map(|id| id.parse()).collect()
}

pub(crate) fn narrowed(listed: Vec<CaseId>, filters: &[String]) -> Result<Vec<CaseId>> {
    let mut selected = if filters.is_empty() { listed.clone() } else { Vec::new() };
    for filter in filters {
        selected.extend(matching(&listed, filter)?);
    }
    Ok(without_repeats(selected))
}

/// The first of each id, in order.
pub fn without_repeats(mut ids: Vec<CaseId>) -> Vec<CaseId> {
    let mut seen = std::collections::HashSet::new();
    ids.retain(|id| seen.insert(id.to_string()));
    ids
}

fn matching(listed: &[CaseId], filter: &str) -> Result<Vec<CaseId>> {
    let whole = filter.parse::<CaseId>().ok().map(|id| algorithms::of(&id).map(|_| id));
    let containing: Vec<CaseId> = listed.iter().filter(|id| id.as_str().contains(filter)).cloned().collect();
    match whole {
        Some(Ok(id)) => Ok(vec![id]),
        _ if !containing.is_empty() => Ok(containing),
        Some(Err(problem)) => Err(problem),
        None => {
            let hint = algorithms::suggestion(filter).unwrap_or_default();
            Err(Problem::Invalid(format!("no case matches {filter:?}; --list shows them{hint}")))
        }
    }
}
