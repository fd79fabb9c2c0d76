//! The order in which a backward sweep takes the ranks that its destinations depend on.
//!
//! It goes depth first. A rank is *opened* on the way down, when its lengths and counts come from its ancestors. It is
//! *closed* once all below it are, when it hands their demand and its own back to those. So one state for each depth
//! is all that a sweep holds.

use std::ops::Range;

use cl_graph::memory;

use super::sweep::BackwardSweep;
use super::tally::Missed;
use super::trips::Trips;
use crate::Result;
use crate::methods::sweep::reached::Reached;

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
    /// Each column's number among them.
    goal_of: Vec<u32>,
}

impl Tour {
    /// The tour to some of the trips' columns.
    pub(super) fn new(sweep: BackwardSweep<'_>, columns: &[u32]) -> Result<Self> {
        let (reached, goal_of) = (
            Reached::new(sweep.shortcuts.ranks.len())?,
            memory::zeroed(sweep.trips.columns.last().map_or(0, |&last| last as usize + 1))?,
        );
        let mut tour = Self { visits: Vec::new(), goals: 0, reached, goal_of };
        tour.plan(sweep, columns)?;
        Ok(tour)
    }

    /// Makes it the tour to other columns, in time that grows with its own length.
    pub(super) fn plan(
        &mut self,
        BackwardSweep { shortcuts, trips, .. }: BackwardSweep<'_>,
        columns: &[u32],
    ) -> Result<()> {
        let Self { visits, goals, reached, goal_of } = self;
        let goal_ranks = columns.iter().map(|&column| shortcuts.ranks[trips.goal(column) as usize]);
        reached.find(&shortcuts.down, goal_ranks.clone());
        let mut is_passed = memory::filled(reached.ranks.len(), false)?;
        for &above in reached.ranks.iter().flat_map(|&rank| shortcuts.down.neighbours(rank)) {
            is_passed[reached.place_of(above)] = true;
        }

        // The goals are numbered in the order of their visits.
        let mut goal_at = memory::filled(reached.ranks.len(), NO_GOAL)?;
        goal_ranks.clone().for_each(|rank| goal_at[reached.place_of(rank)] = 0);
        *goals = 0;
        for goal in goal_at.iter_mut().filter(|goal| **goal != NO_GOAL) {
            (*goal, *goals) = (*goals as u32, *goals + 1);
        }
        columns
            .iter()
            .zip(goal_ranks)
            .for_each(|(&column, rank)| goal_of[column as usize] = goal_at[reached.place_of(rank)]);

        visits.clear();
        memory::grow(visits, 2 * reached.ranks.len())?;
        let mut open: Vec<Visit> = Vec::new();
        for ((&rank, goal), is_passed) in reached.ranks.iter().zip(goal_at).zip(is_passed) {
            let (depth, arcs) = (shortcuts.depths[rank as usize], shortcuts.down.span(rank));
            visits.extend(std::iter::from_fn(|| open.pop_if(|visit| visit.depth >= depth)));
            let (first_arc, end_arc) = (arcs.start as u32, arcs.end as u32);
            let visit = Visit { rank, depth, goal, first_arc, end_arc, opens: true, closes: !is_passed };
            visits.push(visit);
            open.extend(is_passed.then_some(Visit { opens: false, closes: true, ..visit }));
        }
        visits.extend(open.into_iter().rev());
        Ok(())
    }

    /// The demand of some rows, as a line for each goal with a cell for each of `width` lanes. A sweep leaves there what
    /// has no route. There are no cells if each pair is one trip.
    pub(super) fn spread_demand(
        &self,
        trips: &Trips<'_>,
        rows: &[u32],
        width: usize,
        cells: &mut Vec<f64>,
    ) -> Result<()> {
        cells.clear();
        if trips.are_one_each() {
            return Ok(());
        }
        memory::grow(cells, self.goals * width)?;
        cells.resize(self.goals * width, 0.0);
        for (lane, &row) in rows.iter().enumerate() {
            trips.each_of(row, |column, amount| cells[self.goal_of[column as usize] as usize * width + lane] += amount);
        }
        Ok(())
    }

    /// Notes the demand that a sweep has left in the cells.
    pub(super) fn note_missed(
        &self,
        trips: &Trips<'_>,
        rows: &[u32],
        cells: &[f64],
        missed: &mut Missed,
    ) -> Result<()> {
        if cells.iter().fold(0, |bits, cell| bits | cell.to_bits()) == 0 {
            return Ok(());
        }
        let width = cells.len() / self.goals;
        for (lane, &row) in rows.iter().enumerate() {
            trips.try_each_of(row, |column, amount| {
                let is_left = cells[self.goal_of[column as usize] as usize * width + lane] > 0.0;
                if is_left { missed.note(trips.unrouted(row, column, amount)) } else { Ok(()) }
            })?;
        }
        Ok(())
    }
}
