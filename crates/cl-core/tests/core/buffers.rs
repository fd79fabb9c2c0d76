use cl_core::{Buffer, Error};

use crate::{assert_refused, copying_queue, queue};

#[test]
fn an_empty_buffer_takes_every_operation() {
    let queue = queue();
    let mut empty = Buffer::<f32>::from_slice(&queue, &[]).unwrap();
    let copy = empty.as_view_mut().copy_from(&Buffer::filled(&queue, 0, 1.0).unwrap()).unwrap();
    assert!(copy.device_time().unwrap().is_zero());
    assert_eq!(empty.to_vec().unwrap(), []);
}

#[test]
fn a_view_touches_only_its_range() {
    let mut buffer = Buffer::from_slice(&queue(), &[0u16, 1, 2, 3, 4, 5, 6, 7]).unwrap();
    buffer.view_mut(1..=2).unwrap().write(&[10, 20]).unwrap();
    let (front, mut back) = buffer.as_view_mut().split_at(5).unwrap();
    back.view_mut(1..).unwrap().copy_from(front.as_view().view(1..3).unwrap()).unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [0, 10, 20, 3, 4, 5, 10, 20]);
}

#[test]
fn a_cast_keeps_the_bytes_and_refuses_parts_of_elements() {
    let buffer = Buffer::from_slice(&queue(), &[1u32, 2, 3, 4]).unwrap();
    assert_eq!(buffer.view(2..).unwrap().cast::<[u32; 2]>().unwrap().to_vec().unwrap(), [[3, 4]]);
    assert_refused(buffer.view(1..3).unwrap().cast::<u64>(), "not whole elements");
}

#[test]
fn misuse_is_an_error_that_says_which() {
    let mut buffer = Buffer::filled(&queue(), 4, 0u8).unwrap();
    assert_refused(buffer.view(2..5), "2..5 is not within 4");
    assert_refused(buffer.view(..=usize::MAX), "not within 4");
    assert_refused(buffer.write(&[1; 5]), "4 elements on the device and 5");
    assert_refused(buffer.as_view_mut().copy_from(&Buffer::new(&queue(), 4).unwrap()), "another queue");
}

#[test]
fn a_size_that_would_wrap_is_too_large() {
    let refused = Buffer::<u64>::new(&queue(), usize::MAX / 4 + 2);
    assert!(matches!(refused, Err(Error::TooLarge { needed, .. }) if needed > usize::MAX as u128));
}

#[test]
fn transfers_that_go_round_the_pinned_ring_arrive_whole() {
    let values: Vec<u32> = (0..(170 << 18) + 3).collect();
    let queue = copying_queue();
    for len in [3 << 20, values.len()] {
        let buffer = Buffer::from_slice(&queue, &values[..len]).unwrap();
        assert!(buffer.view(1..).unwrap().to_vec().unwrap() == values[1..len]);
    }
}
