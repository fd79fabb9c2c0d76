//! A weak driver costs speed or a device, and says so.

use super::{run, statuses};

/// A word that both fast kernels of addition have, and the plain one lacks.
const IN_FAST_ADDITIONS: &str = "reqd_work_group_size";
/// The same for transposition.
const IN_FAST_TRANSPOSITIONS: &str = "__local";

#[test]
fn a_kernel_that_does_not_build_or_fit_gives_way_to_the_plain_one() {
    for (fault, reason) in [("refuse", "did not build"), ("bloat", "bytes of local memory")] {
        let fault = format!("{fault} {IN_FAST_ADDITIONS}");
        let check = run(&fault, "check add/f32/70001 add/f32/9/host/in-place").exits(0);
        check.prints("fell back: add/f32/70001 on device").prints("and 1 more").prints(reason);
    }
    let cases = "transpose/f32/300x301 transpose/f32/99x99/in-place transpose/f32/300x301/host/pieces=50000";
    let report = run(&format!("refuse {IN_FAST_TRANSPOSITIONS}"), &format!("check {cases} --json")).exits(0).json();
    for case in report["cases"].as_array().unwrap() {
        assert_eq!(case["kernel"], "plain");
        assert!(case["fallbacks"][0].as_str().unwrap().contains("was passed over"), "{case}");
    }
}

#[test]
fn inline_ptx_that_does_not_build_gives_way_to_its_portable_twin() {
    let report = run("nvidia", "check transpose/f32/63x65/kernel=tiles --device cpu --json").exits(0).json();
    let case = &report["cases"][0];
    assert!(case["kernel"] == "tiles" && case["fallbacks"][0].as_str().unwrap().starts_with("tiles with inline PTX"));
}

#[test]
fn floyd_warshall_falls_back_and_builds_routes_only_on_request() {
    let cases = |fault, ids| run(fault, &format!("check {ids} --device cpu --json")).exits(0).json()["cases"].take();
    // Only the fast variants have a sweep for routes.
    let swept = cases("refuse AGREES", "apsp/i32/70/routes apsp/i32/70");
    assert!(swept[0]["kernel"] == "plain" && swept[0]["fallbacks"][0].as_str().unwrap().starts_with("vectors was"));
    assert!(swept[1]["kernel"] == "vectors" && swept[1]["fallbacks"].as_array().is_none_or(Vec::is_empty));
    let twin = &cases("nvidia", "apsp/f32/70/kernel=tiles")[0];
    assert!(twin["kernel"] == "tiles" && twin["fallbacks"][0].as_str().unwrap().starts_with("tiles with inline PTX"));
}

#[test]
fn hadamard_falls_back_to_its_twin_and_to_the_plain_kernel() {
    let case = |fault, id| run(fault, &format!("check {id} --device cpu --json")).exits(0).json()["cases"][0].take();
    // Only the plain kernels leave their work-group open.
    let plain = case("refuse reqd_work_group_size", "fwht/f32/3x96");
    assert!(plain["kernel"] == "plain" && plain["fallbacks"][0].as_str().unwrap().starts_with("block was"), "{plain}");
    let twin = case("nvidia", "fwht/bf16/65x128/kernel=tile");
    assert!(twin["kernel"] == "tile" && twin["fallbacks"][0].as_str().unwrap().starts_with("tile with inline PTX"));
}

#[test]
fn a_forced_kernel_does_not_fall_back() {
    let check = |fault| run(&format!("{fault} {IN_FAST_ADDITIONS}"), "check add/f32/9/kernel=blocks add/f32/9 --json");
    assert_eq!(statuses(&check("refuse").exits(1)), ["failed", "passed"]);
    assert_eq!(statuses(&check("bloat").exits(0)), ["unsupported", "passed"]);
}

#[test]
fn a_plan_that_cannot_run_fails_the_check_though_another_passes() {
    let check = run("bloat sum_one", "check add/f32/9 transpose/f32/300x301 --json").exits(1);
    assert_eq!(statuses(&check.prints("no kernel runs this")), ["failed", "passed"]);
}

#[test]
fn a_missing_type_is_no_failure() {
    let check = run("only nothing", "check add/f64/9 add/f32/9 --json").exits(0);
    assert_eq!(statuses(&check), ["unsupported", "passed"]);
}

#[test]
fn a_device_that_breaks_a_promise_is_passed_over_with_its_reason() {
    let lacks = [
        ("old", "takes OpenCL C 1.1"),
        ("no-compiler", "no compiler"),
        ("no-int64", "lacks 64-bit integers"),
        ("no-infinity", "lacks infinities"),
        ("round-to-zero", "lacks rounding to nearest"),
    ];
    for (lack, reason) in lacks {
        let listing = run(&format!("twin {lack}"), "devices").exits(0).prints("Weakling is passed over").prints(reason);
        assert!(!listing.stdout.contains("Weakling ("), "{listing:?}");
        run(&format!("only {lack}"), "devices").exits(3).says(reason);
    }
    assert_eq!(run("twin old", "devices --json").json()["passed_over"][0]["name"], "Weakling");
    run("twin old", "check add/f32/9 --device all").exits(0).says("Weakling is passed over");
    run("twin nothing", "devices").exits(0).prints("0: Weakling (");
}

#[test]
fn host_memory_that_the_driver_refuses_is_copied() {
    let cases = "add/f32/70001/host add/f32/9/host/in-place transpose/f32/300x301/host/pad-out=3";
    run("no-host-pointers", &format!("check {cases} --device cpu")).exits(0).says("refused a host pointer");
}

#[test]
fn a_slice_stays_lent_until_a_failed_queue_is_done_with_it() {
    run("no-waiting", "check add/f32/9/host --device cpu").exits(1).says("the late launch starts");
}

#[test]
fn long_host_slices_are_added_on_several_real_queues() {
    run("discrete", "check add/f32/9000001/host").exits(0).says("a launch on another queue");
}
