//! Bugs planted in small kernels, a file for each kind of fault, with the hints that would lead to each. The labels are
//! model-labelled.
//!
//! `cargo test -p cl-verify --test all corpus -- --nocapture` prints every hint.

mod bounds;
mod carries;
mod formulas;
mod honest;
mod indices;
mod kernels;
mod layers;
mod masks;
mod number_formats;
mod scales;
mod starts;
mod terms;

use cl_verify::{Comparison, Hint, Scalar, Shape, Tolerance, compare_shaped};
use kernels::layers::Setting;

struct Bug {
    name: &'static str,
    comparison: Comparison,
    /// The hints that lead to the fault, each as `name` or as `name: words that it must have`.
    leads: &'static [&'static str],
    /// Others that are true of the fault. Any further hint is false.
    also_true: &'static [&'static str],
    /// The fault is no larger than the rounding of `bf16`, which lets it pass.
    is_below_bf16: bool,
}

impl Bug {
    fn new<A: Scalar, E: Scalar>(name: &'static str, actual: &[A], expected: &[E], sizes: &[usize]) -> Self {
        Self::of(name, compare_shaped(actual, expected, &Shape::new(sizes), Tolerance::default()))
    }

    fn of(name: &'static str, comparison: Comparison) -> Self {
        Self { name, comparison, leads: &[], also_true: &[], is_below_bf16: false }
    }

    fn below_bf16(self) -> Self {
        Self { is_below_bf16: true, ..self }
    }

    fn leads(self, leads: &'static [&'static str]) -> Self {
        Self { leads, ..self }
    }

    fn also(self, also_true: &'static [&'static str]) -> Self {
        Self { also_true, ..self }
    }
}

fn is_among(labels: &[&str], hint: &Hint) -> bool {
    let mut labels = labels.iter().map(|label| label.split_once(": ").unwrap_or((label, "")));
    labels.any(|(kind, words)| kind == hint.cause.name() && hint.to_string().contains(words))
}

const KINDS: [fn(u64) -> Vec<Bug>; 9] = [
    bounds::bugs,
    carries::bugs,
    formulas::bugs,
    indices::bugs,
    masks::bugs,
    number_formats::bugs,
    scales::bugs,
    starts::bugs,
    terms::bugs,
];

/// Prints the hints, and checks that each bug fails, with one that leads to it, if any is listed, and no false one.
fn check(runs: impl IntoIterator<Item = (String, Vec<Bug>)>) {
    let mut faults = Vec::new();
    for (run, bugs) in runs {
        let shown = || bugs.iter().filter(|bug| !(bug.is_below_bf16 && run == "bf16"));
        for bug in shown() {
            let hints = bug.comparison.hints();
            let texts: Vec<_> = hints.iter().map(|hint| format!("{}: {hint}", hint.cause.name())).collect();
            let line = format!("{run}, {}: {texts:?}", bug.name);
            println!("{line}");
            let is_led_to = bug.leads.is_empty() || hints.iter().any(|hint| is_among(bug.leads, hint));
            if bug.comparison.passed()
                || !(is_led_to && hints.iter().all(|hint| is_among(bug.leads, hint) || is_among(bug.also_true, hint)))
            {
                faults.push(line);
            }
        }
        let led_to = shown().filter(|bug| !bug.leads.is_empty()).count();
        println!("{run}: {led_to} of {} have a hint that leads to them", bugs.len());
    }
    assert!(faults.is_empty(), "missing or false hints:\n{}", faults.join("\n"));
}

#[test]
fn bugs_in_classic_kernels_get_their_hints_and_no_false_one() {
    check([100, 200, 300].map(|seed| (format!("seed {seed}"), KINDS.iter().flat_map(|kind| kind(seed)).collect())));
}

#[test]
fn bugs_in_layers_get_their_hints_and_no_false_one() {
    let bugs = |setting| layers::KINDS.iter().flat_map(|kind| kind(setting)).collect();
    check(Setting::all(100).map(|setting| (setting.name.to_owned(), bugs(setting))));
}
