//! The listed cases, on the default device.

use cl_core::Queue;
use cl_suite::{Case, DEFAULT_SEED, Set, select};

#[test]
fn the_quick_set_passes() {
    let queue = Queue::new().unwrap();
    for id in select(Set::Quick, &queue, &[]).unwrap() {
        let verdict =
            Case::prepare(&id, &queue, DEFAULT_SEED).and_then(|mut case| case.run().and_then(|_| case.verify()));
        verdict.unwrap_or_else(|problem| panic!("{id}: {problem}"));
    }
}
