//! Range, signs and bits.

use cl_verify::{Scalar, f8e4m3, f16};

use crate::corpus::Bug;
use crate::corpus::kernels::layers::{Norm, Packed, Setting, mean, mean_square};
use crate::corpus::kernels::map;

pub(super) fn bugs(setting: Setting) -> Vec<Bug> {
    let packed = Packed::new(setting);
    vec![
        // microsoft/onnxruntime, pull request 29043
        {
            let mut outliers = Norm::rms(setting, 0.0, 1.0);
            [0, 17, 40].into_iter().for_each(|row| outliers.input[row * 96 + 11] = 7680.0);
            setting
                .norm(
                    "the sum of squares overflows f16",
                    outliers,
                    &|row| {
                        (0.0, if f16::nearest(mean_square(row, 0.0)).is_finite() { Norm::by_rms(row).1 } else { 0.0 })
                    },
                    Norm::by_rms,
                )
                .also(&["rows: 0, 17, 40", "unwritten: 0.0"])
        },
        // deepspeedai/DeepSpeed, issue 581
        {
            let mut padded = Norm::layer(setting, 0.0, 1.0);
            padded.input[56 * 96..].fill(0.0);
            setting
                .norm(
                    "epsilon is lost on rows of padding",
                    padded,
                    &|row| (mean(row), if row[0] == 0.0 { f64::INFINITY } else { Norm::by_deviation(row).1 }),
                    Norm::by_deviation,
                )
                .leads(&["not-finite: 0 / 0", "unwritten: 0 / 0"])
                .also(&["tail: 56", "tiles: 56", "rows: 56"])
        },
        // ModelCloud/GPTQModel, issue 2350
        setting
            .unpacked(
                "a zero point of 0 wraps around",
                packed.unpack(|code, scale, zero| (code - if zero == 0.0 { 16.0 } else { zero }) * scale),
                packed.right(),
            )
            .leads(&["offsets: block of 32", "block: blocks of 32"])
            .also(&["offsets: each row"]),
        // pytorch/executorch, pull request 20655
        {
            let codes = setting.uniform(4, 96 * 128, -128..127i8);
            setting
                .unpacked(
                    "the zero point is subtracted in i8",
                    map(&codes, |code| 0.02 * f64::from(code.wrapping_sub(-20))),
                    map(&codes, |code| 0.02 * (f64::from(code) + 20.0)),
                )
                .leads(&["magnitude: or more", "wrapped"])
                .also(&["offset: 5.12"])
        },
        // vllm-project/vllm, pull request 47315
        setting
            .unpacked(
                "the scales' exponent keeps the bias of fp8",
                map(&packed.right(), |weight| weight * 2f64.powi(-112)),
                packed.right(),
            )
            .leads(&["scale: e-34", "unwritten: a scale of 0"]),
        // local-inference-lab/b12x, pull request 388
        {
            let bytes = setting.uniform(5, 768, 1..48u8);
            let as_normal = |byte: u8| (1.0 + f64::from(byte & 7) / 8.0) * 2f64.powi(i32::from(byte >> 3) - 7);
            setting
                .unpacked(
                    "subnormal scales are decoded as normal",
                    setting.scaled_fp8(&|r, c| as_normal(bytes[r * 8 + c / 16])),
                    setting.scaled_fp8(&|r, c| f8e4m3::from_bits(bytes[r * 8 + c / 16]).into()),
                )
                .leads(&["factors: block of 16"])
                .also(&["block: blocks of 16", "rows"])
        },
        // microsoft/onnxruntime, issue 3442
        setting
            .quantised(
                "saturation stops at -127",
                |x| x.round().clamp(-127.0, 127.0),
                |x| x.round().clamp(-128.0, 127.0),
            )
            .leads(&["clamped: -127", "magnitude: -128", "unclamped: -128"])
            .also(&["offset: plus 1"])
            .below_bf16(),
        // huggingface/sentence-transformers, pull request 3847
        setting
            .quantised(
                "values out of range wrap around",
                |x| f64::from(x.round() as i32 as i8),
                |x| x.round().clamp(-128.0, 127.0),
            )
            .leads(&["unclamped"])
            .also(&["magnitude"]),
        // tenstorrent/tt-metal, pull request 56327
        setting
            .quantised(
                "negative values give their magnitude",
                |x| x.round().abs().min(255.0),
                |x| x.round().clamp(0.0, 255.0),
            )
            .leads(&["unclamped: 0"])
            .also(&["magnitude"]),
        // ROCm/aiter, pull request 4637
        setting
            .quantised(
                "values are truncated",
                |x| x.trunc().clamp(-127.0, 127.0),
                |x| x.round_ties_even().clamp(-127.0, 127.0),
            )
            .leads(&["rounding: toward zero"])
            .also(&["bias: too small"]),
        // mit-han-lab/smoothquant, issue 96
        setting
            .quantised("the range reaches 128", |x| x.round().clamp(-128.0, 128.0), |x| x.round().clamp(-128.0, 127.0))
            .leads(&["unclamped: 127", "magnitude: 127"])
            .also(&["offset: plus 1"])
            .below_bf16(),
        // Scottcjn/exo-cuda, pull request 40
        {
            let levels = setting.uniform(4, 96 * 128, 0..255u8);
            let value = |level: f64| level * 4.0 / 255.0 - 2.0;
            setting
                .unpacked(
                    "unsigned levels are read as signed",
                    map(&levels, |level| value((level as i8).into())),
                    map(&levels, |level| value(level.into())),
                )
                .leads(&["magnitude", "wrapped"])
                .also(&["offset: minus 4"])
        },
        // keras-team/keras, pull request 23512
        {
            let zeros = (0..384)
                .map(|group| if group % 29 == 3 { 40.0 + packed.zeros[group] } else { packed.zeros[group] })
                .collect();
            let wide = Packed { zeros, ..Packed::new(setting) };
            setting
                .unpacked(
                    "zero points do not fit their four bits",
                    wide.unpack(|code, scale, zero| (code - zero % 16.0) * scale),
                    wide.right(),
                )
                .leads(&["offsets: block of 32", "block: blocks of 32", "period: 96 to 127"])
                .also(&["offsets: each row"])
        },
        // tile-ai/tilelang, pull request 2709
        {
            let exponents = setting.uniform(5, 384, 26..36);
            let shifted =
                |by: fn(i32) -> i32| setting.scaled_fp8(&|r, c| 2f64.powi(by(exponents[r * 4 + c / 32]) - 32));
            setting
                .unpacked(
                    "a scale's shift wraps at 32",
                    shifted(|exponent| exponent % 32),
                    shifted(|exponent| exponent),
                )
                .also(&["block: blocks of 32", "scale: e-10", "unwritten: a scale of 0", "rows: 50%"])
        },
    ]
}
