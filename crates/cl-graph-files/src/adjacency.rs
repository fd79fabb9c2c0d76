//! Sorting edges by their ends, and merging the repeats.
//!
//! Edges are first collected in bands of neighbouring nodes, and each band is then sorted by counting, within a core's
//! cache. Sending each edge straight to its node would miss the cache every time.

use rayon::prelude::*;

use crate::{Edges, Weight};

const BAND_NODES: usize = 64;

/// An edge, seen from its source.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) to: u32,
    /// The index of its second cost, where there are any.
    pub(crate) second: u32,
    pub(crate) weight: Weight,
}

/// Edges in the order that they came.
#[derive(Debug, Default)]
pub(crate) struct Adjacency {
    bands: Vec<Band>,
}

#[derive(Debug, Default)]
struct Band {
    links: Vec<Link>,
    /// The node within the band that each link leaves.
    sources: Vec<u8>,
}

impl Adjacency {
    #[inline(always)]
    pub(crate) fn push(&mut self, from: u32, link: Link) {
        let (band, within) = (from as usize / BAND_NODES, from as usize % BAND_NODES);
        if self.bands.len() <= band {
            self.bands.resize_with(band + 1, Band::default);
        }
        self.bands[band].links.push(link);
        self.bands[band].sources.push(within as u8);
    }

    /// The same edges, with each node moved to its new position.
    pub(crate) fn renumbered(self, positions: &[u32]) -> Self {
        let mut renumbered = Self::default();
        for (from, link) in self.into_links() {
            renumbered.push(positions[from as usize], Link { to: positions[link.to as usize], ..link });
        }
        renumbered
    }

    /// Sorts the edges. `choose` gets each source, with all its links to one target in the order that they came, and
    /// gives the one to keep, if any. Returns the sum of what `count_repeats` makes of the same arguments.
    pub(crate) fn merge(
        &mut self,
        choose: impl Fn(u32, &[Link]) -> Option<Link> + Sync,
        count_repeats: impl Fn(u32, &[Link]) -> usize + Sync,
    ) -> usize {
        let bands = self.bands.par_iter_mut().enumerate();
        let repeats = bands.map_init(Vec::new, |grouped, (index, band)| {
            let starts = band.group_by_source(grouped);
            band.links.clear();
            band.sources.clear();
            let mut repeats = 0;
            for within in 0..BAND_NODES {
                let from = (index * BAND_NODES + within) as u32;
                let links = &mut grouped[starts[within]..starts[within + 1]];
                links.sort_by_key(|link| link.to);
                for parallel in links.chunk_by(|a, b| a.to == b.to) {
                    repeats += count_repeats(from, parallel);
                    band.links.extend(choose(from, parallel));
                }
                band.sources.resize(band.links.len(), within as u8);
            }
            repeats
        });
        repeats.sum()
    }

    /// The merged edges, with the second costs that their links point to.
    pub(crate) fn into_edges(self, second_costs: Option<&[Weight]>) -> Edges {
        let count = self.bands.iter().map(|band| band.links.len()).sum();
        let mut edges = Edges::with_capacity(count, second_costs.is_some());
        self.into_links().for_each(|(from, link)| {
            edges.push(from, link.to, link.weight, second_costs.map(|costs| costs[link.second as usize]));
        });
        edges
    }

    /// Frees each band as it goes.
    fn into_links(self) -> impl Iterator<Item = (u32, Link)> {
        self.bands.into_iter().enumerate().flat_map(|(index, band)| {
            let first = (index * BAND_NODES) as u32;
            band.sources.into_iter().map(move |within| first + u32::from(within)).zip(band.links)
        })
    }
}

impl Band {
    /// Fills `grouped` so that the ith node's links are `grouped[starts[i]..starts[i + 1]]`, in the order that they
    /// came, and returns the starts.
    fn group_by_source(&self, grouped: &mut Vec<Link>) -> [usize; BAND_NODES + 1] {
        let mut starts = [0; BAND_NODES + 1];
        self.sources.iter().for_each(|&source| starts[usize::from(source) + 1] += 1);
        for node in 0..BAND_NODES {
            starts[node + 1] += starts[node];
        }
        let mut next = starts;
        self.links.clone_into(grouped);
        for (&link, &source) in self.links.iter().zip(&self.sources) {
            grouped[next[usize::from(source)]] = link;
            next[usize::from(source)] += 1;
        }
        starts
    }
}
