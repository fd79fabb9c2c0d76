//! The files that `clkit apsp` writes, by their flags and extensions.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use cl_npy::Dtype;

use super::{QuestionArgs, Selection, Solver};
use crate::output::{self, Output};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Writing")]
#[command(group = clap::ArgGroup::new("tables").multiple(true).args(["output", "along_output"]))]
pub(crate) struct Files {
    /// Write the answer as .csv or .npy; - is CSV on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the sums of --along in the same way; give one for each such column
    #[arg(long, value_name = "FILE", requires = "along")]
    along_output: Vec<PathBuf>,

    /// Write a table as a row for each pair; with --limit, only the pairs in reach
    #[arg(long, requires = "tables")]
    long: bool,

    /// Write the node before the last on each route, as i32 matrix positions with -9999 for none
    #[arg(long, value_name = "FILE.npy")]
    predecessors: Option<PathBuf>,

    /// Write each origin's count, sum and largest distance, without holding a table
    #[arg(long, value_name = "FILE.csv")]
    statistics: Option<PathBuf>,

    /// Write each destination's nearest origin, and its distance
    #[arg(long, value_name = "FILE.csv")]
    nearest: Option<PathBuf>,

    /// Write this many nearest origins for each destination
    #[arg(short, long, value_name = "COUNT", requires = "nearest")]
    k: Option<NonZeroUsize>,

    /// Write how many shortest routes use each edge; routes that tie each count for a share
    #[arg(long, value_name = "FILE")]
    betweenness: Option<PathBuf>,

    /// Write how many pass through each node
    #[arg(long, value_name = "FILE")]
    node_betweenness: Option<PathBuf>,

    /// Write each node's closeness; the file also has its harmonic centrality
    #[arg(long, value_name = "FILE")]
    closeness: Option<PathBuf>,

    /// Write the trips of --loads that have no route, which are otherwise an error
    #[arg(long, value_name = "FILE.csv", requires = "loads")]
    unrouted: Option<PathBuf>,

    /// Write a row for each edge of each route of --pairs or --route, with the edge's number
    #[arg(long, value_name = "FILE.csv")]
    route_edges: Option<PathBuf>,

    /// Write the nodes' names, one a line, in matrix order
    #[arg(long, value_name = "FILE.txt")]
    labels: Option<PathBuf>,

    /// Draw the table as a heat map; .svg has names and a legend, and .png the cells alone
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Npy,
    SquareCsv,
    LongCsv,
    /// A long CSV without the pairs that are out of reach.
    InReach,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Contents {
    Distances(Layout),
    /// The sums of one of the `--along` columns.
    Along(usize, Layout),
    Predecessors,
    /// The answer to a question that replaces the table.
    Answer,
    RouteEdges,
    Unrouted,
    EdgeBetweenness,
    NodeBetweenness,
    Closeness,
    Statistics,
    Nearest,
    Labels,
    Svg,
    Png,
}

impl Contents {
    /// Whether it is made from the table's blocks.
    pub(super) fn needs_table(self) -> bool {
        matches!(self, Self::Distances(_) | Self::Along(..) | Self::Predecessors | Self::Svg | Self::Png)
            && self != Self::Distances(Layout::InReach)
    }

    pub(super) fn is_along(self) -> bool {
        matches!(self, Self::Along(..))
    }

    pub(super) fn is_plot(self) -> bool {
        matches!(self, Self::Svg | Self::Png)
    }

    pub(super) fn is_centrality(self) -> bool {
        matches!(self, Self::EdgeBetweenness | Self::NodeBetweenness | Self::Closeness)
    }
}

/// Open files, which take their places together at the end.
pub(crate) struct Outputs {
    pub(super) files: Vec<(Contents, Output)>,
    pub(crate) uses_standard_output: bool,
}

impl Outputs {
    pub(super) fn any(&self, wanted: impl Fn(Contents) -> bool) -> bool {
        self.files.iter().any(|&(contents, _)| wanted(contents))
    }

    pub(super) fn has(&self, wanted: Contents) -> bool {
        self.any(|contents| contents == wanted)
    }

    pub(super) fn get(&mut self, wanted: Contents) -> Option<&mut Output> {
        self.files.iter_mut().find(|(contents, _)| *contents == wanted).map(|(_, output)| output)
    }

    /// Has `write` fill the file with these contents, if one was asked for.
    pub(super) fn write(&mut self, wanted: Contents, write: impl FnOnce(&mut Output) -> Result<()>) -> Result<()> {
        self.get(wanted).map_or(Ok(()), write)
    }

    /// Whether any file holds distances, or something made from them.
    pub(super) fn has_answers(&self) -> bool {
        self.any(|contents| !matches!(contents, Contents::Labels | Contents::RouteEdges))
    }

