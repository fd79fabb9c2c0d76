//! A time that is reported can be believed.

use serde_json::Value;

use super::{command, run, statuses};
use crate::support::{Folder, Run};

/// With smaller buffers for the ceilings, on PoCL.
fn bench(fault: &str, arguments: &str) -> Run {
    Run::of(command(&Folder::new(), fault, &format!("bench {arguments}")).env("POCL_MEMORY_LIMIT", "1"))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn timed_runs_that_write_nothing_get_no_time() {
    let timed = bench("idle 3", "add/f32/150000/kernel=blocks --json").exits(1).prints("never written");
    assert_eq!(statuses(&timed), ["failed"]);
}

#[test]
fn a_wrong_clock_is_replaced_and_a_sound_one_is_not() {
    const CASE: &str = "add/f32/4000000";
    for (fault, is_wrong) in [("none", false), ("clock 11 10", false), ("clock 1 42", true), ("clock 0 1", true)] {
        let report = run(fault, &format!("check {CASE} --json")).exits(0).json();
        assert_eq!(report["cases"][0]["clock_replaced"], is_wrong, "{fault}");
    }
    run("clock 42 1", &format!("check {CASE}")).exits(0).prints("disagrees with the wall clock");

    // By this clock the case and its ceilings would take no time, or a millionth of it.
    let report = bench("clock 1 1000000", &format!("{CASE} --json")).exits(0).json();
    assert_eq!(report["cases"][0]["clock_replaced"], true);
    for rate in [&report["cases"][0]["rate"], &report["ceilings"]["copy"], &report["ceilings"]["add_min"]] {
        assert!((1e6..1e14).contains(&number(rate)), "{report}");
    }
}

#[test]
fn a_host_case_counts_each_direction_against_its_own_rate() {
    let report = bench("discrete", "add/f32/1000000/host --json").exits(0).json();
    let (case, ceilings) = (&report["cases"][0], &report["ceilings"]);
    let least = f64::max(8e6 / number(&ceilings["to_device"]), 4e6 / number(&ceilings["to_host"]));
    assert!((number(&case["share_of_ceiling"]) * number(&case["seconds"]) / least - 1.0).abs() < 1e-9, "{report}");
}

#[test]
fn runs_that_vary_widely_are_too_noisy_to_tell() {
    let timed = bench("jitter", "add/f32/9/host").exits(0).prints("Too noisy to tell: add/f32/9/host\n");
    assert!(timed.stdout.ends_with("\n1 verified and timed, 0 failed, 1 too noisy to tell\n"), "{timed:?}");
}
