//! `fwht/TYPE/BATCHxLENGTH`. Options: `in-place`; `columns=N`, for a batch of matrices that wide; `gap=N` elements
//! after each row; `pad=N` zeros after each input; `order=sequency|dyadic`; `scale=ortho|length`; `inverse`; `signs`;
//! `classic`, for values in [0, 255) and a relative L2 error under 1e-6; `huge`, for values up to 7e37, whose sums
//! overflow an `f32` unless they are scaled; `cuda`; and `host-code`.

use std::time::Duration;

use cl_core::{DeviceKind, Fallback, Queue, bf16, f16};
use cl_fwht::{Factor, HostPlan, Order, Plan, Scale, Spec};
use cl_verify::guard::{check_padding, poison};
use cl_verify::reference::{self, Hadamard};
use cl_verify::{Scalar, Tolerance, compare, random};

use super::fwht_runner::Runner;
use crate::data::Data;
use crate::operand::Audit;
use crate::parts;
use crate::problem::{Problem, Result};
use crate::setup::Setup;
use crate::trial::{Algorithm, Trial, for_element, passing};
use crate::{CaseId, Set, Work, card};

pub(super) const ALGORITHM: Algorithm = Algorithm {
    name: "fwht",
    options: &[
        "in-place",
        "columns",
        "gap",
        "pad",
        "order",
        "scale",
        "inverse",
        "signs",
        "classic",
        "huge",
        "cuda",
        "host-code",
    ],
    cases,
    work: |id| Work::Bytes(2.0 * id.array_bytes() * id.value("columns").ok().flatten().unwrap_or(1.0)),
    prepare: |setup| for_element!(prepare(setup): f16, bf16, f32, f64, i32),
};

const QUICK: &[&str] =
    &["f32/1x1024/classic/in-place", "f32/1001x2/offset=1", "f32/33x4096/gap=3", "f32/1x1048576", "f32/7x8192/host"];

/// What language models ask of a card.
const QUICK_ON_A_CARD: &[&str] = &["bf16/3x11008/signs/scale=ortho/offset=1", "f16/2048x4096/scale=ortho"];

const QUICK_ON_THE_HOST: &[&str] = &[
    "f32/33x4096/gap=3",
    "f32/1x1048576/in-place",
    "bf16/3x11008/signs/scale=ortho/offset=1",
    "f64/3x512/columns=37/inverse",
];

/// Each runs on every variant that suits its shape.
const FULL: &[&str] = &[
    "f32/0x8",
    "f32/8193x1",
    "f32/4097x2/gap=1",
    "f32/2047x4/offset=1",
    "f32/513x16/signs",
    "f32/255x32/gap=4/in-place",
    "f32/65x128/inverse/signs/offset=3",
    "f32/3x4096/pad=4/scale=ortho/huge",
    "f32/3x8192/pad=1001",
    "f32/3x16384/in-place",
    "f32/3x32768/signs/gap=1",
    "f32/2x65536/host/pieces=262144",
    "f32/3x65536/signs/pad=33000/scale=ortho/huge/offset=1",
    "f32/1x4194304/in-place",
    "f32/1025x4096/offset=1",
    "f32/33x256/order=sequency/scale=length",
    "f32/2x262144/order=dyadic/inverse/signs/in-place",
    "f32/3x512/columns=37/gap=2",
    "f32/2x256/columns=260/order=sequency",
    "f32/1001x12/scale=ortho/huge",
    "f32/5x14336/inverse/signs/offset=1",
    "f32/3x11008/in-place",
    "f32/2x160/columns=20",
    "f32/2x25600/signs/pad=1001/scale=ortho/huge",
    "f16/3x13824/inverse/signs/scale=ortho/gap=1",
    "bf16/3x28672/signs/pad=64/scale=ortho/huge",
    "bf16/2x29568/in-place",
    "bf16/37x1000/offset=1",
    "bf16/1x4864/columns=24/signs",
    "f64/5x1088/inverse",
    "f16/5x4096/scale=ortho/offset=1",
    "bf16/65x128/signs",
    "bf16/1x262144/in-place",
    "f64/3x8192/scale=ortho/gap=1",
    "i32/9x2048/signs/offset=1",
    // Too many rows for each to be spread as widely as one.
    "bf16/40x11008/scale=ortho/huge",
    "f32/40x5120/signs/scale=ortho/huge",
    "f16/40x8192",
];

