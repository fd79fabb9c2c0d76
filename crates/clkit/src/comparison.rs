//! Compares two arrays whose types are known only at run time.
//!
//! This is no API: it is what the command and the Python package share, and any release may change it.

use std::fmt;

use cl_npy::{Array, Dtype, with_real_type};
use cl_verify::{Comparison, Shape, Tolerance, compare_shaped, f8e4m3, f8e5m2};

use crate::compute::{Error, Operand, Result};

/// The 8-bit floats, which no kernel here computes with, so that they have no [`Dtype`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fp8 {
    /// [`f8e4m3`].
    E4m3,
    /// [`f8e5m2`].
    E5m2,
}

/// A result or a reference. `Display` gives the type of its elements.
#[derive(Clone, Copy, Debug)]
pub struct Side<'a> {
    /// The elements.
    pub array: Operand<'a>,
    /// The type that they are the bits of, if they are bytes that stand for floats.
    pub fp8: Option<Fp8>,
}

impl fmt::Display for Side<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.fp8 {
            Some(Fp8::E4m3) => f.write_str("f8e4m3"),
            Some(Fp8::E5m2) => f.write_str("f8e5m2"),
            None => self.array.dtype().fmt(f),
        }
    }
}

/// The outcome of [`ArrayComparison::new`]. `Display` gives the whole report.
#[derive(Clone, Debug)]
pub struct ArrayComparison {
    elements: Comparison,
    /// How the arrays differ as wholes, whatever their elements.
    mismatch: Option<String>,
}

impl ArrayComparison {
    /// Compares a result with its reference. The two may be of any types, and differ if their shapes do.
    ///
    /// A complex error is measured by its modulus, as in NumPy, and positions gain a last axis of length 2. A real
    /// array that meets a complex one is copied with imaginary parts of zero. The only errors are that a copy does
    /// not fit in memory, and an array on a device.
    pub fn new(actual: Side<'_>, expected: Side<'_>, tolerance: Tolerance) -> Result<Self> {
        let shape = expected.array.shape();
        let is_mixed = is_complex(actual) != is_complex(expected);
        let mismatch = if actual.array.shape() != shape {
            let [actual, expected] = [actual.array.shape(), shape].map(cl_npy::Shape);
            Some(format!("the shapes differ: actual is {actual} and expected is {expected}"))
        } else if is_mixed && tolerance.with_nan_equal() == Tolerance::bitwise().with_nan_equal() {
            Some(format!("the types differ: actual is {actual} and expected is {expected}"))
        } else {
            None
        };
        if !(is_complex(actual) || is_complex(expected)) {
            return Ok(Self { elements: compare_reals(actual, expected, shape, tolerance)?, mismatch });
        }

        let widen = |side: Side<'_>| (!is_complex(side)).then(|| with_imaginary_zeros(side.array)).transpose();
        let (wide_actual, wide_expected) = (widen(actual)?, widen(expected)?);
        let actual = Side { array: wide_actual.as_ref().map_or(actual.array, Operand::from), ..actual };
        let expected = Side { array: wide_expected.as_ref().map_or(expected.array, Operand::from), ..expected };
        let elements = compare_reals(actual, expected, &[shape, &[2]].concat(), tolerance.with_modulus())?;
        Ok(Self { elements, mismatch })
    }

    /// Whether the shapes agree and the result is within the tolerance.
    pub fn passed(&self) -> bool {
        self.mismatch.is_none() && self.elements.passed()
    }

    /// Why the arrays differ as wholes, or could not be compared.
    pub fn error(&self) -> Option<String> {
        self.mismatch.clone().or_else(|| self.elements.error().map(ToString::to_string))
    }

    /// The comparison of the elements, read in the reference's shape. Only [`passed`](Self::passed) is a verdict.
    pub fn elements(&self) -> &Comparison {
        &self.elements
    }
}

impl fmt::Display for ArrayComparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.mismatch {
            None => self.elements.fmt(f),
            Some(mismatch) if self.elements.error().is_some() => f.write_str(mismatch),
            // With as many elements on each side, the values can still show a transpose or a mere reshape.
            Some(mismatch) => write!(f, "{mismatch}\nread in the shape of expected, {}", self.elements),
        }
    }
}

fn is_complex(side: Side<'_>) -> bool {
    side.array.dtype().part() != side.array.dtype()
}

/// Keeps the array's own type, since no complex type holds every integer.
fn with_imaginary_zeros(real: Operand<'_>) -> Result<Array> {
    let mut pairs = Array::zeroed(real.dtype(), &[real.shape(), &[2]].concat())
        .map_err(|error| Error::OutOfMemory(error.to_string()))?;
    with_real_type!(real_type(real), T => {
        pairs.values_mut::<T>().iter_mut().step_by(2).zip(real.host_values::<T>()?).for_each(|(part, value)| *part = *value);
    }, _ => unreachable!("the type is real"));
    Ok(pairs)
}

fn real_type(array: Operand<'_>) -> Dtype {
    if array.dtype() == Dtype::Bool { Dtype::U8 } else { array.dtype().part() }
}

/// Evaluates an expression with `$values` naming a side's elements, as a slice of their own type.
macro_rules! with_values {
    ($side:expr, $values:ident => $result:expr) => {
        match $side.fp8 {
            Some(Fp8::E4m3) => {
                let $values = &decoded($side.array, f8e4m3::from_bits)?;
                $result
            }
            Some(Fp8::E5m2) => {
                let $values = &decoded($side.array, f8e5m2::from_bits)?;
                $result
            }
            None => with_real_type!(real_type($side.array), T => {
                let $values = $side.array.host_values::<T>()?;
                $result
            }, _ => unreachable!("the type is real")),
        }
    };
}

fn decoded<T>(bytes: Operand<'_>, from_bits: impl Fn(u8) -> T) -> Result<Vec<T>> {
    let (bytes, mut values) = (bytes.host_values::<u8>()?, Vec::new());
    values.try_reserve_exact(bytes.len()).map_err(|error| Error::OutOfMemory(error.to_string()))?;
    values.extend(bytes.iter().copied().map(from_bits));
    Ok(values)
}

fn compare_reals(actual: Side<'_>, expected: Side<'_>, shape: &[usize], tolerance: Tolerance) -> Result<Comparison> {
    let shape = Shape::new(shape);
    with_values!(actual, results => with_values!(expected, references => {
        Ok(compare_shaped(results, references, &shape, tolerance))
    }))
}
