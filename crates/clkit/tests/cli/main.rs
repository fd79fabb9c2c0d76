//! Runs the `clkit` binary as a user would. One module a command.

mod add;
mod apsp;
mod apsp_loads;
mod apsp_outputs;
mod apsp_questions;
mod apsp_solving;
mod bench;
mod check;
mod compare;
mod completions;
mod devices;
mod docs;
mod faulty_driver;
mod fwht;
mod help;
mod memory;
mod npy;
mod outputs;
mod pretend_card;
mod reading;
mod real_files;
mod support;
mod transpose;
