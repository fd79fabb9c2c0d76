//! The public face of a graph.

use std::fmt;
use std::time::Duration;

use crate::engine::{self, Answers};
use crate::input::Input;
use crate::job::Job;
use crate::machine::{self, Machine};
use crate::model::Model;
use crate::row::{self, Row, Solver};
use crate::table::{Extras, Shape};
use crate::{
    Approach, Components, Cost, Edge, Error, Graph, Nearest, NumberType, Options, Query, Result, Route, Statistics,
    Table, Total,
};

/// The bytes of a block, unless that is too few rows.
const BLOCK_BYTES: u128 = 64 << 20;
/// A block takes no more than this part of the memory for the sake of its speed.
const BLOCKS_IN_MEMORY: u128 = 8;

/// A directed graph that answers questions about its shortest routes. Threads may share it.
///
/// Making it only checks and copies the edges. What a method needs is prepared by the first query that uses it, and kept
/// for the next. Its memory grows with the graph and its shortcuts, and with n² only under Floyd-Warshall.
pub struct Network {
    model: Model,
    engine: Box<dyn Answers>,
}

impl Network {
    /// A network of nodes numbered from 0. Of repeated edges the cheapest counts.
    pub fn from_edges<T: Cost>(nodes: usize, edges: &[Edge<T>]) -> Result<Self> {
        Self::new(nodes, Graph::Edges(edges), &Options::new())
    }

    /// A network from a row-major square matrix of costs, with [`NO_EDGE`](crate::Weight::NO_EDGE) where there is none.
    pub fn from_matrix<T: Cost>(nodes: usize, costs: &[T]) -> Result<Self> {
        Self::new(nodes, Graph::Matrix(costs), &Options::new())
    }

    /// A network from edges or a matrix, with options. It starts a driver only if `CLKIT_DEVICE` names a device.
    pub fn new<T: Cost>(nodes: usize, graph: Graph<'_, T>, options: &Options<'_>) -> Result<Self> {
        let machine = Machine::new(options)?;
        let input = Input::new(nodes, graph, options.second_costs, &machine)?;
        let model = Model::new(input, machine, options)?;
        Ok(Self { engine: engine::for_model(&model), model })
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.model.input.nodes
    }

    /// The number of edges, with repeats, and without the loops that cost zero or more.
    pub fn edges(&self) -> usize {
        self.model.survey.edges
    }

    /// The cost of the cheapest edge from one node to another, as it was given. `None` if there is none.
    pub fn cost(&self, from: usize, to: usize) -> Option<Total> {
        let input = &self.model.input;
        (from.max(to) < input.nodes).then(|| input.link(from as u32, to as u32))?.map(|link| input.total(link))
    }

    /// Calls `visit` with the start, the end, the cost and any second cost of each of its [edges](Self::edges), by start.
    /// It takes no lock and uses no device.
    pub fn for_each_edge(&self, mut visit: impl FnMut(usize, usize, Total, Option<f64>)) {
        let (input, has_seconds) = (&self.model.input, self.has_second_costs());
        for from in 0..input.nodes {
            input.each_from(from as u32, |link| {
                visit(from, link.to as usize, input.total(link), has_seconds.then_some(link.second));
            });
        }
    }

    /// Whether it has [second costs](Options::with_second_costs).
    pub fn has_second_costs(&self) -> bool {
        self.model.has_seconds()
    }

    /// The type that it is solved in.
    ///
    /// Unless one was [asked for](Options::with_number_type), that is `f64` if a cost is no whole number. Otherwise it is
    /// the fastest integer type that a bound on the distances shows to be exact, whatever type the costs came in.
    pub fn number_type(&self) -> NumberType {
        self.model.number_type()
    }

    /// Whether every cost is a whole number.
    pub fn has_whole_costs(&self) -> bool {
        !self.model.survey.fractional
    }

