//! Graphs from files: DIMACS, Matrix Market, dense `.npy` and edge lists.

mod adjacency;
mod builder;
mod dense;
mod dimacs;
mod edge_list;
mod matrix_market;
mod names;
mod options;
mod survey;
mod text;
mod weight;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::array::{Array, Dtype};
use crate::{memory, npy, output};
use adjacency::Adjacency;
use dense::Dense;
pub use names::Names;
pub use options::Options;
pub use survey::Survey;
pub use text::quoted;
pub use weight::Weight;

/// Predecessors are written as `i32`.
const MAX_NODES: u64 = i32::MAX as u64;

/// A directed graph with no repeated edge, and with no loop that costs zero or more.
#[derive(Debug)]
pub struct Graph {
    /// What the file calls the nodes.
    pub names: Names,
    /// Whether each edge has a twin in the other direction, by the file's word or the user's.
    pub undirected: bool,
    /// How the file was read, and any warnings, as lines for the user.
    pub notes: Vec<String>,
    edges: Edges,
}

#[derive(Debug)]
enum Edges {
    Sparse(Adjacency),
    Dense(Dense),
}

/// One end of an edge, seen from the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The node's position in the matrix.
    pub node: u32,
    /// The edge's cost.
    pub weight: Weight,
}

impl Graph {
    /// Reads the file at `path`; `-` is standard input.
    pub fn read(path: &Path, options: &Options) -> Result<Self> {
        if output::is_standard_stream(path) {
            return Self::read_from(&mut io::stdin().lock(), None, "", options).context("standard input");
        }
        let read = || {
            let mut file = File::open(path)?;
            let metadata = file.metadata()?;
            Self::read_from(&mut file, metadata.is_file().then_some(metadata.len()), &extension(path), options)
        };
        read().with_context(|| path.display().to_string())
    }

    /// Reads a stream of `length` bytes, if that is known. The format's own opening names it, or else the extension.
    pub fn read_from(reader: &mut dyn Read, length: Option<u64>, extension: &str, options: &Options) -> Result<Self> {
        let mut opening = Vec::new();
        reader.take(npy::MAGIC.len() as u64).read_to_end(&mut opening)?;
        let reader = &mut opening.as_slice().chain(reader);
        if opening == npy::MAGIC || extension == "npy" {
            options.refuse_table_flags("a .npy matrix")?;
            return dense::read(npy::read_from(reader, length)?, options);
        }

        let bytes = text::read_bytes(reader, length, &opening)?;
        let text = text::decode(&bytes, options.encoding)?;
        let lines = text::Lines::new(&text, options.skip_rows);
        if matrix_market::opens(lines.clone()) || extension == "mtx" {
            options.refuse_table_flags("a Matrix Market file")?;
            matrix_market::read(lines, options)
        } else if dimacs::opens(lines.clone()) || extension == "gr" {
            options.refuse_table_flags("a DIMACS file")?;
            dimacs::read(lines, options)
        } else {
            edge_list::read(lines, options)
        }
    }

    /// The number of nodes.
    pub fn nodes(&self) -> usize {
        self.names.count()
    }

    /// The edges that leave a node. A dense graph lists them in `scratch`.
    pub fn links_from<'a>(&'a self, node: usize, scratch: &'a mut Vec<Link>) -> &'a [Link] {
        match &self.edges {
            Edges::Sparse(adjacency) => adjacency.links(node),
            Edges::Dense(dense) => dense.links(node, scratch),
        }
    }

    /// The file's own array, if it is of `dtype` and no flag changes what its cells mean.
    pub fn as_matrix(&self, dtype: Dtype) -> Option<&Array> {
        match &self.edges {
            Edges::Sparse(_) => None,
            Edges::Dense(dense) => dense.unchanged().filter(|array| array.dtype() == dtype),
        }
    }

    /// The cost of the edge from one node to another, if there is one.
    pub fn weight(&self, from: usize, to: usize) -> Option<Weight> {
        match &self.edges {
            Edges::Sparse(adjacency) => adjacency.weight(from, to),
            Edges::Dense(dense) => dense.weight(from, to),
        }
    }
}

/// A path's extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses a node count whose distances could not be held even in the narrowest type.
fn ensure_nodes_fit(nodes: u64) -> Result<usize> {
    memory::ensure_fits(&format!("a distance matrix for {nodes} nodes"), [nodes, nodes, size_of::<u16>() as u64])?;
    ensure!(nodes <= MAX_NODES, "the graph has {nodes} nodes, and the limit is {MAX_NODES}");
    Ok(nodes as usize)
}

/// A warning for a dense matrix that probably writes 0 for "no edge".
fn many_zeros_warning(nodes: usize, zeros: usize, missing: usize, options: &Options) -> Option<String> {
    let cells = nodes * nodes.saturating_sub(1);
    (zeros * 10 > cells && missing == 0 && !options.zero_is_missing).then(|| {
        format!(
            "warning: {zeros} of the {cells} cells off the diagonal are 0 and none is infinite; zero is a cost, so \
             pass --zero-is-missing if it means \"no edge\""
        )
    })
}
