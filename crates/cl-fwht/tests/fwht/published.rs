//! Answers from the documentation of MATLAB, SymPy and Wikipedia.

use cl_fwht::{Order, Scale, Spec, transform};

use crate::queue;

const SIGNAL: [f32; 8] = [19.0, -1.0, 11.0, -9.0, -7.0, 13.0, -15.0, 5.0];

#[test]
fn matlab() {
    let spec = Spec::new(8).with_order(Order::Sequency).with_scale(Scale::Length);
    let spectrum = transform(&queue(), &SIGNAL, &spec).unwrap();
    assert_eq!(spectrum, [2.0, 3.0, 0.0, 4.0, 0.0, 0.0, 10.0, 0.0]);
    assert_eq!(transform(&queue(), &spectrum, &spec.with_inverse(true)).unwrap(), SIGNAL);
}

#[test]
fn sympy() {
    for spec in [Spec::new(8).with_inverse(true), Spec::new(8).with_scale(Scale::Length)] {
        assert_eq!(transform(&queue(), &SIGNAL, &spec).unwrap(), [2.0, 0.0, 4.0, 0.0, 3.0, 10.0, 0.0, 0.0]);
    }
}

#[test]
fn wikipedia() {
    assert_eq!(transform(&queue(), &[1, 0, 1, 0, 0, 1, 1, 0], &Spec::new(8)).unwrap(), [4, 2, 0, -2, 0, 2, 0, 2]);
}

#[test]
fn orders_take_these_natural_positions() {
    let positions = [0.0f32, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    let signal = transform(&queue(), &positions, &Spec::new(8).with_inverse(true)).unwrap();
    let in_order = |order| transform(&queue(), &signal, &Spec::new(8).with_order(order)).unwrap();
    assert_eq!(in_order(Order::Sequency), [0.0, 4.0, 6.0, 2.0, 3.0, 7.0, 5.0, 1.0]);
    assert_eq!(in_order(Order::Dyadic), [0.0, 4.0, 2.0, 6.0, 1.0, 5.0, 3.0, 7.0]);
}

#[test]
fn padding_keeps_every_output() {
    assert_eq!(transform(&queue(), &[1, 2, 3], &Spec::new(4).with_input_length(3)).unwrap(), [6, 2, 0, -4]);
}
