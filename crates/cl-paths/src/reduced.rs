//! The graph with no negative cost, which Dijkstra's method and elimination work on.
//!
//! Each node gets a *potential*: its distance from a root that has a free edge to every node. An edge then costs its own
//! cost, plus the potential of its start, less that of its end. That is never negative, and changes all routes between
//! two nodes alike (Johnson, 1977).

use std::any::Any;
use std::convert::identity;
use std::sync::Arc;

use cl_floyd_warshall::potentials;

use crate::adjacency::Adjacency;
use crate::input::{Edges, Link};
use crate::length::Exact;
use crate::model::{Model, Typed, edge_of};
use crate::parallel::Cached;
use crate::{Cost, Edge, Error, NegativeCycle, Result, cost, machine};

pub(crate) struct Reduced<C> {
    pub(crate) forward: Arc<Adjacency<C>>,
    backward: Cached<Adjacency<C>>,
    /// Of the user's nodes, and scaled. `None` where no cost is negative.
    pub(crate) potentials: Option<Vec<C>>,
}

impl<C: Exact> Reduced<C> {
    pub(crate) fn new(model: &Model, potentials: Option<Vec<C>>) -> Result<Self> {
        let unchanged = model.is_as_given() && !model.is_f32() && potentials.is_none();
        let shared = match &model.input.edges {
            Edges::Lists { lists, .. } if unchanged => (lists.clone() as Arc<dyn Any + Send + Sync>).downcast().ok(),
            _ => None,
        };
        let forward = shared.map_or_else(|| reweighted(model, potentials.as_deref()).map(Arc::new), Ok)?;
        Ok(Self { forward, backward: Cached::default(), potentials })
    }

    pub(crate) fn backward(&self) -> Result<Arc<Adjacency<C>>> {
        self.backward.get_or_make(|| self.forward.reversed(C::ZERO).map(Arc::new))
    }
}

/// The bytes that the lists of a graph take.
pub(crate) fn bytes<C>(model: &Model) -> u128 {
    model.edges() as u128 * (size_of::<u32>() + size_of::<C>()) as u128
}

fn reweighted<C: Exact>(model: &Model, potentials: Option<&[C]>) -> Result<Adjacency<C>> {
    model.machine.require(bytes::<C>(model), |_| {
        (format!("a list of {} edges", model.edges()), "Floyd-Warshall needs no such list".to_owned())
    })?;
    let mut lists = Adjacency::with_room(model.nodes(), model.edges())?;
    for from in 0..model.nodes() as u32 {
        model.each_from(from, |Link { to, cost, whole, second }| {
            let cost = match potentials.map(|all| (all[model.original(from) as usize], all[to as usize])) {
                None => C::new(cost, whole.into(), second),
                Some((start, end)) if C::IS_WIDE => {
                    C::new(0.0, i128::from(whole) + start.whole() - end.whole(), second)
                }
                // Rounding can leave a little less than zero.
                Some((start, end)) => C::new((cost + (start.float() - end.float())).max(0.0), 0, second),
            };
            lists.push(to, cost);
        });
        lists.close_node();
    }
    Ok(lists)
}

/// The potentials of the user's nodes, or the error of a negative cycle. `None` where no cost is negative.
pub(crate) fn find_potentials<C: Exact>(model: &Model) -> Result<Option<Vec<C>>> {
    if !model.survey.negative() {
        return Ok(None);
    }
    let nodes = model.input.nodes;
    let found = match (model.is_whole(), model.is_f32()) {
        (true, _) => potentials(given_graph::<i64>(model, model.scale)?.as_graph(), nodes),
        (false, true) => potentials(given_graph::<f32>(model, model.scale)?.as_graph(), nodes),
        (false, false) => potentials(given_graph::<f64>(model, model.scale)?.as_graph(), nodes),
    };
    match found {
        // The cycle's total must not be scaled.
        Err(_) if model.scale != 1.0 => Err(name_negative_cycle(model)),
        found => Ok(Some(found?.into_iter().map(|found| C::new(found.to_f64(), cost::floor(found), 0.0)).collect())),
    }
}

/// The error for a graph in which Floyd-Warshall has found a negative cycle, perhaps only by its order of summing.
pub(crate) fn name_negative_cycle(model: &Model) -> Error {
    find_cycle(model).map_or_else(identity, |cycle| {
        cycle.map_or_else(|| Error::invalid("rounding makes a cycle negative; use a wider type"), Error::NegativeCycle)
    })
}

fn find_cycle(model: &Model) -> Result<Option<NegativeCycle>> {
    let nodes = model.input.nodes;
    let found = match (model.is_whole(), model.is_f32()) {
        (true, _) => NegativeCycle::find(given_graph::<i64>(model, 1.0)?.as_graph(), nodes),
        (false, true) => NegativeCycle::find_within_rounding(given_graph::<f32>(model, 1.0)?.as_graph(), nodes),
        (false, false) => NegativeCycle::find_within_rounding(given_graph::<f64>(model, 1.0)?.as_graph(), nodes),
    };
    Ok(found?)
}

/// The user's own edges, in `T`. Ends-only nodes are not split, so that no cycle is missed.
fn given_graph<T: Cost>(model: &Model, scale: f64) -> Result<Typed<'_, T>> {
    if model.is_as_given() {
        return model.to_graph();
    }
    let mut edges: Vec<Edge<T>> = machine::reserved(model.survey.edges)?;
    for from in 0..model.input.nodes as u32 {
        model.input.each_from(from, |link| edges.push(edge_of(from, Link { cost: link.cost * scale, ..link })));
    }
    Ok(Typed::Edges(edges))
}
