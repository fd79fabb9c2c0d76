use std::time::{Duration, Instant};

use crate::support::{Folder, Run};

#[test]
fn the_default_run_has_the_classic_cases_and_passes() {
    let check = Folder::new().run("check --json").exits(0);
    let report = check.json();
    let cases = report["cases"].as_array().unwrap();
    assert_eq!(
        (&report["passed"], &report["failed"], &report["unsupported"]),
        (&cases.len().into(), &0.into(), &0.into())
    );
    for classic in ["add/f32/11444777/", "transpose/f32/4096x256/", "fwht/f32/1x1024/", "apsp/u32/256/"] {
        let case = cases.iter().find(|case| case["id"].as_str().unwrap().starts_with(classic)).expect(classic);
        assert!(case["device"].is_string() && case["kernel_seconds"].as_f64() < case["total_seconds"].as_f64());
    }
}

#[test]
fn a_pass_on_a_cpu_says_that_no_gpu_was_tested() {
    let check = Folder::new().run("check add/f32/9").exits(0).prints("\n1 passed, 0 failed\n");
    assert_eq!(check.stdout.contains("No GPU was tested."), !check.stdout.contains("(gpu,"));
}

#[test]
fn filters_select_by_substring_and_must_match() {
    let folder = Folder::new();
    let listed = folder.run("check --list --full fwht").exits(0).stdout;
    assert!(listed.lines().count() > 10 && listed.lines().all(|id| id.starts_with("fwht/")), "{listed}");
    folder.run("check add sort").exits(2).says("no case matches \"sort\"");
    for (filter, meant) in
        [("hadamard", "fwht"), ("Floyd-Warshall", "apsp"), ("tranpose", "transpose"), ("FWHT/f32/1x8", "fwht")]
    {
        folder.run(&format!("check {filter}")).exits(2).says(&format!("Did you mean {meant}?"));
    }
    folder.run("check add/f33/5").exits(2).says("the type must be one of f16");
    folder.run("check add/f32/5x5").exits(2).says("the shape must be LENGTH");
    folder.run("check add/f32/5/fast").exits(2).says("no option \"fast\"");
}

#[test]
fn nothing_run_is_a_failure() {
    let check = Folder::new().run("check add/f32/99999999999999").exits(1);
    check.prints("Nothing ran").prints("0 passed, 0 failed, 1 unsupported").prints("the device allows");
}

#[test]
fn a_burn_in_lasts_as_long_as_asked() {
    let (folder, started) = (Folder::new(), Instant::now());
    folder.run("check add/f32/9 add/f32/10 --duration 1500ms").exits(0);
    assert!(started.elapsed() >= Duration::from_millis(1500));
    assert_eq!(folder.run("check add/f32/9 --repeat 4 --json").exits(0).json()["cases"][0]["runs"], 4);
    folder.run("check --duration soon").exits(2).says("soon");
}

#[test]
fn no_device_exits_with_3_and_says_what_to_do() {
    let folder = Folder::new();
    folder.run("check --device no-such-card").exits(3).says("the devices are: 0: ");
    if cfg!(target_os = "linux") {
        let without = |arguments| {
            let mut command = folder.command(arguments);
            let check = Run::of(command.env("OCL_ICD_VENDORS", folder.path("")).env_remove("OCL_ICD_FILENAMES"));
            check.exits(3).says("Install your GPU vendor's driver, or PoCL")
        };
        without("check").prints("the host's own code").prints("/host-code").prints(" passed, 0 failed");
        assert_eq!(without("check fwht/f64/3x12/host-code --json").json()["passed"], 1);
        assert_eq!(without("check add/f32/9").stdout, "");
    }
}

#[test]
fn no_device_replaces_an_older_junit_report_with_a_failing_one() {
    let folder = Folder::new();
    folder.write("report.xml", "old");
    folder.run("check --device no-such-card --junit report.xml").exits(3);
    let junit = folder.text("report.xml");
    assert!(junit.contains(r#"failures="1""#) && junit.contains("no-such-card"), "{junit}");
}

#[test]
fn host_data_larger_than_the_largest_allocation_goes_in_pieces() {
    let arguments = "check add/f32/70000001/host transpose/f32/8191x8501/host fwht/f32/17001x4096/host --timeout 10m";
    Run::of(Folder::new().command(arguments).env("POCL_MEMORY_LIMIT", "1")).exits(0).prints("\n3 passed, 0 failed\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cache_that_pocl_cannot_write_to_is_named() {
    let check = |variable: &str, value: &str| {
        let folder = Folder::new();
        let mut command = folder.command("check add/f32/9");
        // Only PoCL, so that no other driver's device is chosen in its place.
        command.env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd");
        Run::of(command.env_remove("POCL_CACHE_DIR").env_remove("XDG_CACHE_HOME").env(variable, value))
    };
    check("HOME", "/dev/null").exits(3).says("/dev/null/.cache/pocl/kcache").says("Set POCL_CACHE_DIR");
    check("XDG_CACHE_HOME", "/dev/null").exits(3).says("/dev/null/pocl/kcache");
    // A folder that exists, and that not even root can write to.
    check("POCL_CACHE_DIR", "/proc").exits(1).prints("cache folder, /proc:").prints("Set POCL_CACHE_DIR");
}
