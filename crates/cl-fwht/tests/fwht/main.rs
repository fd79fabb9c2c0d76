//! Tests of the public API, on the default device.

use cl_fwht::{Plan, Queue, Spec};
use cl_verify::reference::Hadamard;
use cl_verify::{Tolerance, assert_close, convert, random};

fn check_every_variant(queue: &Queue, length: usize) {
    let batch = 20_000 / length + 1;
    let spec = Spec::new(length).with_batch(batch);
    let input: Vec<f32> = convert(&random::uniform(1, batch * length, -3..4));
    let expected = Hadamard::new(length).with_batch(batch).apply(&input).unwrap();
    for variant in Plan::<f32>::variants(queue, &spec) {
        let mut actual = input.clone();
        Plan::with_variant(queue, &spec, variant).unwrap().run_in_place(&mut actual).unwrap();
        assert_close(&actual, &expected, Tolerance::exact());
    }
}

#[test]
fn powers_of_two_are_exact_on_small_integers() {
    (0..=20).for_each(|bits| check_every_variant(&Queue::new().unwrap(), 1 << bits));
}

#[test]
fn small_work_groups() {
    for limit in [48, 1] {
        check_every_variant(&Queue::new().unwrap().with_limits(|limits| limits.max_work_group_size = limit), 1 << 14);
    }
}

#[test]
fn other_lengths_are_refused() {
    let error = Plan::<f32>::new(&Queue::new().unwrap(), &Spec::new(3)).unwrap_err();
    assert!(error.to_string().contains("power of two"), "{error}");
}
