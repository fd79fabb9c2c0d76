//! The device memory that a solve needs beside its matrices.

use cl_core::{Buffer, Error, Limits, Queue, Result};

use crate::Spec;
use crate::policy::{Recipe, Variant};
use crate::weight::Format;

/// The kernels' parameters of the same names, as bytes.
#[derive(Debug)]
pub(crate) struct Scratch<B = Buffer<u8>> {
    pub(crate) factors: B,
    pub(crate) traits: B,
    pub(crate) row_panel: B,
    pub(crate) column_panel: B,
    pub(crate) farthest: B,
    pub(crate) reached: B,
    pub(crate) high_halves: B,
    pub(crate) unrouted: B,
    pub(crate) lists: B,
    pub(crate) edges: B,
    pub(crate) inbound: B,
    pub(crate) searches: B,
}

const WORD: u128 = size_of::<u32>() as u128;
/// The nodes in a word that has a bit for each.
pub(crate) const NODES_A_WORD: usize = u32::BITS as usize;
/// The words of `traits` that are about the diagonal tile.
pub(crate) const FIRST_PANEL_TRAITS: u128 = 1;
/// The words of a paused search.
pub(crate) const SEARCH_WORDS: u128 = 6;
/// The words that a CPU's sweep takes for each node of each source.
pub(crate) const SWEEP_WORDS: u128 = 4;

/// A node and a weight, each aligned.
pub(crate) fn edge_bytes(format: &Format) -> u128 {
    2 * WORD.max(format.bytes as u128)
}

/// Two words and a weight.
pub(crate) fn list_bytes(format: &Format) -> u128 {
    2 * WORD + WORD.max(format.bytes as u128)
}

impl<B> Scratch<B> {
    /// Calls `make` with the bytes of each buffer. The matrix must fit on a device, so that no size overflows.
    fn make(spec: &Spec, recipe: &Recipe, format: &Format, mut make: impl FnMut(u128) -> Result<B>) -> Result<Self> {
        let (n, tile, weight) = (spec.nodes() as u128, recipe.tile as u128, format.bytes as u128);
        let (tiles, words_of_bits) = (n.div_ceil(tile), n.div_ceil(NODES_A_WORD as u128));
        // Without routes, their buffers are empty.
        let routed = if spec.routes() { n } else { 0 };

        // A source's sweep and then its search use the same part of `searches`.
        let sweep_bytes = match recipe.variant {
            Variant::Tiles | Variant::SmallTiles => n * weight,
            Variant::Vectors => n * SWEEP_WORDS * WORD,
            Variant::Plain => 0,
        };
        let search_bytes = (SEARCH_WORDS + n + 2 * words_of_bits) * WORD;
        let sources = routed.next_multiple_of(recipe.sources_per_sweep as u128).min(recipe.sources_per_launch as u128);
        Ok(Self {
            factors: make(tile * tile * weight)?,
            traits: make((FIRST_PANEL_TRAITS + 2 * tiles * recipe.strips as u128) * WORD)?,
            row_panel: make(tiles * tile * tile * weight)?,
            column_panel: make(tiles * tile * tile * weight * recipe.pack as u128)?,
            farthest: make(n * weight)?,
            reached: make(n * WORD)?,
            high_halves: make(routed * n * weight.saturating_sub(WORD))?,
            unrouted: make(routed * WORD)?,
            lists: make(routed * list_bytes(format))?,
            edges: make(routed * recipe.list_len as u128 * edge_bytes(format))?,
            inbound: make(routed * words_of_bits * WORD)?,
            searches: make(sources * sweep_bytes.max(search_bytes))?,
        })
    }
}

impl Scratch {
    pub(crate) fn allocate(queue: &Queue, spec: &Spec, recipe: &Recipe, format: &Format) -> Result<Self> {
        Self::make(spec, recipe, format, |bytes| Buffer::new(queue, usize::try_from(bytes).unwrap_or(usize::MAX)))
    }
}

/// Refuses a solve that does not fit on the device, matrices included.
pub(crate) fn check_fit(limits: &Limits, spec: &Spec, recipe: &Recipe, format: &Format) -> Result<()> {
    let (nodes, mut total) = (spec.nodes(), 0);
    let cells = (nodes as u128).pow(2);
    let mut add = |what: &str, bytes: u128| {
        let allowed = limits.max_allocation.min(isize::MAX as u64);
        if bytes > allowed.into() {
            return Err(Error::too_large(format!("the {what} of {nodes} nodes"), bytes, allowed));
        }
        total += bytes;
        Ok(())
    };
    add(&format!("{} distance matrix", format.name), cells.saturating_mul(format.bytes as u128))?;
    add("predecessor matrix", if spec.routes() { cells * WORD } else { 0 })?;
    Scratch::make(spec, recipe, format, |bytes| add("scratch buffer for a solve", bytes))?;
    if total > limits.global_memory.into() {
        return Err(Error::too_large(format!("a solve of {nodes} nodes"), total, limits.global_memory));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy;
    use crate::weight::sealed::Sealed;

    #[test]
    fn scratch_is_a_small_part_of_a_large_solve() {
        let (limits, nodes) = (Limits::typical_gpu(), 66_000);
        let recipe = policy::recipe(Variant::Tiles, &limits, &u32::FORMAT);
        for (routes, matrices_over_scratch) in [(false, 250), (true, 15)] {
            let (spec, mut total) = (Spec::new(nodes).with_routes(routes), 0);
            check_fit(&limits, &spec, &recipe, &u32::FORMAT).unwrap();
            Scratch::make(&spec, &recipe, &u32::FORMAT, |bytes| {
                total += bytes;
                Ok(())
            })
            .unwrap();
            assert!(total * matrices_over_scratch < (nodes as u128).pow(2) * WORD, "{total} bytes");
        }
    }
}
