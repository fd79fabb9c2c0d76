//! Distances and routes between pairs of nodes.

use cl_graph::memory;

use crate::cost::Cells;
use crate::methods::job::Routing;
use crate::methods::pairs::{self, Path, Trip};
use crate::network::Network;
use crate::{Approach, Cost, NumberType, Query, Result, Total};

/// A shortest route, which is a simple path.
#[derive(Debug, Clone, PartialEq)]
pub struct Route {
    nodes: Vec<usize>,
    edges: Vec<usize>,
    distance: Total,
    along: Vec<f64>,
}

impl Route {
    /// Its nodes, with both ends. [`Network::cost`] gives each leg's cost.
    pub fn nodes(&self) -> &[usize] {
        &self.nodes
    }

    /// The numbers of its edges, in the order of travel.
    pub fn edges(&self) -> &[usize] {
        &self.edges
    }

    /// Its length.
    pub fn distance(&self) -> Total {
        self.distance
    }

    /// The sum of its edges' second costs, if the network has them.
    pub fn second_cost(&self) -> Option<f64> {
        self.along.first().copied()
    }

    /// The sum of each of the graph's [`along`](cl_graph::Graph::with_along) columns.
    pub fn along(&self) -> &[f64] {
        &self.along
    }
}

/// A shortest route for each of some pairs, in flat arrays. A pair with no route has no edges and no nodes.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Routes<T> {
    /// Each pair's distance, or [`NO_EDGE`](crate::Weight::NO_EDGE).
    pub distances: Vec<T>,
    /// For each of the graph's [`along`](cl_graph::Graph::with_along) columns, each pair's sum, or infinity.
    pub along: Vec<Vec<f64>>,
    /// The edges of all routes, one route after another.
    pub edges: Vec<usize>,
    /// Where each pair's edges start, and where the last pair's end.
    pub edge_starts: Vec<usize>,
    /// The nodes of all routes, each with both its ends.
    pub nodes: Vec<u32>,
    /// Where each pair's nodes start, and where the last pair's end.
    pub node_starts: Vec<usize>,
    /// How they were found.
    pub approach: Approach,
}

impl<T> Routes<T> {
    /// The number of pairs.
    pub fn len(&self) -> usize {
        self.distances.len()
    }

    /// Whether there are no pairs.
    pub fn is_empty(&self) -> bool {
        self.distances.is_empty()
    }

    /// The numbers of a pair's edges, in the order of travel. There are none if there is no such pair.
    pub fn edges_of(&self, pair: usize) -> &[usize] {
        part(&self.edges, &self.edge_starts, pair)
    }

    /// A pair's nodes, with both ends. There are none if there is no such pair.
    pub fn nodes_of(&self, pair: usize) -> &[u32] {
        part(&self.nodes, &self.node_starts, pair)
    }
}

fn part<'a, V>(values: &'a [V], starts: &[usize], pair: usize) -> &'a [V] {
    match starts.get(pair..) {
        Some(&[start, end, ..]) => &values[start..end],
        _ => &[],
    }
}

impl Network {
    /// The distance from each origin to the destination beside it, and how they were found. The query gives the limit,
    /// the method, the place and the progress. `T` is as in [`table`](Self::table).
    ///
    /// ```
    /// use cl_paths::{Edge, Network, Query};
    ///
    /// let network = Network::from_edges(3, &[Edge::new(0, 1, 0.1), Edge::new(1, 2, 0.2)])?;
    /// assert_eq!(network.pairs::<f64>(&[0, 2], &[2, 0], &Query::new())?.0, [0.3, f64::INFINITY]);
    /// # Ok::<(), cl_paths::Error>(())
    /// ```
    pub fn pairs<T: Cost>(
        &self,
        origins: &[usize],
        destinations: &[usize],
        query: &Query<'_>,
    ) -> Result<(Vec<T>, Approach)> {
        let mut distances = memory::zeroed(origins.len())?;
        let approach = self.fill_pairs([origins, destinations], query, (T::TYPE, T::cells(&mut distances)), &mut [])?;
        Ok((distances, approach))
    }

    /// As [`pairs`](Self::pairs), with each route's edges and nodes. Of routes that tie, the one with the least `along`
    /// columns counts, in their order.
    pub fn routes<T: Cost>(&self, origins: &[usize], destinations: &[usize], query: &Query<'_>) -> Result<Routes<T>> {
        let mut distances = memory::zeroed(origins.len())?;
        let found = self.find_routes([origins, destinations], query, (T::TYPE, T::cells(&mut distances)))?;
        let Routes { along, edges, edge_starts, nodes, node_starts, approach, .. } = found;
        Ok(Routes { distances, along, edges, edge_starts, nodes, node_starts, approach })
    }

    /// A shortest route from one node to another, or `None` if there is none.
    pub fn route(&self, from: usize, to: usize) -> Result<Option<Route>> {
        Ok(self.route_with(from, to, &Query::new())?.0)
    }

    /// As [`route`](Self::route), with the limit, method, place and progress of `query`; also how it was found.
    pub fn route_with(&self, from: usize, to: usize, query: &Query<'_>) -> Result<(Option<Route>, Approach)> {
        let mut route = None;
        let approach = pairs::solve(&self.metric, [&[from], &[to]], query, (None, Routing::ToTargets), &mut |trip| {
            let Trip { distance, path: Path { nodes, edges, along }, .. } = trip;
            route =
                Some(Route { nodes: nodes.into_iter().map(|node| node as usize).collect(), edges, distance, along });
        })?;
        Ok((route, approach))
    }

    /// It finds routes if there are `paths` to fill.
    fn fill_pairs(
        &self,
        ends: [&[usize]; 2],
        query: &Query<'_>,
        (cell_type, mut cells): (NumberType, Cells<'_>),
        paths: &mut [Path],
    ) -> Result<Approach> {
        cells.clear();
        let routing = if paths.is_empty() { Routing::None } else { Routing::ToTargets };
        pairs::solve(&self.metric, ends, query, (Some(cell_type), routing), &mut |trip| {
            cells.set(trip.pair, Some(trip.distance));
            if let Some(path) = paths.get_mut(trip.pair) {
                *path = trip.path;
            }
        })
    }

    fn find_routes(
        &self,
        ends: [&[usize]; 2],
        query: &Query<'_>,
        cells: (NumberType, Cells<'_>),
    ) -> Result<Routes<()>> {
        let mut paths = memory::filled(ends[0].len(), Path::default())?;
        let approach = self.fill_pairs(ends, query, cells, &mut paths)?;
        let sums = |column| paths.iter().map(move |path| path.along.get(column).copied().unwrap_or(f64::INFINITY));
        let along =
            (0..self.graph().along().len()).map(|column| memory::collected(sums(column))).collect::<Result<_, _>>()?;
        let (edges, edge_starts) = joined(paths.iter().map(|path| &path.edges[..]))?;
        let (nodes, node_starts) = joined(paths.iter().map(|path| &path.nodes[..]))?;
        Ok(Routes { distances: Vec::new(), along, edges, edge_starts, nodes, node_starts, approach })
    }
}

/// Lists one after another, and their starts.
fn joined<'a, V: Copy + 'a>(lists: impl ExactSizeIterator<Item = &'a [V]> + Clone) -> Result<(Vec<V>, Vec<usize>)> {
    let (mut values, mut starts) =
        (memory::reserved(lists.clone().map(<[V]>::len).sum())?, memory::reserved(lists.len() + 1)?);
    starts.push(0);
    for list in lists {
        values.extend_from_slice(list);
        starts.push(values.len());
    }
    Ok((values, starts))
}
