//! Launching the same kernels through NVIDIA's CUDA driver, on the caller's own memory and stream.
//!
//! NVIDIA's OpenCL cannot see CUDA's memory, but it compiles a program to PTX, which CUDA can load. So no toolkit is
//! needed, and the driver's library is opened only when a [`Card`] is. The PTX is kept on disk, so that a later process
//! does not start OpenCL at all.
//!
//! Each algorithm crate has a `CudaPlan` that takes a [`Stream`]:
//!
//! ```no_run
//! use cl_core::cuda::{Card, Memory, Stream};
//!
//! let stream = Stream::default_of(Card::open(0)?);
//! let mut memory = Memory::new(stream.card(), 4096)?;
//! memory.write(0, &[1.0f32; 1024])?;
//! println!("{} has the data at {:#x}", stream.card().name(), memory.address());
//! # Ok::<(), cl_core::Error>(())
//! ```

mod cache;
mod call;
mod card;
mod compiler;
mod driver;
mod loader;
mod memory;
mod ptx;
mod stream;
mod survey;

pub use call::{Call, Span};
pub use card::Card;
pub use loader::{Function, Loader, Table};
pub use memory::Memory;
pub use stream::Stream;
pub use survey::unusable_cards;
