//! The shape of an elimination: who went into whom, in an order that keeps each subtree together.

use std::ops::Range;

use cl_graph::memory;

use super::order::{Order, Taken};
use super::ordering::Ordering;
use crate::estimate::Size;
use crate::{Result, machine};

/// The parent of a group whose arcs all lead to the core, or that has none.
pub(crate) const TOP: u32 = u32::MAX;
/// The groups lie scattered in the order, so their lists are fetched this many ahead.
const FETCHED_AHEAD: usize = 16;

/// Nodes that were eliminated together. Its *front* is its boundary and then its own nodes, in rising rank. Each own
/// node has an arc to everything before it in the front.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Group {
    pub(crate) first_rank: u32,
    pub(crate) own: u32,
    pub(crate) parent: u32,
    /// The groups in its subtree, itself included. They follow it, with the largest child's last.
    pub(crate) subtree: u32,
    pub(crate) boundary_len: u32,
    /// The estimated steps that its subtree's fronts take.
    pub(crate) work: f32,
    boundary_start: usize,
    pub(crate) first_arc: usize,
}

impl Group {
    #[inline(always)]
    pub(crate) fn front_len(&self) -> usize {
        (self.boundary_len + self.own) as usize
    }

    #[inline(always)]
    pub(crate) fn own_work(&self) -> f32 {
        front_work(self.own, self.boundary_len)
    }

    #[inline(always)]
    pub(crate) fn arcs(&self) -> Range<usize> {
        self.first_arc..self.first_arc + triangle(self.front_len()) - triangle(self.boundary_len as usize)
    }
}

/// The pairs among `len` nodes, which is also where row `len` of a packed triangle starts.
#[inline(always)]
pub(crate) fn triangle(len: usize) -> usize {
    len * len.saturating_sub(1) / 2
}

pub(crate) struct Forest {
    pub(crate) size: Size,
    /// Each node's rank, and each rank's node.
    pub(crate) ranks: Vec<u32>,
    pub(crate) nodes: Vec<u32>,
    /// Each before its children.
    pub(crate) groups: Vec<Group>,
    boundaries: Vec<u32>,
    /// Where each of those ranks stands in the front of its group's parent.
    places: Vec<u32>,
}

/// A group in the order of elimination, with sums over its subtree.
#[derive(Clone, Copy, Default)]
struct Branch {
    parent: u32,
    largest_child: u32,
    nodes: u32,
    groups: u32,
    work: f32,
    /// Where its subtree starts, and where its next child's does: a rank and a place among the groups.
    start: [u32; 2],
    next_child: [u32; 2],
}

impl Forest {
    pub(crate) fn new(ordering: Ordering) -> Result<Self> {
        let (order, core) = &ordering.finish()?;
        let count = core.len() + order.taken.iter().map(|taken| taken.own as usize).sum::<usize>();
        let mut branches = grow(order, count)?;
        place(&mut branches, &order.taken, core.len() as u32);

        let (mut ranks, mut nodes) = (memory::zeroed::<u32>(count)?, memory::zeroed::<u32>(count)?);
        let mut give_ranks = |first: u32, members: &[u32]| {
            (first..)
                .zip(members)
                .for_each(|(rank, &node)| (ranks[node as usize], nodes[rank as usize]) = (rank, node));
        };
        give_ranks(0, core);
        let mut groups = memory::filled(branches.len(), Group::default())?;
        for (branch, taken) in branches.iter().zip(&order.taken) {
            give_ranks(branch.start[0], order.own(taken));
            groups[branch.start[1] as usize] = Group {
                first_rank: branch.start[0],
                own: taken.own,
                parent: branches.get(branch.parent as usize).map_or(TOP, |parent| parent.start[1]),
                subtree: branch.groups,
                boundary_len: taken.others,
                work: branch.work,
                boundary_start: taken.start + taken.own as usize,
                first_arc: 0,
            };
        }

        let mut size = Size { nodes: count, core: core.len(), ..Size::default() };
        let mut boundaries = memory::reserved(order.listed.len())?;
        for index in 0..groups.len() {
            if let Some(coming) = groups.get(index + FETCHED_AHEAD) {
                machine::prefetch(order.listed.as_ptr().wrapping_add(coming.boundary_start));
            }
            let group = &mut groups[index];
            let listed = &order.listed[group.boundary_start..][..group.boundary_len as usize];
            (group.boundary_start, group.first_arc) = (boundaries.len(), size.arcs);
            boundaries.extend(listed.iter().map(|&node| ranks[node as usize]));
            boundaries[group.boundary_start..].sort_unstable();
            size.arcs = group.arcs().end;
            size.work += if group.parent == TOP { group.work.into() } else { 0.0 };
        }
        size.longest_front = groups.iter().map(Group::front_len).max().unwrap_or(0);
        let mut forest = Self { size, ranks, nodes, groups, boundaries, places: Vec::new() };
        forest.places = forest.find_places()?;
        Ok(forest)
    }

    /// The size that it has once its core is eliminated too.
    pub(crate) fn size_without_core(&self) -> Size {
        let Size { nodes, core, arcs, longest_front, work } = self.size;
        let work = work + f64::from(front_work(core as u32, 0));
        Size { nodes, core: 0, arcs: arcs + triangle(core), longest_front: longest_front.max(core), work }
    }

