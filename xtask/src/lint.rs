use anyhow::Result;

use crate::install::Installer;
use crate::python::Environment;
use crate::run::{Run, cargo, workspace};

/// Pinned, so that a new release's new rules fail no old commit. NumPy is there for its types.
const PYTHON_LINTERS: [&str; 3] = ["ruff==0.17.8", "mypy==2.5.0", "numpy==2.4.6"];

pub(crate) fn all(installer: &Installer) -> Result<()> {
    cargo().args(["fmt", "--all", "--check"]).run()?;
    cargo().args(["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]).run()?;
    cargo().args(["doc", "--workspace", "--no-deps", "--locked"]).env("RUSTDOCFLAGS", "-D warnings").run()?;

    // The library must also build without the command, as it does for the wheel.
    cargo().args(["clippy", "--package", "clkit-python", "--locked", "--", "-D", "warnings"]).run()?;

    let linters = Environment::with(installer, "lint", &PYTHON_LINTERS)?;
    for linter in [&["ruff", "format", "--check"][..], &["ruff", "check"], &["mypy", "."]] {
        linters.python().arg("-m").args(linter).current_dir(workspace().join("peers")).run()?;
    }
    for linter in [&["ruff", "format", "--check", "python"][..], &["ruff", "check", "python"], &["mypy"]] {
        linters.python().arg("-m").args(linter).current_dir(workspace()).run()?;
    }
    Ok(())
}
