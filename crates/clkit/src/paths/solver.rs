//! A file's graph as a network: the solving flags, progress, and errors in the file's terms.

use std::cell::RefCell;
use std::fmt;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use anyhow::{Result, anyhow};
use cl_graph_files::{Graph, Names};
use cl_paths::{Approach, Error, Method, NegativeCycle, Network, NumberType, Options, Place, Progress, Query, Total};
use clap::ValueEnum;
use indicatif::{HumanDuration, ProgressBar, ProgressFinish, ProgressStyle};

use super::number_type::{self, DtypeArg};
use super::selection::Selection;
use crate::array::Dtype;
use crate::device::DeviceArg;
use crate::{network, terminal};

const BAR_STEPS: u64 = 1000;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Solving")]
pub(crate) struct SolvingArgs {
    /// How to find the distances
    #[arg(long, value_enum, default_value_t)]
    method: MethodArg,

    /// Longer distances count as unreachable; one equal to it is kept
    #[arg(long, value_name = "COST", allow_negative_numbers = true, value_parser = parse_limit)]
    limit: Option<Total>,

    /// The type to solve and write in [default: solve in the fastest exact type, and write f64]
    #[arg(long, value_enum, value_name = "T")]
    pub(crate) dtype: Option<DtypeArg>,

    /// Use at most this many of the host's threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,

    /// Where to solve
    #[arg(long, value_enum, default_value_t, value_name = "PLACE")]
    run_on: PlaceArg,

    #[command(flatten)]
    device: DeviceArg,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum MethodArg {
    /// The one that an estimate finds fastest
    #[default]
    Auto,
    /// A search from each origin; negative edges are reweighted first
    Dijkstra,
    /// Shortcuts, then sweeps of many origins at once; for roads, meshes and social networks
    Elimination,
    /// All pairs at once; for dense graphs
    FloydWarshall,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum PlaceArg {
    /// Wherever an estimate finds it fastest
    #[default]
    Auto,
    /// On the host's cores, with no OpenCL driver
    Host,
    /// On an OpenCL device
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
        Ok(Solver { graph, network, dtype: self.dtype, method, query, approaches: RefCell::default() })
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
}

impl<'a> Solver<'a> {
    pub(crate) fn names(&self) -> &'a Names {
        self.graph.names()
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
        let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}%{msg}").expect("a valid template");
        let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_prefix(doing.to_owned());
        let bar = bar.with_finish(ProgressFinish::AndClear);
        let show = |progress: Progress| {
            let position = (progress.done * BAR_STEPS as f64) as u64;
            if position != bar.position() {
                bar.set_message(
                    progress.time_left.map_or(String::new(), |left| format!(", {:#} left", HumanDuration(left))),
                );
                bar.set_position(position);
            }
            ControlFlow::Continue(())
        };
        let query = if bar.is_hidden() { self.query } else { self.query.with_progress(&show) };
        ask(&self.network, query).map_err(|error| match error.into().downcast() {
            Ok(from_the_network) => in_file_terms(from_the_network, self.graph),
            Err(other) => other,
        })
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

/// The error of a graph that has no shortest paths, which the command reports as a result.
#[derive(Debug)]
pub(crate) struct NegativeCycleFound(pub(crate) NegativeCycle);

impl fmt::Display for NegativeCycleFound {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl std::error::Error for NegativeCycleFound {}

/// A distance that its type cannot hold, in the file's terms.
#[derive(Debug)]
pub(super) struct Overflow(String);

impl fmt::Display for Overflow {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Overflow {}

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
        other => other.into(),
    }
}