const SANITIZE: &[&str] = &[
    "f32/3x1024/signs/offset=1/in-place",
    "f32/1x16384/in-place",
    "f32/1x64/columns=5/order=sequency/pad=3/inverse/signs",
    "f16/3x96/in-place",
    "f32/9x12/signs/gap=1/in-place",
    "f32/1x1088/signs/offset=1/in-place",
    "f64/1x128/columns=4/gap=4",
    "f32/1x2048/scale=ortho/huge",
    "f32/2x48/scale=ortho/huge",
];

const GPU_BENCH: &[&str] = &[
    "f32/16777216x16",
    "f32/2097152x128",
    "f32/65536x4096",
    "f32/8192x32768",
    "f32/18724x14336",
    "f16/2097152x128",
    "f16/65536x4096",
    "bf16/65536x4096",
    "f16/8192x32768",
    "f16/18724x14336",
    "f32/1x268435456",
    "bf16/55188x4864",
    "bf16/29959x8960",
    "bf16/24385x11008",
    "bf16/19418x13824",
    "bf16/14169x18944",
    "bf16/10485x25600",
    "bf16/9078x29568",
    "bf16/52428x5120",
    "bf16/9362x28672",
    "f32/24385x11008",
    "f32/22369621x12",
];

const CPU_BENCH: &[&str] =
    &["f32/16384x4096", "f32/16384x4096/in-place", "f32/1x67108864", "f32/1x67108864/in-place", "f32/1524x11008"];

fn cases(set: Set, queue: &Queue) -> Vec<String> {
    let listed = |ids: &[&str]| ids.iter().map(|id| format!("fwht/{id}")).collect::<Vec<_>>();
    let on_every_kernel = |ids| {
        let with_kernels = |id: String| variants(&id, queue).into_iter().map(move |name| format!("{id}/kernel={name}"));
        listed(ids).into_iter().flat_map(with_kernels).collect::<Vec<_>>()
    };
    let through_cuda = |ids: &[String]| card::twins(ids, queue, |_| true);
    match set {
        Set::Quick => {
            [listed(QUICK), through_cuda(&listed(&[QUICK, QUICK_ON_A_CARD].concat())), host_code_cases(set)].concat()
        }
        Set::Full => {
            let forced = on_every_kernel(FULL);
            let twins = through_cuda(&[listed(FULL), forced.clone()].concat());
            [forced, twins, host_code_cases(set)].concat()
        }
        Set::Sanitize => {
            // A simulator is slow at imitating tensor cores, so that kernel gets one case.
            let mut usual = on_every_kernel(SANITIZE);
            usual.retain(|id| !id.ends_with("tensor"));
            let mut large_factor = on_every_kernel(&["f32/1x544/scale=ortho/huge"]);
            large_factor.retain(|id| id.ends_with("spread-tensor") || id.ends_with("tables"));
            let mut folded = on_every_kernel(&["f32/1x32768", "f32/1x12288/signs"]);
            folded.retain(|id| id.contains("=folded"));
            [usual, large_factor, folded].concat()
        }
        Set::Bench if queue.limits().kind != DeviceKind::Gpu => listed(CPU_BENCH),
        Set::Bench => listed(GPU_BENCH),
    }
}

/// The cases of a set that need no device.
pub(crate) fn host_code_cases(set: Set) -> Vec<String> {
    let on_the_host = |id: &&str| format!("fwht/{id}/host-code");
    let with_kernels =
        |id: String| HostPlan::<f32>::variants().into_iter().map(move |name| format!("{id}/kernel={name}"));
    match set {
        Set::Quick => QUICK_ON_THE_HOST.iter().map(on_the_host).collect(),
        Set::Full => FULL.iter().filter(|id| !id.contains("/host")).map(on_the_host).flat_map(with_kernels).collect(),
        Set::Sanitize | Set::Bench => Vec::new(),
    }
}

fn variants(id: &str, queue: &Queue) -> Vec<&'static str> {
    let id: CaseId = id.parse().expect("listed ids are well formed");
    let spec = Request::of(&id, 0).expect("listed ids are valid").spec;
    match id.element() {
        "f16" | "bf16" => Plan::<f16>::variants(queue, &spec),
        "i32" => Plan::<i32>::variants(queue, &spec),
        "f64" if queue.limits().f64 => Plan::<f64>::variants(queue, &spec),
        // Without f64 its cases are still listed, to be reported as unsupported.
        _ => Plan::<f32>::variants(queue, &spec),
    }
}

