//! The Hadamard reference, against published answers and the definition of each matrix.

use cl_verify::reference::{Hadamard, Order, Scale, check_hadamard_matrix, transpose};
use cl_verify::{Error, Tolerance, assert_close, convert, f16, random};

const ORDERS: [Order; 3] = [Order::Natural, Order::Sequency, Order::Dyadic];

fn sylvester(row: usize, column: usize) -> i64 {
    if (row & column).count_ones().is_multiple_of(2) { 1 } else { -1 }
}

/// Paley's matrix of order 12, from the squares modulo 11. It is not symmetric.
fn paley_12() -> Vec<i8> {
    let entry = |row: usize, column: usize| match (row, column) {
        (0, _) => 1,
        (_, 0) => -1,
        _ if [0, 1, 3, 4, 5, 9].contains(&((11 + column - row) % 11)) => 1,
        _ => -1,
    };
    (0..144).map(|at| entry(at / 12, at % 12)).collect()
}

/// The row-major matrix of a transform, which is what it makes of the identity's columns.
fn matrix(transform: Hadamard, n: usize) -> Vec<i64> {
    let identity: Vec<bool> = (0..n * n).map(|at| at / n == at % n).collect();
    transform.with_columns(n).apply_exact(&identity).unwrap()
}

#[test]
fn published_answers() {
    let signal = [19, -1, 11, -9, -7, 13, -15, 5];
    let by_length = |order| Hadamard::new(8).with_order(order).with_scale(Scale::Length).apply(&signal).unwrap();
    // MATLAB's fwht, SymPy's ifwht, and Wikipedia's example.
    assert_close(&by_length(Order::Sequency), &[2, 3, 0, 4, 0, 0, 10, 0], Tolerance::exact());
    assert_close(&by_length(Order::Natural), &[2, 0, 4, 0, 3, 10, 0, 0], Tolerance::exact());
    assert_eq!(Hadamard::new(8).apply_exact(&[1, 0, 1, 0, 0, 1, 1, 0]), Ok(vec![4, 2, 0, -2, 0, 2, 0, 2]));

    let positions = Hadamard::new(8).with_inverse(true).apply(&[0, 1, 2, 3, 4, 5, 6, 7]).unwrap();
    for (order, taken) in [(Order::Sequency, [0, 4, 6, 2, 3, 7, 5, 1]), (Order::Dyadic, [0, 4, 2, 6, 1, 5, 3, 7])] {
        assert_close(&Hadamard::new(8).with_order(order).apply(&positions).unwrap(), &taken, Tolerance::exact());
    }
}

#[test]
fn each_order_has_the_matrix_that_defines_it() {
    for n in [1usize, 2, 4, 32, 128] {
        let [natural, sequency, dyadic] = ORDERS.map(|order| matrix(Hadamard::new(n).with_order(order), n));
        for (row, column) in (0..n * n).map(|at| (at / n, at % n)) {
            assert_eq!(natural[row * n + column], sylvester(row, column));
            // Bit b of the row selects the square wave with 2^(b + 1) half periods.
            let waves = (0..n.ilog2()).filter(|bit| row >> bit & 1 == 1).map(|bit| column * (2 << bit) / n);
            assert_eq!(dyadic[row * n + column], sylvester(waves.sum(), 1));
        }
        for (number, row) in sequency.chunks(n).enumerate() {
            assert_eq!(row.windows(2).filter(|pair| pair[0] != pair[1]).count(), number);
            assert!(natural.chunks(n).any(|other| other == row));
        }
    }
}

#[test]
fn a_factor_gives_its_kronecker_product() {
    let factor = paley_12();
    assert_eq!(check_hadamard_matrix(&factor), Ok(12));
    assert_ne!(transpose(&factor, 12, 12).unwrap(), factor);
    for block in [1, 2, 8] {
        let n = 12 * block;
        let product = matrix(Hadamard::new(n).with_factor(&factor), n);
        for (row, column) in (0..n * n).map(|at| (at / n, at % n)) {
            let outer = i64::from(factor[row / block * 12 + column / block]);
            assert_eq!(product[row * n + column], outer * sylvester(row % block, column % block));
        }
        assert_eq!(check_hadamard_matrix(&product), Ok(n));
    }
}

