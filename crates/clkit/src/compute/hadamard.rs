//! Which Walsh-Hadamard transforms to apply to an array of any rank.

use cl_fwht::{Factor, Order, Scale, Spec};
use cl_npy::{Dtype, Shape, with_real_type};

use super::operand::Form;
use super::{Error, Operand, Result};

/// Walsh-Hadamard transforms along some of an array's axes.
///
/// Each axis is transformed in turn, with all the other settings. So a scale applies once an axis, and 16-bit values
/// are rounded once an axis.
#[derive(Debug, Clone, PartialEq)]
#[must_use]
pub struct Hadamard {
    axes: Vec<isize>,
    block: Option<usize>,
    order: Order,
    scale: Scale,
    inverse: bool,
    adjoint: bool,
    signs: Option<Vec<i8>>,
    factor: Option<Factor>,
}

/// The transforms along one axis of a contiguous array, which they see with the shape `(outer, length, inner)`.
#[derive(Debug, Clone)]
pub struct Step {
    /// One of the transforms.
    pub spec: Spec,
    /// The product of the axes before this one, and of its blocks.
    pub outer: usize,
    /// The product of the axes after it.
    pub inner: usize,
}

impl Step {
    /// All the transforms. The two parts of a complex number are transformed alike, as two columns.
    pub(super) fn into_spec(self, dtype: Dtype) -> Spec {
        self.spec.with_batch(self.outer).with_columns(self.inner * (dtype.size() / dtype.part().size()))
    }
}

impl Hadamard {
    /// Unscaled transforms in natural order. The axes count from 0, or from the end if negative. There is at least one,
    /// and none repeats.
    pub fn along(axes: Vec<isize>) -> Self {
        let (order, scale) = (Order::Natural, Scale::None);
        Self { axes, block: None, order, scale, inverse: false, adjoint: false, signs: None, factor: None }
    }

    /// Transforms each run of `block` values along an axis by itself. The other settings then describe one block.
    pub fn with_block(self, block: usize) -> Self {
        Self { block: Some(block), ..self }
    }

