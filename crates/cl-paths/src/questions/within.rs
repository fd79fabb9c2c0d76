//! Only the pairs that are in reach.

use std::sync::atomic::{AtomicUsize, Ordering};

use cl_graph::memory;

use crate::cost::Cells;
use crate::methods::job::{Job, Wants};
use crate::methods::row::{Found, Row, Sink};
use crate::methods::start::Rows;
use crate::network::Network;
use crate::{Approach, Cost, Error, NumberType, Query, Result, Total, parallel};

/// A pair's bytes in its row and then in the answer.
const BYTES_A_PAIR: u128 = 32;
/// Fewer pairs than this fit anywhere.
const ALWAYS_FITTING: usize = 1 << 14;
/// The rows that a thread sorts at a time.
const ROWS_A_TASK: usize = 256;

/// The pairs of a table that have a route within the limit, as a sparse matrix in rows.
///
/// Rows and columns are places among the query's origins and destinations. A node reaches itself.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Within<T> {
    /// Where each row's pairs start, and where the last row's end.
    pub row_starts: Vec<usize>,
    /// Each pair's column. They rise within a row.
    pub columns: Vec<u32>,
    /// Each pair's distance.
    pub distances: Vec<T>,
    /// How they were found.
    pub approach: Approach,
}

impl<T: Copy> Within<T> {
    /// The row, the column and the distance of each pair.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize, T)> {
        let places =
            self.row_starts.windows(2).enumerate().flat_map(|(row, ends)| (ends[0]..ends[1]).map(move |at| (row, at)));
        places.map(|(row, at)| (row, self.columns[at] as usize, self.distances[at]))
    }
}

impl Network {
    /// The pairs that have a route within the query's [limit](Query::with_limit). It takes time and memory for those
    /// alone, and not for the whole table. `T` is as in [`table`](Self::table).
    ///
    /// ```
    /// use cl_paths::{Edge, Network, Query};
    ///
    /// let network = Network::from_edges(3, &[Edge::new(0, 1, 4), Edge::new(1, 2, 4)])?;
    /// let near = network.within::<u32>(&Query::new().with_sources(&[0]).with_limit(5))?;
    /// assert_eq!(Vec::from_iter(near.iter()), [(0, 0, 0), (0, 1, 4)]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn within<T: Cost>(&self, query: &Query<'_>) -> Result<Within<T>> {
        let (rows, approach) = self.rows_in_reach(query, T::TYPE)?;
        let mut distances = memory::zeroed(rows.iter().map(Vec::len).sum())?;
        let (row_starts, columns) = self.join_rows(rows, T::cells(&mut distances))?;
        Ok(Within { row_starts, columns, distances, approach })
    }

    fn rows_in_reach(&self, query: &Query<'_>, cell_type: NumberType) -> Result<(Vec<Vec<Pair>>, Approach)> {
        let mut job = Job::new(&self.metric, query, Wants::InReach, Some(cell_type))?;
        job.answer_bytes = (job.sources.len() * size_of::<(Row<'_>, Reached<'_>, Vec<Pair>)>()) as u128;
        let (rows, tally) = (Rows::new(&job)?, Tally::new(&job));
        let mut sinks = memory::collected(job.sources.iter().map(|_| Reached::new(&tally)))?;
        let approach = rows.fill_all(&mut sinks)?;
        parallel::each(self.metric.machine.threads(), sinks.chunks_mut(ROWS_A_TASK), |rows| {
            rows.iter_mut().for_each(|row| row.pairs.sort_unstable_by_key(|pair| pair.column));
            Ok(())
        })?;
        Ok((memory::collected(sinks.into_iter().map(|row| row.pairs))?, approach))
    }

    /// Returns the rows' starts and the columns.
    fn join_rows(&self, rows: Vec<Vec<Pair>>, mut cells: Cells<'_>) -> Result<(Vec<usize>, Vec<u32>)> {
        let (mut starts, mut columns) =
            (memory::reserved(rows.len() + 1)?, memory::reserved(rows.iter().map(Vec::len).sum())?);
        let is_wide = self.metric.weights.is_wide();
        starts.push(0);
        for row in rows {
            for pair in row {
                cells.set(columns.len(), Some(pair.distance(is_wide)));
                columns.push(pair.column);
            }
            starts.push(columns.len());
        }
        Ok((starts, columns))
    }
}

/// A destination that an origin reaches.
#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
pub(super) struct Pair {
    pub(super) column: u32,
    /// Those of an `i64` if the network's lengths are wide, and otherwise of an `f64`.
    bits: u64,
}

impl Pair {
    pub(super) fn distance(self, is_wide: bool) -> Total {
        if is_wide { Total::Integer(self.bits.cast_signed().into()) } else { Total::Float(f64::from_bits(self.bits)) }
    }
}

/// Counts all rows' pairs, since their number is not known beforehand.
pub(super) struct Tally<'a> {
    job: &'a Job<'a>,
    pairs: AtomicUsize,
    most_pairs: std::sync::OnceLock<u128>,
}

impl<'a> Tally<'a> {
    pub(super) fn new(job: &'a Job<'a>) -> Self {
        Self { job, pairs: AtomicUsize::new(0), most_pairs: std::sync::OnceLock::new() }
    }

    fn count(&self, more: usize) -> Result<()> {
        let pairs = self.pairs.fetch_add(more, Ordering::Relaxed) + more;
        let room = || self.job.metric.machine.room_beside(self.job.weights.bytes() + self.job.answer_bytes);
        if pairs < ALWAYS_FITTING || pairs as u128 <= *self.most_pairs.get_or_init(|| room() / BYTES_A_PAIR) {
            return Ok(());
        }
        let most = self.most_pairs.get().copied().unwrap_or(0);
        Err(Error::TooLarge {
            what: format!("a list of more than {most} pairs in reach"),
            needed: pairs as u128 * BYTES_A_PAIR,
            allowed: (most * BYTES_A_PAIR) as u64,
            remedy: "lower the limit, or ask for fewer origins at a time".to_owned(),
        })
    }
}

/// What one origin reaches.
pub(super) struct Reached<'a> {
    pub(super) pairs: Vec<Pair>,
    tally: &'a Tally<'a>,
}

impl<'a> Reached<'a> {
    pub(super) fn new(tally: &'a Tally<'a>) -> Self {
        Self { pairs: Vec::new(), tally }
    }
}

impl Sink for Reached<'_> {
    fn take(&mut self, found: &Found<'_>) -> Result<()> {
        let count = found.distances.iter().filter(|&&distance| distance < f64::INFINITY).count();
        if count == 0 {
            return Ok(());
        }
        self.tally.count(count)?;
        memory::grow(&mut self.pairs, count)?;
        self.pairs.extend(found.in_reach().map(|(at, column)| Pair {
            column: column as u32,
            bits: found.wholes.get(at).map_or(found.distances[at].to_bits(), |&whole| whole as u64),
        }));
        Ok(())
    }
}
