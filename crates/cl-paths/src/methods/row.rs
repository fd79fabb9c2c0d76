//! Where one origin's distances go, and what finds them.

use cl_graph::memory;

use super::trace::Tree;
use crate::{Approach, Error, NumberType, Result, Total};

/// Some of an origin's distances. The slices have a value for each, or are empty.
pub(crate) struct Found<'a> {
    pub(crate) source: u32,
    pub(crate) columns: Columns<'a>,
    pub(crate) targets: &'a [u32],
    /// Infinity where there is no route within the limit.
    pub(crate) distances: &'a [f64],
    /// The same as whole numbers of the network's unit, where its sums are exact.
    pub(crate) lengths: &'a [f64],
    /// The same with every digit, if `f64` might round them.
    pub(crate) wholes: &'a [i128],
    /// The sums of a paired column.
    pub(crate) seconds: &'a [f64],
}

/// Places among a job's destinations.
#[derive(Clone, Copy)]
pub(crate) enum Columns<'a> {
    From(usize),
    Listed(&'a [u32]),
}

impl Found<'_> {
    /// The place in the slices, and the column, of each destination that is in reach.
    #[inline]
    pub(crate) fn in_reach(&self) -> impl Iterator<Item = (usize, usize)> {
        let reached = (0..self.distances.len()).filter(|&at| self.distances[at] < f64::INFINITY);
        reached.map(|at| match self.columns {
            Columns::From(first) => (at, first + at),
            Columns::Listed(columns) => (at, columns[at] as usize),
        })
    }

    /// A distance that is in reach, with every digit.
    #[inline]
    pub(crate) fn total(&self, at: usize) -> Total {
        self.wholes.get(at).map_or(Total::Float(self.distances[at]), |&whole| Total::Integer(whole))
    }
}

/// What a question keeps of one origin.
pub(crate) trait Sink: Send + Sync {
    fn take(&mut self, found: &Found<'_>) -> Result<()>;

    /// Comes first if the destinations that are out of reach may be left out.
    fn clear(&mut self) {}

    /// May come in place of `take` if the job wants only sums. They are of lengths, and leave out the origin itself.
    fn take_sums(&mut self, _count: u64, _sum: Total, _longest: Total) {}

    /// Comes last if the job traces routes. The tree may also have nodes that are past the limit.
    fn take_tree(&mut self, _tree: &Tree, _is_in_reach: &dyn Fn(u32) -> bool) {}
}

pub(crate) struct Row<'a> {
    pub(crate) source: u32,
    pub(crate) sink: &'a mut dyn Sink,
    /// The lowest destination whose distance overflows, and the type that it overflows.
    pub(crate) overflow: Option<(u32, NumberType)>,
}

impl Row<'_> {
    pub(crate) fn note_overflow(&mut self, target: u32, number_type: NumberType) {
        if self.overflow.is_none_or(|(lowest, _)| target < lowest) {
            self.overflow = Some((target, number_type));
        }
    }
}

/// A method that is ready for one job, and fills its rows a block at a time.
pub(crate) trait Solver {
    fn approach(&self) -> Approach;

    /// The fewest rows that keep it busy.
    fn rows_at_once(&self) -> usize;

    /// Fills the rows, and may reorder them.
    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()>;
}

/// Has a solver give each of `sinks` the distances from its partner in `sources`, `part` of them at a time.
pub(crate) fn fill<S: Sink>(solver: &mut dyn Solver, sources: &[u32], sinks: &mut [S], part: usize) -> Result<()> {
    let mut rows =
        memory::collected(sources.iter().zip(sinks).map(|(&source, sink)| Row { source, sink, overflow: None }))?;
    rows.chunks_mut(part.max(1)).try_for_each(|rows| solver.fill(rows))?;

    // The lowest nodes are named, so that the error does not depend on the method or the threads.
    let overflows = rows.iter().filter_map(|row| Some((row.source, row.overflow?)));
    overflows.min_by_key(|&(from, _)| from).map_or(Ok(()), |(from, (to, number_type))| {
        Err(Error::Overflow { from: from as usize, to: to as usize, number_type })
    })
}
