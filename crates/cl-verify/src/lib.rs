//! Compares a kernel's output with a reference, and says why it differs.
//!
//! ```
//! use cl_verify::{Tolerance, assert_close, compare, random, reference};
//!
//! let a = random::uniform(1, 1000, 0.0f32..123.0);
//! let b = random::uniform(2, 1000, 0.0f32..123.0);
//! let expected = reference::add(&a, &b)?;
//!
//! let mut actual: Vec<f32> = a.iter().zip(&b).map(|(a, b)| a + b).collect();
//! assert_close(&actual, &expected, Tolerance::default());
//!
//! actual[992..].fill(0.0);
//! let comparison = compare(&actual, &expected, Tolerance::default());
//! assert_eq!(comparison.mismatches(), 8);
//! let causes: Vec<_> = comparison.hints().iter().map(|hint| hint.cause.name()).collect();
//! assert_eq!(causes, ["unwritten", "tail"]);
//! println!("{comparison}");
//! # Ok::<(), cl_verify::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Compare two slices | [`compare`], [`assert_close`], [`Tolerance`] |
//! | Compare matrices, padded or not | [`compare_shaped`], [`assert_close_shaped`], [`Shape`] |
//! | Learn why they differ | [`Comparison`], [`Hint`], [`ErrorMap`] |
//! | Make seeded inputs | [`random`] |
//! | Catch missing and stray writes | [`guard`] |
//! | Compute the right answer | [`reference`](mod@reference) |
//! | Check shortest paths, whichever way ties fell | [`paths`] |
//!
//! Everything works on host slices, so the kernel may be OpenCL, CUDA or plain SIMD.

#![forbid(unsafe_code)]

mod compare;
mod error;
mod figures;
mod fp8;
mod graph;
pub mod guard;
mod hints;
mod index_set;
mod map;
pub mod paths;
pub mod random;
pub mod reference;
mod scalar;
mod scan;
mod shape;
mod tolerance;
mod value;

pub use compare::{Comparison, Difference, assert_close, assert_close_shaped, compare, compare_shaped};
pub use error::Error;
pub use fp8::{f8e4m3, f8e5m2};
pub use graph::{Graph, Weight};
pub use half::{bf16, f16};
pub use hints::{Cause, Hint};
pub use map::{ErrorMap, MapCell};
pub use scalar::{Scalar, convert};
pub use shape::Shape;
pub use tolerance::Tolerance;
pub use value::Value;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
