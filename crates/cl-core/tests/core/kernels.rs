use std::time::Instant;

use cl_core::{Buffer, Error, Kernel, LocalMemory, Program, Queue, Source};

use crate::{assert_refused, queue};

const TEXT: &str = "
    kernel void count(global uint *data, ulong offset, local uint *step) {
        *step = STEP;
        data[offset + get_global_id(0)] += *step;
    }
    kernel void place(global uint *data) {
        data[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 10 * get_global_id(1) + get_global_id(0);
    }";

fn program(queue: &Queue) -> Program {
    Program::build(queue, &Source::new(TEXT).with_define("STEP", 3)).unwrap()
}

fn count(queue: &Queue) -> Kernel {
    program(queue).kernel("count", [1]).unwrap()
}

#[test]
fn a_view_passes_its_offset_and_events_join() {
    let queue = queue();
    let (kernel, mut data) = (count(&queue), Buffer::filled(&queue, 5, 1u32).unwrap());
    let view = data.view_mut(2..4).unwrap();
    let started = Instant::now();
    // SAFETY: two work-items, on a view of two elements.
    let [first, second] =
        [(); 2].map(|()| unsafe { kernel.launch([2], &[&view, &LocalMemory::of::<u32>(1)]) }.unwrap());
    let parts = first.device_time().unwrap() + second.device_time().unwrap();
    assert!((parts..=started.elapsed()).contains(&first.then(second).device_time().unwrap()));
    assert_eq!(data.to_vec().unwrap(), [1, 1, 7, 7, 1]);
}

#[test]
fn a_launch_may_have_two_dimensions() {
    let queue = queue();
    let data = Buffer::<u32>::new(&queue, 6).unwrap();
    // SAFETY: one work-item an element.
    unsafe { program(&queue).kernel("place", [1, 1]).unwrap().launch([3, 2], &[&data]) }.unwrap();
    assert_eq!(data.to_vec().unwrap(), [0, 1, 2, 10, 11, 12]);
}

#[test]
fn wrong_arguments_are_errors() {
    let queue = queue();
    let (kernel, data) = (count(&queue), Buffer::<u32>::new(&queue, 1).unwrap());
    let (foreign, local) = (Buffer::<u32>::new(&crate::queue(), 1).unwrap(), LocalMemory::of::<u32>(1));
    // SAFETY: no groups run.
    unsafe {
        assert_refused(kernel.launch([0], &[&data]), "has 3 parameters, but got 1");
        assert_refused(kernel.launch([0], &[&data, &0u64, &local, &0u64]), "has 3 parameters, but got 4");
        assert_refused(kernel.launch([0], &[&data, &0u32, &local]), "parameter 2 of kernel count");
        assert_refused(kernel.launch([0], &[&data, &0u32, &local]), "CL_INVALID_ARG_SIZE");
        assert_refused(kernel.launch([0], &[&foreign.as_view(), &local]), "another queue");
        assert_refused(kernel.launch([0], &[&data.as_view(), &LocalMemory::of::<u32>(1 << 30)]), "local memory");
        assert_refused(kernel.launch([0, 0], &[&data.as_view(), &local]), "1 dimensions, not 2");
    }
}

#[test]
fn a_build_error_has_the_log_with_the_line_in_the_text() {
    let source =
        Source::new("\nkernel void broken() { misspelt = 1; }").with_define("A", 1).with_header("// one\n// two");
    let Err(Error::Build { log, .. }) = Program::build(&queue(), &source) else { panic!("it built") };
    assert!(log.contains("misspelt") && log.contains(":2:"), "{log}");
}

#[test]
fn odd_sources_and_names_are_errors() {
    let queue = queue();
    assert_refused(Program::build(&queue, &Source::new(TEXT).with_options("\0")), "NUL");
    assert_refused(program(&queue).kernel("missing", [1]), "no kernel called \"missing\"");
    assert_refused(program(&queue).kernel("count", [0]), "above zero");
    assert!(Program::build(&queue, &Source::new("")).and_then(|empty| empty.kernel("any", [1])).is_err());
}

#[test]
fn fit_lowers_the_limit_until_the_kernel_builds() {
    let small = queue().with_limits(|limits| limits.max_work_group_size = 1);
    let kernel = queue().fit(|limits| program(&small).kernel("count", [limits.group_size(64)])).unwrap();
    assert_eq!(kernel.group_size(), 1);
    assert_refused(small.fit(|_| program(&small).kernel("count", [2])), "needs work-groups of 2");
}

#[test]
fn fit_leaves_room_for_what_a_driver_adds_to_local_memory() {
    const TEXT: &str = "kernel void fill(global uchar *data) {
        volatile local uchar held[BYTES + 100];
        held[data[0]] = 1;
        data[0] = held[data[1]];
    }";
    let queue = queue();
    let bytes = queue.fit(|limits| {
        let source = Source::new(TEXT).with_define("BYTES", limits.local_memory);
        Program::build(&queue, &source)?.kernel("fill", [1]).map(|_| limits.local_memory)
    });
    assert_eq!(bytes.unwrap(), queue.limits().local_memory / 4 * 3);
}

#[test]
fn variants_are_passed_over_with_their_reasons_but_bad_input_is_not() {
    let queue = queue();
    let build = |variant, _: &_| match variant {
        "broken" => Program::build(&queue, &Source::new("misspelt"))?.kernel("count", [1]),
        "wide" => program(&queue).kernel("count", [usize::MAX]),
        name => program(&queue).kernel(name, [1]),
    };
    let (_, fallbacks) = queue.fit_first(["broken", "wide", "count", "never tried"], build).unwrap();
    let [broken, wide] = &fallbacks[..] else { panic!("{fallbacks:?}") };
    assert!(broken.variant == "broken" && matches!(broken.reason, Error::Build { .. }));
    assert!(wide.variant == "wide" && matches!(wide.reason, Error::GroupTooLarge { .. }));
    assert_refused(queue.fit_first(["broken", "wide"], build), "misspelt");
    assert_refused(queue.fit_first(["missing", "count"], build), "no kernel called");
}
