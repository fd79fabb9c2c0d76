//! Conversions between number types.

use cl_verify::{Scalar, Tolerance, bf16, f16, random};

use super::{Bug, signed, through};

const LEN: usize = 2000;

pub(super) fn converted<T: Copy, A: Scalar, E: Scalar>(
    name: &'static str,
    input: &[T],
    faulty: impl Fn(T) -> A,
    right: impl Fn(T) -> E,
) -> Bug {
    let (actual, expected): (Vec<_>, Vec<_>) = input.iter().map(|&value| (faulty(value), right(value))).unzip();
    Bug::under(Tolerance::exact(), name, &actual, &expected, &[input.len()])
}

pub(super) fn bugs(seed: u64) -> Vec<Bug> {
    let scaled = |by: f32| signed(seed, LEN).iter().map(|x| by * x).collect::<Vec<_>>();
    let quarters: Vec<_> = scaled(400.0).iter().map(|x| x.round() / 4.0).collect();
    let bytes = random::bits::<i8>(seed, LEN);
    let flushed = |x: f32| if x.abs() < f16::MIN_POSITIVE.to_f32() { f16::ZERO } else { f16::from_f32(x) };
    vec![
        converted("truncated to an integer", &scaled(100.0), |x| x as i32, |x| x.round() as i32)
            .leads(&["rounding: toward zero"]),
        converted("ties away from zero", &quarters, |x| x.round() as i32, |x| x.round_ties_even() as i32)
            .leads(&["rounding: ties"]),
        converted("bf16 by a shift", &scaled(10.0), |x| bf16::from_bits((x.to_bits() >> 16) as u16), bf16::from_f32)
            .leads(&["rounding: toward zero"]),
        converted("no saturation", &scaled(200.0), |x| x as i32 as i8, |x| x as i8).leads(&["unclamped"]),
        converted("no sign extension", &bytes, |x| i32::from(x as u8), i32::from).leads(&["wrapped: i8 is read as u8"]),
        converted("by way of f16", &scaled(100.0), through::<f16>, |x| x).leads(&["precision: through f16"]),
        converted("by way of f32", &random::bits::<i32>(seed, LEN), |x| f64::from(x as f32), f64::from)
            .leads(&["precision: through f32"]),
        converted("subnormals are flushed", &scaled(1e-3), flushed, f16::from_f32).leads(&["underflow: f16"]),
        converted(
            "the sign is masked off",
            &scaled(9.0),
            |x| f16::from_bits(f16::from_f32(x).to_bits() & 0x7FFF),
            f16::from_f32,
        )
        .leads(&["sign"]),
        converted(
            "f16 is read as bf16",
            &scaled(9.0),
            |x| bf16::from_bits(f16::from_f32(x).to_bits()).to_f32(),
            through::<f16>,
        )
        .leads(&["reinterpreted"]),
        converted("no zero point", &bytes, |x| 0.05 * f32::from(x), |x| 0.05 * (f32::from(x) - 12.0))
            .leads(&["offset: 0.6"]),
        converted("saturated too early", &scaled(1000.0), |x| i16::from(x as i8), |x| x as i16).leads(&["clamped: i8"]),
    ]
}
