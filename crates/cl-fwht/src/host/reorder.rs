//! Where the sequency and the dyadic order put each coefficient.

use crate::Order;

/// The order of a transform whose last pass has some number of rows.
///
/// Both orders reverse the bits of a position, and both are linear in those bits. So the rows of the last pass, which
/// differ in their top bits, become one run of neighbouring positions, and one table serves every such run.
#[derive(Debug)]
pub(super) struct Reordering {
    is_sequency: bool,
    bits: u32,
    /// The position of each row's first coefficient.
    of_rows: Vec<u32>,
}

impl Reordering {
    /// `length` and `rows` are powers of two.
    pub(super) fn new(order: Order, length: usize, rows: usize) -> Self {
        let mut reordering = Self { is_sequency: order == Order::Sequency, bits: length.ilog2(), of_rows: Vec::new() };
        let mut of_rows = vec![0; rows];
        for bit in 0..rows.ilog2() {
            let position = reordering.position((length / rows) << bit) as u32;
            let (known, new) = of_rows.split_at_mut(1 << bit);
            new.iter_mut().zip(known).for_each(|(new, known)| *new = *known ^ position);
        }
        reordering.of_rows = of_rows;
        reordering
    }

    /// Puts `width` columns of rows that are `pitch` apart in their order, and returns the position of the first.
    /// `natural` is the natural position of the first row.
    pub(super) fn arrange<A: Copy>(
        &self,
        natural: usize,
        from: &[A],
        pitch: usize,
        width: usize,
        to: &mut [A],
    ) -> usize {
        let position = self.position(natural);
        let flipped = position & (self.of_rows.len() - 1);
        let places = self.of_rows.iter().map(|&place| place as usize ^ flipped).zip(from.chunks(pitch));
        if width == 1 {
            places.for_each(|(place, row)| to[place] = row[0]);
        } else {
            places.for_each(|(place, row)| to[place * width..][..width].copy_from_slice(&row[..width]));
        }
        position - flipped
    }

    fn position(&self, natural: usize) -> usize {
        let reversed = (natural as u32).reverse_bits().unbounded_shr(u32::BITS - self.bits);
        // The reversed bits are the Gray code of the number of sign changes.
        let decoded = || [1, 2, 4, 8, 16].into_iter().fold(reversed, |code, shift| code ^ code >> shift);
        (if self.is_sequency { decoded() } else { reversed }) as usize
    }
}
