//! The questions whose answer is a [`Table`], whole or in blocks.

use cl_graph::memory;

use super::statistics::Statistics;
use super::table::{Extras, Shape, Table};
use crate::cost::Cells;
use crate::methods::batch::WIDTH;
use crate::methods::job::{Job, Routing, Wants};
use crate::methods::row::{Columns, Found, Row, Sink};
use crate::methods::start::Rows;
use crate::methods::trace::Tree;
use crate::network::Network;
use crate::{Approach, Cost, Error, NO_PREDECESSOR, NumberType, Place, Query, Result};

/// The bytes of a block, unless that is too few rows.
const BLOCK_BYTES: u128 = 64 << 20;
/// A block takes no more than this part of the memory for the sake of its speed.
const BLOCKS_IN_MEMORY: u128 = 8;
/// A table of more cells than this is filled in parts. A solver reorders its rows, so its first few would otherwise pay
/// for touching every page, and the pace so far would say nothing of the time left.
const LARGE_TABLE: usize = 1 << 25;
const PARTS: usize = 16;

impl Network {
    /// The distances from the query's origins to its destinations.
    ///
    /// A float `T` serves any network, and an integer `T` one whose [number type](Self::number_type) is an integer. A
    /// table that cannot fit in memory is refused before any work.
    pub fn table<T: Cost>(&self, query: &Query<'_>) -> Result<Table<T>> {
        let mut job = self.table_job(query, T::TYPE)?;
        let count = job.sources.len();
        hold_rows(&mut job, count, "ask for fewer, or take the table in blocks")?;
        let mut rows = Rows::new(&job)?;
        let mut table = empty_table(&job, query, count, &rows.approach)?;
        refill(&mut table, &job, 0, &mut rows)?;
        rows.finish();
        Ok(table)
    }

    /// As [`table`](Self::table), into row-major memory of the caller's, such as a mapped file. It has one cell for each
    /// origin and destination. After an error it holds nothing of use.
    pub fn fill<T: Cost>(&self, query: &Query<'_>, distances: &mut [T]) -> Result<Approach> {
        let job = Job::new(&self.metric, query, Wants::Cells, Some(T::TYPE))?;
        let (count, columns) = (job.sources.len(), job.targets.len());
        if count.checked_mul(columns) != Some(distances.len()) {
            return Err(Error::invalid(format!("{} cells are not a table of {count} x {columns}", distances.len())));
        }
        let mut rows = Rows::new(&job)?;
        fill_rows(&job, 0..count, T::cells(distances), &mut Extras::default(), &mut rows)?;
        Ok(rows.finish())
    }

    /// Hands the table to `take` in blocks of rows, in order, so that it may exceed memory. An error of `take`'s ends
    /// the call, and is returned.
    ///
    /// ```
    /// use std::io::Write;
    /// use cl_paths::{Edge, Network, Query, Table};
    ///
    /// type Failure = Box<dyn std::error::Error>;
    ///
    /// let network = Network::from_edges(3, &[Edge::new(0, 1, 2), Edge::new(1, 2, 3)])?;
    /// let (query, mut file) = (Query::new().with_targets(&[2]).with_block_rows(2), Vec::new());
    /// network.for_each_block(&query, |block: &Table<u32>| -> Result<(), Failure> {
    ///     Ok(writeln!(file, "{:?}", block.distances())?)
    /// })?;
    /// assert_eq!(file, b"[5, 3]\n[0]\n");
    /// # Ok::<(), Failure>(())
    /// ```
    pub fn for_each_block<T: Cost, E: From<Error>>(
        &self,
        query: &Query<'_>,
        mut take: impl FnMut(&Table<T>) -> Result<(), E>,
    ) -> Result<Approach, E> {
        let job = self.job_in_blocks(query, T::TYPE)?;
        let mut rows = Rows::new(&job)?;
        let count = query.block_rows.unwrap_or_else(|| block_rows(&job, rows.at_once()));
        let mut block = empty_table(&job, query, count.min(job.sources.len()), &rows.approach)?;
        for first_row in (0..job.sources.len()).step_by(count) {
            refill(&mut block, &job, first_row, &mut rows)?;
            take(&block)?;
        }
        Ok(rows.finish())
    }

    /// The rows of a block that holds about 64 MiB, or more where that is too few to keep every thread busy.
    pub fn block_rows<T: Cost>(&self, query: &Query<'_>) -> Result<usize> {
        Ok(block_rows(&self.table_job(query, T::TYPE)?, WIDTH * self.metric.machine.threads()))
    }

