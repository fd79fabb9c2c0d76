//! The graph as elimination changes it: each node's neighbours, shortcuts included, whatever their direction.

use super::order::{Order, Taken};
use crate::{Result, estimate, machine};
use cl_graph::{Adjacency, memory};

/// The mark of an eliminated node.
const GONE: u32 = u32::MAX;
/// The degree of a hub. It has no list, since every neighbour's elimination would read it, and it stays in the core.
pub(super) const HUB: u32 = u32::MAX;
/// The shortcuts have blown up when the lists have this many more entries for each node, or for each of the first entries.
/// A square grid peaks at about 30 a node.
const MOST_ENTRIES_A_NODE: usize = 96;
const MOST_GROWTH: usize = 8;
/// Lists this short are never too long.
const ALWAYS_ALLOWED: usize = 4 << 20;

#[derive(Clone, Copy, Default)]
struct Node {
    /// Its list in the arena, which may still have eliminated nodes.
    start: usize,
    len: u32,
    room: u32,
    degree: u32,
    /// The last round in which a neighbour was taken.
    touched: u32,
}

pub(super) struct Lists {
    pub(super) order: Order,
    nodes: Vec<Node>,
    arena: Vec<u32>,
    /// A neighbour of the node in hand has `first_mark` plus its place among them.
    marks: Vec<u32>,
    first_mark: u32,
    neighbours: Vec<u32>,
    already_joined: Vec<bool>,
    round: u32,
    entries: usize,
    first_entries: usize,
    most_entries: usize,
    pub(super) entries_read: u64,
}

impl Lists {
    pub(super) fn new<C: Copy>(forward: &Adjacency<C>, backward: &Adjacency<C>) -> Result<Self> {
        let count = forward.nodes();
        let hub_degree = (10 * count.isqrt()).max(1000);
        let (mut nodes, mut marks) = (memory::reserved(count)?, memory::zeroed::<u32>(count)?);
        let mut arena = memory::reserved(4 * (forward.edges() + count))?;
        let mut entries = 0;
        for node in 0..count as u32 {
            let start = arena.len();
            marks[node as usize] = node + 1;
            for &other in forward.neighbours(node).iter().chain(backward.neighbours(node)) {
                if std::mem::replace(&mut marks[other as usize], node + 1) != node + 1 {
                    arena.push(other);
                }
            }
            let len = arena.len() - start;
            if len > hub_degree {
                arena.truncate(start);
                nodes.push(Node { degree: HUB, ..Node::default() });
            } else {
                arena.extend([0; 2]);
                nodes.push(Node { start, len: len as u32, room: len as u32 + 2, degree: len as u32, touched: 0 });
                entries += len;
            }
        }
        marks.fill(0);
        Ok(Self {
            order: Order::with_room(count, 2 * (entries + count))?,
            nodes,
            arena,
            marks,
            first_mark: 1,
            neighbours: Vec::new(),
            already_joined: Vec::new(),
            round: 0,
            entries,
            first_entries: entries,
            most_entries: entries + (MOST_ENTRIES_A_NODE * count).max(MOST_GROWTH * entries).max(ALWAYS_ALLOWED),
            entries_read: 0,
        })
    }

    pub(super) fn nodes(&self) -> u32 {
        self.nodes.len() as u32
    }

    /// A node's neighbours, each once, before any is eliminated. A hub lists none.
    pub(super) fn first_neighbours(&self, node: u32) -> &[u32] {
        let Node { start, len, .. } = self.nodes[node as usize];
        &self.arena[start..][..len as usize]
    }

    pub(super) fn hubs(&self) -> Vec<u32> {
        (0..).zip(&self.nodes).filter(|(_, node)| node.degree == HUB).map(|(hub, _)| hub).collect()
    }

    /// The estimated seconds that it has taken.
    pub(super) fn work(&self) -> f64 {
        estimate::ordering(self.nodes.len(), self.order.taken.len(), self.entries_read)
    }

    /// The entries of its order, and those that its lists have gained.
    pub(super) fn grown_by(&self) -> usize {
        self.order.listed.len() + self.entries.saturating_sub(self.first_entries)
    }

    #[inline(always)]
    pub(super) fn degree(&self, node: u32) -> u32 {
        self.nodes[node as usize].degree
    }

    #[inline(always)]
    pub(super) fn is_left(&self, node: u32) -> bool {
        self.marks[node as usize] != GONE
    }

    pub(super) fn begin_round(&mut self) {
        self.round += 1;
    }

    /// Whether a neighbour has been eliminated in this round.
    #[inline(always)]
    pub(super) fn is_touched(&self, node: u32) -> bool {
        self.nodes[node as usize].touched == self.round
    }

