//! From the edges that a text file lists to a graph: direction, loops, missing edges and repeats.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::adjacency::Unsorted;
use super::options::Duplicates;
use super::{Edges, Graph, Link, Names, Options, Weight};
use crate::terminal::counted;

pub(super) struct Builder<'a> {
    options: &'a Options,
    /// The file itself says that edges run both ways.
    symmetric: bool,
    /// An undirected edge is here once, from its lower node.
    edges: Unsorted,
    /// Filled only when a repeat is an error.
    first_lines: HashMap<(u32, u32), usize>,
    listed: usize,
    loops: usize,
    missing: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn new(options: &'a Options, symmetric: bool) -> Self {
        Self {
            options,
            symmetric,
            edges: Unsorted::default(),
            first_lines: HashMap::new(),
            listed: 0,
            loops: 0,
            missing: 0,
        }
    }

    fn undirected(&self) -> bool {
        self.symmetric || self.options.undirected
    }

    /// Adds the edge that the file lists on `line`.
    #[inline]
    pub(super) fn add(&mut self, line: usize, from: u32, to: u32, weight: Weight) -> Result<()> {
        if let Some(ends) = self.push(from, to, weight)
            && self.options.duplicates == Duplicates::Error
            && let Some(first) = self.first_lines.insert(ends, line)
        {
            bail!("this edge repeats the one on line {first}; --duplicates min or last would choose between them");
        }
        Ok(())
    }

    /// Adds an edge that follows from another, and so has no line.
    pub(super) fn add_implied(&mut self, from: u32, to: u32, weight: Weight) {
        self.push(from, to, weight);
    }

    #[inline]
    fn push(&mut self, from: u32, to: u32, weight: Weight) -> Option<(u32, u32)> {
        self.listed += 1;
        let Some(weight) = self.options.cost(weight) else {
            self.missing += 1;
            return None;
        };
        if from == to && !weight.is_below(Weight::ZERO) {
            self.loops += 1;
            return None;
        }
        let (from, to) = if self.undirected() { (from.min(to), from.max(to)) } else { (from, to) };
        self.edges.push(from, Link { node: to, weight });
        Some((from, to))
    }

    /// Completes the graph, and adds to the reader's `notes` what became of the edges.
    pub(super) fn finish(self, names: Names, mut notes: Vec<String>) -> Graph {
        let undirected = self.undirected();
        let keep_last = self.options.duplicates == Duplicates::Last;
        let mut adjacency = self.edges.sorted();
        let kept = adjacency.edges();
        adjacency.merge_repeats(names.count(), keep_last);

        let direction = match (self.symmetric, undirected) {
            (true, _) => "undirected, as the file says",
            (false, true) => "undirected",
            (false, false) => "directed",
        };
        let mut parts = vec![format!("edges: {} listed, {direction}", self.listed)];
        parts.push(match kept - adjacency.edges() {
            0 => "none repeated".to_owned(),
            repeats => format!("{repeats} repeated (the {} counts)", if keep_last { "last" } else { "cheapest" }),
        });
        if self.loops > 0 {
            parts.push(format!("{} from a node to itself ignored", counted(self.loops, "loop")));
        }
        if self.missing > 0 {
            parts.push(format!("{} with a weight that means \"no edge\"", self.missing));
        }
        notes.push(parts.join("; "));

        if undirected {
            adjacency = adjacency.mirrored();
        }
        Graph { names, undirected, notes, edges: Edges::Sparse(adjacency) }
    }
}
