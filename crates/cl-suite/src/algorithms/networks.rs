//! What the cases of `paths` and `loads` share.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use cl_paths::{Cost, Edge, Options};
use cl_verify::random;

use crate::operand::{Audit, Traffic};
use crate::problem::{Problem, Result};
use crate::setup::Setup;
use crate::{CaseId, Work};

pub(super) fn nodes_of(setup: &Setup) -> Result<usize> {
    let [nodes] = setup.id.dimensions(["NODES"])?;
    if nodes == 0 || setup.on_host() || setup.id.has("offset") {
        return Err(setup.id.invalid("a network has at least one node, and takes neither host nor offset"));
    }
    Ok(nodes)
}

/// A pair takes at least one update.
pub(super) fn work(id: &CaseId) -> Work {
    Work::Updates(origins(id).unwrap_or(0) as f64 * id.shape()[0] as f64)
}

/// The case's device, core and kernel.
pub(super) fn options<'a>(setup: &'a Setup) -> Result<Options<'a>> {
    let mut options = Options::new().with_queue(setup.queue()?.clone());
    if let Some(degree) = setup.id.value("core")? {
        options = options.with_core_degree(degree);
    }
    if let Some(name) = setup.kernel() {
        options = options.with_variant(name);
    }
    Ok(options)
}

/// `count` nodes, evenly among all.
pub(super) fn spread(count: usize, nodes: usize) -> Vec<usize> {
    (0..count).map(|place| (place as u128 * nodes as u128 / count as u128) as usize).collect()
}

pub(super) fn origins(id: &CaseId) -> Result<usize> {
    Ok(id.value("origins")?.unwrap_or(id.shape()[0]))
}

/// A square grid, less a third of its streets. One in twenty of the rest runs one way, so some pairs have no route.
pub(super) fn streets<T: Cost + cl_verify::Weight>(setup: &Setup, nodes: usize, costs: Range<T>) -> Vec<Edge<T>> {
    let width = nodes.isqrt().max(1);
    let across = (1..nodes).filter(|node| node % width != 0).map(|node| (node as u32 - 1, node as u32));
    let grid = across.chain((width..nodes).map(|node| ((node - width) as u32, node as u32)));
    let chances = random::uniform(setup.seed_for(0), 2 * nodes, 0..60u32);
    let costs = random::uniform(setup.seed_for(1), 4 * nodes, costs);
    let mut edges = Vec::new();
    for (((one, other), chance), &[there, back]) in grid.zip(chances).zip(costs.as_chunks().0) {
        edges.extend((chance >= 20).then_some(Edge::new(one, other, there)));
        edges.extend((chance >= 22).then_some(Edge::new(other, one, back)));
    }
    edges
}

impl From<cl_paths::Error> for Problem {
    fn from(error: cl_paths::Error) -> Self {
        match error {
            cl_paths::Error::Device(error) => error.into(),
            cl_paths::Error::InvalidInput(message) => Self::Invalid(message),
            cl_paths::Error::TooLarge { .. } => Self::Unsupported(error.to_string()),
            // Every case's graph has a solution.
            other => Self::wrong(other),
        }
    }
}

/// A query's answer.
#[derive(Default)]
pub(super) struct Found(pub(super) Vec<f64>);

/// The buffers are the library's own, so there are no borders to check, and a result is poisoned by forgetting it.
impl Audit for Found {
    fn reset(&mut self) -> Result<()> {
        self.poison()
    }

    fn poison(&mut self) -> Result<()> {
        self.0.clear();
        Ok(())
    }

    fn traffic(&self) -> Traffic {
        Traffic::default()
    }

    fn restore(&mut self) -> Result<()> {
        Ok(())
    }

    fn inspect(&mut self) -> Result<()> {
        Ok(())
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        bytemuck::cast_slice::<f64, u64>(&self.0).hash(&mut hasher);
        hasher.finish()
    }
}
