//! Fetching memory before it is needed, so that arithmetic and waiting for memory overlap.

use std::ptr;

pub(super) const CACHE_LINE: usize = 64;

/// Memory that a sweep fetches as it goes: an element of it for each of its own. Nothing is read, so any address will do.
#[derive(Debug, Clone, Copy)]
pub(super) struct Ahead {
    pub start: *const u8,
    /// The bytes in an element.
    pub size: usize,
}

impl Ahead {
    pub(super) const NOTHING: Self = Self { start: ptr::null(), size: 0 };

    pub(super) fn after(self, elements: usize) -> Self {
        Self { start: self.start.wrapping_add(elements * self.size), ..self }
    }

    /// Fetches the next `elements` elements, each of at most `largest` bytes.
    #[inline(always)]
    pub(super) fn fetch(&mut self, elements: usize, largest: usize) {
        if self.size != 0 {
            for line in 0..(elements * largest).div_ceil(CACHE_LINE) {
                prefetch(self.start.wrapping_add(line * CACHE_LINE));
            }
            self.start = self.start.wrapping_add(elements * self.size);
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn prefetch(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
    // SAFETY: every x86-64 has the instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}

#[cfg(not(target_arch = "x86_64"))]
fn prefetch(_: *const u8) {}
