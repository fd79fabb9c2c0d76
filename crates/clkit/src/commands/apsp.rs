//! `clkit apsp`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use crate::device::DeviceArg;
use crate::output::{self, Output};
use crate::paths::{self, HeatMap, NumberType, Outcome, Report, SelectionArgs, Survey, Tables};
use crate::{exit, reading, terminal};

/// Find the shortest paths between all pairs of nodes
#[derive(Debug, clap::Args)]
#[command(after_help = "\
Examples:
  clkit apsp links.csv --undirected --route Harbour \"Mill Lane\"
  clkit apsp links.csv --weight minutes -o times.csv --plot times.svg
  clkit apsp links.csv --from Depot --long -o -
  clkit apsp roads.gr -o distances.npy --predecessors predecessors.npy --json")]
#[command(group = clap::ArgGroup::new("matrices").multiple(true).args(["output", "predecessors", "plot"]))]
pub(crate) struct Args {
    /// An edge list such as a CSV, a DIMACS .gr, a Matrix Market .mtx or a square .npy; - is standard input
    graph: PathBuf,

    /// Show the shortest route between two nodes, with each leg's cost; repeat it for more
    #[arg(long, num_args = 2, value_names = ["FROM", "TO"], allow_negative_numbers = true)]
    route: Vec<String>,

    /// The type to solve and write in [default: solve in the fastest exact type, and write f64]
    #[arg(long, value_enum, value_name = "T")]
    dtype: Option<NumberType>,

    /// Print the summary and the routes as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    device: DeviceArg,

    #[command(flatten)]
    reading: reading::Flags,

    #[command(flatten, next_help_heading = "Writing")]
    files: Files,

    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(Debug, clap::Args)]
struct Files {
    /// Write the distances as .npy or .csv; - is CSV on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the CSV as rows of origin, destination and cost, not as a square table
    #[arg(long, requires = "output")]
    long: bool,

    /// Write the node before the last on each route, as i32 matrix positions with -9999 for none
    #[arg(long, value_name = "FILE.npy")]
    predecessors: Option<PathBuf>,

    /// Write the nodes' names, one a line, in matrix order
    #[arg(long, value_name = "FILE.txt")]
    labels: Option<PathBuf>,

    /// Draw the distances as a heat map: .svg with names and a legend, or .png with the cells alone
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Contents {
    Npy,
    SquareCsv,
    LongCsv,
    Predecessors,
    Labels,
    Svg,
    Png,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let files = args.files.list()?;
    let has_dash = files.iter().any(|(_, path)| output::is_standard_stream(path));
    ensure!(!(has_dash && args.json), "--json and a file named - cannot share standard output");
    let to_stdout = files.iter().any(|(_, path)| output::is_standard_output(path));
    let outputs = Output::create_all(files.iter().map(|&(_, path)| path))?;
    let outputs: Vec<_> = files.iter().map(|&(contents, _)| contents).zip(outputs).collect();

    let graph = args.reading.read(&args.graph, args.dtype.and_then(NumberType::no_edge))?;
    let writes = |wanted| files.iter().any(|&(contents, _)| contents == wanted);
    if (writes(Contents::Npy) || writes(Contents::Predecessors)) && !writes(Contents::Labels) {
        reading::warn_of_node_order(graph.names());
    }
    let ends =
        args.route.iter().map(|name| graph.names().find(name)).collect::<Result<Vec<_>, _>>().context("--route")?;
    let selection = args.selection.resolve(graph.names(), &args.reading)?;
    ensure!(graph.nodes() > 0 || args.files.plot.is_none(), "the graph has no nodes to plot");

    let survey = Survey::of(&graph);
    let number_type = args.dtype.unwrap_or_else(|| NumberType::choose(&graph, &survey));
    terminal::note(number_type.describe(args.dtype.is_some(), &survey));
    let queue = args.device.queue()?;
    terminal::note(format_args!("device: {}", queue.device().name()));

    let with_routes = !ends.is_empty() || args.files.predecessors.is_some();
    let outcome = paths::solve(&queue, &graph, &survey, number_type, with_routes)?;
    let report = match &outcome {
        Outcome::NegativeCycle(cycle) => Report::negative_cycle(&graph, survey.edges, number_type, cycle),
        Outcome::Solved(solution) => {
            let tables = Tables { solution: solution.as_ref(), names: graph.names(), selection: &selection };
            write(outputs, &tables, args.dtype.is_none())?;
            Report::solved(&graph, survey.edges, solution.as_ref(), ends.as_chunks().0)
        }
    };

    let solved = matches!(outcome, Outcome::Solved(_));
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

fn write(mut outputs: Vec<(Contents, Output)>, tables: &Tables, as_f64: bool) -> Result<()> {
    let has_distances = |contents| matches!(contents, Contents::Npy | Contents::SquareCsv | Contents::LongCsv);
    if as_f64 && outputs.iter().any(|&(contents, _)| has_distances(contents)) {
        tables.ensure_exact_in_f64()?;
    }
    for (contents, output) in &mut outputs {
        output.fill(|writer| match contents {
            Contents::Npy => tables.write_npy(writer, as_f64),
            Contents::SquareCsv => tables.write_square_csv(writer),
            Contents::LongCsv => tables.write_long_csv(writer),
            Contents::Predecessors => tables.write_predecessors(writer),
            Contents::Labels => tables.write_labels(writer),
            Contents::Svg => HeatMap::new(tables.solution, tables.selection).write_svg(writer, tables.names),
            Contents::Png => HeatMap::new(tables.solution, tables.selection).write_png(writer),
        })?;
    }
    Output::commit_all(outputs.into_iter().map(|(_, output)| output))
}

impl Files {
    /// What goes in each file, by its flag and its extension.
    fn list(&self) -> Result<Vec<(Contents, &Path)>> {
        let mut files = Vec::new();
        if let Some(path) = self.output.as_deref() {
            let contents = match (output::extension(path).as_str(), self.long) {
                ("npy", false) => Contents::Npy,
                ("csv" | "", false) => Contents::SquareCsv,
                ("csv" | "", true) => Contents::LongCsv,
                ("npy", true) => bail!("--long is for CSV, and {} is a .npy file", path.display()),
                _ => bail!("-o {}: the name must end in .npy or .csv", path.display()),
            };
            files.push((contents, path));
        }
        if let Some(path) = self.predecessors.as_deref() {
            ensure!(
                output::extension(path) != "csv",
                "--predecessors {}: they are written as .npy only",
                path.display()
            );
            files.push((Contents::Predecessors, path));
        }
        files.extend(self.labels.as_deref().map(|path| (Contents::Labels, path)));
        if let Some(path) = self.plot.as_deref() {
            let contents = match output::extension(path).as_str() {
                "svg" | "" => Contents::Svg,
                "png" => Contents::Png,
                _ => bail!("--plot {}: the name must end in .svg or .png", path.display()),
            };
            files.push((contents, path));
        }
        Ok(files)
    }
}
