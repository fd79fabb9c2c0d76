use std::panic::{AssertUnwindSafe, catch_unwind};

use cl_core::host::{Region, Staging, in_pieces};
use cl_core::{Element, Error, Queue, Result};

use crate::{assert_refused, copying_queue, queue};

fn positions(region: Region) -> impl Iterator<Item = usize> {
    let rows = (0..region.planes).flat_map(move |plane| (0..region.rows).map(move |row| (plane, row)));
    rows.flat_map(move |(plane, row)| {
        (0..region.width).map(move |at| region.offset + plane * region.plane_stride + row * region.row_stride + at)
    })
}

#[test]
fn regions_are_gathered_and_scattered_with_their_gaps_untouched() {
    let planes = Region::contiguous(5, 701).with_rows(50, 703).with_planes(70, 35_201);
    let touching_rows = Region::contiguous(1, 701).with_rows(50, 701).with_planes(70, 35_051);
    let narrow = Region::contiguous(0, 1).with_rows(701 * 50 * 70, 2);
    let input: Vec<u32> = (1..5_000_000).collect();
    let mut staging = Staging::new(&copying_queue());
    for (from, to) in [(planes, narrow), (touching_rows, planes), (narrow, touching_rows)] {
        let (mut output, mut expected) = (vec![0; input.len()], vec![0; input.len()]);
        positions(from).zip(positions(to)).for_each(|(from, to)| expected[to] = input[from]);
        staging.run([(&input, from)], (&mut output, to), |[from], mut to| to.view.copy_from(from.view)).unwrap();
        assert!(output == expected, "{from:?} to {to:?}");
    }
}

/// Whether each input was used where it lies, which shows in its keeping the host's stride.
fn used_in_place<T: Element, const N: usize>(queue: &Queue, inputs: [&[T]; N]) -> [bool; N] {
    let inputs = inputs.map(|input| (input, Region::contiguous(0, 2).with_rows(2, 3)));
    let none = (&mut [][..], Region::contiguous(0, 0));
    let strides =
        Staging::new(queue).run(inputs, none, |inputs, _| Ok::<_, Error>(inputs.map(|input| input.layout.row_stride)));
    strides.unwrap().map(|stride| stride == 3)
}

#[test]
fn shared_memory_is_copied_only_where_it_must_be() {
    let (queue, values) = (queue(), [0u32; 16]);
    let shared = queue.limits().shares_host_memory;
    assert_eq!(used_in_place(&queue, [&values[1..6], &values[6..]]), [shared, shared]);
    assert_eq!(used_in_place(&queue, [&values[..], &values[4..]]), [shared, false]);
    assert_eq!(used_in_place(&queue.with_limits(|limits| limits.max_allocation = 16), [&values[..]]), [false]);
    assert_eq!(used_in_place(&copying_queue(), [&values[..]]), [false]);

    let odd = usize::from(values.as_ptr().addr().is_multiple_of(8));
    assert_eq!(used_in_place(&queue, [values[odd..].as_chunks::<2>().0]), [false]);
}

#[test]
fn work_in_place_starts_from_the_hosts_values() {
    for queue in [queue(), copying_queue()] {
        let mut data = [1u8, 2, 3, 4];
        let piece = (&mut data[..], Region::contiguous(1, 3));
        Staging::new(&queue).run_in_place([], piece, |[], mut data| data.view.view_mut(1..2)?.fill(0)).unwrap();
        assert_eq!(data, [1, 2, 0, 4]);
    }
}

#[test]
fn lanes_cover_the_output_once_and_report_any_error() {
    let input: Vec<u32> = (1..5_000_000).collect();
    let copy = |queue: &Queue, failing_at: usize| {
        let mut output = vec![0; input.len()];
        let copied = in_pieces(
            queue,
            &mut output[1..],
            |_| Ok(()),
            |(), staging, place, piece| {
                if place.contains(&failing_at) {
                    return Err(Error::invalid("planted"));
                }
                let all = Region::contiguous(0, piece.len());
                staging
                    .run([(&input[place], all)], (piece, all), |[from], mut to| to.view.copy_from(from.view).map(drop))
            },
        );
        copied.map(|()| assert!(output[0] == 0 && output[1..] == input[..input.len() - 1]))
    };
    let copying = copying_queue();
    for queue in [queue(), copying.with_limits(|limits| limits.max_allocation = 1_000_001), copying] {
        assert_refused(copy(&queue, 4_000_000), "planted");
        copy(&queue, usize::MAX).unwrap();
    }
}

#[test]
fn bad_regions_are_refused() {
    let stage = |region| Staging::new(&queue()).run_in_place([], (&mut [0u8; 10], region), |[], _| Ok(()));
    assert_refused(stage(Region::contiguous(8, 3)), "too short");
    assert_refused(stage(Region::contiguous(0, 3).with_rows(2, 2)), "overlap");
    assert_refused(stage(Region::contiguous(0, 2).with_rows(2, 3).with_planes(2, 4)), "overlap");
    assert_refused(stage(Region::contiguous(1, 2).with_rows(usize::MAX, 3)), "too short");
}

#[test]
fn a_staging_that_was_put_in_a_lanes_place_is_not_used_again() {
    let (copying, foreign, mut output) = (copying_queue(), copying_queue(), vec![0u32; 5_000_000]);
    let refuse_foreign = |lane: &Queue| if *lane == foreign { Err(Error::invalid("foreign")) } else { Ok(()) };
    for _ in 0..2 {
        let replace = |_: &(), staging: &mut Staging, _, _: &mut [u32]| {
            *staging = Staging::new(&foreign);
            Ok(())
        };
        in_pieces(&copying, &mut output, refuse_foreign, replace).unwrap();
    }
}

#[test]
fn after_a_panic_the_device_is_done_with_the_slice_and_can_have_it_again() {
    for queue in [queue(), copying_queue()] {
        let (mut data, all) = (vec![0u32; 1 << 24], Region::contiguous(0, 1 << 24));
        let mut staging = Staging::new(&queue);
        let fill_and_panic = || {
            staging.run([], (&mut data, all), |[], mut staged| -> Result<()> {
                (1..=8).try_for_each(|value| staged.view.fill(value).map(drop))?;
                queue.flush()?;
                panic!("planted");
            })
        };
        assert!(catch_unwind(AssertUnwindSafe(fill_and_panic)).is_err());
        let shared = queue.limits().shares_host_memory;
        assert_eq!(data.last(), Some(if shared { &8 } else { &0 }));
        assert_eq!(used_in_place(&queue, [&data[..]]), [shared]);
        staging.run([], (&mut data, all), |[], mut staged| staged.view.fill(9)).unwrap();
        assert!(data.iter().all(|&value| value == 9));
    }
}

#[test]
fn a_panic_in_a_lane_reaches_the_caller_and_leaves_the_queue_usable() {
    let (queue, mut output) = (copying_queue(), vec![0u32; 5_000_000]);
    let mut fill = |panic_at: usize| {
        let fill_piece = |_: &(), staging: &mut Staging, place: std::ops::Range<usize>, piece: &mut [u32]| {
            staging.run([], (piece, Region::contiguous(0, place.len())), |[], mut staged| {
                staged.view.fill(7)?;
                assert!(!place.contains(&panic_at), "planted");
                Ok(())
            })
        };
        catch_unwind(AssertUnwindSafe(|| in_pieces(&queue, &mut output, |_| Ok(()), fill_piece).unwrap())).is_ok()
    };
    assert!(!fill(2_000_000) && fill(usize::MAX));
    assert!(output.iter().all(|&value| value == 7));
}
