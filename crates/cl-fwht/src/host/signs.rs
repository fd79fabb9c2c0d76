//! Multiplying values by the signs of their positions.

use super::real::Real;

/// The signs of transforms that lie packed, each as `length` rows of `columns` values.
#[derive(Debug, Clone, Copy)]
pub(super) struct Signs<'a> {
    /// A bit a position, set for minus.
    pub bits: &'a [u32],
    pub length: usize,
    pub columns: usize,
}

impl Signs<'_> {
    /// `values` are those from the index `first` on, and may go on into later transforms.
    #[inline(always)]
    pub(super) fn apply<A: Real>(&self, first: usize, mut values: &mut [A]) {
        let (mut position, mut column) = (first / self.columns % self.length, first % self.columns);
        while !values.is_empty() {
            let (len, positions) = match self.columns {
                1 => (self.length - position, self.length - position),
                columns => (columns - column, 1),
            };
            let run;
            (run, values) = values.split_at_mut(len.min(values.len()));
            if self.columns == 1 {
                self.apply_along_row(position, run);
            } else if self.window(position) & 1 == 1 {
                run.iter_mut().for_each(|value| *value = -*value);
            }
            (position, column) = (if position + positions == self.length { 0 } else { position + positions }, 0);
        }
    }

    #[inline(always)]
    fn apply_along_row<A: Real>(&self, mut position: usize, values: &mut [A]) {
        let (words, rest) = values.as_chunks_mut::<32>();
        for values in words {
            negate_where(self.window(position), values);
            position += 32;
        }
        negate_where(self.window(position), rest);
    }

    /// The bits of 32 positions.
    #[inline(always)]
    fn window(&self, first: usize) -> u32 {
        let word = |index: usize| u64::from(self.bits.get(index).copied().unwrap_or(0));
        ((word(first / 32 + 1) << 32 | word(first / 32)) >> (first % 32)) as u32
    }
}

#[inline(always)]
fn negate_where<A: Real>(bits: u32, values: &mut [A]) {
    for (bit, value) in values.iter_mut().enumerate() {
        *value = value.negated_if(bits >> bit);
    }
}
