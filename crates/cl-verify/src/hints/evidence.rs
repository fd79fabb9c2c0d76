//! What every hint works from: a scan that found mismatches, and quick ways to hold a guess against it.

use super::noise::Noise;
use crate::Shape;
use crate::scan::Scan;
use crate::scan::array::BLOCK;

/// How many mismatches are used to rule a guess out cheaply.
const PROBES: usize = 32;
/// How many mismatches are used to estimate a figure.
const SAMPLE: usize = 2048;
/// An error is gross if it is this many times what the tolerance allows.
const GROSS: f64 = 4.0;
/// A guess must shrink the typical error by this much.
const LEAST_GAIN: f64 = 8.0;
/// Integers below this are exact as `f64`.
const EXACT_INTEGERS: f64 = (1u64 << 53) as f64;

/// One element of the result, beside its reference.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub index: usize,
    pub actual: f64,
    pub expected: f64,
}

impl Pair {
    pub(crate) fn error(&self) -> f64 {
        self.actual - self.expected
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.actual.is_finite() && self.expected.is_finite()
    }
}

pub(crate) struct Evidence<'a> {
    pub scan: &'a Scan<'a>,
    pub shape: &'a Shape,
    /// The shape's dimensions, less those of size 1.
    pub sizes: Vec<usize>,
    pub len: usize,
    /// The number of mismatches.
    pub count: usize,
    /// The indices of up to [`PROBES`] mismatches, in order, beginning with the first.
    pub probes: Vec<usize>,
    /// Up to [`SAMPLE`] mismatches, in order.
    pub sample: Vec<Pair>,
    pub noise: Noise,
    /// The mismatches are every element of some lines whose errors stand out together.
    pub is_whole_lines: bool,
}

impl<'a> Evidence<'a> {
    /// `None` if nothing is wrong.
    pub(crate) fn new(scan: &'a Scan<'a>, shape: &'a Shape) -> Option<Self> {
        let count = Some(scan.wrong.count()).filter(|&count| count > 0)?;
        let mut evidence = Self {
            scan,
            shape,
            sizes: shape.squeezed(),
            len: scan.actual.len,
            count,
            probes: scan.wrong.spread(PROBES),
            sample: Vec::new(),
            noise: Noise::of(scan),
            is_whole_lines: false,
        };
        evidence.sample = scan.wrong.spread(SAMPLE).into_iter().map(|index| evidence.pair(index)).collect();
        Some(evidence)
    }

    pub(crate) fn pair(&self, index: usize) -> Pair {
        Pair { index, actual: self.scan.actual.float(index), expected: self.scan.expected.float(index) }
    }

    pub(crate) fn wrong(&self) -> impl Iterator<Item = usize> {
        self.scan.wrong.iter()
    }

    pub(crate) fn is_wrong(&self, index: usize) -> bool {
        self.scan.wrong.contains(index)
    }

    pub(crate) fn probed(&self) -> impl Iterator<Item = Pair> {
        self.probes.iter().map(|&index| self.pair(index))
    }

    /// Whether a test holds for every mismatch. It tries the sample first, so most false guesses cost nothing.
    pub(crate) fn all_wrong(&self, test: impl Fn(Pair) -> bool) -> bool {
        self.sample.iter().copied().all(&test) && self.all_wrong_in_order(test)
    }

    /// As [`Self::all_wrong`], for a test that keeps state: it sees each mismatch once.
    pub(crate) fn all_wrong_in_order(&self, mut test: impl FnMut(Pair) -> bool) -> bool {
        self.scan.visit_wrong(|index, actual, expected| test(Pair { index, actual, expected }))
    }

    pub(crate) fn for_each_wrong(&self, mut visit: impl FnMut(Pair)) {
        self.all_wrong_in_order(|pair| {
            visit(pair);
            true
        });
    }

    /// Whether a test holds for every element, right or wrong, in order.
    pub(crate) fn all(&self, mut test: impl FnMut(Pair) -> bool) -> bool {
        let [actual_buffer, expected_buffer] = &mut [[0.0; BLOCK]; 2];
        (0..self.len).step_by(BLOCK).all(|start| {
            let actual = self.scan.actual.floats(start, actual_buffer);
            let pairs = (start..).zip(actual.iter().zip(self.scan.expected.floats(start, expected_buffer)));
            pairs.map(|(index, (&actual, &expected))| Pair { index, actual, expected }).all(&mut test)
        })
    }

    /// Elements from all over the data, right or wrong.
    pub(crate) fn survey(&self) -> impl Iterator<Item = Pair> {
        // With an even step, every element visited could lie at the same place in its tile.
        (0..self.len).step_by((self.len / SAMPLE) | 1).map(|index| self.pair(index))
    }

