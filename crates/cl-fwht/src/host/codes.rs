//! A factor's signs as places in tables of sums.
//!
//! The rows that a factor multiplies are taken a few at a time. A table holds every signed sum of such a group, and all
//! rows of the factor share it, so one look-up replaces that many multiplications. The tables are made in rounds, as
//! many at a time as stay in the first cache.

/// The entries of one round's tables, together. A code is a byte, so 256 is the most.
pub(super) const ENTRIES_A_ROUND: usize = 160;

#[derive(Debug)]
pub(crate) struct Codes {
    pub(super) order: usize,
    /// The rows that a table sums: 3 to 5. Bit i of an entry's place in its table is set if row i is subtracted.
    pub(super) group: usize,
    /// For each round, each row of the factor, and each table of that round: the entry to add, among the round's.
    pub(super) codes: Vec<u8>,
}

impl Codes {
    /// For a matrix of 1 and -1, row after row.
    pub(crate) fn new(order: usize, entries: &[i8]) -> Self {
        // A larger table saves look-ups, and takes twice as long to fill.
        let group = match order {
            ..24 => 3,
            24..128 => 4,
            _ => 5,
        };
        let columns_a_round = (ENTRIES_A_ROUND >> group) * group;
        let mut codes = Vec::with_capacity(order * order.div_ceil(group));
        for first in (0..order).step_by(columns_a_round) {
            for row in entries.chunks(order) {
                for (table, signs) in row[first..order.min(first + columns_a_round)].chunks(group).enumerate() {
                    let place = signs.iter().rev().fold(0, |place, &sign| place << 1 | usize::from(sign < 0));
                    codes.push((table << group | place) as u8);
                }
            }
        }
        Self { order, group, codes }
    }

    pub(super) fn tables_a_round(&self) -> usize {
        ENTRIES_A_ROUND >> self.group
    }
}
