//! `transpose/TYPE/ROWSxCOLUMNS` or `transpose/TYPE/BATCHxROWSxCOLUMNS`. Options: `in-place`; `pad-in=N` and
//! `pad-out=N`, for elements after each row; `gap=N`, for elements after each matrix; `classic`, for values under 10,
//! output rows padded by 32 and 100 timed runs; `cuda`.

use std::time::Duration;

use cl_core::cuda::Stream;
use cl_core::{DeviceKind, Element, Fallback, Queue, bf16, f16};
use cl_transpose::{CudaPlan, Plan, Spec};
use cl_verify::reference::Transpose;
use cl_verify::{Scalar, Shape, Tolerance, compare, compare_shaped, guard, random};

use super::{listed, on_kernels};
use crate::data::{Data, run_plan};
use crate::operand::{Audit, same_bits};
use crate::parts;
use crate::problem::Result;
use crate::setup::Setup;
use crate::trial::{Algorithm, Trial, for_element, passing};
use crate::{Set, Work, card};

pub(super) const ALGORITHM: Algorithm = Algorithm {
    name: "transpose",
    options: &["in-place", "pad-in", "pad-out", "gap", "classic", "cuda"],
    cases,
    work: |id| Work::Bytes(2.0 * id.array_bytes()),
    prepare: |setup| for_element!(prepare(setup): u8, u16, f16, bf16, u32, f32, u64, f64, u128),
};

/// Each kernel's shapes: around its tile's edges, misaligned, and batched.
const EDGES: [(&str, &[&str]); 5] = [
    ("tiles", &["1x1", "63x65", "64x64", "127x129/offset=1", "256x384", "2x257x255/pad-in=3/pad-out=5/gap=1/offset=3"]),
    ("few-columns", &["20000x1", "16384x3", "2x9001x7/pad-out=3/offset=1", "1000x48/offset=3", "333x97"]),
    ("few-rows", &["1x20000", "3x16384", "2x7x9001/pad-in=3/offset=1", "48x1000/offset=3", "97x333"]),
    ("small-matrices", &["5000x1x1", "3001x3x5/offset=1", "65x16x16", "9x31x33/offset=3", "99x7x7/in-place/offset=1"]),
    ("blocks", &["1x1", "15x17", "5001x3", "3x5001", "3001x3x5", "1024x1088/offset=1", "2x1025x1023/pad-out=2/gap=1"]),
];
const PLAIN: &[&str] = &["1x1", "2x65x33/pad-in=3/pad-out=5/gap=1/offset=3", "1500x3", "3x1500", "301x3x5"];
const SQUARES: &[&str] = &["65x65/in-place", "512x512/in-place", "2x641x641/in-place/pad-out=2/gap=1/offset=1"];
/// Rows with padding between them, which the narrow kernels move an element at a time.
const PADDED: [(&str, &[&str]); 3] = [
    ("few-columns", &["2x1500x3/pad-in=1/offset=1"]),
    ("few-rows", &["2x3x1500/pad-out=1/offset=1"]),
    ("small-matrices", &["300x3x5/pad-in=1/pad-out=2/gap=3"]),
];
const SANITIZED: [(&str, &[&str]); 6] = [
    ("tiles", &["135x131/offset=1", "131x131/in-place/offset=1"]),
    ("few-columns", &["3401x5/offset=1"]),
    ("few-rows", &["5x3401/offset=1"]),
    ("small-matrices", &["700x5x5/in-place/offset=1"]),
    ("blocks", &["3x5x7", "601x19/offset=1", "183x183/in-place/offset=1"]),
    ("plain", &["35x33/offset=1", "2x35x35/in-place/offset=1"]),
];

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let runnable = Plan::<f32>::variants(queue, &Spec::new(1, 1));
    let forced = |types: &[&str], kernels: &[(&str, &[&str])]| -> Vec<String> {
        let kernels = kernels.iter().filter(|(kernel, _)| runnable.contains(kernel));
        kernels.flat_map(|(kernel, shapes)| on_kernels(&[kernel], types, shapes)).collect()
    };
    let ids = match set {
        Set::Quick => listed(&[
            "f32/4096x256/classic",
            "f32/1023x1025/offset=1",
            "f32/100003x3",
            "f32/3x100003",
            "f32/1000x5x7",
            "f32/999x1001/pad-in=2/pad-out=1/host",
        ]),
        Set::Full => [
            forced(&["u8", "f16", "f32", "f64", "u128"], &EDGES),
            forced(&["u8", "f32", "u128"], &[("tiles", SQUARES), ("blocks", SQUARES)]),
            forced(&["u8", "f32"], &[("plain", PLAIN), ("plain", SQUARES)]),
            forced(&["f32"], &PADDED),
            forced(&["f32"], &[("tiles", &["50001x70", "40000x64", "2x1025x127/pad-out=3/offset=1"])]),
            listed(&["f32/0x5", "f32/700x900/host/pieces=1000000", "f32/701x701/in-place/host/pieces=500000"]),
        ]
        .concat(),
        Set::Sanitize => [forced(&["u8", "f32"], &SANITIZED), forced(&["f32"], &PADDED)].concat(),
        Set::Bench if queue.limits().kind != DeviceKind::Gpu => {
            listed(&["f32/8000x8000", "f32/8000x8000/host", "f32/7999x8001", "f32/16777216x3"])
        }
        Set::Bench => listed(&[
            "f32/16384x16384",
            "f32/16383x16385",
            "f32/67108864x3",
            "f32/3x67108864",
            "f32/4194304x64",
            "f32/1048576x16x16",
            "f16/16384x16384",
            "u8/32768x32768",
        ]),
    };
    let twins = card::twins(&ids, queue, |id| matches!(set, Set::Quick | Set::Full) && !id.contains("in-place"));
    ids.iter().chain(&twins).map(|id| format!("transpose/{id}")).collect()
}

