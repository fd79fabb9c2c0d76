//! A CPU's passes for the power of two in a length.

use super::Planner;
use super::butterflies::Span;
use crate::pass::{BLOCK_STEP_BITS, Block, Method, Pass};

/// The largest tile, which a core's second-level cache still holds. It is used where it saves a pass.
const LARGEST_TILE_BYTES: usize = 512 << 10;
/// Such a cache holds four tiles of this size: the last one, this one, its source and the next.
const USUAL_TILE_BYTES: usize = 128 << 10;
/// The part of a tile that is swept at a time: half of the innermost cache.
const PART_BYTES: usize = 16 << 10;
/// The shortest run of a strided pass. With half of this, a pass of nine stages takes a quarter longer on a Xeon.
const SHORTEST_RUN_BYTES: usize = 1 << 10;
/// A tile grows until its runs are a page long.
const GOOD_RUN_BYTES: usize = 4 << 10;
/// One sweep does a pass of this many stages in place, since its eight rows fit the ways of any cache. That takes
/// under half the time of a pass with two sweeps.
const CHEAP_STAGES: u32 = 3;

/// The most tiles that a work-item takes in turn. Only the stores of its last one are not hidden behind arithmetic.
const MOST_TILES_AN_ITEM: usize = 16;
/// Work-items take several tiles only while each compute unit still gets this many work-items.
const ITEMS_A_COMPUTE_UNIT: usize = 8;

/// A vector has 2^this lanes, or a number between.
const LANE_BITS: [u32; 2] = [2, 4];
/// Processors with vectors this wide have 32 of them, and others 16 or more.
const AVX_512_VECTOR_BYTES: usize = 64;

impl Planner<'_> {
    /// `None` if local memory is too small for a tile.
    pub(super) fn blocks(&self) -> Option<Vec<Pass>> {
        let block = self.block();
        let sizes = BLOCK_STEP_BITS..=self.value_bits(LARGEST_TILE_BYTES);
        let largest_bits = sizes.rev().find(|&bits| self.fits(block.local_len(bits)))?;
        let pass = |span| {
            let bits = self.bits_for_runs(span, GOOD_RUN_BYTES).max(self.value_bits(PART_BYTES)).min(largest_bits);
            let in_turn = Block { most_tiles: MOST_TILES_AN_ITEM, ..block };
            let has_room = bits <= self.value_bits(USUAL_TILE_BYTES) && self.fits(in_turn.local_len(bits));
            Pass { method: Method::Block(if has_room { in_turn } else { block }), tile: self.tile(bits, span) }
        };
        Some(self.block_spans(largest_bits).into_iter().map(pass).collect())
    }

    /// Vectors are as wide as the device's. With two registers each, rows of 4096 take half as long again under AVX2.
    fn block(&self) -> Block {
        let [fewest, most] = LANE_BITS;
        let lane_bits = (self.limits.vector_bytes / self.word).max(1).ilog2().clamp(fewest, most);
        let vectors_in_registers: u32 = match self.limits.vector_bytes {
            // The device has no vector registers. Split into scalars, more vectors would only take longer to compile.
            ..=4 => 2,
            AVX_512_VECTOR_BYTES.. => 16,
            _ => 8,
        };
        Block {
            lane_bits,
            radix_bits: vectors_in_registers.ilog2(),
            part_bits: self.value_bits(PART_BYTES) - lane_bits,
            most_tiles: 1,
            least_items: self.limits.compute_units * ITEMS_A_COMPUTE_UNIT,
        }
    }

    /// Shares the stages among passes whose tiles have up to `largest_bits` bits.
    fn block_spans(&self, largest_bits: u32) -> Vec<Span> {
        let total = self.problem.power_bits;
        let run_bits = self.value_bits(SHORTEST_RUN_BYTES).min(largest_bits - CHEAP_STAGES);
        let (mut spans, mut done) = (Vec::new(), 0);
        while done < total || spans.is_empty() {
            let (left, inner) = (total - done, self.inner_bits(done));
            let stages = if inner >= run_bits {
                next_strided_stages(left, largest_bits - run_bits)
            } else if inner + left <= largest_bits {
                left
            } else {
                largest_bits.min(self.value_bits(USUAL_TILE_BYTES)) - inner
            };
            spans.push(Span { done, stages });
            done += stages;
        }
        spans
    }

    /// The bits that count the values of the arithmetic in so many bytes.
    fn value_bits(&self, bytes: usize) -> u32 {
        (bytes / self.word).ilog2()
    }
}

/// The fewest passes of up to `most` stages share those `left` evenly, but for a cheap last one if the rest allow it.
fn next_strided_stages(left: u32, most: u32) -> u32 {
    let passes = left.div_ceil(most);
    match passes {
        0 | 1 => left,
        _ if left - CHEAP_STAGES <= (passes - 1) * most => (left - CHEAP_STAGES).div_ceil(passes - 1),
        _ => left.div_ceil(passes),
    }
}
