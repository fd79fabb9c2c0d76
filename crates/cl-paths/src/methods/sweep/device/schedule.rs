//! The fall of a sweep, as a list of moves that a GPU's work-groups can take side by side.
//!
//! The forest is cut into connected pieces, in *levels*: a piece depends only on itself and on higher levels. A level's
//! pieces are packed into *segments*, and one work-group takes one segment for one tile of origins. Most lengths are
//! needed only within their segment, and stay in a *slot* of local memory. The rest get a *row* of global memory.

use std::ops::Range;

use cl_graph::memory;

use crate::Result;
use crate::methods::sweep::lanes::{PlainLane, TERMS_A_SUM};
use crate::methods::sweep::plan::{Role, Sweep};

/// A move's first word: the row, or the slot, that its arc comes from.
pub(super) const FROM_SLOT: u32 = 1 << 31;
/// Its second word, on a node's last move: a row, a slot and two flags.
pub(super) const NO_ROW: u32 = (1 << SLOT_SHIFT) - 1;
pub(super) const SLOT_SHIFT: u32 = 24;
pub(super) const NO_SLOT: u32 = 63;
pub(super) const COUNTED: u32 = 1 << 30;
pub(super) const LAST: u32 = 1 << 31;

/// The nodes in a piece of the lowest level, which has nearly all the work: more of them need fewer rows.
const LEAF_NODES: u32 = 512;
/// Those in a piece of any other. These levels cannot fill a GPU, so they are cut finer.
const TRUNK_NODES: u32 = 64;
const _: () = assert!(2 * LEAF_NODES as usize <= TERMS_A_SUM);

pub(super) const NONE: u32 = u32::MAX;

pub(super) struct Schedule {
    /// Where an arc comes from, where the result goes, and the bits of the arc's length.
    pub(super) moves: Vec<[u32; 4]>,
    /// Each segment's first move, and the end of the last.
    pub(super) segments: Vec<u32>,
    /// The segments of each launch, from the top down.
    pub(super) levels: Vec<Range<usize>>,
    /// The core's ranks that are needed. They have the first rows.
    pub(super) core_ranks: Vec<u32>,
    pub(super) rows: usize,
    /// By rank, or `NONE`.
    pub(super) row_of: Vec<u32>,
    pub(super) last_move_of: Vec<u32>,
}

impl Schedule {
    pub(super) fn new<L: PlainLane>(sweep: &Sweep<'_, L>, slots: usize) -> Result<Self> {
        let (hierarchy, count) = (sweep.hierarchy, sweep.roles.len());
        let is_needed = |rank: &u32| sweep.roles[*rank as usize] != Role::Unused;
        let core_ranks: Vec<u32> = (0..hierarchy.core.size as u32).filter(is_needed).collect();
        let mut schedule = Self {
            moves: memory::reserved(hierarchy.down.edges() + count)?,
            segments: vec![0],
            levels: Vec::new(),
            rows: core_ranks.len(),
            core_ranks,
            row_of: memory::filled(count, NONE)?,
            last_move_of: memory::filled(count, NONE)?,
        };
        (0..).zip(&schedule.core_ranks).for_each(|(row, &rank)| schedule.row_of[rank as usize] = row);

        let levels = cut(sweep)?;
        let uses = find_uses(sweep, levels.iter().flatten())?;
        let mut slot_of = memory::filled(count, NO_SLOT as u8)?;
        for segments in &levels {
            let first = schedule.segments.len() - 1;
            schedule.levels.push(first..first + segments.len());
            for segment in segments {
                give_slots(segment, &uses, slots, &mut slot_of);
                segment.iter().for_each(|&rank| schedule.add_node(sweep, rank, &uses, &slot_of));
                // Other segments must take the rows.
                segment.iter().for_each(|&rank| slot_of[rank as usize] = NO_SLOT as u8);
                schedule.segments.push(schedule.moves.len() as u32);
            }
        }
        if sweep.sums_up_to.is_some() {
            schedule.count_core(sweep);
        }
        if schedule.rows >= NO_ROW as usize || schedule.moves.len() >= NONE as usize {
            return Err(cl_core::Error::unsupported(format!("a sweep on a device has under {NO_ROW} columns")).into());
        }
        Ok(schedule)
    }

    fn add_node<L: PlainLane>(&mut self, sweep: &Sweep<'_, L>, rank: u32, uses: &[Use], slot_of: &[u8]) {
        let first = self.moves.len();
        for (above, length) in sweep.hierarchy.down.edges_from(rank) {
            let slot = u32::from(slot_of[above as usize]);
            self.push(if slot == NO_SLOT { self.row_of[above as usize] } else { FROM_SLOT | slot }, length);
        }
        if self.moves.len() == first {
            // A node with no arcs is reached only on the way up. Every slot holds some length.
            self.push(FROM_SLOT, L::FAR);
        }

        let (Use { last, elsewhere }, slot) = (uses[rank as usize], u32::from(slot_of[rank as usize]));
        let (is_column, is_summed) = (sweep.roles[rank as usize] == Role::Column, sweep.sums_up_to.is_some());
        let mut row = NO_ROW;
        if elsewhere || (last > 0 && slot == NO_SLOT) || (is_column && !is_summed) {
            (row, self.row_of[rank as usize]) = (self.rows as u32, self.rows as u32);
            self.rows += 1;
        }
        self.last_move_of[rank as usize] = self.end_node(row, slot, is_column && is_summed);
    }

