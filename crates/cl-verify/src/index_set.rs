//! Sets of positions in the data, such as those of the mismatches.

use std::ops::Range;

use crate::shape::scatter;

/// A set of indices, a bit each. It allocates at the first one.
#[derive(Default)]
pub(crate) struct IndexSet {
    words: Vec<u64>,
}

impl IndexSet {
    #[inline]
    pub(crate) fn insert(&mut self, index: usize) {
        if self.words.len() <= index / 64 {
            self.words.resize(index / 64 + 1, 0);
        }
        self.words[index / 64] |= 1 << (index % 64);
    }

    #[inline]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.word(index / 64) >> (index % 64) & 1 == 1
    }

    pub(crate) fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// From the first member to just past the last.
    pub(crate) fn span(&self) -> Range<usize> {
        let end = self.words.last().map_or(0, |word| self.words.len() * 64 - word.leading_zeros() as usize);
        self.iter().next().unwrap_or(0)..end
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.within(0..self.words.len() * 64)
    }

    /// The members in a range that starts at a multiple of 64 and ends at one.
    pub(crate) fn within(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        set_bits(range.start / 64..range.end / 64, |position| self.word(position))
    }

    /// The unbroken runs of members, in order.
    pub(crate) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        let changes = |position: usize| {
            let carry = position.checked_sub(1).map_or(0, |before| self.word(before) >> 63);
            self.word(position) ^ (self.word(position) << 1 | carry)
        };
        let mut edges = set_bits(0..self.words.len() + 1, changes);
        std::iter::from_fn(move || Some(edges.next()?..edges.next()?))
    }

    /// Up to `most` members, in order and from the first on. They are unevenly spaced, lest they fall in with a period.
    pub(crate) fn spread(&self, most: usize) -> Vec<usize> {
        let count = self.count();
        let step = count.div_ceil(most).max(1);
        let mut ranks = (0..most).map(|pick| pick * step + scatter(pick, step)).peekable();
        let (mut picks, mut passed) = (Vec::new(), 0);
        for (position, word) in self.words.iter().enumerate() {
            let members = word.count_ones() as usize;
            while let Some(rank) = ranks.next_if(|&rank| rank < passed + members) {
                picks.extend(self.within(position * 64..position * 64 + 64).nth(rank - passed));
            }
            passed += members;
        }
        picks
    }

    #[inline]
    fn word(&self, position: usize) -> u64 {
        self.words.get(position).copied().unwrap_or(0)
    }
}

impl FromIterator<usize> for IndexSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut set = Self::default();
        indices.into_iter().for_each(|index| set.insert(index));
        set
    }
}

fn set_bits(mut positions: Range<usize>, word_at: impl Fn(usize) -> u64) -> impl Iterator<Item = usize> {
    let (mut start, mut word) = (0, 0u64);
    std::iter::from_fn(move || {
        while word == 0 {
            let position = positions.next()?;
            (start, word) = (position * 64, word_at(position));
        }
        let index = start + word.trailing_zeros() as usize;
        word &= word - 1;
        Some(index)
    })
}

/// Turns rising indices into rows and columns, with one division a row.
pub(crate) struct Places {
    columns: usize,
    row: usize,
}

impl Places {
    pub(crate) fn new(columns: usize) -> Self {
        Self { columns, row: 0 }
    }

    #[inline]
    pub(crate) fn of(&mut self, index: usize) -> (usize, usize) {
        if index - self.row * self.columns >= self.columns {
            self.row = index / self.columns;
        }
        (self.row, index - self.row * self.columns)
    }
}

#[test]
fn runs_cross_words() {
    let set: IndexSet = (60..128).chain([130]).chain(190..192).collect();
    assert_eq!(set.runs().collect::<Vec<_>>(), [60..128, 130..131, 190..192]);
    assert_eq!((set.span(), set.count()), (60..192, 71));
    assert_eq!(set.spread(100), set.iter().collect::<Vec<_>>());
}
