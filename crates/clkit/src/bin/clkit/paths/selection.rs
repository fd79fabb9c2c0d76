//! The nodes that the user has named: origins, destinations and ends-only nodes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cl_graph_files::Names;
use cl_paths::Query;

use crate::reading::Flags;
use crate::terminal::{self, counted};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Choosing nodes")]
pub(crate) struct SelectionArgs {
    /// Start only from this node; repeat it for more, or give a range such as 1..200
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    from: Vec<String>,

    /// End only at this node; repeat it for more, or give a range
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    to: Vec<String>,

    /// Origins from a file, one a line
    #[arg(long, value_name = "FILE")]
    from_file: Option<PathBuf>,

    /// Destinations from a file, one a line
    #[arg(long, value_name = "FILE")]
    to_file: Option<PathBuf>,

    /// Routes may start or end at this node, or range of nodes, but not pass through it; repeat it for more
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    ends_only: Vec<String>,

    /// Ends-only nodes from a file, one a line
    #[arg(long, value_name = "FILE")]
    ends_only_file: Option<PathBuf>,
}

/// Matrix positions, in the order that the user gave them.
pub(crate) struct Selection {
    pub(super) origins: Vec<usize>,
    pub(super) destinations: Vec<usize>,
    pub(super) ends_only: Vec<usize>,
    pub(super) chooses_origins: bool,
    pub(super) chooses_destinations: bool,
}

impl SelectionArgs {
    /// The lists that will be read.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.from_file, &self.to_file, &self.ends_only_file].into_iter().flatten().map(PathBuf::as_path)
    }

    pub(crate) fn resolve(&self, names: &Names, reading: &Flags) -> Result<Selection> {
        let nodes = |flag: &str, listed: &[String], file: Option<&Path>| {
            let listed = listed.iter().map(|name| name_or_range(names, name));
            let mut nodes = listed.collect::<Result<Vec<_>>>().with_context(|| flag.to_owned())?.concat();
            if let Some(path) = file {
                nodes.extend(reading.read_list(names, path)?);
            }
            anyhow::Ok(nodes)
        };
        let origins = nodes("--from", &self.from, self.from_file.as_deref())?;
        let destinations = nodes("--to", &self.to, self.to_file.as_deref())?;
        let or_all = |nodes: Vec<usize>| if nodes.is_empty() { (0..names.count()).collect() } else { nodes };
        Ok(Selection {
            ends_only: nodes("--ends-only", &self.ends_only, self.ends_only_file.as_deref())?,
            chooses_origins: !origins.is_empty(),
            chooses_destinations: !destinations.is_empty(),
            origins: or_all(origins),
            destinations: or_all(destinations),
        })
    }
}

impl Selection {
    /// From every node to every node.
    pub(crate) fn all(nodes: usize) -> Self {
        let (origins, destinations) = ((0..nodes).collect(), (0..nodes).collect());
        Self { origins, destinations, ends_only: Vec::new(), chooses_origins: false, chooses_destinations: false }
    }

    /// The size of its table.
    pub(crate) fn cells(&self) -> usize {
        self.origins.len().saturating_mul(self.destinations.len())
    }

    /// Whether any origin or destination was named.
    pub(crate) fn is_chosen(&self) -> bool {
        self.chooses_origins || self.chooses_destinations
    }

    pub(super) fn narrow<'a>(&'a self, query: Query<'a>) -> Query<'a> {
        let query = if self.chooses_origins { query.with_sources(&self.origins) } else { query };
        if self.chooses_destinations { query.with_targets(&self.destinations) } else { query }
    }

    /// The chosen pairs of two different nodes.
    pub(super) fn pairs(&self, nodes: usize) -> u64 {
        let mut columns = vec![0; nodes];
        self.destinations.iter().for_each(|&node| columns[node] += 1);
        self.origins.iter().map(|&node| self.destinations.len() as u64 - columns[node]).sum()
    }
}

/// The node of this name, or else the nodes whose names are the whole numbers of a range, in rising order.
fn name_or_range(names: &Names, text: &str) -> Result<Vec<usize>> {
    let ends = text.split_once("..").filter(|_| names.position(text).is_none());
    let numbers = ends.and_then(|(first, last)| first.trim().parse::<i64>().ok().zip(last.trim().parse::<i64>().ok()));
    let (Some((first_name, last_name)), Some((first, last))) = (ends, numbers) else {
        return Ok(vec![names.find(text)?]);
    };
    ensure!(first <= last, "the range {text} is empty; write {last}..{first}");
    for end in [first_name, last_name] {
        names.find(end).with_context(|| format!("the range {text}"))?;
    }

    let in_range =
        |node: usize| Some((names.get(node).parse().ok().filter(|number| (first..=last).contains(number))?, node));
    let mut found: Vec<(i64, usize)> = (0..names.count()).filter_map(in_range).collect();
    found.sort_unstable();
    if found.len() as u64 <= last.abs_diff(first) {
        terminal::note(format_args!("note: the range {text} has {}", counted(found.len(), "node")));
    }
    Ok(found.into_iter().map(|(_, node)| node).collect())
}