    /// As [`Spec::with_order`].
    pub fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// As [`Spec::with_scale`].
    pub fn with_scale(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    /// As [`Spec::with_inverse`].
    pub fn with_inverse(self, inverse: bool) -> Self {
        Self { inverse, ..self }
    }

    /// As [`Spec::with_adjoint`].
    pub fn with_adjoint(self, adjoint: bool) -> Self {
        Self { adjoint, ..self }
    }

    /// As [`Spec::with_signs`].
    pub fn with_signs(self, signs: &[i8]) -> Self {
        Self { signs: Some(signs.to_vec()), ..self }
    }

    /// As [`Spec::with_factor`].
    pub fn with_factor(self, factor: Factor) -> Self {
        Self { factor: Some(factor), ..self }
    }

    /// The shape once each axis has its [padded length](padded_length).
    pub fn padded_shape(&self, shape: &[usize]) -> Result<Vec<usize>> {
        let mut padded = shape.to_vec();
        let order = self.factor.as_ref().map_or(1, Factor::order);
        for axis in self.axes_in(shape)? {
            padded[axis] = padded_length(shape[axis], self.block, order);
        }
        Ok(padded)
    }

    /// Fails unless an array of this type and shape has the axes, and lengths that can be transformed. It needs no device.
    pub fn check(&self, dtype: Dtype, shape: &[usize]) -> Result<()> {
        self.specs(Form::measured(dtype, shape)?.0)?;
        // A plan checks the length against a factor that was given.
        match (&self.factor, self.block) {
            (Some(_), _) => {}
            (None, Some(block)) => {
                _ = Factor::for_length(block).map_err(|error| Error::invalid(format!("the block: {error}")))?
            }
            (None, None) => {
                for axis in self.axes_in(shape)? {
                    Factor::for_length(shape[axis])
                        .map_err(|error| Error::Length { axis, reason: error.to_string() })?;
                }
            }
        }
        Ok(())
    }

    /// What to run in turn on an array of this shape.
    pub fn steps(&self, shape: &[usize]) -> Result<Vec<Step>> {
        Form::measured(Dtype::U8, shape)?;
        let along = |axis: usize| {
            let (length, blocks) = self.blocks_along(axis, shape[axis])?;
            let (before, inner) = (shape[..axis].iter().product::<usize>(), shape[axis + 1..].iter().product());
            Ok(Step { spec: self.spec(length), outer: before * blocks, inner })
        };
        self.axes_in(shape)?.into_iter().map(along).collect()
    }

    pub(super) fn specs(&self, Form { dtype, shape }: Form<'_>) -> Result<Vec<Spec>> {
        check_type(dtype)?;
        Ok(self.steps(shape)?.into_iter().map(|step| step.into_spec(dtype)).collect())
    }

    /// The input's length, if the output differs only in being longer along the one axis, which has no blocks.
    pub(super) fn padding(&self, input: &[usize], output: &[usize]) -> Option<usize> {
        if input == output || input.len() != output.len() || self.block.is_some() {
            return None;
        }
        let [axis] = *self.axes_in(input).ok()? else { return None };
        let is_alike = input[..axis] == output[..axis] && input[axis + 1..] == output[axis + 1..];
        (is_alike && input[axis] < output[axis]).then_some(input[axis])
    }

    fn spec(&self, length: usize) -> Spec {
        let mut spec = Spec::new(length)
            .with_order(self.order)
            .with_scale(self.scale)
            .with_inverse(self.inverse)
            .with_adjoint(self.adjoint);
        if let Some(signs) = &self.signs {
            spec = spec.with_signs(signs);
        }
        if let Some(factor) = &self.factor {
            spec = spec.with_factor(factor.clone());
        }
        spec
    }

    /// The length of one transform along an axis, and how many of them the axis holds.
    fn blocks_along(&self, axis: usize, length: usize) -> Result<(usize, usize)> {
        match self.block {
            None => Ok((length, 1)),
            Some(0) => Err(Error::invalid("a block has at least one value")),
            Some(block) if length.is_multiple_of(block) => Ok((block, length / block)),
            Some(block) => {
                Err(Error::Length { axis, reason: format!("length {length} is no multiple of the block, {block}") })
            }
        }
    }

    fn axes_in(&self, shape: &[usize]) -> Result<Vec<usize>> {
        let mut axes = Vec::new();
        for &given in &self.axes {
            let axis = if given < 0 { shape.len().checked_add_signed(given) } else { given.try_into().ok() };
            let no_axis = || Error::NoAxis { axis: given, shape: shape.to_vec() };
            let axis = axis.filter(|&axis| axis < shape.len()).ok_or_else(no_axis)?;
            if axes.contains(&axis) {
                return Err(Error::invalid(format!("axis {axis} is given twice")));
            }
            axes.push(axis);
        }
        if axes.is_empty() { Err(Error::invalid("a transform needs at least one axis")) } else { Ok(axes) }
    }
}

/// A length made up to whole blocks or, without blocks, to a power of two times the order of the factor.
pub fn padded_length(length: usize, block: Option<usize>, order: usize) -> usize {
    let longer = match (length, block) {
        (0, _) => None,
        (_, Some(block)) => length.checked_next_multiple_of(block),
        (_, None) => length.div_ceil(order).checked_next_power_of_two().and_then(|power| power.checked_mul(order)),
    };
    longer.unwrap_or(length)
}

pub(super) fn check_type(dtype: Dtype) -> Result<()> {
    if matches!(dtype.part(), Dtype::F16 | Dtype::Bf16 | Dtype::F32 | Dtype::F64 | Dtype::I32) {
        return Ok(());
    }
    Err(Error::Type(format!(
        "the array holds {dtype}, and the transform takes f16, bf16, f32, f64, i32 or complex numbers: convert it with \
         NumPy's astype"
    )))
}

/// The signs in a host vector of 1 and -1, of any real type.
pub fn signs_from(vector: Operand<'_>) -> Result<Vec<i8>> {
    let signs = units(vector, "the signs")?;
    match vector.shape() {
        [_] => Ok(signs),
        shape => Err(Error::invalid(format!("the signs must be a vector, not of shape {}", Shape(shape)))),
    }
}

/// The factor in a square host matrix of 1 and -1, of any real type.
pub fn factor_from(matrix: Operand<'_>) -> Result<Factor> {
    let entries = units(matrix, "the factor")?;
    match matrix.shape() {
        &[rows, columns] if rows == columns => Ok(Factor::new(rows, &entries)?),
        shape => Err(Error::invalid(format!("the factor must be a square matrix, not of shape {}", Shape(shape)))),
    }
}

/// Elements that must each be 1 or -1. `what` names the array in a message.
fn units(array: Operand<'_>, what: &str) -> Result<Vec<i8>> {
    with_real_type!(array.dtype(),
        T => units_of(array.host_values::<T>()?, what),
        _ => Err(Error::Type(format!("{what} must hold real numbers that are 1 or -1, not {}", array.dtype()))),
    )
}

fn units_of<T: cl_verify::Scalar>(values: &[T], what: &str) -> Result<Vec<i8>> {
    // Neither loop stops early, so that both become vector code.
    let units: Vec<i8> =
        values.iter().map(|value| i8::from(value.as_f64() == 1.0) - i8::from(value.as_f64() == -1.0)).collect();
    let has_strays = units.iter().fold(false, |any, &unit| any | (unit == 0));
    match has_strays.then(|| units.iter().position(|&unit| unit == 0)).flatten() {
        None => Ok(units),
        Some(index) => {
            let value = values[index].as_f64();
            Err(Error::invalid(format!("in {what}, element {index} is {value}, and each must be 1 or -1")))
        }
    }
}
