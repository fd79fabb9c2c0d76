use std::sync::atomic::{AtomicBool, Ordering};

use cl_core::{Buffer, Device, Error};

use crate::{assert_refused, queue};

#[test]
fn every_thread_sees_the_same_devices() {
    let threads: Vec<_> = (0..8).map(|_| std::thread::spawn(|| Device::all().unwrap())).collect();
    for thread in threads {
        assert_eq!(thread.join().unwrap(), Device::all().unwrap());
    }
}

#[test]
fn a_device_is_selected_by_index_kind_or_name() {
    for device in Device::all().unwrap() {
        assert_eq!(Device::select(&format!(" {} ", device.index())).unwrap(), device);
        assert_eq!(Device::select(&device.name().to_uppercase()).unwrap().name(), device.name());
    }
    let best = Device::select("").unwrap();
    assert_eq!(Device::select(&best.kind().to_string().to_uppercase()).unwrap(), best);
}

#[test]
fn a_selector_that_matches_nothing_lists_the_devices() {
    assert!(matches!(Device::select("99"), Err(Error::NoDevice { .. })));
    assert_refused(Device::select("no such card"), Device::all().unwrap()[0].name());
}

#[test]
fn limits_can_be_lowered_but_not_raised() {
    let queue = queue();
    let changed = queue.with_limits(|limits| (limits.max_work_group_size, limits.local_memory) = (usize::MAX, 100));
    assert_eq!(changed.limits().max_work_group_size, queue.limits().max_work_group_size);
    assert_eq!(changed.limits().local_memory, 100);
    let raised = queue.with_limits(|limits| (limits.compute_units, limits.vector_bytes) = (usize::MAX, usize::MAX));
    assert_eq!(raised.limits().compute_units, queue.limits().compute_units);
    assert_eq!(raised.limits().vector_bytes, queue.limits().vector_bytes.max(64));
    assert_refused(queue.with_limits(|limits| limits.f64 = false).limits().require::<f64>(), "no f64");
}

#[test]
fn a_sound_clock_is_believed_while_other_work_delays_it() {
    let (queue, watched) = (queue(), AtomicBool::new(false));
    let mut large = Buffer::<u32>::new(&queue, 1 << 22).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !watched.load(Ordering::Relaxed) {
                large.as_view_mut().fill(1).unwrap().wait().unwrap();
            }
        });
        let verdict = queue.has_sound_clock();
        watched.store(true, Ordering::Relaxed);
        assert_eq!(verdict, Ok(true));
    });
}
