//! A file's graph as a network: the solving flags, progress, and errors in the file's terms.

use std::cell::{OnceCell, RefCell};
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow};
use cl_graph_files::Graph;
use cl_npy::Dtype;
use cl_paths::cl_graph::TwoWay;
use cl_paths::{Approach, Error, Method, NegativeCycle, Network, NumberType, Options, Place, Progress, Query, Total};
use clap::ValueEnum;
use clkit::network;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::csv::{Csv, NameCells};
use super::figure::Figure;
use super::number_type::{self, DtypeArg};
use super::selection::Selection;
use crate::device::DeviceArg;
use crate::output::Output;
use crate::terminal;

const BAR_STEPS: u64 = 1000;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Solving")]
pub(crate) struct SolvingArgs {
    /// How to solve; auto is the one that an estimate finds fastest
    #[arg(long, value_enum, default_value_t)]
    method: MethodArg,

    /// Count longer distances as unreachable; one equal to it is kept
    #[arg(long, value_name = "COST", allow_negative_numbers = true, value_parser = parse_limit)]
    limit: Option<Total>,

    /// The type to solve and write in [default: solve in the fastest exact type, and write f64]
    #[arg(long, value_enum, value_name = "T")]
    dtype: Option<DtypeArg>,

    /// Use at most this many of the host's threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Where to solve; the host needs no OpenCL driver
    #[arg(long, value_enum, default_value_t, value_name = "PLACE")]
    run_on: PlaceArg,

    #[command(flatten)]
    device: DeviceArg,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum MethodArg {
    #[default]
    Auto,
    Dijkstra,
    Elimination,
    FloydWarshall,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum PlaceArg {
    #[default]
    Auto,
    Host,
    Device,
}

fn parse_limit(text: &str) -> Result<Total, &'static str> {
    let real = || text.parse().ok().filter(|limit: &f64| !limit.is_nan()).map(Total::Float);
    text.parse().ok().map(|whole: i64| Total::Integer(whole.into())).or_else(real).ok_or("it must be a number")
}

impl SolvingArgs {
    pub(crate) fn has_limit(&self) -> bool {
        self.limit.is_some()
    }

    /// Whether `--dtype` names an integer type.
    pub(crate) fn wants_integers(&self) -> bool {
        self.dtype.is_some_and(|dtype| !dtype.types().0.is_float())
    }

    /// Limits the threads that read and write files too. Call it before any of that.
    pub(crate) fn limit_threads(&self) -> Result<()> {
        let fewer =
            self.threads.filter(|&threads| std::thread::available_parallelism().is_ok_and(|cores| threads < cores));
        Ok(fewer.map_or(Ok(()), |threads| rayon::ThreadPoolBuilder::new().num_threads(threads.get()).build_global())?)
    }

    /// Makes the network, and says what type it is solved in.
    pub(crate) fn solver<'a>(&self, graph: &'a Graph, selection: &Selection) -> Result<Solver<'a>> {
        let mut options = Options::new().with_ends_only(&selection.ends_only);
        if let Some(dtype) = self.dtype {
            options = options.with_number_type(dtype.types().0);
        }
        if let Some(threads) = self.threads {
            options = options.with_threads(threads.get());
        }
        if !self.device.selector().is_empty() {
            options = options.with_queue(self.device.queue()?);
        }
        let network = network::from_graph_with(graph, |_| options).map_err(|error| in_file_terms(error, graph))?;
        terminal::note(number_type::describe(&network, self.dtype.is_some()));

        let method = match self.method {
            MethodArg::Auto => Method::Auto,
            MethodArg::Dijkstra => Method::Dijkstra,
            MethodArg::Elimination => Method::Elimination,
            MethodArg::FloydWarshall => Method::FloydWarshall,
        };
        let place = match self.run_on {
            PlaceArg::Auto => Place::Auto,
            PlaceArg::Host => Place::Host,
            PlaceArg::Device => Place::Device,
        };
        let query = Query::new().with_method(method).with_place(place);
        let query = match self.limit {
            None => query,
            Some(Total::Integer(limit)) => query.with_limit(limit as i64),
            Some(limit) => query.with_limit(limit.to_f64()),
        };
        let (approaches, name_cells) = Default::default();
        Ok(Solver { graph, network, dtype: self.dtype, method, query, approaches, name_cells })
    }
}

pub(crate) struct Solver<'a> {
    pub(super) graph: &'a Graph,
    pub(super) network: Network,
    pub(super) dtype: Option<DtypeArg>,
    method: Method,
    /// All pairs, with the flags applied.
    query: Query<'static>,
    /// Those that have run, in order.
    approaches: RefCell<Vec<Approach>>,
    name_cells: OnceCell<NameCells>,
}

