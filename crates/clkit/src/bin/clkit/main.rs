//! The `clkit` command. Each subcommand has a file in `commands`.

#![forbid(unsafe_code)]

mod bench_chart;
mod commands;
mod device;
mod error_plot;
mod exit;
mod isolation;
mod npy;
mod output;
mod paths;
mod picture;
mod reading;
mod spreadsheet;
mod terminal;

fn main() -> std::process::ExitCode {
    commands::Cli::from_arguments().run().unwrap_or_else(|error| exit::report(&error))
}
