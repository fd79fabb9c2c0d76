//! Small devices: few work-items, little local memory, and buffers smaller than the data.

use std::process::Command;

use cl_core::DeviceKind;
use cl_fwht::{Error, Order, Plan, Spec, f16};
use proptest::prelude::*;

use crate::case::{Case, columns, rows};
use crate::layouts::{cases, seeded};
use crate::queue;

#[test]
fn small_work_groups() {
    for limit in [48, 1] {
        let queue = queue().with_limits(|limits| limits.max_work_group_size = limit);
        for case in [rows(300, 64), rows(2, 1 << 14), rows(9, 160), columns(2, 64, 12)] {
            case.check::<f32>(&queue);
        }
    }
}

/// For large work, a GPU gets programs that are specialised to the shape.
#[test]
fn as_on_a_gpu() {
    let queue = queue().with_limits(|limits| (limits.kind, limits.local_memory) = (DeviceKind::Gpu, 48 << 10));
    let large = Case { signs: true, ..rows(1025, 1024) };
    large.check_variants::<f16>(&queue, &["tile"]);
    Case { order: Order::Sequency, padding: 3, ..large }.check_variants::<f32>(&queue, &["tile"]);
    rows(5, 3072).check_variants::<f32>(&queue, &["fused"]);
}

#[test]
fn as_on_a_cpu_with_other_vectors() {
    for bytes in [16, 32, 64] {
        let queue = queue().with_limits(|limits| limits.vector_bytes = bytes);
        for case in [rows(3, 4096), rows(1, 1 << 18), columns(2, 256, 48)] {
            case.check_variants::<f32>(&queue, &["block"]);
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    /// Tiles are then small enough for short transforms to take several passes, and work-items several tiles.
    #[test]
    fn as_on_a_cpu_with_a_small_cache(case in cases(&[1, 12]), vector_bits in 4..=6u32, local_bits in 11..=16u32) {
        let queue = queue().with_limits(|limits| {
            (limits.vector_bytes, limits.local_memory, limits.compute_units) = (1 << vector_bits, 3 << local_bits, 1);
        });
        case.check_variants::<f32>(&queue, &["block"]);
    }
}

#[test]
fn two_tiles_folded_into_one_pass() {
    let queue = queue().with_limits(|limits| limits.max_work_group_size = 32);
    let folded = Case { signs: true, padding: 2052, offsets: [1, 3], ..rows(3, 1 << 12) };
    for case in [rows(1, 1 << 20), Case { in_place: true, ..folded.clone() }, folded] {
        case.check_variants::<f32>(&queue, &["folded"]);
    }
}

#[test]
fn little_local_memory() {
    let queue = queue().with_limits(|limits| limits.local_memory = 32 << 10);
    rows(3, 1 << 14).check_variants::<f64>(&queue, &["block", "tile"]);
    rows(3, 1 << 14).check::<f32>(&queue.with_limits(|limits| limits.local_memory = 0));
    rows(3, 504 * 4).check_variants::<f64>(&queue, &["block"]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn host_data_in_pieces(case in cases(&[1, 12]), shares_host_memory: bool, spare in 1..10u64) {
        let queue = queue().with_limits(|limits| {
            limits.max_allocation = (case.length as u64 * 4 * spare).max(1024);
            limits.shares_host_memory = shares_host_memory;
        });
        Case { on_host: true, ..case }.check_variants::<f32>(&queue, &["block", "tile"]);
    }
}

#[test]
fn scratch_memory_in_pieces() {
    let queue = queue().with_limits(|limits| limits.global_memory = 8 << 20);
    rows(3, 1 << 18).check_variants::<f16>(&queue, &["block"]);
    Case { order: Order::Dyadic, ..columns(2, 1 << 14, 40) }.check_variants::<f32>(&queue, &["block", "tile"]);
}

#[test]
fn one_transform_must_fit() {
    let queue = queue().with_limits(|limits| limits.max_allocation = 1 << 18);
    let error = Plan::<f32>::new(&queue, &Spec::new(1 << 17)).unwrap().run_in_place(&mut vec![0.0; 1 << 17]);
    assert!(matches!(error, Err(Error::TooLarge { needed: 524_288, allowed: 262_144, .. })), "{error:?}");
    let error = Plan::<f16>::new(&queue, &Spec::new(1 << 18)).unwrap_err();
    assert!(error.to_string().starts_with("the scratch memory of one transform needs 1048576 bytes"), "{error}");
}

/// PoCL reads its memory limit once, so the test runs itself again in a process that has it set.
#[test]
fn a_batch_beyond_the_largest_allocation() {
    if std::env::var_os("POCL_MEMORY_LIMIT").is_none() {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "limits::a_batch_beyond_the_largest_allocation"]).env("POCL_MEMORY_LIMIT", "1");
        let output = again.output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && report.contains("1 passed"), "{report}");
        return;
    }
    // Other runtimes ignore the variable, and get the same limit this way.
    let queue = queue().with_limits(|limits| limits.max_allocation = limits.max_allocation.min(256 << 20));
    let (batch, length) = (17_000, 4096);
    let mut data = vec![0.0f32; batch * length];
    data.chunks_mut(length).enumerate().for_each(|(row, values)| values[1] = row as f32);
    Plan::new(&queue, &Spec::new(length).with_batch(batch)).unwrap().run_in_place(&mut data).unwrap();
    for (row, values) in data.chunks(length).enumerate() {
        assert!(values.chunks(2).all(|pair| pair == [row as f32, -(row as f32)]), "row {row}");
    }
}