struct Transposition<T> {
    plan: Plan<T>,
    /// What runs instead, with the option `cuda`.
    cuda: Option<(CudaPlan, Stream)>,
    spec: Spec,
    reference: Transpose,
    extent: [usize; 3],
    data: Data<T>,
    timed_runs: usize,
}

fn prepare<T: Element + Scalar>(setup: &Setup) -> Result<Box<dyn Trial>> {
    let (id, queue) = (setup.id, setup.queue()?);
    let extent @ [batch, rows, columns] = match *id.shape() {
        [rows, columns] => [1, rows, columns],
        _ => id.dimensions(["[BATCH]", "ROWS", "COLUMNS"])?,
    };
    let (in_place, classic) = (id.has("in-place"), id.has("classic"));
    let pad_out = id.value("pad-out")?.unwrap_or(if classic { 32 } else { 0 });
    let pad_in = id.value("pad-in")?.unwrap_or(if in_place { pad_out } else { 0 });
    let (from, to, gap) = (columns.saturating_add(pad_in), rows.saturating_add(pad_out), id.value("gap")?.unwrap_or(0));
    let [next_from, next_to] =
        [rows.saturating_mul(from), columns.saturating_mul(to)].map(|len| len.saturating_add(gap));
    let spec =
        Spec::new(rows, columns).with_batch(batch).with_row_strides(from, to).with_batch_strides(next_from, next_to);
    let reference = Transpose::new(rows, columns).with_batch(batch).with_row_strides(from, to);
    let reference = reference.with_batch_strides(next_from, next_to);

    let plan = match setup.kernel() {
        Some(name) => Plan::with_variant(queue, &spec, name)?,
        None if id.has("in-place") => Plan::new_in_place(queue, &spec)?,
        None => Plan::new(queue, &spec)?,
    };
    let cuda = match (setup.stream()?, setup.kernel()) {
        (None, _) => None,
        (Some(_), _) if in_place => return Err(id.invalid("nothing is transposed in place through CUDA")),
        (Some(stream), Some(name)) => Some((CudaPlan::with_variant::<T>(stream, name), stream)),
        (Some(stream), None) => Some((CudaPlan::new::<T>(stream)?, stream)),
    };
    let (input_len, output_len) = (plan.input_len(), plan.output_len());
    setup.require_room::<T>(&[input_len, output_len])?;
    let values = match classic {
        true => random::uniform(setup.seed_for(0), input_len, T::nearest(0.0)..T::nearest(10.0)),
        false => random::bits(setup.seed_for(0), input_len),
    };
    let data = Data::new(setup, values, output_len)?;
    let timed_runs = if classic { 100 } else { 1 };
    Ok(Box::new(Transposition { plan, cuda, spec, reference, extent, data, timed_runs }))
}

