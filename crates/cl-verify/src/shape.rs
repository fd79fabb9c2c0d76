//! The dimensions of the data, and the padding of its rows.

use crate::Error;
use crate::error::require;

/// The dimensions of the compared data, outermost first, and any padding between its rows.
///
/// A shape turns positions into coordinates, and lets a comparison recognise faults in rows and tiles.
///
/// ```
/// use cl_verify::{Shape, Tolerance, assert_close_shaped};
///
/// let padded = [1, 2, 3, -1, 4, 5, 6, -1];
/// let shape = Shape::new(&[2, 3]).with_row_strides(4, 3);
/// assert_close_shaped(&padded, &[1, 2, 3, 4, 5, 6], &shape, Tolerance::exact());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shape {
    pub(crate) dimensions: Vec<usize>,
    pub(crate) actual_stride: usize,
    pub(crate) expected_stride: usize,
}

impl Shape {
    /// A row-major array with no padding. A row runs along the last dimension.
    pub fn new(dimensions: &[usize]) -> Self {
        let columns = dimensions.last().copied().unwrap_or(1);
        Self { dimensions: dimensions.to_vec(), actual_stride: columns, expected_stride: columns }
    }

    /// Sets how many elements lie from the start of one row to the start of the next, in each slice.
    ///
    /// The last row's padding may be absent. Padding is not compared:
    /// [`guard::check_padding`](crate::guard::check_padding) shows that it was left alone.
    #[must_use]
    pub fn with_row_strides(self, actual: usize, expected: usize) -> Self {
        Self { actual_stride: actual, expected_stride: expected, ..self }
    }

    pub(crate) fn columns(&self) -> usize {
        self.dimensions.last().copied().unwrap_or(1)
    }

    /// The dimensions other than those of size 1, which say nothing of a layout. There is at least one.
    pub(crate) fn squeezed(&self) -> Vec<usize> {
        let sizes: Vec<_> = self.dimensions.iter().copied().filter(|&size| size != 1).collect();
        if sizes.is_empty() { vec![1] } else { sizes }
    }

    /// The ways to cut an array of two or more dimensions: along each axis, and into all the rows of a batch.
    pub(crate) fn slicings(&self) -> Vec<Slicing> {
        let sizes = self.squeezed();
        let (len, columns) = (sizes.iter().product::<usize>(), sizes[sizes.len() - 1]);
        let along = |axis: usize| Slicing {
            lines: sizes[axis],
            members: len / sizes[axis],
            stride: sizes[axis + 1..].iter().product(),
        };
        let rows = (sizes.len() > 2).then(|| Slicing { lines: len / columns, members: columns, stride: columns });
        (0..sizes.len()).filter(|_| sizes.len() > 1).map(along).chain(rows).collect()
    }

    /// The number of elements, once slices of these lengths are known to hold them.
    pub(crate) fn checked_len(&self, actual: usize, expected: usize) -> Result<usize, Error> {
        let (dimensions, columns) = (&self.dimensions, self.columns());
        let rows = dimensions.iter().rev().skip(1).try_fold(1usize, |rows, &size| rows.checked_mul(size));
        let rows = rows.ok_or_else(|| Error::Invalid(format!("the shape {dimensions:?} is too large")))?;
        for (name, len, stride) in
            [("actual", actual, self.actual_stride), ("expected", expected, self.expected_stride)]
        {
            let least = span(name, rows, columns, stride)?;
            require!(
                (least..=rows.saturating_mul(stride)).contains(&len),
                "{name} has {len} elements, but the shape {dimensions:?} with row stride {stride} takes {least}"
            );
        }
        Ok(rows * columns)
    }

    pub(crate) fn coordinates(&self, mut index: usize) -> Vec<usize> {
        let mut coordinates = self.dimensions.clone();
        for coordinate in coordinates.iter_mut().rev() {
            (index, *coordinate) = (index / *coordinate, index % *coordinate);
        }
        coordinates
    }
}

/// The data cut into lines of equal size: its rows, its columns, or its slices along another axis.
#[derive(Clone, Copy)]
pub(crate) struct Slicing {
    pub lines: usize,
    /// The elements in a line.
    pub members: usize,
    /// The distance from an element to the same one of the next line.
    pub stride: usize,
}

impl Slicing {
    pub(crate) fn whole(len: usize) -> Self {
        Self { lines: 1, members: len, stride: len }
    }

    pub(crate) fn line_of(self, index: usize) -> usize {
        index / self.stride % self.lines
    }

    pub(crate) fn index(self, line: usize, member: usize) -> usize {
        (member / self.stride * self.lines + line) * self.stride + member % self.stride
    }

    /// The indices of up to `most` elements of a line. They are unevenly spaced, lest they fall in with a period.
    pub(crate) fn spread(self, line: usize, most: usize) -> impl Iterator<Item = usize> {
        let step = self.members.div_ceil(most).max(1);
        let members = (0..self.members / step).map(move |pick| pick * step + scatter(pick, step));
        members.map(move |member| self.index(line, member))
    }

    /// What a line is called, where a row has `columns` elements.
    pub(crate) fn noun(self, columns: usize) -> &'static str {
        match self.stride {
            1 => "column",
            stride if stride == columns => "row",
            _ => "slice",
        }
    }
}

/// A number below `bound` that has no pattern in common with `seed`.
pub(crate) fn scatter(seed: usize, bound: usize) -> usize {
    ((u128::from((seed as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)) * bound as u128) >> 64) as usize
}

/// The elements from the start of the first of `count` runs of `width`, `stride` apart, to the end of the last.
pub(crate) fn span(name: &str, count: usize, width: usize, stride: usize) -> Result<usize, Error> {
    if count == 0 || width == 0 {
        return Ok(0);
    }
    require!(stride >= width, "{name} has a stride of {stride}, less than the {width} elements that it must step over");
    let span = (count - 1).checked_mul(stride).and_then(|start| start.checked_add(width));
    span.ok_or_else(|| Error::Invalid(format!("{name} is too large: {count} times a stride of {stride}")))
}
