//! How close a result must be.

use std::fmt;

use crate::Scalar;
use crate::figures::Brief;
use crate::scalar::FloatFormat;

/// How far a result may be from its reference.
///
/// An element passes if `|actual - expected| <= absolute + relative * |expected|`, or if it is within the ULPs
/// allowed. A relative L2 bound must hold as well. Under every tolerance an infinity matches only itself, and NaN fails
/// unless [`with_nan_equal`](Self::with_nan_equal) or [`bitwise`](Self::bitwise) asks otherwise. A bound that is
/// negative or NaN fails the comparison.
///
/// ```
/// use cl_verify::{Tolerance, compare};
///
/// let (actual, expected) = ([1e-9f32, 1000.001], [0.0, 1000.0]);
/// assert!(!compare(&actual, &expected, Tolerance::absolute(1e-6)).passed());
/// assert!(!compare(&actual, &expected, Tolerance::relative(1e-5)).passed());
/// assert!(compare(&actual, &expected, Tolerance::absolute(1e-6).with_relative(1e-5)).passed());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Tolerance {
    pub(crate) rule: Rule,
    pub(crate) absolute: f64,
    pub(crate) relative: f64,
    pub(crate) ulps: Option<u32>,
    pub(crate) relative_l2: Option<f64>,
    pub(crate) nan_equal: bool,
    pub(crate) modulus: bool,
}

/// Where the bound on each element comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    /// The tolerance's own fields.
    Bounds,
    /// The types and the size of the data.
    ByType,
    /// What [`Self::ByType`] resolves to: the fields, with a larger absolute part in rows of larger terms.
    ByRow {
        /// The default tolerance of the type that kernels compute in.
        arithmetic: f64,
    },
    /// Nowhere: only the norm is bounded.
    NormOnly,
    Bitwise,
    /// The fields, plus `growth` times the norm of one transform of `length`.
    Butterfly {
        length: usize,
        growth: f64,
        /// The absolute error of a subnormal result.
        underflow: f64,
    },
}

impl Tolerance {
    /// The classic absolute comparator: every element within 0.001.
    pub const CLASSIC_ABSOLUTE: Self = Self::absolute(1e-3);

    /// The classic norm comparator: a relative L2 error of at most 1e-6.
    pub const CLASSIC_RELATIVE_L2: Self = Self::relative_l2(1e-6);

    /// Equal values, whatever their types. `0.0` equals `-0.0`.
    ///
    /// To ask that a narrow result be its `f64` reference correctly rounded, use `ulps(0)`.
    pub const fn exact() -> Self {
        Self {
            rule: Rule::Bounds,
            absolute: 0.0,
            relative: 0.0,
            ulps: None,
            relative_l2: None,
            nan_equal: false,
            modulus: false,
        }
    }

    /// The same type and the same bits. `0.0` differs from `-0.0`, and a NaN matches one with the same payload.
    pub const fn bitwise() -> Self {
        Self { rule: Rule::Bitwise, ..Self::exact() }
    }

    /// `|actual - expected| <= bound` for every element.
    pub const fn absolute(bound: f64) -> Self {
        Self::exact().with_absolute(bound)
    }

    /// `|actual - expected| <= bound * |expected|` for every element, so an expected zero must be met exactly.
    pub const fn relative(bound: f64) -> Self {
        Self::exact().with_relative(bound)
    }

    /// Every element at most `count` steps of its own type from the reference, which for a float is first rounded
    /// to that type and must stay finite.
    ///
    /// Floats of opposite sign never pass; add [`with_absolute`](Self::with_absolute) for results near zero. An
    /// integer's step is 1.
    pub const fn ulps(count: u32) -> Self {
        Self::exact().with_ulps(count)
    }

    /// `‖actual - expected‖₂ <= bound * ‖expected‖₂`. An all-zero reference must be met exactly.
    ///
    /// A norm alone can hide one bad element among millions. [`butterfly`](Self::butterfly), or any other tolerance
    /// followed by [`with_relative_l2`](Self::with_relative_l2), bounds the elements too.
    pub const fn relative_l2(bound: f64) -> Self {
        Self { rule: Rule::NormOnly, ..Self::exact() }.with_relative_l2(bound)
    }

    /// The bound for results of type `T` that are each a sum of `terms` values of one sign, added in any order.
    ///
    /// Let `u` be half the epsilon of the arithmetic, which is `f32` for the narrower types. Each addition errs by at
    /// most `u` times its result, and no partial sum exceeds `Σ|x|`. So the error is at most `terms * u * Σ|x|`, which
    /// leaves one rounding for forming the terms, as in a dot product. The same again with the `u` of `f64` covers the
    /// reference, and a narrow result is rounded once more, to its own type. With terms of one sign `Σ|x|` is the sum
    /// itself, so the bound is relative. Integers are exact.
    ///
    /// This is the worst case, a running total. In a tree a term meets fewer additions: pass the depth plus one.
    pub fn sum<T: Scalar>(terms: usize) -> Self {
        Rounding::of::<T>(terms).map_or(Self::exact(), |rounding| {
            Self::absolute(rounding.underflow).with_relative(rounding.arithmetic + rounding.storage)
        })
    }

