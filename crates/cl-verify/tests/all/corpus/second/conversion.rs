//! Quantisation, packing, pixels and hand-written float conversions.

use cl_verify::{f16, random};

use crate::corpus::conversion::converted;
use crate::corpus::{Bug, positive, signed, through};

const LEN: usize = 1536;

pub(crate) fn bugs(seed: u64) -> Vec<Bug> {
    let scaled = |by: f32| signed(seed, LEN).iter().map(|x| by * x).collect::<Vec<_>>();
    let (bytes, places) = (random::bits::<u8>(seed, LEN), (0..LEN).collect::<Vec<_>>());
    let nibble = |at: usize| bytes[at / 2] >> (at % 2 * 4) & 15;
    let scales = positive(seed, LEN / 32);
    let pixels =
        |order: [usize; 3]| (0..LEN).map(|at| f32::from(bytes[at / 3 * 3 + order[at % 3]]) / 255.0).collect::<Vec<_>>();
    let widen = |half: f16| {
        let bits = u32::from(half.to_bits());
        f32::from_bits((bits & 0x8000) << 16 | ((bits & 0x7FFF) + (112 << 10)) << 13)
    };
    vec![
        converted("a half is added, then truncated", &scaled(100.0), |x| (x + 0.5) as i32, |x| x.round() as i32)
            .leads(&["rounding"]),
        converted(
            "scaled by 256 for 255",
            &positive(seed, LEN),
            |x| (x * 256.0).round() as u8,
            |x| (x * 255.0).round() as u8,
        )
        .leads(&["bias: scale"]),
        converted("divided as integers", &bytes, |x| f32::from(x / 16), |x| f32::from(x) / 16.0)
            .leads(&["rounding: whole number"]),
        converted("nibbles are swapped", &places, |at| nibble(at ^ 1), nibble).leads(&["reordered: group of 2"]),
        converted("four bits are not sign-extended", &places, |at| nibble(at) as i8, |at| (nibble(at) << 4) as i8 >> 4)
            .leads(&["wrapped: i4 is read as u4"]),
        converted(
            "the group size is wrong",
            &places,
            |at| scales[at / 64] * f32::from(nibble(at)),
            |at| scales[at / 32] * f32::from(nibble(at)),
        )
        .leads(&["factors: block of 32"])
        .also(&["tail"]),
        converted("subnormals are widened as normals", &scaled(5e-4), |x| widen(f16::from_f32(x)), through::<f16>)
            .leads(&["magnitude: or less"])
            .also(&["function"]),
        converted("f16 overflows, where it should saturate", &scaled(9e4), f16::from_f32, |x| {
            f16::from_f32(x.clamp(-65504.0, 65504.0))
        })
        .leads(&["not-finite: overflow"])
        .also(&["magnitude: 65504"]),
        converted("i8 weights are read as u8", &bytes, |x| 0.02 * f32::from(x), |x| 0.02 * f32::from(x as i8))
            .leads(&["magnitude: negative"])
            .also(&["offset"]),
        converted("a shift for a signed division", &random::bits::<i16>(seed, LEN), |x| x >> 4, |x| x / 16)
            .leads(&["rounding: down"]),
        Bug::new("BGR for RGB", &pixels([2, 1, 0]), &pixels([0, 1, 2]), &[16, 32, 3]).leads(&["reordered: reversed"]),
    ]
}