#[test]
fn scales_and_signs_apply_as_stated_and_the_inverse_undoes_them() {
    let with_factor = (48, Hadamard::new(48).with_factor(&paley_12()));
    for (n, plain) in ORDERS.map(|order| (32, Hadamard::new(32).with_order(order))).into_iter().chain([with_factor]) {
        let (input, signs) = (random::uniform(1, n, -1.0..1.0), random::signs::<f64>(2, n));
        let (entries, length) = (matrix(plain.clone(), n), n as f64);
        let dot = |row: &[i64]| (0..n).map(|at| row[at] as f64 * signs[at] * input[at]).sum::<f64>();
        let scales = [Scale::None, Scale::Orthonormal, Scale::Length, Scale::By(-0.3)];
        for (scale, factor) in scales.into_iter().zip([1.0, 1.0 / length.sqrt(), 1.0 / length, -0.3]) {
            let transform = plain.clone().with_scale(scale).with_signs(&signs);
            let output = transform.apply(&input).unwrap();
            let by_definition: Vec<f64> = entries.chunks(n).map(|row| factor * dot(row)).collect();
            assert_close(&output, &by_definition, Tolerance::absolute(1e-13));
            assert_close(&transform.with_inverse(true).apply(&output).unwrap(), &input, Tolerance::absolute(1e-13));
        }
    }
}

#[test]
fn rows_and_columns_keep_their_padding() {
    let rows = Hadamard::new(2).with_batch(2).with_row_stride(3);
    assert_eq!(rows.apply_exact(&[1, 2, 99, 3, 5]), Ok(vec![3, -1, 99, 8, -2]));
    let columns = rows.with_columns(2).apply_exact(&[1, 2, 99, 3, 5, 98, 1, 0, 97, 1, 7]);
    assert_eq!(columns, Ok(vec![4, 7, 99, -2, -3, 98, 2, 7, 97, 0, -7]));
    assert_eq!(Hadamard::new(4).with_batch(0).apply::<f32>(&[]), Ok(vec![]));
}

#[test]
fn narrow_inputs_do_not_overflow() {
    let twenties: Vec<f16> = convert(&[20; 4096]);
    let output = Hadamard::new(4096).with_scale(Scale::Orthonormal).apply(&twenties).unwrap();
    assert!(output[0] == 1280.0 && output[1..] == [0.0; 4095]);
    assert_eq!(Hadamard::new(2).apply_exact(&[i32::MAX; 2]), Ok(vec![(1 << 32) - 2, 0]));
    assert_eq!(Hadamard::new(2).apply_exact(&[i64::MAX, -1]), Err(Error::Overflow { index: 1 }));
}

#[test]
fn contradictions_are_refused_with_the_reason() {
    let reason = |transform: Hadamard, len| transform.apply(&vec![1; len]).unwrap_err().to_string();
    assert!(reason(Hadamard::new(3), 3).contains("not a power of two"));
    assert!(reason(Hadamard::new(4), 8).contains("has 8 elements"));
    assert!(reason(Hadamard::new(4).with_batch(2).with_row_stride(3), 7).contains("stride of 3"));
    assert!(reason(Hadamard::new(4).with_signs(&[1, -1]), 4).contains("2 signs"));
    assert!(reason(Hadamard::new(2).with_signs(&[1, 0]), 2).contains("entry 1 of the signs"));
    assert!(reason(Hadamard::new(2).with_scale(Scale::By(0.0)).with_inverse(true), 2).contains("cannot be undone"));
    assert!(reason(Hadamard::new(12).with_factor(&paley_12()).with_order(Order::Dyadic), 12).contains("Dyadic"));
    assert!(reason(Hadamard::new(4).with_factor(&[1, 1, 1]), 4).contains("not a square"));
    assert!(Hadamard::new(2).with_inverse(true).apply_exact(&[1, 2]).is_err());

    let mut flawed = paley_12();
    flawed[5 * 12 + 3] *= -1;
    assert!(check_hadamard_matrix(&flawed).unwrap_err().to_string().contains("rows 0 and 5"));
}