    /// Refuses tables that their disks cannot hold, before they are solved.
    pub(super) fn ensure_room(&self, solver: &Solver<'_>, selection: &Selection) -> Result<()> {
        let (rows, columns) = (selection.origins.len(), selection.destinations.len());
        let name_bytes =
            |nodes: &[usize]| nodes.iter().map(|&node| solver.graph.names().get(node).len()).sum::<usize>();
        // In text, a number has at least one digit, and every cell has a separator.
        let table_row_bytes = |layout, binary: Dtype| match layout {
            Layout::Npy => columns * binary.size(),
            Layout::SquareCsv => columns * 2,
            Layout::InReach => 0,
            Layout::LongCsv => {
                columns * (name_bytes(&selection.origins) / rows.max(1) + 4) + name_bytes(&selection.destinations)
            }
        };
        let row_bytes = |contents| match contents {
            Contents::Distances(layout) => table_row_bytes(layout, solver.written_dtype()),
            Contents::Along(_, layout) => table_row_bytes(layout, Dtype::F64),
            Contents::Predecessors => solver.nodes() * size_of::<i32>(),
            _ => 0,
        };
        Output::ensure_room(
            self.files.iter().map(|(contents, output)| (output, row_bytes(*contents) as u64)),
            rows as u64,
        )
    }

    pub(super) fn commit(self) -> Result<()> {
        Output::commit_all(self.files.into_iter().map(|(_, output)| output))
    }
}

/// What the other flags say of the files.
#[derive(Clone, Copy)]
pub(crate) struct Asked<'a> {
    pub(crate) questions: &'a QuestionArgs,
    pub(crate) has_limit: bool,
    pub(crate) json: bool,
}

impl Files {
    /// How many origins `--nearest` gives each destination.
    pub(crate) fn nearest_count(&self) -> usize {
        self.k.map_or(1, NonZeroUsize::get)
    }

    /// Refuses files for `--along` that are not one for each of its `columns`.
    pub(crate) fn ensure_along_columns(&self, columns: usize) -> Result<()> {
        let files = self.along_output.len();
        ensure!(files == 0 || files == columns, "give one --along-output for each --along: {columns}, not {files}");
        Ok(())
    }

    /// Starts every file, so that a wrong path is reported before any work. None may be one of the `inputs`.
    pub(crate) fn open(&self, asked: Asked<'_>, inputs: &[&Path]) -> Result<Outputs> {
        let files = self.list(asked)?;
        let has_dash = files.iter().any(|(_, path)| output::is_standard_stream(path));
        ensure!(!(has_dash && asked.json), "--json and a file named - cannot share standard output");
        files.iter().try_for_each(|(_, path)| output::ensure_apart(path, inputs.iter().copied()))?;
        let outputs = Output::create_all(files.iter().map(|&(_, path)| path))?;
        Ok(Outputs {
            uses_standard_output: files.iter().any(|(_, path)| output::is_standard_output(path)),
            files: files.iter().map(|&(contents, _)| contents).zip(outputs).collect(),
        })
    }

    /// The file of the question's own answer. A list of rows goes to standard output if nothing else would show it.
    fn answer(&self, asked: Asked<'_>) -> Result<Option<(Contents, &Path)>> {
        let path = match (self.output.as_deref(), asked.questions.flag()) {
            (Some(path), _) => path,
            (None, None) => return Ok(None),
            (None, _) if asked.questions.pairs.is_some() && (asked.json || self.route_edges.is_some()) => {
                return Ok(None);
            }
            (None, Some(flag)) if asked.json => bail!("{flag} with --json needs -o FILE"),
            (None, Some(_)) => Path::new("-"),
        };
        let layout = self.layout("-o", path, asked)?;
        Ok(Some((if asked.questions.flag().is_some() { Contents::Answer } else { Contents::Distances(layout) }, path)))
    }

    fn list(&self, asked: Asked<'_>) -> Result<Vec<(Contents, &Path)>> {
        let mut files = Vec::from_iter(self.answer(asked)?);
        for (column, path) in self.along_output.iter().enumerate() {
            files.push((Contents::Along(column, self.layout("--along-output", path, asked)?), path));
        }
        for (flag, path, contents, extensions) in [
            ("--predecessors", &self.predecessors, Contents::Predecessors, &["npy"][..]),
            ("--statistics", &self.statistics, Contents::Statistics, &["csv", "txt"]),
            ("--nearest", &self.nearest, Contents::Nearest, &["csv", "txt"]),
            ("--route-edges", &self.route_edges, Contents::RouteEdges, &["csv", "txt"]),
            ("--labels", &self.labels, Contents::Labels, &["txt", "csv"]),
            ("--unrouted", &self.unrouted, Contents::Unrouted, &["csv", "txt"]),
            ("--betweenness", &self.betweenness, Contents::EdgeBetweenness, &["csv", "txt", "npy"]),
            ("--node-betweenness", &self.node_betweenness, Contents::NodeBetweenness, &["csv", "txt", "npy"]),
            ("--closeness", &self.closeness, Contents::Closeness, &["csv", "txt", "npy"]),
        ] {
            if let Some(path) = path.as_deref() {
                output::ensure_extension(flag, path, extensions)?;
                files.push((contents, path));
            }
        }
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

    fn layout(&self, flag: &str, path: &Path, asked: Asked<'_>) -> Result<Layout> {
        Ok(match (output::extension(path).as_str(), self.long) {
            ("npy", false) => Layout::Npy,
            ("csv" | "", false) => Layout::SquareCsv,
            ("csv" | "", true) if asked.has_limit => Layout::InReach,
            ("csv" | "", true) => Layout::LongCsv,
            ("npy", true) => bail!("--long is for CSV, and {} is a .npy file", path.display()),
            _ => bail!("{flag} {}: the name must end in .npy or .csv", path.display()),
        })
    }
}
