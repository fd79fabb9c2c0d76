//! From the edges that a file lists to a graph: direction, loops, missing edges and repeats.

use foldhash::HashMap;

use crate::adjacency::{Adjacency, Link};
use crate::error::ensure;
use crate::graph::Storage;
use crate::message::counted;
use crate::{Duplicates, Error, ErrorKind, Format, Graph, Names, Options, Result, Setting, Weight};

/// A directed edge while it is sorted, and again in the finished graph.
const BYTES_AN_EDGE: u64 = 48;
const EDGES_BETWEEN_MEMORY_CHECKS: usize = 1 << 16;

/// What a file says of an edge, besides its ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Listed {
    pub(crate) weight: Weight,
    pub(crate) second: Option<Weight>,
    /// The weight of the way back, where this one entry gives both.
    pub(crate) back: Option<Weight>,
}

impl From<Weight> for Listed {
    fn from(weight: Weight) -> Self {
        Self { weight, second: None, back: None }
    }
}

pub(crate) struct Builder<'a> {
    options: &'a Options,
    /// The file itself says that edges run both ways.
    symmetric: bool,
    adjacency: Adjacency,
    second_costs: Vec<Weight>,
    /// Filled only when a repeat is an error.
    first_lines: HashMap<(u32, u32), Option<usize>>,
    listed: usize,
    ways_back: usize,
    loops: usize,
    missing: usize,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(options: &'a Options, symmetric: bool) -> Self {
        Self {
            options,
            symmetric,
            adjacency: Adjacency::default(),
            second_costs: Vec::new(),
            first_lines: HashMap::default(),
            listed: 0,
            ways_back: 0,
            loops: 0,
            missing: 0,
        }
    }

    /// The number of entries so far.
    pub(crate) fn listed(&self) -> usize {
        self.listed
    }

    fn undirected(&self) -> bool {
        self.symmetric || self.options.undirected
    }

    /// Adds an edge that the file lists, on `line` if it has lines.
    #[inline(always)]
    pub(crate) fn add(&mut self, line: Option<usize>, from: u32, to: u32, listed: Listed) -> Result<()> {
        self.listed += 1;
        if self.listed.is_multiple_of(EDGES_BETWEEN_MEMORY_CHECKS) {
            self.ensure_edges_fit()?;
        }
        let cost = self.options.cost(listed.weight);
        // A closed way back is the lack of an edge, so it does not repeat or cancel one that another row lists.
        let back = listed.back.and_then(|back| self.options.cost(back));
        let second = self.keep_second_cost(listed.second, cost.or(back).is_some())?;
        let is_idle_loop = from == to && !cost.is_some_and(Weight::is_negative);
        self.missing += usize::from(cost.is_none());
        self.loops += usize::from(cost.is_some() && is_idle_loop);

        if self.options.duplicates == Duplicates::Error && !is_idle_loop {
            self.ensure_is_first(line, from, to)?;
            if back.is_some() && from != to && !self.undirected() {
                self.ensure_is_first(line, to, from)?;
            }
        }
        // Where the last counts, an entry that gives no edge still cancels those before it.
        if (cost.is_some() && !is_idle_loop) || self.options.duplicates == Duplicates::Last {
            self.push(from, Link { to, second, weight: cost.unwrap_or(Weight::NO_EDGE) });
        }
        if let Some(weight) = back.filter(|&back| from != to || back.is_negative()) {
            self.ways_back += 1;
            self.push(to, Link { to: from, second, weight });
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, from: u32, link: Link) {
        self.adjacency.push(from, link);
        if self.undirected() && from != link.to {
            self.adjacency.push(link.to, Link { to: from, ..link });
        }
    }

    /// Stores a second cost, and gives its index.
    #[inline(always)]
    fn keep_second_cost(&mut self, second: Option<Weight>, is_needed: bool) -> Result<u32> {
        let Some(second) = second.filter(|_| is_needed) else { return Ok(0) };
        ensure!(second != Weight::NO_EDGE, "the edge has a cost, but its second cost is missing or infinite");
        let index = u32::try_from(self.second_costs.len());
        self.second_costs.push(second);
        index.map_err(|_| Error::new(ErrorKind::TooLarge, "second costs are limited to 2^32 edges"))
    }

    fn ensure_edges_fit(&self) -> Result<()> {
        let directed = (self.listed + self.ways_back) as u64 * if self.undirected() { 2 } else { 1 };
        self.options
            .ensure_fits(format_args!("a graph of {directed} edges or more"), [directed, BYTES_AN_EDGE])
            .map(drop)
    }

    fn ensure_is_first(&mut self, line: Option<usize>, from: u32, to: u32) -> Result<()> {
        let ends = if self.undirected() { (from.min(to), from.max(to)) } else { (from, to) };
        let cause = match self.first_lines.insert(ends, line) {
            None => return Ok(()),
            Some(Some(first)) => format!("this edge repeats the one on line {first}"),
            Some(None) => format!("the edge from node {from} to node {to} is repeated"),
        };
        Err(Error::invalid(cause)
            .remedy("to keep the cheapest", [Setting::Duplicates(Duplicates::Min)])
            .remedy("to keep the last", [Setting::Duplicates(Duplicates::Last)]))
    }

    /// Completes the graph, and adds to the reader's `notes` what became of the edges.
    pub(crate) fn finish(mut self, format: Format, mut names: Names, mut notes: Vec<String>) -> Graph {
        let mut adjacency = std::mem::take(&mut self.adjacency);
        if self.options.sort_nodes
            && let Some(positions) = names.sort()
        {
            adjacency = adjacency.renumbered(&positions);
        }
        let undirected = self.undirected();
        // An undirected edge is here twice, and counts once.
        let count_repeats = |from, links: &[Link]| if undirected && from > links[0].to { 0 } else { links.len() - 1 };
        let repeats = adjacency.merge(|from, links| self.choose(from, links), count_repeats);
        notes.push(self.describe(repeats));
        let edges = adjacency.into_edges(self.options.along.is_some().then_some(&self.second_costs));
        let storage = Storage::Sparse(edges);
        Graph { format, names, undirected, ends_only: Vec::new(), notes, warnings: Vec::new(), storage }
    }

    /// The one that counts, of all the links between two nodes.
    #[inline(always)]
    fn choose(&self, from: u32, links: &[Link]) -> Option<Link> {
        if self.options.duplicates == Duplicates::Last {
            let is_edge =
                |link: &Link| link.weight != Weight::NO_EDGE && (link.to != from || link.weight.is_negative());
            return links.last().copied().filter(is_edge);
        }
        let second = |link: Link| self.second_costs.get(link.second as usize).copied().unwrap_or(Weight::ZERO);
        links.iter().copied().reduce(|best, link| {
            let wins_tie = link.weight == best.weight && second(link).is_below(second(best));
            if link.weight.is_below(best.weight) || wins_tie { link } else { best }
        })
    }

    fn describe(&self, repeats: usize) -> String {
        let direction = match (self.symmetric, self.undirected()) {
            (true, _) => "undirected, as the file says".to_owned(),
            (false, true) => "undirected".to_owned(),
            (false, false) if self.ways_back > 0 => format!("{} with a way back", self.ways_back),
            (false, false) => "directed".to_owned(),
        };
        let rule = if self.options.duplicates == Duplicates::Last { "last" } else { "cheapest" };
        let mut parts = vec![format!("edges: {} listed, {direction}", self.listed)];
        parts.push(match repeats {
            0 => "none repeated".to_owned(),
            repeats => format!("{repeats} repeated (the {rule} counts)"),
        });
        if self.loops > 0 {
            parts.push(format!("{} from a node to itself ignored", counted(self.loops, "loop")));
        }
        if self.missing > 0 {
            parts.push(format!("{} with a weight that means \"no edge\"", self.missing));
        }
        parts.join("; ")
    }
}
