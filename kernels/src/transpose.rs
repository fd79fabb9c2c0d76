//! Matrix transposition.

/// The element type and the argument list of every kernel.
pub const COMMON: &str = include_str!("../transpose/common.cl");

/// Moving small elements several at a time, on a GPU.
pub const WORDS: &str = include_str!("../transpose/words.cl");
/// A tile of fixed shape in local memory.
pub const TILE: &str = include_str!("../transpose/tile.cl");
/// A tile a group.
pub const TILES: &str = include_str!("../transpose/tiles.cl");

/// A block in a CPU core's cache.
pub const BLOCK: &str = include_str!("../transpose/block.cl");
/// A block a work-item.
pub const BLOCKS: &str = include_str!("../transpose/blocks.cl");
