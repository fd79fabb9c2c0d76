//! The arcs' lengths, found in small dense matrices: the multifrontal method, in (min, +) arithmetic.
//!
//! Each pass works on one group's front at a time. Subtrees do not depend on each other, so threads share those of
//! middling size, and one thread takes the rest.

mod down;
mod up;

use std::ops::Range;

pub(crate) use down::prune;
pub(crate) use up::add_shortcuts;

use crate::Result;
use crate::length::{Length, lower_all, vectorise_inside};
use crate::progress::Meter;
use crate::topology::forest::{Forest, Group, TOP};

/// Each thread gets at least this many subtrees, so that all end together.
const TASKS_A_THREAD: f64 = 8.0;
/// A subtree that is this much smaller than the largest task is not worth being one.
const TASK_RANGE: f32 = 256.0;
/// The steps between two reports to the meter.
const REPORT_EVERY: f32 = 4e6;

/// The lengths between two nodes, as seen from one of them.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct TwoWay<L> {
    pub(crate) out: L,
    pub(crate) back: L,
}

impl<L: Length> TwoWay<L> {
    /// As seen from the other node.
    #[inline(always)]
    fn turned(self) -> Self {
        Self { out: self.back, back: self.out }
    }
}

impl<L: Length> Length for TwoWay<L> {
    const ZERO: Self = Self { out: L::ZERO, back: L::ZERO };
    const FAR: Self = Self { out: L::FAR, back: L::FAR };

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self { out: self.out.plus(other.out), back: self.back.plus(other.back) }
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self { out: self.out.least(other.out), back: self.back.least(other.back) }
    }
}

/// As `lower_all`, in blocks. LLVM would otherwise put only one pair in each vector.
#[inline(always)]
fn lower_pairs<L: Length>(lengths: &mut [TwoWay<L>], first: TwoWay<L>, onward: &[TwoWay<L>]) {
    const BLOCK: usize = 8;
    let (onward_blocks, onward_rest) = onward[..lengths.len()].as_chunks::<BLOCK>();
    let (blocks, rest) = lengths.as_chunks_mut::<BLOCK>();
    for (block, &onward) in blocks.iter_mut().zip(onward_blocks) {
        vectorise_inside();
        let mut lowered = *block;
        lower_all(&mut lowered, first, &onward);
        *block = lowered;
    }
    lower_all(rest, first, onward_rest);
}

/// A group's matrix.
struct Front<L> {
    group: usize,
    cells: Vec<TwoWay<L>>,
}

/// One thread's way through the forest.
struct Walk<'a, L> {
    forest: &'a Forest,
    /// The fronts of ancestors that still have children to come.
    open: Vec<Front<L>>,
    spare: Vec<Vec<TwoWay<L>>>,
    places: Vec<usize>,
    meter: &'a Meter<'a>,
    unreported: f32,
}

impl<'a, L: Length> Walk<'a, L> {
    fn new(forest: &'a Forest, meter: &'a Meter<'a>) -> Self {
        Self { forest, open: Vec::new(), spare: Vec::new(), places: Vec::new(), meter, unreported: 0.0 }
    }

    #[inline]
    fn new_front(&mut self, group: usize, cells: usize) -> Front<L> {
        let mut front = Front { group, cells: self.spare.pop().unwrap_or_default() };
        front.cells.clear();
        front.cells.resize(cells, TwoWay::FAR);
        front
    }

    /// Finds where each node of a group's boundary stands in its parent's front.
    #[inline]
    fn find_places(&mut self, group: &Group, parent: &Group) {
        self.places.clear();
        self.places.extend(self.forest.boundary(group).iter().map(|&rank| self.forest.place_in_front(parent, rank)));
    }

    #[inline]
    fn count(&mut self, group: &Group) -> Result<()> {
        self.unreported += group.own_work();
        if self.unreported > REPORT_EVERY { self.report() } else { Ok(()) }
    }

    fn report(&mut self) -> Result<()> {
        self.meter.advance(f64::from(std::mem::take(&mut self.unreported)) / self.forest.size.work.max(1.0))
    }
}

/// The subtrees that are worth a task, as ranges of groups, in order.
fn tasks(forest: &Forest, threads: usize) -> Vec<Range<usize>> {
    let most_work = (forest.size.work / (TASKS_A_THREAD * threads as f64)) as f32;
    let (mut tasks, mut next) = (Vec::new(), 0);
    while let Some(group) = forest.groups.get(next).filter(|_| threads > 1) {
        let subtree = next..next + group.subtree as usize;
        next = if group.work > most_work { next + 1 } else { subtree.end };
        if (most_work / TASK_RANGE..=most_work).contains(&group.work) {
            tasks.push(subtree);
        }
    }
    tasks
}

/// The arcs of a subtree.
struct Arcs<'a, L> {
    first: usize,
    lengths: &'a mut [TwoWay<L>],
}

impl<'a, L> Arcs<'a, L> {
    /// Cuts out those of each task.
    fn of_tasks(forest: &Forest, tasks: &[Range<usize>], mut rest: &'a mut [TwoWay<L>]) -> Vec<Self> {
        let mut done = 0;
        let cut = |task: &Range<usize>| {
            let (first, end) = (forest.groups[task.start].first_arc, forest.groups[task.end - 1].arcs().end);
            let lengths;
            (lengths, rest) = std::mem::take(&mut rest)[first - done..].split_at_mut(end - first);
            done = end;
            Self { first, lengths }
        };
        tasks.iter().map(cut).collect()
    }

    #[inline(always)]
    fn of(&mut self, group: &Group) -> &mut [TwoWay<L>] {
        &mut self.lengths[group.first_arc - self.first..group.arcs().end - self.first]
    }
}

#[inline(always)]
fn parent_of<'a>(forest: &'a Forest, group: &Group) -> Option<&'a Group> {
    (group.parent != TOP).then(|| &forest.groups[group.parent as usize])
}
