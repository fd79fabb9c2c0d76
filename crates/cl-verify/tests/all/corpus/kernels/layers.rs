//! The layers of a transformer, in `f64` but for the steps that a kernel would store in its own type.

use cl_verify::{Comparison, Scalar, Shape, Tolerance, bf16, compare_shaped, convert, f8e4m3, f16, random};

use super::{launch, map};
use crate::corpus::Bug;

/// The type that a kernel keeps its inputs and results in, and the seed of its inputs.
#[derive(Clone, Copy)]
pub(crate) struct Setting {
    pub name: &'static str,
    pub round: fn(f64) -> f64,
    bits: u32,
    seed: u64,
    compare: fn(&[f64], &[f64], &Shape) -> Comparison,
}

impl Setting {
    pub(crate) fn all(seed: u64) -> [Self; 3] {
        [Self::of::<f32>("f32", 24, seed), Self::of::<f16>("f16", 11, seed), Self::of::<bf16>("bf16", 8, seed)]
    }

    fn of<T: Scalar>(name: &'static str, bits: u32, seed: u64) -> Self {
        let compare = |actual: &[f64], expected: &[f64], shape: &Shape| {
            compare_shaped(&convert::<_, T>(actual), &convert::<_, f32>(expected), shape, Tolerance::default())
        };
        Self { name, round: |value| T::nearest(value).as_f64(), bits, seed, compare }
    }

    /// Stores a result, and holds it against an `f32` reference under the default tolerance.
    pub(crate) fn compare(self, actual: &[f64], expected: &[f64], sizes: &[usize]) -> Comparison {
        (self.compare)(actual, expected, &Shape::new(sizes))
    }

    pub(crate) fn truncate(self, value: f64) -> f64 {
        f64::from_bits(value.to_bits() >> (53 - self.bits) << (53 - self.bits))
    }

    pub(crate) fn uniform<T: Scalar>(self, stream: u64, len: usize, range: std::ops::Range<T>) -> Vec<T> {
        random::uniform(self.seed + stream, len, range)
    }

    /// Weights in fp8, times a scale for each row and column.
    pub(crate) fn scaled_fp8(self, scale: &dyn Fn(usize, usize) -> f64) -> Vec<f64> {
        let weights = map(&self.normal(7, 96 * 128, 0.0, 100.0), |x| f8e4m3::nearest(x.clamp(-448.0, 448.0)).as_f64());
        launch(Packed::SIZES, |r, c| weights[r * 128 + c] * scale(r, c))
    }

    /// Normally distributed inputs, already in the kernel's type.
    pub(crate) fn normal(self, stream: u64, len: usize, mean: f64, deviation: f64) -> Vec<f64> {
        let draw = |two: &[f64]| (-2.0 * two[0].ln()).sqrt() * (std::f64::consts::TAU * two[1]).cos();
        self.uniform(stream, 2 * len, 1e-12..1.0)
            .chunks(2)
            .map(|two| (self.round)(mean + deviation * draw(two)))
            .collect()
    }
}

/// Each of these holds a faulty layer against a right one.
impl Setting {
    pub(crate) fn bug(self, name: &'static str, actual: &[f64], expected: &[f64], sizes: &[usize]) -> Bug {
        Bug::of(name, self.compare(actual, expected, sizes))
    }

    pub(crate) fn attention(self, name: &'static str, faulty: Attention, right: Attention) -> Bug {
        self.bug(name, &faulty.fused(self).run(self), &right.run(self), &Attention::SIZES)
    }

    pub(crate) fn norm(
        self,
        name: &'static str,
        norm: Norm,
        faulty: &Statistics<'_>,
        right: fn(&[f64]) -> (f64, f64),
    ) -> Bug {
        self.bug(name, &norm.run(|x| x, faulty), &norm.run(|x| x, right), &Norm::SIZES)
    }

    pub(crate) fn rotary(self, name: &'static str, faulty: Rotary, right: Rotary) -> Bug {
        self.bug(name, &faulty.run(self), &right.run(self), &right.sizes())
    }

    pub(crate) fn unpacked(self, name: &'static str, actual: Vec<f64>, expected: Vec<f64>) -> Bug {
        self.bug(name, &actual, &expected, &Packed::SIZES)
    }

    /// Values that reach a little beyond the range of a byte.
    pub(crate) fn quantised(self, name: &'static str, faulty: fn(f64) -> f64, right: fn(f64) -> f64) -> Bug {
        let values = self.uniform(1, 96 * 128, -140.0..140.0);
        self.unpacked(name, map(&values, faulty), map(&values, right))
    }