    /// The same ranks, with the core as one more group above all others. `None` if it has no core.
    pub(crate) fn with_core_eliminated(&self) -> Result<Option<Self>> {
        let (core, size) = (self.size.core, self.size_without_core());
        if core == 0 {
            return Ok(None);
        }
        let (own, subtree) = (core as u32, self.groups.len() as u32 + 1);
        let mut groups = memory::reserved(subtree as usize)?;
        groups.push(Group { own, parent: TOP, subtree, work: size.work as f32, ..Group::default() });
        groups.extend(self.groups.iter().map(|group| Group {
            parent: if group.parent == TOP { 0 } else { group.parent + 1 },
            first_arc: group.first_arc + triangle(core),
            ..*group
        }));
        let copy = |list: &[u32]| memory::collected(list.iter().copied());
        let (ranks, nodes, boundaries) = (copy(&self.ranks)?, copy(&self.nodes)?, copy(&self.boundaries)?);
        let mut forest = Self { size, ranks, nodes, groups, boundaries, places: Vec::new() };
        forest.places = forest.find_places()?;
        Ok(Some(forest))
    }

    fn find_places(&self) -> Result<Vec<u32>> {
        let mut places = memory::reserved(self.boundaries.len())?;
        for group in &self.groups {
            let in_parent = |&rank: &u32| self.parent_of(group).map_or(0, |parent| self.place_in_front(parent, rank));
            places.extend(self.boundary(group).iter().map(in_parent).map(|place| place as u32));
        }
        Ok(places)
    }

    #[inline(always)]
    pub(crate) fn parent_of(&self, group: &Group) -> Option<&Group> {
        self.groups.get(group.parent as usize)
    }

    /// Where each rank of a group's boundary stands in its parent's front.
    #[inline(always)]
    pub(crate) fn places_in_parent(&self, group: &Group) -> &[u32] {
        &self.places[group.boundary_start..][..group.boundary_len as usize]
    }

    /// The ranks outside a group that its arcs lead to, in rising order.
    #[inline(always)]
    pub(crate) fn boundary(&self, group: &Group) -> &[u32] {
        &self.boundaries[group.boundary_start..][..group.boundary_len as usize]
    }

    /// Where a rank that is in a group's front stands there.
    #[inline(always)]
    pub(crate) fn place_in_front(&self, group: &Group, rank: u32) -> usize {
        match rank.checked_sub(group.first_rank) {
            Some(own) => (group.boundary_len + own) as usize,
            None => self.boundary(group).partition_point(|&other| other < rank),
        }
    }
}

/// Finds each group's parent, which is the first to go of those that it has arcs to, and sums up the subtrees.
fn grow(order: &Order, count: usize) -> Result<Vec<Branch>> {
    let mut group_of = memory::filled(count, TOP)?;
    for (group, taken) in (0..).zip(&order.taken) {
        order.own(taken).iter().for_each(|&node| group_of[node as usize] = group);
    }
    let mut branches = memory::filled(order.taken.len(), Branch { largest_child: TOP, ..Branch::default() })?;
    for (group, taken) in order.taken.iter().enumerate() {
        let branch = &mut branches[group];
        branch.parent = order.others(taken).iter().map(|&node| group_of[node as usize]).min().unwrap_or(TOP);
        (branch.nodes, branch.groups) = (branch.nodes + taken.own, branch.groups + 1);
        branch.work += front_work(taken.own, taken.others);

        let Branch { parent, nodes, groups, work, .. } = *branch;
        let Some(rival) = branches.get(parent as usize).map(|parent| parent.largest_child) else { continue };
        let is_largest = branches.get(rival as usize).is_none_or(|rival| rival.nodes < nodes);
        let parent = &mut branches[parent as usize];
        (parent.nodes, parent.groups, parent.work) = (parent.nodes + nodes, parent.groups + groups, parent.work + work);
        parent.largest_child = if is_largest { group as u32 } else { rival };
    }
    Ok(branches)
}

/// The steps that a group's front takes on the way up and down. A step is about a nanosecond, or one vector of detours.
#[inline]
fn front_work(own: u32, boundary: u32) -> f32 {
    const STEPS_A_NODE: f32 = 200.0;
    const STEPS_A_CELL: f32 = 2.0;
    let (boundary, front) = (boundary as f32, (boundary + own) as f32);
    STEPS_A_NODE * own as f32 + STEPS_A_CELL * front * front + (front.powi(3) - boundary.powi(3)) / 16.0
}

/// Numbers the subtrees from the top down. With the largest child last, a pass holds only log n fronts at a time.
fn place(branches: &mut [Branch], taken: &[Taken], first_rank: u32) {
    let mut next_root = [first_rank, 0];
    for group in (0..branches.len()).rev() {
        let Branch { parent, nodes, groups, .. } = branches[group];
        let claim = |next: &mut [u32; 2]| std::mem::replace(next, [next[0] + nodes, next[1] + groups]);
        let start = match branches.get_mut(parent as usize) {
            None => claim(&mut next_root),
            Some(parent) if parent.largest_child == group as u32 => {
                [parent.start[0] + parent.nodes - nodes, parent.start[1] + parent.groups - groups]
            }
            Some(parent) => claim(&mut parent.next_child),
        };
        (branches[group].start, branches[group].next_child) = (start, [start[0] + taken[group].own, start[1] + 1]);
    }
}
