//! Chooses the passes of a transform from the device's limits. Every tuning number is here.

use cl_core::{DeviceKind, Limits};

use crate::pass::{Method, Pass, Registers, Tile, ceil_log2};
use crate::problem::Problem;

const GROUP: usize = 256;
const SMALLEST_GROUP_BITS: u32 = 5;
const REGISTER_BITS: u32 = 5;
/// Drivers count a few bytes of their own against the local memory.
const LOCAL_MEMORY_RESERVE: usize = 256;

/// A way to compute a problem.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Recipe {
    pub name: &'static str,
    pub passes: Vec<Pass>,
}

/// Every recipe that the device can run, the fastest first.
pub(crate) fn recipes(limits: &Limits, problem: &Problem) -> Vec<Recipe> {
    let planner = Planner { limits, problem, word: problem.format.widened().bytes() };
    let recipe = |name, passes: Option<Vec<Pass>>| passes.map(|passes| Recipe { name, passes });
    let tile = recipe("tile", planner.tiles(REGISTER_BITS));
    let for_gpus = tile;
    let for_cpus = recipe("block", planner.blocks());
    if limits.kind == DeviceKind::Cpu {
        for_cpus.into_iter().chain(for_gpus).collect()
    } else {
        for_gpus.into_iter().chain(for_cpus).collect()
    }
}

struct Planner<'a> {
    limits: &'a Limits,
    problem: &'a Problem,
    /// Bytes in a value of the arithmetic.
    word: usize,
}

impl Planner<'_> {
    /// The GPU passes, with up to 2^`register_bits` values a work-item.
    fn tiles(&self, register_bits: u32) -> Option<Vec<Pass>> {
        let (smallest, largest) = (self.registers(REGISTER_BITS)?, self.registers(register_bits)?);
        let bits = |registers: &Registers| registers.group_bits + registers.register_bits();
        let spans = self.spans(bits(&largest), self.width_bits(32));
        let mut passes = Vec::new();
        for (done, stages) in spans {
            let wanted = stages + self.inner_bits(done).min(self.width_bits(64));
            let mut sizes = (REGISTER_BITS..register_bits).filter_map(|register_bits| self.registers(register_bits));
            let registers = sizes.find(|registers| bits(registers) >= wanted).unwrap_or(largest);
            let tile = self.tile(bits(&registers), done, stages);
            let gather = !self.has_whole_vectors(&tile);
            let fixed = registers != smallest;
            passes.push(Pass { method: Method::Tile { registers, gather, scatter: gather, fixed }, tile });
        }
        Some(passes)
    }

    /// The largest group that can hold a tile with 2^`register_bits` values a work-item.
    fn registers(&self, register_bits: u32) -> Option<Registers> {
        let groups = (SMALLEST_GROUP_BITS..=self.limits.group_size(GROUP).ilog2()).rev();
        let candidates = groups.flat_map(|group_bits| {
            (0..=2).map(move |chunk_bits| Registers {
                group_bits,
                values: 1 << register_bits,
                lane_bits: 2,
                chunk_bits,
                remaining_end: group_bits + 2,
                prefetch_distance: 0,
            })
        });
        candidates.into_iter().find(|registers| self.fits(registers.shared_len()))
    }

    /// The CPU passes.
    fn blocks(&self) -> Option<Vec<Pass>> {
        let most = (256 << 10) / self.word;
        let largest = (8..=most.ilog2()).rev().find(|bits| self.fits((1 << bits) / 64 * 65))?;
        let part_bits = (16usize << 10).ilog2() - self.word.ilog2();
        let radix_bits = if 16 * self.word <= self.limits.vector_bytes { 4 } else { 3 };
        let spans = self.spans(largest, self.width_bits(128usize).min(largest - 1));
        let passes = spans.into_iter().map(|(done, stages)| {
            let bits = (stages + self.inner_bits(done).min(self.width_bits(4096))).max(part_bits).min(largest);
            Pass { method: Method::Block { radix_bits, part_bits: part_bits - 4 }, tile: self.tile(bits, done, stages) }
        });
        Some(passes.collect())
    }

    /// The stages done before each pass and those that it does, in the fewest passes whose tiles have `tile_bits`
    /// bits and runs of at least 2^`width_bits` neighbours. Strided passes share evenly, which keeps their runs long.
    fn spans(&self, tile_bits: u32, width_bits: u32) -> Vec<(u32, u32)> {
        let (total, strided) = (self.problem.power_bits, tile_bits - width_bits);
        let (mut spans, mut done) = (Vec::new(), 0);
        while done < total || spans.is_empty() {
            let (left, inner) = (total - done, self.inner_bits(done));
            let stages = if inner < width_bits {
                left.min(tile_bits - inner)
            } else {
                left.div_ceil(left.div_ceil(strided).max(1))
            };
            spans.push((done, stages));
            done += stages;
        }
        spans
    }

    fn tile(&self, bits: u32, done: u32, stages: u32) -> Tile {
        Tile::new(bits, done, stages, self.problem.length(), self.problem.columns())
    }

    /// The bits that count the elements between two that the stage after `done` combines.
    fn inner_bits(&self, done: u32) -> u32 {
        ceil_log2(self.problem.columns()) + done
    }

    fn width_bits(&self, bytes: usize) -> u32 {
        (bytes / self.problem.format.bytes()).ilog2()
    }

    fn has_whole_vectors(&self, tile: &Tile) -> bool {
        if self.problem.is_along_rows() {
            tile.low_bits >= 2 || (tile.high_start == 0 && tile.high_bits >= 2)
        } else {
            tile.column_bits >= 2 && self.problem.column_unit(self.limits) == 4
        }
    }

    fn fits(&self, local_values: usize) -> bool {
        local_values * self.word + LOCAL_MEMORY_RESERVE <= self.limits.local_memory
    }
}
