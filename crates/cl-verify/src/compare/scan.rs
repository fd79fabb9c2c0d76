//! The pass over the data. Blocks of ordinary, passing values go through vectorised loops; any other block is judged
//! element by element.

use super::array::{Array, BLOCK};
use super::limits::relative_error;
use super::norm::Norm;
use crate::Tolerance;
use crate::tolerance::Rule;

/// Independent running totals, without which the compiler may not vectorise a float reduction.
const LANES: usize = 4;
/// Integers below this, and their differences, are exact as `f64`.
const EXACT_INTEGERS: f64 = (1u64 << 52) as f64;

/// What a pass found. The errors are those of the pairs in which both values are finite.
#[derive(Clone, Debug, Default)]
pub(crate) struct Totals {
    pub mismatches: usize,
    /// The mismatches in which either value is NaN or infinite.
    pub non_finite: usize,
    pub max_absolute: f64,
    pub max_relative: f64,
    pub max_ulps: u64,
    /// Some pair is no number of ULPs apart.
    pub ulps_uncountable: bool,
    /// Some NaN passed against another.
    pub matched_nan: bool,
    pub error: Norm,
    pub reference: Norm,
}

impl Totals {
    fn add_errors(&mut self, absolute: f64, relative: f64, ulps: Option<u64>) {
        self.max_absolute = self.max_absolute.max(absolute);
        self.max_relative = self.max_relative.max(relative);
        self.max_ulps = self.max_ulps.max(ulps.unwrap_or(0));
        self.ulps_uncountable |= ulps.is_none();
    }
}

/// The indices of the mismatches, a bit each. It allocates at the first one.
#[derive(Default)]
pub(crate) struct IndexSet {
    words: Vec<u64>,
}

impl IndexSet {
    fn insert(&mut self, index: usize) {
        self.words.resize(self.words.len().max(index / 64 + 1), 0);
        self.words[index / 64] |= 1 << (index % 64);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().filter(|(_, word)| **word != 0).flat_map(|(position, &word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| position * 64 + bit)
        })
    }
}

pub(crate) struct Scan<'a> {
    pub actual: Array<'a>,
    pub expected: Array<'a>,
    pub tolerance: Tolerance,
    pub totals: Totals,
    pub wrong: IndexSet,
    /// The worst mismatch so far, after what it is ranked by.
    worst_mismatch: Option<([f64; 3], usize)>,
    /// The start of the block with the largest absolute error.
    largest_error_block: usize,
}

impl<'a> Scan<'a> {
    /// Judges every element by a resolved tolerance.
    pub(crate) fn run(actual: Array<'a>, expected: Array<'a>, tolerance: Tolerance) -> Self {
        let (totals, wrong) = Default::default();
        let mut scan =
            Self { actual, expected, tolerance, totals, wrong, worst_mismatch: None, largest_error_block: 0 };
        let (mut actual_buffer, mut expected_buffer) = ([0.0; BLOCK], [0.0; BLOCK]);
        for start in (0..actual.len).step_by(BLOCK) {
            let (a, e) = (actual.floats(start, &mut actual_buffer), expected.floats(start, &mut expected_buffer));
            let largest_before = scan.totals.max_absolute;
            if !scan.take_ordinary(a, e) && !scan.take_identical(start, e) {
                (start..start + a.len()).for_each(|index| scan.take_element(index));
            }
            if scan.totals.max_absolute > largest_before {
                scan.largest_error_block = start;
            }
        }
        scan
    }

    /// The mismatch that is furthest outside the tolerance; failing that, the element with the largest error, if any.
    pub(crate) fn worst(&self) -> Option<usize> {
        self.worst_mismatch.map(|(_, index)| index).or_else(|| {
            let largest = Some(self.totals.max_absolute).filter(|&largest| largest > 0.0)?;
            (self.largest_error_block..self.actual.len).find(|&index| {
                let (actual, expected) = (self.actual.get(index), self.expected.get(index));
                actual.distance(expected) == largest
            })
        })
    }

    /// Takes a block in which everything is finite, of moderate size and within the tolerance.
    fn take_ordinary(&mut self, actual: &[f64], expected: &[f64]) -> bool {
        let (errors, reference) = (Errors::of(actual, expected, &self.tolerance), Block::of(expected));
        let largest_error = errors.absolute.largest;
        let exact_as_f64 =
            |array: Array| array.format().float.is_some() || reference.largest + largest_error < EXACT_INTEGERS;
        if !(errors.absolute.is_plain()
            && reference.is_plain()
            && exact_as_f64(self.actual)
            && exact_as_f64(self.expected))
        {
            return false;
        }
        let ulps = match &self.actual.format().float {
            Some(float) if largest_error > 0.0 => (float.max_ulps)(actual, expected),
            _ => Some(largest_error.ceil() as u64),
        };
        let passes = match self.tolerance.rule {
            Rule::NormOnly => true,
            Rule::Bitwise => {
                actual.iter().zip(expected).fold(0, |bits, (a, e)| bits | (a.to_bits() ^ e.to_bits())) == 0
            }
            _ => errors.excess <= 0.0 || ulps.zip(self.tolerance.ulps).is_some_and(|(ulps, most)| ulps <= most.into()),
        };
        if passes {
            self.totals.add_errors(largest_error, errors.relative, ulps);
            self.totals.error.add_squares(errors.absolute.squares);
            self.totals.reference.add_squares(reference.squares);
        }
        passes
    }

