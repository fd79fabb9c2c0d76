//! Choosing the order of elimination, by least degree.
//!
//! A round takes every node of low degree that is no neighbour of one taken before it in that round. That halves a path
//! in each round, where taking the nodes one by one would make a chain of it.
//!
//! Rounds over a whole large graph spend their time waiting for memory. So where neighbours have nearby numbers, the
//! early rounds go in *stages*: one block of nodes after another is eliminated up to the stage's degree, in the cache.

use std::collections::VecDeque;

use super::lists::{HUB, Lists};

/// A round that takes less than this part of the nodes raises the degree that the next one allows.
const GOOD_ROUND: usize = 32;
/// Fewer nodes than this are eliminated however dense they are, since a pruned core is swept faster.
const LEAST_CORE: usize = 500;
/// Once each node is joined to this part of the rest, Floyd-Warshall is the faster way on.
const DENSE_SHARE: usize = 3;
/// Entries that are read between two looks at the budget.
const READ_AT_A_TIME: u64 = 1 << 18;
/// The degree that each stage goes up to. With fewer stages, there are more shortcuts.
const STAGES: [usize; 4] = [2, 4, 10, 24];
/// The nodes of a block, whose lists fit in the second-level cache.
const BLOCK: usize = 4096;
/// Stages add a percent or two to the shortcuts, and save no time on fewer nodes than this.
const STAGED_FROM: u32 = 1 << 17;

pub(super) struct LeastDegree {
    /// The stage in hand, and those to come. After them, one block has all that is left.
    stages: &'static [usize],
    /// The stage's nodes: those that are yet to come, the block in hand, and those that earlier blocks have left.
    waiting: VecDeque<u32>,
    block: Vec<u32>,
    passed: Vec<u32>,
    /// The most neighbours that a round allows: in a block's first, and now.
    first_degree: usize,
    most_degree: usize,
    /// The round's nodes, and room for sorting them.
    candidates: Vec<u32>,
    next_candidate: usize,
    by_degree: Vec<Vec<u32>>,
}

impl LeastDegree {
    pub(super) fn new(lists: &Lists) -> Self {
        let mut this = Self {
            stages: if lists.nodes() >= STAGED_FROM && is_numbered_locally(lists) { &STAGES } else { &[] },
            waiting: (0..lists.nodes()).collect(),
            block: Vec::new(),
            passed: Vec::new(),
            first_degree: 2,
            most_degree: 2,
            candidates: Vec::new(),
            next_candidate: 0,
            by_degree: Vec::new(),
        };
        this.take_next_block();
        this
    }

    /// Eliminates nodes for a millisecond or so. Returns true once only the core is left.
    pub(super) fn take_some(&mut self, lists: &mut Lists, core_degree: Option<usize>) -> bool {
        let pause_at = lists.entries_read + READ_AT_A_TIME;
        while lists.entries_read < pause_at {
            if let Some(&node) = self.candidates.get(self.next_candidate) {
                lists.prefetch(&self.candidates[self.next_candidate..]);
                self.next_candidate += 1;
                if !lists.is_touched(node) && !lists.has_blown_up() {
                    lists.eliminate(node);
                }
            } else if !self.begin_round(lists, core_degree) {
                if self.stages.is_empty() {
                    return true;
                }
                self.take_next_block();
            }
        }
        false
    }

    pub(super) fn into_core(self) -> Vec<u32> {
        self.block
    }

    fn take_next_block(&mut self) {
        self.passed.append(&mut self.block);
        if let (true, [degree, later @ ..]) = (self.waiting.is_empty(), self.stages) {
            (self.first_degree, self.stages) = (*degree, later);
            self.waiting = std::mem::take(&mut self.passed).into();
        }
        let count = if self.stages.is_empty() { usize::MAX } else { BLOCK };
        self.block.extend(self.waiting.drain(..count.min(self.waiting.len())));
        self.most_degree = self.first_degree;
        self.candidates.clear();
    }

    /// Lists the block's nodes of low degree, with the lowest first. Returns false if the block is done.
    fn begin_round(&mut self, lists: &mut Lists, core_degree: Option<usize>) -> bool {
        let before = self.block.len();
        keep_where(&mut self.block, |node| lists.is_left(node));
        if !self.candidates.is_empty() && (before - self.block.len()) * GOOD_ROUND < before {
            self.most_degree += 1 + self.most_degree / 12;
        }
        let least = self.block.iter().map(|&node| lists.degree(node)).min().unwrap_or(HUB) as usize;
        let highest = self.stages.first().copied().into_iter().chain(core_degree).min();
        let is_dense = self.block.len() > LEAST_CORE && least.saturating_mul(DENSE_SHARE) > self.block.len();
        if least == HUB as usize || highest.map_or(is_dense, |highest| least > highest) || lists.has_blown_up() {
            return false;
        }

        lists.begin_round();
        self.most_degree = self.most_degree.max(least).min(highest.unwrap_or(usize::MAX));
        self.by_degree.resize_with(self.most_degree + 1, Vec::new);
        self.candidates.clone_from(&self.block);
        keep_where(&mut self.candidates, |node| lists.degree(node) as usize <= self.most_degree);
        self.candidates.drain(..).for_each(|node| self.by_degree[lists.degree(node) as usize].push(node));
        self.by_degree.iter_mut().for_each(|nodes| self.candidates.append(nodes));
        self.next_candidate = 0;
        true
    }
}

/// Whether most edges join nodes whose numbers are less than a block apart. A sample tells.
fn is_numbered_locally(lists: &Lists) -> bool {
    let (mut near, mut all) = (0, 0);
    for node in (0..lists.nodes()).step_by(61) {
        let neighbours = lists.first_neighbours(node);
        near += neighbours.iter().filter(|other| (other.abs_diff(node) as usize) < BLOCK).count();
        all += neighbours.len();
    }
    2 * near > all
}

/// As `retain`, but tests a word's worth of nodes at a time, so that their cache misses overlap and no branch is missed.
#[inline(always)]
fn keep_where(nodes: &mut Vec<u32>, is_kept: impl Fn(u32) -> bool) {
    const CHUNK: usize = u64::BITS as usize;
    let mut kept = 0;
    for first in (0..nodes.len()).step_by(CHUNK) {
        let chunk = &nodes[first..nodes.len().min(first + CHUNK)];
        let mut bits = chunk.iter().rfold(0, |bits, &node| bits << 1 | u64::from(is_kept(node)));
        while bits != 0 {
            nodes[kept] = nodes[first + bits.trailing_zeros() as usize];
            (kept, bits) = (kept + 1, bits & (bits - 1));
        }
    }
    nodes.truncate(kept);
}
