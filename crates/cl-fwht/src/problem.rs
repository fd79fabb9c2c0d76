//! A [`Spec`] that has been checked against an element type.

use cl_core::host::{Region, require_len};
use cl_core::{Error, Limits, Result};

use crate::element::Format;
use crate::factor::{first_stray, packed_signs};
use crate::layout::{self, Piece};
use crate::length::check_length;
use crate::{Factor, Order, Scale, Spec};

#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub format: Format,
    pub whole: Piece,
    pub input: Region,
    pub output: Region,
    /// The matrix to multiply by, so already transposed where the transform is.
    pub factor: Factor,
    /// The length is the factor's order times two to this power.
    pub power_bits: u32,
    pub order: Order,
    pub scale: f64,
    /// Whether the matrix is transposed, as in an inverse or an adjoint. The signs then multiply the output.
    pub transposed: bool,
    /// A bit a position, set for minus; empty without signs.
    pub signs: Vec<u32>,
}

impl Problem {
    pub(crate) fn new(spec: &Spec, format: Format) -> Result<Self> {
        let &Spec { length, input_length, batch, columns, order, .. } = spec;
        let transposed = spec.is_transposed();
        let factor = factor(spec)?;
        if input_length > length {
            return Err(Error::invalid(format!(
                "the input's length {input_length} is above the transform's {length}, and inputs are never cropped"
            )));
        }
        check_order(spec)?;
        Ok(Self {
            format,
            whole: Piece::whole(if length == 0 { 0 } else { batch }, columns.unwrap_or(1)),
            input: layout::operand("input", input_length, batch, columns, spec.input_stride)?,
            output: layout::operand("output", length, batch, columns, spec.output_stride)?,
            power_bits: (length / factor.order()).max(1).ilog2(),
            factor: if transposed { factor.transposed() } else { factor },
            order,
            scale: scale(spec, format)?,
            transposed,
            signs: spec.signs.as_deref().map_or(Ok(Vec::new()), |signs| pack_signs(signs, length))?,
        })
    }

    pub(crate) fn length(&self) -> usize {
        self.output.rows.max(1)
    }

    pub(crate) fn columns(&self) -> usize {
        self.whole.columns.end.max(1)
    }

    pub(crate) fn elements(&self) -> usize {
        self.output.rows * self.whole.columns.end * self.whole.transforms.end
    }

    /// Whether each transform's values lie side by side.
    pub(crate) fn is_along_rows(&self) -> bool {
        self.input.row_stride == 1 && self.output.row_stride == 1
    }

    /// Pieces have a multiple of this many columns: four, so that they hold whole vectors, wherever that is possible.
    pub(crate) fn column_unit(&self, limits: &Limits) -> usize {
        let bytes = 4 * self.length() as u64 * self.format.widened().bytes() as u64;
        let fits = bytes <= limits.max_allocation.min(limits.global_memory / 4);
        if fits && self.columns().is_multiple_of(4) { 4 } else { 1 }
    }

    /// Fails if an input of `len` elements is too short, or goes on past the gap after its last row.
    pub(crate) fn check_reads_all_of(&self, len: usize) -> Result<()> {
        let read = self.input.span().end;
        if len > self.input.plane_stride * self.whole.transforms.end {
            return Err(Error::invalid(format!(
                "the input has {len} elements, but the spec describes {read}: set its length and batch to match"
            )));
        }
        require_len("the input", len, read)
    }

    pub(crate) fn check_in_place(&self) -> Result<()> {
        self.check_in_place_for(self.whole.transforms.end)
    }

    /// The same for a batch of another size.
    pub(crate) fn check_in_place_for(&self, batch: usize) -> Result<()> {
        let (input, output) = (self.input, self.output);
        if input.row_stride != output.row_stride || (batch > 1 && input.plane_stride != output.plane_stride) {
            return Err(Error::invalid(
                "in place, every input row must start where its output row does: set equal strides, or use a \
                 separate output",
            ));
        }
        Ok(())
    }
}

fn factor(spec: &Spec) -> Result<Factor> {
    let Some(factor) = &spec.factor else { return Factor::for_length(spec.length) };
    let (length, order) = (spec.length, factor.order());
    check_length(length)?;
    if length == 0 || (length.is_multiple_of(order) && (length / order).is_power_of_two()) {
        return Ok(factor.clone());
    }
    let above = order * length.div_ceil(order).next_power_of_two();
    let nearest = if above == order { format!("is {above}") } else { format!("are {} and {above}", above / 2) };
    Err(Error::invalid(format!(
        "length {length} is not the factor's order, {order}, times a power of two: the nearest such {nearest}"
    )))
}

fn check_order(spec: &Spec) -> Result<()> {
    let name = match spec.order {
        Order::Natural => return Ok(()),
        Order::Sequency => "sequency",
        Order::Dyadic => "dyadic",
    };
    if !spec.length.max(1).is_power_of_two() {
        let length = spec.length;
        return Err(Error::invalid(format!(
            "{name} order is defined for a power of two only, not for length {length}"
        )));
    }
    if spec.factor.as_ref().is_some_and(|factor| !factor.is_identity()) {
        return Err(Error::invalid(format!("{name} order is defined for Sylvester's matrix only, not with a factor")));
    }
    Ok(())
}

fn scale(spec: &Spec, format: Format) -> Result<f64> {
    if format == Format::I32 && (spec.inverse || spec.scale != Scale::None) {
        let what = if spec.inverse { "an inverse divides by the length" } else { "a scale is a float" };
        return Err(Error::invalid(format!("{what}, so i32 may not hold the result exactly: use a float type")));
    }
    match (spec.scale, spec.inverse) {
        (Scale::By(0.0), false) => return Ok(0.0),
        (Scale::By(0.0), true) => return Err(Error::invalid("a transform that is scaled by 0 has no inverse")),
        _ => {}
    }
    let scale = spec.multiplier();
    // A device may flush subnormal numbers to zero.
    let (normal, name) =
        if format == Format::F64 { (scale.is_normal(), "f64") } else { ((scale as f32).is_normal(), "f32") };
    if !normal {
        return Err(Error::invalid(format!(
            "the result would be scaled by {scale:e}, which is outside {name}'s range"
        )));
    }
    Ok(scale)
}

fn pack_signs(signs: &[i8], length: usize) -> Result<Vec<u32>> {
    if signs.len() != length {
        return Err(Error::invalid(format!("a transform of length {length} needs as many signs, not {}", signs.len())));
    }
    if let Some(index) = first_stray(signs) {
        return Err(Error::invalid(format!("sign {index} is {}, not 1 or -1", signs[index])));
    }
    Ok(signs.chunks(32).map(|signs| packed_signs(signs) as u32).collect())
}
