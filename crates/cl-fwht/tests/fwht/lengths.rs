//! Every power of two up to 2^20, and the widths of well-known models.

use cl_fwht::{Factor, Plan, Spec};
use cl_verify::reference::Hadamard;
use cl_verify::{Tolerance, assert_close, random};

use crate::case::{Case, rows};
use crate::queue;

/// On the first `most_variants`, and on those whose programs serve every length.
fn check_exact_and_accurate(length: usize, most_variants: usize) {
    // More than one tile where rows are short, and the last one partly filled.
    let batch = 20_000 / length + 1;
    let queue = queue();
    let (spec, factor) = (Spec::new(length), Factor::for_length(length).unwrap());
    let mut variants = Plan::<f32>::variants(&queue, &spec);
    variants.truncate(most_variants);
    variants.extend(["tile", "plain"].into_iter().filter(|name| !variants.contains(name)).collect::<Vec<_>>());
    Case { in_place: length.ilog2() % 2 == 1, ..rows(batch, length) }.check_variants::<f32>(&queue, &variants);

    for range in [0.0f32..255.0, -1.0..1.0] {
        let input = random::uniform(length as u64, length, range);
        let expected = Hadamard::new(length).with_factor(factor.entries()).apply(&input).unwrap();
        for variant in &variants {
            let mut actual = input.clone();
            Plan::with_variant(&queue, &spec, variant).unwrap().run_in_place(&mut actual).unwrap();
            assert_close(&actual, &expected, Tolerance::butterfly::<f32>(length).with_relative_l2(1e-6));
        }
    }
}

#[test]
fn powers_of_two() {
    (0..=20).for_each(|bits| check_exact_and_accurate(1 << bits, usize::MAX));
}

#[test]
fn model_widths() {
    [3072, 3584, 5120, 11008, 13824, 14336, 18944, 10944, 29568]
        .into_iter()
        .for_each(|length| check_exact_and_accurate(length, 2));
}

#[test]
fn factors_with_few_doublings_or_none() {
    [12, 24, 368, 500, 1000].into_iter().for_each(|length| check_exact_and_accurate(length, 2));
}

#[test]
fn nothing_to_do() {
    for spec in [Spec::new(0), Spec::new(8).with_batch(0), Spec::new(8).with_columns(0)] {
        let plan = Plan::<f32>::new(&queue(), &spec).unwrap();
        let mut data = [7.0];
        plan.run_in_place(&mut data).unwrap();
        assert_eq!((data, plan.input_len(), plan.output_len()), ([7.0], 0, 0));
        assert_eq!(cl_fwht::transform::<f32>(&queue(), &[], &spec).unwrap(), []);
    }
}
