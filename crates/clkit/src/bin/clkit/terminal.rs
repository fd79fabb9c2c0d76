//! Results on standard output; notes and progress on standard error. Unlike `println!`, nothing here panics on a
//! closed pipe.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// The version of the JSON that the commands print.
const SCHEMA: u32 = 1;

/// Prints a result and a newline. A closed pipe is no error, so the command still exits with its verdict.
pub(crate) fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints a struct or a map as a JSON object, with `"schema": 1` added as its first key.
pub(crate) fn print_json(object: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        object: &'a T,
    }
    print(serde_json::to_string_pretty(&Versioned { schema: SCHEMA, object })?)
}

/// Prints a line on standard error.
pub(crate) fn note(text: impl Display) {
    // There is nowhere left to report that standard error is closed.
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// A bar with the time remaining. It is drawn only when standard error is a terminal, and cleared when dropped.
pub(crate) fn progress_bar(message: impl Into<String>, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left").expect("a valid template");
    ProgressBar::new(steps).with_style(style).with_message(message.into()).with_finish(ProgressFinish::AndClear)
}

/// A count and its noun: `1 node`, `2 nodes`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
