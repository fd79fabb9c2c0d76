//! The OpenCL calls that this crate makes, each failing with its status code.
//!
//! They are not `opencl3`'s, which can only go through a loader: a container often has NVIDIA's driver and no loader.

mod calls;
mod library;
mod query;

pub(crate) use calls::*;
pub(crate) use library::{NO_LOADER, choosing_variable, platforms, unregistered_nvidia};
pub(crate) use query::*;
