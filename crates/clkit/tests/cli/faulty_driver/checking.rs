//! Proof that the checker can fail.

use std::process::Command;

use super::{run, run_in, statuses};
use crate::support::{Folder, Run};

/// Words that the suite puts on each side of an operand.
const BORDER: usize = 1024;

/// A case, and its output: which of the buffers of that length it is, from 1, and the length.
const CASES: [(&str, usize, usize); 4] = [
    ("add/f32/70001", 2, 70001),
    ("transpose/f32/300x301", 2, 300 * 301),
    ("fwht/f32/33x4096", 2, 33 * 4096),
    ("apsp/u32/150/routes", 1, 150 * 150),
];

/// The middle one launches three groups, and the others one.
const THREE_ADDS: &str = "add/f32/5/kernel=blocks add/f32/150000/kernel=blocks add/f32/7/kernel=blocks";

/// A fault at word `at` of the `nth` operand of `len` words.
fn damage(kind: &str, nth: usize, len: usize, at: usize, operand: usize) -> String {
    format!("{kind} {nth} {} {} {operand}", 4 * (len + 2 * BORDER), BORDER + at)
}

#[test]
fn without_a_fault_the_same_cases_pass() {
    let ids = CASES.map(|(id, ..)| id).join(" ");
    run("none", &format!("check {ids} {THREE_ADDS}")).exits(0).prints("7 passed, 0 failed");
}

#[test]
fn a_skipped_tail_fails_and_the_rest_still_run() {
    let ids = CASES.map(|(id, ..)| id).join(" ");
    let check = run("skip-tail", &format!("check {ids} add/f32/0 --json")).exits(1);
    assert_eq!(statuses(&check), ["failed", "failed", "failed", "failed", "passed"]);
    for case in &check.json()["cases"].as_array().unwrap()[..3] {
        assert!(case["message"].as_str().unwrap().contains("never written"), "{case}");
    }
}

#[test]
fn a_write_past_the_end_is_named() {
    for (id, nth, len) in CASES {
        let check = run(&damage("store", nth, len, len, 7), &format!("check {id} --seed 5")).exits(1);
        let check = check.prints(&format!("1 past the end of {len} elements")).prints("0 passed, 1 failed");
        check.prints(&format!("Repeat it with: clkit check {id} --device")).prints("--seed 5");
    }
}

#[test]
fn swapped_indices_are_named() {
    for (id, nth, len) in CASES {
        run(&damage("swap", nth, len, 0, BORDER + 1), &format!("check {id}")).exits(1).prints("another order");
    }
}

#[test]
fn a_looping_route_is_named() {
    let node_5_follows_itself = damage("store", 2, 150 * 150, 5, 5);
    run(&node_5_follows_itself, "check apsp/u32/150/routes").exits(1).prints("loop");
}

#[test]
fn a_changed_input_is_named() {
    run(&damage("store", 1, 70001, 9, 0), "check add/f32/70001").exits(1).prints("an input was changed");
}

#[test]
fn only_a_burn_in_finds_a_result_that_changes() {
    let flaky = damage("flaky", 2, 70001, 9, 0);
    run(&flaky, "check add/f32/70001").exits(0);
    run(&flaky, "check add/f32/70001 --repeat 9").exits(1).prints("changed between runs: run 3").prints("--repeat 3");
}

#[test]
fn a_crash_a_hang_or_an_error_costs_one_case() {
    // With the kernel cached, no time-out can be the compiler's.
    run("none", &format!("check {THREE_ADDS}")).exits(0);
    let faults = [
        ("crash", "crashed", "SIGABRT"),
        ("hang", "timed_out", "no answer"),
        ("error", "failed", "CL_OUT_OF_RESOURCES"),
    ];
    for (fault, status, cause) in faults {
        let folder = Folder::new();
        let arguments = format!("check {THREE_ADDS} --timeout 10 --json --junit report.xml");
        let check = run_in(&folder, &format!("{fault} 3"), &arguments).exits(1).prints(cause);
        assert_eq!(statuses(&check), ["passed", status, "passed"]);
        let counts = if fault == "error" { r#"errors="0" failures="1""# } else { r#"errors="1" failures="0""# };
        let junit = folder.text("report.xml");
        assert!(junit.contains(counts) && junit.contains(cause), "{junit}");
    }
}

#[test]
fn a_device_that_cannot_be_opened_is_a_failure() {
    run("no-context", "check --device all").exits(1).prints("CRASHED: open the device");
}

#[test]
fn empty_and_broken_platforms_hide_no_device() {
    run("bad-platforms", "check add/f32/5 --device all").exits(0).prints("0 failed");
}

#[test]
fn a_driver_that_crashes_as_it_loads_hides_no_other() {
    let folder = Folder::new();
    folder.write("crash.c", "#include <stdlib.h>\n__attribute__((constructor)) static void load(void) { abort(); }");
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC", "crash.c", "-o", "crash.so"]).current_dir(folder.path(""));
    assert!(compile.status().unwrap().success());
    folder.write("crash.icd", folder.path("crash.so").to_str().unwrap());
    let installed = std::env::var_os("OCL_ICD_VENDORS").unwrap_or_else(|| "/etc/OpenCL/vendors".into());
    for driver in std::fs::read_dir(installed).unwrap().flatten() {
        std::fs::copy(driver.path(), folder.path("").join(driver.file_name())).unwrap();
    }
    let check = Run::of(folder.command("check add/f32/5 --device all").env("OCL_ICD_VENDORS", folder.path("")));
    check.exits(0).prints("0 failed").says("crash.icd is left out").says("SIGABRT");
}

#[test]
fn a_wrong_result_gets_no_time() {
    let bench = run(&damage("store", 2, 70001, 9, 0), "bench add/f32/70001 --json").exits(1);
    assert_eq!(statuses(&bench), ["failed"]);
    assert!(bench.json()["cases"][0]["seconds"].is_null());
}
