//! Who travels where.

use std::convert::Infallible;

use cl_graph::{Adjacency, memory};

use crate::methods::job::Job;
use crate::topology::shape::Topology;
use crate::{Error, Result};

/// How much travels from each of a query's origins to each of its destinations. Amounts are finite, and zero or more.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Demand<'a> {
    /// A row-major table, with a row for each origin and a column for each destination.
    Dense(&'a [f64]),
    /// The entries of such a table. The loads of repeated ones add up, and any that have no route are reported apart.
    Sparse {
        /// Each entry's place among the origins, which is its node if the query lists none.
        rows: &'a [usize],
        /// The same among the destinations.
        columns: &'a [usize],
        /// Each entry's amount.
        amounts: &'a [f64],
    },
}

/// Demand that has no route, or none within the limit.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Unrouted {
    /// Its place among the origins.
    pub row: usize,
    /// Its place among the destinations.
    pub column: usize,
    /// The node where it starts.
    pub from: usize,
    /// The node where it ends.
    pub to: usize,
    /// Its amount.
    pub amount: f64,
}

enum Amounts<'a> {
    /// One trip for each pair that has a route.
    OneEach,
    Dense {
        cells: &'a [f64],
        /// How far apart two rows lie, and two columns.
        pitches: [usize; 2],
    },
    /// Each row's columns.
    Sparse(Adjacency<f64>),
}

pub(crate) struct Trips<'a> {
    topology: &'a Topology,
    /// The user's nodes of the rows, and of the columns.
    nodes: [&'a [u32]; 2],
    amounts: Amounts<'a>,
    /// Those that have any demand, in rising order.
    pub(super) rows: Vec<u32>,
    pub(super) columns: Vec<u32>,
    /// Whether the rows are the destinations, so that routes are followed backwards.
    pub(super) is_turned: bool,
    /// Whether all demand with no route is to be listed.
    pub(super) lists_unrouted: bool,
}

impl<'a> Trips<'a> {
    /// The job's origins are distinct, and so are its destinations.
    pub(crate) fn one_each(job: &'a Job<'_>) -> Result<Self> {
        let all = |nodes: &[u32]| memory::collected(0..nodes.len() as u32);
        Ok(Self::new(job, Amounts::OneEach, [all(&job.sources)?, all(&job.targets)?]))
    }

    pub(crate) fn of(job: &'a Job<'_>, demand: Demand<'a>, lists_unrouted: bool) -> Result<Self> {
        let shape = [job.sources.len(), job.targets.len()];
        let mut is_busy = [memory::filled(shape[0], false)?, memory::filled(shape[1], false)?];
        let mut total = 0.0;
        let mut admit = |row: usize, column: usize, amount: f64| {
            if !(0.0..f64::INFINITY).contains(&amount) {
                return Err(Error::invalid(format!(
                    "the demand in row {row}, column {column} is {amount}; it must be finite, and 0 or more"
                )));
            }
            is_busy[0][row] |= amount > 0.0;
            is_busy[1][column] |= amount > 0.0;
            total += amount;
            Ok(())
        };
        check_shape(demand, shape)?;
        let amounts = match demand {
            Demand::Dense(cells) => {
                for (row, cells) in cells.chunks(shape[1].max(1)).enumerate() {
                    cells.iter().enumerate().try_for_each(|(column, &amount)| admit(row, column, amount))?;
                }
                Amounts::Dense { cells, pitches: [shape[1], 1] }
            }
            Demand::Sparse { rows, columns, amounts } => {
                let entries = rows.iter().zip(columns).zip(amounts);
                entries.clone().try_for_each(|((&row, &column), &amount)| admit(row, column, amount))?;
                let entries = entries.map(|((&row, &column), &amount)| (row as u32, column as u32, amount));
                Amounts::Sparse(Adjacency::grouped(shape[0], entries.filter(|entry| entry.2 > 0.0), 0.0)?)
            }
        };
        if total > f64::MAX / 4.0 {
            return Err(Error::invalid("the demand adds up to more than f64 can sum"));
        }
        let busy =
            is_busy.map(|flags| (0..).zip(flags).filter_map(|(place, is_busy)| is_busy.then_some(place)).collect());
        Ok(Self { lists_unrouted, ..Self::new(job, amounts, busy) })
    }

    fn new(job: &'a Job<'_>, amounts: Amounts<'a>, [rows, columns]: [Vec<u32>; 2]) -> Self {
        let (topology, nodes) = (&*job.weights.topology, [&job.sources[..], &job.targets[..]]);
        Self { topology, nodes, amounts, rows, columns, is_turned: false, lists_unrouted: false }
    }

