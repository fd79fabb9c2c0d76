//! The Walsh-Hadamard transform as plain loops.

use std::ops::{Add, Mul, Sub};

use crate::error::require;
use crate::shape::span;
use crate::{Error, Scalar, convert};

/// The order of a Walsh-Hadamard transform's coefficients.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Sylvester's: entry `(i, j)` of the matrix is -1 where `i & j` has an odd number of ones.
    #[default]
    Natural,
    /// Walsh's: row `i` changes sign `i` times.
    Sequency,
    /// Paley's: natural order with the bits of the index reversed.
    Dyadic,
}

/// What the forward transform of length `n` is multiplied by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Scale {
    /// 1.
    #[default]
    None,
    /// `1 / √n`, which preserves the norm.
    Orthonormal,
    /// `1 / n`.
    Length,
    /// The given number.
    By(f64),
}

/// A Walsh-Hadamard transform: `y = scale * P * H * D * x`, where `D` holds the signs and `P` is the order.
///
/// ```
/// use cl_verify::reference::{Hadamard, Order, Scale};
///
/// let walsh = Hadamard::new(8).with_order(Order::Sequency).with_scale(Scale::Length);
/// let spectrum = walsh.apply(&[19, -1, 11, -9, -7, 13, -15, 5])?;
/// assert_eq!(spectrum, [2.0, 3.0, 0.0, 4.0, 0.0, 0.0, 10.0, 0.0]);
/// assert_eq!(walsh.with_inverse(true).apply(&spectrum)?[..2], [19.0, -1.0]);
/// # Ok::<(), cl_verify::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Hadamard {
    length: usize,
    batch: usize,
    row_stride: Option<usize>,
    columns: Option<usize>,
    order: Order,
    scale: Scale,
    inverse: bool,
    signs: Option<Vec<f64>>,
    factor: Vec<f64>,
}

impl Hadamard {
    /// One forward transform of `length` values, in natural order and unscaled.
    pub fn new(length: usize) -> Self {
        Self {
            length,
            batch: 1,
            row_stride: None,
            columns: None,
            order: Order::Natural,
            scale: Scale::None,
            inverse: false,
            signs: None,
            factor: vec![1.0],
        }
    }

    /// Transforms `batch` rows or, [along columns](Self::with_columns), `batch` matrices that follow each other.
    pub fn with_batch(self, batch: usize) -> Self {
        Self { batch, ..self }
    }

    /// Sets the elements from the start of one row of the matrix to the start of the next.
    pub fn with_row_stride(self, stride: usize) -> Self {
        Self { row_stride: Some(stride), ..self }
    }

    /// Transforms each column of a row-major matrix that has `length` rows and `columns` columns.
    pub fn with_columns(self, columns: usize) -> Self {
        Self { columns: Some(columns), ..self }
    }

    /// Sets the order of the coefficients. All but the natural one need a power of two and no factor.
    pub fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Sets the scale of the forward transform.
    pub fn with_scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// Multiplies the forward transform's input, and so the inverse's output, by `length` values of 1 or -1.
    pub fn with_signs<T: Scalar>(self, signs: &[T]) -> Self {
        Self { signs: Some(convert(signs)), ..self }
    }

    /// Uses `H = F ⊗ H(2^k)` for a length of `m * 2^k`, where `factor` is the row-major `m` by `m` matrix `F` of 1 and
    /// -1. Element `a * 2^k + b` belongs to row `a` of `F`.
    ///
    /// The inverse uses the transpose of `F`, which undoes it if it passes [`check_hadamard_matrix`].
    pub fn with_factor<T: Scalar>(self, factor: &[T]) -> Self {
        Self { factor: convert(factor), ..self }
    }

    /// Whether to undo the forward transform that the other settings describe.
    pub fn with_inverse(self, inverse: bool) -> Self {
        Self { inverse, ..self }
    }

    /// Transforms `input` in `f64`. The output has the same layout, with any padding copied over.
    ///
    /// # Errors
    ///
    /// If the settings contradict each other, or `input` is too short or has elements beyond the last row's stride.
    pub fn apply<T: Scalar>(&self, input: &[T]) -> Result<Vec<f64>, Error> {
        self.apply_f64(convert(input))
    }

