use std::ops::Range;

use crate::{Error, Result};

/// Which elements of a slice are meant: a run, a rectangle of rows, or several such planes. All counts are elements.
///
/// ```text
///  offset
///  v
///  # # # . . # # # . . . . . . # # # . . # # #     two planes of two rows
///  |width|
///  |row_stride|
///  |------- plane_stride ------|
/// ```
///
/// Rows and planes follow each other without overlapping, or [`Staging`](super::Staging) refuses the region. Sizes that
/// overflow saturate, so that no slice is long enough for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Region {
    /// The position of the first element.
    pub offset: usize,
    /// Elements in a row.
    pub width: usize,
    /// Rows in a plane.
    pub rows: usize,
    /// From the start of one row to the start of the next.
    pub row_stride: usize,
    /// The number of planes.
    pub planes: usize,
    /// From the start of one plane to the start of the next.
    pub plane_stride: usize,
}

impl Region {
    /// `len` neighbouring elements from `offset`.
    pub fn contiguous(offset: usize, len: usize) -> Self {
        Self { offset, width: len, rows: 1, row_stride: len, planes: 1, plane_stride: len }
    }

    /// That run `rows` times, `stride` apart.
    #[must_use]
    pub fn with_rows(self, rows: usize, stride: usize) -> Self {
        Self { rows, row_stride: stride, ..self }.with_planes(self.planes, rows.saturating_mul(stride))
    }

    /// Those rows `planes` times, `stride` apart.
    #[must_use]
    pub fn with_planes(self, planes: usize, stride: usize) -> Self {
        Self { planes, plane_stride: stride, ..self }
    }

    /// Its planes, its rows and its width.
    pub fn extent(&self) -> [usize; 3] {
        [self.planes, self.rows, self.width]
    }

    /// The part with that [extent](Self::extent) which begins at a plane, a row and a column. It is not held against
    /// the region's own extent. An empty part begins where the region does.
    ///
    /// ```
    /// use cl_core::host::Region;
    ///
    /// let four_rows_of_ten = Region::contiguous(0, 10).with_rows(4, 10);
    /// assert_eq!(four_rows_of_ten.part([0, 1, 5], [1, 2, 3]).span(), 15..28);
    /// ```
    #[must_use]
    pub fn part(&self, [plane, row, column]: [usize; 3], extent: [usize; 3]) -> Self {
        let steps = [plane.saturating_mul(self.plane_stride), row.saturating_mul(self.row_stride), column];
        let offset =
            if extent.contains(&0) { self.offset } else { steps.into_iter().fold(self.offset, usize::saturating_add) };
        let [planes, rows, width] = extent;
        Self { offset, width, rows, planes, ..*self }
    }

    /// Elements in the region, without the gaps.
    pub(super) fn len(&self) -> usize {
        self.width.saturating_mul(self.rows).saturating_mul(self.planes)
    }

    /// From the first element to the last, gaps included.
    pub fn span(&self) -> Range<usize> {
        self.offset..self.offset.saturating_add(covered(self.planes, self.plane_stride, self.plane_span()))
    }

    /// The elements from a plane's first to its last, gaps included.
    pub fn plane_span(&self) -> usize {
        covered(self.rows, self.row_stride, self.width)
    }

    /// The same shape from position zero, without gaps.
    #[must_use]
    pub fn packed(&self) -> Self {
        let plane = Self::contiguous(0, self.width).with_rows(self.rows, self.width);
        plane.with_planes(self.planes, plane.plane_stride)
    }

    pub(super) fn check(&self, slice_len: usize) -> Result<()> {
        let rows_overlap = self.rows > 1 && self.row_stride < self.width;
        let planes_overlap = self.planes > 1 && self.plane_stride < self.plane_span();
        if rows_overlap || planes_overlap {
            return Err(Error::invalid(format!("the strides overlap in {self:?}")));
        }
        super::require_len("the host slice", slice_len, self.span().end)
    }

    /// A checked region counted in bytes, with rows that touch joined into one.
    pub(super) fn in_bytes(&self, size: usize) -> Self {
        let joined = if self.span().len() == self.len() {
            Self::contiguous(self.offset, self.len())
        } else if self.plane_span() == self.width * self.rows {
            Self::contiguous(self.offset, self.plane_span()).with_rows(self.planes, self.plane_stride)
        } else {
            *self
        };
        Self::contiguous(joined.offset * size, joined.width * size)
            .with_rows(joined.rows, joined.row_stride.saturating_mul(size))
            .with_planes(joined.planes, joined.plane_stride.saturating_mul(size))
    }

    /// Where the element at `index` of the packed order lies in the slice.
    pub(super) fn position(&self, index: usize) -> usize {
        let row = index / self.width;
        self.offset + row / self.rows * self.plane_stride + row % self.rows * self.row_stride + index % self.width
    }

    /// The runs of the slice that hold a range of the packed order.
    pub(super) fn runs(&self, mut packed: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        std::iter::from_fn(move || {
            if packed.is_empty() {
                return None;
            }
            let start = self.position(packed.start);
            let len = packed.len().min(self.width - packed.start % self.width);
            packed.start += len;
            Some(start..start + len)
        })
    }
}

/// The distance that `count` items cover when each is `len` long and they start `stride` apart.
fn covered(count: usize, stride: usize, len: usize) -> usize {
    if count == 0 || len == 0 { 0 } else { (count - 1).saturating_mul(stride).saturating_add(len) }
}