    /// Prepares the method that suits the query's whole table, and says which that is. A caller that then asks for the
    /// table in pieces can force that method.
    pub fn prepare(&self, query: &Query<'_>) -> Result<Approach> {
        Ok(Rows::new(&self.job_in_blocks(query, NumberType::F64)?)?.finish())
    }

    fn table_job<'a>(&'a self, query: &Query<'a>, cell_type: NumberType) -> Result<Job<'a>> {
        let mut job = Job::new(&self.metric, query, Wants::Cells, Some(cell_type))?;
        job.along_columns = if query.skips_along { 0 } else { job.weights.along_units.len() };
        job.routing = match job.along_columns {
            _ if query.predecessors => Routing::ToAll,
            0 => Routing::None,
            1 if !job.weights.is_wide() && query.place != Place::Device => Routing::Paired,
            _ => Routing::ToTargets,
        };
        Ok(job)
    }

    fn job_in_blocks<'a>(&'a self, query: &Query<'a>, cell_type: NumberType) -> Result<Job<'a>> {
        if query.block_rows == Some(0) {
            return Err(Error::invalid("a block has at least one row"));
        }
        let mut job = self.table_job(query, cell_type)?;
        let count = query.block_rows.unwrap_or_else(|| block_rows(&job, 1)).min(job.sources.len());
        hold_rows(&mut job, count, "ask for smaller blocks")?;
        Ok(job)
    }
}

fn row_bytes(job: &Job<'_>) -> u128 {
    let cell = job.cell_type.map_or(0, NumberType::bytes) + job.along_columns * size_of::<f64>();
    let predecessors = if job.routing == Routing::ToAll { job.weights.graph.nodes() * size_of::<u32>() } else { 0 };
    job.targets.len() as u128 * cell as u128 + (predecessors + size_of::<(Row<'_>, TableRow<'_>)>()) as u128
}

fn hold_rows(job: &mut Job<'_>, count: usize, advice: &str) -> Result<()> {
    job.answer_bytes = count as u128 * row_bytes(job);
    job.metric.machine.require(job.answer_bytes, |allowed| {
        let fitting = u128::from(allowed) / row_bytes(job);
        (format!("a table of {count} x {}", job.targets.len()), format!("at most {fitting} rows fit, so {advice}"))
    })
}

fn block_rows(job: &Job<'_>, at_once: usize) -> usize {
    let mut count = ((BLOCK_BYTES / row_bytes(job)) as usize / at_once).max(1) * at_once;
    count = count.min(job.sources.len()).max(1);
    while count > 1 && !job.metric.machine.fits_beside(0, count as u128 * row_bytes(job) * BLOCKS_IN_MEMORY) {
        count /= 2;
    }
    count
}

fn empty_table<T: Cost>(job: &Job<'_>, query: &Query<'_>, count: usize, approach: &Approach) -> Result<Table<T>> {
    let (columns, nodes) = (job.targets.len(), job.weights.graph.nodes());
    let shape = Shape { first_row: 0, sources: memory::filled(count, 0)?, columns, nodes };
    let extras = empty_extras(job, &shape, query.statistics)?;
    Ok(Table { distances: memory::zeroed(count * columns)?, shape, extras, approach: approach.clone() })
}

fn empty_extras(job: &Job<'_>, shape: &Shape, statistics: bool) -> Result<Extras> {
    let (count, none) = (shape.sources.len(), Statistics::of_no_lengths(job.weights.units));
    Ok(Extras {
        along: (0..job.along_columns).map(|_| memory::zeroed(count * shape.columns)).collect::<Result<_, _>>()?,
        predecessors: (job.routing == Routing::ToAll).then(|| memory::zeroed(count * shape.nodes)).transpose()?,
        statistics: statistics.then(|| memory::filled(count, none)).transpose()?,
    })
}

/// Refills a table with the job's rows from `first_row` on, and shortens it where they run out.
fn refill<T: Cost>(table: &mut Table<T>, job: &Job<'_>, first_row: usize, rows: &mut Rows<'_>) -> Result<()> {
    let count = move_on(&mut table.shape, &mut table.extras, job, first_row);
    table.distances.truncate(count * table.shape.columns);
    fill_rows(job, first_row..first_row + count, T::cells(&mut table.distances), &mut table.extras, rows)
}

/// Returns the number of rows.
fn move_on(shape: &mut Shape, extras: &mut Extras, job: &Job<'_>, first_row: usize) -> usize {
    let count = shape.sources.len().min(job.sources.len() - first_row);
    shape.first_row = first_row;
    shape.sources.clear();
    shape.sources.extend(job.sources[first_row..][..count].iter().map(|&source| source as usize));
    extras.along.iter_mut().for_each(|sums| sums.truncate(count * shape.columns));
    extras.predecessors.iter_mut().for_each(|predecessors| predecessors.truncate(count * shape.nodes));
    extras.statistics.iter_mut().for_each(|all| all.truncate(count));
    extras.statistics.iter_mut().for_each(|all| all.fill(Statistics::of_no_lengths(job.weights.units)));
    count
}

