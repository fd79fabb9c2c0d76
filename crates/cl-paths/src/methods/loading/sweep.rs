//! What the backward sweeps on the host and on a device both know of a job.

use cl_graph::memory;

use super::tally::Tally;
use super::trips::Trips;
use crate::Result;
use crate::methods::job::Job;
use crate::metric::counting::count::Count;
use crate::metric::counting::routes::ArcRoutes;
use crate::metric::counting::shortcuts::Shortcuts;

#[derive(Clone, Copy)]
pub(super) struct BackwardSweep<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) trips: &'a Trips<'a>,
    /// It is turned if the trips are, and `routes` never is.
    pub(super) shortcuts: &'a Shortcuts,
    pub(super) routes: &'a ArcRoutes,
    /// The longest of the hierarchy's lengths that counts.
    pub(super) limit: f64,
}

impl BackwardSweep<'_> {
    /// The rank that a row's routes begin at.
    pub(super) fn start(&self, row: u32) -> u32 {
        self.shortcuts.ranks[self.trips.start(row) as usize]
    }

    /// The trips' rows in order of rank, since neighbours in it share most of their way up.
    pub(super) fn rows_by_rank(&self) -> Result<Vec<u32>> {
        let mut rows = memory::collected(self.trips.rows.iter().copied())?;
        rows.sort_by_cached_key(|&row| self.start(row));
        Ok(rows)
    }

    /// The routes that each arc stands for.
    pub(super) fn counts<N: Count>(&self) -> Result<Vec<N>> {
        let mut counts = self.routes.counts()?;
        if self.trips.is_turned {
            counts.rotate_right(self.shortcuts.up.edges());
        }
        Ok(counts)
    }

    /// An empty one, with a load for each arc.
    pub(super) fn new_tally(&self) -> Result<Tally> {
        Tally::new(self.shortcuts.arcs(), self.shortcuts.ranks.len(), self.trips)
    }
}
