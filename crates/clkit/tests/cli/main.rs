//! Runs the `clkit` binary as a user would. One module a command.

mod apsp;
mod compare;
mod completions;
mod help;
mod npy;
mod support;
