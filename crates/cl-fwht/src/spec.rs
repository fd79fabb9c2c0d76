use std::hash::{Hash, Hasher};
use std::sync::Arc;

use cl_core::Result;

use crate::Factor;

/// The order of the coefficients.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Hadamard's, as in SciPy's `hadamard`: entry (i, j) is -1 where `i & j` has an odd number of bits.
    #[default]
    Natural,
    /// Walsh's, and MATLAB's default: row i changes sign i times. For powers of two only.
    Sequency,
    /// Paley's: the natural order with the bits of the position reversed. For powers of two only.
    Dyadic,
}

/// What the forward transform multiplies its result by, for a length n.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Scale {
    /// 1.
    #[default]
    None,
    /// 1/√n, which preserves energy.
    Orthonormal,
    /// 1/n, as in MATLAB.
    Length,
    /// This number.
    By(f64),
}

/// Which transforms to compute, and where they lie. [`Plan::new`](crate::Plan::new) checks it.
///
/// By default it is one unscaled transform, in natural order. All sizes count elements.
///
/// ```
/// use cl_fwht::{Scale, Spec};
///
/// // Each of the 512 rows of a matrix that is 4096 wide.
/// let rows = Spec::new(4096).with_batch(512).with_scale(Scale::Orthonormal);
/// // Each of its 4096 columns.
/// let columns = Spec::new(512).with_columns(4096);
/// // Three values, and a zero after them.
/// let padded = Spec::new(4).with_input_length(3);
/// ```
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Spec {
    pub(crate) length: usize,
    pub(crate) input_length: usize,
    pub(crate) batch: usize,
    pub(crate) columns: Option<usize>,
    pub(crate) input_stride: Option<usize>,
    pub(crate) output_stride: Option<usize>,
    pub(crate) order: Order,
    pub(crate) scale: Scale,
    pub(crate) inverse: bool,
    pub(crate) adjoint: bool,
    pub(crate) signs: Option<Arc<[i8]>>,
    pub(crate) factor: Option<Factor>,
}

impl Spec {
    /// A transform of `length` values, up to [`MAX_LENGTH`](crate::MAX_LENGTH): a power of two, or one times the order
    /// of a [`Factor`].
    pub fn new(length: usize) -> Self {
        Self {
            length,
            input_length: length,
            batch: 1,
            columns: None,
            input_stride: None,
            output_stride: None,
            order: Order::Natural,
            scale: Scale::None,
            inverse: false,
            adjoint: false,
            signs: None,
            factor: None,
        }
    }

    /// Transforms `batch` rows or, [along columns](Self::with_columns), `batch` matrices that follow each other.
    pub fn with_batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }

    /// Transforms each column of a row-major matrix that has `length` rows and `columns` columns.
    ///
    /// For one axis of an array, the batch is the product of the axes before it, and `columns` of those after it.
    pub fn with_columns(self, columns: usize) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Sets the distance from the start of one row to the start of the next, on each side. By default rows touch. What
    /// lies between the output's rows is left untouched.
    pub fn with_row_strides(self, input: usize, output: usize) -> Self {
        Self { input_stride: Some(input), output_stride: Some(output), ..self }
    }

    /// Pads: each transform reads only `input_length` values, and takes the rest as zeros. It still writes all its
    /// outputs, since a cropped transform cannot be inverted.
    pub fn with_input_length(self, input_length: usize) -> Self {
        Self { input_length, ..self }
    }

    /// Sets the order of the coefficients.
    pub fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Sets the scale. `i32` transforms take none.
    pub fn with_scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Whether to undo the transform that the other settings describe, its order, scale and signs included. `i32`
    /// transforms have no inverse.
    pub fn with_inverse(self, inverse: bool) -> Self {
        Self { inverse, ..self }
    }

    /// Whether to multiply by the transpose of the matrix that the other settings describe, the inverse included. The
    /// scale stays the same. This is the transform that carries a gradient backwards.
    pub fn with_adjoint(self, adjoint: bool) -> Self {
        Self { adjoint, ..self }
    }

    /// Multiplies the input of every transform by `signs`: `length` values, each 1 or -1. Random signs give the
    /// randomised Hadamard transform. The inverse, or the adjoint, multiplies its output by them.
    pub fn with_signs(self, signs: &[i8]) -> Self {
        Self { signs: Some(signs.into()), ..self }
    }

    /// Uses `factor` in place of [`Factor::for_length`]. The length must be its order times a power of two.
    pub fn with_factor(self, factor: Factor) -> Self {
        Self { factor: Some(factor), ..self }
    }

    /// The length of one transform.
    pub fn length(&self) -> usize {
        self.length
    }

    /// The factor that was given, or else [the default](Factor::for_length).
    pub fn factor(&self) -> Result<Factor> {
        self.factor.clone().map_or_else(|| Factor::for_length(self.length), Ok)
    }

    /// Whether it multiplies by the transposed factor, and then by the signs: in an inverse or an adjoint, but not both.
    pub fn is_transposed(&self) -> bool {
        self.inverse != self.adjoint
    }

    /// What the sums are multiplied by, given the scale and whether this is an inverse.
    pub fn multiplier(&self) -> f64 {
        let length = self.length.max(1) as f64;
        match (self.scale, self.inverse) {
            (Scale::None, false) | (Scale::Length, true) => 1.0,
            (Scale::None, true) | (Scale::Length, false) => length.recip(),
            (Scale::Orthonormal, _) => length.sqrt().recip(),
            (Scale::By(scale), false) => scale,
            (Scale::By(scale), true) => (scale * length).recip(),
        }
    }
}

/// Equal specs hash alike. The scale is left out, since a float has no hash, and so is the factor, which can be large.
impl Hash for Spec {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.length, self.batch, self.columns, self.inverse, self.adjoint, &self.signs).hash(state);
    }
}