    /// A magnitude that no distance exceeds. It takes no search, and may be far above the longest.
    pub fn distance_bound(&self) -> f64 {
        self.model.survey.path_bound
    }

    /// The distances from the query's origins to its destinations.
    ///
    /// A float `T` serves any network, and an integer `T` one whose [number type](Self::number_type) is an integer. A
    /// table that cannot fit in memory is refused before any work.
    pub fn table<T: Cost>(&self, query: &Query<'_>) -> Result<Table<T>> {
        let job = Job::new(&self.model, query, Some(T::TYPE))?;
        let rows = job.sources.len();
        require_rows(&job, rows, "ask for fewer, or take the table in blocks")?;
        let mut whole = None;
        self.engine.solve(&job, &mut |solver| {
            let mut table = empty_table(&job, query, rows, solver.approach())?;
            fill_table(&mut table, &job, 0, solver)?;
            whole = Some(table);
            Ok(())
        })?;
        Ok(whole.expect("a solve that succeeds has called back"))
    }

    /// As [`table`](Self::table), into row-major memory of the caller's, such as a mapped file. It has one cell for each
    /// origin and destination. After an error it holds nothing of use.
    pub fn fill<T: Cost>(&self, query: &Query<'_>, distances: &mut [T]) -> Result<Approach> {
        let job = Job::new(&self.model, &query.with_predecessors(false), Some(T::TYPE))?;
        let (rows, columns) = (job.sources.len(), job.targets.len());
        if rows.checked_mul(columns) != Some(distances.len()) {
            return Err(Error::invalid(format!("{} cells are not a table of {rows} x {columns}", distances.len())));
        }
        self.engine.solve(&job, &mut |solver| {
            row::fill(&job, &job.sources, Some(T::cells(distances)), &mut Extras::default(), solver)
        })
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
        let job = Job::new(&self.model, query, Some(T::TYPE))?;
        if query.block_rows == Some(0) {
            return Err(Error::invalid("a block has at least one row").into());
        }
        require_rows(&job, query.block_rows.unwrap_or(1).min(job.sources.len()), "ask for smaller blocks")?;
        let mut failure = None;
        let solved = self.engine.solve(&job, &mut |solver| {
            let rows = query.block_rows.unwrap_or_else(|| block_rows(&job, solver.rows_at_once()));
            let mut block = empty_table(&job, query, rows.min(job.sources.len()), solver.approach())?;
            for first_row in (0..job.sources.len()).step_by(rows) {
                fill_table(&mut block, &job, first_row, solver)?;
                failure = take(&block).err();
                if failure.is_some() {
                    return Err(Error::Cancelled);
                }
            }
            Ok(())
        });
        solved.map_err(|error| failure.unwrap_or_else(|| error.into()))
    }

    /// Each origin's count, sum and largest distance, and how they were found. No table is held.
    pub fn statistics(&self, query: &Query<'_>) -> Result<(Vec<Statistics>, Approach)> {
        let job = Job::new(&self.model, query, None)?;
        self.engine.statistics(&job)
    }

    /// About how long [`statistics`](Self::statistics) would take on the host, from counted work. It starts no driver,
    /// and itself takes a fraction of a second.
    pub fn estimate(&self, query: &Query<'_>) -> Result<Duration> {
        let seconds = self.engine.estimate(&Job::new(&self.model, query, None)?)?;
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }

    /// A shortest route from one node to another, or `None` if there is none.
    pub fn route(&self, from: usize, to: usize) -> Result<Option<Route>> {
        Ok(self.route_with(from, to, &Query::new())?.0)
    }

    /// As [`route`](Self::route), with the limit, method, place and progress of `query`; also how it was found.
    pub fn route_with(&self, from: usize, to: usize, query: &Query<'_>) -> Result<(Option<Route>, Approach)> {
        let ends = [[from], [to]];
        self.engine.route(&Job::new(&self.model, &query.with_sources(&ends[0]).with_targets(&ends[1]), None)?)
    }

