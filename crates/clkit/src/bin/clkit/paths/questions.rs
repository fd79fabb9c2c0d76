//! The flags that ask for something other than a table, or that change the network before it is asked.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cl_graph_files::{Graph, Names, NodeValues, Trips, read_demand, read_pairs, read_values};
use cl_paths::Decay;
use clap::ValueEnum;

use crate::reading::Flags;

/// These ask about the table of the chosen nodes, which each of the questions here replaces.
const TABLE_FLAGS: [&str; 10] = [
    "along_output",
    "predecessors",
    "statistics",
    "nearest",
    "plot",
    "summary",
    "route",
    "betweenness",
    "node_betweenness",
    "closeness",
];
const CHOICE_FLAGS: [&str; 4] = ["from", "to", "from_file", "to_file"];

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Questions in place of the table")]
pub(crate) struct QuestionArgs {
    /// Find the distance of each listed pair; each row is an origin and a destination
    #[arg(long, value_name = "FILE", conflicts_with_all = TABLE_FLAGS.iter().chain(&CHOICE_FLAGS))]
    pub(super) pairs: Option<PathBuf>,

    /// Sum the values that each origin reaches; each row is a node and its values, such as jobs
    #[arg(long, value_name = "FILE", conflicts_with_all = TABLE_FLAGS.iter().chain(&["pairs", "along", "long"]))]
    accessibility: Option<PathBuf>,

    /// Weigh a value by 1 - distance / limit, or by exp(-rate x distance)
    #[arg(long, value_enum, requires = "accessibility")]
    decay: Option<DecayArg>,

    /// The rate of the exponential decay
    #[arg(long, requires = "decay")]
    rate: Option<f64>,

    /// Find how many trips use each edge; the file has rows of origin, destination and amount, a table, or TNTP's trips
    #[arg(long, value_name = "DEMAND")]
    #[arg(conflicts_with_all = TABLE_FLAGS.iter().chain(&["pairs", "accessibility", "along", "long"]))]
    loads: Option<PathBuf>,

    /// Change some edges' costs first; each row is a source, a target and a cost, or inf to close the edge
    #[arg(long, value_name = "FILE", help_heading = "Changing the network")]
    costs: Option<PathBuf>,

    /// Turn every edge round, to measure travel towards the origins
    #[arg(long, help_heading = "Changing the network", conflicts_with_all = ["loads", "betweenness", "node_betweenness"])]
    reversed: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DecayArg {
    Linear,
    Exponential,
}

/// What `-o` gets the answer to.
pub(crate) enum Question {
    Table,
    Pairs(Vec<[usize; 2]>),
    Accessibility(NodeValues, Decay),
    Loads(Trips),
}

impl QuestionArgs {
    /// The files that will be read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.pairs, &self.accessibility, &self.loads, &self.costs].into_iter().flatten().map(PathBuf::as_path)
    }

    /// The flag of the question that replaces the table, if one does.
    pub(super) fn flag(&self) -> Option<&'static str> {
        let flags = [("--pairs", &self.pairs), ("--accessibility", &self.accessibility), ("--loads", &self.loads)];
        flags.into_iter().find_map(|(flag, file)| file.is_some().then_some(flag))
    }

    /// Reads the question's file.
    pub(crate) fn read(&self, names: &Names, reading: &Flags, has_limit: bool) -> Result<Question> {
        Ok(if let Some(path) = &self.pairs {
            Question::Pairs(reading.read_with(path, |file, options| read_pairs(file, names, options))?)
        } else if let Some(path) = &self.accessibility {
            let decay = self.decay(has_limit)?;
            Question::Accessibility(reading.read_with(path, |file, options| read_values(file, names, options))?, decay)
        } else if let Some(path) = &self.loads {
            Question::Loads(reading.read_with(path, |file, options| read_demand(file, names, options))?)
        } else {
            Question::Table
        })
    }

    fn decay(&self, has_limit: bool) -> Result<Decay> {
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
