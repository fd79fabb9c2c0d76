//! Loads and betweenness, by listing every shortest route.

use std::collections::VecDeque;

use crate::Error;
use crate::error::require;

/// The most shortest routes that are listed from one origin. Their number can grow exponentially.
const MOST_ROUTES: usize = 10_000_000;

/// A route's cost, and then its number of edges that cost nothing. The routes that count have the least.
type Length = (u128, usize);

/// A small network whose shortest routes can all be listed, to find the traffic on each edge.
///
/// The routes that count between two nodes are the cheapest, and among those the ones with the fewest edges of zero
/// cost. Parallel edges make different routes. Costs are whole numbers, so that ties are exact: give decimals in their
/// last place.
///
/// ```
/// use cl_verify::reference::Roads;
///
/// // Two routes from 0 to 2 tie.
/// let mut roads = Roads::new(3);
/// for (from, to, cost) in [(0, 1, 1), (1, 2, 1), (0, 2, 2), (0, 2, 3)] {
///     roads.add_edge(from, to, Some(cost), None)?;
/// }
/// assert_eq!(roads.routes(0, 2)?, [vec![0, 1], vec![2]]);
/// assert_eq!(roads.loads(&[(0, 2, 10.0)])?.edges(), [5.0, 5.0, 5.0, 0.0]);
/// # Ok::<(), cl_verify::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Roads {
    /// Each edge's source and target.
    ends: Vec<(usize, usize)>,
    /// The open ways out of each node.
    steps: Vec<Vec<Step>>,
    is_ends_only: Vec<bool>,
    limit: u128,
}

/// One direction of one edge.
#[derive(Clone, Copy, Debug)]
struct Step {
    edge: usize,
    is_backward: bool,
    to: usize,
    cost: u128,
}

/// What some trips put on a network of [`Roads`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    /// What each edge carries from its source to its target.
    pub forward: Vec<f64>,
    /// What each edge carries the other way.
    pub backward: Vec<f64>,
    /// What passes through each node, without starting or ending there.
    pub through: Vec<f64>,
    /// The places, among the trips, of those that have an amount and no route.
    pub unrouted: Vec<usize>,
}

impl Traffic {
    /// What each edge carries both ways together.
    pub fn edges(&self) -> Vec<f64> {
        self.forward.iter().zip(&self.backward).map(|(forward, backward)| forward + backward).collect()
    }
}

impl Roads {
    /// Nodes that are numbered from 0, with no edges yet.
    pub fn new(nodes: usize) -> Self {
        Self { ends: Vec::new(), steps: vec![Vec::new(); nodes], is_ends_only: vec![false; nodes], limit: u128::MAX }
    }

    /// Adds the next edge, with its cost from `from` to `to` and its cost back. `None` closes that way.
    ///
    /// # Errors
    ///
    /// If a node does not exist, or a cost is so large that a route's sum might overflow.
    pub fn add_edge(&mut self, from: usize, to: usize, cost: Option<u128>, back: Option<u128>) -> Result<(), Error> {
        self.require_nodes([from, to])?;
        let most = u128::MAX / (self.steps.len() as u128 + 1);
        require!(cost.max(back) <= Some(most), "a cost is above {most}");
        let edge = self.ends.len();
        self.ends.push((from, to));
        self.steps[from].extend(cost.map(|cost| Step { edge, is_backward: false, to, cost }));
        self.steps[to].extend(back.map(|cost| Step { edge, is_backward: true, to: from, cost }));
        Ok(())
    }

    /// Lets routes start or end at these nodes, but not pass through them.
    ///
    /// # Errors
    ///
    /// If a node does not exist.
    pub fn with_ends_only(mut self, nodes: &[usize]) -> Result<Self, Error> {
        self.require_nodes(nodes.iter().copied())?;
        nodes.iter().for_each(|&node| self.is_ends_only[node] = true);
        Ok(self)
    }

    /// Makes a route that costs more than this no route.
    #[must_use]
    pub fn with_limit(self, limit: u128) -> Self {
        Self { limit, ..self }
    }

    /// The edges of each route that counts from one node to another. A node has one route to itself, which is empty.
    ///
    /// # Errors
    ///
    /// If a node does not exist, or more than ten million routes leave the origin.
    pub fn routes(&self, from: usize, to: usize) -> Result<Vec<Vec<usize>>, Error> {
        self.require_nodes([from, to])?;
        let mut routes = Vec::new();
        self.each_route(from, |end, steps| {
            if end == to {
                routes.push(steps.iter().map(|step| step.edge).collect());
            }
        })?;
        routes.sort();
        Ok(routes)
    }

    /// Splits each `(origin, destination, amount)` evenly over its routes.
    ///
    /// # Errors
    ///
    /// As [`routes`](Self::routes).
    pub fn loads(&self, trips: &[(usize, usize, f64)]) -> Result<Traffic, Error> {
        let (nodes, edges) = (self.steps.len(), self.ends.len());
        self.require_nodes(trips.iter().flat_map(|&(from, to, _)| [from, to]))?;
        let mut leaving = vec![Vec::new(); nodes];
        trips.iter().enumerate().for_each(|(trip, &(from, to, amount))| leaving[from].push((trip, to, amount)));

        let (mut ways, mut through, mut unrouted) =
            ([vec![0.0; edges], vec![0.0; edges]], vec![0.0; nodes], Vec::new());
        for (origin, trips) in leaving.iter().enumerate().filter(|(_, trips)| !trips.is_empty()) {
            let (mut routes_to, mut demand) = (vec![0.0; nodes], vec![0.0; nodes]);
            self.each_route(origin, |end, _| routes_to[end] += 1.0)?;
            for &(trip, to, amount) in trips {
                demand[to] += amount;
                unrouted.extend((amount > 0.0 && routes_to[to] == 0.0).then_some(trip));
            }
            self.each_route(origin, |end, steps| {
                let share = demand[end] / routes_to[end];
                steps.iter().for_each(|step| ways[usize::from(step.is_backward)][step.edge] += share);
                steps.iter().filter(|step| step.to != end).for_each(|step| through[step.to] += share);
            })?;
        }
        unrouted.sort_unstable();
        let [forward, backward] = ways;
        Ok(Traffic { forward, backward, through, unrouted })
    }

