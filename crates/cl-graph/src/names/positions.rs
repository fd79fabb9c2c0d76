//! A map from names to positions, which reading an edge list asks twice for each edge.

use foldhash::HashMap;

/// The index of numbers may have this many places, and so many more for each name.
const FREE_PLACES: usize = 1 << 20;
const PLACES_A_NAME: usize = 16;
const NONE: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Positions {
    /// By a name's value, so that nodes with neighbouring numbers share cache lines. Too large a one is in `short`.
    numbers: Vec<u32>,
    /// Kept in the table itself, since following a pointer for each costs more than all the rest of reading an edge.
    short: HashMap<(u64, u64), u32>,
    long: HashMap<String, u32>,
    count: usize,
}

impl Positions {
    /// The value of a name of up to nine digits, with no zero in front.
    #[inline(always)]
    fn value(name: &str) -> Option<usize> {
        if name.len() > 9 || !matches!(name.as_bytes(), [b'1'..=b'9', ..] | [b'0']) {
            return None;
        }
        name.bytes().try_fold(0, |value, byte| byte.is_ascii_digit().then(|| 10 * value + usize::from(byte - b'0')))
    }

    /// The bytes of a name of up to 15, and its length. Overlapping loads are several times faster than a copy.
    #[inline]
    fn short_key(name: &str) -> Option<(u64, u64)> {
        let (bytes, len) = (name.as_bytes(), name.len());
        let (first_eight, rest) = match (bytes.first_chunk(), bytes.last_chunk()) {
            _ if len > 15 => return None,
            (Some(&first), Some(&last)) => {
                (u64::from_le_bytes(first), u64::from_le_bytes(last) >> 8 >> (8 * (15 - len)))
            }
            _ => (bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0),
        };
        Some((first_eight, rest << 8 | len as u64))
    }

    #[inline(always)]
    pub(super) fn get(&self, name: &str) -> Option<u32> {
        let by_value = Self::value(name).and_then(|value| self.numbers.get(value));
        if let Some(&position) = by_value.filter(|&&position| position != NONE) {
            return Some(position);
        }
        match Self::short_key(name) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(name).copied(),
        }
    }

    /// Changes every position to `moved[position]`.
    pub(super) fn renumber(&mut self, moved: &[u32]) {
        let numbers = self.numbers.iter_mut().filter(|position| **position != NONE);
        let all = numbers.chain(self.short.values_mut()).chain(self.long.values_mut());
        all.for_each(|position| *position = moved[*position as usize]);
    }

    pub(super) fn insert(&mut self, name: &str, position: u32) {
        self.count += 1;
        if let Some(value) = Self::value(name).filter(|&value| value < FREE_PLACES + PLACES_A_NAME * self.count) {
            self.numbers.resize(self.numbers.len().max(value + 1), NONE);
            self.numbers[value] = position;
            return;
        }
        match Self::short_key(name) {
            Some(key) => self.short.insert(key, position),
            None => self.long.insert(name.to_owned(), position),
        };
    }
}
