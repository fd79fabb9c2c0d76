//! What `clkit apsp` prints: the same facts as JSON and as text.

mod text;

use std::borrow::Cow;

use anyhow::Result;
use cl_graph_files::Graph;
use cl_paths::{NumberType, Total};
use serde::{Serialize, Serializer};

use super::figure::Figure;
use super::listing::Listed;
use super::loads::TripTotals;
use super::pairs::Pairs;
use super::summary::Summary;
use super::{Scope, Solver, components};

/// What has been found for a report.
#[derive(Default)]
pub(super) struct Answers {
    pub(super) summary: Option<Summary>,
    pub(super) distances: Option<Vec<Listed>>,
    pub(super) routes: Pairs,
    pub(super) trips: Option<TripTotals>,
}

#[derive(Serialize)]
pub(crate) struct Report<'a> {
    nodes: usize,
    edges: usize,
    undirected: bool,
    dtype: String,
    /// How the file was read.
    notes: Vec<String>,
    #[serde(flatten)]
    result: Findings<'a>,
    /// The significant digits that the text shows: a few less than the type's, which hides its rounding.
    #[serde(skip)]
    digits: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Findings<'a> {
    Solved(Box<Solved<'a>>),
    NegativeCycle { negative_cycle: NegativeCycle<'a> },
}

#[derive(Serialize)]
struct Solved<'a> {
    method: String,
    summary: Scope,
    /// The pairs that the summary covers. This and its other figures are `None` where there is none.
    #[serde(skip)]
    pairs: Option<u64>,
    reachable_pairs: Option<u64>,
    sum_finite: Option<Figure>,
    max_finite: Option<Figure>,
    outside_largest_component: Vec<Cow<'a, str>>,
    /// `None` if nothing is chosen, a file has the answer, or they are too many.
    distances: Option<Vec<Distance<'a>>>,
    routes: Vec<Route<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trips: Option<TripTotals>,
    #[serde(skip)]
    explanation: Vec<String>,
}

#[derive(Serialize)]
struct Distance<'a> {
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    distance: Option<Figure>,
    /// The name and the sum of each `--along` column.
    #[serde(skip_serializing_if = "Vec::is_empty", serialize_with = "one_or_by_name")]
    along: Vec<(&'a str, Figure)>,
}

fn one_or_by_name<S: Serializer>(sums: &[(&str, Figure)], serializer: S) -> Result<S::Ok, S::Error> {
    match sums {
        [(_, only)] => only.serialize(serializer),
        _ => serializer.collect_map(sums.iter().copied()),
    }
}

#[derive(Serialize)]
struct Route<'a> {
    #[serde(flatten)]
    whole: Distance<'a>,
    nodes: Vec<Cow<'a, str>>,
    legs: Vec<Leg<'a>>,
}

#[derive(Serialize)]
struct NegativeCycle<'a> {
    nodes: Vec<Cow<'a, str>>,
    total: Figure,
    within_rounding: bool,
    legs: Vec<Leg<'a>>,
}

#[derive(Serialize)]
struct Leg<'a> {
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    cost: Figure,
}

fn legs<'a>(graph: &'a Graph, nodes: &[usize]) -> Vec<Leg<'a>> {
    let leg = |&[from, to]: &[usize; 2]| {
        let cost = graph.weight(from, to).map(Figure).expect("the solver's routes follow the graph's edges");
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
            notes: solver.graph.notes().iter().map(ToString::to_string).collect(),
            result,
            digits: if number_type == NumberType::F32 { 6 } else { 12 },
        }
    }

    /// Also finds why pairs are unreachable. Text explains only what it shows, and JSON everything.
    pub(super) fn solved(solver: &Solver<'a>, answers: Answers, json: bool) -> Result<Self> {
        let (graph, network, summary) = (solver.graph, &solver.network, answers.summary.as_ref());
        let routes = Vec::from_iter((0..answers.routes.listed.len()).map(|pair| route(graph, &answers.routes, pair)));
        let shows_a_gap = summary.is_some_and(|summary| summary.reachable_pairs() < summary.pairs)
            || routes.iter().any(|route| route.whole.distance.is_none());
        let is_connected = !shows_a_gap && summary.is_some_and(|summary| summary.scope == Scope::All);
        let outside =
            if shows_a_gap || (json && !is_connected) { components::outside_largest(network)? } else { Vec::new() };
        let explains = shows_a_gap && !outside.is_empty();

        let statistics = summary.and_then(|summary| summary.statistics);
        let zero = if network.number_type().is_float() { Total::Float(0.0) } else { Total::Integer(0) };
        let sum = Figure(statistics.map_or(zero, |statistics| statistics.total));
        let solved = Solved {
            method: solver.main_method().to_string(),
            summary: summary.map_or(Scope::Chosen, |summary| summary.scope),
            pairs: summary.map(|summary| summary.pairs),
            reachable_pairs: summary.map(Summary::reachable_pairs),
            sum_finite: summary.map(|_| sum),
            max_finite: statistics.and_then(|statistics| statistics.longest).map(Figure),
            outside_largest_component: named(graph, &outside),
            distances: answers.distances.map(|listed| listed.iter().map(|pair| distance(graph, pair)).collect()),
            routes,
            trips: answers.trips,
            explanation: if explains { components::explain(graph, network, &outside)? } else { Vec::new() },
        };
        Ok(Self::new(solver, Findings::Solved(solved.into())))
    }

    pub(crate) fn negative_cycle(solver: &Solver<'a>, cycle: &cl_paths::NegativeCycle) -> Self {
        let closed: Vec<usize> = cycle.nodes().iter().chain(cycle.nodes().first()).copied().collect();
        let negative_cycle = NegativeCycle {
            nodes: named(solver.graph, cycle.nodes()),
            total: Figure(cycle.total()),
            within_rounding: cycle.is_within_rounding(),
            legs: legs(solver.graph, &closed),
        };
        Self::new(solver, Findings::NegativeCycle { negative_cycle })
    }

    /// Why pairs are unreachable, or why there is no answer. The text has this, and JSON only its facts.
    pub(crate) fn explanation(&self) -> Vec<String> {
        match &self.result {
            Findings::Solved(solved) => solved.explanation.clone(),
            Findings::NegativeCycle { negative_cycle: NegativeCycle { nodes, total, within_rounding, .. } } => {
                let way: Vec<&str> = nodes.iter().chain(nodes.first()).map(|name| &**name).collect();
                let rounding = if *within_rounding { ", which is within rounding of zero" } else { "" };
                let (way, total) = (way.join(" -> "), total.readable(self.digits));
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

fn route<'a>(graph: &'a Graph, routes: &Pairs, pair: usize) -> Route<'a> {
    let nodes = Vec::from_iter(routes.nodes_of(pair).iter().map(|&node| node as usize));
    Route { whole: distance(graph, &routes.listed[pair]), nodes: named(graph, &nodes), legs: legs(graph, &nodes) }
}

fn distance<'a>(graph: &'a Graph, pair: &Listed) -> Distance<'a> {
    Distance {
        from: graph.names().get(pair.from),
        to: graph.names().get(pair.to),
        distance: pair.distance,
        along: graph.along_names().iter().map(String::as_str).zip(pair.along.iter().copied()).collect(),
    }
}
