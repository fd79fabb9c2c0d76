//! Arrays whose element type is known only at run time, NumPy's `.npy` files, and the memory that there is for them.
//!
//! This crate is internal to `cl-graph-files` and `clkit`, and may change in any release.

#![forbid(unsafe_code)]

mod array;
mod error;
mod fortran;
mod header;
pub mod memory;
mod read;

pub use array::{Array, Dtype, Shape};
pub use error::{Error, Result};
pub use header::{ByteCode, Header, MAGIC, write_header};
pub use read::{read_elements, read_from};