    /// The same trips, with a row for each destination.
    pub(super) fn turned(&self) -> Result<Self> {
        let amounts = match &self.amounts {
            Amounts::OneEach => Amounts::OneEach,
            &Amounts::Dense { cells, pitches: [row, column] } => Amounts::Dense { cells, pitches: [column, row] },
            Amounts::Sparse(lists) => {
                let of_row = |&row: &u32| lists.edges_from(row).map(move |(column, amount)| (column, row, amount));
                Amounts::Sparse(Adjacency::grouped(self.nodes[1].len(), self.rows.iter().flat_map(of_row), 0.0)?)
            }
        };
        let (nodes, rows, columns) = ([self.nodes[1], self.nodes[0]], self.columns.clone(), self.rows.clone());
        Ok(Self { nodes, amounts, rows, columns, is_turned: true, ..*self })
    }

    /// Where a row's routes begin.
    #[inline]
    pub(super) fn start(&self, row: u32) -> u32 {
        let node = self.nodes[0][row as usize];
        if self.is_turned { node } else { self.topology.start_of(node) }
    }

    /// Where a column's routes end.
    #[inline]
    pub(super) fn goal(&self, column: u32) -> u32 {
        let node = self.nodes[1][column as usize];
        if self.is_turned { self.topology.start_of(node) } else { node }
    }

    pub(super) fn are_one_each(&self) -> bool {
        matches!(self.amounts, Amounts::OneEach)
    }

    /// The mean number of columns that a row has demand in.
    pub(super) fn columns_a_row(&self) -> usize {
        match &self.amounts {
            Amounts::Sparse(lists) => lists.edges().div_ceil(self.rows.len().max(1)).min(self.columns.len()),
            _ => self.columns.len(),
        }
    }

    /// Calls `visit` with the column and the amount of each trip of a row that goes to another node.
    #[inline]
    pub(super) fn each_of(&self, row: u32, mut visit: impl FnMut(u32, f64)) {
        let Ok(()) = self.try_each_of::<Infallible>(row, |column, amount| {
            visit(column, amount);
            Ok(())
        });
    }

    /// The same, up to the first error.
    #[inline]
    pub(super) fn try_each_of<E>(&self, row: u32, mut visit: impl FnMut(u32, f64) -> Result<(), E>) -> Result<(), E> {
        let own = self.nodes[0][row as usize];
        let mut offer = |column: u32, amount: f64| {
            if amount > 0.0 && self.nodes[1][column as usize] != own { visit(column, amount) } else { Ok(()) }
        };
        match &self.amounts {
            Amounts::OneEach => self.columns.iter().try_for_each(|&column| offer(column, 1.0)),
            Amounts::Dense { cells, pitches } => {
                let cells = &cells[row as usize * pitches[0]..];
                self.columns.iter().try_for_each(|&column| offer(column, cells[column as usize * pitches[1]]))
            }
            Amounts::Sparse(lists) => lists.edges_from(row).try_for_each(|(column, amount)| offer(column, amount)),
        }
    }

    /// A trip as the user gave it.
    pub(super) fn unrouted(&self, row: u32, column: u32, amount: f64) -> Unrouted {
        let mut ends = [(row, self.nodes[0]), (column, self.nodes[1])]
            .map(|(at, nodes)| (at as usize, nodes[at as usize] as usize));
        if self.is_turned {
            ends.reverse();
        }
        let [(row, from), (column, to)] = ends;
        Unrouted { row, column, from, to, amount }
    }
}

fn check_shape(demand: Demand<'_>, [origins, destinations]: [usize; 2]) -> Result<()> {
    let message = match demand {
        Demand::Dense(cells) if origins.checked_mul(destinations) == Some(cells.len()) => return Ok(()),
        Demand::Dense(cells) => {
            format!("the demand has {} amounts, for {origins} origins and {destinations} destinations", cells.len())
        }
        Demand::Sparse { rows, columns, amounts } if rows.len() != amounts.len() || columns.len() != amounts.len() => {
            format!("the demand has {} rows and {} columns for {} amounts", rows.len(), columns.len(), amounts.len())
        }
        Demand::Sparse { rows, columns, .. } => {
            let is_outside = |(&row, &column): (&usize, &usize)| row >= origins || column >= destinations;
            let Some(entry) = rows.iter().zip(columns).position(is_outside) else { return Ok(()) };
            let (row, column) = (rows[entry], columns[entry]);
            format!(
                "entry {entry} of the demand is in row {row}, column {column}, and there are {origins} origins and \
                 {destinations} destinations"
            )
        }
    };
    Err(Error::invalid(message))
}
