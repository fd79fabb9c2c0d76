//! Choosing the order of elimination by nested dissection: a small cut goes last, and each piece that it leaves is
//! ordered in the same way.
//!
//! On a plane mesh of n nodes that makes about n log n shortcuts, which take n^1.5 steps to weigh; in three dimensions,
//! n^(4/3) and n^2. Least degree leaves ragged fronts there, which are several times as long.
//!
//! The pieces of one *generation* are cut side by side. A cut depends on its piece alone, so the threads change nothing.

mod flow;
mod leaf;
mod levels;
mod links;
mod piece;
#[cfg(test)]
mod tests;

use levels::{Levels, cost_of_cut};
use piece::Piece;

use super::order::Order;
use crate::progress::Meter;
use crate::{Result, parallel};

/// The band that is searched for a smaller cut reaches over this share of the piece on each side of the best level.
const BAND: f64 = 0.15;
/// No side of a cut has more than this share of its piece, so that there are only log n generations.
const LARGEST_SIDE: f64 = 0.9;
/// A mesh of n nodes, in up to three dimensions, has a level of at most this many times n^(2/3).
const WIDEST_LEVEL: f64 = 4.0;
/// Smaller pieces are cut however wide they are.
const JUDGED_FROM: usize = 4096;

pub(super) struct Dissection {
    /// The nodes that it does not order.
    pub(super) core: Vec<u32>,
    /// The next generation.
    pieces: Vec<Piece>,
    /// What each earlier piece has ordered, with the later generations last.
    parts: Vec<Order>,
    /// The entries of all pieces so far.
    pub(super) entries_read: u64,
}

/// What became of a piece.
#[derive(Default)]
struct Outcome {
    /// The small pieces that it left, and then its cut.
    order: Order,
    large_pieces: Vec<Piece>,
    is_no_mesh: bool,
}

impl Dissection {
    /// The core gets the `hubs`. `neighbours` lists each edge once at each end that is no hub.
    pub(super) fn new<'a>(nodes: usize, neighbours: impl Fn(u32) -> &'a [u32], hubs: &[u32]) -> Result<Self> {
        let core = [hubs, &links::ends_of_long_links(nodes, &neighbours)?].concat();
        let pieces = Piece::of_graph(nodes, neighbours, &core)?;
        let entries_read = pieces.iter().map(|piece| piece.entries() as u64).sum();
        let Outcome { order, large_pieces, .. } = Outcome::of_pieces(pieces);
        Ok(Self { core, pieces: large_pieces, parts: vec![order], entries_read })
    }

    pub(super) fn is_done(&self) -> bool {
        self.pieces.is_empty()
    }

    /// Cuts one generation. Returns false, and is of no more use, if the graph proves to be no mesh.
    pub(super) fn cut_pieces(&mut self, threads: usize, meter: &Meter<'_>) -> Result<bool> {
        self.entries_read += self.pieces.iter().map(|piece| piece.entries() as u64).sum::<u64>();
        let mut outcomes: Vec<Outcome> = self.pieces.iter().map(|_| Outcome::default()).collect();
        parallel::each(threads, self.pieces.drain(..).zip(&mut outcomes), |(piece, outcome)| {
            *outcome = Outcome::of_cutting(&piece, meter)?;
            Ok(())
        })?;
        let is_mesh = !outcomes.iter().any(|outcome| outcome.is_no_mesh);
        for Outcome { order, large_pieces, .. } in outcomes {
            self.parts.push(order);
            self.pieces.extend(large_pieces);
        }
        Ok(is_mesh)
    }

    /// The length of the order's list so far.
    pub(super) fn listed(&self) -> usize {
        self.parts.iter().map(|part| part.listed.len()).sum()
    }

    pub(super) fn order(&self) -> Result<Order> {
        Order::joined(self.parts.iter().rev())
    }
}

impl Outcome {
    fn of_pieces(mut pieces: Vec<Piece>) -> Self {
        let mut order = Order::default();
        let small = pieces.extract_if(.., |piece| piece.len() <= leaf::MOST_NODES);
        small.for_each(|piece| leaf::eliminate(&piece, &mut order));
        Self { order, large_pieces: pieces, is_no_mesh: false }
    }

    fn of_cutting(piece: &Piece, meter: &Meter<'_>) -> Result<Self> {
        let Some(cut) = find_cut(piece, meter)? else { return Ok(Self { is_no_mesh: true, ..Self::default() }) };
        let mut outcome = Self::of_pieces(piece.without(&cut)?);
        // The piece is connected, so by the time that its cut goes, that is joined to all of its boundary.
        outcome.order.push(cut.iter().map(|&node| piece.nodes[node as usize]), piece.boundary());
        Ok(outcome)
    }
}

/// A few nodes that cut a piece near its middle, or `None` if it has none.
fn find_cut(piece: &Piece, meter: &Meter<'_>) -> Result<Option<Vec<u32>>> {
    // The search starts from all the nodes that are farthest from some other. On a raster those are a whole side, whose
    // levels are straight, where a single node's would turn a corner.
    let levels = Levels::from(piece, Levels::from(piece, &[piece.len() as u32 / 2])?.farthest())?;
    meter.advance(0.0)?;
    let best = levels.best();
    let level = levels.level(best);
    if piece.len() >= JUDGED_FROM && level.len() as f64 > WIDEST_LEVEL * (piece.len() as f64).cbrt().powi(2) {
        return Ok(None);
    }

    let (before, reach) = (levels.sides(best)[0], (BAND * piece.len() as f64) as usize);
    let (first, last) = (levels.level_at(before.saturating_sub(reach)), levels.level_at(before + level.len() + reach));
    if first < last {
        let flow::Cut { nodes, sides } = flow::smallest_cut(piece, &levels, first, last)?;
        let is_even_enough = sides.iter().all(|&side| side as f64 <= LARGEST_SIDE * piece.len() as f64);
        if is_even_enough && cost_of_cut(nodes.len(), sides) < levels.cost(best) {
            return Ok(Some(nodes));
        }
    }
    Ok(Some(level.to_vec()))
}
