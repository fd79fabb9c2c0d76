//! Rounding, range, signs and bits.

use cl_verify::{bf16, convert, f16, random};

use super::Bug;
use super::kernels::product::Product;
use super::kernels::reduction::{self, reduced, squares_around, sum, variance};
use super::kernels::scan::sums;
use super::kernels::softmax::{Logits, softmax};
use super::kernels::stencil::{GAUSS, LEN, SIZES, clamp, filter};
use super::kernels::{converted, map, nibble, positive, signed, through};

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    [conversions(seed), narrow_arithmetic(seed)].into_iter().flatten().collect()
}

fn conversions(seed: u64) -> Vec<Bug> {
    let scaled = |by: f32| map(&signed(seed, 2000), |x| by * x);
    let (quarters, bytes) = (map(&scaled(400.0), |x| x.round() / 4.0), random::bits::<u8>(seed, 2000));
    let flushed = |x: f32| if x.abs() < f16::MIN_POSITIVE.to_f32() { f16::ZERO } else { f16::from_f32(x) };
    let widen = |bits: u32| f32::from_bits((bits & 0x8000) << 16 | ((bits & 0x7FFF) + (112 << 10)) << 13);
    let half_bits = |x: f32| f16::from_f32(x).to_bits();
    vec![
        converted("truncated to an integer", &scaled(100.0), |x| x as i32, |x| x.round() as i32)
            .leads(&["rounding: toward zero"]),
        converted("ties away from zero", &quarters, |x| x.round() as i32, |x| x.round_ties_even() as i32)
            .leads(&["rounding: ties"]),
        converted("a half is added, then truncated", &scaled(100.0), |x| (x + 0.5) as i32, |x| x.round() as i32)
            .leads(&["rounding"]),
        converted("divided as integers", &bytes, |x| f32::from(x / 16), |x| f32::from(x) / 16.0)
            .leads(&["rounding: whole number"]),
        converted("a shift for a signed division", &random::bits::<i16>(seed, 2000), |x| x >> 4, |x| x / 16)
            .leads(&["rounding: down"]),
        converted("bf16 by a shift", &scaled(10.0), |x| bf16::from_bits((x.to_bits() >> 16) as u16), bf16::from_f32)
            .leads(&["rounding: toward zero"]),
        converted("no saturation", &scaled(200.0), |x| x as i32 as i8, |x| x as i8).leads(&["unclamped"]),
        converted("saturated too early", &scaled(1000.0), |x| i16::from(x as i8), |x| x as i16).leads(&["clamped: i8"]),
        converted("f16 overflows, where it should saturate", &scaled(9e4), f16::from_f32, |x| {
            f16::from_f32(x.clamp(-65504.0, 65504.0))
        })
        .leads(&["not-finite: overflow"])
        .also(&["magnitude: 65504"]),
        converted("no sign extension", &bytes, i32::from, |x| i32::from(x as i8)).leads(&["wrapped: i8 is read as u8"]),
        converted(
            "four bits are not sign-extended",
            &Vec::from_iter(0..2000),
            |at| nibble(&bytes, at) as i8,
            |at| (nibble(&bytes, at) << 4) as i8 >> 4,
        )
        .leads(&["wrapped: i4 is read as u4"]),
        converted("i8 weights are read as u8", &bytes, |x| 0.02 * f32::from(x), |x| 0.02 * f32::from(x as i8))
            .leads(&["magnitude: negative"])
            .also(&["offset"]),
        converted("by way of f16", &scaled(100.0), through::<f16>, |x| x).leads(&["precision: through f16"]),
        converted("by way of f32", &random::bits::<i32>(seed, 2000), |x| f64::from(x as f32), f64::from)
            .leads(&["precision: through f32"]),
        converted("subnormals are flushed", &scaled(1e-3), flushed, f16::from_f32).leads(&["underflow: f16"]),
        converted("subnormals are widened as normals", &scaled(5e-4), |x| widen(half_bits(x).into()), through::<f16>)
            .leads(&["magnitude: or less"]),
        converted("the sign is masked off", &scaled(9.0), |x| f16::from_bits(half_bits(x) & 0x7FFF), f16::from_f32)
            .leads(&["sign"]),
        converted("f16 is read as bf16", &scaled(9.0), |x| bf16::from_bits(half_bits(x)).to_f32(), through::<f16>)
            .leads(&["reinterpreted"]),
    ]
}

fn narrow_arithmetic(seed: u64) -> Vec<Bug> {
    let (ragged, even, values) = (Product::ragged(seed), Product::even(seed, signed), positive(seed, reduction::LEN));
    let add_in_f16 = |sum: f32, term: f32| through::<f16>(sum + term);
    let blurred = filter(&random::bits(seed, LEN), GAUSS, clamp);
    let pixels = |name, faulty: fn(i32) -> u8, right: fn(i32) -> u8| {
        Bug::new(name, &map(&blurred, faulty), &map(&blurred, right), &SIZES)
    };
    let (halves, totals) = (convert::<_, f16>(&values[..3000]), sums(&random::uniform(seed, 3000, 0..100u32)));
    let wide_sum = |row: &[i32]| row.iter().map(|&x| i64::from(x)).sum::<i64>();
    let one_pass = |row: &[f32]| squares_around(0.0, row) / 300.0 - (sum(row) / 300.0).powi(2);
    vec![
        ragged.bug("a product is summed in f16", |r, c| {
            (0..70).map(|k| ragged.term(r, c, k)).fold(ragged.bias[c], add_in_f16)
        }),
        even.bug("inputs are rounded to tf32", |r, c| {
            (0..96).map(|k| through::<f16>(even.a[r * 96 + k]) * through::<f16>(even.b[k * 64 + c])).sum()
        }),
        reduced("a row is summed in f16", &values, |row| row.iter().copied().fold(0.0, add_in_f16), sum),
        reduced("the variance cancels", &map(&values, |x| x + 300.0), one_pass, variance),
        reduced(
            "summed in i32",
            &random::uniform(seed, reduction::LEN, 0..14_500_000),
            |row| i64::from(wide_sum(row) as i32),
            wide_sum,
        )
        .leads(&["wrapped: i32"]),
        Bug::new("a scan is kept in f16", &sums(&halves), &sums(&convert::<_, f32>(&halves)), &[3000])
            .leads(&["precision: f16"]),
        Bug::new("a scan is kept in u16", &map(&totals, |sum| u32::from(sum as u16)), &totals, &[3000])
            .leads(&["wrapped: u16"]),
        Logits::up_to(3.0, seed)
            .bug("a softmax is stored as bf16", |row| map(&softmax(row), through::<bf16>))
            .leads(&["precision: bf16"]),
        pixels("the blur is summed in u8", |sum| sum as u8 / 16, |sum| (sum / 16) as u8).leads(&["wrapped"]),
        pixels("the blur is not rounded", |sum| (sum / 16) as u8, |sum| ((sum + 8) / 16) as u8)
            .leads(&["rounding: truncated"]),
    ]
}
