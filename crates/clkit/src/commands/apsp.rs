//! `clkit apsp`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::paths::{self, Contents, Files, NegativeCycleFound, Outputs, Report, Scope, Selection, SelectionArgs};
use crate::paths::{Solver, SolvingArgs, Summary};
use crate::{exit, reading, terminal};

/// Find shortest paths: a table between chosen nodes or all of them, routes, or statistics
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  clkit apsp links.csv --undirected --route Harbour \"Mill Lane\"
  clkit apsp links.csv --weight minutes -o times.csv --plot times.svg
  clkit apsp streets.mtx --from-file depots.txt --to-file customers.txt --long -o -
  clkit apsp links.csv --weight minutes --ends-only 1..90 --from 1..90 --to 1..90 -o times.csv \\
      --along km --along-output km.csv
  clkit apsp roads.gr -o distances.npy --predecessors predecessors.npy --json")]
#[command(group = clap::ArgGroup::new("uses_along").multiple(true).args(["along_output", "route"]))]
#[command(mut_arg("along", |along| along.requires("uses_along")))]
pub(crate) struct Args {
    /// An edge list such as a CSV, a DIMACS .gr, a Matrix Market .mtx or a square .npy; - is standard input
    graph: PathBuf,

    /// Show the shortest route between two nodes, with each leg's cost; repeat it for more
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_negative_numbers = true)]
    route: Vec<String>,

    /// The pairs that the summary covers [default: all, unless that is slow, something is chosen and the output is text]
    #[arg(long, value_enum, value_name = "PAIRS")]
    summary: Option<Scope>,

    /// Print the summary and the routes as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    selection: SelectionArgs,

    #[command(flatten)]
    solving: SolvingArgs,

    #[command(flatten)]
    reading: reading::Flags,

    #[command(flatten)]
    files: Files,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    args.solving.limit_threads()?;
    let outputs = args.files.open(args.json)?;
    let to_stdout = outputs.uses_standard_output;
    let graph = args.reading.read(&args.graph, args.solving.dtype.and_then(|dtype| dtype.no_edge()))?;
    let ends = args.route.iter().map(|name| graph.names().find(name));
    let ends = ends.collect::<Result<Vec<_>, _>>().context("--route")?;
    let selection = args.selection.resolve(graph.names(), &args.reading)?;

    let is_named_by_flags =
        selection.chooses_origins && selection.chooses_destinations && !outputs.has(Contents::Predecessors);
    if outputs.any(Contents::is_array) && !outputs.has(Contents::Labels) && !is_named_by_flags {
        reading::warn_of_node_order(graph.names());
    }
    ensure!(
        graph.nodes() > 0 || !(outputs.has(Contents::Svg) || outputs.has(Contents::Png)),
        "the graph has no nodes to plot"
    );
    ensure!(
        selection.chooses_origins || !outputs.has(Contents::Nearest),
        "--nearest needs origins: pass --from or --from-file"
    );

    let mut solver = args.solving.solver(&graph, &selection)?;
    let (report, solved) = match answer(&args, &mut solver, &selection, ends.as_chunks().0, outputs) {
        Ok(report) => (report, true),
        Err(error) => (Report::negative_cycle(&solver, &error.downcast::<NegativeCycleFound>()?.0), false),
    };
    match (args.json, to_stdout) {
        (true, _) => terminal::print_json(&report)?,
        (false, true) => terminal::note(&report),
        (false, false) => terminal::print(&report)?,
    }
    if args.json || !solved {
        report.explanation().iter().for_each(terminal::note);
    }
    Ok(exit::verdict(solved))
}

/// Asks the network all that is wanted, the largest question first, and puts the files in place.
fn answer<'a>(
    args: &Args,
    solver: &mut Solver<'a>,
    selection: &Selection,
    routes: &[[usize; 2]],
    mut outputs: Outputs,
) -> Result<Report<'a>> {
    outputs.ensure_room(solver, selection)?;
    let (has_table, has_statistics) = (outputs.any(Contents::needs_table), outputs.has(Contents::Statistics));
    let is_narrow = selection.is_chosen() || !routes.is_empty();
    let is_solving_all = !selection.is_chosen() && (has_table || has_statistics);
    let scope = match args.summary {
        Some(scope) => scope,
        None if is_narrow && !is_solving_all => solver.default_scope(selection, args.json)?,
        None => Scope::All,
    };
    let has_summary = scope == Scope::All || selection.is_chosen() || is_solving_all || routes.is_empty();
    if !selection.is_chosen() && has_summary {
        solver.expect_whole_matrix();
    }

    // The summary shares the selection's statistics wherever it covers the same pairs.
    let (nodes, is_wanted) = (solver.nodes(), args.summary.is_some() || !is_narrow);
    let is_separate = scope == Scope::All && selection.is_chosen();
    let of_all = is_separate.then(|| solver.statistics(None).map(|all| Summary::of(scope, &all, None, nodes)));
    let of_all = of_all.map(|made| Summary::unless_it_overflows(made, scope, is_wanted)).transpose()?;
    let shares = has_summary && !is_separate;

    let mut statistics = None;
    if has_table {
        statistics = paths::write_tables(solver, selection, &mut outputs, shares || has_statistics)?;
    } else if has_statistics {
        statistics = Some(solver.statistics(Some(selection))?);
    }
    let summarise = |origins: &[_]| Summary::of(scope, origins, Some(selection), nodes);
    let summary = match (of_all, &statistics) {
        (Some(summary), _) => summary,
        (None, _) if !shares => Summary::none(scope),
        (None, Some(statistics)) => summarise(statistics),
        (None, None) => Summary::unless_it_overflows(
            solver.statistics(Some(selection)).map(|all| summarise(&all)),
            scope,
            is_wanted,
        )?,
    };

    paths::write_lists(solver, selection, &statistics.unwrap_or_default(), &mut outputs)?;
    let report = Report::solved(solver, summary, routes, args.json)?;
    outputs.commit()?;
    Ok(report)
}
