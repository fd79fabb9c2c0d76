//! Where the mismatches lie, at a bounded resolution.

use std::fmt;

use crate::Shape;
use crate::index_set::Places;
use crate::scan::Scan;

/// The most cells along a side of a matrix. A vector may have the square of this.
const SIDE: usize = 512;
/// The most characters down and across the text.
const TEXT_ROWS: usize = 12;
const TEXT_COLUMNS: usize = 64;
/// A last dimension up to this size holds a pixel's channels or a number's parts, and is no row.
const MOST_CHANNELS: usize = 4;

/// A grid over the compared data that says how much of each cell is wrong. `Display` draws it in a few lines of text.
///
/// The data is seen as one matrix: rows run along the last dimension, and the matrices of a batch lie one under another.
/// Dimensions of size 1 are ignored, and with three or more, a last one of up to 4 joins the one before. A cell's
/// height and width are powers of two, so that cells line up with a kernel's tiles.
///
/// ```
/// use cl_verify::{Shape, Tolerance, compare_shaped};
///
/// let comparison = compare_shaped(&[1, 2, 3, 9], &[1, 2, 3, 4], &Shape::new(&[2, 2]), Tolerance::exact());
/// let map = comparison.map().unwrap();
/// assert_eq!((map.grid_size(), map.cell_size()), ((2, 2), (1, 1)));
/// assert_eq!(map.cells()[3].largest_error, 5.0);
/// ```
#[derive(Clone)]
pub struct ErrorMap {
    extent: (usize, usize),
    cell_size: (usize, usize),
    cells: Vec<MapCell>,
}

/// One cell of an [`ErrorMap`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MapCell {
    /// How many of its elements are wrong.
    pub mismatches: usize,
    /// The largest absolute error among those; infinite for a NaN or an infinity.
    pub largest_error: f64,
}

impl ErrorMap {
    pub(crate) fn new(scan: &Scan, shape: &Shape) -> Self {
        let columns = match shape.squeezed()[..] {
            [_, .., pixels, channels] if channels <= MOST_CHANNELS => pixels * channels,
            ref sizes => sizes[sizes.len() - 1],
        };
        let rows = scan.actual.len / columns;
        let cell_size = (side_for(rows, SIDE), side_for(columns, if rows == 1 { SIDE * SIDE } else { SIDE }));
        let mut map = Self { extent: (rows, columns), cell_size, cells: Vec::new() };
        let (down, across) = map.grid_size();
        map.cells.resize(down * across, MapCell::default());

        let (mut places, row_shift, column_shift) = (Places::new(columns), cell_size.0.ilog2(), cell_size.1.ilog2());
        scan.visit_wrong(|index, actual, expected| {
            let (row, column) = places.of(index);
            let cell = &mut map.cells[(row >> row_shift) * across + (column >> column_shift)];
            let error = match (actual - expected).abs() {
                // Wide integers can differ and share an f64.
                0.0 => scan.actual.get(index).distance(scan.expected.get(index)),
                error if error.is_nan() => f64::INFINITY,
                error => error,
            };
            *cell = MapCell { mismatches: cell.mismatches + 1, largest_error: cell.largest_error.max(error) };
            true
        });
        map
    }

    /// The rows and columns of elements that the map covers. A vector is one row.
    pub fn extent(&self) -> (usize, usize) {
        self.extent
    }

    /// The rows and columns of elements in a cell. Those at the bottom and right edges may have fewer.
    pub fn cell_size(&self) -> (usize, usize) {
        self.cell_size
    }

    /// The rows and columns of cells: at most 512 by 512, or as many in one row for a vector.
    pub fn grid_size(&self) -> (usize, usize) {
        (self.extent.0.div_ceil(self.cell_size.0), self.extent.1.div_ceil(self.cell_size.1))
    }

    /// The cells, row by row.
    pub fn cells(&self) -> &[MapCell] {
        &self.cells
    }

    /// The character for the `height` by `width` elements from this corner on, which are whole cells.
    fn mark(&self, (top, left): (usize, usize), (height, width): (usize, usize)) -> char {
        let (bottom, right) = (self.extent.0.min(top + height), self.extent.1.min(left + width));
        let rows =
            self.cells.chunks(self.grid_size().1).take(bottom.div_ceil(self.cell_size.0)).skip(top / self.cell_size.0);
        let cells = rows.flat_map(|row| &row[left / self.cell_size.1..right.div_ceil(self.cell_size.1)]);
        let wrong: usize = cells.map(|cell| cell.mismatches).sum();
        match wrong as f64 / ((bottom - top) * (right - left)) as f64 {
            0.0 => '.',
            0.9.. => '#',
            _ => '+',
        }
    }
}

/// The least power of two that cuts `len` into at most `most` pieces.
fn side_for(len: usize, most: usize) -> usize {
    len.div_ceil(most).next_power_of_two()
}

impl fmt::Display for ErrorMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, columns) = self.extent;
        let (height, width) = (side_for(rows, TEXT_ROWS), side_for(columns, TEXT_COLUMNS));
        let line = |top| (0..columns).step_by(width).map(|left| self.mark((top, left), (height, width))).collect();
        let lines: Vec<String> = (0..rows).step_by(height).map(line).collect();

        let each = if rows == 1 { format!("{width}") } else { format!("{height} x {width}") };
        let is_all = |mark: char| lines.iter().all(|line| line.chars().all(|other| other == mark));
        if is_all('#') || is_all('+') {
            return f.write_str("wrong elements lie all over the data");
        }
        write!(f, "each mark covers {each}: # is 90% wrong or more, + partly wrong, . right")?;
        lines.iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}

impl fmt::Debug for ErrorMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ErrorMap")
            .field("extent", &self.extent)
            .field("cell_size", &self.cell_size)
            .finish_non_exhaustive()
    }
}