    /// How far a computed value may lie from this one and still count as the same.
    pub(crate) fn slack(&self, value: f64) -> f64 {
        self.scan.tolerance.allowance(value) + self.rounding_of(value) + self.noise.floor
    }

    pub(crate) fn rounding_of(&self, value: f64) -> f64 {
        self.noise.relative * value.abs()
    }

    /// Whether a result passes for what a guess predicts.
    pub(crate) fn is_near(&self, actual: f64, predicted: f64) -> bool {
        actual == predicted || (predicted.is_finite() && (actual - predicted).abs() <= self.slack(predicted))
    }

    /// Whether a guess at the results comes far closer to them than the reference does, wherever it has a value.
    pub(crate) fn is_improved_by(&self, guess: impl Fn(Pair) -> Option<f64>) -> bool {
        let errors = |&pair: &Pair| Some((pair.error().abs(), (pair.actual - guess(pair)?).abs()));
        let finite = self.sample.iter().filter_map(errors).filter(|(before, after)| (before + after).is_finite());
        let (before, after) = finite.fold((0.0, 0.0), |sums, (before, after)| (sums.0 + before, sums.1 + after));
        LEAST_GAIN * after <= before
    }

    /// Whether the result at one index would pass for the reference at another.
    pub(crate) fn matches(&self, actual: usize, expected: usize) -> bool {
        let Scan { actual: results, expected: references, tolerance, .. } = self.scan;
        let (a, e) = (results.float(actual), references.float(expected));
        let plainly = a != 0.0 && a.abs() < EXACT_INTEGERS && e.is_finite() && (a - e).abs() <= tolerance.allowance(e);
        plainly || tolerance.accepts(results.get(actual), references.get(expected))
    }

    /// Whether the wrong elements hold more than one value.
    pub(crate) fn results_vary(&self) -> bool {
        self.sample.iter().any(|pair| pair.actual != self.sample[0].actual)
    }

    /// Whether any of the probes is too far off to be rounding.
    pub(crate) fn has_gross_errors(&self) -> bool {
        self.any_is_gross(self.probes.iter().copied())
    }

    /// Whether any of these mismatches is too far off to be rounding.
    pub(crate) fn any_is_gross(&self, indices: impl Iterator<Item = usize>) -> bool {
        let Scan { actual, expected, tolerance, .. } = self.scan;
        // Even under an exact comparison, a float that is one ULP off has only been rounded.
        let ulps = tolerance.ulps.unwrap_or(0).max(actual.format().float.is_some().into());
        indices.map(|index| (actual.get(index), expected.get(index))).any(|(a, e)| {
            let many_ulps = a.ulps_to(e).is_none_or(|count| count as f64 > GROSS * f64::from(ulps));
            !(a.float.is_finite() && e.float.is_finite())
                || (many_ulps && a.distance(e) > GROSS * tolerance.allowance(e.float))
        })
    }

    /// Whether mismatches that fell at random would seldom all land on elements whose reference passes this test.
    pub(crate) fn is_no_accident(&self, test: impl Fn(f64) -> bool) -> bool {
        let (passing, all) =
            self.survey().fold((0, 0), |(passing, all), pair| (passing + usize::from(test(pair.expected)), all + 1));
        self.count >= 3 && ((passing + 1) as f64 / (all + 1) as f64).powf(self.count as f64) < 1e-4
    }

    pub(crate) fn is_integer(&self) -> bool {
        self.scan.actual.format().float.is_none()
    }

    /// The length of a row.
    pub(crate) fn columns(&self) -> usize {
        self.sizes[self.sizes.len() - 1]
    }

    /// The last two dimensions, if there are two.
    pub(crate) fn matrix(&self) -> Option<(usize, usize)> {
        self.sizes.last_chunk().map(|&[rows, columns]| (rows, columns))
    }

    /// The distance between neighbours along an axis of [`Self::sizes`].
    pub(crate) fn stride(&self, axis: usize) -> usize {
        self.sizes[axis + 1..].iter().product()
    }

    /// An axis of [`Self::sizes`], numbered as in the caller's shape.
    pub(crate) fn axis_number(&self, axis: usize) -> usize {
        let kept = self.shape.dimensions.iter().enumerate().filter(|(_, size)| **size != 1);
        kept.map(|(number, _)| number).nth(axis).unwrap_or(0)
    }

    /// What the elements that differ only along this axis are called.
    pub(crate) fn line_along(&self, axis: usize) -> String {
        match self.sizes.len() - axis {
            1 => "row".to_owned(),
            2 => "column".to_owned(),
            _ => format!("line along axis {}", self.axis_number(axis)),
        }
    }

    /// The subject of a sentence about the mismatches.
    pub(crate) fn subject(&self) -> &'static str {
        if self.count == self.len { "actual" } else { "where it is wrong, actual" }
    }
}
