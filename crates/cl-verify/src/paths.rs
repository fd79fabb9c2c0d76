//! Checks of a shortest-path solver's output that accept any valid way of breaking ties.
//!
//! Both matrices are row-major. `distances[from * n + to]` is [`Weight::ABSENT`] where there is no route.
//! `predecessors[from * n + to]` is the node before `to` on the route from `from`, or [`NO_PREDECESSOR`] on the
//! diagonal and where there is no route.
//!
//! | Shows that | Whole matrix | One row | Time for a row |
//! |---|---|---|---|
//! | Each route is a simple path of the stated length | [`check_routes`] | [`check_routes_from`] | O(nodes) |
//! | And no shorter route exists | [`check_shortest`] | [`check_shortest_from`] | O(edges) |
//!
//! The second pair needs no reference. With the first, compare the distances with one as well.
//!
//! Integer lengths must be exact. A float length may be off by an epsilon for each edge that a route of that length
//! could have, times the magnitudes summed, since the solver may have added a tied route's edges in any order.
//!
//! ```
//! use cl_verify::Graph;
//! use cl_verify::paths::{NO_PREDECESSOR, Problem, check_shortest_from};
//!
//! let graph = Graph::from_edges(3, [(0, 1, 5u32), (1, 2, 0), (2, 1, 0)])?;
//! assert!(check_shortest_from(&graph, 0, &[0, 5, 5], &[NO_PREDECESSOR, 0, 1]).is_ok());
//!
//! // Each step fits the distances, but the route never gets back to node 0.
//! let error = check_shortest_from(&graph, 0, &[0, 5, 5], &[NO_PREDECESSOR, 2, 1]).unwrap_err();
//! assert_eq!(error.problem, Problem::Loop);
//! # Ok::<(), cl_verify::Error>(())
//! ```

use std::fmt;

use crate::{Graph, Scalar, Weight};

/// The predecessor of a route's own start, and of a node that cannot be reached.
pub const NO_PREDECESSOR: u32 = u32::MAX;

/// How many nodes of a loop its message lists.
const LISTED: usize = 8;

/// The first fault that a check found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RouteError {
    /// The start of the faulty route.
    pub from: usize,
    /// Its end.
    pub to: usize,
    /// The kind of fault.
    pub problem: Problem,
    detail: String,
}

/// A kind of fault in a solver's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Problem {
    /// A slice or the start does not fit the graph, so no route was checked.
    Size,
    /// A predecessor is missing, does not exist, or is given where there should be none.
    Predecessor,
    /// The predecessors go round in a circle.
    Loop,
    /// The route takes an edge that the graph does not have.
    MissingEdge,
    /// The route's edges do not add up to the stated distance.
    Length,
    /// A shorter route exists, or one exists where none is stated.
    NotShortest,
}

impl fmt::Display for RouteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.problem != Problem::Size {
            write!(f, "the route from {} to {} ", self.from, self.to)?;
        }
        f.write_str(&self.detail)
    }
}

impl std::error::Error for RouteError {}

/// Walks every route, and checks that it is a simple path whose edges add up to its distance.
pub fn check_routes<W: Weight>(graph: &Graph<W>, distances: &[W], predecessors: &[u32]) -> Result<(), RouteError> {
    check_rows(graph, distances, predecessors, check_routes_from)
}

/// As [`check_routes`], for the one row that starts at `from`.
pub fn check_routes_from<W: Weight>(
    graph: &Graph<W>,
    from: usize,
    distances: &[W],
    predecessors: &[u32],
) -> Result<(), RouteError> {
    Row { graph, from, distances, predecessors }.walk().map(drop)
}

/// As [`check_routes`], and also checks that no edge offers a shorter route, which proves the distances right.
pub fn check_shortest<W: Weight>(graph: &Graph<W>, distances: &[W], predecessors: &[u32]) -> Result<(), RouteError> {
    check_rows(graph, distances, predecessors, check_shortest_from)
}

/// As [`check_shortest`], for the one row that starts at `from`.
pub fn check_shortest_from<W: Weight>(
    graph: &Graph<W>,
    from: usize,
    distances: &[W],
    predecessors: &[u32],
) -> Result<(), RouteError> {
    let row = Row { graph, from, distances, predecessors };
    row.find_shortcut(&row.walk()?)
}

fn check_rows<W: Weight>(
    graph: &Graph<W>,
    distances: &[W],
    predecessors: &[u32],
    check_row: impl Fn(&Graph<W>, usize, &[W], &[u32]) -> Result<(), RouteError>,
) -> Result<(), RouteError> {
    let n = graph.nodes();
    check_sizes(n.saturating_mul(n), distances.len(), predecessors.len())?;
    (0..n).try_for_each(|from| check_row(graph, from, &distances[from * n..][..n], &predecessors[from * n..][..n]))
}

fn check_sizes(needed: usize, distances: usize, predecessors: usize) -> Result<(), RouteError> {
    if distances == needed && predecessors == needed {
        return Ok(());
    }
    let detail = format!("there are {distances} distances and {predecessors} predecessors, not {needed} of each");
    Err(RouteError { from: 0, to: 0, problem: Problem::Size, detail })
}

/// A route's weights, summed.
#[derive(Clone, Copy, Default)]
struct Route<Total> {
    total: Total,
    /// The sum of their magnitudes, which rounding errors are in proportion to.
    magnitude: f64,
}

