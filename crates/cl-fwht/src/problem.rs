//! A [`Spec`] that has been checked against an element type.

use cl_core::{Error, Limits, Result};

use crate::element::Format;
use crate::layout::{Layout, Piece};
use crate::{MAX_LENGTH, Spec};

#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub format: Format,
    pub whole: Piece,
    pub input: Layout,
    pub output: Layout,
    pub power_bits: u32,
}

impl Problem {
    pub(crate) fn new(spec: &Spec, format: Format) -> Result<Self> {
        let &Spec { length, batch } = spec;
        if length > MAX_LENGTH || !length.max(1).is_power_of_two() {
            return Err(Error::invalid(format!("the length must be a power of two up to 2^30, not {length}")));
        }
        let layout = Layout::new("input", length, batch, None, None)?;
        let whole = Piece::whole(if length == 0 { 0 } else { batch }, 1);
        Ok(Self { format, whole, input: layout, output: layout, power_bits: length.max(1).ilog2() })
    }

    pub(crate) fn length(&self) -> usize {
        self.output.length.max(1)
    }

    pub(crate) fn columns(&self) -> usize {
        self.whole.columns.end.max(1)
    }

    /// Whether each transform's values lie side by side.
    pub(crate) fn is_along_rows(&self) -> bool {
        self.input.step == 1 && self.output.step == 1
    }

    /// Pieces have a multiple of this many columns: four, so that they hold whole vectors, wherever that is possible.
    pub(crate) fn column_unit(&self, limits: &Limits) -> usize {
        let bytes = 4 * self.length() as u64 * self.format.widened().bytes() as u64;
        let fits = bytes <= limits.max_allocation.min(limits.global_memory / 4);
        if fits && self.columns().is_multiple_of(4) { 4 } else { 1 }
    }
}
