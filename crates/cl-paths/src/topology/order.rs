//! An order of elimination, as either method of finding one writes it down.

use cl_graph::memory;

use crate::Result;

/// Nodes that are eliminated together.
#[derive(Clone, Copy)]
pub(super) struct Taken {
    /// Its part of `Order::listed` has its own nodes, and then the neighbours that they have when they go.
    pub(super) start: usize,
    pub(super) own: u32,
    pub(super) others: u32,
}

/// Groups of nodes, from the first to go to the last.
#[derive(Default)]
pub(super) struct Order {
    pub(super) taken: Vec<Taken>,
    pub(super) listed: Vec<u32>,
}

impl Order {
    pub(super) fn with_room(groups: usize, listed: usize) -> Result<Self> {
        Ok(Self { taken: memory::reserved(groups)?, listed: memory::reserved(listed)? })
    }

    /// Adds the next group.
    #[inline]
    pub(super) fn push(&mut self, own: impl IntoIterator<Item = u32>, others: impl IntoIterator<Item = u32>) {
        let start = self.listed.len();
        self.listed.extend(own);
        let first_other = self.listed.len();
        self.listed.extend(others);
        let (own, others) = (first_other - start, self.listed.len() - first_other);
        self.taken.push(Taken { start, own: own as u32, others: others as u32 });
    }

    /// One order after another.
    pub(super) fn joined<'a>(parts: impl Iterator<Item = &'a Self> + Clone) -> Result<Self> {
        let groups = parts.clone().map(|part| part.taken.len()).sum();
        let mut whole = Self::with_room(groups, parts.clone().map(|part| part.listed.len()).sum())?;
        for part in parts {
            let offset = whole.listed.len();
            whole.taken.extend(part.taken.iter().map(|&taken| Taken { start: offset + taken.start, ..taken }));
            whole.listed.extend(&part.listed);
        }
        Ok(whole)
    }

    #[inline(always)]
    pub(super) fn own(&self, taken: &Taken) -> &[u32] {
        &self.listed[taken.start..][..taken.own as usize]
    }

    #[inline(always)]
    pub(super) fn others(&self, taken: &Taken) -> &[u32] {
        &self.listed[taken.start + taken.own as usize..][..taken.others as usize]
    }
}