    /// The traffic of one trip from each of `origins` to each of `destinations`, however often they are listed.
    ///
    /// Its [edges](Traffic::edges) and its [`through`](Traffic::through) are the betweenness of edges and of nodes. Each
    /// direction of a pair counts, so halve them for an undirected graph.
    ///
    /// # Errors
    ///
    /// As [`routes`](Self::routes).
    pub fn betweenness(&self, origins: &[usize], destinations: &[usize]) -> Result<Traffic, Error> {
        let mut pairs = Vec::from_iter(origins.iter().flat_map(|&from| destinations.iter().map(move |&to| (from, to))));
        pairs.sort_unstable();
        pairs.dedup();
        let traffic = self.loads(&Vec::from_iter(pairs.into_iter().map(|(from, to)| (from, to, 1.0))))?;
        Ok(Traffic { unrouted: Vec::new(), ..traffic })
    }

    /// At each node, what arrives and starts less what leaves and ends, given what each edge carries each way.
    ///
    /// It is zero, but for rounding, wherever no trip is lost or counted twice. It lists no routes, so it suits a network
    /// of any size. Leave out the trips that have no route.
    ///
    /// # Errors
    ///
    /// If a node does not exist, or a direction has not one load for each edge.
    pub fn imbalances(&self, loads: [&[f64]; 2], trips: &[(usize, usize, f64)]) -> Result<Vec<f64>, Error> {
        let ([forward, backward], edges) = (loads, self.ends.len());
        require!(forward.len() == edges && backward.len() == edges, "each way needs a load for each of {edges} edges");
        self.require_nodes(trips.iter().flat_map(|&(from, to, _)| [from, to]))?;
        let mut imbalances = vec![0.0; self.steps.len()];
        for (edge, &(from, to)) in self.ends.iter().enumerate() {
            imbalances[to] += forward[edge] - backward[edge];
            imbalances[from] -= forward[edge] - backward[edge];
        }
        for &(from, to, amount) in trips {
            imbalances[from] += amount;
            imbalances[to] -= amount;
        }
        Ok(imbalances)
    }

    fn require_nodes(&self, nodes: impl IntoIterator<Item = usize>) -> Result<(), Error> {
        let count = self.steps.len();
        nodes.into_iter().try_for_each(|node| {
            require!(node < count, "there is no node {node} in a graph of {count} nodes");
            Ok(())
        })
    }

    /// The steps that a route from `origin` may take out of `node`, each with the route's length after it.
    fn onward(&self, origin: usize, node: usize, (cost, zeros): Length) -> impl Iterator<Item = (Step, Length)> {
        let steps = self.steps[node].iter().filter(move |_| node == origin || !self.is_ends_only[node]);
        let longer = steps.map(move |&step| (step, (cost + step.cost, zeros + usize::from(step.cost == 0))));
        longer.filter(|&(_, (cost, _))| cost <= self.limit)
    }

    /// The least length to each node, by improving them until none changes.
    fn lengths_from(&self, origin: usize) -> Vec<Option<Length>> {
        let mut lengths = vec![None; self.steps.len()];
        let mut improved = VecDeque::from([(origin, (0, 0))]);
        lengths[origin] = Some((0, 0));
        while let Some((node, length)) = improved.pop_front() {
            if lengths[node] != Some(length) {
                continue;
            }
            for (step, longer) in self.onward(origin, node, length) {
                if lengths[step.to].is_none_or(|known| longer < known) {
                    lengths[step.to] = Some(longer);
                    improved.push_back((step.to, longer));
                }
            }
        }
        lengths
    }

    /// Calls `visit` with the last node and the steps of each route that counts. Each of its beginnings counts too, so
    /// they are found by extending those.
    fn each_route(&self, origin: usize, mut visit: impl FnMut(usize, &[Step])) -> Result<(), Error> {
        let lengths = self.lengths_from(origin);
        let shortest_from = |node: usize, depth: usize| {
            let (lengths, steps) = (&lengths, self.onward(origin, node, lengths[node].unwrap_or_default()));
            steps.filter(move |&(step, longer)| lengths[step.to] == Some(longer)).map(move |(step, _)| (depth, step))
        };
        visit(origin, &[]);
        let (mut route, mut waiting, mut count) = (Vec::new(), Vec::from_iter(shortest_from(origin, 0)), 0);
        while let Some((depth, step)) = waiting.pop() {
            count += 1;
            require!(count <= MOST_ROUTES, "more than {MOST_ROUTES} shortest routes leave node {origin}");
            route.truncate(depth);
            route.push(step);
            visit(step.to, &route);
            waiting.extend(shortest_from(step.to, route.len()));
        }
        Ok(())
    }
}
