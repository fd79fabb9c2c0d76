//! Matrix transposition.

/// The element type and the argument list of every kernel.
pub const COMMON: &str = include_str!("../transpose/common.cl");

/// Moving small elements several at a time, on a GPU.
pub const WORDS: &str = include_str!("../transpose/words.cl");
/// A tile of fixed shape in local memory.
pub const TILE: &str = include_str!("../transpose/tile.cl");
/// A tile a group.
pub const TILES: &str = include_str!("../transpose/tiles.cl");
/// Two mirrored tiles a group, in place.
pub const TILE_PAIRS: &str = include_str!("../transpose/tile_pairs.cl");

/// A flat run of short rows in local memory.
pub const RUN: &str = include_str!("../transpose/run.cl");
/// A run of input rows a group.
pub const FEW_COLUMNS: &str = include_str!("../transpose/few_columns.cl");
/// A run of output rows a group.
pub const FEW_ROWS: &str = include_str!("../transpose/few_rows.cl");
/// A run of whole matrices a group.
pub const SMALL_MATRICES: &str = include_str!("../transpose/small_matrices.cl");

/// A block in a CPU core's cache.
pub const BLOCK: &str = include_str!("../transpose/block.cl");
/// A block a work-item.
pub const BLOCKS: &str = include_str!("../transpose/blocks.cl");
/// Two mirrored blocks a work-item, in place.
pub const BLOCK_PAIRS: &str = include_str!("../transpose/block_pairs.cl");

/// An element at a time, apart or in place.
pub const PLAIN: &str = include_str!("../transpose/plain.cl");