    /// Starts to fetch what the coming candidates need: each step's addresses come from the step before.
    #[inline]
    pub(super) fn prefetch(&self, coming: &[u32]) {
        let [_, _, _, near, _, _, middle, _, _, far, ..] = *coming else { return };
        let list = |node: u32| {
            let Node { start, len, touched, .. } = self.nodes[node as usize];
            &self.arena[start..][..if touched == self.round { 0 } else { len.min(8) as usize }]
        };
        machine::prefetch(list(far).as_ptr());
        for &other in list(middle) {
            machine::prefetch(&self.nodes[other as usize]);
            machine::prefetch(&self.marks[other as usize]);
        }
        list(near)
            .iter()
            .for_each(|&other| machine::prefetch(self.arena.as_ptr().wrapping_add(self.nodes[other as usize].start)));
    }

    pub(super) fn has_blown_up(&self) -> bool {
        // The second bound keeps the marks from wrapping.
        self.entries > self.most_entries || self.first_mark > GONE / 2
    }

    /// Eliminates a node, and with it the neighbours that have no others.
    pub(super) fn eliminate(&mut self, node: u32) {
        let Node { start, len, degree, .. } = self.nodes[node as usize];
        let mut neighbours = std::mem::take(&mut self.neighbours);
        neighbours.clear();
        neighbours
            .extend(self.arena[start..][..len as usize].iter().filter(|&&other| self.marks[other as usize] != GONE));
        (self.first_mark..).zip(&neighbours).for_each(|(mark, &other)| self.marks[other as usize] = mark);
        self.marks[node as usize] = GONE;
        self.entries -= degree as usize;
        self.entries_read += u64::from(len);

        // The longest list is not read: the others show what it lacks. That needs all of them to have lists.
        let has_hub = neighbours.iter().any(|&other| self.nodes[other as usize].degree == HUB);
        let longest =
            neighbours.iter().copied().max_by_key(|&other| self.nodes[other as usize].len).filter(|_| !has_hub);
        for (place, &other) in neighbours.iter().enumerate() {
            if Some(other) == longest {
                self.nodes[other as usize].degree -= 1;
                self.entries -= 1;
            } else if self.nodes[other as usize].degree != HUB {
                self.join(place, &neighbours, longest);
            }
        }
        self.first_mark += neighbours.len() as u32;

        self.record(node, &neighbours);
        self.neighbours = neighbours;
    }

    /// Joins the neighbour at `place` to each other one that its list lacks, and clears that list of eliminated nodes.
    #[inline]
    fn join(&mut self, place: usize, neighbours: &[u32], longest: Option<u32>) {
        let node = neighbours[place];
        let Node { start, len, degree, .. } = self.nodes[node as usize];
        // One more flag takes the nodes that are no neighbours, so that the loop has no branch.
        let joined = &mut self.already_joined;
        joined.clear();
        joined.resize(neighbours.len() + 1, false);
        joined[place] = true;
        let (list, mut kept) = (&mut self.arena[start..][..len as usize], 0);
        for at in 0..list.len() {
            let mark = self.marks[list[at] as usize];
            joined[(mark.wrapping_sub(self.first_mark) as usize).min(neighbours.len())] = true;
            list[kept] = list[at];
            kept += usize::from(mark != GONE);
        }
        self.entries_read += u64::from(len) + neighbours.len() as u64;
        self.entries -= degree as usize - kept;
        let record = &mut self.nodes[node as usize];
        (record.len, record.degree) = (kept as u32, kept as u32);

        for (place, &other) in neighbours.iter().enumerate() {
            if !self.already_joined[place] {
                self.append(node, other);
                if Some(other) == longest {
                    self.append(other, node);
                }
            }
        }
    }

    #[inline]
    fn append(&mut self, node: u32, other: u32) {
        let list = &mut self.nodes[node as usize];
        if list.len == list.room {
            let start = self.arena.len();
            self.arena.extend_from_within(list.start..list.start + list.len as usize);
            (list.start, list.room) = (start, 2 * list.len + 4);
            self.arena.resize(start + list.room as usize, 0);
        }
        self.arena[list.start + list.len as usize] = other;
        (list.len, list.degree) = (list.len + 1, list.degree + 1);
        self.entries += 1;
    }

    /// Lists an eliminated node, with the neighbours that go with it and those that stay.
    fn record(&mut self, node: u32, neighbours: &[u32]) {
        let start = self.order.listed.len();
        self.order.listed.push(node);
        for &other in neighbours {
            // One that this round has touched before would link the round's groups into a chain.
            let was_touched = std::mem::replace(&mut self.nodes[other as usize].touched, self.round) == self.round;
            if !was_touched && self.nodes[other as usize].degree as usize == neighbours.len() - 1 {
                self.marks[other as usize] = GONE;
                self.entries -= neighbours.len() - 1;
                self.order.listed.push(other);
            }
        }
        let own = self.order.listed.len() - start;
        for &other in neighbours.iter().filter(|&&other| self.marks[other as usize] != GONE) {
            self.order.listed.push(other);
            if self.nodes[other as usize].degree != HUB {
                self.nodes[other as usize].degree -= own as u32 - 1;
                self.entries -= own - 1;
            }
        }
        self.order.taken.push(Taken { start, own: own as u32, others: (neighbours.len() + 1 - own) as u32 });
    }
}
