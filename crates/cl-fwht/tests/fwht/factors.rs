//! Paley's matrices, and a user's own.

use cl_fwht::{Factor, Spec, transform};
use cl_verify::reference::check_hadamard_matrix;

use crate::case::{Case, rows};
use crate::queue;

fn row_text(factor: &Factor, row: usize) -> String {
    let entries = factor.entries().chunks(factor.order()).nth(row).unwrap();
    entries.iter().map(|&entry| if entry > 0 { '+' } else { '-' }).collect()
}

#[test]
fn the_smallest_order_is_taken() {
    let orders = [(1, 1), (4096, 1), (3072, 12), (3584, 28), (5120, 20), (11008, 344), (13824, 108), (14336, 28)];
    for (length, order) in
        orders.into_iter().chain([(18944, 148), (10944, 684), (29568, 924), (368, 368), (12 << 26, 12)])
    {
        assert_eq!(Factor::for_length(length).unwrap().order(), order, "length {length}");
    }
}

#[test]
fn every_generated_factor_is_a_hadamard_matrix() {
    let factors = (3..=256).step_by(2).filter_map(|odd| Factor::for_length(odd << 9).ok());
    let orders: Vec<_> = factors.map(|factor| check_hadamard_matrix(factor.entries()).unwrap()).collect();
    // These need fields of 5^2, 7^2, 13^2, 3^5 and 7^3 elements.
    assert!([52, 100, 340, 244, 344].iter().all(|order| orders.contains(order)), "{orders:?}");
}

/// A change to these would silently change every transform of such a length.
#[test]
fn the_constructions_are_as_documented() {
    // Paley I. The squares modulo 11 are 1, 3, 4, 5 and 9.
    assert_eq!(row_text(&Factor::for_length(12).unwrap(), 1), "-+-+---+++-+");
    // Paley I before Paley II, with products modulo x^3 + 2x + 1.
    assert_eq!(row_text(&Factor::for_length(28).unwrap(), 1), "-+-++++----+---+--+++-+-++-+");
    // Paley II. The squares modulo 17 are 1, 2, 4, 8, 9, 13, 15 and 16.
    assert_eq!(row_text(&Factor::for_length(36).unwrap(), 2), "+++-++++--++------++++------++--++++");
}

/// People store data that these have rotated, so they are a stored format.
#[test]
fn every_default_factor_is_as_released() {
    // FNV-1a, of the entries for every length 2^k times an odd number up to 255.
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for factor in (3..=255).step_by(2).filter_map(|odd| Factor::for_length(odd << 10).ok()) {
        hash = factor
            .entries()
            .iter()
            .fold(hash, |hash, &entry| (hash ^ u64::from(entry as u8)).wrapping_mul(0x100_0000_01b3));
    }
    assert_eq!(hash, 0xb3bf_cef2_1251_30a5);
}

#[test]
fn the_identity_becomes_a_hadamard_matrix() {
    for length in [12, 24, 28, 56] {
        let identity: Vec<i32> = (0..length * length).map(|index| i32::from(index % (length + 1) == 0)).collect();
        let matrix = transform(&queue(), &identity, &Spec::new(length).with_batch(length)).unwrap();
        assert_eq!(check_hadamard_matrix(&matrix), Ok(length));
    }
}

#[test]
fn the_adjoint_is_the_transposed_matrix() {
    for inverse in [false, true] {
        Case { adjoint: true, inverse, signs: true, ..rows(3, 48) }.check_variants::<f32>(&queue(), &["plain"]);
    }
}

#[test]
fn own_factors_need_not_be_symmetric() {
    let skew = [1, 1, 1, 1, -1, 1, -1, 1, -1, 1, 1, -1, -1, -1, 1, 1];
    for (order, entries) in [(1, &[-1][..]), (2, &[1, 1, -1, 1]), (4, &skew)] {
        let case = Case { factor: Some(Factor::new(order, entries).unwrap()), ..rows(7, 1024) };
        case.check_variants::<f32>(&queue(), &["block", "tile", "plain"]);
        Case { inverse: true, ..case }.check::<f32>(&queue());
    }
}
