//! Hints from where the wrong elements are.

use super::{Cause, Evidence, Hint};

/// A region counts only if mismatches scattered at random would land in it less often than this.
const COINCIDENCE: f64 = 1e-4;
/// The same for the usual suspects: the last few elements, and what whole blocks leave over.
const EXPECTED_COINCIDENCE: f64 = 0.02;
/// The narrowest block or tile that is worth naming.
const LEAST_BLOCK: usize = 4;
/// The widest tile, and the widest that need not be a power of two.
const WIDEST_TILE: usize = 1024;
const WIDEST_ODD_TILE: usize = 96;

pub(super) fn find(evidence: &Evidence) -> Vec<Hint> {
    // An error that builds up slowly also crosses the tolerance once and for all, but with no step.
    if !evidence.any_is_gross(evidence.wrong().take(8)) {
        return Vec::new();
    }
    let columns = evidence.shape.columns();
    let tail = tail(evidence, evidence.len).or_else(|| tail(evidence, columns));
    tiles(evidence).into_iter().chain(tail).collect()
}

/// Whether most of a region is wrong. Some of it can be right by chance.
fn is_mostly(wrong: usize, size: usize) -> bool {
    wrong >= size - size / 4
}

/// Whether mismatches that all lie in `size` elements fill them, and too well for it to be an accident.
fn fills(evidence: &Evidence, size: usize, coincidence: f64) -> bool {
    let mut chance = 1.0;
    is_mostly(evidence.count, size)
        && (0..evidence.count).any(|placed| {
            chance *= (size - placed) as f64 / (evidence.len - placed) as f64;
            chance < coincidence
        })
}

/// The hint that only the end of each stretch of `period` elements is wrong.
fn tail(evidence: &Evidence, period: usize) -> Option<Hint> {
    let start =
        evidence.wrong().try_fold(period, |start, index| Some(start.min(index % period)).filter(|&at| at > 0))?;
    let len = period - start;
    let block = Some(1usize << start.trailing_zeros()).filter(|&block| block > len && block >= LEAST_BLOCK);
    let coincidence = if block.is_some() || len < LEAST_BLOCK { EXPECTED_COINCIDENCE } else { COINCIDENCE };
    let reaches_the_end = evidence.wrong().any(|index| period - index % period <= len.div_ceil(4));
    if !(reaches_the_end && fills(evidence, len * (evidence.len / period), coincidence)) {
        return None;
    }
    let of = if period == evidence.len { "" } else { " of each row" };
    let left_over = block.map_or(String::new(), |block| format!(": what whole blocks of {block} leave over"));
    let message = format!("only the tail{of} is wrong, {len} of {period} elements from index {start} on{left_over}");
    Some(Cause::Tail { len }.because(message))
}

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

fn tiles(evidence: &Evidence) -> Option<Hint> {
    let (rows, columns) = evidence.matrix()?;
    let matrices = evidence.len / (rows * columns);
    let place = |index: usize| (index / columns % rows, index % columns);
    let (mut in_row, mut in_column) = (vec![0; rows], vec![0; columns]);
    for (row, column) in evidence.wrong().map(place) {
        in_row[row] += 1;
        in_column[column] += 1;
    }

    let mut down = Axis::from_counts(&in_row, matrices * columns);
    let mut across = Axis::from_counts(&in_column, matrices * rows);
    let (size, edges) = match (down.partial(), across.partial()) {
        (0, 0) => {
            (down, across) = (Axis::from_first(&in_row), Axis::from_first(&in_column));
            (down.partial() * across.partial(), "the bottom right corner")
        }
        _ if evidence.wrong().map(place).any(|(row, column)| row < down.edge && column < across.edge) => return None,
        (0, partial) => (partial * rows, "the right edge"),
        (partial, 0) => (partial * columns, "the bottom edge"),
        _ => (rows * columns - down.edge * across.edge, "the right and bottom edges"),
    };
    if !fills(evidence, matrices * size, COINCIDENCE) {
        return None;
    }

    let (height, width, smallest) = tile_size(down, across)?;
    let or_smaller =
        if smallest < width { format!(" (or as small as {smallest} x {smallest})") } else { String::new() };
    let starts = [("row", down), ("column", across)].into_iter().filter(|(_, axis)| axis.partial() > 0);
    let starts: Vec<_> = starts.map(|(line, axis)| format!("{line} {}", axis.edge)).collect();
    let message = format!(
        "only the partial tiles at {edges} are wrong, from {} on: tiles of {height} x {width}{or_smaller}",
        starts.join(" and ")
    );
    Some(Cause::Tiles { rows: height, columns: width }.because(message))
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
