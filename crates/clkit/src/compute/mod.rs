//! The array algorithms, for element types and shapes that are known only at run time.
//!
//! ```
//! use clkit::compute::{Dtype, Hadamard, OperandMut, Processor};
//!
//! let processor = Processor::new(clkit::cl_core::Queue::new()?);
//! let mut image = [1.0f32, 2.0, 3.0, 4.0];
//! let data = OperandMut::on_host(Dtype::F32, &[2, 2], bytemuck::cast_slice_mut(&mut image))?;
//! processor.fwht_in_place(&Hadamard::new().with_axes(&[0, 1]), data)?;
//! assert_eq!(image, [10.0, -2.0, -4.0, 0.0]);
//! # Ok::<(), clkit::compute::Error>(())
//! ```

mod add;
mod error;
mod fwht;
mod hadamard;
mod operand;
mod processor;
mod transpose;

pub use add::check_addition;
pub use cl_npy::Dtype;
pub use error::{Error, Result};
pub use hadamard::{Hadamard, factor_from, signs_from};
pub use operand::{Operand, OperandMut};
pub use processor::Processor;
pub use transpose::transposed_shape;