    pub(crate) fn product(self, name: &'static str, actual: Vec<f64>, expected: Vec<f64>) -> Bug {
        self.bug(name, &actual, &expected, &Linear::SIZES)
    }
}

type Statistics<'a> = dyn Fn(&[f64]) -> (f64, f64) + 'a;

/// Adds something to each element of a product.
pub(crate) fn plus(product: &[f64], addend: &dyn Fn(usize, usize) -> f64) -> Vec<f64> {
    launch(Linear::SIZES, |r, c| product[r * 96 + c] + addend(r, c))
}

pub(crate) fn single(value: f64) -> f64 {
    f64::from(value as f32)
}

pub(crate) fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub(crate) fn mean_square(values: &[f64], centre: f64) -> f64 {
    mean(&map(values, |value| (value - centre).powi(2)))
}

/// Attention over 4 heads, 48 queries and 32 features.
#[derive(Clone)]
pub(crate) struct Attention {
    pub keys: usize,
    pub scale: f64,
    /// Whether a head's query sees a key.
    pub sees: fn(usize, usize, usize) -> bool,
    /// The head of keys and values that a head of queries reads.
    pub shared_head: fn(usize) -> usize,
    /// Keys and values of zero that follow the real ones.
    pub padding: usize,
    /// The score of a head, a query and a key, given the plain one.
    pub adjust: fn(usize, usize, usize, f64) -> f64,
    pub value_mean: f64,
    /// What a head's value of a key is multiplied by.
    pub value_scale: fn(usize, usize) -> f64,
    pub round_score: fn(f64) -> f64,
    pub round_weight: fn(f64) -> f64,
}

impl Attention {
    pub(crate) const SIZES: [usize; 3] = [4, 48, 32];

    pub(crate) fn new(keys: usize, sees: fn(usize, usize, usize) -> bool) -> Self {
        let (scale, exact) = (32f64.sqrt().recip(), |value| value);
        Self {
            keys,
            scale,
            sees,
            shared_head: |head| head,
            padding: 0,
            adjust: |_, _, _, score| score,
            value_mean: 0.0,
            value_scale: |_, _| 1.0,
            round_score: exact,
            round_weight: exact,
        }
    }

    /// As a fused kernel does it, with the weights rounded for the second product.
    pub(crate) fn fused(&self, setting: Setting) -> Self {
        Self { round_weight: setting.round, ..self.clone() }
    }

    pub(crate) fn run(&self, setting: Setting) -> Vec<f64> {
        let (q, k) = (setting.normal(1, 4 * 48 * 32, 0.0, 1.0), setting.normal(2, 4 * self.keys * 32, 0.0, 1.0));
        let v = setting.normal(3, k.len(), self.value_mean, 1.0);
        let row = |row: usize| {
            let start = |key: usize| ((self.shared_head)(row / 48) * self.keys + key) * 32;
            let weight = |key: usize| {
                let score: f64 = (0..32).map(|d| q[row * 32 + d] * k[start(key) + d]).sum();
                if (self.sees)(row / 48, row % 48, key) {
                    (self.round_score)((self.adjust)(row / 48, row % 48, key, score * self.scale)).exp()
                } else {
                    0.0
                }
            };
            let weights: Vec<_> = (0..self.keys).map(weight).collect();
            let largest = weights.iter().copied().fold(0.0, f64::max);
            let total = (weights.iter().sum::<f64>() + self.padding as f64) / largest;
            let weights = map(&weights, |weight| (self.round_weight)(weight / largest));
            (0..32)
                .map(|d| {
                    (0..self.keys)
                        .map(|key| weights[key] * v[start(key) + d] * (self.value_scale)(row / 48, key))
                        .sum::<f64>()
                        / total
                })
                .collect::<Vec<_>>()
        };
        (0..4 * 48).flat_map(row).collect()
    }
}

/// Normalisation of 64 rows of 96, with a weight and perhaps a bias for each column.
pub(crate) struct Norm {
    pub input: Vec<f64>,
    pub weight: Vec<f64>,
    pub bias: Vec<f64>,
}

impl Norm {
    pub(crate) const SIZES: [usize; 2] = [64, 96];

    pub(crate) fn rms(setting: Setting, mean: f64, deviation: f64) -> Self {
        Self {
            input: setting.normal(1, 64 * 96, mean, deviation),
            weight: setting.normal(2, 96, 1.0, 0.2),
            bias: vec![0.0; 96],
        }
    }

    pub(crate) fn layer(setting: Setting, mean: f64, deviation: f64) -> Self {
        Self { bias: setting.normal(3, 96, 0.0, 0.2), ..Self::rms(setting, mean, deviation) }
    }

