//! Finds errors that are each within the default tolerance, but lean one way further than rounding does.
//!
//! The default for a narrow type lets each element be two steps off, which a factor of 1.01 on `bf16` never exceeds. But
//! honest errors mostly cancel, so their mean is held to a tighter limit: over all the data, and over each line.

use super::Scan;
use super::array::Array;
use crate::figures::Brief;
use crate::index_set::IndexSet;
use crate::scalar::FloatFormat;
use crate::shape::Slicing;
use crate::{Shape, bf16};

/// The mean error of truncating the result, in epsilons of its type. It is 0.36 where the values span many binades.
const STORED: f64 = 0.4;
/// What 16-bit steps on the way may add, in their epsilons: two truncated operands, or one rounded constant.
const COMPUTED: f64 = 0.75;
/// The same for one line, whose elements may share a statistic that was rounded several times, such as a variance.
const COMPUTED_IN_A_LINE: f64 = 1.65;
/// By how many standard errors a mean must pass its limit.
const SIGMAS: f64 = 3.0;
/// Fewer elements, or fewer different results, can share their rounding errors.
const LEAST: usize = 24;
const LEAST_DISTINCT: usize = 8;
/// How many elements of the whole, and of a line, can clear it at a glance.
const WHOLE_GLANCE: usize = 64;
const LINE_GLANCE: usize = 4;
/// How many a mean is taken from.
const SAMPLE: usize = 2048;

pub(crate) struct Lean {
    /// Every element of the lines that lean.
    pub elements: IndexSet,
    pub description: String,
}

/// `typical` is the reference's median magnitude.
pub(crate) fn find(scan: &Scan, shape: &Shape, typical: f64) -> Option<Lean> {
    let (name, float) = scan.actual.format().coarser(scan.expected.format())?;
    let is_within_a_step = !scan.totals.ulps_uncountable && scan.totals.max_ulps <= 1;
    if is_within_a_step || !float.is_narrow() || scan.actual.len < LEAST {
        return None;
    }
    let judge = Judge { actual: scan.actual, expected: scan.expected, float, typical };
    let limit = |computed: f64| STORED * float.epsilon + computed * float.epsilon.min(bf16::EPSILON.into());
    let describe =
        |what: String, limit: f64| format!("{what}, and rounding to {name} explains at most {}%", Brief(100.0 * limit));
    let percent = |mean: f64, [under, over]: [&str; 2]| {
        format!("{}% too {}", Brief(100.0 * mean.abs()), if mean < 0.0 { under } else { over })
    };

    let (whole, most) = (Slicing::whole(scan.actual.len), limit(COMPUTED));
    let by_factor =
        judge.factor(whole, 0, whole.spread(0, WHOLE_GLANCE), most).map(|mean| percent(mean, ["small", "large"]));
    if let Some(how) = by_factor.or_else(|| judge.offset(whole, most).map(|mean| percent(mean, ["low", "high"]))) {
        let description = describe(format!("the results are on average {how}"), most);
        return Some(Lean { elements: (0..scan.actual.len).collect(), description });
    }

    let most = limit(COMPUTED_IN_A_LINE);
    shape.slicings().into_iter().filter(|slicing| slicing.members >= LEAST).find_map(|slicing| {
        // Every line is glanced at in the same places, which spares each its own arithmetic on indices.
        let places: Vec<_> = slicing.spread(0, LINE_GLANCE).collect();
        let glance = |line: usize| places.iter().map(move |place| place + line * slicing.stride);
        let leaning = |line: usize| Some((line, judge.factor(slicing, line, glance(line), most)?));
        let lines: Vec<_> = (0..slicing.lines).filter_map(leaning).collect();
        let &(line, mean) = lines.iter().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
        let elements = lines.iter().flat_map(|&(line, _)| (0..slicing.members).map(move |at| slicing.index(line, at)));
        let (noun, start) = (slicing.noun(shape.columns()), shape.coordinates(slicing.index(line, 0)));
        let what = format!("the {noun} from {start:?} on is on average {}", percent(mean, ["small", "large"]));
        Some(Lean { elements: elements.collect(), description: describe(what, most) })
    })
}

