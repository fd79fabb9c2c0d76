use super::*;
use crate::Spec;

fn task(spec: Spec, element_bytes: usize) -> Task {
    Task { layout: spec.layout().unwrap(), element_bytes, in_place: false }
}

#[test]
fn each_family_of_shapes_gets_its_own_kernel() {
    for (spec, variant) in [
        (Spec::new(16384, 16384), Variant::Tiles),
        (Spec::new(16383, 16385), Variant::Tiles),
        (Spec::new(1 << 22, 64), Variant::Tiles),
        (Spec::new(1 << 26, 3), Variant::FewColumns),
        (Spec::new(1 << 26, 3).with_row_strides(4, 1 << 26), Variant::FewColumns),
        (Spec::new(1 << 22, 65), Variant::FewColumns),
        (Spec::new(129, 129).with_batch(1000), Variant::FewColumns),
        (Spec::new(127, 1 << 20), Variant::FewRows),
        (Spec::new(3, 1 << 26), Variant::FewRows),
        (Spec::new(16, 16).with_batch(1 << 20), Variant::SmallMatrices),
    ] {
        assert_eq!(task(spec, 4).ranked(&Limits::typical_gpu())[0], variant, "{spec:?}");
        assert_eq!(task(spec, 4).ranked(&Limits::typical_cpu()), [Variant::Blocks, Variant::Plain], "{spec:?}");
    }
}

#[test]
fn every_task_has_a_recipe_within_small_limits() {
    for (max_work_group_size, local_memory) in [(1024, 32 << 10), (256, 4 << 10), (48, 32 << 10), (1, 1 << 10)] {
        let mut limits = Limits::typical_gpu();
        (limits.max_work_group_size, limits.local_memory) = (max_work_group_size, local_memory);
        for (rows, columns) in [(0, 0), (1, 1), (3, 1 << 40), (1 << 40, 3), (70, 70), (100_000, 100_000)] {
            for element_bytes in [1, 2, 4, 8, 16, 32] {
                for in_place in [false, rows == columns] {
                    let task = Task { in_place, ..task(Spec::new(rows, columns), element_bytes) };
                    let recipe = task.recipe(task.ranked(&limits)[0], &limits).unwrap();
                    assert!(recipe.group <= max_work_group_size, "{task:?}: {recipe:?}");
                    assert!(task.local_bytes(&recipe) <= local_memory, "{task:?}: {recipe:?}");
                }
            }
        }
    }
}

#[test]
fn only_misaligned_output_gets_a_spare_row_of_tiles() {
    let task = task(Spec::new(256, 6400), 4);
    let recipe = task.recipe(Variant::Tiles, &Limits::typical_gpu()).unwrap();
    assert_eq!([0, 8, 1].map(|offset| task.grid(&recipe, offset).down_a_band), [2, 2, 3]);
}

#[test]
fn only_tall_matrices_with_short_misaligned_rows_go_in_short_bands() {
    for (rows, columns, bands) in [(16383, 281, 1), (30001, 8947, 2), (32768, 4096, 1), (102_400, 281, 100)] {
        let task = task(Spec::new(rows, columns), 4);
        let recipe = task.recipe(Variant::Tiles, &Limits::typical_gpu()).unwrap();
        assert_eq!(task.grid(&recipe, 0).bands, bands, "{rows} x {columns}");
    }
}

/// A kernel whose `#error` fired would be passed over, and only the speed would show it.
#[test]
fn every_recipe_meets_its_kernels_preconditions() {
    let meets = |recipe: Recipe| match recipe.storage {
        Storage::Tile { word, .. } => {
            let Tile { height, width, .. } = recipe.tile;
            let is_side = |side: usize| side.is_power_of_two() && (word.sector..=recipe.group).contains(&side);
            is_side(height) && is_side(width) && height * width >= recipe.group * word.pack
        }
        Storage::Run { word, depth, .. } => (1..1 << 16).contains(&(depth * recipe.group * word.pack)),
        Storage::Block { held } => held >= 2 && held.is_power_of_two(),
        Storage::Nothing => true,
    };
    for (group, kib) in [(1024, 48), (256, 64), (256, 32), (128, 16), (64, 32), (48, 32), (256, 4), (1, 1)] {
        let mut limits = Limits::typical_gpu();
        (limits.max_work_group_size, limits.local_memory, limits.ptx) = (group, kib << 10, Some(9));
        for (side, in_place) in [(5, false), (5, true), (5000, false), (5000, true)] {
            for element_bytes in [1, 2, 4, 8, 16, 32] {
                let task = Task { in_place, ..task(Spec::new(side, side), element_bytes) };
                for recipe in Variant::ALL.into_iter().filter_map(|variant| task.recipe(variant, &limits)) {
                    assert!(meets(recipe), "{task:?}: {recipe:?}");
                }
            }
        }
    }
}
