//! What the nodes are called, and finding one by name.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::text::{quoted, trim};

/// How alike two names must be, from 0 to 1, for one to be offered for the other.
const MIN_SIMILARITY: f64 = 0.6;
const MAX_SUGGESTIONS: usize = 3;

/// The nodes' names, in matrix order.
#[derive(Debug, Default)]
pub struct Names {
    names: Vec<String>,
    positions: HashMap<String, u32>,
    numbered: bool,
}

impl Names {
    pub(super) fn numbered(first: usize, count: usize) -> Self {
        let names: Vec<String> = (first..first + count).map(|number| number.to_string()).collect();
        Self { positions: names.iter().cloned().zip(0..).collect(), names, numbered: true }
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

    /// The matrix position of a node. The error for an unknown name suggests others.
    pub fn find(&self, name: &str) -> Result<usize> {
        let name = trim(name);
        if let Some(&position) = self.positions.get(name) {
            return Ok(position as usize);
        }
        let unknown = format!("there is no node {}", quoted(name));
        let list = |positions: &[usize]| positions.iter().map(|&node| quoted(self.get(node))).collect::<Vec<_>>();
        match (self.names.as_slice(), self.similar(name, 0..self.count(), MIN_SIMILARITY).as_slice()) {
            ([], _) => bail!("{unknown}: the graph has none"),
            ([first, .., last], _) if self.numbered => bail!("{unknown}: they are numbered from {first} to {last}"),
            (names, []) => {
                let first: Vec<usize> = (0..names.len().min(MAX_SUGGESTIONS)).collect();
                bail!("{unknown}: the names start {}", list(&first).join(", "))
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

/// Without case, spaces and punctuation, and short enough to compare quickly.
fn comparable(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).take(64).collect()
}
