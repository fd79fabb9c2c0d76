use super::*;
use crate::element::Format;
use crate::pass::Method;
use crate::{Order, Spec};

fn best(limits: &Limits, spec: &Spec, format: Format) -> (&'static str, usize) {
    let problem = Problem::new(spec, format).unwrap();
    let recipe = &Planner::new(limits, &problem).for_many_rows()[0];
    (recipe.name, recipe.passes.len())
}

#[test]
fn passes_on_an_nvidia_gpu() {
    let mut limits = Limits::typical_gpu();
    limits.ptx = Some(9);
    let one_pass = [(1, "tile"), (12, "short"), (96, "fused"), (8192, "tile"), (32768, "wide"), (11008, "tensor")];
    for (format, (length, name)) in [Format::F32, Format::F16].into_iter().flat_map(|f| one_pass.map(|c| (f, c))) {
        assert_eq!(best(&limits, &Spec::new(length), format), (name, 1), "{length} {format:?}");
    }
    assert_eq!(best(&limits, &Spec::new(14336), Format::F32), ("fused", 1));
    assert_eq!(best(&limits, &Spec::new(14336), Format::Bf16), ("tensor", 1));
    assert_eq!(best(&limits, &Spec::new(28672), Format::Bf16), ("fused", 1));
    assert_eq!(best(&limits, &Spec::new(11008), Format::F64), ("tables", 1));
    assert_eq!(best(&limits, &Spec::new(11008).with_columns(4096), Format::Bf16), ("tensor", 2));
    assert_eq!(best(&limits, &Spec::new(344 << 16), Format::F32), ("tensor", 3));
    for (length, passes) in [(1 << 23, 2), (1 << 29, 3), (1 << 30, 3)] {
        assert_eq!(best(&limits, &Spec::new(length), Format::F32), ("tile", passes), "{length}");
    }
    for (length, passes) in [(1 << 16, 1), (1 << 28, 2)] {
        assert_eq!(best(&limits, &Spec::new(length), Format::F32), ("folded", passes), "{length}");
    }
}

#[test]
fn stages_of_each_pass_on_a_cpu() {
    let stages = |local_memory, length| {
        let mut limits = Limits::typical_cpu();
        limits.local_memory = local_memory;
        let best = &recipes(&limits, &Problem::new(&Spec::new(length), Format::F32).unwrap())[0];
        best.passes.iter().map(|pass| pass.tile.stage_mask.count_ones()).collect::<Vec<_>>()
    };
    assert_eq!(stages(512 << 10, 1 << 16), [16]);
    assert_eq!(stages(512 << 10, 1 << 17), [15, 2]);
    assert_eq!(stages(1 << 20, 1 << 17), [17]);
    assert_eq!(stages(1 << 20, 1 << 24), [15, 9]);
    assert_eq!(stages(1 << 20, 1 << 26), [15, 8, 3]);
    assert_eq!(stages(1 << 20, 1 << 30), [15, 8, 7]);
}

#[test]
fn order_scale_and_signs_add_no_pass() {
    let spec = Spec::new(8192).with_order(Order::Sequency).with_scale(crate::Scale::Length).with_signs(&[1; 8192]);
    assert_eq!(best(&Limits::typical_gpu(), &spec, Format::F64), ("tile", 1));
    assert_eq!(best(&Limits::typical_cpu(), &spec, Format::F64), ("block", 1));
}

#[test]
fn every_recipe_does_each_stage_once() {
    let mut small = Limits::typical_gpu();
    (small.max_work_group_size, small.local_memory) = (48, 16 << 10);
    for limits in [Limits::typical_gpu(), Limits::typical_cpu(), small] {
        for (bits, columns) in (0..=30).flat_map(|bits| [1, 3, 64, 1 << 20].map(|columns| (bits, columns))) {
            for format in [Format::F16, Format::F64] {
                let problem = Problem::new(&Spec::new(1 << bits).with_columns(columns), format).unwrap();
                for Recipe { name, passes } in Planner::new(&limits, &problem).for_many_rows() {
                    let done = passes.iter().fold(0, |done, pass @ Pass { tile, .. }| {
                        assert!(tile.high_start == done && tile.high_bits >= tile.stage_mask.count_ones());
                        done + tile.stage_mask.count_ones() + u32::from(pass.folds())
                    });
                    assert!(VARIANTS.contains(&name));
                    assert_eq!(done, bits, "{name} on {columns} columns");
                }
            }
        }
    }
}

