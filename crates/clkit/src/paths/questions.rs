//! The flags that ask for something other than a table, or that change the network before it is asked.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cl_graph_files::Graph;
use cl_paths::Decay;
use clap::ValueEnum;

use crate::reading::Flags;

const TABLE_FLAGS: [&str; 7] = ["along_output", "predecessors", "statistics", "nearest", "plot", "summary", "route"];
const CHOICE_FLAGS: [&str; 4] = ["from", "to", "from_file", "to_file"];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Other questions")]
pub(crate) struct QuestionArgs {
    /// Find the distance of each row's origin and destination, in place of a table
    #[arg(long, value_name = "FILE", conflicts_with_all = TABLE_FLAGS.iter().chain(&CHOICE_FLAGS))]
    pub(crate) pairs: Option<PathBuf>,

    /// Sum the values, such as jobs, that each origin reaches; each row is a node and its values
    #[arg(long, value_name = "FILE", conflicts_with_all = TABLE_FLAGS.iter().chain(&["pairs", "along", "long"]))]
    pub(crate) accessibility: Option<PathBuf>,

    /// How a value counts for less with distance [default: in full, up to --limit]
    #[arg(long, value_enum, requires = "accessibility")]
    decay: Option<DecayArg>,

    /// The rate of the exponential decay
    #[arg(long, requires = "decay")]
    rate: Option<f64>,

    /// Write this many nearest origins for each destination
    #[arg(short, long, value_name = "COUNT", requires = "nearest")]
    pub(crate) k: Option<NonZeroUsize>,

    /// Change some edges' costs first; each row is a source, a target and a cost, or inf to close the edge
    #[arg(long, value_name = "FILE")]
    costs: Option<PathBuf>,

    /// Turn every edge round, to measure travel towards the origins
    #[arg(long)]
    reversed: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DecayArg {
    /// 1 - distance / limit
    Linear,
    /// exp(-rate x distance)
    Exponential,
}

/// What `-o` gets.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    Table,
    Pairs,
    Accessibility,
}

impl QuestionArgs {
    /// The files that will be read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.pairs, &self.accessibility, &self.costs].into_iter().flatten().map(PathBuf::as_path)
    }

    pub(crate) fn question(&self) -> Question {
        match (&self.pairs, &self.accessibility) {
            (Some(_), _) => Question::Pairs,
            (_, Some(_)) => Question::Accessibility,
            _ => Question::Table,
        }
    }

    pub(crate) fn decay(&self, has_limit: bool) -> Result<Decay> {
        Ok(match (self.decay, self.rate) {
            (None, _) => Decay::None,
            (Some(DecayArg::Linear), None) if has_limit => Decay::Linear,
            (Some(DecayArg::Linear), None) => bail!("--decay linear needs --limit, the distance at which it reaches 0"),
            (Some(DecayArg::Linear), Some(_)) => bail!("--rate is for --decay exponential"),
            (Some(DecayArg::Exponential), Some(rate)) => Decay::Exponential(rate),
            (Some(DecayArg::Exponential), None) => bail!("--decay exponential needs --rate"),
        })
    }

    /// The graph with its new costs, which name edges as its file does, and then reversed.
    pub(crate) fn changed(&self, mut graph: Graph, reading: &Flags) -> Result<Graph> {
        if let Some(path) = &self.costs {
            graph = reading.read_with(path, |file, options| graph.with_costs_from(file, options))?;
        }
        Ok(if self.reversed { graph.reversed()? } else { graph })
    }
}
