//! Python tools, in an environment of their own under `target`.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::install::{Installer, PYTHON};
use crate::run::{Run, workspace};

pub(crate) struct Environment {
    python: PathBuf,
}

impl Environment {
    /// Creates the environment `name` if need be, and installs `packages` (pip's arguments) into it.
    pub(crate) fn with(installer: &Installer, name: &str, packages: &[&str]) -> Result<Self> {
        let folder = workspace().join("target/python").join(name);
        let environment = Self { python: folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }) };
        if !environment.python.exists() {
            let probe = Command::new("python3").args(["-c", "import ensurepip"]).stderr(Stdio::null()).status();
            if !probe.is_ok_and(|status| status.success()) {
                installer.install("Python 3 with venv", PYTHON)?;
            }
            Command::new("python3").args(["-m", "venv"]).arg(&folder).run()?;
        }
        let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
        environment.python().args(install).args(packages).current_dir(workspace()).run()?;
        Ok(environment)
    }

    pub(crate) fn python(&self) -> Command {
        Command::new(&self.python)
    }
}
