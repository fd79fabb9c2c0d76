//! Reading a graph for the command: its flags, and the library's messages in terms of them.

mod flags;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use cl_graph_files::{Error, Graph, Names, Options, Remedy, Setting, read_nodes};
pub(crate) use flags::Flags;

use crate::{output, terminal};

impl Flags {
    /// Reads the graph at `path`, where `-` is standard input, and prints its notes.
    ///
    /// `wants_integers` says that the user asked to solve it in an integer type.
    pub(crate) fn read(&self, path: &Path, wants_integers: bool) -> Result<Graph> {
        let bar = terminal::progress_bar("reading", 1);
        let options = self.options().with_integers(wants_integers).with_progress(move |done, total| {
            bar.set_length(total);
            bar.set_position(done);
        });
        let graph = if output::is_standard_stream(path) {
            cl_graph_files::read_from(io::stdin().lock(), &options)
        } else {
            cl_graph_files::read(path, &options)
        };
        // This clears the progress bar.
        drop(options);
        let graph = graph.map_err(|error| in_file(path, &error))?;
        graph.notes().iter().for_each(terminal::note);
        Ok(graph)
    }

    /// The positions of the nodes that a file names, one a line; `-` is standard input.
    pub(crate) fn read_list(&self, names: &Names, path: &Path) -> Result<Vec<usize>> {
        self.read_with(path, |file, options| read_nodes(file, names, options))
    }

    /// Reads a file that goes with the graph; `-` is standard input.
    pub(crate) fn read_with<T>(
        &self,
        path: &Path,
        read: impl FnOnce(&mut dyn Read, &Options) -> Result<T, Error>,
    ) -> Result<T> {
        let contents = if output::is_standard_stream(path) {
            read(&mut io::stdin().lock(), &self.options())
        } else {
            read(&mut File::open(path).with_context(|| path.display().to_string())?, &self.options())
        };
        contents.map_err(|error| in_file(path, &error))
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
    anyhow!("{name}: {}{}", error.describe(as_flag), where_files_differ(error))
}

/// The way out if a flag that the error advises would spoil another of the command's files.
fn where_files_differ(error: &Error) -> &'static str {
    match error.remedies().iter().flat_map(Remedy::settings).next() {
        Some(Setting::Decimal(_)) => {
            "; that applies to every file, so if another has the other mark, rewrite these numbers instead, as in 1200 \
             or 1.2"
        }
        Some(Setting::Encoding(_)) => {
            "; that applies to every file, so if another differs, save them all as UTF-8 instead"
        }
        _ => "",
    }
}
