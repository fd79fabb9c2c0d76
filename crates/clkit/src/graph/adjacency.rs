//! Each node's edges, side by side.
//!
//! Edges are first collected in bands of neighbouring nodes, and each band is then sorted by counting, within a core's
//! cache. Sending each edge straight to its node would miss the cache every time.

use rayon::prelude::*;

use super::{Link, Weight};

const BAND_NODES: usize = 64;

/// Edges in the order that they came.
#[derive(Debug, Default)]
pub(super) struct Unsorted {
    /// Each band's links, and the node within the band that each leaves.
    bands: Vec<(Vec<Link>, Vec<u8>)>,
}

impl Unsorted {
    #[inline]
    pub(super) fn push(&mut self, from: u32, link: Link) {
        let (band, within) = (from as usize / BAND_NODES, from as usize % BAND_NODES);
        if self.bands.len() <= band {
            self.bands.resize_with(band + 1, Default::default);
        }
        let (links, sources) = &mut self.bands[band];
        links.push(link);
        sources.push(within as u8);
    }

    /// Groups the edges by their start, keeping their order.
    pub(super) fn sorted(self) -> Adjacency {
        let bands = self.bands.into_par_iter().map_init(Vec::new, |as_listed, (mut links, sources)| {
            let mut starts = [0; BAND_NODES + 1];
            sources.iter().for_each(|&source| starts[usize::from(source) + 1] += 1);
            for node in 0..BAND_NODES {
                starts[node + 1] += starts[node];
            }
            let mut next = starts;
            links.clone_into(as_listed);
            for (&link, source) in as_listed.iter().zip(sources) {
                links[next[usize::from(source)]] = link;
                next[usize::from(source)] += 1;
            }
            Band { starts, links }
        });
        Adjacency { bands: bands.collect() }
    }
}

#[derive(Debug)]
struct Band {
    /// Its ith node's links are `links[starts[i]..starts[i + 1]]`.
    starts: [usize; BAND_NODES + 1],
    links: Vec<Link>,
}

impl Band {
    /// `places` has room for every node, and any contents.
    fn merge_repeats(&mut self, places: &mut [usize], keep_last: bool) {
        let (Self { starts, links }, mut kept) = (self, 0);
        for node in 0..BAND_NODES {
            let listed = starts[node]..starts[node + 1];
            starts[node] = kept;
            for index in listed {
                let link = links[index];
                let place = &mut places[link.node as usize];
                if !(starts[node]..kept).contains(place) || links[*place].node != link.node {
                    (*place, links[kept]) = (kept, link);
                    kept += 1;
                } else if keep_last || link.weight.is_below(links[*place].weight) {
                    links[*place] = link;
                }
            }
        }
        starts[BAND_NODES] = kept;
        links.truncate(kept);
    }
}

#[derive(Debug)]
pub(super) struct Adjacency {
    /// Nodes past the last band have no links.
    bands: Vec<Band>,
}

impl Adjacency {
    /// Of repeated edges between `nodes` nodes, keeps the last or else the cheapest.
    pub(super) fn merge_repeats(&mut self, nodes: usize, keep_last: bool) {
        self.bands
            .par_iter_mut()
            .for_each_init(|| vec![0; nodes], |places, band| band.merge_repeats(places, keep_last));
    }

    /// Adds each edge's twin in the other direction.
    pub(super) fn mirrored(&self) -> Self {
        let twins = self.turned_round().filter(|(from, link)| *from != link.node);
        Self::of(self.all().chain(twins))
    }

    /// The same edges, each in the other direction.
    pub(super) fn reversed(&self) -> Self {
        Self::of(self.turned_round())
    }

    fn of(edges: impl Iterator<Item = (u32, Link)>) -> Self {
        let mut unsorted = Unsorted::default();
        edges.for_each(|(from, link)| unsorted.push(from, link));
        unsorted.sorted()
    }

    fn all(&self) -> impl Iterator<Item = (u32, Link)> {
        let nodes = 0..self.bands.len() * BAND_NODES;
        nodes.flat_map(|node| self.links(node).iter().map(move |&link| (node as u32, link)))
    }

    fn turned_round(&self) -> impl Iterator<Item = (u32, Link)> {
        self.all().map(|(from, link)| (link.node, Link { node: from, ..link }))
    }

    pub(super) fn edges(&self) -> usize {
        self.bands.iter().map(|band| band.links.len()).sum()
    }

    pub(super) fn links(&self, node: usize) -> &[Link] {
        let (band, within) = (self.bands.get(node / BAND_NODES), node % BAND_NODES);
        band.map_or(&[], |band| &band.links[band.starts[within]..band.starts[within + 1]])
    }

    pub(super) fn weight(&self, from: usize, to: usize) -> Option<Weight> {
        self.links(from).iter().find(|link| link.node as usize == to).map(|link| link.weight)
    }
}
