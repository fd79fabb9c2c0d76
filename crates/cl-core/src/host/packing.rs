//! Copying between a strided region of host bytes and the same bytes without gaps, on all cores.

use rayon::prelude::*;

use super::Region;
use super::memory::copy_past_cache;

/// Fills `packed` with the region's bytes from its `start`th on.
pub(super) fn gather(packed: &mut [u8], start: usize, host: &[u8], region: &Region, task_bytes: usize) {
    packed.par_chunks_mut(task_bytes).enumerate().for_each(|(task, packed)| {
        let (start, mut filled) = (start + task * task_bytes, 0);
        for run in region.runs(start..start + packed.len()) {
            packed[filled..][..run.len()].copy_from_slice(&host[run.clone()]);
            filled += run.len();
        }
    });
}

/// The reverse of `gather`.
pub(super) fn scatter(packed: &[u8], start: usize, host: &mut [u8], region: &Region, task_bytes: usize) {
    scatter_into_part(packed, start, host, 0, region, task_bytes);
}

/// `host` is the part of the slice from position `base` on.
fn scatter_into_part(packed: &[u8], start: usize, host: &mut [u8], base: usize, region: &Region, task_bytes: usize) {
    if packed.len() > task_bytes {
        // Positions rise with the packed order, so the two halves write to separate parts of the slice.
        let (front, back) = packed.split_at(packed.len() / 2);
        let middle = region.position(start + front.len());
        let (before, after) = host.split_at_mut(middle - base);
        rayon::join(
            || scatter_into_part(front, start, before, base, region, task_bytes),
            || scatter_into_part(back, start + front.len(), after, middle, region, task_bytes),
        );
        return;
    }
    let mut taken = 0;
    for run in region.runs(start..start + packed.len()) {
        copy_past_cache(&mut host[run.start - base..run.end - base], &packed[taken..][..run.len()]);
        taken += run.len();
    }
}
