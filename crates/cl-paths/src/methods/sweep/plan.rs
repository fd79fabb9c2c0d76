//! What both sweeps know of a job.

use std::borrow::Cow;

use cl_graph::memory;

use crate::Result;
use crate::length::Lane;
use crate::methods::finish::Finisher;
use crate::methods::job::Job;
use crate::methods::row::Row;
use crate::metric::hierarchy::Hierarchy;

/// What a rank is to a job.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Unused,
    /// A column depends on it.
    Passed,
    Column,
}

pub(crate) struct Sweep<'a, L> {
    pub(super) hierarchy: &'a Hierarchy<L>,
    pub(super) finisher: Finisher<'a>,
    /// The ranks whose lengths a row needs: the destinations' or, for routes, every node's.
    pub(super) columns: Cow<'a, [u32]>,
    pub(super) roles: Vec<Role>,
    /// Where the sweep sums its own lanes for statistics, the largest length that counts.
    pub(super) sums_up_to: Option<L>,
}

impl<'a, L: Lane> Sweep<'a, L> {
    pub(crate) fn new(hierarchy: &'a Hierarchy<L>, finisher: Finisher<'a>, sums_up_to: Option<L>) -> Result<Self> {
        let (job, ranks) = (finisher.job, &hierarchy.ranks[..]);
        let columns = match (job.traces(), job.has_every_target()) {
            (true, _) => Cow::from(ranks),
            (false, true) => Cow::from(&ranks[..job.targets.len()]),
            (false, false) => memory::collected(job.targets.iter().map(|&target| ranks[target as usize]))?.into(),
        };
        let mut roles = memory::filled(ranks.len(), Role::Unused)?;
        columns.iter().for_each(|&rank| roles[rank as usize] = Role::Column);
        for rank in (0..ranks.len()).rev() {
            if roles[rank] != Role::Unused {
                let above = hierarchy.down.neighbours(rank as u32).iter().map(|&above| above as usize);
                above.for_each(|above| roles[above] = roles[above].max(Role::Passed));
            }
        }
        Ok(Self { hierarchy, finisher, columns, roles, sums_up_to })
    }

    pub(super) fn job(&self) -> &'a Job<'a> {
        self.finisher.job
    }

    /// The rank that routes from one of the user's nodes begin at.
    pub(super) fn start_of(&self, source: u32) -> u32 {
        self.hierarchy.ranks[self.job().start_of(source) as usize]
    }
}

/// Origins of nearby rank share most of their way up.
pub(super) fn sort_by_rank(rows: &mut [Row<'_>], job: &Job<'_>, ranks: &[u32]) {
    rows.sort_by_cached_key(|row| ranks[job.start_of(row.source) as usize]);
}
