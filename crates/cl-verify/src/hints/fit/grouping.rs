//! The groups of elements that may share a factor or an offset.

use crate::hints::evidence::Evidence;

/// The shortest block, and how many lengths are tried just because they divide a line.
const SHORTEST: usize = 8;
const MOST_DIVISORS: usize = 12;
/// More groups than this take too much memory.
const MOST_GROUPS: usize = 1 << 20;

/// The data cut into boxes of one size.
#[derive(Clone)]
pub(crate) struct Grouping {
    /// What one group is called; empty if there is only one.
    pub name: String,
    /// The last axis along which the groups are blocks, and their length.
    pub block: Option<(usize, usize)>,
    axes: Vec<Cut>,
}

/// How one axis is cut.
#[derive(Clone, Copy)]
struct Cut {
    size: usize,
    /// A box's length.
    extent: usize,
    /// How far before the axis the first box starts.
    lead: usize,
}

impl Cut {
    fn boxes(&self) -> usize {
        (self.size + self.lead).div_ceil(self.extent)
    }
}

impl Grouping {
    fn new(evidence: &Evidence, name: String, extent: impl Fn(usize, usize) -> usize) -> Self {
        let axes =
            evidence.sizes.iter().enumerate().map(|(axis, &size)| Cut { size, extent: extent(axis, size), lead: 0 });
        Self { name, block: None, axes: axes.collect() }
    }

    pub(crate) fn rows(evidence: &Evidence) -> Self {
        Self::along(evidence, evidence.sizes.len() - 1)
    }

    fn along(evidence: &Evidence, along: usize) -> Self {
        Self::new(evidence, evidence.line_along(along), |axis, size| if axis == along { size } else { 1 })
    }

    pub(super) fn all(evidence: &Evidence) -> Vec<Self> {
        let rank = evidence.sizes.len();
        let mut all = vec![Self::new(evidence, String::new(), |_, size| size)];
        for own in (0..rank).rev().filter(|_| rank > 1) {
            all.push(Self::along(evidence, own));
            let number = evidence.axis_number(own);
            if rank > 2 {
                let name = format!("index of axis {number}{}", if own + 1 == rank { ", the columns" } else { "" });
                all.push(Self::new(evidence, name, |axis, size| if axis == own { 1 } else { size }));
            }
            if own > 0 && own + 2 < rank {
                let name = format!("index of the axes up to {number}");
                all.push(Self::new(evidence, name, |axis, size| if axis <= own { 1 } else { size }));
            }
        }
        (rank.saturating_sub(2)..rank).for_each(|axis| all.extend(Self::blocks(evidence, axis)));
        let shorter_side = evidence.matrix().map_or(0, |(rows, columns)| rows.min(columns));
        for side in powers_of_two_below(shorter_side) {
            let extent = |axis: usize, _| if axis + 2 >= rank { side } else { 1 };
            let tiles = Self::new(evidence, format!("tile of {side} x {side}"), extent);
            all.push(Self { block: Some((rank - 1, side)), ..tiles });
        }
        all.retain(|grouping| grouping.count() <= MOST_GROUPS);
        all
    }

    fn blocks(evidence: &Evidence, along: usize) -> Vec<Self> {
        let (size, stride) = (evidence.sizes[along], evidence.stride(along));
        // The first block is often right, and then ends at the first wrong position.
        let first = evidence.sample.iter().map(|pair| pair.index / stride % size).min();
        let divisors = (SHORTEST..size.min(4096)).filter(|&len| size.is_multiple_of(len)).take(MOST_DIVISORS);
        let mut lengths: Vec<_> = powers_of_two_below(size).chain(first).chain(divisors).collect();
        lengths.retain(|&len| len >= SHORTEST);
        lengths.sort_unstable();
        lengths.dedup();
        let line = if evidence.sizes.len() == 1 {
            String::new()
        } else {
            format!(" along each {}", evidence.line_along(along))
        };
        let blocks = |len: usize| Self {
            block: Some((along, len)),
            ..Self::new(evidence, format!("block of {len}{line}"), |axis, _| if axis == along { len } else { 1 })
        };
        lengths.into_iter().map(blocks).collect()
    }

    /// The same blocks, half a block earlier.
    pub(super) fn staggered(&self) -> Option<Self> {
        let ((axis, len), mut staggered) = (self.block?, self.clone());
        staggered.axes[axis].lead = len / 2;
        Some(staggered)
    }

    pub(super) fn count(&self) -> usize {
        self.axes.iter().map(Cut::boxes).product()
    }

    /// Gives each index its group. It is quickest on indices in order.
    pub(super) fn locator(&self) -> impl FnMut(usize) -> usize {
        let (mut run, mut group) = (0..0, 0);
        move |index| {
            if !run.contains(&index) {
                let (mut rest, mut groups_within) = (index, 1);
                group = 0;
                for cut in self.axes.iter().rev() {
                    group += (rest % cut.size + cut.lead) / cut.extent * groups_within;
                    (rest, groups_within) = (rest / cut.size, groups_within * cut.boxes());
                }
                let Cut { size: columns, extent, lead } = self.axes[self.axes.len() - 1];
                let column = index % columns;
                run = index..index + (extent - (column + lead) % extent).min(columns - column);
            }
            group
        }
    }
}

fn powers_of_two_below(size: usize) -> impl Iterator<Item = usize> {
    (SHORTEST.ilog2()..usize::BITS).map(|power| 1 << power).take_while(move |&len| len < size)
}
