//! Only the partial tiles at a matrix's bottom and right edges are wrong.

use super::spots::{Region, Spots, is_mostly};
use crate::hints::cause::Cause;

/// The narrowest tile that is worth naming.
const LEAST_BLOCK: usize = 4;
/// Edges up to this wide may as well be a stencil's border.
const WIDEST_BORDER: usize = 2;
/// The widest tile, and the widest that need not be a power of two.
const WIDEST_TILE: usize = 1024;
const WIDEST_ODD_TILE: usize = 96;

/// One dimension of a matrix, split where its partial tiles begin.
#[derive(Clone, Copy)]
struct Axis {
    size: usize,
    /// `size` if nothing suggests a partial tile.
    edge: usize,
}

impl Axis {
    /// Splits before the run of mostly wrong lines at the end. `wrong` counts each line's mismatches, out of `of`.
    fn from_counts(wrong: &[usize], of: usize) -> Self {
        let strip = wrong.iter().rev().take_while(|&&wrong| is_mostly(wrong, of)).count();
        Self { size: wrong.len(), edge: wrong.len() - strip }
    }

    /// Splits before the first line with any mismatch.
    fn from_first(wrong: &[usize]) -> Self {
        Self { size: wrong.len(), edge: wrong.iter().take_while(|&&wrong| wrong == 0).count() }
    }

    fn partial(self) -> usize {
        self.size - self.edge
    }

    fn fits(self, tile: usize) -> bool {
        self.partial() == 0 || (self.edge > 0 && self.size % tile == self.partial())
    }
}

pub(super) fn find(spots: &Spots) -> Option<Region> {
    let (rows, columns) = spots.matrix()?;
    let matrices = spots.len / (rows * columns);
    let [.., in_row, in_column] = &spots.counts[..] else { return None };

    let mut down = Axis::from_counts(in_row, matrices * columns);
    let mut across = Axis::from_counts(in_column, matrices * rows);
    let (size, edges) = match (down.partial(), across.partial()) {
        (0, 0) => {
            (down, across) = (Axis::from_first(in_row), Axis::from_first(in_column));
            (down.partial() * across.partial(), "the bottom right corner")
        }
        _ if spots.places().any(|(row, column)| row % rows < down.edge && column < across.edge) => return None,
        (0, partial) => (partial * rows, "the right edge"),
        (partial, 0) => (partial * columns, "the bottom edge"),
        _ => (rows * columns - down.edge * across.edge, "the right and bottom edges"),
    };
    if !spots.fill(matrices * size, Spots::COINCIDENCE) {
        return None;
    }

    let (height, width, smallest) = tile_size(down, across)?;
    let is_thin = down.partial().max(across.partial()) <= WIDEST_BORDER;
    if is_thin && !(height == width && width.is_power_of_two() && width > LEAST_BLOCK) {
        return None;
    }
    let or_smaller =
        if smallest < width { format!(" (or as small as {smallest} x {smallest})") } else { String::new() };
    let starts = [("row", down), ("column", across)].into_iter().filter(|(_, axis)| axis.partial() > 0);
    let starts: Vec<_> = starts.map(|(line, axis)| format!("{line} {}", axis.edge)).collect();
    let tiles = format!("tiles of {height} x {width}{or_smaller}");
    // One edge alone is the leftover of some tile wherever it starts, so it does not show that there are tiles.
    let message = match &starts[..] {
        [start] => format!("only {edges} is wrong, from {start} on, which is where partial {tiles} would lie"),
        _ => format!("only the partial tiles at {edges} are wrong, from {} on: {tiles}", starts.join(" and ")),
    };
    Some(spots.region(Cause::Tiles { rows: height, columns: width }.because(message), matrices * size, 0.0))
}

/// The height and width of the largest tile that leaves these edges, and the side of the smallest if it is square.
fn tile_size(down: Axis, across: Axis) -> Option<(usize, usize, usize)> {
    let powers = || (LEAST_BLOCK.ilog2()..=WIDEST_TILE.ilog2()).map(|power| 1 << power);
    let square = |sides: &mut dyn Iterator<Item = usize>| {
        let sides: Vec<_> = sides.filter(|&side| down.fits(side) && across.fits(side)).collect();
        // A dimension with no wrong edge is best explained by tiles that divide it.
        let divides = |side: &usize| [down, across].iter().all(|axis| axis.size % side == axis.partial());
        let largest = sides.iter().copied().rfind(divides).or(sides.last().copied())?;
        Some((largest, largest, sides[0]))
    };
    square(&mut powers()).or_else(|| {
        // One edge alone fits some tile wherever it lies, so the unusual sizes need both.
        if down.partial() == 0 || across.partial() == 0 {
            return None;
        }
        square(&mut (LEAST_BLOCK..=WIDEST_ODD_TILE).step_by(2)).or_else(|| {
            let [height, width] = [down, across].map(|axis| powers().rfind(|&side| axis.fits(side)));
            Some((height?, width?, width?))
        })
    })
}