struct Judge<'a> {
    actual: Array<'a>,
    expected: Array<'a>,
    float: &'static FloatFormat,
    typical: f64,
}

impl Judge<'_> {
    /// The mean relative error of a line, if it is surely beyond the limit.
    fn factor(&self, slicing: Slicing, line: usize, glance: impl Iterator<Item = usize>, limit: f64) -> Option<f64> {
        let add = |(products, squares): (f64, f64), (a, e): (f64, f64)| (products + (a - e) * e, squares + e * e);
        let (products, squares) = self.pairs(glance).fold((0.0, 0.0), add);
        if products.abs() <= squares.max(self.typical * self.typical) * limit / 2.0 {
            return None;
        }
        // Small values are what is left of larger terms, so their relative errors say little.
        let least = (self.typical / 2.0).max(self.float.min_normal);
        let pairs: Vec<_> = self.pairs(slicing.spread(line, SAMPLE)).filter(|(_, e)| e.abs() >= least).collect();
        self.mean_beyond(&pairs, limit, |a, e| (a - e) / e)
    }

    /// The mean error over the mean magnitude, if it is surely beyond the limit.
    fn offset(&self, whole: Slicing, limit: f64) -> Option<f64> {
        let add = |(errors, sizes): (f64, f64), (a, e): (f64, f64)| (errors + a - e, sizes + e.abs());
        let (errors, sizes) = self.pairs(whole.spread(0, WHOLE_GLANCE)).fold((0.0, 0.0), add);
        if errors.abs() <= sizes * limit / 2.0 {
            return None;
        }
        let pairs: Vec<_> = self.pairs(whole.spread(0, SAMPLE)).collect();
        let size = pairs.iter().map(|(_, e)| e.abs()).sum::<f64>() / pairs.len() as f64;
        // Among the subnormals, a step is a large share of any value.
        (size >= 8.0 * self.float.min_normal).then(|| self.mean_beyond(&pairs, limit, |a, e| (a - e) / size))?
    }

    fn mean_beyond(&self, pairs: &[(f64, f64)], limit: f64, error: impl Fn(f64, f64) -> f64) -> Option<f64> {
        let count = pairs.len() as f64;
        let mean = pairs.iter().map(|&(a, e)| error(a, e)).sum::<f64>() / count;
        let variance = pairs.iter().map(|&(a, e)| (error(a, e) - mean).powi(2)).sum::<f64>() / count;
        if pairs.len() < LEAST || mean.abs() <= limit {
            return None;
        }
        let mut results: Vec<_> = pairs.iter().map(|&(a, _)| (self.float.nearest)(a).abs().to_bits()).collect();
        results.sort_unstable();
        results.dedup();
        // Copies of one element are one witness.
        let mut witnesses: Vec<_> = pairs.iter().map(|(a, e)| (a.to_bits(), e.to_bits())).collect();
        witnesses.sort_unstable();
        witnesses.dedup();
        let is_sure = mean.abs() - limit > SIGMAS * (variance / witnesses.len() as f64).sqrt();
        let is_steps_off = |&(a, e): &(f64, f64)| (self.float.max_ulps)(&[a], &[e]).is_none_or(|ulps| ulps > 1);
        (is_sure && results.len() >= LEAST_DISTINCT && pairs.iter().any(is_steps_off)).then_some(mean)
    }

    fn pairs(&self, indices: impl Iterator<Item = usize>) -> impl Iterator<Item = (f64, f64)> {
        let pairs = indices.map(|index| (self.actual.float(index), self.expected.float(index)));
        pairs.filter(|(a, e)| a.is_finite() && e.is_finite())
    }
}
