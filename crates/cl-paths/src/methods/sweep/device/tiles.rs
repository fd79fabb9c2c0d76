//! A batch's rise, in the form that the kernels read.

use super::schedule::NONE;
use super::shared::Shared;
use crate::methods::row::Row;
use crate::methods::sweep::lanes::PlainLane;
use crate::methods::sweep::rise::Rise;
use crate::{Result, parallel};

/// What one tile's origins reach on their way up.
#[derive(Default)]
struct Tile<L> {
    /// The last moves of the nodes outside the core, in rising order, and a tile of lengths for each.
    moves: Vec<u32>,
    lengths: Vec<L>,
    /// Where each origin enters the core, one after another.
    entry_counts: Vec<u32>,
    entries: Vec<(u32, L)>,
}

/// The kernels' parameters of the same names. A list of starts also has the end of the last list.
#[derive(Default)]
pub(super) struct Risen<L> {
    pub(super) risen_starts: Vec<u32>,
    pub(super) risen_moves: Vec<u32>,
    pub(super) risen_lengths: Vec<L>,
    pub(super) entry_starts: Vec<u32>,
    pub(super) entry_ranks: Vec<u32>,
    pub(super) entry_lengths: Vec<L>,
}

pub(super) struct Riser<L> {
    pub(super) risen: Risen<L>,
    workers: Vec<Rise<L>>,
    tiles: Vec<Tile<L>>,
}

impl<L: PlainLane> Riser<L> {
    pub(super) fn new(shared: &Shared<'_, L>) -> Result<Self> {
        let workers = (0..shared.threads).map(|_| Rise::new(shared.sweep.hierarchy, shared.recipe.tile()));
        let tiles = (0..shared.tiles).map(|_| Tile::default()).collect();
        Ok(Self { risen: Risen::default(), workers: workers.collect::<Result<_>>()?, tiles })
    }

    pub(super) fn rise(&mut self, shared: &Shared<'_, L>, batch: &[Row<'_>]) -> Result<()> {
        let tiles = &mut self.tiles[..batch.len().div_ceil(shared.recipe.tile())];
        let tasks = tiles.iter_mut().zip(batch.chunks(shared.recipe.tile()));
        parallel::share(&mut self.workers, tasks, |rise, (tile, rows)| {
            rise.climb(&shared.sweep.hierarchy.up, rows.iter().map(|row| shared.sweep.start_of(row.source)))?;
            tile.refill(shared, rise);
            Ok(())
        })?;
        self.risen.join(tiles, shared.threads)
    }
}

impl<L: PlainLane> Tile<L> {
    fn refill(&mut self, shared: &Shared<'_, L>, rise: &Rise<L>) {
        let width = shared.recipe.tile();
        let last_moves = rise.reached.ranks.iter().map(|&rank| shared.schedule.last_move_of[rank as usize]);
        let mut reached: Vec<(u32, usize)> = last_moves.zip(0..).filter(|&(last_move, _)| last_move != NONE).collect();
        reached.sort_unstable();
        self.moves.clear();
        self.lengths.clear();
        for (last_move, place) in reached {
            self.moves.push(last_move);
            self.lengths.extend_from_slice(&rise.lengths[place * width..][..width]);
        }

        self.entry_counts.clear();
        self.entries.clear();
        let mut entries = Vec::new();
        for lane in 0..width {
            rise.list_entries(&shared.sweep.hierarchy.core, lane, &mut entries);
            self.entry_counts.push(entries.len() as u32);
            self.entries.extend(&entries);
        }
    }
}

impl<L: PlainLane> Risen<L> {
    fn join(&mut self, tiles: &[Tile<L>], threads: usize) -> Result<()> {
        self.risen_starts = starts(tiles.iter().map(|tile| tile.moves.len() as u32));
        self.risen_moves = tiles.iter().flat_map(|tile| &tile.moves).copied().collect();
        self.entry_starts = starts(tiles.iter().flat_map(|tile| &tile.entry_counts).copied());
        (self.entry_ranks, self.entry_lengths) = tiles.iter().flat_map(|tile| &tile.entries).copied().unzip();

        self.risen_lengths.resize(tiles.iter().map(|tile| tile.lengths.len()).sum(), L::FAR);
        let mut rest = &mut self.risen_lengths[..];
        let copies = tiles.iter().map(|tile| (rest.split_off_mut(..tile.lengths.len()).unwrap_or_default(), tile));
        parallel::each(threads, copies, |(lengths, tile)| {
            lengths.copy_from_slice(&tile.lengths);
            Ok(())
        })
    }
}

fn starts(lens: impl Iterator<Item = u32>) -> Vec<u32> {
    let ends = lens.scan(0, |end, len| {
        *end += len;
        Some(*end)
    });
    std::iter::once(0).chain(ends).collect()
}
