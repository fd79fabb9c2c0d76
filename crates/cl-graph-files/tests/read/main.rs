//! The readers, through the public API.

mod advice;
mod demand;
mod directions;
mod edge_lists;
mod graphml;
mod mangled;
mod names;
mod node_lists;
mod numbered;
mod other_formats;
mod rows;
mod sparse;
mod support;
mod tables;
mod tntp;
