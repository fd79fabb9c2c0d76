//! Poison for outputs, so that a missing write shows, and guarded borders, so that a stray one does.
//!
//! ```
//! use cl_verify::guard::Guarded;
//!
//! let mut output = Guarded::<f32>::output(100, 16);
//! let end = output.range().end;
//! // On a device: upload `whole`, run the kernel on `range`, and download into `whole_mut`.
//! output.inner_mut().fill(1.0);
//! assert!(output.check().is_ok());
//!
//! output.whole_mut()[end] = 1.0;
//! assert_eq!(output.check().unwrap_err().first, 100);
//! ```

use std::ops::Range;

pub use crate::error::StrayWrite;
use crate::error::require;
use crate::scalar::{Format, Sealed};
use crate::{Error, Scalar, Value, f8e4m3};

const OUTPUT_FILL: u128 = u128::MAX / 0xFF * 0xA5;
/// Differs from an output's, or a kernel that copied one border to the other would go unseen.
const INPUT_FILL: u128 = u128::MAX / 0xFF * 0x96;

/// The value that marks an element as not yet written: `0xA5` in every byte of an integer, and for a float a
/// signalling NaN, which arithmetic never produces. `f8e4m3` has none, and gets its plain NaN.
pub fn poison<T: Scalar>() -> T {
    T::from_pattern(marker(T::FORMAT, OUTPUT_FILL))
}

/// `len` elements of [`poison`].
pub fn poisoned<T: Scalar>(len: usize) -> Vec<T> {
    vec![poison(); len]
}

pub(crate) fn is_poison(value: Value) -> bool {
    // The shift drops a signed integer's sign extension.
    value.format.name != f8e4m3::FORMAT.name
        && (value.pattern ^ marker(value.format, OUTPUT_FILL)) << (u128::BITS - value.format.bits) == 0
}

/// Which marker a NaN was computed from. Most CPUs keep an operand's payload; many GPUs do not.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Marker {
    Output,
    InputBorder,
}

pub(crate) fn marker_behind(value: Value) -> Option<Marker> {
    let float = value.format.float.as_ref().filter(|_| value.float.is_nan() && value.format.bits > 8)?;
    let payload = (0.5 / float.epsilon) as u128 - 1;
    let carries = |fill: u128| value.pattern & payload == fill & payload;
    if carries(OUTPUT_FILL) { Some(Marker::Output) } else { carries(INPUT_FILL).then_some(Marker::InputBorder) }
}

fn marker(format: &Format, fill: u128) -> u128 {
    let Some(float) = &format.float else { return fill };
    let quiet_bit = (0.5 / float.epsilon) as u128;
    // In fp8 there is no room for two payloads, so an input's marker differs in its sign.
    let payload = if format.bits == 8 && fill == INPUT_FILL { 0x81 } else { fill & (quiet_bit - 1) };
    u128::from((float.steps_from_zero)(f64::INFINITY)) | payload
}

/// Checks that the padding after each row of `columns` elements, `stride` apart, still holds [`poison`].
///
/// Fails with [`Error::StrayWrite`] if not, and with [`Error::Invalid`] if the stride is below the number of columns.
///
/// ```
/// use cl_verify::guard::{check_padding, poisoned};
///
/// let mut matrix = poisoned::<u32>(2 * 4);
/// matrix[..3].fill(7);
/// assert!(check_padding(&matrix, 3, 4).is_ok());
/// assert!(check_padding(&matrix, 2, 4).is_err());
/// assert!(check_padding(&matrix, 4, 3).is_err());
/// ```
pub fn check_padding<T: Scalar>(matrix: &[T], columns: usize, stride: usize) -> Result<(), Error> {
    require!(stride >= columns, "rows of {columns} elements cannot have a stride of {stride}");
    let stride = stride.max(1);
    let padding = matrix.chunks(stride).enumerate().flat_map(|(row, elements)| {
        elements.iter().enumerate().skip(columns).map(move |(column, &value)| ((row * stride + column) as isize, value))
    });
    check_unchanged(padding, poison(), |first| {
        format!("in the padding of row {}, at column {}", first as usize / stride, first as usize % stride)
    })
    .map_err(Error::from)
}

/// Data with a border of marked elements on each side.
#[derive(Clone, Debug)]
pub struct Guarded<T> {
    whole: Vec<T>,
    border: usize,
    marker: T,
}

impl<T: Scalar> Guarded<T> {
    /// `len` elements of [`poison`], with `border` more on each side. Like `vec!`, it panics past `isize::MAX` bytes.
    pub fn output(len: usize, border: usize) -> Self {
        Self::surround(&poisoned(len), border, poison())
    }

    /// A copy of `data` with `border` elements on each side, for an input or for work in place. A float border is NaN,
    /// so reading it spoils the result.
    pub fn input(data: &[T], border: usize) -> Self {
        Self::surround(data, border, T::from_pattern(marker(T::FORMAT, INPUT_FILL)))
    }

    fn surround(data: &[T], border: usize, marker: T) -> Self {
        let side = vec![marker; border];
        Self { whole: [&side, data, &side].concat(), border, marker }
    }

    /// The data and both borders.
    pub fn whole(&self) -> &[T] {
        &self.whole
    }

    /// The data and both borders, to write to.
    pub fn whole_mut(&mut self) -> &mut [T] {
        &mut self.whole
    }

    /// Where the data lies in [`whole`](Self::whole).
    pub fn range(&self) -> Range<usize> {
        self.border..self.whole.len() - self.border
    }

    /// The data alone.
    pub fn inner(&self) -> &[T] {
        &self.whole[self.range()]
    }

    /// The data alone, to write to.
    pub fn inner_mut(&mut self) -> &mut [T] {
        let range = self.range();
        &mut self.whole[range]
    }

    /// Checks that both borders are as they were made, bit for bit.
    pub fn check(&self) -> Result<(), StrayWrite> {
        let Range { start, end } = self.range();
        let borders = (0..start).chain(end..self.whole.len()).map(|at| (at as isize - start as isize, self.whole[at]));
        check_unchanged(borders, self.marker, |first| {
            let side = if first < 0 { "before the start" } else { "past the end" };
            format!("at index {first}, {side} of {} elements", end - start)
        })
    }
}

fn check_unchanged<T: Scalar>(
    guarded: impl Iterator<Item = (isize, T)>,
    marker: T,
    describe: impl FnOnce(isize) -> String,
) -> Result<(), StrayWrite> {
    let mut changed = guarded.filter(|(_, value)| value.to_pattern() != marker.to_pattern());
    let Some((first, value)) = changed.next() else { return Ok(()) };
    Err(StrayWrite { count: 1 + changed.count(), first, value: value.into(), place: describe(first) })
}
