//! How the forest is shared among threads, and what each keeps on its way.

use std::ops::Range;

use super::cell::Cell;
use super::front::{Front, WIDEST};
use crate::Result;
use crate::progress::Meter;
use crate::topology::forest::{Forest, Group};

/// Each thread gets at least this many subtrees, so that all end together.
const TASKS_A_THREAD: f64 = 8.0;
/// A subtree that is this much smaller than the largest task is not worth being one.
const TASK_RANGE: f32 = 256.0;
/// The steps between two reports to the meter.
const REPORT_EVERY: f32 = 4e6;
/// The memory of a longer front is given back at once. Its work dwarfs that of getting more.
const LONGEST_SPARE: usize = 1024;

/// Consecutive groups: a subtree that is one thread's task, or what lies between two tasks.
pub(super) struct Part<C> {
    pub(super) groups: Range<usize>,
    pub(super) is_task: bool,
    /// A stack: the way up pushes each group's arcs, and the way down meets the groups in the opposite order.
    pub(super) arcs: Vec<C>,
    /// A task's first front, as it passes between the task and the groups above it.
    pub(super) root: Option<Front<C>>,
}

impl<C> Part<C> {
    /// All the forest's groups, in order.
    pub(super) fn all(forest: &Forest, threads: usize) -> Vec<Self> {
        let most_work = (forest.size.work / (TASKS_A_THREAD * threads as f64)) as f32;
        let part = |groups, is_task| Self { groups, is_task, arcs: Vec::new(), root: None };
        let (mut parts, mut done, mut next) = (Vec::new(), 0, 0);
        while let Some(group) = forest.groups.get(next).filter(|_| threads > 1) {
            let subtree = next..next + group.subtree as usize;
            next = if group.work > most_work { next + 1 } else { subtree.end };
            if (most_work / TASK_RANGE..=most_work).contains(&group.work) {
                parts.extend([part(done..subtree.start, false), part(subtree, true)]);
                done = next;
            }
        }
        parts.push(part(done..forest.groups.len(), false));
        parts.retain(|part| !part.groups.is_empty());
        parts
    }

    /// The tasks, with the longest first.
    pub(super) fn tasks<'a>(parts: &'a mut [Self], forest: &Forest) -> Vec<&'a mut Self> {
        let mut tasks: Vec<_> = parts.iter_mut().filter(|part| part.is_task).map(Some).collect();
        let mut by_work: Vec<(u64, usize)> =
            tasks.iter().flatten().map(|task| forest.groups[task.groups.start].work as u64).zip(0..).collect();
        by_work.sort_unstable();
        by_work.iter().rev().filter_map(|&(_, at)| tasks[at].take()).collect()
    }

    pub(super) fn count_arcs(&self, forest: &Forest) -> usize {
        forest.groups[self.groups.end - 1].arcs().end - forest.groups[self.groups.start].first_arc
    }
}

/// One thread's way through the forest.
pub(super) struct Walk<'a, C> {
    pub(super) forest: &'a Forest,
    /// The threads that a large front is shared among.
    pub(super) threads: usize,
    /// The fronts of ancestors that still have children to come.
    pub(super) open: Vec<Front<C>>,
    /// Room for where a strip's columns lie in the parent's front.
    pub(super) columns: [usize; WIDEST],
    spare: Vec<Front<C>>,
    meter: &'a Meter<'a>,
    unreported: f32,
}

impl<'a, C: Cell> Walk<'a, C> {
    pub(super) fn new(forest: &'a Forest, threads: usize, meter: &'a Meter<'a>) -> Self {
        Self { forest, threads, open: Vec::new(), columns: [0; WIDEST], spare: Vec::new(), meter, unreported: 0.0 }
    }

    /// A group's front, with stale cells.
    #[inline(always)]
    pub(super) fn new_front(&mut self, group: usize) -> Result<Front<C>> {
        Front::new(group, self.forest.groups[group].front_len(), self.spare.pop())
    }

    #[inline(always)]
    pub(super) fn recycle(&mut self, front: Front<C>) {
        if front.len <= LONGEST_SPARE {
            self.spare.push(front);
        }
    }

    /// Counts the work on some of a group's own nodes, and fails if the caller has cancelled.
    #[inline(always)]
    pub(super) fn count(&mut self, group: &Group, nodes: usize) -> Result<()> {
        self.unreported += group.own_work() * nodes as f32 / group.own as f32;
        if self.unreported > REPORT_EVERY { self.report() } else { Ok(()) }
    }

    pub(super) fn report(&mut self) -> Result<()> {
        self.meter.advance(f64::from(std::mem::take(&mut self.unreported)) / self.forest.size.work.max(1.0))
    }
}