    /// Transforms integers exactly, in the layout of [`apply`](Self::apply). Casting the output with `as i32` gives
    /// what wrapping 32-bit arithmetic would.
    ///
    /// # Errors
    ///
    /// As [`apply`](Self::apply); for a scale or an inverse, which leave the integers; and if a result overflows.
    pub fn apply_exact<T: Copy + Into<i64>>(&self, input: &[T]) -> Result<Vec<i64>, Error> {
        self.apply_i128(input.iter().map(|&value| i128::from(value.into())).collect())
    }

    fn apply_f64(&self, mut data: Vec<f64>) -> Result<Vec<f64>, Error> {
        let n = self.length as f64;
        let (multiplier, divisor) = match (self.scale, self.inverse) {
            (Scale::None, false) | (Scale::Length, true) => (1.0, 1.0),
            (Scale::None, true) | (Scale::Length, false) => (1.0, n),
            (Scale::Orthonormal, _) => (1.0, n.sqrt()),
            (Scale::By(factor), false) => (factor, 1.0),
            (Scale::By(factor), true) => (1.0, factor * n),
        };
        require!(
            multiplier.is_finite() && divisor.is_finite() && (divisor != 0.0 || self.length == 0),
            "the scale {:?} is not finite or cannot be undone",
            self.scale
        );
        self.transform_all(&mut data, |value| value * multiplier / divisor)?;
        Ok(data)
    }

    fn apply_i128(&self, mut data: Vec<i128>) -> Result<Vec<i64>, Error> {
        require!(self.scale == Scale::None && !self.inverse, "an exact transform has no scale and no inverse");
        self.transform_all(&mut data, |value| value)?;
        data.into_iter().enumerate().map(|(index, value)| value.try_into().or(Err(Error::Overflow { index }))).collect()
    }

    fn transform_all<T: Ring>(&self, data: &mut [T], scale: impl Fn(T) -> T) -> Result<(), Error> {
        let Self { length, batch, .. } = *self;
        let (rows, columns) = self.columns.map_or((batch, length), |columns| (batch.saturating_mul(length), columns));
        let (stride, len) = (self.row_stride.unwrap_or(columns), data.len());
        let needed = span("the input", rows, columns, stride)?;
        require!(
            (needed..=rows.saturating_mul(stride)).contains(&len),
            "the input has {len} elements, but {rows} rows of {columns} with stride {stride} take {needed}"
        );
        if needed == 0 {
            return Ok(());
        }
        self.check_settings()?;
        let (side_by_side, pitch, step) =
            self.columns.map_or((1, stride, 1), |columns| (columns, length * stride, stride));
        for start in (0..batch).flat_map(|index| (0..side_by_side).map(move |column| index * pitch + column)) {
            let positions = (0..length).map(|element| start + element * step);
            let transformed = self.transform(positions.clone().map(|position| data[position]).collect());
            positions.zip(transformed).for_each(|(position, value)| data[position] = scale(value));
        }
        Ok(())
    }

    fn check_settings(&self) -> Result<(), Error> {
        let (length, m) = (self.length, square_of_signs(&self.factor)?);
        require!(
            length.is_multiple_of(m) && (length / m).is_power_of_two(),
            "the length {length} is not a power of two times the order of the factor, {m}"
        );
        require!(m == 1 || self.order == Order::Natural, "{:?} order is not defined with a factor", self.order);
        if let Some(signs) = &self.signs {
            require!(signs.len() == length, "there are {} signs for a length of {length}", signs.len());
            only_signs("the signs", signs)?;
        }
        Ok(())
    }

    fn transform<T: Ring>(&self, mut vector: Vec<T>) -> Vec<T> {
        if self.inverse {
            let mut natural = vector.clone();
            vector.into_iter().enumerate().for_each(|(index, value)| natural[self.natural_index(index)] = value);
            vector = self.multiply(natural);
            self.apply_signs(&mut vector);
            vector
        } else {
            self.apply_signs(&mut vector);
            let natural = self.multiply(vector);
            (0..self.length).map(|index| natural[self.natural_index(index)]).collect()
        }
    }

    fn apply_signs<T: Ring>(&self, vector: &mut [T]) {
        for (value, &sign) in vector.iter_mut().zip(self.signs.iter().flatten()) {
            *value = *value * T::from(sign as i8);
        }
    }

