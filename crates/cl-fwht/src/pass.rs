//! One pass over memory, as plain data. `pass.cl` and `registers.cl` explain the terms.

use crate::stack::{Tables, Tensor};

/// The `block` kernel keeps one spare vector after every 2^this.
pub(crate) const BLOCK_PADDING_BITS: u32 = 6;
/// It works on 2^this elements between two steps of its traffic with memory, so no tile is smaller.
pub(crate) const BLOCK_STEP_BITS: u32 = 8;
/// The `block_tables` kernel makes this many tables at a time, each of the signed sums of as many rows.
pub(crate) const BLOCK_TABLE_ROWS: usize = 4;
/// The rows of the factor that a work-item of the `multiply` kernel takes at a time.
pub(crate) const MULTIPLY_OUTPUTS: usize = 8;

/// Which kernel runs a pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    Tile { registers: Registers, gather: bool, scatter: bool, fold: bool, fixed: bool },
    Fused { registers: Registers, fixed: bool },
    Short { group_bits: u32 },
    Spread(Spread),
    Tensor(Tensor),
    Tables(Tables),
    Block(Block),
    BlockTables,
    Multiply { group: usize },
    Plain { group: usize },
}

/// A kernel, and the box of elements that each of its work-groups takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Pass {
    pub method: Method,
    pub tile: Tile,
}

impl Pass {
    /// Whether a group reads its neighbour's tile too, to do one more stage.
    pub(crate) fn folds(&self) -> bool {
        matches!(self.method, Method::Tile { fold: true, .. } | Method::Tables(Tables { fold: true, .. }))
    }

    /// How many work-groups read each tile, to make a part of its results each.
    pub(crate) fn parts(&self) -> usize {
        match self.method {
            Method::Spread(spread) => spread.order / spread.kept,
            Method::Tensor(tensor) => tensor.parts,
            _ => 1,
        }
    }

    /// How many work-groups cover a piece.
    pub(crate) fn groups(&self, transforms: usize, columns: usize) -> usize {
        let tiles = self.tile.count(transforms, columns);
        tiles.div_ceil(self.tiles_a_group(transforms, columns)) * self.parts()
    }

    /// How many of a piece's tiles each work-group takes.
    pub(crate) fn tiles_a_group(&self, transforms: usize, columns: usize) -> usize {
        match self.method {
            Method::Plain { group } => group,
            Method::Block(block) => {
                (self.tile.count(transforms, columns) / block.least_items).clamp(1, block.most_tiles)
            }
            _ => 1,
        }
    }

