//! Puts fitted factors and offsets into words.

use std::f64::consts::{LN_2, LOG2_E};

use crate::Value;
use crate::figures::Estimate;
use crate::guard::is_poison;
use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::hints::fit::squares::Relation;
use crate::hints::fit::{Fit, Scope};

pub(crate) fn describe(evidence: &Evidence, fit: &Fit) -> Hint {
    let subject = if fit.model.scope == Scope::All { "actual" } else { evidence.subject() };
    if !fit.model.grouping.name.is_empty() {
        return for_each_group(evidence, fit, subject);
    }
    let [factor, offset] = fit.constants[0];
    let plus = format!(
        "{} {}",
        if offset.value < 0.0 { "minus" } else { "plus" },
        Estimate { value: offset.value.abs(), ..offset }
    );
    let or = |other: &str| match fit.is_ambiguous {
        true => format!("; expected varies too little to tell that from {other}"),
        false => String::new(),
    };
    match fit.model.relation {
        Relation::Factor if factor.simplest() == -1.0 => {
            Cause::Scale { factor: -1.0 }.because(format!("{subject} has the wrong sign"))
        }
        Relation::Factor => {
            let (value, meaning) = meaning(evidence, factor).unwrap_or((factor.simplest(), String::new()));
            Cause::Scale { factor: value }
                .because(format!("{subject} is expected times {factor}{meaning}{}", or("an offset")))
        }
        Relation::Offset if is_off_by_poison(evidence) => {
            Cause::PoisonRead.because("actual is expected plus the poison: the output is added to before it is set")
        }
        Relation::Offset => {
            Cause::Offset { by: offset.simplest() }.because(format!("{subject} is expected {plus}{}", or("a factor")))
        }
        Relation::Both => Cause::Affine { factor: factor.simplest(), offset: offset.simplest() }
            .because(format!("{subject} is expected times {factor}, {plus}")),
    }
}

/// The usual slip that a factor amounts to, where it is measured well enough to tell that from its neighbours.
fn meaning(evidence: &Evidence, factor: Estimate) -> Option<(f64, String)> {
    let size = Estimate { value: factor.value.abs(), ..factor };
    let sizes = evidence.shape.dimensions.iter().rev().chain([&evidence.len]).filter(|&&n| n > 2).map(|&n| n as f64);
    let of_size = sizes.flat_map(|n| {
        let whole = [(n, "n"), (1.0 / n, "1/n"), ((n - 1.0) / n, "(n-1)/n"), (n / (n - 1.0), "n/(n-1)")];
        let roots =
            whole.map(|(value, name)| (value.sqrt(), format!("sqrt({name})").replace("sqrt(1/n)", "1/sqrt(n)")));
        let all = whole.map(|(value, name)| (value, name.to_owned())).into_iter().chain(roots);
        all.map(move |(value, name)| (value, format!("{name} for n = {n}")))
    });
    let mut meanings = of_size.chain([(LN_2, "ln(2)".to_owned()), (LOG2_E, "log2(e)".to_owned())]);
    let is_sharp = 50.0 * size.margin < size.value.min((size.value - 1.0).abs());
    let (value, name) = meanings.find(|(value, _)| is_sharp && size.admits(*value))?;
    Some((value.copysign(factor.value), format!(", which is {}{name}", if factor.value < 0.0 { "-" } else { "" })))
}

fn is_off_by_poison(evidence: &Evidence) -> bool {
    let [actual, expected] = [evidence.scan.actual, evidence.scan.expected].map(|array| array.get(evidence.probes[0]));
    evidence.is_integer() && is_poison(Value { pattern: actual.pattern.wrapping_sub(expected.pattern), ..actual })
}

fn for_each_group(evidence: &Evidence, fit: &Fit, subject: &str) -> Hint {
    let (grouping, relation) = (&fit.model.grouping, fit.model.relation);
    let name = &grouping.name;
    if relation == Relation::Offset && grouping.block.is_some_and(|(axis, len)| restarts(evidence, axis, len)) {
        return Cause::Carry
            .because(format!("{subject} starts again at each {name}: the carry from earlier blocks is missing"));
    }
    let span = |which: usize| {
        let estimates = || fit.constants.iter().map(move |constants| constants[which]);
        let by_value = |a: &Estimate, b: &Estimate| a.value.total_cmp(&b.value);
        let [low, high] = [estimates().min_by(by_value), estimates().max_by(by_value)]
            .map(|end| end.unwrap_or(fit.constants[0][which]));
        // The ends of a range need only tell each other apart.
        let brief = |end: Estimate| Estimate {
            margin: end.margin.max((high.value - low.value).min(end.value.abs()) / 200.0),
            ..end
        };
        format!("from {} to {}", brief(low), brief(high))
    };
    let (cause, what, advice) = match relation {
        Relation::Factor => {
            (Cause::Factors, format!("times a factor for each {name}, {}", span(0)), "its scale or divisor")
        }
        Relation::Offset => {
            (Cause::Offsets, format!("plus an offset for each {name}, {}", span(1)), "what is added to it")
        }
        Relation::Both => (
            Cause::Factors,
            format!("times a factor and plus an offset for each {name}, {} and {}", span(0), span(1)),
            "its scale or divisor, and what is added to it",
        ),
    };
    cause.because(format!("{subject} is expected {what}: check {advice}"))
}

/// Whether each block lacks just the total before it, in an inclusive or an exclusive scan.
fn restarts(evidence: &Evidence, axis: usize, block: usize) -> bool {
    let (size, stride) = (evidence.sizes[axis], evidence.stride(axis));
    [1, 0].into_iter().any(|back| {
        let carry = |Pair { index, .. }| {
            let position = index / stride % size;
            (position >= block).then(|| evidence.scan.expected.float(index - (position % block + back) * stride))
        };
        let slack = |pair: Pair, carry: f64| evidence.slack(pair.expected) + evidence.slack(carry);
        evidence.is_improved_by(|pair| Some(pair.expected - carry(pair)?))
            && evidence
                .all_wrong(|pair| carry(pair).is_some_and(|carry| (pair.error() + carry).abs() <= slack(pair, carry)))
    })
}

#[test]
fn one_offset_one_factor_or_both() {
    use crate::hints::testing::{planted, says};
    says(planted(&[99], |_, value| value - 0.5), "offset: actual is expected minus 0.5");
    says(
        planted(&[99], |at, value| if at < 30 { 2.0 * value } else { value }),
        "where it is wrong, actual is expected times 2",
    );
    says(planted(&[99], |_, value| 3.0 * value + 7.0), "times 3, plus 7");
}

#[test]
fn constants_for_lines_and_blocks() {
    use crate::hints::testing::{data, planted, says};
    says(planted(&[9, 20], |at, value| value * (2 + at / 20) as f64), "a factor for each row, from 2 to 10");
    says(planted(&[9, 20], |at, value| value + (1 + at % 20) as f64), "an offset for each column, from 1 to 20");
    says(planted(&[2, 3, 4, 5], |at, value| value + (1 + at / 20 % 3) as f64), "for each index of axis 1");
    says(planted(&[9, 20], |at, value| (value + 1.0) * (2 + at / 20) as f64), "and plus an offset for each row");
    says(planted(&[1000], |at, value| value + (at / 64) as f64), "an offset for each block of 64");
    let values = data(1000);
    let restarted = |at: usize, value: f64| if at < 100 { value } else { value - values[at / 100 * 100 - 1] };
    says(planted(&[1000], restarted), "starts again at each block of 100");
}
