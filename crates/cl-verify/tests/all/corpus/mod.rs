//! Bugs planted in small kernels, each with the hints that would lead to it. The labels are model-labelled.
//!
//! `cargo test -p cl-verify --test all corpus -- --nocapture` prints every hint.

mod conversion;
mod product;
mod reduction;
mod scan;
mod second;
mod softmax;
mod stencil;

use cl_verify::{Comparison, Scalar, Shape, Tolerance, compare_shaped, random};

struct Bug {
    name: &'static str,
    comparison: Comparison,
    /// The hints that lead to the fault, each as `name` or as `name: words that it must have`.
    leads: &'static [&'static str],
    /// Others that are true of the fault. Any further hint is false.
    also_true: &'static [&'static str],
}

impl Bug {
    fn new<A: Scalar, E: Scalar>(name: &'static str, actual: &[A], expected: &[E], sizes: &[usize]) -> Self {
        Self::under(Tolerance::default(), name, actual, expected, sizes)
    }

    fn under<A: Scalar, E: Scalar>(
        tolerance: Tolerance,
        name: &'static str,
        actual: &[A],
        expected: &[E],
        sizes: &[usize],
    ) -> Self {
        let comparison = compare_shaped(actual, expected, &Shape::new(sizes), tolerance);
        assert!(comparison.mismatches() > 0, "{name} is not caught: {comparison}");
        Self { name, comparison, leads: &[], also_true: &[] }
    }

    fn leads(self, leads: &'static [&'static str]) -> Self {
        Self { leads, ..self }
    }

    fn also(self, also_true: &'static [&'static str]) -> Self {
        Self { also_true, ..self }
    }
}

fn signed(seed: u64, len: usize) -> Vec<f32> {
    random::uniform(seed, len, -1.0..1.0)
}

fn positive(seed: u64, len: usize) -> Vec<f32> {
    random::uniform(seed, len, 0.0..1.0)
}

/// A kernel launched over a grid of rows and columns.
fn launch<T>([rows, columns]: [usize; 2], kernel: impl Fn(usize, usize) -> T) -> Vec<T> {
    (0..rows * columns).map(|index| kernel(index / columns, index % columns)).collect()
}

/// A value stored in a narrower type and loaded again.
fn through<T: Scalar>(value: f32) -> f32 {
    T::nearest(value.into()).as_f64() as f32
}

const KINDS: [fn(u64) -> Vec<Bug>; 12] = [
    stencil::bugs,
    product::bugs,
    reduction::bugs,
    scan::bugs,
    softmax::bugs,
    conversion::bugs,
    second::stencil::bugs,
    second::product::bugs,
    second::reduction::bugs,
    second::scan::bugs,
    second::softmax::bugs,
    second::conversion::bugs,
];

/// The counts are those that the README gives.
#[test]
fn most_bugs_are_explained_and_none_falsely() {
    for seed in [100, 200, 300] {
        let bugs: Vec<_> = KINDS.iter().flat_map(|kind| kind(seed)).collect();
        let (mut explained, mut misleading) = (0, Vec::new());
        for bug in &bugs {
            let hints: Vec<_> =
                bug.comparison.hints().iter().map(|hint| (hint.cause.name(), hint.to_string())).collect();
            let is_among = |labels: &[&str], (name, text): &(&str, String)| {
                let mut labels = labels.iter().map(|label| label.split_once(": ").unwrap_or((label, "")));
                labels.any(|(kind, words)| kind == *name && text.contains(words))
            };
            let leads = hints.iter().any(|hint| is_among(bug.leads, hint));
            let false_hints = hints.iter().filter(|hint| !is_among(bug.leads, hint) && !is_among(bug.also_true, hint));
            misleading.extend(false_hints.map(|hint| format!("{}: {hint:?}", bug.name)));
            explained += usize::from(leads);
            println!("{seed} {} {}: {hints:?}", if leads { "found " } else { "missed" }, bug.name);
        }
        println!("seed {seed}: {explained} of {} explained", bugs.len());
        assert!(misleading.is_empty(), "false hints:\n{}", misleading.join("\n"));
        assert!(bugs.len() == 128 && explained >= 121, "{explained} of {} explained", bugs.len());
    }
}
