//! The readers, through the public API.

mod advice;
mod edge_lists;
mod graphml;
mod mangled;
mod numbered;
mod other_formats;
mod sparse;
mod support;
mod tables;
mod tntp;