    /// `H * vector` in natural order, with the transpose of `H` for an inverse.
    fn multiply<T: Ring>(&self, mut vector: Vec<T>) -> Vec<T> {
        let m = self.factor.len().isqrt();
        let block = self.length / m;
        for half in (0..block.ilog2()).map(|stage| 1 << stage) {
            for pair in vector.chunks_mut(2 * half) {
                let (low, high) = pair.split_at_mut(half);
                for (low, high) in low.iter_mut().zip(high) {
                    (*low, *high) = (*low + *high, *low - *high);
                }
            }
        }
        if self.factor == [1.0] {
            return vector;
        }
        let mut product = Vec::with_capacity(self.length);
        let mut entries = Vec::with_capacity(m);
        for row in 0..m {
            let (first, step) = if self.inverse { (row, m) } else { (row * m, 1) };
            entries.clear();
            entries.extend(self.factor[first..].iter().step_by(step).take(m).map(|&entry| T::from(entry as i8)));
            if block >= SUMS_AT_ONCE {
                push_weighted_sums::<T, SUMS_AT_ONCE>(&entries, &vector, &mut product);
            } else {
                push_weighted_sums::<T, 1>(&entries, &vector, &mut product);
            }
        }
        product
    }

    /// Where the coefficient at `index` of the chosen order lies in natural order.
    fn natural_index(&self, index: usize) -> usize {
        let reversed = |index: usize| index.reverse_bits().unbounded_shr(usize::BITS - self.length.ilog2());
        match self.order {
            Order::Natural => index,
            Order::Sequency => reversed(index ^ (index >> 1)),
            Order::Dyadic => reversed(index),
        }
    }
}

/// So many sums stay in a processor's registers, which makes a large factor several times as quick to apply.
const SUMS_AT_ONCE: usize = 16;

/// Appends the sum of the rows of `matrix`, each times its weight. It takes `N` columns at a time.
fn push_weighted_sums<T: Ring, const N: usize>(weights: &[T], matrix: &[T], output: &mut Vec<T>) {
    let width = matrix.len() / weights.len();
    for first in (0..width).step_by(N) {
        let mut sums = [T::from(0); N];
        for (&weight, row) in weights.iter().zip(matrix.chunks_exact(width)) {
            sums.iter_mut().zip(&row[first..first + N]).for_each(|(sum, &term)| *sum = *sum + weight * term);
        }
        output.extend(sums);
    }
}

trait Ring: Copy + From<i8> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}
impl Ring for f64 {}
impl Ring for i128 {}

/// Checks that a row-major matrix is square, holds only 1 and -1, and has orthogonal rows. Returns its order.
///
/// ```
/// use cl_verify::reference::check_hadamard_matrix;
///
/// assert_eq!(check_hadamard_matrix(&[1, 1, 1, -1]), Ok(2));
/// assert!(check_hadamard_matrix(&[1, 1, -1, -1]).is_err());
/// ```
///
/// # Errors
///
/// Names the entry or the two rows at fault.
pub fn check_hadamard_matrix<T: Scalar>(matrix: &[T]) -> Result<usize, Error> {
    check_orthogonal(&convert(matrix))
}

fn check_orthogonal(matrix: &[f64]) -> Result<usize, Error> {
    let order = square_of_signs(matrix)?;
    for (i, a) in matrix.chunks(order).enumerate() {
        for (j, b) in matrix.chunks(order).enumerate().skip(i + 1) {
            let agreements = a.iter().zip(b).filter(|(a, b)| a == b).count();
            require!(2 * agreements == order, "rows {i} and {j} of the matrix are not orthogonal");
        }
    }
    Ok(order)
}

/// The order of a square matrix of 1 and -1.
fn square_of_signs(matrix: &[f64]) -> Result<usize, Error> {
    let order = matrix.len().isqrt();
    require!(order > 0 && order * order == matrix.len(), "{} entries are not a square matrix", matrix.len());
    only_signs("the matrix", matrix)?;
    Ok(order)
}

fn only_signs(name: &str, values: &[f64]) -> Result<(), Error> {
    for (index, value) in values.iter().enumerate() {
        require!(value.abs() == 1.0, "entry {index} of {name} is {value}, not 1 or -1");
    }
    Ok(())
}
