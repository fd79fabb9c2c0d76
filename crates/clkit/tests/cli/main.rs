//! Runs the `clkit` binary as a user would. One module a command.

mod add;
mod apsp;
mod apsp_outputs;
mod bench;
mod check;
mod compare;
mod completions;
mod devices;
mod edge_lists;
mod faulty_driver;
mod fwht;
mod graph_formats;
mod help;
mod mangled;
mod memory;
mod npy;
mod real_files;
mod support;
mod transpose;
