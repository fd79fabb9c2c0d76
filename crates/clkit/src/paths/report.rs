//! What `clkit apsp` prints: the same facts as JSON and as text.

use std::borrow::Cow;
use std::fmt;

use cl_graph_files::{Graph, Weight};
use serde::Serialize;

use super::solution::{Sum, Totals};
use super::solve::Cycle;
use super::{NumberType, Solution, components, readable};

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
        reachable_pairs: u64,
        sum_finite: Sum,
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

#[derive(Serialize)]
struct Route<'a> {
    from: Cow<'a, str>,
    to: Cow<'a, str>,
    distance: Option<Weight>,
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
    fn new(graph: &Graph, edges: usize, number_type: NumberType, result: Findings<'a>) -> Self {
        let digits = if number_type == NumberType::F32 { 6 } else { 12 };
        Self {
            nodes: graph.nodes(),
            edges,
            undirected: graph.is_undirected(),
            dtype: number_type.dtype().to_string(),
            result,
            digits,
        }
    }

    pub(crate) fn solved(graph: &'a Graph, edges: usize, solution: &dyn Solution, wanted: &[[usize; 2]]) -> Self {
        let Totals { pairs, sum, max } = solution.totals();
        let connected = pairs == ordered_pairs(graph.nodes());
        let outside = if connected { Vec::new() } else { components::outside_largest(solution) };
        let route = |&[from, to]: &[usize; 2]| {
            let nodes = solution.route(from, to).unwrap_or_default();
            let (distance, legs) = (solution.distance(from, to), legs(graph, &nodes));
            Route {
                from: graph.names().get(from),
                to: graph.names().get(to),
                distance,
                nodes: named(graph, &nodes),
                legs,
            }
        };
        let findings = Findings::Solved {
            reachable_pairs: pairs,
            sum_finite: sum,
            max_finite: max,
            outside_largest_component: named(graph, &outside),
            routes: wanted.iter().map(route).collect(),
            explanation: if connected { Vec::new() } else { components::explain(graph, &outside) },
        };
        Self::new(graph, edges, solution.number_type(), findings)
    }

    pub(crate) fn negative_cycle(graph: &'a Graph, edges: usize, number_type: NumberType, cycle: &Cycle) -> Self {
        let closed: Vec<usize> = cycle.nodes.iter().chain(cycle.nodes.first()).copied().collect();
        let Cycle { total, within_rounding, .. } = *cycle;
        let negative_cycle =
            NegativeCycle { nodes: named(graph, &cycle.nodes), total, within_rounding, legs: legs(graph, &closed) };
        Self::new(graph, edges, number_type, Findings::NegativeCycle { negative_cycle })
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

    /// A table of stops, each with the cost of the leg to it and the total so far.
    fn write_legs(&self, formatter: &mut fmt::Formatter<'_>, legs: &[Leg]) -> fmt::Result {
        let Some(first) = legs.first() else { return Ok(()) };
        let mut rows = vec![
            ["leg".to_owned(), "total".to_owned(), String::new()],
            [String::new(), "0".to_owned(), first.from.to_string()],
        ];
        let mut total = Weight::Integer(0);
        for leg in legs {
            total = total + leg.cost;
            rows.push([readable(leg.cost, self.digits), readable(total, self.digits), leg.to.to_string()]);
        }
        let [leg_width, total_width] = [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        rows.iter().try_for_each(|[leg, total, name]| {
            write!(formatter, "\n{}", format!("  {leg:>leg_width$}  {total:>total_width$}  {name}").trim_end())
        })
    }
}

fn ordered_pairs(nodes: usize) -> u64 {
    nodes as u64 * nodes.saturating_sub(1) as u64
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "nodes             {}\nedges             {}", self.nodes, self.edges)?;
        match &self.result {
            Findings::NegativeCycle { negative_cycle } => {
                write!(formatter, "\n\nnegative cycle: {}", readable(negative_cycle.total, self.digits))?;
                self.write_legs(formatter, &negative_cycle.legs)
            }
            Findings::Solved { reachable_pairs, sum_finite, max_finite, routes, explanation, .. } => {
                write!(formatter, "\nreachable pairs   {reachable_pairs} of {}", ordered_pairs(self.nodes))?;
                if let Some(max) = *max_finite {
                    let sum = match *sum_finite {
                        Sum::Integer(sum) => sum.to_string(),
                        Sum::Real(sum) => readable(Weight::Real(sum), self.digits),
                    };
                    write!(formatter, "\nsum of distances  {sum}\nlongest distance  {}", readable(max, self.digits))?;
                }
                if !explanation.is_empty() {
                    write!(formatter, "\n\n{}", explanation.join("\n"))?;
                }
                routes.iter().try_for_each(|Route { from, to, distance, legs, .. }| {
                    let distance =
                        distance.map_or("unreachable".to_owned(), |distance| readable(distance, self.digits));
                    write!(formatter, "\n\n{from} to {to}: {distance}")?;
                    self.write_legs(formatter, legs)
                })
            }
        }
    }
}