    /// For each of the query's destinations, the nearest of its origins, or `None` if none reaches it. It takes one
    /// search, whatever the method.
    ///
    /// Of origins that tie, a destination that is itself one of them counts first, and then the first in the query.
    pub fn nearest(&self, query: &Query<'_>) -> Result<Vec<Option<Nearest>>> {
        self.engine.nearest(&Job::new(&self.model, query, None)?)
    }

    /// The strongly connected components: each node of one has a route to every other.
    pub fn strong_components(&self) -> Result<Components> {
        Components::strong(&self.model.input)
    }

    /// The components that there would be if every edge ran both ways.
    pub fn weak_components(&self) -> Result<Components> {
        Ok(Components::ignoring_direction(&self.model.input))
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Network").field("nodes", &self.nodes()).field("edges", &self.edges()).finish_non_exhaustive()
    }
}

/// The bytes of one row of a table.
fn row_bytes(job: &Job<'_>) -> u128 {
    let cell = job.cell_type.map_or(0, NumberType::bytes) + if job.model.has_seconds() { size_of::<f64>() } else { 0 };
    let predecessors = if job.predecessors { job.model.input.nodes * size_of::<u32>() } else { 0 };
    job.targets.len() as u128 * cell as u128 + (predecessors + size_of::<Row<'_>>()) as u128
}

fn require_rows(job: &Job<'_>, rows: usize, advice: &str) -> Result<()> {
    job.model.machine.require(rows as u128 * row_bytes(job), |allowed| {
        let fitting = u128::from(allowed) / row_bytes(job);
        (format!("a table of {rows} x {}", job.targets.len()), format!("at most {fitting} rows fit, so {advice}"))
    })
}

fn block_rows(job: &Job<'_>, rows_at_once: usize) -> usize {
    let mut rows = ((BLOCK_BYTES / row_bytes(job)) as usize / rows_at_once).max(1) * rows_at_once;
    rows = rows.min(job.sources.len()).max(1);
    while rows > 1 && !job.model.machine.fits(rows as u128 * row_bytes(job) * BLOCKS_IN_MEMORY) {
        rows /= 2;
    }
    rows
}

fn empty_table<T: Cost>(job: &Job<'_>, query: &Query<'_>, rows: usize, approach: Approach) -> Result<Table<T>> {
    let (columns, nodes) = (job.targets.len(), job.model.input.nodes);
    let extras = Extras {
        second_costs: job.model.has_seconds().then(|| machine::zeroed(rows * columns)).transpose()?,
        predecessors: job.predecessors.then(|| machine::zeroed(rows * nodes)).transpose()?,
        statistics: query.statistics.then(Vec::new),
    };
    let shape = Shape { first_row: 0, sources: vec![0; rows], columns, nodes };
    Ok(Table { distances: machine::zeroed(rows * columns)?, shape, extras, approach })
}

/// Refills a table with the job's rows from `first_row` on, and shortens it where they run out.
fn fill_table<T: Cost>(table: &mut Table<T>, job: &Job<'_>, first_row: usize, solver: &mut dyn Solver) -> Result<()> {
    let Table { distances, shape, extras, .. } = table;
    let rows = shape.sources.len().min(job.sources.len() - first_row);
    let sources = &job.sources[first_row..][..rows];
    (shape.first_row, shape.sources) = (first_row, sources.iter().map(|&source| source as usize).collect());
    distances.truncate(rows * shape.columns);
    extras.second_costs.iter_mut().for_each(|costs| costs.truncate(rows * shape.columns));
    extras.predecessors.iter_mut().for_each(|predecessors| predecessors.truncate(rows * shape.nodes));
    extras.statistics.iter_mut().for_each(|all| *all = vec![Statistics::none(job.model.is_whole()); rows]);
    row::fill(job, sources, Some(T::cells(distances)), extras, solver)
}
