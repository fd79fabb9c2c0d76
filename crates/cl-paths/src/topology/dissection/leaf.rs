//! Ordering a small piece by least degree, with each node's neighbours as a row of bits.
//!
//! The bits stand for the piece's nodes and then for its boundary, which counts towards the degrees and stays.

use super::piece::Piece;
use crate::length::vectorised;
use crate::topology::order::Order;

/// A node's number must fit in the last byte of its key.
pub(super) const MOST_NODES: usize = 1 << u8::BITS;
const GONE: u32 = u32::MAX;

/// The least key goes next. Of equal degrees that is the one that has been left alone longest, which makes no chains.
#[inline(always)]
fn key(degree: usize, last_change: usize, node: usize) -> u32 {
    (degree.min(u16::MAX as usize - 1) << 16 | last_change << 8 | node) as u32
}

#[inline(always)]
fn count(row: &[u64]) -> usize {
    row.iter().map(|word| word.count_ones() as usize).sum()
}

#[inline(always)]
fn flip(row: &mut [u64], bit: usize) {
    row[bit / 64] ^= 1 << (bit % 64);
}

#[inline(always)]
fn list_bits(row: &[u64], bits: &mut Vec<usize>) {
    bits.clear();
    for (index, mut word) in row.iter().copied().enumerate() {
        while word != 0 {
            bits.push(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

vectorised! {
    /// Adds all of a piece's nodes to `order`.
    pub(super) fn eliminate(piece: &Piece, order: &mut Order) {
        let (len, boundary) = (piece.len(), piece.boundary());
        let names = [&piece.nodes[..], &boundary].concat();
        let words = names.len().div_ceil(64);
        // A row has its own node's bit too, so that nodes with the same neighbours have the same row.
        let mut rows = vec![0; len * words];
        for (node, row) in rows.chunks_mut(words).enumerate() {
            flip(row, node);
            piece.neighbours(node as u32).iter().for_each(|&other| flip(row, other as usize));
        }
        for edge in &piece.rim {
            let outside = boundary.partition_point(|&other| other < edge.outside);
            flip(&mut rows[edge.inside as usize * words..], len + outside);
        }
        let mut keys: Vec<u32> = rows.chunks(words).enumerate().map(|(node, row)| key(count(row), 0, node)).collect();

        let (mut own, mut front, mut others) = (Vec::new(), Vec::new(), vec![0; words]);
        for step in 1.. {
            let least = keys.iter().fold(GONE, |least, &key| least.min(key));
            if least == GONE {
                break;
            }
            others.copy_from_slice(&rows[least as u8 as usize * words..][..words]);
            list_bits(&others, &mut front);
            let adds_nothing = |node: usize| rows[node * words..].iter().zip(&others).all(|(row, all)| row & !all == 0);
            own.clear();
            own.extend(front.iter().take_while(|&&node| node < len).filter(|&&node| adds_nothing(node)));
            own.iter().for_each(|&node| keys[node] = GONE);
            front.retain(|&node| keys.get(node) != Some(&GONE));

            for &node in front.iter().take_while(|&&node| node < len) {
                let row = &mut rows[node * words..][..words];
                row.iter_mut().zip(&others).for_each(|(row, all)| *row |= all);
                own.iter().for_each(|&gone| flip(row, gone));
                keys[node] = key(count(row), step, node);
            }
            order.push(own.iter().map(|&node| names[node]), front.iter().map(|&node| names[node]));
        }
    }
}
