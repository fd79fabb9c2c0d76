//! Alone in its process, so that no other test's memory is counted.

#![cfg(target_os = "linux")]

use cl_core::Queue;
use cl_suite::{Case, CaseId};

fn resident_kib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

#[test]
fn memory_stays_flat_over_ten_thousand_cycles() {
    let ids = ["add/f32/100/host", "transpose/f32/9x7", "fwht/f32/2x4096/host", "apsp/u32/9/routes"];
    let ids = ids.map(|id| id.parse::<CaseId>().unwrap());
    let cycles = |count| {
        for (seed, id) in (0..count).zip(ids.iter().cycle()) {
            let mut case = Case::prepare(id, &Queue::new().unwrap(), seed).unwrap();
            case.run().unwrap();
            case.verify().unwrap();
        }
        resident_kib()
    };
    let (before, after) = (cycles(1_000), cycles(10_000));
    // One leaked event a cycle would be several times this.
    assert!(after < before + 1024, "resident memory grew from {before} KiB to {after} KiB");
}
