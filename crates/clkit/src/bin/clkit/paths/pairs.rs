//! A list of pairs: their distances, and the edges of their routes.

use std::io::Write;

use anyhow::Result;
use cl_paths::{NumberType, Routes, Total};

use super::Solver;
use super::cells::Cell;
use super::listing::Listed;
use crate::output::Output;

/// Some pairs' distances, and their routes if those were found.
#[derive(Default)]
pub(super) struct Pairs {
    pub(super) listed: Vec<Listed>,
    /// The edges of all routes, one route after another, and where each route's start.
    edges: (Vec<usize>, Vec<usize>),
    /// The same for their nodes.
    nodes: (Vec<u32>, Vec<usize>),
}

impl Pairs {
    pub(super) fn solve(solver: &Solver<'_>, pairs: &[[usize; 2]], with_routes: bool) -> Result<Self> {
        let solve = if solver.is_exact_in_f64() { Self::solve_as::<f64> } else { Self::solve_as::<i64> };
        solve(solver, pairs, with_routes || solver.has_along())
    }

    fn solve_as<T: Cell>(solver: &Solver<'_>, pairs: &[[usize; 2]], with_routes: bool) -> Result<Self> {
        let (origins, destinations): (Vec<_>, Vec<_>) = pairs.iter().map(|&[from, to]| (from, to)).unzip();
        let ends = pairs.iter().map(|&[from, to]| (from, to));
        if !with_routes {
            let (distances, approach) =
                solver.ask("solving", |network, query| network.pairs::<T>(&origins, &destinations, &query))?;
            solver.note(approach);
            return Ok(Self { listed: Listed::all(solver, ends, &distances, &[]), ..Self::default() });
        }
        let Routes { distances, along, edges, edge_starts, nodes, node_starts, approach, .. } =
            solver.ask("searching", |network, query| network.routes::<T>(&origins, &destinations, &query))?;
        solver.note(approach);
        let listed = Listed::all(solver, ends, &distances, &along);
        Ok(Self { listed, edges: (edges, edge_starts), nodes: (nodes, node_starts) })
    }

    /// The nodes of a pair's route, with both ends.
    pub(super) fn nodes_of(&self, pair: usize) -> &[u32] {
        let (nodes, starts) = &self.nodes;
        &nodes[starts[pair]..starts[pair + 1]]
    }

    fn edges_of(&self, pair: usize) -> &[usize] {
        let (edges, starts) = &self.edges;
        &edges[starts[pair]..starts[pair + 1]]
    }

    pub(super) fn write_distances(&self, solver: &Solver<'_>, output: &mut Output) -> Result<()> {
        if output.is_npy() {
            return self.write_array(solver, output);
        }
        let (along_names, number_type) = (solver.graph.along_names(), solver.network.number_type());
        let header = ["origin", "destination", "cost"].into_iter().chain(along_names.iter().map(String::as_str));
        let mut csv = solver.csv(output);
        csv.header(&Vec::from_iter(header))?;
        csv.lines(self.listed.len(), &|pair, line| {
            let pair = &self.listed[pair];
            line.node(pair.from).node(pair.to).distance(pair.total(), number_type);
            for column in 0..along_names.len() {
                line.distance(pair.along.get(column).map(|sum| sum.0), NumberType::F64);
            }
            line.end();
        })
    }

    fn write_array(&self, solver: &Solver<'_>, output: &mut Output) -> Result<()> {
        if let Some(pair) = self.listed.iter().find(|pair| solver.would_round(pair.total())) {
            return Err(solver.rounding_error(pair.from, pair.to));
        }
        let (totals, dtype, mut bytes) = (self.listed.iter().map(Listed::total), solver.written_dtype(), Vec::new());
        if solver.is_exact_in_f64() {
            let cells = totals.map(|total| total.map_or(f64::INFINITY, Total::to_f64));
            f64::push_binary(&Vec::from_iter(cells), dtype, &mut bytes);
        } else {
            let cells = totals.map(|total| total.map_or(i64::MAX, |total| total.floor() as i64));
            i64::push_binary(&Vec::from_iter(cells), dtype, &mut bytes);
        }
        cl_npy::write_header(output, dtype, &[self.listed.len()])?;
        Ok(output.write_all(&bytes)?)
    }

    /// Pairs and edges are numbered from 0 in the order of their files, as a data frame's rows are.
    pub(super) fn write_edges(&self, solver: &Solver<'_>, output: &mut Output) -> Result<()> {
        let (graph, number_type, mut csv) = (solver.graph, solver.network.number_type(), solver.csv(output));
        csv.header(&["pair", "origin", "destination", "edge", "from", "to", "cost"])?;
        csv.groups(self.listed.len(), self.edges.0.len() / self.listed.len().max(1), &|pair, lines| {
            for (&edge, &[from, to]) in self.edges_of(pair).iter().zip(self.nodes_of(pair).array_windows()) {
                let (from, to) = (from as usize, to as usize);
                lines.whole(pair).node(self.listed[pair].from).node(self.listed[pair].to);
                lines.whole(edge).node(from).node(to).distance(graph.weight(from, to), number_type).end();
            }
        })
    }
}
