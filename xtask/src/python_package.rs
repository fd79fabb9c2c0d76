//! Installing the Python package in each way that users would, each time into a new environment.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::install::Installer;
use crate::python::Environment;
use crate::run::{Run, workspace};

/// Works in `folder`, whose `target` all the builds share.
pub(crate) fn check(installer: &Installer, folder: &Path) -> Result<()> {
    let (target, built) = (folder.join("target"), folder.join("dist"));
    let tools = Environment::in_folder(installer, &folder.join("python-tools"), &["maturin"])?;
    tools.python().args(["-m", "maturin", "sdist", "--out"]).arg(&built).current_dir(workspace()).run()?;
    tools.pip("wheel").args([".", "--no-deps", "--wheel-dir"]).arg(&built).env("CARGO_TARGET_DIR", &target).run()?;

    // Cargo can take one copy's build for another's. So the only one that may differ, the last commit, comes last.
    let sources: [(&str, OsString); 4] = [
        ("wheel", file_ending(&built, ".whl")?.into()),
        ("checkout", ".".into()),
        ("sdist", file_ending(&built, ".tar.gz")?.into()),
        ("git", format!("git+file://{}", workspace().display()).into()),
    ];
    let tests = workspace().join("python/tests/test_installed.py");
    for (name, source) in sources {
        let environment = Environment::in_folder(installer, &folder.join(format!("python-{name}")), &["numpy"])?;
        environment.pip("install").arg("--no-cache-dir").arg(source).env("CARGO_TARGET_DIR", &target).run()?;
        environment.python().arg(&tests).current_dir(folder).run().context(name)?;
    }
    Ok(())
}

fn file_ending(folder: &Path, ending: &str) -> Result<PathBuf> {
    let mut paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    paths.find(|path| path.to_string_lossy().ends_with(ending)).with_context(|| format!("no {ending} was built"))
}
