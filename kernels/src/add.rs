//! Element-wise addition.

/// The sum of two elements and of two vectors, for every element type.
pub const ARITHMETIC: &str = include_str!("../add/arithmetic.cl");
/// One 16-byte vector a work-item.
pub const VECTORS: &str = include_str!("../add/vectors.cl");
/// One long block a work-item.
pub const BLOCKS: &str = include_str!("../add/blocks.cl");
/// One element a work-item.
pub const PLAIN: &str = include_str!("../add/plain.cl");