    /// As [`sum`](Self::sum), for terms of both signs and of at most `largest` in magnitude.
    ///
    /// Such terms cancel, so the result says nothing of `Σ|x|`, and `terms * largest` stands in for it.
    pub fn signed_sum<T: Scalar>(terms: usize, largest: f64) -> Self {
        Rounding::of::<T>(terms).map_or(Self::exact(), |rounding| {
            Self::absolute(rounding.underflow + rounding.arithmetic * terms as f64 * largest)
                .with_relative(rounding.storage)
        })
    }

    /// The bound for Walsh-Hadamard transforms of `length` with results of type `T`, in any batch, order and scaling.
    ///
    /// Let `u` be as in [`sum`](Self::sum), and `s = log₂(length) + 2`: a rounding for each stage, and two for a scale
    /// factor and its product.
    ///
    /// - **The norm.** A stage is an orthogonal map times √2, so it carries earlier errors along at the same relative
    ///   size and adds at most `u`. The relative L2 error is at most `s * u`.
    /// - **Each element.** An output is a tree of sums over its inputs `x`, so it errs by at most
    ///   `s * u * ‖x‖₁ <= s * u * √length * ‖x‖₂ = s * u * ‖y‖₂`, where `y` is that transform's output. In a batch,
    ///   `‖y‖₂` is at most the norm of the whole reference, and at most `√length` times its largest element; the lesser
    ///   counts.
    ///
    /// Both must hold. Each also allows for an `f64` reference's own rounding, and for one last rounding to a narrow
    /// type. A length with an odd factor `q > 1` is taken to use a dense factor of order `4q`, whose sums add `4q` to
    /// `s`: a generous allowance, though no longer a worst case. Integers are exact.
    ///
    /// ```
    /// use cl_verify::{Tolerance, assert_close, convert, random, reference::Hadamard};
    ///
    /// let expected = Hadamard::new(1024).apply(&random::uniform(7, 1024, 0.0f32..255.0))?;
    /// let actual: Vec<f32> = convert(&expected);
    /// assert_close(&actual, &expected, Tolerance::butterfly::<f32>(1024));
    /// # Ok::<(), cl_verify::Error>(())
    /// ```
    pub fn butterfly<T: Scalar>(length: usize) -> Self {
        let stages = length.max(1).trailing_zeros() as usize;
        let odd = length >> stages;
        let dense_sums = if odd > 1 { odd.saturating_mul(4) } else { 0 };
        Rounding::of::<T>(dense_sums.saturating_add(stages + 2)).map_or(Self::exact(), |rounding| Self {
            rule: Rule::Butterfly { length, growth: rounding.arithmetic, underflow: rounding.underflow },
            relative: rounding.storage,
            relative_l2: Some(rounding.arithmetic + rounding.storage),
            ..Self::exact()
        })
    }

    /// Sets the absolute part of the bound on each element. On the [default](Self::default), it replaces both parts.
    pub const fn with_absolute(self, bound: f64) -> Self {
        Self { absolute: bound, ..self.with_own_bounds() }
    }

    /// Sets the relative part of the bound on each element. On the [default](Self::default), it replaces both parts.
    pub const fn with_relative(self, bound: f64) -> Self {
        Self { relative: bound, ..self.with_own_bounds() }
    }

    /// Also accepts an element that is within `count` ULPs. Where only the norm was bounded, every element must be.
    pub const fn with_ulps(self, count: u32) -> Self {
        let base = if matches!(self.rule, Rule::ByType) { self } else { self.with_own_bounds() };
        Self { ulps: Some(count), ..base }
    }

    /// Also requires a relative L2 error of at most `bound`.
    pub const fn with_relative_l2(self, bound: f64) -> Self {
        Self { relative_l2: Some(bound), ..self }
    }

    /// Lets any NaN match any other, except that [poison](crate::guard::poison) in the result still counts as unwritten.
    pub const fn with_nan_equal(self) -> Self {
        Self { nan_equal: true, ..self }
    }

