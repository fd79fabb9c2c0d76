//! Holding the public crates against the last release, with cargo-semver-checks.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::run::{Run, cargo, workspace};

/// It must know the format of the toolchain's rustdoc, so a newer Rust may need a newer one.
const CHECKER: &str = "cargo-semver-checks@0.51.0";
/// Its own profile optimises every dependency, which takes minutes longer to build and saves seconds.
const UNOPTIMISED: [&str; 2] = ["profile.dev.package.'*'.opt-level=0", "profile.dev.debug=false"];
/// How the checker itself would call rustdoc.
const AS_JSON: &str = "-Z unstable-options --output-format json --document-private-items --document-hidden-items";

/// Each release keeps the API of those before it, so the last is enough.
const RELEASE: &str = "b18fcdb";
const ITS_PUBLIC_CRATES: [&str; 6] =
    ["cl-core", "cl-verify", "cl-vector-add", "cl-transpose", "cl-fwht", "cl-floyd-warshall"];

pub(crate) fn check() -> Result<()> {
    let folder = workspace().join("target/compatibility");
    let checker = install(&folder)?;
    let released = describe(&unpack_release(&folder)?, &folder.join("released"))?;
    let current = describe(workspace(), &folder.join("current"))?;
    let compare = |name: &str, before: &Path, after: &Path| {
        let file = format!("{}.json", name.replace('-', "_"));
        let mut command = Command::new(&checker);
        // Named, since before 1.0 a change of version could otherwise excuse a break.
        command.args(["semver-checks", "--release-type", "minor"]);
        command.arg("--baseline-rustdoc").arg(before.join(&file)).arg("--current-rustdoc").arg(after.join(&file));
        command
    };

    // Read backwards, what has been added since the release is a break.
    let backwards = compare("cl-core", &current, &released).output()?;
    let findings = String::from_utf8_lossy(&backwards.stdout);
    ensure!(!backwards.status.success() && findings.contains("_missing"), "a removed item was not noticed: {findings}");

    for name in ITS_PUBLIC_CRATES {
        // The checker does not know it, when it is given files.
        eprintln!("{name}:");
        compare(name, &released, &current).run()?;
    }
    println!("A planted break is found.\nCompatibility: {} crates keep {RELEASE}'s API", ITS_PUBLIC_CRATES.len());
    Ok(())
}

/// Builds the checker, unless it is there.
fn install(folder: &Path) -> Result<PathBuf> {
    let mut install = cargo();
    install.args(["install", "--locked", "--debug", "--quiet", CHECKER, "--root"]).arg(folder);
    install.args(UNOPTIMISED.iter().flat_map(|setting| ["--config", setting])).run()?;
    Ok(folder.join(format!("bin/cargo-semver-checks{EXE_SUFFIX}")))
}

fn unpack_release(folder: &Path) -> Result<PathBuf> {
    let (archive, tree) = (folder.join("release.tar"), folder.join(RELEASE));
    fs::create_dir_all(&tree)?;
    Command::new("git").args(["archive", RELEASE, "--output"]).arg(&archive).current_dir(workspace()).run()?;
    Command::new("tar").arg("-xf").arg(&archive).current_dir(&tree).run()?;
    Ok(tree)
}

/// Writes the crates' APIs, and returns their folder. The checker could, but would build the dependencies anew for each.
fn describe(tree: &Path, target: &Path) -> Result<PathBuf> {
    let mut doc = cargo();
    doc.args(["doc", "--quiet", "--locked", "--no-deps", "--lib", "--all-features", "--target-dir"]).arg(target);
    doc.args(ITS_PUBLIC_CRATES.iter().flat_map(|name| ["--package", name]));
    doc.env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", format!("{AS_JSON} --cap-lints allow"))
        .current_dir(tree)
        .run()?;
    Ok(target.join("doc"))
}
