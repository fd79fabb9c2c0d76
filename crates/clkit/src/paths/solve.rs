//! Handing a graph to `cl-floyd-warshall`, and putting its errors in the file's terms.

use std::ops::ControlFlow;

use anyhow::{Context, Result, anyhow, bail};
use cl_floyd_warshall::{self as library, Edge, Error, Plan, Queue, Spec, Total};
use cl_graph_files::{Graph, Weight};
use rayon::prelude::*;

use super::solution::Distance;
use super::{NumberType, Solution, Survey};
use crate::{memory, terminal};

pub(crate) enum Outcome {
    Solved(Box<dyn Solution>),
    NegativeCycle(Cycle),
}

pub(crate) struct Cycle {
    /// In order, each once.
    pub(super) nodes: Vec<usize>,
    pub(super) total: Weight,
    pub(super) within_rounding: bool,
}

pub(crate) fn solve(
    queue: &Queue,
    graph: &Graph,
    survey: &Survey,
    number_type: NumberType,
    routes: bool,
) -> Result<Outcome> {
    let (nodes, dtype) = (graph.nodes() as u64, number_type.dtype());
    let bytes_a_pair = dtype.size() + if routes { size_of::<u32>() } else { 0 };
    memory::ensure_fits(&format!("solving {nodes} nodes in {dtype}"), [nodes, nodes, bytes_a_pair as u64])?;
    if number_type == NumberType::F64 {
        queue.limits().require::<f64>().context("pass --dtype f32 to solve on this device, with less precision")?;
    }
    let solve = match number_type {
        NumberType::U16 => solve_in::<u16>,
        NumberType::U32 => solve_in::<u32>,
        NumberType::I32 => solve_in::<i32>,
        NumberType::I64 => solve_in::<i64>,
        NumberType::F32 => solve_in::<f32>,
        NumberType::F64 => solve_in::<f64>,
    };
    solve(queue, graph, survey.edges, &Spec::new(graph.nodes()).with_routes(routes))
}

fn solve_in<T: Distance + cl_graph_files::Cell>(
    queue: &Queue,
    graph: &Graph,
    edges: usize,
    spec: &Spec,
) -> Result<Outcome> {
    let plan = Plan::<T>::new(queue, spec).map_err(|error| in_file_terms(error, graph, T::TYPE))?;
    let (edge_list, matrix);
    let input = if let Some(weights) = graph.matrix().and_then(|matrix| matrix.cells()) {
        library::Graph::Matrix(weights)
    } else if edges * size_of::<Edge<T>>() <= graph.nodes().pow(2) * size_of::<T>() {
        edge_list = to_edge_list(graph, edges)?;
        library::Graph::Edges(&edge_list)
    } else {
        matrix = to_matrix(graph)?;
        library::Graph::Matrix(&matrix)
    };

    let bar = terminal::progress_bar("solving", 1);
    let solved = plan.run_with_progress(input, |progress| {
        bar.set_length(progress.total);
        bar.set_position(progress.done);
        ControlFlow::Continue(())
    });
    match solved {
        Ok(paths) => Ok(Outcome::Solved(Box::new(paths))),
        Err(Error::NegativeCycle(cycle)) => {
            let total = match cycle.total() {
                Total::Integer(total) => i64::try_from(total).map_or(Weight::Real(total as f64), Weight::Integer),
                total => Weight::Real(total.to_f64()),
            };
            Ok(Outcome::NegativeCycle(Cycle {
                nodes: cycle.nodes().to_vec(),
                total,
                within_rounding: cycle.is_within_rounding(),
            }))
        }
        Err(error) => Err(in_file_terms(error, graph, T::TYPE)),
    }
}

fn to_edge_list<T: Distance>(graph: &Graph, edges: usize) -> Result<Vec<Edge<T>>> {
    let mut list = Vec::with_capacity(edges);
    for from in 0..graph.nodes() {
        for (to, weight) in graph.edges_from(from) {
            list.push(Edge::new(from as u32, to as u32, narrow(graph, from, to, weight)?));
        }
    }
    Ok(list)
}

fn to_matrix<T: Distance>(graph: &Graph) -> Result<Vec<T>> {
    let mut matrix = cl_core::host::zeroed(graph.nodes().pow(2))?;
    let rows = matrix.par_chunks_mut(graph.nodes()).enumerate().map(|(from, row)| {
        row.fill(T::NO_EDGE);
        for (to, weight) in graph.edges_from(from) {
            row[to] = narrow(graph, from, to, weight)?;
        }
        Ok(())
    });
    rows.find_first(Result::is_err).unwrap_or(Ok(())).map(|()| matrix)
}

fn narrow<T: Distance>(graph: &Graph, from: usize, to: usize, weight: Weight) -> Result<T> {
    let Some(narrow) = T::from_weight(weight) else {
        let (from, to) = (graph.names().shown(from), graph.names().shown(to));
        bail!("{} cannot hold the weight {} of the edge from {from} to {to}{}", T::NAME, weight, advice(T::TYPE));
    };
    Ok(narrow)
}

fn in_file_terms(error: Error, graph: &Graph, number_type: NumberType) -> anyhow::Error {
    let name = |node| graph.names().shown(node);
    let advice = advice(number_type);
    match error {
        Error::Core(error) => error.into(),
        Error::Overflow { from, to, weight_type, .. } => {
            anyhow!(
                "overflow: the distance from {} to {} is outside the range of {weight_type}{advice}",
                name(from),
                name(to)
            )
        }
        Error::RouteLost { from, .. } => {
            anyhow!("rounding has left no route that matches the distances from {}{advice}", name(from))
        }
        Error::NegativeCycleThrough { node, .. } => {
            anyhow!(error).context(format!("a negative cycle passes through {}", name(node)))
        }
        other => other.into(),
    }
}

fn advice(number_type: NumberType) -> &'static str {
    match number_type {
        NumberType::I64 => "; --dtype f64 would round it",
        NumberType::F64 => "; scale the weights",
        _ => "; leave out --dtype to have a type chosen that fits",
    }
}