impl Solver<'_> {
    /// Writes to a file as CSV, with the graph's names for its nodes.
    pub(super) fn csv<'a>(&'a self, output: &'a mut Output) -> Csv<'a> {
        Csv { output, names: self.name_cells.get_or_init(|| NameCells::new(self.graph.names())) }
    }

    pub(crate) fn nodes(&self) -> usize {
        self.network.nodes()
    }

    /// The type of a written array of distances.
    pub(super) fn written_dtype(&self) -> Dtype {
        self.dtype.map_or(Dtype::F64, |dtype| dtype.types().1)
    }

    /// Whether `f64` holds every distance. If not, answers are asked for in `i64`.
    pub(super) fn is_exact_in_f64(&self) -> bool {
        self.network.number_type() != NumberType::I64
    }

    /// Whether a distance would be rounded by being written as `f64`, which nobody asked for.
    pub(super) fn would_round(&self, distance: Option<Total>) -> bool {
        let Some(Total::Integer(whole)) = distance else { return false };
        self.dtype.is_none() && whole.abs() >> f64::MANTISSA_DIGITS > 0 && whole as f64 as i128 != whole
    }

    pub(super) fn rounding_error(&self, from: usize, to: usize) -> anyhow::Error {
        let (from, to) = (self.graph.names().shown(from), self.graph.names().shown(to));
        anyhow!("f64 cannot hold the distance from {from} to {to} exactly; pass --dtype i64")
    }

    /// Whether routes have second costs to sum.
    pub(crate) fn has_along(&self) -> bool {
        self.network.has_second_costs()
    }

    /// Asks the network, with a progress bar.
    pub(super) fn ask<R, E: Into<anyhow::Error>>(
        &self,
        doing: &str,
        ask: impl FnOnce(&Network, Query<'_>) -> Result<R, E>,
    ) -> Result<R> {
        let bar = progress_bar(doing);
        let show = |progress| show_progress(&bar, progress);
        let query = if bar.is_hidden() { self.query } else { self.query.with_progress(&show) };
        ask(&self.network, query).map_err(|error| self.explained(error.into()))
    }

    fn explained(&self, error: anyhow::Error) -> anyhow::Error {
        error.downcast().map_or_else(|other| other, |from_the_network| in_file_terms(from_the_network, self.graph))
    }

    /// Says how an answer was found, unless an earlier one was found that way.
    pub(super) fn note(&self, approach: Approach) {
        let mut approaches = self.approaches.borrow_mut();
        if approaches.iter().any(|earlier| (earlier.method, &earlier.device) == (approach.method, &approach.device)) {
            return;
        }
        if let Some(reason) = &approach.passed_over_device {
            terminal::note(format_args!("note: the device was passed over: {reason}"));
        }
        approach.fallbacks.iter().for_each(|fallback| terminal::note(format_args!("note: kernel {fallback}")));
        let place = approach.device.as_ref().map_or("the host's cores", |device| device.name());
        terminal::note(format_args!("method: {}, on {place}", approach.method));
        approaches.push(approach);
    }

    /// The method of the first answer, which is the largest.
    pub(super) fn main_method(&self) -> Method {
        let named = Some(self.method).filter(|&method| method != Method::Auto);
        self.approaches.borrow().first().map(|approach| approach.method).or(named).unwrap_or(Method::Dijkstra)
    }
}

fn progress_bar(doing: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%{msg}").expect("a valid template");
    ProgressBar::new(BAR_STEPS).with_style(style).with_prefix(doing.to_owned()).with_finish(ProgressFinish::AndClear)
}

fn show_progress(bar: &ProgressBar, progress: Progress) -> ControlFlow<()> {
    let position = (progress.done * BAR_STEPS as f64) as u64;
    if position != bar.position() {
        bar.set_message(progress.time_left.map_or(String::new(), |left| format!(", {:#} left", HumanDuration(left))));
        bar.set_position(position);
    }
    ControlFlow::Continue(())
}

/// The error of a graph that has no shortest paths, which the command reports as a result.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct NegativeCycleFound(pub(crate) NegativeCycle);

/// A distance that its type cannot hold, in the file's terms.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Overflow(String);

fn in_file_terms(error: Error, graph: &Graph) -> anyhow::Error {
    let ends = |from, to| format!("from {} to {}", graph.names().shown(from), graph.names().shown(to));
    match error {
        Error::Device(error) => error.into(),
        Error::NegativeCycle(cycle) => NegativeCycleFound(cycle).into(),
        Error::Overflow { from, to, number_type, .. } => {
            let (ends, advice) = (ends(from, to), number_type::advice(number_type));
            Overflow(format!("overflow: the distance {ends} is outside the range of {number_type}; {advice}")).into()
        }
        Error::CostOutOfRange { from, to, cost, number_type, .. } => {
            let (ends, advice) = (ends(from, to), number_type::advice(number_type));
            anyhow!("{number_type} cannot hold the weight {cost} of the edge {ends}; {advice}")
        }
        Error::InvalidSecondCost { from, to, cost, .. } => {
            anyhow!("--along: the edge {} has {cost}, and a second cost must be zero or more", ends(from, to))
        }
        Error::NoRoute { from, to, total, .. } => {
            let trips = format!("{} trip{}", Figure::from_f64(total).readable(12), if total == 1.0 { "" } else { "s" });
            let is_one_way = *graph.as_graph().two_way() == TwoWay::No;
            let hint = if is_one_way { "if the edges run both ways, pass --undirected; " } else { "" };
            anyhow!(
                "there is no route for {trips}, the first {}; {hint}to load the rest and list \
                 these, pass --unrouted FILE.csv",
                ends(from, to)
            )
        }
        other => other.into(),
    }
}
