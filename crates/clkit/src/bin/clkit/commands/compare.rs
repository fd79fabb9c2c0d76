//! `clkit compare`: holds one `.npy` array against another, with no device.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use cl_npy::memory;
use cl_npy::{Array, ByteCode, Dtype, Header};
use cl_verify::{Difference, Tolerance, Value};
use clkit::comparison::{ArrayComparison, Fp8, Side};
use serde::Serialize;

use crate::error_plot::ErrorPlot;
use crate::output::{self, Output};
use crate::{exit, npy, terminal};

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
    /// Read the files that hold integers or raw bytes of this type's size as its bits
    #[arg(long, value_name = "TYPE")]
    dtype: Option<Bits>,
    /// Draw where the errors are: an .svg with axes, a legend and the hints, or a .png of the cells alone
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print JSON, in which an infinite error is null
    #[arg(long)]
    json: bool,
}

/// The types that NumPy has no code for.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Bits {
    Bf16,
    #[value(alias = "f8e4m3", alias = "float8_e4m3fn")]
    E4m3,
    #[value(alias = "f8e5m2", alias = "float8_e5m2")]
    E5m2,
}

const AFTER_HELP: &str = "\
With no tolerance given, integers must be equal, and floats get a bound that suits their type. A complex error is \
measured by its modulus, as in NumPy. Arrays of different shapes differ.

Examples, from a checkout:
  cd examples/arrays
  clkit compare rounded.npy image.npy --abs 1e-6 --rel 1e-3 --json
  clkit compare faulty.npy image.npy --plot errors.svg";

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
    args.plot.iter().try_for_each(|plot| output::ensure_apart(plot, [&*args.actual, &args.expected]))?;
    let plot = args.plot.as_deref().map(PlotFile::create).transpose()?;
    let actual = Loaded::read(&args.actual, args.dtype, 0)?;
    let expected = Loaded::read(&args.expected, args.dtype, actual.array.values::<u8>().len() as u64)?;
    ensure!(
        args.dtype.is_none() || actual.has_type(args.dtype) || expected.has_type(args.dtype),
        "--dtype fits neither file: they hold {} and {}",
        actual.side(),
        expected.side()
    );
    let comparison = ArrayComparison::new(actual.side(), expected.side(), args.tolerance())?;

    if args.json {
        terminal::print_json(&Report::new(&comparison))?;
    } else {
        terminal::print(&comparison)?;
    }
    if !comparison.passed() && comparison.error().is_none() && args.dtype.is_none() {
        actual.advice_on_bits().or(expected.advice_on_bits()).into_iter().for_each(terminal::note);
    }
    match plot {
        Some(_) if comparison.elements().error().is_some() => {
            terminal::note("note: nothing was compared, so no plot is drawn")
        }
        Some(file) => file.write(&ErrorPlot::new(comparison.elements()))?,
        None => {}
    }
    Ok(exit::verdict(comparison.passed()))
}

/// A file's array, and the fp8 type that its bytes stand for.
struct Loaded {
    array: Array,
    fp8: Option<Fp8>,
}

impl Loaded {
    /// `held` is the size in bytes of what has been read before.
    fn read(path: &Path, bits: Option<Bits>, held: u64) -> Result<Self> {
        let input = npy::Input::open_with(path, Header::read_with_fp8)?;
        let Header { dtype, byte_code, .. } = input.header;
        let fp8 = match (byte_code, dtype, bits) {
            (Some(ByteCode::E5m2), ..) | (_, Dtype::U8 | Dtype::I8, Some(Bits::E5m2)) => Some(Fp8::E5m2),
            (_, Dtype::U8 | Dtype::I8, Some(Bits::E4m3)) => Some(Fp8::E4m3),
            (Some(ByteCode::Raw), ..) => bail!(
                "{} holds raw bytes, which NumPy writes for several types: pass --dtype e4m3 or --dtype e5m2",
                path.display()
            ),
            _ => None,
        };
        memory::ensure_fits("comparing these arrays", [held.saturating_add(input.header.element_bytes())])?;
        let is_bf16 = bits == Some(Bits::Bf16) && matches!(dtype, Dtype::U16 | Dtype::I16);
        let array = input.read()?;
        Ok(Self { array: if is_bf16 { array.reinterpret(Dtype::Bf16)? } else { array }, fp8 })
    }

    fn has_type(&self, bits: Option<Bits>) -> bool {
        matches!(
            (bits, self.array.dtype(), self.fp8),
            (Some(Bits::Bf16), Dtype::Bf16, _)
                | (Some(Bits::E4m3), _, Some(Fp8::E4m3))
                | (Some(Bits::E5m2), _, Some(Fp8::E5m2))
        )
    }

    /// For integers of the size of a float that NumPy lacks.
    fn advice_on_bits(&self) -> Option<&'static str> {
        match (self.array.dtype(), self.fp8) {
            (Dtype::I16 | Dtype::U16, _) => {
                Some("note: if the 16-bit integers are the bits of bf16, pass --dtype bf16")
            }
            (Dtype::I8 | Dtype::U8, None) => {
                Some("note: if the 8-bit integers are the bits of fp8, pass --dtype e4m3 or --dtype e5m2")
            }
            _ => None,
        }
    }

    fn side(&self) -> Side<'_> {
        Side { array: (&self.array).into(), fp8: self.fp8 }
    }
}

struct PlotFile {
    output: Output,
    is_png: bool,
}

impl PlotFile {
    fn create(path: &Path) -> Result<Self> {
        let is_png = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => true,
            Some("svg") => false,
            _ => bail!("--plot {}: the name must end in .svg or .png", path.display()),
        };
        Ok(Self { output: Output::create(path)?, is_png })
    }

    fn write(mut self, plot: &ErrorPlot) -> Result<()> {
        self.output.fill(|writer| if self.is_png { plot.write_png(writer) } else { plot.write_svg(writer) })?;
        self.output.commit()
    }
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
    fn new(arrays: &'a ArrayComparison) -> Self {
        let comparison = arrays.elements();
        let hints = comparison.hints().iter().map(|hint| Hint { kind: hint.cause.name(), message: hint.to_string() });
        Self {
            passed: arrays.passed(),
            error: arrays.error(),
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
