//! `clkit apsp`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::paths::{self, Answers, Contents, Files, NegativeCycleFound, Outputs, Report, Scope, Selection};
use crate::paths::{SelectionArgs, Solver, SolvingArgs, Summary};
use crate::{exit, output, reading, terminal};

/// The most chosen distances that the report lists. More belong in a file.
const MOST_LISTED_AS_TEXT: usize = 1000;
const MOST_LISTED_AS_JSON: usize = 100_000;

/// Find shortest paths: a table between chosen nodes or all of them, routes, or statistics
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  clkit apsp links.csv --undirected --route Harbour \"Mill Lane\"
  clkit apsp links.csv --from Harbour --to Airport --to Station
  clkit apsp links.csv --weight minutes -o times.csv --plot times.svg
  clkit apsp streets.mtx --from-file depots.txt --to-file customers.txt --long -o -
  clkit apsp links.csv --weight minutes --ends-only 1..90 --from 1..90 --to 1..90 -o times.csv \\
      --along km --along-output km.csv
  clkit apsp roads.gr -o distances.npy --predecessors predecessors.npy --json")]
pub(crate) struct Args {
    /// An edge list such as a CSV, a DIMACS .gr, a Matrix Market .mtx or a square .npy; - is standard input
    graph: PathBuf,

    /// Show the shortest route between two nodes, with each leg's cost; repeat it for more
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_negative_numbers = true)]
    route: Vec<String>,

    /// The pairs that the summary covers [default: the chosen ones, or all if none are]
    #[arg(long, value_enum, value_name = "PAIRS")]
    summary: Option<Scope>,

    /// Print the summary, the chosen distances and the routes as JSON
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
    let inputs: Vec<_> = args.selection.files().chain([args.graph.as_path()]).collect();
    ensure!(
        inputs.iter().filter(|path| output::is_standard_stream(path)).count() <= 1,
        "only one file can come from standard input"
    );
    let outputs = args.files.open(args.json, &inputs)?;
    let to_stdout = outputs.uses_standard_output;
    let graph = args.reading.read(&args.graph, args.solving.dtype.is_some_and(|dtype| !dtype.types().0.is_float()))?;
    let ends = args.route.iter().map(|name| graph.names().find(name));
    let ends = ends.collect::<Result<Vec<_>, _>>().context("--route")?;
    let selection = args.selection.resolve(graph.names(), &args.reading)?;

    ensure!(
        graph.nodes() > 0 || !(outputs.has(Contents::Svg) || outputs.has(Contents::Png)),
        "the graph has no nodes to plot"
    );
    ensure!(
        selection.chooses_origins || !outputs.has(Contents::Nearest),
        "--nearest needs origins: pass --from or --from-file"
    );

    let solver = args.solving.solver(&graph, &selection)?;
    let (report, solved) = match answer(&args, &solver, &selection, ends.as_chunks().0, outputs) {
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
    solver: &Solver<'a>,
    selection: &Selection,
    routes: &[[usize; 2]],
    mut outputs: Outputs,
) -> Result<Report<'a>> {
    outputs.ensure_room(solver, selection)?;
    let lists_distances = selection.is_chosen() && !outputs.has_answers() && args.can_list(selection);
    ensure!(
        !solver.has_along() || lists_distances || !routes.is_empty() || outputs.any(Contents::is_along),
        "nothing would show the sums of --along; add --along-output or --route"
    );

    // Whatever solves the selection also gives each origin's statistics.
    let (mut distances, mut origins) = (None, None);
    if outputs.any(Contents::needs_table) {
        origins = Some(paths::write_tables(solver, selection, &mut outputs)?);
    } else if lists_distances {
        let (listed, statistics) = paths::list_distances(solver, selection)?;
        (distances, origins) = (Some(listed), Some(statistics));
    } else if outputs.has(Contents::Statistics) {
        origins = Some(solver.statistics(selection)?);
    }

    let is_routes_alone = !routes.is_empty() && !selection.is_chosen();
    let summary = match (args.summary, &origins) {
        (Some(Scope::All), _) if selection.is_chosen() => {
            Some(Summary::solve(solver, &Selection::all(solver.nodes()))?)
        }
        (_, Some(origins)) => Some(Summary::of(solver, selection, origins)),
        (Some(Scope::Chosen), None) if is_routes_alone => None,
        (None, None) if is_routes_alone || outputs.has(Contents::Nearest) => {
            Summary::solve_if_quick(solver, selection)?
        }
        (_, None) => Some(Summary::solve(solver, selection)?),
    };

    paths::write_lists(solver, selection, &origins.unwrap_or_default(), &mut outputs)?;
    let report = Report::solved(solver, Answers { summary, distances, routes }, args.json)?;
    outputs.commit()?;
    Ok(report)
}

impl Args {
    /// Whether the report has room for the selection's distances. If not, a note says so.
    fn can_list(&self, selection: &Selection) -> bool {
        let most = if self.json { MOST_LISTED_AS_JSON } else { MOST_LISTED_AS_TEXT };
        let chosen = selection.cells();
        if chosen > most {
            terminal::note(format_args!(
                "note: {chosen} distances are too many to list; -o FILE writes them, and -o - prints them as CSV"
            ));
        }
        chosen <= most
    }
}
