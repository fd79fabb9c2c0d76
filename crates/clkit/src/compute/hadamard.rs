//! Which Walsh-Hadamard transforms to apply to an array of any rank.

use cl_fwht::{Factor, Order, Scale, Spec};
use cl_npy::{Dtype, Shape, with_real_type};

use super::operand::Form;
use super::{Error, Operand, Result};

/// Walsh-Hadamard transforms along some of an array's axes. By default it is one unscaled transform along the last.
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
    signs: Option<Vec<i8>>,
    factor: Option<Factor>,
}

impl Default for Hadamard {
    fn default() -> Self {
        let (order, scale) = (Order::Natural, Scale::None);
        Self { axes: vec![-1], block: None, order, scale, inverse: false, signs: None, factor: None }
    }
}

impl Hadamard {
    /// One unscaled transform along the last axis, in natural order.
    pub fn new() -> Self {
        Self::default()
    }

    /// The axes, from 0, or from the end if negative. There is at least one, and none repeats.
    pub fn with_axes(self, axes: &[isize]) -> Self {
        Self { axes: axes.to_vec(), ..self }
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

    /// As [`Spec::with_signs`].
    pub fn with_signs(self, signs: &[i8]) -> Self {
        Self { signs: Some(signs.to_vec()), ..self }
    }

    /// As [`Spec::with_factor`].
    pub fn with_factor(self, factor: Factor) -> Self {
        Self { factor: Some(factor), ..self }
    }

    /// The shape once each axis is lengthened to whole blocks or, without blocks, to a power of two times the order of
    /// the factor, if there is one.
    pub fn padded_shape(&self, shape: &[usize]) -> Result<Vec<usize>> {
        let mut padded = shape.to_vec();
        let order = self.factor.as_ref().map_or(1, Factor::order);
        for axis in self.axes_in(shape)? {
            let longer = match (shape[axis], self.block) {
                (0, _) => None,
                (length, Some(block)) => length.checked_next_multiple_of(block),
                (length, None) => length.div_ceil(order).checked_next_power_of_two().and_then(|n| n.checked_mul(order)),
            };
            padded[axis] = longer.unwrap_or(shape[axis]);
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

    /// The transform along each axis, in terms of the parts of complex numbers.
    pub(super) fn specs(&self, Form { dtype, shape }: Form<'_>) -> Result<Vec<Spec>> {
        if !matches!(dtype.part(), Dtype::F16 | Dtype::Bf16 | Dtype::F32 | Dtype::F64 | Dtype::I32) {
            return Err(Error::Type(format!(
                "the array holds {dtype}, and the transform takes f16, bf16, f32, f64, i32 or complex numbers: convert \
                 it with NumPy's astype"
            )));
        }
        // The two parts of a complex number are transformed alike, as two columns.
        let parts = dtype.size() / dtype.part().size();
        let along = |axis: usize| {
            let (length, blocks) = self.blocks_along(axis, shape[axis])?;
            let batch = blocks * shape[..axis].iter().product::<usize>();
            let columns = parts * shape[axis + 1..].iter().product::<usize>();
            Ok(self.spec(length).with_batch(batch).with_columns(columns))
        };
        self.axes_in(shape)?.into_iter().map(along).collect()
    }

    fn spec(&self, length: usize) -> Spec {
        let mut spec = Spec::new(length).with_order(self.order).with_scale(self.scale).with_inverse(self.inverse);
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
    let unit = |(index, value): (usize, f64)| match value.abs() == 1.0 {
        true => Ok(value as i8),
        false => Err(Error::invalid(format!("in {what}, element {index} is {value}, and each must be 1 or -1"))),
    };
    with_real_type!(array.dtype(),
        T => array.host_values::<T>()?.iter().map(|&value| cl_verify::Scalar::as_f64(value)).enumerate().map(unit).collect(),
        _ => Err(Error::Type(format!("{what} must hold real numbers that are 1 or -1, not {}", array.dtype()))),
    )
}
