//! The right bits were read as another type, or in another byte order.

use crate::hints::cause::{Cause, Hint};
use crate::hints::evidence::{Evidence, Pair};
use crate::{Scalar, bf16, f16};

/// Fewer elements than this can fit by accident.
const LEAST: usize = 4;

struct Encoding {
    name: &'static str,
    bits: u32,
    encode: fn(f64) -> u128,
    decode: fn(u128) -> f64,
}

const fn encoding<T: Scalar>() -> Encoding {
    Encoding {
        name: T::FORMAT.name,
        bits: T::FORMAT.bits,
        encode: |value| T::nearest(value).to_pattern(),
        decode: |pattern| T::from_pattern(pattern).as_f64(),
    }
}

const ENCODINGS: [Encoding; 9] = [
    encoding::<f16>(),
    encoding::<bf16>(),
    encoding::<i16>(),
    encoding::<u16>(),
    encoding::<f32>(),
    encoding::<i32>(),
    encoding::<u32>(),
    encoding::<f64>(),
    encoding::<i64>(),
];

pub(crate) fn find(evidence: &Evidence) -> Option<Hint> {
    let varies = evidence.sample.iter().any(|pair| pair.actual != evidence.sample[0].actual && !pair.actual.is_nan());
    if evidence.count < LEAST || !varies {
        return None;
    }
    let fits = |convert: &dyn Fn(f64) -> f64| {
        evidence.all_wrong(|Pair { actual, expected, .. }| {
            let converted = convert(expected);
            converted == actual || (converted.is_nan() && actual.is_nan())
        })
    };
    for written in &ENCODINGS {
        let swapped =
            |value: f64| (written.decode)((written.encode)(value).swap_bytes() >> (u128::BITS - written.bits));
        if fits(&swapped) {
            return Some(
                Cause::Reinterpreted.because(format!("the bytes of each {} are in reverse order", written.name)),
            );
        }
        let mut others = ENCODINGS.iter().filter(|read| read.bits == written.bits && read.name != written.name);
        // Between integer types, a value that both hold is merely rounded.
        let is_float = |encoding: &Encoding| encoding.name.contains('f');
        let misread = |read: &&Encoding| {
            (is_float(read) || is_float(written)) && fits(&|value| (read.decode)((written.encode)(value)))
        };
        if let Some(read) = others.find(misread) {
            let message = format!("actual holds expected's bits as {}, read as {}", written.name, read.name);
            return Some(Cause::Reinterpreted.because(message));
        }
    }
    None
}

#[test]
fn another_type_or_byte_order() {
    use crate::hints::testing::{hints, planted, says};
    says(planted(&[50], |_, value| bf16::from_bits(f16::nearest(value).to_bits()).into()), "as f16, read as bf16");
    says(hints(&[1i32, 2000, 3, 4].map(i32::swap_bytes), &[1, 2000, 3, 4], &[4]), "each i32 are in reverse order");
}
