//! A second batch, with other kernels, types, shapes and data.

pub(super) mod conversion;
pub(super) mod product;
pub(super) mod reduction;
pub(super) mod scan;
pub(super) mod softmax;
pub(super) mod stencil;
