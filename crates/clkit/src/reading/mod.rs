//! Reading a graph for the command: its flags, and the library's messages in terms of them.

mod flags;

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use cl_graph_files::{Error, Graph, Names, Setting};
pub(crate) use flags::Flags;

use crate::{output, terminal};

impl Flags {
    /// Reads the graph at `path`, where `-` is standard input, and prints its notes and warnings.
    ///
    /// `integer_limit` is the largest value of the integer type that the user asked for, which means "no edge".
    pub(crate) fn read(&self, path: &Path, integer_limit: Option<i64>) -> Result<Graph> {
        let bar = terminal::progress_bar("reading", 1);
        let mut options = self.options().with_progress(move |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        });
        if let Some(limit) = integer_limit {
            options = options.with_integer_limit(limit);
        }
        let graph = if output::is_standard_stream(path) {
            cl_graph_files::read_from(io::stdin().lock(), &options)
        } else {
            cl_graph_files::read(path, &options)
        };
        // This clears the progress bar.
        drop(options);
        let graph = graph.map_err(|error| in_file(path, &error))?;
        graph.notes().iter().for_each(terminal::note);
        graph.warnings().iter().for_each(|warning| terminal::note(format!("warning: {}", warning.describe(as_flag))));
        Ok(graph)
    }

    /// The positions of the nodes that a file names, one a line; `-` is standard input.
    pub(crate) fn read_list(&self, names: &Names, path: &Path) -> Result<Vec<usize>> {
        let nodes = if output::is_standard_stream(path) {
            names.read_list(io::stdin().lock(), &self.options())
        } else {
            names.read_list(File::open(path).with_context(|| path.display().to_string())?, &self.options())
        };
        nodes.map_err(|error| in_file(path, &error))
    }
}

/// Warns if the rows of an array, written with no names beside it, would be taken for the wrong nodes.
pub(crate) fn warn_of_node_order(names: &Names) {
    if names.are_unsorted_numbers() {
        terminal::note(format_args!(
            "warning: the array has the nodes in the file's order, {}, {} and so on, not by their numbers; pass \
             --sort-nodes to order them, or --labels to write their names",
            names.get(0),
            names.get(1)
        ));
    }
}

/// A setting as it is typed in a shell.
fn as_flag(setting: &Setting) -> String {
    let flag = format!("--{}", setting.name().replace('_', "-"));
    let is_bare = |character: char| character.is_alphanumeric() || "_-+.".contains(character);
    match setting.value() {
        None => flag,
        Some(value) if !value.is_empty() && value.chars().all(is_bare) => format!("{flag} {value}"),
        Some(value) => format!("{flag} '{}'", value.replace('\'', r"'\''")),
    }
}

fn in_file(path: &Path, error: &Error) -> anyhow::Error {
    let name = if output::is_standard_stream(path) { "standard input".to_owned() } else { path.display().to_string() };
    anyhow!("{name}: {}", error.describe(as_flag))
}
