//! The count, the sum and the largest of many distances, and which pairs they should cover.

use std::time::Duration;

use anyhow::Result;
use cl_paths::Statistics;
use clap::ValueEnum;
use serde::Serialize;

use super::solver::Overflow;
use super::{Selection, Solver};
use crate::terminal;

/// A summary of the whole graph that takes longer than this is not made unasked.
const QUICK: Duration = Duration::from_secs(1);
const MUCH_FASTER: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scope {
    /// All pairs of the graph
    All,
    /// The chosen origins and destinations; with routes alone, no summary
    Chosen,
}

pub(crate) struct Summary {
    pub(super) scope: Scope,
    /// The pairs of two different nodes that it covers, and their statistics. `None` if there is no summary.
    pub(super) figures: Option<(u64, Option<Statistics>)>,
}

impl Solver<'_> {
    /// The scope of a summary that no flag names, where origins, destinations or routes are chosen.
    pub(crate) fn default_scope(&self, selection: &Selection, json: bool) -> Result<Scope> {
        let of_all = self.ask("estimating", |network, query| network.estimate(&query))?;
        if of_all <= QUICK {
            return Ok(Scope::All);
        }
        if !json {
            return Ok(Scope::Chosen);
        }
        let of_chosen = || self.ask("estimating", |network, query| network.estimate(&selection.narrow(query)));
        if !selection.is_chosen() || of_chosen()? < of_all / MUCH_FASTER {
            terminal::note("note: the summary covers all pairs; --summary chosen would be much faster");
        }
        Ok(Scope::All)
    }

    /// Each origin's statistics: of the selection, or of all pairs.
    pub(crate) fn statistics(&self, selection: Option<&Selection>) -> Result<Vec<Statistics>> {
        let (statistics, approach) = self.ask("solving", |network, query| {
            network.statistics(&selection.map_or(query, |selection| selection.narrow(query)))
        })?;
        self.note(approach);
        Ok(statistics)
    }
}

impl Summary {
    pub(crate) fn none(scope: Scope) -> Self {
        Self { scope, figures: None }
    }

    /// From the statistics of a selection's origins or, without one, of all.
    pub(crate) fn of(scope: Scope, origins: &[Statistics], selection: Option<&Selection>, nodes: usize) -> Self {
        let pairs = selection.map_or(nodes as u64 * nodes.saturating_sub(1) as u64, |selection| selection.pairs(nodes));
        Self { scope, figures: Some((pairs, Statistics::combined(origins))) }
    }

    /// Leaves out a summary that overflows, unless it `is_wanted`.
    pub(crate) fn unless_it_overflows(made: Result<Self>, scope: Scope, is_wanted: bool) -> Result<Self> {
        match made {
            Err(error) if !is_wanted && error.is::<Overflow>() => {
                terminal::note(format_args!("note: the summary is left out, because of an {error}"));
                Ok(Self::none(scope))
            }
            made => made,
        }
    }

    /// Whether it shows some pair to have no route.
    pub(super) fn has_unreachable_pairs(&self) -> bool {
        self.figures.is_some_and(|(pairs, all)| all.map_or(0, |all| all.reachable) < pairs)
    }
}
