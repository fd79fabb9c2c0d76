//! The origins and destinations that outputs cover.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cl_graph_files::Names;

use crate::reading::Flags;

#[derive(Debug, clap::Args)]
#[group(id = "selection", requires = "matrices")]
pub(crate) struct SelectionArgs {
    /// Write and plot only this origin; repeat it for more
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    from: Vec<String>,

    /// Write and plot only this destination; repeat it for more
    #[arg(long, value_name = "NODE", allow_negative_numbers = true)]
    to: Vec<String>,

    /// Origins from a file, one a line
    #[arg(long, value_name = "FILE")]
    from_file: Option<PathBuf>,

    /// Destinations from a file, one a line
    #[arg(long, value_name = "FILE")]
    to_file: Option<PathBuf>,
}

/// Matrix positions, in the order that the user gave them.
pub(crate) struct Selection {
    pub(super) origins: Vec<usize>,
    pub(super) destinations: Vec<usize>,
}

impl SelectionArgs {
    pub(crate) fn resolve(&self, names: &Names, reading: &Flags) -> Result<Selection> {
        let nodes = |flag: &str, listed: &[String], file: &Option<PathBuf>| {
            let listed = listed.iter().map(|name| names.find(name));
            let mut nodes = listed.collect::<Result<Vec<_>, _>>().with_context(|| flag.to_owned())?;
            if let Some(path) = file {
                nodes.extend(reading.read_list(names, path)?);
            }
            anyhow::Ok(if nodes.is_empty() { (0..names.count()).collect() } else { nodes })
        };
        Ok(Selection {
            origins: nodes("--from", &self.from, &self.from_file)?,
            destinations: nodes("--to", &self.to, &self.to_file)?,
        })
    }
}
