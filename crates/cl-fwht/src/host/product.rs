//! The kernel that multiplies by a factor, through the tables that `codes.rs` describes.

use super::codes::{Codes, ENTRIES_A_ROUND};
use super::real::Real;
use super::vector::{Rows, Vector};

/// The columns are done in strips of up to this size.
pub(super) const STRIP_BYTES: usize = 128;

/// `to = gain * F * from`, for as many rows as F has. It is valid if:
///
/// - `width` is a whole number of vectors;
/// - both sides hold those rows and are either the same or apart, and nothing else uses `to`;
/// - nothing else uses `scratch`, which has [`scratch_bytes`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Product<'a, A> {
    pub codes: &'a Codes,
    pub from: Rows<A>,
    pub to: Rows<A>,
    pub width: usize,
    pub gain: A,
    pub scratch: *mut A,
}

/// Room for one round's tables, and for the sums so far.
pub(super) fn scratch_bytes(order: usize) -> usize {
    (ENTRIES_A_ROUND + order) * STRIP_BYTES
}

/// # Safety
///
/// The product is valid, and the processor has the vector's instructions.
#[inline(always)]
pub(super) unsafe fn multiply<V: Vector>(product: &Product<V::Lane>) {
    let mut column = 0;
    while column < product.width {
        let vectors = ((product.width - column) / V::LANES).min(STRIP_BYTES / size_of::<V>());
        // SAFETY: as the caller promises, and each strip has no more vectors than are left.
        column += unsafe {
            match vectors {
                8.. if const { size_of::<V>() <= STRIP_BYTES / 8 } => strip::<V, 8>(product, column),
                4.. if const { size_of::<V>() <= STRIP_BYTES / 4 } => strip::<V, 4>(product, column),
                2.. => strip::<V, 2>(product, column),
                _ => strip::<V, 1>(product, column),
            }
        };
    }
}

/// Does `N` vectors of each row, from `column` on, and returns how many columns those are.
#[inline(always)]
unsafe fn strip<V: Vector, const N: usize>(product: &Product<V::Lane>, column: usize) -> usize {
    let &Product { codes, from, to, gain, scratch, .. } = product;
    let (order, group, pitch) = (codes.order, codes.group, N * V::LANES);
    let entries = Rows { start: scratch, pitch };
    let so_far = entries.after(ENTRIES_A_ROUND, 0);
    let (mut done, mut places) = (0, codes.codes.as_slice());
    // SAFETY: the scratch holds the entries and the sums, each code is the place of an entry that its round has
    // filled, and `to` is written only once all of `from` has been read.
    unsafe {
        while done < order {
            let (is_first, tables) = (done == 0, (order - done).div_ceil(group).min(codes.tables_a_round()));
            for table in 0..tables {
                let rows = group.min(order - done);
                for vector in 0..N {
                    let lane = vector * V::LANES;
                    fill::<V>(entries.after(table << group, lane), group, from.after(done, column + lane), rows);
                }
                done += rows;
            }

            let is_last = done == order;
            let round = Round {
                entries,
                earlier: (!is_first).then_some(so_far),
                to: if is_last { to.after(0, column) } else { so_far },
                gain: (is_last && gain != V::Lane::ONE).then_some(gain),
            };
            let own;
            (own, places) = places.split_at_unchecked(order * tables);
            round.look_up::<V, N>(own, tables);
        }
    }
    pitch
}

/// What one round adds up, for each row of the factor.
#[derive(Clone, Copy)]
struct Round<A> {
    entries: Rows<A>,
    /// The sums of the rounds before.
    earlier: Option<Rows<A>>,
    to: Rows<A>,
    gain: Option<A>,
}

impl<A: Real> Round<A> {
    /// `places` has `tables` codes for each row.
    #[inline(always)]
    unsafe fn look_up<V: Vector<Lane = A>, const N: usize>(self, places: &[u8], tables: usize) {
        for (row, places) in places.chunks_exact(tables).enumerate() {
            // SAFETY: the caller gives the entries and the rows, and its processor has the instructions.
            unsafe {
                let mut sums = load::<V, N>(self.entries.at(usize::from(places[0]), 0));
                for &place in &places[1..] {
                    add_to(&mut sums, self.entries.at(usize::from(place), 0));
                }
                if let Some(earlier) = self.earlier {
                    add_to(&mut sums, earlier.at(row, 0));
                }
                if let Some(gain) = self.gain {
                    for sum in &mut sums {
                        *sum = sum.mul(V::splat(gain));
                    }
                }
                for (vector, sum) in sums.iter().enumerate() {
                    sum.store(self.to.at(row, vector * V::LANES));
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn load<V: Vector, const N: usize>(from: *const V::Lane) -> [V; N] {
    // SAFETY: the caller gives that many vectors.
    unsafe { from.cast::<[V; N]>().read_unaligned() }
}

#[inline(always)]
unsafe fn add_to<V: Vector, const N: usize>(sums: &mut [V; N], terms: *const V::Lane) {
    for (vector, sum) in sums.iter_mut().enumerate() {
        // SAFETY: the caller gives that many vectors, and its processor has the instructions.
        *sum = unsafe { sum.add(V::load(terms.add(vector * V::LANES))) };
    }
}

/// Fills one vector of each entry of a table, from the first `rows` rows of `from`. Any others count as zeros.
#[inline(always)]
unsafe fn fill<V: Vector>(table: Rows<V::Lane>, group: usize, from: Rows<V::Lane>, rows: usize) {
    // SAFETY: the caller gives the rows and a table of 2^`group` entries, and its processor has the instructions.
    unsafe {
        let zero = V::splat(V::Lane::ZERO);
        let mut terms = [zero; 5];
        for (row, term) in terms.iter_mut().enumerate() {
            if row < rows {
                *term = V::load(from.at(row, 0));
            }
        }
        let [a, b, c, d, e] = terms;
        let (sum, difference) = (b.add(a), b.sub(a));
        let firsts = [c.add(sum), c.add(difference), c.sub(difference), c.sub(sum)];
        // An entry's opposite has every bit of its place flipped.
        if group == 3 {
            for (place, first) in firsts.into_iter().enumerate() {
                first.store(table.at(place, 0));
                zero.sub(first).store(table.at(7 - place, 0));
            }
        } else if group == 4 {
            fill_eight(table, firsts, d);
            fill_eight(table.after(8, 0), firsts, zero.sub(d));
        } else {
            let (sum, difference) = (e.add(d), e.sub(d));
            fill_eight(table, firsts, sum);
            fill_eight(table.after(8, 0), firsts, difference);
            fill_eight(table.after(16, 0), firsts, zero.sub(difference));
            fill_eight(table.after(24, 0), firsts, zero.sub(sum));
        }
    }
}

/// The entries that add `rest` to each signed sum of three rows, given the four in which the third row is added.
#[inline(always)]
unsafe fn fill_eight<V: Vector>(table: Rows<V::Lane>, firsts: [V; 4], rest: V) {
    for (place, first) in firsts.into_iter().enumerate() {
        // SAFETY: the caller gives eight entries, and its processor has the instructions.
        unsafe {
            rest.add(first).store(table.at(place, 0));
            rest.sub(first).store(table.at(7 - place, 0));
        }
    }
}