#[test]
fn every_row_with_a_factor_takes_one_pass() {
    let mut nvidia = Limits::typical_gpu();
    nvidia.ptx = Some(9);
    for order in (12..=1024).step_by(4) {
        for power_bits in 0..=(32768usize / order).ilog2() {
            // The policy looks only at the factor's order.
            let mut problem = Problem::new(&Spec::new(order.next_power_of_two()), Format::Bf16).unwrap();
            (problem.factor, problem.power_bits) = (crate::Factor::from_fn(order, |_, _| 1), power_bits);
            (problem.input.rows, problem.output.rows) = (order << power_bits, order << power_bits);
            for format in [Format::Bf16, Format::F32] {
                problem.format = format;
                let best = &Planner::new(&nvidia, &problem).for_many_rows()[0];
                assert_eq!(best.passes.len(), 1, "{order} x 2^{power_bits} {format:?}");
                assert!(["short", "fused", "tensor"].contains(&best.name), "{order} x 2^{power_bits} {format:?}");
            }
        }
    }
}

#[test]
fn a_large_factor_fits_every_gpu() {
    for (group, local_memory) in [(1024, 48 << 10), (256, 64 << 10), (256, 32 << 10), (64, 16 << 10)] {
        let mut limits = Limits::typical_gpu();
        (limits.max_work_group_size, limits.local_memory) = (group, local_memory);
        for length in [4864, 11008, 13824, 18944, 25600] {
            let recipes = recipes(&limits, &Problem::new(&Spec::new(length), Format::Bf16).unwrap());
            let Method::Tables(tables) = recipes[0].passes[0].method else { panic!("{length} in groups of {group}") };
            assert!(tables.stack.group <= group && tables.shared_cells() * 16 < local_memory);
            assert!(group < 256 || recipes[0].passes.len() == 1, "{length} in groups of {group}");
            assert!(recipes.iter().any(|recipe| recipe.name == "plain"));
        }
    }
}

#[test]
fn the_recipe_changes_only_after_each_small_batch() {
    let mut nvidia = Limits::typical_gpu();
    nvidia.ptx = Some(9);
    let lengths = [128, 768, 3584, 4096, 5120, 8192, 11008, 13824, 14336, 18944, 28672, 29568, 32768];
    for (length, format) in lengths.into_iter().flat_map(|length| [(length, Format::Bf16), (length, Format::F32)]) {
        let mut problem = Problem::new(&Spec::new(length), format).unwrap();
        let ends = small_batches(&nvidia, &problem);
        assert!(!ends.is_empty() && ends.is_sorted_by(|a, b| a < b), "{length} {format:?}: {ends:?}");
        let mut fastest = |rows| {
            problem.whole.transforms.end = rows;
            recipes(&nvidia, &problem).remove(0)
        };
        let mut start = 1;
        for end in ends {
            let recipe = fastest(start);
            assert!(recipe.name.starts_with("spread") && recipe == fastest(end), "{end} x {length} {format:?}");
            start = end + 1;
        }
        assert!(!fastest(start).name.starts_with("spread"), "{start} x {length} {format:?}");
    }
}

#[test]
fn a_cpu_spreads_no_rows() {
    let problem = Problem::new(&Spec::new(4096), Format::F32).unwrap();
    assert_eq!(recipes(&Limits::typical_cpu(), &problem)[0].name, "block");
    assert_eq!(small_batches(&Limits::typical_cpu(), &problem), []);
}
