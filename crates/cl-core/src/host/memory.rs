//! Allocating and filling large arrays on the host.

use crate::{Element, Error, Result};

/// A vector of `len` zeros, or an error where `vec!` would abort for lack of memory.
pub fn zeroed<T: Element>(len: usize) -> Result<Vec<T>> {
    let mut zeros: Vec<T> = bytemuck::try_zeroed_vec(len).map_err(|()| no_memory::<T>(len))?;
    prefer_huge_pages(zeros.as_mut_ptr().cast(), size_of_val(zeros.as_slice()));
    Ok(zeros)
}

/// An empty vector with room for `len` values of any type, or an error where `Vec` would abort for lack of memory.
pub fn reserved<T>(len: usize) -> Result<Vec<T>> {
    let mut values: Vec<T> = Vec::new();
    values.try_reserve_exact(len).map_err(|_| no_memory::<T>(len))?;
    prefer_huge_pages(values.as_mut_ptr().cast(), len * size_of::<T>());
    Ok(values)
}

fn no_memory<T>(len: usize) -> Error {
    Error::OutOfMemory(format!("the host has no memory for {len} elements of {} bytes", size_of::<T>()))
}

/// Faulting a large array in by small pages can take longer than computing it.
#[cfg(target_os = "linux")]
pub(crate) fn prefer_huge_pages(start: *mut u8, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let aligned = start.align_offset(HUGE_PAGE);
    if let Some(len) = bytes.checked_sub(aligned).filter(|&len| len >= HUGE_PAGE) {
        // SAFETY: the advice changes the contents of no memory, and a refusal costs only speed.
        unsafe { libc::madvise(start.wrapping_add(aligned).cast(), len, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn prefer_huge_pages(_: *mut u8, _: usize) {}

/// Copies without first reading `to` into the cache, which makes an addition of host data on an H100 a sixth faster.
#[cfg(target_arch = "x86_64")]
pub(super) fn copy_past_cache(to: &mut [u8], from: &[u8]) {
    use std::arch::x86_64::{__m128i, _mm_sfence, _mm_stream_si128};

    /// A shorter run is not worth its fence.
    const SHORTEST: usize = 4096;
    if to.len() < SHORTEST {
        return to.copy_from_slice(from);
    }
    let (head, vectors, tail) = bytemuck::pod_align_to_mut::<u8, __m128i>(to);
    let (from_head, rest) = from.split_at(head.len());
    let (from_vectors, from_tail) = rest.split_at(size_of_val(vectors));
    head.copy_from_slice(from_head);
    tail.copy_from_slice(from_tail);
    // SAFETY: every x86-64 has SSE2, the vectors are aligned and ours, and the fence precedes any other use of them.
    unsafe {
        for (vector, &bytes) in vectors.iter_mut().zip(from_vectors.as_chunks::<16>().0) {
            _mm_stream_si128(vector, bytemuck::cast(bytes));
        }
        _mm_sfence();
    }
}

#[cfg(not(target_arch = "x86_64"))]
pub(super) fn copy_past_cache(to: &mut [u8], from: &[u8]) {
    to.copy_from_slice(from);
}
