//! A hint, and the causes that it can name.

use std::fmt;

/// A likely cause of a failure, which the data bears out. `Display` gives it as a sentence.
///
/// ```
/// use cl_verify::{Cause, Tolerance, compare};
///
/// let comparison = compare(&[8.0f32, -16.0, 24.0, 4.0], &[1.0, -2.0, 3.0, 0.5], Tolerance::default());
/// assert_eq!(comparison.hints()[0].cause, Cause::Scale { factor: 8.0 });
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hint {
    /// The cause, with its figures.
    pub cause: Cause,
    message: String,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What a [`Hint`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// The result is the reference times a constant: all of it, or the part that is wrong.
    Scale {
        /// The constant; -1 for a wrong sign.
        factor: f64,
    },
    /// The result is the transpose of the reference, when that is read as matrices of this size.
    Transposed {
        /// The rows of each of the reference's matrices.
        rows: usize,
        /// Their columns.
        columns: usize,
    },
    /// `actual[i]` is `expected[i - by]`, over all the data, within each row, or away from the borders.
    Shift {
        /// How much too late each value comes; negative if too early.
        by: isize,
    },
    /// Only the end of the data, or of each row, is wrong.
    Tail {
        /// How many elements that end has.
        len: usize,
    },
    /// Only the partial tiles at the edges of a matrix are wrong. Where several sizes fit, this is the largest power
    /// of two among them.
    Tiles {
        /// A tile's height.
        rows: usize,
        /// A tile's width.
        columns: usize,
    },
    /// Elements still hold [poison](crate::guard::poison), zero or some other fill.
    Unwritten {
        /// How many do.
        count: usize,
    },
    /// The right values are there, in another order.
    Reordered,
    /// The wrong elements are the reference plus a constant.
    Offset {
        /// The constant.
        by: f64,
    },
    /// The wrong elements are the reference times one constant, plus another.
    Affine {
        /// What the reference is multiplied by.
        factor: f64,
        /// What is then added.
        offset: f64,
    },
    /// Each row, column, matrix or block is off by a constant of its own.
    Offsets,
    /// Each row, column, matrix or block is off by a factor of its own.
    Factors,
    /// A running sum loses a carry or a term, runs on where it should start again, or runs the wrong way.
    Carry,
    /// The result is some other function of the reference, such as its square or its logarithm.
    Function,
    /// The reference sums to 1 along one axis, and the result along another or not at all.
    Normalisation,
    /// The result and the reference have their zeros in different places.
    Mask,
    /// The result is the reference rounded to a narrower type, or a running total that was rounded at each step.
    Precision {
        /// The significant bits that the values have.
        bits: u32,
    },
    /// The values were rounded another way, such as toward zero.
    Rounding,
    /// Values beyond a limit were replaced by that limit.
    Clamped,
    /// The reference holds a limit or a mask's value, and the result does not.
    Unclamped,
    /// Values below some magnitude became zero.
    Underflow,
    /// The wrong elements were computed as NaN or infinity.
    NotFinite,
    /// The wrong elements were computed from [poison](crate::guard::poison) or from a guarded input's border.
    PoisonRead,
    /// Only signs are wrong.
    Sign,
    /// Integers wrapped around, or were read with the wrong signedness.
    Wrapped {
        /// The width of the type that they wrapped in.
        bits: u32,
    },
    /// The right bits were read as another type, or in another byte order.
    Reinterpreted,
    /// The wrong elements are copies of other elements.
    Repeated,
    /// The data was read or written with another stride.
    Stride,
    /// The errors form a matrix of low rank, as when each sum of a matrix product has a few wrong terms.
    LowRank {
        /// The rank, which is the number of terms that are missing or extra.
        rank: usize,
    },
    /// The wrong elements are all too small, or all too large.
    Bias,
    /// Pairs of elements, or whole rows, have the right length and another direction.
    Rotation,
    /// Only the start of the data is wrong.
    Head {
        /// How many elements that start has.
        len: usize,
    },
    /// Only certain rows are wrong.
    Rows,
    /// Only certain columns are wrong.
    Columns,
    /// Only edges, corners or both ends are wrong.
    Border,
    /// All but the border is wrong.
    Interior,
    /// Only a block, or some whole blocks, are wrong.
    Block,
    /// The wrong elements recur at a fixed distance.
    Period {
        /// The distance between repeats, along a dimension or through the data.
        period: usize,
    },
    /// Only elements on one side of a diagonal are wrong.
    Triangle,
    /// Only a diagonal, or a band of them, is wrong.
    Diagonal,
    /// The wrong elements are just those whose reference lies beyond some value.
    Magnitude,
}

impl Cause {
    /// A stable name: the variant's own in lower case, with hyphens between words, such as `scale` or `low-rank`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Scale { .. } => "scale",
            Self::Transposed { .. } => "transposed",
            Self::Shift { .. } => "shift",
            Self::Tail { .. } => "tail",
            Self::Tiles { .. } => "tiles",
            Self::Unwritten { .. } => "unwritten",
            Self::Reordered => "reordered",
            Self::Offset { .. } => "offset",
            Self::Affine { .. } => "affine",
            Self::Offsets => "offsets",
            Self::Factors => "factors",
            Self::Carry => "carry",
            Self::Function => "function",
            Self::Normalisation => "normalisation",
            Self::Mask => "mask",
            Self::Precision { .. } => "precision",
            Self::Rounding => "rounding",
            Self::Clamped => "clamped",
            Self::Unclamped => "unclamped",
            Self::Underflow => "underflow",
            Self::NotFinite => "not-finite",
            Self::PoisonRead => "poison-read",
            Self::Sign => "sign",
            Self::Wrapped { .. } => "wrapped",
            Self::Reinterpreted => "reinterpreted",
            Self::Repeated => "repeated",
            Self::Stride => "stride",
            Self::LowRank { .. } => "low-rank",
            Self::Bias => "bias",
            Self::Rotation => "rotation",
            Self::Head { .. } => "head",
            Self::Rows => "rows",
            Self::Columns => "columns",
            Self::Border => "border",
            Self::Interior => "interior",
            Self::Block => "block",
            Self::Period { .. } => "period",
            Self::Triangle => "triangle",
            Self::Diagonal => "diagonal",
            Self::Magnitude => "magnitude",
        }
    }

    pub(super) fn because(self, message: impl Into<String>) -> Hint {
        Hint { cause: self, message: message.into() }
    }
}