    /// The values of local memory that the kernel takes as an argument, with a factor of `order`.
    pub(crate) fn local_len(&self, order: usize) -> Option<usize> {
        let tile_len = 1 << self.tile.bits;
        match self.method {
            Method::Block(block) => Some(block.local_len(self.tile.bits)),
            Method::BlockTables => Some((order + (BLOCK_TABLE_ROWS << BLOCK_TABLE_ROWS)) * tile_len),
            Method::Multiply { .. } => Some(order * tile_len),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tile {
    pub bits: u32,
    pub column_bits: u32,
    pub low_bits: u32,
    pub high_start: u32,
    pub high_bits: u32,
    /// A bit is set for each bit of the index that a stage of butterflies pairs.
    pub stage_mask: u32,
    /// How many tiles cover the positions of one transform.
    pub position_tiles: usize,
}

impl Tile {
    /// The tile of `bits` bits that does `stages` stages after `done`, on `columns` columns of `length` values.
    /// Spare bits go to whatever lies closest in memory.
    pub(crate) fn new(bits: u32, done: u32, stages: u32, length: usize, columns: usize) -> Self {
        let column_bits = ceil_log2(columns).min(bits - stages);
        let low_bits = done.min(bits - stages - column_bits);
        let high_bits = (length.trailing_zeros() - done).min(bits - column_bits - low_bits);
        Self {
            bits,
            column_bits,
            low_bits,
            high_start: done,
            high_bits,
            stage_mask: ((1 << stages) - 1) << (column_bits + low_bits),
            position_tiles: length >> (low_bits + high_bits),
        }
    }

    /// One row of the stack that a factor multiplies: 2^`bits` elements, of which the lowest `stages` are transformed.
    /// The factor's rows lie 2^`power_bits` positions apart.
    pub(crate) fn of_stack(bits: u32, stages: u32, power_bits: u32, columns: usize) -> Self {
        Self { stage_mask: (1 << stages) - 1, ..Self::new(bits, power_bits, 0, 1 << power_bits, columns) }
    }

    pub(crate) fn fields(&self) -> [u32; 4] {
        [self.column_bits, self.low_bits, self.high_start, self.high_bits]
    }

    /// It takes 2^this neighbouring transforms.
    pub(crate) fn transform_bits(&self) -> u32 {
        self.bits - self.column_bits - self.low_bits - self.high_bits
    }

    /// How many tiles cover a piece.
    fn count(&self, transforms: usize, columns: usize) -> usize {
        columns.div_ceil(1 << self.column_bits) * self.position_tiles * transforms.div_ceil(1 << self.transform_bits())
    }
}

/// How work-groups share a row. `spread.cl` explains the terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spread {
    pub order: usize,
    pub power_bits: u32,
    pub kept: usize,
    pub sylvester: bool,
    pub lane_bits: u32,
    pub group_bits: u32,
}

/// How a CPU's work-item goes over its tiles. `block.cl` explains the terms.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Block {
    pub lane_bits: u32,
    pub radix_bits: u32,
    pub part_bits: u32,
    /// It takes up to `most_tiles` in turn, as long as that leaves `least_items` work-items.
    pub most_tiles: usize,
    pub least_items: usize,
}

impl Block {
    /// The values of local memory: a block for this tile, and one for the last if there can be one.
    pub(crate) fn local_len(&self, tile_bits: u32) -> usize {
        let tile_len = 1 << tile_bits;
        self.most_tiles.min(2) * (tile_len + (tile_len >> BLOCK_PADDING_BITS))
    }
}

/// How a work-group holds a tile in its registers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Registers {
    pub group_bits: u32,
    /// The values that each work-item loads.
    pub values: usize,
    pub lane_bits: u32,
    pub chunk_bits: u32,
    /// The first round leaves the stages from `lane_bits` up to this one.
    pub remaining_end: u32,
    pub prefetch_distance: usize,
}

impl Registers {
    pub(crate) fn register_bits(&self) -> u32 {
        ceil_log2(self.values)
    }

    /// For a tile whose size is a power of two.
    pub(crate) fn tile_bits(&self) -> u32 {
        self.group_bits + self.register_bits()
    }

    pub(crate) fn holders(&self) -> usize {
        self.tile_len() >> self.register_bits()
    }

    pub(crate) fn middle_rounds(&self) -> u32 {
        let for_middle = (self.remaining_end - self.lane_bits).saturating_sub(self.vector_window());
        for_middle.div_ceil(self.middle_window()).max(1)
    }

    pub(crate) fn last_start(&self) -> u32 {
        let highest = self.tile_len().trailing_zeros() - self.vector_window();
        highest.min(self.lane_bits + self.middle_rounds() * self.middle_window())
    }

    /// Elements of local memory, with room for the widest padding.
    pub(crate) fn shared_len(&self) -> usize {
        let chunk = self.tile_len() >> self.chunk_bits;
        chunk + (chunk >> self.middle_window().min(5)) + (chunk >> 10)
    }

    fn tile_len(&self) -> usize {
        self.values << self.group_bits
    }

    fn vector_window(&self) -> u32 {
        self.register_bits() - self.lane_bits
    }

    fn middle_window(&self) -> u32 {
        self.register_bits() - self.chunk_bits
    }
}

/// Vectors of four from one row to the next in the local memory of `short.cl`. An odd number avoids bank conflicts.
pub(crate) fn short_pitch(length: usize) -> usize {
    (length / 4) | 1
}

pub(crate) fn ceil_log2(count: usize) -> u32 {
    usize::BITS - count.saturating_sub(1).leading_zeros()
}
