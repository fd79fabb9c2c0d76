//! The transform on the host's own cores, with no driver.
//!
//! A [`job`] is cut into [`passes`] over memory, and those into tiles that fit a core's cache. A [`tile`] goes through
//! the [`butterflies`] and the [`multiplication`] by the factor. Only the [`kernels`] under those know the processor.

mod ahead;
mod butterflies;
pub(crate) mod codes;
mod job;
mod kernels;
mod multiplication;
mod passes;
pub(crate) mod plan;
mod product;
mod real;
mod reorder;
mod scaling;
mod side;
mod signs;
mod sweep;
#[cfg(test)]
mod tests;
mod tile;
mod vector;