    /// Reads each two elements as a complex number, real part first, and bounds the modulus of its error by the
    /// modulus of its reference, as NumPy does. It has no effect on [`bitwise`](Self::bitwise).
    ///
    /// Counts and the absolute and relative errors are then those of complex numbers. Positions and ULPs remain those
    /// of parts. A row must hold an even number of elements.
    ///
    /// ```
    /// use cl_verify::{Tolerance, compare};
    ///
    /// let (actual, expected) = ([100.0, 0.01], [100.0, 0.0]);
    /// assert!(!compare(&actual, &expected, Tolerance::relative(1e-3)).passed());
    /// assert!(compare(&actual, &expected, Tolerance::relative(1e-3).with_modulus()).passed());
    /// ```
    pub const fn with_modulus(self) -> Self {
        Self { modulus: !matches!(self.rule, Rule::Bitwise), ..self }
    }

    const fn with_own_bounds(self) -> Self {
        match self.rule {
            Rule::Butterfly { .. } => self,
            _ => Self { rule: Rule::Bounds, ..self },
        }
    }
}

impl Default for Tolerance {
    /// A bound on every element that suits the less precise of the two types; exact if the result is an integer.
    ///
    /// | Type | `f8e5m2` | `f8e4m3` | `f16` | `bf16` | `f32` | `f64` |
    /// |---|---|---|---|---|---|---|
    /// | Relative | 0.25 | 0.125 | 2e-3 | 1.6e-2 | 1e-5 | 1e-12 |
    ///
    /// The absolute part is the same figure or, for fp8, that of `bf16`, times the reference's median nonzero magnitude
    /// where that is below 1, so small data does not pass by being small. In a row whose values lie on both sides of
    /// zero, terms may have cancelled, and the row's own spread counts if it is larger: up to 1 as above, and beyond
    /// that times 1e-5, or 1e-12 for `f64`.
    ///
    /// Elements beyond that bound still pass as the tail of rounding noise, if the relative L2 error is at most half the
    /// absolute part's figure, none is off by more than 12 times that error, and no [hint](crate::Hint) fits them.
    ///
    /// For the types below `f32`, the errors must also not lean one way further than rounding can make them:
    ///
    /// | Mean relative error | `f8e5m2` | `f8e4m3` | `f16` | `bf16` |
    /// |---|---|---|---|---|
    /// | Of all the data | 10.6% | 5.6% | 0.11% | 0.9% |
    /// | Of one row, column or slice | 11.3% | 6.3% | 0.2% | 1.6% |
    ///
    /// These allow for a truncated result and two truncated operands. A lean counts only beyond chance, over at least
    /// 24 elements with 8 different results, of which one is more than a step off.
    ///
    /// Setting the absolute or the relative part replaces all of this.
    fn default() -> Self {
        Self { rule: Rule::ByType, ..Self::exact() }
    }
}

impl fmt::Display for Tolerance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bounds = [("absolute", self.absolute), ("relative", self.relative)].into_iter();
        let bounds = bounds.filter(|part| part.1 != 0.0).map(|(name, bound)| format!("{name} {}", Brief(bound)));
        let bounds = bounds.collect::<Vec<_>>().join(" + ");
        let elements = match (self.rule, self.ulps) {
            (Rule::NormOnly, _) => None,
            (Rule::ByType, None) => Some("the default for the type".to_owned()),
            (Rule::ByType, Some(ulps)) => Some(format!("the default for the type or {ulps} ULP")),
            (Rule::Bitwise, _) => Some("bitwise".to_owned()),
            (Rule::Butterfly { length, .. }, _) => Some(format!("butterflies of length {length}")),
            (_, None) if bounds.is_empty() => Some("exact".to_owned()),
            (_, None) => Some(bounds),
            (_, Some(ulps)) if bounds.is_empty() => Some(format!("{ulps} ULP")),
            (_, Some(ulps)) => Some(format!("{bounds} or {ulps} ULP")),
        };
        let norm = self.relative_l2.map(|bound| format!("relative L2 {}", Brief(bound)));
        let nan = self.nan_equal.then(|| "NaN equal".to_owned());
        let modulus = self.modulus.then(|| "by modulus".to_owned());
        f.write_str(&[elements, modulus, norm, nan].into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

/// What a chain of roundings can add up to, for results of one float type.
struct Rounding {
    /// The relative error of the chain, in the kernel and in an `f64` reference together.
    arithmetic: f64,
    /// The relative error of storing an `f32` result in a narrow type.
    storage: f64,
    /// The absolute error of a subnormal result.
    underflow: f64,
}

impl Rounding {
    fn of<T: Scalar>(roundings: usize) -> Option<Self> {
        let float: &FloatFormat = T::FORMAT.float.as_ref()?;
        let arithmetic_epsilon = float.arithmetic_epsilon();
        Some(Self {
            arithmetic: roundings as f64 * (arithmetic_epsilon + f64::EPSILON) / 2.0,
            storage: if float.is_narrow() { float.epsilon / 2.0 } else { 0.0 },
            underflow: float.min_positive(),
        })
    }
}
