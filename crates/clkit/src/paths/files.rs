//! The files that `clkit apsp` writes, by their flags and extensions.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::{Question, Selection, Solver};
use crate::array::Dtype;
use crate::output::{self, Output};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Writing")]
#[command(group = clap::ArgGroup::new("tables").multiple(true).args(["output", "along_output"]))]
pub(crate) struct Files {
    /// Write the distances as .npy or .csv; - is CSV on standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Write the sums of --along in the same way; give one for each such column
    #[arg(long, value_name = "FILE", requires = "along")]
    along_output: Vec<PathBuf>,

    /// Write the CSV as rows of origin, destination and cost; with --limit, only the pairs in reach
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

    /// Write a row for each edge of each route of --pairs or --route, with the edge's number
    #[arg(long, value_name = "FILE.csv")]
    route_edges: Option<PathBuf>,

    /// Write the nodes' names, one a line, in matrix order
    #[arg(long, value_name = "FILE.txt")]
    labels: Option<PathBuf>,

    /// Draw the distances as a heat map: .svg with names and a legend, or .png with the cells alone
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    Npy,
    SquareCsv,
    LongCsv,
    /// A long CSV without the pairs that are out of reach.
    InReach,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Contents {
    Distances(Layout),
    /// The sums of one of the `--along` columns.
    Along(usize, Layout),
    Predecessors,
    PairsAsCsv,
    PairsAsNpy,
    RouteEdges,
    AccessibilityAsCsv,
    AccessibilityAsNpy,
    Statistics,
    Nearest,
    Labels,
    LabelsAsCsv,
    Svg,
    Png,
}

impl Contents {
    /// Whether it is made from the table's blocks.
    pub(crate) fn needs_table(self) -> bool {
        matches!(self, Self::Distances(_) | Self::Along(..) | Self::Predecessors | Self::Svg | Self::Png)
            && self != Self::Distances(Layout::InReach)
    }

    pub(crate) fn is_along(self) -> bool {
        matches!(self, Self::Along(..))
    }

    /// Whether it is an array, which has no names for its nodes.
    pub(crate) fn is_array(self) -> bool {
        matches!(self, Self::Distances(Layout::Npy) | Self::Along(_, Layout::Npy) | Self::Predecessors)
    }
}

/// Open files, which take their places together at the end.
pub(crate) struct Outputs {
    pub(super) files: Vec<(Contents, Output)>,
    pub(crate) uses_standard_output: bool,
}

impl Outputs {
    pub(crate) fn any(&self, wanted: impl Fn(Contents) -> bool) -> bool {
        self.files.iter().any(|&(contents, _)| wanted(contents))
    }

    pub(crate) fn has(&self, wanted: Contents) -> bool {
        self.any(|contents| contents == wanted)
    }

    /// Whether any file holds distances, or something made from them.
    pub(crate) fn has_answers(&self) -> bool {
        self.any(|contents| !matches!(contents, Contents::Labels | Contents::LabelsAsCsv | Contents::RouteEdges))
    }

    /// Refuses tables that their disks cannot hold, before they are solved.
    pub(crate) fn ensure_room(&self, solver: &Solver<'_>, selection: &Selection) -> Result<()> {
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

    pub(crate) fn commit(self) -> Result<()> {
        Output::commit_all(self.files.into_iter().map(|(_, output)| output))
    }
}

/// What the other flags say of the files.
#[derive(Clone, Copy)]
pub(crate) struct Asked {
    pub(crate) question: Question,
    pub(crate) has_limit: bool,
    pub(crate) json: bool,
}

impl Files {
    /// Refuses files for `--along` that are not one for each of its `columns`.
    pub(crate) fn ensure_along_columns(&self, columns: usize) -> Result<()> {
        let files = self.along_output.len();
        ensure!(files == 0 || files == columns, "give one --along-output for each --along: {columns}, not {files}");
        Ok(())
    }

    /// Starts every file, so that a wrong path is reported before any work. None may be one of the `inputs`.
    pub(crate) fn open(&self, asked: Asked, inputs: &[&Path]) -> Result<Outputs> {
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
    fn answer(&self, asked: Asked) -> Result<Option<(Contents, &Path)>> {
        let path = match (self.output.as_deref(), asked.question) {
            (Some(path), _) => path,
            (None, Question::Table) => return Ok(None),
            (None, Question::Pairs) if asked.json || self.route_edges.is_some() => return Ok(None),
            (None, Question::Accessibility) if asked.json => bail!("--accessibility with --json needs -o FILE"),
            (None, _) => Path::new("-"),
        };
        let contents = match (asked.question, self.layout("-o", path, asked)?) {
            (Question::Table, layout) => Contents::Distances(layout),
            (Question::Pairs, Layout::Npy) => Contents::PairsAsNpy,
            (Question::Pairs, _) => Contents::PairsAsCsv,
            (Question::Accessibility, Layout::Npy) => Contents::AccessibilityAsNpy,
            (Question::Accessibility, _) => Contents::AccessibilityAsCsv,
        };
        Ok(Some((contents, path)))
    }

    fn list(&self, asked: Asked) -> Result<Vec<(Contents, &Path)>> {
        let mut files = Vec::from_iter(self.answer(asked)?);
        for (column, path) in self.along_output.iter().enumerate() {
            files.push((Contents::Along(column, self.layout("--along-output", path, asked)?), path));
        }
        let is_csv = self.labels.as_deref().is_some_and(|path| output::extension(path) == "csv");
        let labels = if is_csv { Contents::LabelsAsCsv } else { Contents::Labels };
        for (flag, path, contents, extensions) in [
            ("--predecessors", &self.predecessors, Contents::Predecessors, &["npy"][..]),
            ("--statistics", &self.statistics, Contents::Statistics, &["csv", "txt"]),
            ("--nearest", &self.nearest, Contents::Nearest, &["csv", "txt"]),
            ("--route-edges", &self.route_edges, Contents::RouteEdges, &["csv", "txt"]),
            ("--labels", &self.labels, labels, &["txt", "csv"]),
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

    fn layout(&self, flag: &str, path: &Path, asked: Asked) -> Result<Layout> {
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
