//! Installing the Python package in each way that users would, each time into a new environment.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::install::Installer;
use crate::python::Environment;
use crate::run::{Run, workspace};

const USES_CLKIT: &str = "
import importlib.metadata, importlib.resources
import clkit

assert clkit.Network.from_edges('ab', 'bc', [1, 2]).table('a', 'c').item() == 3
clkit.testing.assert_close(clkit.fwht([1.0, 2.0]), [3, -1])
assert 'clkit' in importlib.metadata.entry_points(group='networkx.backends').names
assert all(importlib.resources.files(clkit).joinpath(name).is_file() for name in ('py.typed', '_native.pyi'))
assert '-abi3-' in importlib.metadata.distribution('clkit').read_text('WHEEL')
";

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
    for (name, source) in sources {
        let environment = Environment::in_folder(installer, &folder.join(format!("python-{name}")), &["numpy"])?;
        environment.pip("install").arg("--no-cache-dir").arg(source).env("CARGO_TARGET_DIR", &target).run()?;
        environment.python().args(["-c", USES_CLKIT]).current_dir(folder).run().context(name)?;
    }
    Ok(())
}

fn file_ending(folder: &Path, ending: &str) -> Result<PathBuf> {
    let mut paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    paths.find(|path| path.to_string_lossy().ends_with(ending)).with_context(|| format!("no {ending} was built"))
}