/// Holds unpadded matrices against the reference a block at a time: on all cores, with no second array of gigabytes.
fn matches_in_blocks<T: Element>(input: &[T], actual: &[T], [_, rows, columns]: [usize; 3]) -> bool {
    const BLOCK: usize = 1 << 16;
    let area = rows * columns;
    if area <= BLOCK {
        let chunk = BLOCK / area * area;
        return parts::all(input.len().div_ceil(chunk), &|part| {
            let [input, actual] = [input, actual].map(|values| parts::nth(values, chunk, part));
            let mut expected = input.to_vec();
            let reference = Transpose::new(rows, columns).with_batch(input.len() / area);
            reference.apply(input, &mut expected).is_ok() && same_bits(actual, &expected)
        });
    }
    let width = columns.min(BLOCK.isqrt().max(BLOCK / rows));
    let (height, across) = (BLOCK / width, columns.div_ceil(width));
    let blocks = rows.div_ceil(height) * across;
    parts::all(input.len() / area * blocks, &|part| {
        let ([input, actual], block) =
            ([input, actual].map(|values| parts::nth(values, area, part / blocks)), part % blocks);
        let (row, column) = (block / across * height, block % across * width);
        let (height, width) = (height.min(rows - row), width.min(columns - column));
        let mut expected = vec![T::default(); height * width];
        let reference = Transpose::new(height, width).with_row_strides(columns, height);
        let bytes = bytemuck::cast_slice::<T, u8>;
        reference.apply(&input[row * columns + column..], &mut expected).is_ok()
            && (expected.chunks(height).zip(actual[column * rows + row..].chunks(rows)))
                .all(|(expected, actual)| bytes(expected) == bytes(&actual[..height]))
    })
}

impl<T: Element + Scalar> Trial for Transposition<T> {
    fn variant(&self) -> &'static str {
        let through_cuda = self.cuda.as_ref().and_then(|(plan, stream)| plan.variant(*stream, &self.spec).ok());
        through_cuda.unwrap_or(self.plan.variant())
    }

    fn fallbacks(&self) -> Vec<Fallback> {
        let through_cuda = self.cuda.as_ref().and_then(|(plan, stream)| plan.fallbacks(*stream, &self.spec).ok());
        through_cuda.unwrap_or(self.plan.fallbacks())
    }

    fn operands(&mut self) -> Vec<&mut dyn Audit> {
        self.data.operands()
    }

    fn run(&mut self) -> Result<Duration> {
        let Some((plan, stream)) = &self.cuda else { return run_plan!(self.plan, self.data) };
        let [input, output] = self.data.addresses();
        // SAFETY: the operands were made for the spec, and are borrowed until the work is done.
        card::run(*stream, || unsafe { plan.launch(*stream, &self.spec, input, output) })
    }

    fn verify(&self) -> Result<f64> {
        let (input, actual) = (self.data.input.initial(), self.data.result());
        let [batch, rows, columns] = self.extent;
        let dense = !input.is_empty() && [input.len(), actual.len()] == [batch * rows * columns; 2];
        if dense && matches_in_blocks(input, actual, self.extent) {
            return Ok(0.0);
        }
        // Padding is compared too: it must still hold what it started with.
        let mut expected = if self.data.output.is_some() { guard::poisoned(actual.len()) } else { input.to_vec() };
        self.reference.apply(input, &mut expected)?;
        let comparison = match dense {
            true => compare_shaped(actual, &expected, &Shape::new(&[batch, columns, rows]), Tolerance::bitwise()),
            false => compare(actual, &expected, Tolerance::bitwise()),
        };
        Ok(passing(comparison)?.max_absolute_error())
    }

    fn timed_runs(&self) -> usize {
        self.timed_runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_element_anywhere_fails_the_comparison_in_blocks() {
        for extent @ [batch, rows, columns] in [[5000, 3, 5], [2, 300, 301], [1, 40_000, 3], [1, 3, 40_000]] {
            let input = random::bits::<u32>(1, batch * rows * columns);
            let mut actual = input.clone();
            Transpose::new(rows, columns).with_batch(batch).apply(&input, &mut actual).unwrap();
            assert!(matches_in_blocks(&input, &actual, extent));
            for index in [0, actual.len() / 3, actual.len() - 1] {
                actual[index] ^= 1;
                assert!(!matches_in_blocks(&input, &actual, extent), "{extent:?} at {index}");
                actual[index] ^= 1;
            }
        }
    }
}
