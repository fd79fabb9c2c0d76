//! What `clkit apsp` prints: the same facts as JSON and as text.

mod text;

use std::borrow::Cow;

use anyhow::Result;
use cl_graph_files::{Graph, Weight};
use cl_paths::{NumberType, Total};
use serde::Serialize;

use super::{Scope, Solver, Summary, components, readable, weight_of};

#[derive(Serialize)]
pub(crate) struct Report<'a> {
    nodes: usize,
    edges: usize,
    undirected: bool,
    dtype: String,
    #[serde(flatten)]
    result: Findings<'a>,
    /// The significant digits that the text shows: a few less than the type's, which hides its rounding.
    #[serde(skip)]
    digits: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Findings<'a> {
    Solved {
        method: String,
        summary: Scope,
        /// The pairs that the summary covers. This and its other figures are `None` where there is none.
        #[serde(skip)]
        pairs: Option<u64>,
        reachable_pairs: Option<u64>,
        sum_finite: Option<Sum>,
        max_finite: Option<Weight>,
        outside_largest_component: Vec<Cow<'a, str>>,
        routes: Vec<Route<'a>>,
        #[serde(skip)]
        explanation: Vec<String>,
    },
    NegativeCycle {
        negative_cycle: NegativeCycle<'a>,
    },
}

/// Wide enough that a sum of integers is always exact.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
enum Sum {
    Integer(i128),
    Real(f64),
}

#[derive(Serialize)]
struct Route<'a> {
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    distance: Option<Weight>,
    /// The sum of the `--along` column.
    #[serde(skip_serializing_if = "Option::is_none")]
    along: Option<Weight>,
    nodes: Vec<Cow<'a, str>>,
    legs: Vec<Leg<'a>>,
}

#[derive(Serialize)]
struct NegativeCycle<'a> {
    nodes: Vec<Cow<'a, str>>,
    total: Weight,
    within_rounding: bool,
    legs: Vec<Leg<'a>>,
}

#[derive(Serialize)]
struct Leg<'a> {
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    cost: Weight,
}

fn legs<'a>(graph: &'a Graph, nodes: &[usize]) -> Vec<Leg<'a>> {
    let leg = |&[from, to]: &[usize; 2]| {
        let cost = graph.weight(from, to).expect("the solver's routes follow the graph's edges");
        Leg { from: graph.names().get(from), to: graph.names().get(to), cost }
    };
    nodes.array_windows().map(leg).collect()
}

fn named<'a>(graph: &'a Graph, nodes: &[usize]) -> Vec<Cow<'a, str>> {
    nodes.iter().map(|&node| graph.names().get(node)).collect()
}

impl<'a> Report<'a> {
    fn new(solver: &Solver<'_>, result: Findings<'a>) -> Self {
        let number_type = solver.network.number_type();
        Self {
            nodes: solver.graph.nodes(),
            edges: solver.network.edges(),
            undirected: solver.graph.is_undirected(),
            dtype: number_type.to_string(),
            result,
            digits: if number_type == NumberType::F32 { 6 } else { 12 },
        }
    }

    /// Finds the `wanted` routes, and why pairs are unreachable. Text explains only what it shows, and JSON everything.
    pub(crate) fn solved(solver: &Solver<'a>, summary: Summary, wanted: &[[usize; 2]], json: bool) -> Result<Self> {
        let (graph, network) = (solver.graph, &solver.network);
        let routes: Vec<_> = wanted.iter().map(|&ends| route(solver, ends)).collect::<Result<_>>()?;
        let shows_a_gap = summary.has_unreachable_pairs() || routes.iter().any(|route| route.distance.is_none());
        let is_connected = !shows_a_gap && summary.scope == Scope::All && summary.figures.is_some();
        let outside =
            if shows_a_gap || (json && !is_connected) { components::outside_largest(network)? } else { Vec::new() };

        let all = summary.figures.and_then(|(_, all)| all);
        let sum = match all.map(|all| all.total) {
            Some(Total::Integer(sum)) => Sum::Integer(sum),
            None if !network.number_type().is_float() => Sum::Integer(0),
            sum => Sum::Real(sum.map_or(0.0, Total::to_f64)),
        };
        let findings = Findings::Solved {
            method: solver.main_method().to_string(),
            summary: summary.scope,
            pairs: summary.figures.map(|(pairs, _)| pairs),
            reachable_pairs: summary.figures.map(|_| all.map_or(0, |all| all.reachable)),
            sum_finite: summary.figures.map(|_| sum),
            max_finite: all.and_then(|all| all.longest).map(weight_of),
            outside_largest_component: named(graph, &outside),
            routes,
            explanation: if outside.is_empty() { Vec::new() } else { components::explain(graph, network, &outside)? },
        };
        Ok(Self::new(solver, findings))
    }

    pub(crate) fn negative_cycle(solver: &Solver<'a>, cycle: &cl_paths::NegativeCycle) -> Self {
        let closed: Vec<usize> = cycle.nodes().iter().chain(cycle.nodes().first()).copied().collect();
        let negative_cycle = NegativeCycle {
            nodes: named(solver.graph, cycle.nodes()),
            total: weight_of(cycle.total()),
            within_rounding: cycle.is_within_rounding(),
            legs: legs(solver.graph, &closed),
        };
        Self::new(solver, Findings::NegativeCycle { negative_cycle })
    }

    /// Why pairs are unreachable, or why there is no answer. The text has this, and JSON only its facts.
    pub(crate) fn explanation(&self) -> Vec<String> {
        match &self.result {
            Findings::Solved { explanation, .. } => explanation.clone(),
            Findings::NegativeCycle { negative_cycle: NegativeCycle { nodes, total, within_rounding, .. } } => {
                let way: Vec<&str> = nodes.iter().chain(nodes.first()).map(|name| &**name).collect();
                let rounding = if *within_rounding { ", which is within rounding of zero" } else { "" };
                let (way, total) = (way.join(" -> "), readable(*total, self.digits));
                let mut lines = vec![format!(
                    "error: a negative cycle leaves no shortest paths: {way} has a total of {total}{rounding}"
                )];
                if self.undirected {
                    lines.push(
                        "hint: in an undirected graph, any negative edge is such a cycle, there and back".to_owned(),
                    );
                }
                lines
            }
        }
    }
}

fn route<'a>(solver: &Solver<'a>, [from, to]: [usize; 2]) -> Result<Route<'a>> {
    let (found, approach) = solver.ask("searching", |network, query| network.route_with(from, to, &query))?;
    solver.note(approach);
    let (graph, nodes) = (solver.graph, found.as_ref().map_or(&[][..], |route| route.nodes()));
    Ok(Route {
        from: graph.names().get(from),
        to: graph.names().get(to),
        distance: found.as_ref().map(|route| weight_of(route.distance())),
        along: found.as_ref().and_then(|route| route.second_cost()).map(Weight::from_f64),
        nodes: named(graph, nodes),
        legs: legs(graph, nodes),
    })
}
