//! The factor's signs, laid out as each kernel reads them.

use crate::Factor;
use crate::pass::{BLOCK_TABLE_ROWS, MULTIPLY_OUTPUTS, Method};
use crate::stack::{PATCH_ROWS, Tables, Tensor, WARP};

/// The bit of a code of `tables.cl` that asks to subtract the table's entry.
pub(crate) const NEGATED: u8 = 0x80;
/// The codes that `tables.cl` reads at once.
const CODES_IN_A_SET: usize = 16;
/// A word of `tensor.cl` has four pairs of signs for each of this many bands.
const BANDS_IN_A_WORD: usize = 4;

/// The `factor` argument of the kernels that have one.
pub(crate) fn factor_table(factor: &Factor, method: &Method) -> Option<Vec<u8>> {
    match method {
        Method::Tensor(tensor) => {
            let stages = (tensor.stack.order / factor.order()).ilog2();
            Some(for_tensor_cores(&factor.with_stages(stages), tensor))
        }
        Method::Spread(spread) => {
            (!spread.sylvester).then(|| factor.packed_rows().flat_map(u64::to_le_bytes).collect())
        }
        Method::Tables(tables) => Some(for_tables(factor, tables)),
        Method::BlockTables => Some(for_block_tables(factor)),
        Method::Multiply { .. } => Some(for_multiply(factor)),
        Method::Tile { .. } | Method::Fused { .. } | Method::Short { .. } | Method::Block(_) | Method::Plain { .. } => {
            None
        }
    }
}

fn for_tensor_cores(factor: &Factor, tensor: &Tensor) -> Vec<u8> {
    let mut table = Vec::new();
    // The kernel reads whole slabs, and one step ahead.
    let steps = 0..=tensor.steps().next_multiple_of(tensor.slab_steps);
    for (part, step) in (0..tensor.parts).flat_map(|part| steps.clone().map(move |step| (part, step))) {
        for warp_row in 0..tensor.warps_down() {
            for seat in 0..WARP {
                let (row, column) = (warp_row * PATCH_ROWS + seat / 4, step * PATCH_ROWS + seat % 4 * 2);
                for first_band in (0..tensor.down).step_by(BANDS_IN_A_WORD) {
                    let (band, band_rows) = (part * tensor.down + first_band, tensor.stack.band_rows);
                    table.extend(sign_word(factor, band * band_rows + row, column, band_rows).to_le_bytes());
                }
            }
        }
    }
    table
}

/// The signs of the work-item whose first pair of entries is at `row` and `column`. Each shift to the left brings the
/// next pair to the sign bits of the word's two halves.
fn sign_word(factor: &Factor, row: usize, column: usize, band_rows: usize) -> u32 {
    let mut word = 0;
    for band in 0..BANDS_IN_A_WORD {
        for (pair, (down, across)) in [(0, 0), (8, 0), (0, 8), (8, 8)].into_iter().enumerate() {
            let minus = |side| u32::from(factor.is_minus(row + band * band_rows + down, column + across + side));
            word |= (minus(0) << 15 | minus(1) << 31) >> (4 * band + pair);
        }
    }
    word
}

fn for_tables(factor: &Factor, tables: &Tables) -> Vec<u8> {
    // A table's entries all add their first term, so a row that subtracts it takes the opposite entry, negated.
    let code = |row, first_column| {
        let negated = factor.is_minus(row, first_column);
        let entry = byte((1..tables.terms).map(|term| factor.is_minus(row, first_column + term) != negated));
        if negated { entry | NEGATED } else { entry }
    };
    let mut table = Vec::new();
    for first_column in (0..factor.order()).step_by(tables.terms) {
        for first_turn in (0..tables.down).step_by(CODES_IN_A_SET) {
            for item_row in 0..tables.items_down() {
                let rows = (first_turn..first_turn + CODES_IN_A_SET).map(|turn| turn * tables.items_down() + item_row);
                table.extend(rows.map(|row| code(row, first_column)));
            }
        }
    }
    table
}

fn for_block_tables(factor: &Factor) -> Vec<u8> {
    let (terms, step) = (BLOCK_TABLE_ROWS, BLOCK_TABLE_ROWS * BLOCK_TABLE_ROWS);
    let mut table = Vec::new();
    for step_start in (0..factor.order()).step_by(step) {
        for row in 0..factor.order() {
            for first in (step_start..step_start + step).step_by(terms) {
                table.push(byte((first..first + terms).map(|column| factor.is_minus(row, column))));
            }
        }
    }
    table
}

fn for_multiply(factor: &Factor) -> Vec<u8> {
    let mut table = Vec::new();
    for first in (0..factor.order()).step_by(MULTIPLY_OUTPUTS) {
        for column in 0..factor.order() {
            table.push(byte((first..first + MULTIPLY_OUTPUTS).map(|row| factor.is_minus(row, column))));
        }
    }
    table
}

/// Up to eight bits, from the lowest.
fn byte(bits: impl Iterator<Item = bool>) -> u8 {
    bits.enumerate().map(|(place, bit)| u8::from(bit) << place).sum()
}
