//! Which tiles each round will lower, and which it will skip, known before the solve.
//!
//! A round lowers a tile if both of its panels have a finite entry there. The row panel has one for each node that a
//! pivot reaches by way of this round's pivots and earlier ones, and the column panel likewise against the edges.

use cl_core::host::each_on_pool;
use rayon::prelude::*;

use crate::{Edge, Graph, Weight, policy};

pub(crate) enum Fill {
    /// No tile is skipped, for all that is known.
    Full {
        tiles: usize,
    },
    Counted {
        rounds: Vec<Panels>,
        is_sparse: bool,
    },
}

/// What a round's panels hold.
pub(crate) struct Panels {
    /// Whether each row of tiles reaches a pivot.
    bands: Vec<bool>,
    /// How many columns of tiles a pivot reaches.
    stripes: usize,
}

impl Fill {
    /// It is exact for a sparse graph. In a denser one, all nodes of a tile are taken to be joined.
    pub(crate) fn of<T: Weight>(graph: Graph<'_, T>, nodes: usize, tile: usize) -> Self {
        let tiles = nodes.div_ceil(tile);
        if tile == 1 {
            return Self::Full { tiles };
        }
        let sparse_edges = graph.edges_up_to(nodes, nodes * policy::SPARSE_DEGREE);
        let rounds = match &sparse_edges {
            Some(edges) => rounds(ends_of(edges), nodes, tile),
            None => {
                let occupied = occupied_tiles(graph, nodes, tile);
                let links = (0..tiles * tiles).filter(|&at| occupied[at]).map(|at| (at / tiles, at % tiles));
                rounds(links, tiles, 1)
            }
        };
        Self::Counted { rounds, is_sparse: sparse_edges.is_some() }
    }

    pub(crate) fn is_sparse(&self) -> bool {
        matches!(self, Self::Counted { is_sparse: true, .. })
    }

    /// How many tiles a round lowers in these rows of tiles.
    pub(crate) fn lowered_tiles(&self, round: usize, bands: impl Iterator<Item = usize>) -> usize {
        match self {
            Self::Full { tiles } => bands.count() * tiles,
            Self::Counted { rounds, .. } => {
                bands.filter(|&band| rounds[round].bands[band]).count() * rounds[round].stripes
            }
        }
    }
}

fn ends_of<T: Weight>(edges: &[Edge<T>]) -> impl Iterator<Item = (usize, usize)> {
    edges.iter().filter(|edge| edge.weight != T::NO_EDGE).map(|edge| (edge.from as usize, edge.to as usize))
}

/// Whether each tile has an edge, row-major.
fn occupied_tiles<T: Weight>(graph: Graph<'_, T>, nodes: usize, tile: usize) -> Vec<bool> {
    let tiles = nodes.div_ceil(tile);
    let mut occupied = vec![false; tiles * tiles];
    match graph {
        Graph::Edges(edges) => ends_of(edges).for_each(|(from, to)| occupied[from / tile * tiles + to / tile] = true),
        Graph::Matrix(weights) => {
            each_on_pool(occupied.chunks_mut(tiles).zip(weights.chunks(tile * nodes)), |(band, rows)| {
                for row in rows.chunks(nodes) {
                    for (has_edge, cells) in band.iter_mut().zip(row.chunks(tile)) {
                        *has_edge = *has_edge || cells.iter().any(|&weight| weight != T::NO_EDGE);
                    }
                }
            });
        }
    }
    occupied
}

fn rounds(links: impl Iterator<Item = (usize, usize)>, nodes: usize, tile: usize) -> Vec<Panels> {
    let (mut onward, mut back) = (vec![Vec::new(); nodes], vec![Vec::new(); nodes]);
    for (from, to) in links {
        onward[from].push(to as u32);
        back[to].push(from as u32);
    }
    panels_of_rounds(&onward, &back, tile)
}

fn panels_of_rounds(onward: &[Vec<u32>], back: &[Vec<u32>], tile: usize) -> Vec<Panels> {
    let panels = |round| Panels {
        bands: reached_tiles(back, round, tile),
        stripes: reached_tiles(onward, round, tile).into_iter().filter(|&reached| reached).count(),
    };
    (0..onward.len().div_ceil(tile)).into_par_iter().map(panels).collect()
}

/// Whether a round's pivots reach each tile, by way of no node of a later round.
fn reached_tiles(neighbours: &[Vec<u32>], round: usize, tile: usize) -> Vec<bool> {
    let nodes = neighbours.len();
    let pivots = round * tile..nodes.min((round + 1) * tile);
    let (mut reached, mut seen) = (vec![false; nodes.div_ceil(tile)], vec![false; nodes]);
    reached[round] = true;
    seen[pivots.clone()].fill(true);
    let (mut waiting, mut unreached) = (Vec::from_iter(pivots.clone()), reached.len() - 1);
    while unreached > 0 {
        let Some(node) = waiting.pop() else { break };
        for next in neighbours[node].iter().map(|&next| next as usize) {
            if seen[next] {
                continue;
            }
            seen[next] = true;
            if !reached[next / tile] {
                reached[next / tile] = true;
                unreached -= 1;
            }
            if next < pivots.end {
                waiting.push(next);
            }
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use cl_verify::random;

    use super::*;

    const NODES: usize = 150;
    const TILE: usize = 8;
    const TILES: usize = NODES.div_ceil(TILE);

    /// The tiles of each round that the textbook loop finds a way through.
    fn simulated(weights: &[u32]) -> Vec<usize> {
        let mut joined: Vec<_> = weights.iter().map(|&weight| weight != u32::NO_EDGE).collect();
        let mut panels = vec![[[false; TILES]; 2]; TILES];
        for pivot in 0..NODES {
            joined[pivot * NODES + pivot] = true;
            for (from, to) in (0..NODES * NODES).map(|at| (at / NODES, at % NODES)) {
                if joined[from * NODES + pivot] && joined[pivot * NODES + to] {
                    joined[from * NODES + to] = true;
                    (panels[pivot / TILE][0][from / TILE], panels[pivot / TILE][1][to / TILE]) = (true, true);
                }
            }
        }
        let count = |side: &[bool; TILES]| side.iter().filter(|&&finite| finite).count();
        panels.iter().map(|[bands, stripes]| count(bands) * count(stripes)).collect()
    }

    #[test]
    fn the_forecast_is_what_the_textbook_loop_does() {
        let draws = random::uniform(1, NODES * NODES, 0..NODES as u32);
        let graphs: [&dyn Fn(usize, usize) -> bool; _] = [
            &|from, to| draws[from * NODES + to] < 1,
            &|from, to| from.abs_diff(to) < 12 && draws[from * NODES + to] < 12,
            &|from, to| from.abs_diff(to) < 25,
            &|from, to| from < to,
            &|_, _| true,
        ];
        for has_edge in graphs {
            let weight = |at| if has_edge(at / NODES, at % NODES) { 1 } else { u32::NO_EDGE };
            let weights: Vec<_> = (0..NODES * NODES).map(weight).collect();
            let edges = Graph::Matrix(&weights).edges_up_to(NODES, NODES * NODES).unwrap();
            for graph in [Graph::Matrix(&weights), Graph::Edges(&edges)] {
                let fill = Fill::of(graph, NODES, TILE);
                let forecast: Vec<_> = (0..TILES).map(|round| fill.lowered_tiles(round, 0..TILES)).collect();
                assert_eq!(forecast, simulated(&weights));
            }
        }
    }
}