    /// The core's rows are filled beforehand, so its columns need only be counted.
    fn count_core<L: PlainLane>(&mut self, sweep: &Sweep<'_, L>) {
        let first = self.segments.len() - 1;
        let is_column = |row: &u32| sweep.roles[self.core_ranks[*row as usize] as usize] == Role::Column;
        let rows: Vec<u32> = (0..self.core_ranks.len() as u32).filter(is_column).collect();
        for rows in rows.chunks(TRUNK_NODES as usize) {
            for &row in rows {
                self.push(row, L::ZERO);
                self.end_node(NO_ROW, NO_SLOT, true);
            }
            self.segments.push(self.moves.len() as u32);
        }
        self.levels.push(first..self.segments.len() - 1);
    }

    fn push<L: PlainLane>(&mut self, from: u32, length: L) {
        let mut words = [from, 0, 0, 0];
        bytemuck::cast_slice_mut(&mut words[2..])[..size_of::<L>()].copy_from_slice(bytemuck::bytes_of(&length));
        self.moves.push(words);
    }

    /// Makes the latest move a node's last, and returns it.
    fn end_node(&mut self, row: u32, slot: u32, counted: bool) -> u32 {
        let last = self.moves.len() - 1;
        self.moves[last][1] = LAST | if counted { COUNTED } else { 0 } | slot << SLOT_SHIFT | row;
        last as u32
    }
}

/// The ranks of each segment of each level, from the top down.
fn cut<L: PlainLane>(sweep: &Sweep<'_, L>) -> Result<Vec<Vec<Vec<u32>>>> {
    let (core, count) = (sweep.hierarchy.core.size, sweep.roles.len());
    let most_nodes = |level: usize| if level == 0 { LEAF_NODES } else { TRUNK_NODES };
    let (mut parents, mut path) = (memory::filled(count, NONE)?, Vec::new());
    for (rank, parent) in parents.iter_mut().enumerate().skip(core) {
        path.truncate(sweep.hierarchy.slots[rank] as usize - core);
        *parent = path.last().copied().unwrap_or(NONE);
        path.push(rank as u32);
    }

    // From the leaves up, a node joins the pieces of its highest children, or starts a level if they are too large.
    let mut pieces = memory::filled(count, (0usize, 0u32))?;
    for rank in (core..count).rev() {
        let own = u32::from(sweep.roles[rank] != Role::Unused);
        let (level, nodes) = pieces[rank];
        pieces[rank] = if nodes + own > most_nodes(level) { (level + 1, own) } else { (level, nodes + own) };
        let (level, nodes) = pieces[rank];
        match pieces.get_mut(parents[rank] as usize) {
            Some(parent) if parent.0 == level => parent.1 += nodes,
            Some(parent) if parent.0 < level => *parent = (level, nodes),
            _ => {}
        }
    }

    let mut levels: Vec<Vec<Vec<u32>>> = Vec::new();
    for rank in core..count {
        let level = pieces[rank].0;
        levels.resize_with(levels.len().max(level + 1), Vec::new);
        let segments = &mut levels[level];
        let starts_piece = pieces.get(parents[rank] as usize).is_none_or(|parent| parent.0 != level);
        if starts_piece && segments.last().is_none_or(|last| 2 * last.len() >= most_nodes(level) as usize) {
            segments.push(Vec::new());
        }
        if let Some(segment) = segments.last_mut().filter(|_| sweep.roles[rank] != Role::Unused) {
            segment.push(rank as u32);
        }
    }
    levels.reverse();
    Ok(levels)
}

/// Who needs a rank's lengths.
#[derive(Clone, Copy, Default)]
struct Use {
    /// The last rank that does in its own segment, or zero.
    last: u32,
    /// Whether another segment does.
    elsewhere: bool,
}

fn find_uses<'a, L: PlainLane>(sweep: &Sweep<'_, L>, segments: impl Iterator<Item = &'a Vec<u32>>) -> Result<Vec<Use>> {
    let mut uses = memory::filled(sweep.roles.len(), Use::default())?;
    let mut segment_of = memory::filled(sweep.roles.len(), NONE)?;
    for (segment, ranks) in (0..).zip(segments) {
        for &rank in ranks {
            segment_of[rank as usize] = segment;
            for &above in sweep.hierarchy.down.neighbours(rank) {
                match segment_of[above as usize] == segment {
                    true => uses[above as usize].last = rank,
                    false => uses[above as usize].elsewhere = true,
                }
            }
        }
    }
    Ok(uses)
}

/// Register allocation by linear scan: where slots run out, the rank that is needed the longest goes without.
fn give_slots(segment: &[u32], uses: &[Use], slots: usize, slot_of: &mut [u8]) {
    // Each slot's rank, and the last rank that needs it.
    let mut holders = vec![(NONE, 0); slots];
    for &rank in segment.iter().filter(|&&rank| uses[rank as usize].last > 0) {
        let last = uses[rank as usize].last;
        let free = holders.iter().position(|&(_, needed_until)| needed_until <= rank);
        let longest = || (0..slots).max_by_key(|&slot| holders[slot].1).filter(|&slot| holders[slot].1 > last);
        let Some(slot) = free.or_else(longest) else { continue };
        if free.is_none() {
            slot_of[holders[slot].0 as usize] = NO_SLOT as u8;
        }
        (holders[slot], slot_of[rank as usize]) = ((rank, last), slot as u8);
    }
}
