//! `clkit apsp`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::device::DeviceArg;
use crate::graph::{self, Graph};
use crate::paths::{self, NumberType, Outcome, Report};
use crate::{exit, terminal};

/// Find the shortest paths between all pairs of nodes
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  clkit apsp roads.gr --route 1 20")]
pub(crate) struct Args {
    /// A DIMACS .gr file
    graph: PathBuf,

    /// Show the shortest route between two nodes, with each leg's cost; repeat it for more
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_negative_numbers = true)]
    route: Vec<String>,

    /// The type to solve in [default: solve in the fastest exact type]
    #[arg(long, value_enum, value_name = "T")]
    dtype: Option<NumberType>,

    /// Print the summary and the routes as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    device: DeviceArg,

    #[command(flatten)]
    reading: graph::Options,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let graph = Graph::read(&args.graph, &args.reading)?;
    graph.notes.iter().for_each(terminal::note);
    let ends = args.route.iter().map(|name| graph.names.find(name)).collect::<Result<Vec<_>>>().context("--route")?;

    let survey = graph.survey();
    let number_type = args.dtype.unwrap_or_else(|| NumberType::choose(&graph, &survey));
    terminal::note(number_type.describe(args.dtype.is_some(), &survey));
    let queue = args.device.queue()?;
    terminal::note(format_args!("device: {}", queue.device().name()));

    let with_routes = !ends.is_empty();
    let outcome = paths::solve(&queue, &graph, &survey, number_type, with_routes)?;
    let report = match &outcome {
        Outcome::NegativeCycle(cycle) => Report::negative_cycle(&graph, survey.edges, number_type, cycle),
        Outcome::Solved(solution) => Report::solved(&graph, survey.edges, solution.as_ref(), ends.as_chunks().0),
    };

    let solved = matches!(outcome, Outcome::Solved(_));
    if args.json {
        terminal::print_json(&report)?
    } else {
        terminal::print(&report)?
    }
    if args.json || !solved {
        report.explanation().iter().for_each(terminal::note);
    }
    Ok(exit::verdict(solved))
}