struct Row<'a, W> {
    graph: &'a Graph<'a, W>,
    from: usize,
    distances: &'a [W],
    predecessors: &'a [u32],
}

impl<W: Weight> Row<'_, W> {
    fn fault<T>(&self, to: usize, problem: Problem, detail: String) -> Result<T, RouteError> {
        Err(RouteError { from: self.from, to, problem, detail })
    }

    /// Sums every route. Each walk stops at a node whose route is known, so each node is visited once.
    fn walk(&self) -> Result<Vec<Option<Route<W::Total>>>, RouteError> {
        let n = self.graph.nodes();
        check_sizes(n, self.distances.len(), self.predecessors.len())?;
        self.check_start()?;
        let mut routes = vec![None; n];
        routes[self.from] = Some(Route::default());
        let (mut visited, mut trail) = (vec![false; n], Vec::new());
        for to in 0..n {
            if self.distances[to] == W::ABSENT && self.predecessors[to] == NO_PREDECESSOR {
                continue;
            }
            let mut node = to;
            let mut route = loop {
                if let Some(route) = routes[node] {
                    break route;
                }
                if std::mem::replace(&mut visited[node], true) {
                    return self.fault(to, Problem::Loop, describe_loop(&trail, node));
                }
                trail.push(node);
                node = self.predecessor(node, to)?;
            };
            while let Some(next) = trail.pop() {
                route = self.extend(route, node, next)?;
                routes[next] = Some(route);
                node = next;
            }
        }
        Ok(routes)
    }

    fn check_start(&self) -> Result<(), RouteError> {
        let from = self.from;
        match (self.distances.get(from), self.predecessors.get(from)) {
            (Some(&distance), _) if distance != W::default() => {
                self.fault(from, Problem::Length, format!("has the distance {distance:?}, not zero"))
            }
            (_, Some(&NO_PREDECESSOR)) => Ok(()),
            (_, Some(node)) => self.fault(from, Problem::Predecessor, format!("has the predecessor {node}, not none")),
            (_, None) => self.fault(from, Problem::Size, format!("the graph has no node {from}")),
        }
    }

    /// The node before `node`, on the way back from `to`.
    fn predecessor(&self, node: usize, to: usize) -> Result<usize, RouteError> {
        let detail = match self.predecessors[node] {
            NO_PREDECESSOR => format!("breaks off at node {node}, which has no predecessor"),
            _ if self.distances[node] == W::ABSENT => format!("gives a predecessor to the unreachable node {node}"),
            before if before as usize >= self.graph.nodes() => format!("passes node {before}, which does not exist"),
            before => return Ok(before as usize),
        };
        self.fault(to, Problem::Predecessor, detail)
    }

    /// The route to `node`, taken on to `to` and checked against the distance there.
    fn extend(&self, route: Route<W::Total>, node: usize, to: usize) -> Result<Route<W::Total>, RouteError> {
        let Some(weight) = self.graph.edge(node, to) else {
            return self.fault(to, Problem::MissingEdge, format!("ends in an edge from {node} that the graph lacks"));
        };
        let (total, magnitude) = (route.total + weight.to_total(), route.magnitude + weight.as_f64().abs());
        let distance = self.distances[to];
        if !self.agree(total, distance, magnitude) {
            return self.fault(to, Problem::Length, format!("adds up to {total:?}, but its distance is {distance:?}"));
        }
        Ok(Route { total, magnitude })
    }

    fn find_shortcut(&self, routes: &[Option<Route<W::Total>>]) -> Result<(), RouteError> {
        for (via, route) in routes.iter().enumerate() {
            let Some(route) = route else { continue };
            for (to, weight) in self.graph.edges_from(via) {
                let (total, distance) = (route.total + weight.to_total(), self.distances[to]);
                let Some(stated) = routes[to] else {
                    let detail = format!("is missing, though node {via} is reached and has an edge there");
                    return self.fault(to, Problem::NotShortest, detail);
                };
                let magnitude = stated.magnitude.max(route.magnitude + weight.as_f64().abs());
                if total < distance.to_total() && !self.agree(total, distance, magnitude) {
                    let detail = format!("has the distance {distance:?}, but one through node {via} takes {total:?}");
                    return self.fault(to, Problem::NotShortest, detail);
                }
            }
        }
        Ok(())
    }

    /// Whether a route's total is the distance, rounding aside.
    fn agree(&self, total: W::Total, distance: W, magnitude: f64) -> bool {
        let Some(float) = &W::FORMAT.float else { return total == distance.to_total() };
        let (nodes, lightest) = (self.graph.nodes() as f64, self.graph.lightest().as_f64());
        // The distance may have been summed along a tied route with more edges, or with terms that cancel.
        let edges = if lightest > 0.0 { nodes.min(magnitude / lightest + 1.0) } else { nodes };
        let magnitude = (magnitude + 2.0 * (-lightest).max(0.0)).min(f64::MAX);
        (total.as_f64() - distance.as_f64()).abs() <= edges * float.epsilon * magnitude
    }
}

/// Names the nodes of `trail` from its visit to `repeated` on.
fn describe_loop(trail: &[usize], repeated: usize) -> String {
    let nodes: Vec<_> = trail.iter().skip_while(|&&node| node != repeated).collect();
    let more = if nodes.len() > LISTED { format!(" and {} more", nodes.len() - LISTED) } else { String::new() };
    format!("loops for ever through the nodes {:?}{more}", &nodes[..nodes.len().min(LISTED)])
}