    /// `statistics` gives a row's centre and what it is multiplied by. `round` comes before the weight.
    pub(crate) fn run(&self, round: fn(f64) -> f64, statistics: impl Fn(&[f64]) -> (f64, f64)) -> Vec<f64> {
        let rows: Vec<_> = self.input.chunks(96).map(statistics).collect();
        launch(Self::SIZES, |r, c| {
            round((self.input[r * 96 + c] - rows[r].0) * rows[r].1) * self.weight[c] + self.bias[c]
        })
    }

    pub(crate) fn by_rms(row: &[f64]) -> (f64, f64) {
        (0.0, (mean_square(row, 0.0) + 1e-5).sqrt().recip())
    }

    pub(crate) fn by_deviation(row: &[f64]) -> (f64, f64) {
        (mean(row), (mean_square(row, mean(row)) + 1e-5).sqrt().recip())
    }
}

/// A rotary embedding of 32 features.
#[derive(Clone, Copy)]
pub(crate) struct Rotary {
    pub positions: usize,
    /// The distance between the columns of a pair.
    pub apart: usize,
    /// The angle at a position and a column, given the frequency that the column's pair usually has.
    pub angle: fn(f64, usize, f64) -> f64,
    pub gain: f64,
    pub round_table: fn(f64) -> f64,
    pub round_product: fn(f64) -> f64,
}

impl Rotary {
    pub(crate) const HALVES: Self = Self {
        positions: 64,
        apart: 16,
        angle: |position, _, frequency| position * frequency,
        gain: 1.0,
        round_table: |value| value,
        round_product: |value| value,
    };

    pub(crate) fn frequency(pair: usize) -> f64 {
        10_000f64.powf(-(pair as f64) / 16.0)
    }

    pub(crate) fn sizes(self) -> [usize; 3] {
        [2, self.positions, 32]
    }

    pub(crate) fn run(self, setting: Setting) -> Vec<f64> {
        let input = setting.normal(1, 2 * self.positions * 32, 0.0, 1.0);
        launch([2 * self.positions, 32], |r, c| {
            let frequency = Self::frequency(c / (2 * self.apart) * self.apart + c % self.apart);
            let (sin, cos) = (self.angle)((r % self.positions) as f64, c, frequency).sin_cos();
            let term = |column: usize, by: f64| {
                (self.round_product)(input[r * 32 + column] * (self.round_table)(self.gain * by))
            };
            term(c, cos) + term(c ^ self.apart, if c & self.apart == 0 { -sin } else { sin })
        })
    }
}

/// The product of 64 rows of activations and 96 rows of weights.
pub(crate) struct Linear {
    pub depth: usize,
    pub activations: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Linear {
    pub(crate) const SIZES: [usize; 2] = [64, 96];

    pub(crate) fn new(setting: Setting, depth: usize, deviation: f64) -> Self {
        Self {
            depth,
            activations: setting.normal(1, 64 * depth, 0.0, 1.0),
            weights: setting.normal(2, 96 * depth, 0.0, deviation),
        }
    }

    pub(crate) fn terms(&self, row: usize, column: usize, range: std::ops::Range<usize>) -> impl Iterator<Item = f64> {
        range.map(move |k| self.activations[row * self.depth + k] * self.weights[column * self.depth + k])
    }

    pub(crate) fn over(&self, range: std::ops::Range<usize>) -> Vec<f64> {
        launch(Self::SIZES, |r, c| self.terms(r, c, range.clone()).sum())
    }

    pub(crate) fn run(&self) -> Vec<f64> {
        self.over(0..self.depth)
    }
}

/// 96 rows of 128 weights of four bits, with a scale and a zero point for each group of 32.
pub(crate) struct Packed {
    pub codes: Vec<f64>,
    pub scales: Vec<f64>,
    pub zeros: Vec<f64>,
}

impl Packed {
    pub(crate) const SIZES: [usize; 2] = [96, 128];

    pub(crate) fn new(setting: Setting) -> Self {
        let whole = |stream, len| map(&setting.uniform(stream, len, 0..16u8), f64::from);
        Self {
            codes: whole(4, 96 * 128),
            scales: map(&setting.uniform(5, 384, 0.005..0.02), setting.round),
            zeros: whole(6, 384),
        }
    }

    /// `weight` is given a code, its scale and its zero point.
    pub(crate) fn unpack(&self, weight: impl Fn(f64, f64, f64) -> f64) -> Vec<f64> {
        (0..self.codes.len()).map(|at| weight(self.codes[at], self.scales[at / 32], self.zeros[at / 32])).collect()
    }

    pub(crate) fn right(&self) -> Vec<f64> {
        self.unpack(|code, scale, zero| (code - zero) * scale)
    }
}
