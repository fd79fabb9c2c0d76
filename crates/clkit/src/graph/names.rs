//! What the nodes are called, and finding one by name.

use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use encoding_rs::Encoding;
use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::text::{self, Lines, quoted, trim};

/// How alike two names must be, from 0 to 1, for one to be offered for the other.
const MIN_SIMILARITY: f64 = 0.6;
const MAX_SUGGESTIONS: usize = 3;

/// A map from names. Short ones are kept in the table itself, since following a pointer for each costs more than all
/// the rest of reading an edge.
#[derive(Debug, Default)]
struct Positions {
    short: HashMap<(u64, u64), u32>,
    long: HashMap<String, u32>,
}

impl Positions {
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
    fn get(&self, name: &str) -> Option<u32> {
        match Self::short_key(name) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(name).copied(),
        }
    }

    fn insert(&mut self, name: &str, position: u32) {
        match Self::short_key(name) {
            Some(key) => self.short.insert(key, position),
            None => self.long.insert(name.to_owned(), position),
        };
    }
}

/// The nodes' names, in matrix order.
#[derive(Debug, Default)]
pub struct Names {
    names: Vec<String>,
    /// Each spelling met so far, and its [`canonical`] form.
    positions: Positions,
    numbered: bool,
}

impl Names {
    pub(super) fn numbered(first: usize, count: usize) -> Self {
        let mut names = Self { numbered: true, ..Self::default() };
        for number in first..first + count {
            names.add(&number.to_string());
        }
        names
    }

    /// The position of a name that was added in just this spelling.
    #[inline]
    pub(super) fn position(&self, name: &str) -> Option<u32> {
        self.positions.get(name)
    }

    /// Adds a spelling. It is a new node, unless it only differs from a known one in ways that cannot be seen.
    pub(super) fn add(&mut self, name: &str) -> u32 {
        let canonical = canonical(name);
        let position = self.positions.get(&canonical).unwrap_or_else(|| {
            self.names.push(name.to_owned());
            self.names.len() as u32 - 1
        });
        self.positions.insert(&canonical, position);
        self.positions.insert(name, position);
        position
    }

    /// A few pairs of names that differ only in case, letter width or a last full stop.
    pub(super) fn near_twins(&self) -> Vec<[&str; 2]> {
        let mut seen = HashMap::default();
        let key =
            |name: &str| name.trim_end_matches(['.', ',']).nfkc().flat_map(char::to_lowercase).collect::<String>();
        let twins = self.names.iter().filter_map(|name| Some([seen.insert(key(name), name.as_str())?, name]));
        twins.take(MAX_SUGGESTIONS).collect()
    }

    /// The number of nodes.
    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// The name of the node at a matrix position.
    pub fn get(&self, position: usize) -> &str {
        &self.names[position]
    }

    /// A name for a message: in quotes, unless it is the node's number.
    pub fn shown(&self, position: usize) -> String {
        let name = self.get(position);
        if name.parse::<u64>().is_ok() { name.to_owned() } else { quoted(name) }
    }

    /// The matrix positions of the nodes that a text file names, one a line.
    pub fn read_list(&self, path: &Path, encoding: Option<&'static Encoding>) -> Result<Vec<usize>> {
        let bytes = fs::read(path)?;
        let text = text::decode(&bytes, encoding)?;
        // A spreadsheet puts quotes round a name with a comma.
        let find = |name: &str| self.find(name).or_else(|error| self.find(name.trim_matches('"')).or(Err(error)));
        Lines::new(&text, 0).significant(&[]).map(|(number, name)| text::on_line(number, || find(name))).collect()
    }

    /// The matrix position of a node. The error for an unknown name suggests others.
    pub fn find(&self, name: &str) -> Result<usize> {
        let name = trim(name);
        if let Some(position) = self.positions.get(&canonical(name)) {
            return Ok(position as usize);
        }
        let unknown = format!("there is no node {}", quoted(name));
        let list = |positions: &[usize]| positions.iter().map(|&node| quoted(self.get(node))).collect::<Vec<_>>();
        match (self.names.as_slice(), self.similar(name, 0..self.count(), MIN_SIMILARITY).as_slice()) {
            ([], _) => bail!("{unknown}: the graph has none"),
            ([first, .., last], _) if self.numbered => bail!("{unknown}: they are numbered from {first} to {last}"),
            (names, []) => {
                let first: Vec<usize> = (0..names.len().min(MAX_SUGGESTIONS)).collect();
                bail!("{unknown}: the names start {}; --labels - lists them all", list(&first).join(", "))
            }
            (_, similar) => bail!("{unknown}; did you mean {}?", list(similar).join(" or ")),
        }
    }

    /// The few `candidates` whose names are most like `name`, best first. Numbers are like nothing.
    pub fn similar(&self, name: &str, candidates: impl Iterator<Item = usize>, min_similarity: f64) -> Vec<usize> {
        if !name.contains(char::is_alphabetic) {
            return Vec::new();
        }
        let name = comparable(name);
        let similarity = |other: &str| {
            let other = comparable(other);
            let part = if name.len() >= 3 && other.contains(&name) { MIN_SIMILARITY } else { 0.0 };
            strsim::normalized_damerau_levenshtein(&name, &other).max(part)
        };
        let scores = candidates.map(|node| (similarity(self.get(node)), node));
        let mut close: Vec<(f64, usize)> = scores.filter(|&(score, _)| score >= min_similarity).collect();
        close.sort_by(|a, b| b.0.total_cmp(&a.0));
        close.into_iter().take(MAX_SUGGESTIONS).map(|(_, node)| node).collect()
    }
}

/// One form for all spellings that look the same: accents composed, and any run of white space one blank.
pub(super) fn canonical(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

/// Without case, spaces and punctuation, and short enough to compare quickly.
fn comparable(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).take(64).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_differ_in_one_byte_or_in_length_are_different_nodes() {
        let with_b_at = |len, at| (0..len).map(|index| if index == at { 'b' } else { 'a' }).collect::<String>();
        let spellings: Vec<String> = (1..20).flat_map(|len| (0..=len).map(move |at| with_b_at(len, at))).collect();
        let mut names = Names::default();
        assert!(spellings.iter().map(|name| names.add(name)).eq(0..spellings.len() as u32));
    }
}
