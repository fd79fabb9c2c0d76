//! Outputs of 2^22 elements or more, which a CPU stores past its cache, during the work on the next tile.

use cl_fwht::{Queue, bf16};

use crate::case::{Case, columns, rows};
use crate::queue;

/// With one compute unit, each work-item takes the most tiles, whatever the machine.
fn with_vectors_of(bytes: usize) -> Queue {
    queue().with_limits(|limits| (limits.vector_bytes, limits.compute_units) = (bytes, 1))
}

/// The last work-item has tiles to spare, and the last tile is not full.
#[test]
fn tiles_in_turn_at_any_alignment() {
    for (bytes, offset) in [(64, 0), (64, 15), (16, 1)] {
        Case { offsets: [2, offset], ..rows(4101, 1024) }.check_variants::<f32>(&with_vectors_of(bytes), &["block"]);
    }
}

#[test]
fn rows_with_gaps_each_have_their_own_alignment() {
    Case { gaps: [0, 3], ..rows(513, 8192) }.check_variants::<f32>(&queue(), &["block"]);
}

#[test]
fn values_are_scaled_and_narrowed_on_their_way() {
    Case { offsets: [0, 5], inverse: true, ..rows(16385, 256) }.check_variants::<bf16>(&queue(), &["block"]);
}

#[test]
fn rows_that_crowd_the_cache_in_place() {
    Case { in_place: true, ..columns(1, 1024, 4096) }.check_variants::<f32>(&queue(), &["block"]);
}