/// One side of a transform, as a matrix.
#[derive(Clone, Copy)]
struct Side {
    length: usize,
    columns: Option<usize>,
    stride: usize,
}

impl Side {
    fn width(&self) -> usize {
        self.columns.unwrap_or(self.length)
    }

    /// The elements from the first of `batch` transforms to the last, or `usize::MAX` if they are more.
    fn len(&self, batch: usize) -> usize {
        let rows = batch.saturating_mul(if self.columns.is_some() { self.length } else { 1 });
        if rows == 0 || self.width() == 0 {
            0
        } else {
            (rows - 1).saturating_mul(self.stride).saturating_add(self.width())
        }
    }

    /// The values of a transform, counting those along columns matrix by matrix.
    fn vector<'a, T: Copy>(&self, data: &'a [T], number: usize) -> impl Iterator<Item = T> + use<'a, T> {
        let (start, step) = match self.columns {
            Some(columns) => (number / columns * self.length * self.stride + number % columns, self.stride),
            None => (number * self.stride, 1),
        };
        (0..self.length).map(move |position| data[start + position * step])
    }
}

/// What an id asks for, as the library and the reference each take it.
struct Request {
    spec: Spec,
    reference: Hadamard,
    batch: usize,
    vectors: usize,
    input: Side,
    output: Side,
}

impl Request {
    fn of(id: &CaseId, seed: u64) -> Result<Self> {
        let [batch, length] = id.dimensions(["BATCH", "LENGTH"])?;
        let (columns, gap) = (id.value::<usize>("columns")?, id.value("gap")?.unwrap_or(0));
        let input_length = length.checked_sub(id.value("pad")?.unwrap_or(0));
        let input_length = input_length.ok_or_else(|| id.invalid("the padding exceeds the length"))?;
        let side = |length: usize| Side { length, columns, stride: columns.unwrap_or(length).saturating_add(gap) };
        let (input, output) = (side(input_length), side(length));
        let order = match id.text_of("order") {
            None => (Order::Natural, reference::Order::Natural),
            Some("sequency") => (Order::Sequency, reference::Order::Sequency),
            Some("dyadic") => (Order::Dyadic, reference::Order::Dyadic),
            Some(_) => return Err(id.invalid("the order must be sequency or dyadic")),
        };
        let scale = match id.text_of("scale") {
            None => (Scale::None, reference::Scale::None),
            Some("ortho") => (Scale::Orthonormal, reference::Scale::Orthonormal),
            Some("length") => (Scale::Length, reference::Scale::Length),
            Some(_) => return Err(id.invalid("the scale must be ortho or length")),
        };

        let mut spec = Spec::new(length).with_batch(batch).with_order(order.0).with_scale(scale.0);
        spec = spec.with_input_length(input_length).with_row_strides(input.stride, output.stride);
        spec = columns.into_iter().fold(spec, Spec::with_columns);
        let factor = Factor::for_length(length)?;
        let mut reference = Hadamard::new(length).with_factor(factor.entries()).with_order(order.1).with_scale(scale.1);
        if id.has("inverse") {
            (spec, reference) = (spec.with_inverse(true), reference.with_inverse(true));
        }
        if id.has("signs") {
            let signs = random::signs::<i8>(seed, length);
            (spec, reference) = (spec.with_signs(&signs), reference.with_signs(&signs));
        }
        Ok(Self { spec, reference, batch, vectors: batch.saturating_mul(columns.unwrap_or(1)), input, output })
    }
}

struct Transform<T> {
    runner: Runner<T>,
    request: Request,
    data: Data<T>,
    tolerance: Tolerance,
}

