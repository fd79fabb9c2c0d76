//! The array algorithms, for element types and shapes that are known only at run time.
//!
//! This is no API: it is what the command and the Python package share, and any release may change it.

mod add;
mod error;
mod fwht;
mod hadamard;
mod host_add;
mod host_transpose;
mod operand;
mod processor;
mod runner;
mod transpose;

pub use add::check_addition;
pub use cl_npy::Dtype;
pub use error::{Error, Result};
pub use hadamard::{Hadamard, Step, factor_from, padded_length, signs_from};
pub use operand::{Operand, OperandMut};
pub use processor::Processor;
pub use runner::Runner;
pub use transpose::transposed_shape;
