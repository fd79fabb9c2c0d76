//! `clkit compare`: holds one `.npy` array against another, with no device.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use cl_verify::{Comparison, Difference, Shape, Tolerance, Value, compare_shaped};
use serde::Serialize;

use crate::array::{self, Array, Dtype};
use crate::{exit, npy, terminal, with_real_type};

/// Compare an array with a reference, and say why they differ. Needs no OpenCL
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP, allow_negative_numbers = true)]
pub(super) struct Args {
    /// The result to check (.npy)
    actual: PathBuf,
    /// The reference (.npy), of the same shape and any type
    expected: PathBuf,
    /// Allow each element this absolute error
    #[arg(long, value_name = "E", value_parser = bound)]
    abs: Option<f64>,
    /// Allow each element this error relative to its reference, on top of --abs
    #[arg(long, value_name = "E", value_parser = bound)]
    rel: Option<f64>,
    /// Also accept an element that is within N steps of its type
    #[arg(long, value_name = "N")]
    ulps: Option<u32>,
    /// Require a relative L2 error of at most this. Given alone, it sets no bound on single elements
    #[arg(long, value_name = "E", value_parser = bound)]
    l2: Option<f64>,
    /// Require equal values
    #[arg(long, conflicts_with_all = ["abs", "rel", "ulps", "l2"])]
    exact: bool,
    /// Require the same type and the same bits
    #[arg(long, conflicts_with_all = ["abs", "rel", "ulps", "l2", "exact"])]
    bitwise: bool,
    /// Let NaN match NaN
    #[arg(long)]
    nan_equal: bool,
    /// Print JSON, in which an infinite error is null
    #[arg(long)]
    json: bool,
}

const AFTER_HELP: &str = "\
With no tolerance given, integers must be equal, and floats get a bound that suits their type. Complex arrays are
compared part by part, along one more axis of length 2. Arrays of different shapes differ.

Examples:
  clkit compare out.npy reference.npy
  clkit compare out.npy reference.npy --abs 1e-6 --rel 1e-4 --json";

fn bound(text: &str) -> Result<f64> {
    let bound: f64 = text.parse()?;
    ensure!(bound >= 0.0, "a tolerance must be zero or more");
    Ok(bound)
}

impl Args {
    fn tolerance(&self) -> Tolerance {
        let mut tolerance = match self {
            Self { exact: true, .. } => Tolerance::exact(),
            Self { bitwise: true, .. } => Tolerance::bitwise(),
            Self { l2: Some(bound), .. } => Tolerance::relative_l2(*bound),
            Self { ulps: Some(_), .. } => Tolerance::exact(),
            _ => Tolerance::default(),
        };
        tolerance = self.abs.map_or(tolerance, |bound| tolerance.with_absolute(bound));
        tolerance = self.rel.map_or(tolerance, |bound| tolerance.with_relative(bound));
        tolerance = self.ulps.map_or(tolerance, |count| tolerance.with_ulps(count));
        if self.nan_equal { tolerance.with_nan_equal() } else { tolerance }
    }
}

pub(super) fn run(args: Args) -> Result<ExitCode> {
    let (actual, expected) = (npy::read(&args.actual)?, npy::read(&args.expected)?);
    if is_complex(&actual) != is_complex(&expected) {
        let describe = |path: &Path, array: &Array| format!("{} holds {}", path.display(), array.dtype());
        let (actual, expected) = (describe(&args.actual, &actual), describe(&args.expected, &expected));
        bail!("complex values cannot be compared with real ones: {actual} and {expected}");
    }
    let shapes = (actual.shape() != expected.shape()).then(|| {
        let [actual, expected] = [&actual, &expected].map(|array| array::Shape(array.shape()));
        format!("the shapes differ: actual is {actual} and expected is {expected}")
    });
    let comparison = compare(&actual, &expected, args.tolerance());
    let passed = shapes.is_none() && comparison.passed();

    if args.json {
        terminal::print_json(&Report::new(&comparison, passed, shapes))?;
    } else {
        terminal::print(match shapes {
            None => comparison.to_string(),
            Some(shapes) if comparison.error().is_some() => shapes,
            // With as many elements on each side, the values can still show a transpose or a mere reshape.
            Some(shapes) => format!("{shapes}\nread in the shape of expected, {comparison}"),
        })?;
    }
    Ok(exit::verdict(passed))
}

fn is_complex(array: &Array) -> bool {
    array.dtype().part() != array.dtype()
}

fn compare(actual: &Array, expected: &Array, tolerance: Tolerance) -> Comparison {
    let parts: &[usize] = if is_complex(expected) { &[2] } else { &[] };
    let shape = Shape::new(&[expected.shape(), parts].concat());
    let real_type = |array: &Array| if array.dtype() == Dtype::Bool { Dtype::U8 } else { array.dtype().part() };
    with_real_type!(real_type(actual), A => {
        with_real_type!(real_type(expected), E => {
            compare_shaped(actual.values::<A>(), expected.values::<E>(), &shape, tolerance)
        }, _ => unreachable!("the type is real"))
    }, _ => unreachable!("the type is real"))
}

#[derive(Serialize)]
struct Report<'a> {
    passed: bool,
    /// Why the arrays differ as wholes.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    compared: usize,
    mismatches: usize,
    non_finite_mismatches: usize,
    max_abs: f64,
    max_rel: f64,
    max_ulps: Option<u64>,
    relative_l2: f64,
    worst: Option<Element<'a>>,
    hints: Vec<Hint>,
}

#[derive(Serialize)]
struct Element<'a> {
    index: usize,
    coordinates: &'a [usize],
    actual: Number,
    expected: Number,
    ulps: Option<u64>,
}

#[derive(Serialize)]
struct Hint {
    kind: &'static str,
    message: String,
}

/// An element without loss. JSON has no NaN or infinity, so those are text.
#[derive(Serialize)]
#[serde(untagged)]
enum Number {
    Integer(i128),
    Finite(f64),
    Text(String),
}

impl<'a> Report<'a> {
    fn new(comparison: &'a Comparison, passed: bool, shapes: Option<String>) -> Self {
        let hints = comparison.hints().iter().map(|hint| Hint { kind: hint.cause.name(), message: hint.to_string() });
        Self {
            passed,
            error: shapes.or_else(|| comparison.error().map(ToString::to_string)),
            compared: comparison.compared(),
            mismatches: comparison.mismatches(),
            non_finite_mismatches: comparison.non_finite_mismatches(),
            max_abs: comparison.max_absolute_error(),
            max_rel: comparison.max_relative_error(),
            max_ulps: comparison.max_ulps(),
            relative_l2: comparison.relative_l2_error(),
            worst: comparison.worst().map(Element::new),
            hints: hints.collect(),
        }
    }
}

impl<'a> Element<'a> {
    fn new(difference: &'a Difference) -> Self {
        let Difference { index, ref coordinates, actual, expected, ulps, .. } = *difference;
        Self { index, coordinates, actual: Number::new(actual), expected: Number::new(expected), ulps }
    }
}

impl Number {
    fn new(value: Value) -> Self {
        match value.as_i128() {
            Some(integer) => Self::Integer(integer),
            None if value.as_f64().is_finite() => Self::Finite(value.as_f64()),
            None => Self::Text(value.to_string()),
        }
    }
}