fn prepare<T: cl_fwht::Scalar + Scalar>(setup: &Setup) -> Result<Box<dyn Trial>> {
    let id = setup.id;
    let request = Request::of(id, setup.seed_for(1))?;
    let (spec, in_place) = (&request.spec, id.has("in-place"));
    if in_place && id.has("pad") {
        return Err(id.invalid("a padded case cannot be in place"));
    }
    let runner = Runner::new(setup, spec, request.batch)?;
    let [input_len, output_len] = [request.input, request.output].map(|side| side.len(request.batch));
    setup.require_room::<T>(&[input_len, if in_place { 0 } else { output_len }])?;

    // The outputs grow as the root of the length, and must stay within the range of f16.
    let largest = match T::NAME {
        "f16" | "i32" if id.has("huge") => return Err(id.invalid("f16 and i32 hold no huge values")),
        "f16" => (4096.0 / (request.output.length as f64).sqrt()).min(4.0),
        _ if id.has("huge") => 7e37,
        _ => 4.0,
    };
    let (low, high, tolerance) = match id.has("classic") {
        true => (0.0, 255.0, Tolerance::CLASSIC_RELATIVE_L2),
        false => (-largest, largest, Tolerance::butterfly::<T>(request.output.length)),
    };
    let mut values = random::uniform(setup.seed_for(0), input_len, T::nearest(low)..T::nearest(high));
    if request.input.stride > request.input.width() {
        values.chunks_mut(request.input.stride).for_each(|row| {
            row.iter_mut().skip(request.input.width()).for_each(|gap| *gap = poison());
        });
    }
    let data = Data::new(setup, values, output_len)?;
    Ok(Box::new(Transform { runner, request, data, tolerance }))
}

impl<T: cl_fwht::Scalar + Scalar> Trial for Transform<T> {
    fn variant(&self) -> &'static str {
        self.runner.variant()
    }

    fn fallbacks(&self) -> Vec<Fallback> {
        self.runner.fallbacks()
    }

    fn operands(&mut self) -> Vec<&mut dyn Audit> {
        self.data.operands()
    }

    fn run(&mut self) -> Result<Duration> {
        self.runner.run(&mut self.data)
    }

    fn verify(&self) -> Result<f64> {
        let Request { reference, vectors, input: from, output: to, .. } = &self.request;
        let (input, actual) = (self.data.input.initial(), self.data.result());
        if to.stride > to.width() {
            check_padding(actual, to.width(), to.stride).map_err(Problem::wrong)?;
        }
        let is_plain = to.length.is_power_of_two() && *reference == Hadamard::new(to.length);
        if is_plain && to.length > 1 << 22 && input.len() == to.length && actual.len() == to.length {
            return verify_as_a_square(input, actual, self.tolerance);
        }
        // Each part copies the reference and its factor, so with a large factor, parts are larger too.
        let part_len = if to.length.is_power_of_two() { 1usize << 16 } else { 1 << 19 };
        let at_once = part_len.div_ceil(to.length.max(1));
        parts::worst(vectors.div_ceil(at_once), &|part| {
            let first = part * at_once;
            let numbers = first..(first + at_once).min(*vectors);
            let padded = |number| from.vector(input, number).chain(std::iter::repeat(T::default())).take(to.length);
            let inputs: Vec<T> = numbers.clone().flat_map(padded).collect();
            let expected = reference.clone().with_batch(numbers.len()).apply(&inputs)?;
            let results: Vec<T> = numbers.flat_map(|number| to.vector(actual, number)).collect();
            error_of(&results, &expected, self.tolerance, format_args!("from transform {first} on"))
        })
    }
}

/// Checks one long transform on all cores: folded into a matrix, it is a transform of the rows and then the columns.
fn verify_as_a_square<T: Scalar>(input: &[T], actual: &[T], tolerance: Tolerance) -> Result<f64> {
    let width = 1 << (input.len().ilog2() / 2);
    let rows = parts::each(input.len() / width, &|row| Ok(Hadamard::new(width).apply(parts::nth(input, width, row))?))?;
    parts::worst(width, &|column| {
        let expected = Hadamard::new(rows.len()).apply(&rows.iter().map(|row| row[column]).collect::<Vec<_>>())?;
        let results: Vec<T> = actual[column..].iter().step_by(width).copied().collect();
        error_of(&results, &expected, tolerance, format_args!("among elements {column} + {width} i"))
    })
}

/// The relative L2 error of a part, if it passes.
fn error_of<T: Scalar>(actual: &[T], expected: &[f64], tolerance: Tolerance, part: std::fmt::Arguments) -> Result<f64> {
    let comparison = passing(compare(actual, expected, tolerance));
    comparison
        .map(|passed| passed.relative_l2_error())
        .map_err(|problem| Problem::wrong(format_args!("{part}: {problem}")))
}