    /// Takes a block whose two sides have the same bits, which is how infinities and wide integers usually pass.
    fn take_identical(&mut self, start: usize, expected: &[f64]) -> bool {
        let nan_passes = self.tolerance.nan_equal || self.tolerance.rule == Rule::Bitwise;
        let has_nan = expected.iter().fold(false, |found, value| found | value.is_nan());
        let passes = self.actual.format().name == self.expected.format().name
            && self.actual.patterns(start, &mut [0; BLOCK]) == self.expected.patterns(start, &mut [0; BLOCK])
            && (nan_passes || !has_nan);
        if passes {
            self.totals.matched_nan |= has_nan;
            Block::add_finite(expected, &mut self.totals.reference);
        }
        passes
    }

    fn take_element(&mut self, index: usize) {
        let (actual, expected) = (self.actual.get(index), self.expected.get(index));
        let accepted = self.tolerance.accepts(actual, expected);
        let mut rank = [f64::INFINITY; 3];
        if actual.float.is_finite() && expected.float.is_finite() {
            let (error, ulps) = (actual.distance(expected), actual.ulps_to(expected));
            self.totals.add_errors(error, relative_error(actual, expected), ulps);
            self.totals.reference.add(expected.float);
            if error.is_finite() {
                self.totals.error.add(error);
            } else {
                self.totals.error.add_huge_difference(actual.float, expected.float);
            }
            let allowances = if error > 0.0 { error / self.tolerance.allowance(expected.float) } else { 0.0 };
            let counted_ulps = self.tolerance.ulps.map_or(0, |_| ulps.unwrap_or(u64::MAX));
            rank = [allowances, counted_ulps as f64, error];
        } else if accepted {
            self.totals.matched_nan |= actual.float.is_nan();
        } else {
            self.totals.non_finite += 1;
        }
        if !accepted {
            self.totals.mismatches += 1;
            self.wrong.insert(index);
            if self.worst_mismatch.is_none_or(|(worst, _)| rank > worst) {
                self.worst_mismatch = Some((rank, index));
            }
        }
    }
}

/// The size of one block's values.
pub(crate) struct Block {
    largest: f64,
    /// NaN or infinite if any value is.
    squares: f64,
}

impl Block {
    #[inline(never)]
    fn of(values: &[f64]) -> Self {
        let (mut largest, mut squares) = ([0.0; LANES], [0.0; LANES]);
        let (groups, rest) = values.as_chunks();
        let mut take = |group: &[f64; LANES]| {
            for lane in 0..LANES {
                largest[lane] = larger(largest[lane], group[lane].abs());
                squares[lane] += group[lane] * group[lane];
            }
        };
        groups.iter().for_each(&mut take);
        take(&padded(rest));
        Self::from_lanes(largest, squares)
    }

    fn from_lanes(largest: [f64; LANES], squares: [f64; LANES]) -> Self {
        Self { largest: largest_lane(largest), squares: squares.iter().sum() }
    }

    fn is_plain(&self) -> bool {
        self.squares.is_finite() && Norm::is_plain(self.largest)
    }

    /// Adds the finite values to `norm`, and returns the largest of their magnitudes.
    pub(crate) fn add_finite(values: &[f64], norm: &mut Norm) -> f64 {
        let block = Self::of(values);
        if block.is_plain() {
            norm.add_squares(block.squares);
            return block.largest;
        }
        values.iter().filter(|value| value.is_finite()).fold(0.0, |largest, &value| {
            norm.add(value);
            larger(largest, value.abs())
        })
    }
}

/// The errors of one block.
struct Errors {
    absolute: Block,
    relative: f64,
    /// The most by which an error exceeds its allowance, or zero.
    excess: f64,
}

impl Errors {
    #[inline(never)]
    fn of(actual: &[f64], expected: &[f64], tolerance: &Tolerance) -> Self {
        let [mut largest, mut squares, mut relative, mut excess] = [[0.0; LANES]; 4];
        let ((actual_groups, actual_rest), (expected_groups, expected_rest)) =
            (actual.as_chunks(), expected.as_chunks());
        // An infinite factor times an expected zero would be NaN, which no maximum notices.
        let (floor, factor) = (tolerance.absolute, tolerance.relative.min(f64::MAX));
        let mut take = |(a, e): (&[f64; LANES], &[f64; LANES])| {
            for lane in 0..LANES {
                let (error, magnitude) = ((a[lane] - e[lane]).abs(), e[lane].abs());
                largest[lane] = larger(largest[lane], error);
                squares[lane] += error * error;
                relative[lane] = larger(relative[lane], error / magnitude);
                excess[lane] = larger(excess[lane], error - (floor + factor * magnitude));
            }
        };
        actual_groups.iter().zip(expected_groups).for_each(&mut take);
        take((&padded(actual_rest), &padded(expected_rest)));
        let absolute = Block::from_lanes(largest, squares);
        Self { absolute, relative: largest_lane(relative), excess: largest_lane(excess) }
    }
}

/// Keeps `so_far` when `candidate` is NaN, in one instruction where `f64::max` takes several.
#[inline(always)]
fn larger(so_far: f64, candidate: f64) -> f64 {
    if candidate > so_far { candidate } else { so_far }
}

fn largest_lane(lanes: [f64; LANES]) -> f64 {
    lanes.into_iter().fold(0.0, larger)
}

fn padded(rest: &[f64]) -> [f64; LANES] {
    std::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0.0))
}
