//! What the pipelines share.

use super::program::Recipe;
use super::schedule::Schedule;
use crate::methods::sweep::plan::Sweep;

pub(super) struct Shared<'a, L> {
    pub(super) sweep: Sweep<'a, L>,
    pub(super) recipe: Recipe,
    pub(super) schedule: Schedule,
    /// The tiles of a full batch.
    pub(super) tiles: usize,
    /// The host's threads for each pipeline.
    pub(super) threads: usize,
}
