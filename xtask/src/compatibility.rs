//! Holding the public crates against each release, with cargo-semver-checks.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::run::{Run, cargo, workspace};

/// It must know the format of the toolchain's rustdoc, so a newer Rust may need a newer one.
const CHECKER: &str = "cargo-semver-checks@0.51.0";

/// The last release. Each one keeps the API of those before it, so one is enough.
const RELEASE: &str = "b18fcdb";
const ITS_PUBLIC_CRATES: [&str; 6] =
    ["cl-core", "cl-verify", "cl-vector-add", "cl-transpose", "cl-fwht", "cl-floyd-warshall"];

pub(crate) fn check() -> Result<()> {
    let mut checker = Command::new(install()?);
    // Named, since before 1.0 a change of version could otherwise excuse a break.
    checker.args(["semver-checks", "--release-type", "minor", "--baseline-rev", RELEASE]);
    checker.args(ITS_PUBLIC_CRATES.iter().flat_map(|name| ["--package", name])).current_dir(workspace()).run()
}

/// Builds it under `target`, unless it is there. Unoptimised, it takes far less time to build than it loses in running.
fn install() -> Result<PathBuf> {
    let root = workspace().join("target/tools");
    cargo().args(["install", "--locked", "--debug", "--quiet", CHECKER, "--root"]).arg(&root).run()?;
    Ok(root.join(format!("bin/cargo-semver-checks{EXE_SUFFIX}")))
}
