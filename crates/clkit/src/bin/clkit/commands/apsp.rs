//! `clkit apsp`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use cl_graph_files::{Graph, Names};

use crate::paths::{Asked, Files, NegativeCycleFound, Outputs, QuestionArgs, Report, Request, Scope};
use crate::paths::{SelectionArgs, SolvingArgs};
use crate::{exit, output, reading, terminal};

/// The flags that `-h` shows.
const COMMON_FLAGS: &str = "graph route json from to from_file to_file pairs accessibility loads betweenness closeness \
    costs limit undirected weight output long plot";

const FIRST_EXAMPLES: &str = "\
Examples, from a checkout:
  cd examples/town
  clkit apsp links.csv --undirected --weight km --route Harbour Airport
  clkit apsp links.csv --undirected --weight km -o table.csv --plot table.svg
  clkit apsp links.csv --undirected --weight km --loads trips.csv -o loads.csv";

const MORE_EXAMPLES: &str = r"
  clkit apsp links.csv --undirected --weight km --betweenness streets.csv \
      --node-betweenness crossings.csv --closeness near.csv
  clkit apsp links.csv --undirected --weight minutes --from Station --long -o -
  clkit apsp links.csv --undirected --weight minutes --pairs trips.csv \
      --along km -o times.csv --route-edges used.csv
  echo Market,Mill,closed | clkit apsp links.csv --undirected --weight minutes \
      --costs - --accessibility jobs.csv --limit 15";

/// Find shortest paths: tables, routes, what is in reach, loads and centrality
#[derive(Debug, clap::Args)]
#[command(after_help = [FIRST_EXAMPLES, MORE_EXAMPLES].concat())]
pub(crate) struct Args {
    /// An edge list such as a CSV; or a table, TNTP, GraphML, DIMACS, Matrix Market, .npy or .npz. - is standard input
    graph: PathBuf,

    /// Show the shortest route between two nodes; repeat it for more
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_negative_numbers = true)]
    route: Vec<String>,

    /// The pairs that the summary covers [default: the chosen ones, or all if none are]
    #[arg(long, value_enum, value_name = "PAIRS")]
    summary: Option<Scope>,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    selection: SelectionArgs,

    #[command(flatten)]
    questions: QuestionArgs,

    #[command(flatten)]
    files: Files,

    #[command(flatten)]
    solving: SolvingArgs,

    #[command(flatten)]
    reading: reading::Flags,
}

/// Cuts the help down to the common flags in one list, each with its description up to the first semicolon.
pub(super) fn with_brief_help(command: clap::Command) -> clap::Command {
    let brief = |flag: clap::Arg| {
        let is_common = COMMON_FLAGS.split(' ').any(|common| flag.get_id() == common);
        let description = flag.get_help().map(ToString::to_string).unwrap_or_default();
        let first_clause = description.split(';').next().unwrap_or_default().to_owned();
        flag.hide(!is_common).help(first_clause).help_heading(None)
    };
    command.mut_args(brief).after_help(format!("{FIRST_EXAMPLES}\n\n`clkit apsp --help` has every flag."))
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    // Every file is opened and read first, so that a mistake in one is reported before any long work.
    args.solving.limit_threads()?;
    let outputs = args.open_outputs()?;
    let graph = args.read_graph()?;
    let request = args.request(graph.names())?;
    request.ensure_fills(&outputs)?;

    let solver = args.solving.solver(&graph, &request.selection)?;
    let uses_standard_output = outputs.uses_standard_output;
    let (report, is_solved) = match request.answer(&solver, outputs) {
        Ok(report) => (report, true),
        Err(error) => (Report::negative_cycle(&solver, &error.downcast::<NegativeCycleFound>()?.0), false),
    };

    if args.json {
        terminal::print_json(&report)?;
    } else if uses_standard_output {
        terminal::note(&report);
    } else {
        terminal::print(&report)?;
    }
    if args.json || !is_solved {
        report.explanation().iter().for_each(terminal::note);
    }
    Ok(exit::verdict(is_solved))
}

impl Args {
    fn open_outputs(&self) -> Result<Outputs> {
        let inputs = Vec::from_iter(self.selection.files().chain(self.questions.files()).chain([self.graph.as_path()]));
        let from_standard_input = inputs.iter().filter(|path| output::is_standard_stream(path));
        ensure!(from_standard_input.count() <= 1, "only one file can come from standard input");
        let asked = Asked { questions: &self.questions, has_limit: self.solving.has_limit(), json: self.json };
        self.files.open(asked, &inputs)
    }

    fn read_graph(&self) -> Result<Graph> {
        let graph = self.reading.read(&self.graph, self.solving.wants_integers())?;
        self.files.ensure_along_columns(graph.along_names().len())?;
        self.questions.changed(graph, &self.reading)
    }

    fn request(&self, names: &Names) -> Result<Request> {
        Ok(Request {
            routes: names.find_all(&self.route).context("--route")?.as_chunks().0.to_vec(),
            selection: self.selection.resolve(names, &self.reading)?,
            question: self.questions.read(names, &self.reading, self.solving.has_limit())?,
            summary: self.summary,
            nearest: self.files.nearest_count(),
            json: self.json,
        })
    }
}
