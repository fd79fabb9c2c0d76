//! The order in which a backward sweep takes the ranks that its destinations depend on.
//!
//! It goes depth first. A rank is *opened* on the way down, when its lengths and counts come from its ancestors. It is
//! *closed* once all below it are, when it hands their demand and its own back to those. So one state for each depth
//! is all that a sweep holds.

use std::ops::Range;

use cl_graph::memory;

use super::tally::Missed;
use super::trips::Trips;
use crate::Result;
use crate::methods::sweep::reached::Reached;
use crate::metric::counting::shortcuts::Shortcuts;

pub(super) const NO_GOAL: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub(super) rank: u32,
    pub(super) depth: u32,
    /// Its number among the goals.
    pub(super) goal: u32,
    /// Its part of the hierarchy's `down`.
    first_arc: u32,
    end_arc: u32,
    /// A rank that no other depends on is opened and closed in one visit.
    pub(super) opens: bool,
    pub(super) closes: bool,
}

impl Visit {
    #[inline(always)]
    pub(super) fn arcs(&self) -> Range<usize> {
        self.first_arc as usize..self.end_arc as usize
    }
}

pub(super) struct Tour {
    pub(super) visits: Vec<Visit>,
    /// The number of distinct goals.
    pub(super) goals: usize,
    reached: Reached,
    /// By the places of those ranks.
    goal_at: Vec<u32>,
}

impl Tour {
    /// One that visits nothing.
    pub(super) fn new(shortcuts: &Shortcuts) -> Result<Self> {
        Ok(Self { visits: Vec::new(), goals: 0, reached: Reached::new(shortcuts.ranks.len())?, goal_at: Vec::new() })
    }

    /// Makes it the tour to some of the trips' columns, in time that grows with its own length.
    pub(super) fn plan(&mut self, shortcuts: &Shortcuts, trips: &Trips<'_>, columns: &[u32]) -> Result<()> {
        let Self { visits, goals, reached, goal_at } = self;
        let goal_ranks = columns.iter().map(|&column| shortcuts.ranks[trips.goal(column) as usize]);
        reached.find(&shortcuts.down, goal_ranks.clone());
        let (mut is_goal, mut is_passed) =
            (memory::filled(reached.ranks.len(), false)?, memory::filled(reached.ranks.len(), false)?);
        goal_ranks.for_each(|rank| is_goal[reached.place_of(rank)] = true);
        for &above in reached.ranks.iter().flat_map(|&rank| shortcuts.down.neighbours(rank)) {
            is_passed[reached.place_of(above)] = true;
        }

        (*goals, *goal_at) = (0, memory::reserved(reached.ranks.len())?);
        visits.clear();
        memory::grow(visits, 2 * reached.ranks.len())?;
        let mut open: Vec<Visit> = Vec::new();
        for ((&rank, is_goal), is_passed) in reached.ranks.iter().zip(is_goal).zip(is_passed) {
            let (depth, arcs) = (shortcuts.depths[rank as usize], shortcuts.down.span(rank));
            visits.extend(std::iter::from_fn(|| open.pop_if(|visit| visit.depth >= depth)));
            let goal = if is_goal { *goals as u32 } else { NO_GOAL };
            let (first_arc, end_arc) = (arcs.start as u32, arcs.end as u32);
            let visit = Visit { rank, depth, goal, first_arc, end_arc, opens: true, closes: !is_passed };
            visits.push(visit);
            open.extend(is_passed.then_some(Visit { opens: false, closes: true, ..visit }));
            goal_at.push(goal);
            *goals += usize::from(is_goal);
        }
        visits.extend(open.into_iter().rev());
        Ok(())
    }

    /// The batch's demand, as a line for each goal with a cell for each of `width` lanes. A sweep leaves there what has
    /// no route.
    pub(super) fn spread_demand(&self, batch: Batch<'_>, width: usize, cells: &mut Vec<f64>) -> Result<()> {
        cells.clear();
        if batch.trips.are_one_each() {
            return Ok(());
        }
        memory::grow(cells, self.goals * width)?;
        cells.resize(self.goals * width, 0.0);
        for (lane, &row) in batch.rows.iter().enumerate() {
            batch.trips.each_of(row, |column, amount| cells[self.goal_of(batch, column) * width + lane] += amount);
        }
        Ok(())
    }

    /// Notes the demand that a sweep has left in the cells.
    pub(super) fn note_missed(&self, batch: Batch<'_>, width: usize, cells: &[f64], missed: &mut Missed) -> Result<()> {
        let mut noted = Ok(());
        if cells.iter().fold(0, |bits, cell| bits | cell.to_bits()) != 0 {
            for (lane, &row) in batch.rows.iter().enumerate() {
                batch.trips.each_of(row, |column, amount| {
                    if cells[self.goal_of(batch, column) * width + lane] > 0.0 && noted.is_ok() {
                        noted = missed.note(batch.trips.unrouted(row, column, amount));
                    }
                });
            }
        }
        noted
    }

    #[inline]
    fn goal_of(&self, batch: Batch<'_>, column: u32) -> usize {
        self.goal_at[self.reached.place_of(batch.shortcuts.ranks[batch.trips.goal(column) as usize])] as usize
    }
}

/// Rows that are swept together, one to each lane.
#[derive(Clone, Copy)]
pub(super) struct Batch<'a> {
    pub(super) shortcuts: &'a Shortcuts,
    pub(super) trips: &'a Trips<'a>,
    pub(super) rows: &'a [u32],
}

impl Batch<'_> {
    /// The rank that each lane begins at.
    pub(super) fn starts(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().map(|&row| self.shortcuts.ranks[self.trips.start(row) as usize])
    }
}

/// The trips' rows in order of rank, since neighbours in it share most of their way up.
pub(super) fn rows_by_rank(shortcuts: &Shortcuts, trips: &Trips<'_>) -> Result<Vec<u32>> {
    let mut rows = memory::collected(trips.rows.iter().copied())?;
    rows.sort_by_cached_key(|&row| shortcuts.ranks[trips.start(row) as usize]);
    Ok(rows)
}
