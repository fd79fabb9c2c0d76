//! The count, the sum and the largest of many distances, and which pairs they should cover.

use std::time::Duration;

use anyhow::Result;
use cl_paths::Statistics;
use clap::ValueEnum;
use serde::Serialize;

use super::selection::Selection;
use super::solver::{Overflow, Solver};
use crate::terminal;

/// A summary that nothing else needs is not made unasked if it takes longer than this.
const QUICK: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scope {
    All,
    Chosen,
}

pub(super) struct Summary {
    pub(super) scope: Scope,
    /// The pairs of two different nodes that it covers.
    pub(super) pairs: u64,
    /// `None` if there is no origin.
    pub(super) statistics: Option<Statistics>,
}

impl Solver<'_> {
    /// The statistics of each of the selection's origins.
    pub(super) fn statistics(&self, selection: &Selection) -> Result<Vec<Statistics>> {
        let (statistics, approach) =
            self.ask("solving", |network, query| network.statistics(&selection.narrow(query)))?;
        self.note(approach);
        Ok(statistics)
    }
}

impl Summary {
    /// From the statistics of a selection's origins.
    pub(super) fn of(solver: &Solver<'_>, selection: &Selection, origins: &[Statistics]) -> Self {
        let scope = if selection.is_chosen() { Scope::Chosen } else { Scope::All };
        Self { scope, pairs: selection.pairs(solver.nodes()), statistics: Statistics::combined(origins) }
    }

    /// Solves the selection for its summary alone.
    pub(super) fn solve(solver: &Solver<'_>, selection: &Selection) -> Result<Self> {
        Ok(Self::of(solver, selection, &solver.statistics(selection)?))
    }

    /// A summary that nobody asked for must neither hold up the answer nor fail.
    pub(super) fn solve_if_quick(solver: &Solver<'_>, selection: &Selection) -> Result<Option<Self>> {
        if solver.ask("estimating", |network, query| network.estimate(&selection.narrow(query)))? > QUICK {
            return Ok(None);
        }
        match Self::solve(solver, selection) {
            Err(error) if error.is::<Overflow>() => {
                terminal::note(format_args!("note: the summary is left out, because of an {error}"));
                Ok(None)
            }
            summary => summary.map(Some),
        }
    }

    pub(super) fn reachable_pairs(&self) -> u64 {
        self.statistics.map_or(0, |statistics| statistics.reachable)
    }
}
