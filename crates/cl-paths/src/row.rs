//! Where one origin's results go, and what fills them in.

use crate::cost::{Cells, for_each_variant};
use crate::job::Job;
use crate::table::Extras;
use crate::{Approach, Error, NumberType, Result, Statistics, machine};

/// A table of more cells than this is filled in parts. A solver reorders its rows, so its first few would otherwise pay
/// for touching every page, and the pace so far would say nothing of the time left.
const LARGE_TABLE: usize = 1 << 25;
const PARTS: usize = 16;

impl<'a> Cells<'a> {
    /// Takes the first `len` cells away.
    fn take(&mut self, len: usize) -> Self {
        for_each_variant!(Cells, self, cells => crate::cost::sealed::Sealed::cells(take(cells, len)))
    }
}

fn take<'a, T>(values: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    values.split_off_mut(..len).unwrap_or_default()
}

/// A part that is not wanted is `None` or empty.
pub(crate) struct Row<'a> {
    pub(crate) source: u32,
    pub(crate) cells: Option<Cells<'a>>,
    pub(crate) seconds: &'a mut [f64],
    pub(crate) predecessors: &'a mut [u32],
    pub(crate) statistics: Option<&'a mut Statistics>,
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

/// Has a solver fill the rows of `sources`: their cells, and whatever `extras` has room for.
pub(crate) fn fill<'a>(
    job: &Job<'_>,
    sources: &[u32],
    mut cells: Option<Cells<'a>>,
    extras: &'a mut Extras,
    solver: &mut dyn Solver,
) -> Result<()> {
    let (columns, nodes) = (job.targets.len(), job.model.input.nodes);
    let mut seconds = extras.second_costs.as_deref_mut().unwrap_or_default();
    let mut predecessors = extras.predecessors.as_deref_mut().unwrap_or_default();
    let mut statistics = extras.statistics.as_deref_mut().unwrap_or_default().iter_mut();
    let mut rows = machine::reserved(sources.len())?;
    rows.extend(sources.iter().map(|&source| Row {
        source,
        cells: cells.as_mut().map(|cells| cells.take(columns)),
        seconds: take(&mut seconds, columns),
        predecessors: take(&mut predecessors, nodes),
        statistics: statistics.next(),
        overflow: None,
    }));
    let is_large = cells.is_some() && sources.len().saturating_mul(columns) > LARGE_TABLE;
    let part =
        if is_large { (sources.len() / PARTS).next_multiple_of(4 * solver.rows_at_once()) } else { sources.len() };
    rows.chunks_mut(part.max(solver.rows_at_once())).try_for_each(|rows| solver.fill(rows))?;

    // The lowest nodes are named, so that the error does not depend on the method or the threads.
    let overflows = rows.iter().filter_map(|row| Some((row.source, row.overflow?)));
    overflows.min_by_key(|&(from, _)| from).map_or(Ok(()), |(from, (to, number_type))| {
        Err(Error::Overflow { from: from as usize, to: to as usize, number_type })
    })
}

/// A method that is ready for one job, and fills its rows a block at a time.
pub(crate) trait Solver {
    fn approach(&self) -> Approach;

    /// The fewest rows that keep it busy.
    fn rows_at_once(&self) -> usize;

    /// Fills the rows, and may reorder them.
    fn fill(&mut self, rows: &mut [Row<'_>]) -> Result<()>;
}
