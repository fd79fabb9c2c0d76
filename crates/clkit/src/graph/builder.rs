//! From the edges that a text file lists to a graph: direction, loops, missing edges and repeats.

use super::adjacency::Adjacency;
use super::{Edges, Graph, Link, Names, Options, Weight};
use crate::terminal::counted;

pub(super) struct Builder<'a> {
    options: &'a Options,
    /// The file itself says that edges run both ways.
    symmetric: bool,
    /// An undirected edge is here once, from its lower node.
    edges: Vec<(u32, Link)>,
    listed: usize,
    loops: usize,
}

impl<'a> Builder<'a> {
    pub(super) fn new(options: &'a Options, symmetric: bool) -> Self {
        Self { options, symmetric, edges: Vec::new(), listed: 0, loops: 0 }
    }

    fn undirected(&self) -> bool {
        self.symmetric || self.options.undirected
    }

    pub(super) fn add(&mut self, from: u32, to: u32, weight: Weight) {
        self.listed += 1;
        if from == to && !weight.is_below(Weight::ZERO) {
            self.loops += 1;
            return;
        }
        let (from, to) = if self.undirected() { (from.min(to), from.max(to)) } else { (from, to) };
        self.edges.push((from, Link { node: to, weight }));
    }

    /// Completes the graph, and adds to the reader's `notes` what became of the edges.
    pub(super) fn finish(self, names: Names, mut notes: Vec<String>) -> Graph {
        let undirected = self.undirected();
        let kept = self.edges.len();
        let mut adjacency = Adjacency::from_edges(names.count(), self.edges, false);

        let direction = match (self.symmetric, undirected) {
            (true, _) => "undirected, as the file says",
            (false, true) => "undirected",
            (false, false) => "directed",
        };
        let mut parts = vec![format!("edges: {} listed, {direction}", self.listed)];
        parts.push(match kept - adjacency.edges() {
            0 => "none repeated".to_owned(),
            repeats => format!("{repeats} repeated (the cheapest counts)"),
        });
        if self.loops > 0 {
            parts.push(format!("{} from a node to itself ignored", counted(self.loops, "loop")));
        }
        notes.push(parts.join("; "));

        if undirected {
            adjacency = adjacency.mirrored();
        }
        Graph { names, undirected, notes, edges: Edges::Sparse(adjacency) }
    }
}
