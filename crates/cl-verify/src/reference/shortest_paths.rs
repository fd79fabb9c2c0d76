//! Floyd-Warshall, Dijkstra and Bellman-Ford as plain loops.

use crate::error::require;
use crate::{Error, Graph, Weight};

/// All distances by the textbook triple loop: row-major, with [`Weight::ABSENT`] for unreachable pairs.
///
/// Floats are summed in their own type, pivots in ascending order, so a solver that keeps to that order can be
/// compared bit for bit. Integers are exact: a long detour that does not fit the type is no overflow.
///
/// ```
/// use cl_verify::{Graph, reference};
///
/// const NONE: i32 = i32::MAX;
/// let weights = [0, 4, 9, NONE, 0, -1, NONE, NONE, 0];
/// let distances = reference::floyd_warshall(&Graph::from_matrix(&weights, 3)?)?;
/// assert_eq!(distances, [0, 4, 3, NONE, 0, -1, NONE, NONE, 0]);
/// # Ok::<(), cl_verify::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::NegativeCycle`] if there is one, and otherwise [`Error::Overflow`] if a distance does not fit the type.
pub fn floyd_warshall<W: Weight>(graph: &Graph<W>) -> Result<Vec<W>, Error> {
    let (n, zero) = (graph.nodes(), W::Total::default());
    let mut totals = Vec::new();
    let cells = n.checked_mul(n).filter(|&cells| totals.try_reserve_exact(cells).is_ok());
    totals
        .resize(cells.ok_or_else(|| Error::Invalid(format!("a {n} x {n} matrix does not fit in memory")))?, W::NO_PATH);
    for from in 0..n {
        totals[from * n + from] = zero;
        graph.edges_from(from).for_each(|(to, weight)| _ = lower(&mut totals[from * n + to], weight.to_total()));
    }

    // Stopping at the first negative cycle keeps the totals from growing without bound.
    let check_diagonal = |totals: &[W::Total]| match (0..n).find(|node| totals[node * n + node] < zero) {
        Some(node) => Err(Error::NegativeCycle { node }),
        None => Ok(()),
    };
    check_diagonal(&totals)?;
    for pivot in 0..n {
        // With a zero diagonal, the pivot's row and column do not change in its own step.
        let from_pivot = totals[pivot * n..][..n].to_vec();
        for row in totals.chunks_mut(n).filter(|row| row[pivot] != W::NO_PATH) {
            let to_pivot = row[pivot];
            for (total, &onward) in row.iter_mut().zip(&from_pivot) {
                if onward != W::NO_PATH {
                    lower(total, to_pivot + onward);
                }
            }
        }
        check_diagonal(&totals)?;
    }

    let mut distances = Vec::with_capacity(totals.len());
    for row in totals.chunks(n.max(1)) {
        distances.extend(to_distances(graph, row, distances.len())?);
    }
    Ok(distances)
}

/// The distances from `source`, which are one row of [`floyd_warshall`], in O(n²) time.
///
/// Floats are summed along each route, so they agree with that row only to within rounding.
///
/// # Errors
///
/// If an edge is negative, `source` does not exist, or a distance does not fit the type.
pub fn dijkstra<W: Weight>(graph: &Graph<W>, source: usize) -> Result<Vec<W>, Error> {
    let lightest = graph.lightest();
    require!(lightest >= W::default(), "Dijkstra's algorithm cannot take the negative weight {lightest:?}");
    let mut totals = start_at(graph, source)?;
    let mut frontier = vec![source];
    while !frontier.is_empty() {
        let nearer = |a: usize, b: usize| if totals[frontier[b]] < totals[frontier[a]] { b } else { a };
        let from = frontier.swap_remove((1..frontier.len()).fold(0, nearer));
        for (to, weight) in graph.edges_from(from) {
            let (unseen, total) = (totals[to] == W::NO_PATH, totals[from] + weight.to_total());
            if lower(&mut totals[to], total) && unseen {
                frontier.push(to);
            }
        }
    }
    to_distances(graph, &totals, 0)
}

/// As [`dijkstra`], for graphs with negative edges. It passes over the edges until nothing changes.
///
/// # Errors
///
/// If `source` does not exist, it reaches a negative cycle, or a distance does not fit the type.
pub fn bellman_ford<W: Weight>(graph: &Graph<W>, source: usize) -> Result<Vec<W>, Error> {
    let n = graph.nodes();
    let mut totals = start_at(graph, source)?;
    let mut previous = vec![source; n];
    let mut last_lowered = None;
    for _ in 0..n {
        last_lowered = None;
        // Each round extends routes by one edge, so no total strays beyond n weights.
        let before = totals.clone();
        for from in (0..n).filter(|&from| before[from] != W::NO_PATH) {
            for (to, weight) in graph.edges_from(from) {
                if lower(&mut totals[to], before[from] + weight.to_total()) {
                    previous[to] = from;
                    last_lowered = Some(to);
                }
            }
        }
        if last_lowered.is_none() {
            break;
        }
    }
    match last_lowered {
        // That node may only lie downstream of the cycle; n steps back are on it.
        Some(node) => Err(Error::NegativeCycle { node: (0..n).fold(node, |node, _| previous[node]) }),
        None => to_distances(graph, &totals, 0),
    }
}

fn start_at<W: Weight>(graph: &Graph<W>, source: usize) -> Result<Vec<W::Total>, Error> {
    require!(source < graph.nodes(), "there is no node {source} in a graph of {} nodes", graph.nodes());
    let mut totals = vec![W::NO_PATH; graph.nodes()];
    totals[source] = W::Total::default();
    Ok(totals)
}

/// Takes `candidate` if it is less, and says whether it was.
#[inline]
fn lower<T: PartialOrd>(total: &mut T, candidate: T) -> bool {
    let less = candidate < *total;
    if less {
        *total = candidate;
    }
    less
}

/// One row of totals as distances. `offset` is the row's place in the whole output.
fn to_distances<W: Weight>(graph: &Graph<W>, totals: &[W::Total], offset: usize) -> Result<Vec<W>, Error> {
    let overflow = |node: usize| Error::Overflow { index: offset + node };
    if W::FORMAT.float.is_some() && totals.contains(&W::NO_PATH) {
        // A float sum that overflows looks unreachable, but an edge leads to it from a node that was reached.
        let reached = (0..totals.len()).filter(|&from| totals[from] != W::NO_PATH);
        if let Some((to, _)) = reached.flat_map(|from| graph.edges_from(from)).find(|&(to, _)| totals[to] == W::NO_PATH)
        {
            return Err(overflow(to));
        }
    }
    let narrow = |(node, &total): (usize, &W::Total)| {
        if total == W::NO_PATH { Ok(W::ABSENT) } else { W::from_total(total).ok_or(overflow(node)) }
    };
    totals.iter().enumerate().map(narrow).collect()
}
