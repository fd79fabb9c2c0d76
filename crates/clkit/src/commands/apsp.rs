//! `clkit apsp`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cl_graph_files::{read_pairs, read_values};

use crate::paths::{self, Answers, Asked, Contents, Files, NegativeCycleFound, Outputs, QuestionArgs, Report, Scope};
use crate::paths::{Selection, SelectionArgs, Solver, SolvingArgs, Summary};
use crate::{exit, output, reading, terminal};

/// The most chosen distances that the report lists. More belong in a file.
const MOST_LISTED_AS_TEXT: usize = 1000;
const MOST_LISTED_AS_JSON: usize = 100_000;

/// Find shortest paths: a table between chosen nodes or all of them, routes, or what is in reach
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  clkit apsp links.csv --undirected --route Harbour \"Mill Lane\"
  clkit apsp links.csv --from Harbour --to Airport --to Station
  clkit apsp links.csv --weight minutes -o times.csv --plot times.svg
  clkit apsp streets.mtx --from-file depots.txt --to-file customers.txt --long -o -
  clkit apsp links.csv --weight minutes --ends-only 1..90 --from 1..90 --to 1..90 -o times.csv \\
      --along km --along-output km.csv
  clkit apsp links.csv --pairs trips.csv -o times.csv --route-edges roads-used.csv
  clkit apsp links.csv --accessibility jobs.csv --limit 30 --costs closures.csv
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
    questions: QuestionArgs,

    #[command(flatten)]
    solving: SolvingArgs,

    #[command(flatten)]
    reading: reading::Flags,

    #[command(flatten)]
    files: Files,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    args.solving.limit_threads()?;
    let inputs: Vec<_> = args.selection.files().chain(args.questions.files()).chain([args.graph.as_path()]).collect();
    ensure!(
        inputs.iter().filter(|path| output::is_standard_stream(path)).count() <= 1,
        "only one file can come from standard input"
    );
    let asked = Asked { question: args.questions.question(), has_limit: args.solving.has_limit(), json: args.json };
    let outputs = args.files.open(asked, &inputs)?;
    let to_stdout = outputs.uses_standard_output;
    let graph = args.reading.read(&args.graph, args.solving.dtype.is_some_and(|dtype| !dtype.types().0.is_float()))?;
    let graph = args.questions.changed(graph, &args.reading)?;
    args.files.ensure_along_columns(graph.along_names().len())?;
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
    ensure!(
        !outputs.has(Contents::RouteEdges) || !ends.is_empty() || args.questions.pairs.is_some(),
        "--route-edges needs routes: pass --pairs or --route"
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

/// Asks the network all that is wanted, and puts the files in place.
fn answer<'a>(
    args: &Args,
    solver: &Solver<'a>,
    selection: &Selection,
    routes: &[[usize; 2]],
    mut outputs: Outputs,
) -> Result<Report<'a>> {
    let (questions, names) = (&args.questions, solver.names());
    let mut answers = Answers { summary: None, distances: None, routes };
    let mut origins = Vec::new();
    if let Some(path) = &questions.pairs {
        let pairs = args.reading.read_with(path, |file, options| read_pairs(file, names, options))?;
        let listed = paths::write_pairs(solver, &pairs, &mut outputs)?;
        answers.distances = Some(listed).filter(|_| args.json && !outputs.has_answers());
    } else if let Some(path) = &questions.accessibility {
        let decay = questions.decay(args.solving.has_limit())?;
        let values = args.reading.read_with(path, |file, options| read_values(file, names, options))?;
        paths::write_accessibility(solver, selection, (&values, decay), &mut outputs)?;
    } else {
        (answers, origins) = answer_from_table(args, solver, selection, routes, &mut outputs)?;
    }
    if !routes.is_empty() && outputs.has(Contents::RouteEdges) {
        paths::write_pairs(solver, routes, &mut outputs)?;
    }
    paths::write_lists(solver, selection, &origins, questions.k, &mut outputs)?;
    let report = Report::solved(solver, answers, args.json)?;
    outputs.commit()?;
    Ok(report)
}

/// Solves the selection as far as anything needs it. Also gives each origin's statistics, if they were found.
fn answer_from_table<'r>(
    args: &Args,
    solver: &Solver<'_>,
    selection: &Selection,
    routes: &'r [[usize; 2]],
    outputs: &mut Outputs,
) -> Result<(Answers<'r>, Vec<cl_paths::Statistics>)> {
    outputs.ensure_room(solver, selection)?;
    let lists_distances = selection.is_chosen() && !outputs.has_answers() && args.can_list(selection);
    ensure!(
        !solver.has_along() || lists_distances || !routes.is_empty() || outputs.any(Contents::is_along),
        "nothing would show the sums of --along; add --along-output or --route"
    );

    // Whatever solves the selection also gives each origin's statistics.
    let (mut distances, mut origins) = (None, None);
    if outputs.any(Contents::needs_table) {
        origins = Some(paths::write_tables(solver, selection, outputs)?);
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

    Ok((Answers { summary, distances, routes }, origins.unwrap_or_default()))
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
