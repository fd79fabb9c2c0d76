//! Testing the Python package with the workspace's own build, so that nothing is compiled a second time for a wheel.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::install::Installer;
use crate::python::Environment;
use crate::run::{Run, cargo, workspace};

pub(crate) const TORCH_TESTS: &str = "python/tests/pytorch";

pub(crate) fn environment(installer: &Installer) -> Result<Environment> {
    Environment::with(installer, "test", &["--requirement", "python/tests/requirements.txt"])
}

/// Apart from the other, which thereby shows that the package works without PyTorch.
pub(crate) fn torch_environment(installer: &Installer) -> Result<Environment> {
    Environment::with(
        installer,
        "torch",
        &["--no-compile", "--requirement", &format!("{TORCH_TESTS}/requirements.txt")],
    )
}

/// Installs the package as it is now into the tests' environment, and returns the command that runs them.
pub(crate) fn prepare(environment: &Environment) -> Result<Command> {
    let site = environment.python().args(["-c", "import sysconfig; print(sysconfig.get_path('platlib'))"]).read()?;
    let site = Path::new(site.trim());
    copy_package(&build_module()?, &site.join("clkit"))?;

    // The metadata has the entry points by which networkx finds its backend.
    let mut maturin = environment.python();
    maturin.args(["-m", "maturin", "pep517", "write-dist-info", "--metadata-directory"]).arg(site);
    maturin.arg("--interpreter").arg(environment.python().get_program()).current_dir(workspace()).read()?;

    let mut pytest = environment.python();
    pytest.args(["-m", "pytest"]).current_dir(workspace());
    Ok(pytest)
}

fn build_module() -> Result<PathBuf> {
    // Selecting the tests too gives every dependency the features that `cargo test` built it with.
    let build = "build --workspace --lib --tests --locked --message-format json-render-diagnostics";
    let messages = cargo().args(build.split(' ')).read()?;
    let name = format!("{DLL_PREFIX}clkit_python{DLL_SUFFIX}");
    let module = |line| {
        let message: Value = serde_json::from_str(line).ok()?;
        message["filenames"]
            .as_array()?
            .iter()
            .filter_map(Value::as_str)
            .map(PathBuf::from)
            .find(|file| file.ends_with(&name))
    };
    messages.lines().find_map(module).context("cargo built no Python module")
}

fn copy_package(module: &Path, package: &Path) -> Result<()> {
    if package.exists() {
        fs::remove_dir_all(package)?;
    }
    copy_sources(&workspace().join("python/clkit"), package)?;
    fs::copy(module, package.join(if cfg!(windows) { "_native.pyd" } else { "_native.abi3.so" }))?;
    Ok(())
}

fn copy_sources(folder: &Path, copy: &Path) -> Result<()> {
    fs::create_dir(copy)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), copy.join(entry.file_name()))?;
        } else if entry.path().join("__init__.py").exists() {
            copy_sources(&entry.path(), &copy.join(entry.file_name()))?;
        }
    }
    Ok(())
}