/// Fills the cells of some of the job's rows, and whatever `extras` has room for.
fn fill_rows(
    job: &Job<'_>,
    range: std::ops::Range<usize>,
    mut cells: Cells<'_>,
    extras: &mut Extras,
    rows: &mut Rows<'_>,
) -> Result<()> {
    let (columns, nodes) = (job.targets.len(), job.weights.graph.nodes());
    let mut along: Vec<&mut [f64]> = extras.along.iter_mut().map(Vec::as_mut_slice).collect();
    let mut predecessors = extras.predecessors.as_deref_mut().unwrap_or_default();
    let mut statistics = extras.statistics.as_deref_mut().unwrap_or_default().iter_mut();
    let mut sinks = memory::collected(job.sources[range.clone()].iter().map(|&source| TableRow {
        job,
        source,
        cells: cells.take(columns),
        along: along.iter_mut().map(|sums| sums.split_off_mut(..columns).unwrap_or_default()).collect(),
        predecessors: predecessors.split_off_mut(..nodes).unwrap_or_default(),
        statistics: statistics.next(),
    }))?;
    let is_large = range.len().saturating_mul(columns) > LARGE_TABLE;
    let part = if is_large { (range.len() / PARTS).max(1).next_multiple_of(4 * rows.at_once()) } else { usize::MAX };
    rows.fill(range.start, &mut sinks, part)?;
    sinks
        .into_iter()
        .filter_map(|row| row.statistics)
        .for_each(|statistics| statistics.make_distances(job.weights.units));
    Ok(())
}

/// A part that is not wanted is `None` or empty.
struct TableRow<'a> {
    job: &'a Job<'a>,
    source: u32,
    cells: Cells<'a>,
    along: Box<[&'a mut [f64]]>,
    predecessors: &'a mut [u32],
    statistics: Option<&'a mut Statistics>,
}

impl Sink for TableRow<'_> {
    fn take(&mut self, found: &Found<'_>) -> Result<()> {
        match found.columns {
            Columns::From(first) => {
                self.cells.set_floats(first, found.distances);
                self.along.iter_mut().for_each(|sums| sums[first..][..found.seconds.len()].fill(f64::INFINITY));
                if !found.wholes.is_empty() {
                    found.in_reach().for_each(|(at, column)| self.cells.set(column, Some(found.total(at))));
                }
            }
            Columns::Listed(_) => {
                found.in_reach().for_each(|(at, column)| self.cells.set(column, Some(found.total(at))))
            }
        }
        if let Some(sums) = self.along.first_mut().filter(|_| !found.seconds.is_empty()) {
            found.in_reach().for_each(|(at, column)| sums[column] = found.seconds[at]);
        }
        self.statistics.as_mut().map_or(Ok(()), |statistics| statistics.take(found))
    }

    fn clear(&mut self) {
        self.cells.clear();
        self.along.iter_mut().for_each(|sums| sums.fill(f64::INFINITY));
    }

    fn take_tree(&mut self, tree: &Tree, is_in_reach: &dyn Fn(u32) -> bool) {
        let (job, source, nodes) = (self.job, self.source, self.predecessors.len() as u32);
        for (column, (sums, units)) in self.along.iter_mut().zip(&job.weights.along_units).enumerate() {
            for (sum, &target) in sums.iter_mut().zip(&*job.targets) {
                *sum = if is_in_reach(target) { tree.sums(target)[column] / units.factor } else { f64::INFINITY };
            }
        }
        // The only node past the user's that a route has is its own start.
        let before =
            |node| tree.link(node).map_or(NO_PREDECESSOR, |(before, _)| if before < nodes { before } else { source });
        if job.limit.is_set() {
            // After a negative edge, a route within the limit may have passed nodes that are beyond it.
            self.predecessors.fill(NO_PREDECESSOR);
            for mut node in (0..nodes).filter(|&node| is_in_reach(node)) {
                while node != source && self.predecessors[node as usize] == NO_PREDECESSOR {
                    (self.predecessors[node as usize], node) = (before(node), before(node));
                }
            }
        } else {
            self.predecessors.iter_mut().zip(0..).for_each(|(cell, node)| *cell = before(node));
        }
        if let Some(own) = self.predecessors.get_mut(source as usize) {
            *own = NO_PREDECESSOR;
        }
    }
}
