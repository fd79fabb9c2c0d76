//! Compares two arrays whose types are known only at run time.
//!
//! This is no API: it is what the command and the Python package share, and any release may change it.

use std::fmt;

use cl_npy::{Array, Dtype, with_real_type};
use cl_verify::{Comparison, Shape, Tolerance, compare_shaped};

use crate::compute::{Error, Operand, Result};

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
    /// array that meets a complex one is copied with imaginary parts of zero. The only errors are that this copy does
    /// not fit in memory, and an array on a device.
    pub fn new(actual: Operand<'_>, expected: Operand<'_>, tolerance: Tolerance) -> Result<Self> {
        let is_mixed = is_complex(actual) != is_complex(expected);
        let mismatch = if actual.shape() != expected.shape() {
            let [actual, expected] = [actual, expected].map(|array| cl_npy::Shape(array.shape()));
            Some(format!("the shapes differ: actual is {actual} and expected is {expected}"))
        } else if is_mixed && tolerance.with_nan_equal() == Tolerance::bitwise().with_nan_equal() {
            Some(format!("the types differ: actual is {} and expected is {}", actual.dtype(), expected.dtype()))
        } else {
            None
        };
        if !(is_complex(actual) || is_complex(expected)) {
            return Ok(Self { elements: compare_reals(actual, expected, expected.shape(), tolerance)?, mismatch });
        }

        let shape = [expected.shape(), &[2]].concat();
        let widen = |array| (!is_complex(array)).then(|| with_imaginary_zeros(array)).transpose();
        let (wide_actual, wide_expected) = (widen(actual)?, widen(expected)?);
        let (actual, expected) = (
            wide_actual.as_ref().map_or(actual, Operand::from),
            wide_expected.as_ref().map_or(expected, Operand::from),
        );
        Ok(Self { elements: compare_reals(actual, expected, &shape, tolerance.with_modulus())?, mismatch })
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

fn is_complex(array: Operand<'_>) -> bool {
    array.dtype().part() != array.dtype()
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

fn compare_reals(
    actual: Operand<'_>,
    expected: Operand<'_>,
    shape: &[usize],
    tolerance: Tolerance,
) -> Result<Comparison> {
    let shape = Shape::new(shape);
    with_real_type!(real_type(actual), A => {
        with_real_type!(real_type(expected), E => {
            Ok(compare_shaped(actual.host_values::<A>()?, expected.host_values::<E>()?, &shape, tolerance))
        }, _ => unreachable!("the type is real"))
    }, _ => unreachable!("the type is real"))
}
