//! Each node's edges, side by side. Built by counting, so the time grows in step with the edges.

use super::{Link, Weight};

#[derive(Debug)]
pub(super) struct Adjacency {
    /// Node i's links are `links[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    links: Vec<Link>,
}

impl Adjacency {
    /// Of repeated edges, keeps the last or else the cheapest.
    pub(super) fn from_edges(nodes: usize, edges: Vec<(u32, Link)>, keep_last: bool) -> Self {
        let Self { mut starts, mut links } = Self::grouped(nodes, edges.iter().copied());
        drop(edges);

        // Where each target was last kept. A place before the current node's start is another node's.
        let mut places = vec![usize::MAX; nodes];
        let mut kept = 0;
        for node in 0..nodes {
            let listed = starts[node]..starts[node + 1];
            starts[node] = kept;
            for index in listed {
                let link = links[index];
                let place = &mut places[link.node as usize];
                if !(starts[node]..kept).contains(place) {
                    (*place, links[kept]) = (kept, link);
                    kept += 1;
                } else if keep_last || link.weight.is_below(links[*place].weight) {
                    links[*place] = link;
                }
            }
        }
        starts[nodes] = kept;
        links.truncate(kept);
        Self { starts, links }
    }

    /// Groups edges by their start, keeping their order.
    fn grouped(nodes: usize, edges: impl Iterator<Item = (u32, Link)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 1];
        edges.clone().for_each(|(from, _)| starts[from as usize + 1] += 1);
        for node in 0..nodes {
            starts[node + 1] += starts[node];
        }
        let mut links = vec![Link { node: 0, weight: Weight::ZERO }; starts[nodes]];
        let mut next = starts.clone();
        edges.for_each(|(from, link)| {
            links[next[from as usize]] = link;
            next[from as usize] += 1;
        });
        Self { starts, links }
    }

    /// Adds each edge's twin in the other direction.
    pub(super) fn mirrored(&self) -> Self {
        let twins = self.turned_round().filter(|(from, link)| *from != link.node);
        Self::grouped(self.nodes(), self.all().chain(twins))
    }

    /// The same edges, each in the other direction.
    pub(super) fn reversed(&self) -> Self {
        Self::grouped(self.nodes(), self.turned_round())
    }

    fn all(&self) -> impl Iterator<Item = (u32, Link)> + Clone {
        (0..self.nodes()).flat_map(|node| self.links(node).iter().map(move |&link| (node as u32, link)))
    }

    fn turned_round(&self) -> impl Iterator<Item = (u32, Link)> + Clone {
        self.all().map(|(from, link)| (link.node, Link { node: from, ..link }))
    }

    fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn edges(&self) -> usize {
        self.links.len()
    }

    pub(super) fn links(&self, node: usize) -> &[Link] {
        &self.links[self.starts[node]..self.starts[node + 1]]
    }

    pub(super) fn weight(&self, from: usize, to: usize) -> Option<Weight> {
        self.links(from).iter().find(|link| link.node as usize == to).map(|link| link.weight)
    }
}
