//! The kernels under Oclgrind, which simulates a device and watches every access.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

use crate::install::{Installer, OCLGRIND};

/// Started as `oclgrind PROGRAM`, it would be bypassed: the library is loaded by name at run time.
const DRIVER: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
/// The optimiser emits instructions that the simulator lacks.
const BUILD_OPTIONS: &str = "-cl-opt-disable";
/// Turns every barrier into a fence, which waits for nobody.
const PLANTED_RACE: &str = "-Dbarrier=mem_fence";
/// Each report ends with the kernel that caused it; compiler warnings do not.
const REPORT_MARKS: [&str; 2] = ["\tKernel:", "OCLGRIND FATAL ERROR"];

pub(crate) fn all(installer: &Installer, clkit: &Path, filters: &[String]) -> Result<()> {
    if !Path::new(DRIVER).exists() {
        eprintln!("Oclgrind's driver is not at {DRIVER}.");
        installer.install("Oclgrind", OCLGRIND)?;
    }

    // Oclgrind exits with 0 whatever it finds, so first make sure that a finding would be noticed.
    let planted = simulate(clkit, &["transpose/f32/33x35/kernel=tiles".to_owned()], PLANTED_RACE);
    ensure!(
        planted.as_ref().is_err_and(|finding| finding.to_string().contains("data race")),
        "a kernel without its barriers was not reported as a race: {planted:?}"
    );
    println!("A planted race is found.");

    println!("Oclgrind: {} passed, 0 failed", simulate(clkit, filters, "")?);
    Ok(())
}

/// How many cases passed, if all did and Oclgrind found nothing.
fn simulate(clkit: &Path, filters: &[String], more_options: &str) -> Result<u64> {
    let output = Command::new(clkit)
        .args(["check", "--small", "--json", "--timeout", "10m", "--device", "Oclgrind"])
        .args(filters)
        .env("OCL_ICD_VENDORS", DRIVER)
        .env("OCLGRIND_DATA_RACES", "1")
        .env("OCLGRIND_LOCAL_MEM_SIZE", (48 << 10).to_string())
        .env("OCLGRIND_MAX_ERRORS", "10")
        .env("OCLGRIND_BUILD_OPTIONS", format!("{BUILD_OPTIONS} {more_options}"))
        .output()?;
    let findings = String::from_utf8_lossy(&output.stderr);
    ensure!(!REPORT_MARKS.iter().any(|mark| findings.contains(mark)), "Oclgrind reports:\n{findings}");

    let report: Value = serde_json::from_slice(&output.stdout).with_context(|| findings.to_string())?;
    let device = report["devices"][0]["name"].as_str().unwrap_or_default();
    ensure!(device.contains("Oclgrind"), "the cases ran on {device:?}, not on Oclgrind");
    // A case that is passed over is a kernel that is not watched.
    let cases = report["cases"].as_array().into_iter().flatten();
    let others: Vec<String> = cases.filter(|case| case["status"] != "passed").map(|case| format!("{case:#}")).collect();
    match report["passed"].as_u64() {
        Some(passed) if output.status.success() && others.is_empty() => Ok(passed),
        _ => bail!("not every case passed:\n{}", others.join("\n")),
    }
}
