//! A passing comparison allocates nothing that grows with the input. This test needs the allocator to itself.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use cl_verify::{Tolerance, assert_close, random};

thread_local! {
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes to the system allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get() + layout.size());
        // SAFETY: the caller's promises are the ones that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_pass_allocates_the_same_at_any_size() {
    let expected = random::uniform(1, 1 << 20, 1.0f32..2.0);
    let actual: Vec<f32> = expected.iter().map(|value| value.next_up()).collect();
    let butterfly = Tolerance::butterfly::<f32>(64);
    for tolerance in [Tolerance::default(), Tolerance::ulps(1), Tolerance::CLASSIC_RELATIVE_L2, butterfly] {
        let [small, large] = [1 << 10, 1 << 20].map(|len| {
            ALLOCATED.set(0);
            assert_close(&actual[..len], &expected[..len], tolerance);
            ALLOCATED.get()
        });
        assert!(small == large && large < 10_000, "{small} and {large} bytes under {tolerance}");
    }
}
