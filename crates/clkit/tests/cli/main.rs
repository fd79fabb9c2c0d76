//! Runs the `clkit` binary as a user would. One module a command.

mod apsp;
mod bench;
mod check;
mod compare;
mod completions;
mod devices;
mod faulty_driver;
mod fwht;
mod help;
mod npy;
mod support;
