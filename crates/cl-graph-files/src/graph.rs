//! A graph as it was read.

use std::borrow::Cow;

use crate::{Costs, Edges, Format, Matrix, Names, Result, Setting, Warning, WarningKind, Weight};

/// A directed graph with no repeated edge, and with no loop that costs zero or more.
///
/// Nodes are known by their positions, from 0; [`names`](Self::names) has what the file calls them.
#[derive(Debug)]
pub struct Graph {
    pub(crate) format: Format,
    pub(crate) names: Names,
    pub(crate) undirected: bool,
    pub(crate) ends_only: Vec<usize>,
    pub(crate) notes: Vec<String>,
    pub(crate) warnings: Vec<Warning>,
    pub(crate) storage: Storage,
}

#[derive(Debug)]
pub(crate) enum Storage {
    Sparse(Edges),
    Dense(Matrix),
}

impl Graph {
    /// The format that the file was read as.
    pub fn format(&self) -> Format {
        self.format
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.names.count()
    }

    /// What the file calls the nodes.
    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Whether each edge has a twin in the other direction, by the file's word or the caller's.
    pub fn is_undirected(&self) -> bool {
        self.undirected
    }

    /// The nodes that routes may start or end at but not pass through, in order: a TNTP network's zones.
    pub fn ends_only(&self) -> &[usize] {
        &self.ends_only
    }

    /// How the file was read, as lines for people.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The signs that the file may mean something else. Show them to whoever owns the file.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The array of costs, if the file is a `.npy`.
    #[doc(hidden)]
    pub fn matrix(&self) -> Option<&Matrix> {
        match &self.storage {
            Storage::Sparse(_) => None,
            Storage::Dense(matrix) => Some(matrix),
        }
    }

    /// The edges. They are borrowed, unless the file is a dense `.npy`, which is kept as an array.
    ///
    /// # Errors
    /// If a list of an array's edges does not fit in memory.
    pub fn edges(&self) -> Result<Cow<'_, Edges>> {
        match &self.storage {
            Storage::Sparse(edges) => Ok(Cow::Borrowed(edges)),
            Storage::Dense(matrix) => matrix.to_edges().map(Cow::Owned),
        }
    }

    /// The target and cost of each edge that leaves a node, by target.
    pub fn edges_from(&self, node: usize) -> impl Iterator<Item = (usize, Weight)> {
        let (listed, row) = match &self.storage {
            Storage::Sparse(edges) => (Some(edges), Vec::new()),
            Storage::Dense(matrix) => (None, matrix.edges_from(node)),
        };
        let listed = listed.into_iter().flat_map(move |edges| {
            edges.leaving(node).filter_map(|index| Some((edges.targets()[index] as usize, edges.costs().get(index)?)))
        });
        listed.chain(row)
    }

    /// The cost of the edge from one node to another, if there is one.
    pub fn weight(&self, from: usize, to: usize) -> Option<Weight> {
        match &self.storage {
            Storage::Sparse(edges) => edges.costs().get(edges.find(from, to)?),
            Storage::Dense(matrix) => matrix.weight(from, to),
        }
    }

    /// Warns if the only negative cost is one that people write for "no edge".
    pub(crate) fn suspect_negative_marks(&mut self) {
        const MARKS: [f64; 4] = [-1.0, -99.0, -999.0, -9999.0];
        let Storage::Sparse(edges) = &self.storage else { return };
        let mut negatives: Vec<f64> = match edges.costs() {
            Costs::Integers(costs) => costs.iter().filter(|&&cost| cost < 0).map(|&cost| cost as f64).collect(),
            Costs::Reals(costs) => costs.iter().copied().filter(|&cost| cost < 0.0).collect(),
        };
        negatives.dedup();
        if let [mark] = *negatives
            && MARKS.contains(&mark)
        {
            let doubt =
                Warning::new(WarningKind::Missing, format!("{mark} is read as a cost, and is the only negative one"));
            self.warnings.push(doubt.remedy("if it means \"no edge\"", [Setting::Missing(mark.to_string())]));
        }
    }
}
