//! The tree of the best paths so far, kept as a ring in preorder, so that a node's descendants follow it.

use cl_core::host;

use crate::Result;

/// The depth of a node that is out of the tree, and of the root.
const OUTSIDE: u32 = 0;

/// The root is one node past the graph's.
pub(super) struct Tree {
    parent: Vec<u32>,
    depth: Vec<u32>,
    previous: Vec<u32>,
    next: Vec<u32>,
}

impl Tree {
    /// Every node is a child of the root.
    pub(super) fn flat(nodes: usize) -> Result<Self> {
        let roots = || {
            host::zeroed(nodes + 1).map(|mut links: Vec<u32>| {
                links[nodes] = nodes as u32;
                links
            })
        };
        let mut tree = Self { parent: roots()?, depth: host::zeroed(nodes + 1)?, previous: roots()?, next: roots()? };
        (0..nodes).for_each(|node| tree.attach(node, nodes));
        Ok(tree)
    }

    pub(super) fn contains(&self, node: usize) -> bool {
        self.depth[node] != OUTSIDE
    }

    /// Makes a node that is outside a leaf.
    pub(super) fn attach(&mut self, node: usize, parent: usize) {
        (self.parent[node], self.depth[node]) = (parent as u32, self.depth[parent] + 1);
        self.link(node, self.next[parent] as usize);
        self.link(parent, node);
    }

    /// Takes a node out, with all of its descendants, and calls `visit` with each of those.
    pub(super) fn detach(&mut self, node: usize, mut visit: impl FnMut(usize)) {
        if !self.contains(node) {
            return;
        }
        let depth = std::mem::replace(&mut self.depth[node], OUTSIDE);
        let mut after = self.next[node] as usize;
        while self.depth[after] > depth {
            self.depth[after] = OUTSIDE;
            visit(after);
            after = self.next[after] as usize;
        }
        self.link(self.previous[node] as usize, after);
    }

    /// The nodes from `ancestor` down to `node`, even if they were just detached.
    pub(super) fn path(&self, ancestor: usize, node: usize) -> Vec<usize> {
        let up = |&node: &usize| (node != ancestor).then(|| self.parent[node] as usize);
        let mut path: Vec<_> = std::iter::successors(Some(node), up).collect();
        path.reverse();
        path
    }

    fn link(&mut self, first: usize, second: usize) {
        (self.next[first], self.previous[second]) = (second as u32, first as u32);
    }
}
