//! Python tools, in an environment of their own.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;

use crate::install::{Installer, PYTHON};
use crate::run::{Run, workspace};

pub(crate) struct Environment {
    python: PathBuf,
}

impl Environment {
    /// Creates the environment `name` under `target` if need be, and installs `packages` (pip's arguments) into it.
    pub(crate) fn with(installer: &Installer, name: &str, packages: &[&str]) -> Result<Self> {
        Self::in_folder(installer, &workspace().join("target/python").join(name), packages)
    }

    /// As [`with`](Self::with), anywhere.
    pub(crate) fn in_folder(installer: &Installer, folder: &Path, packages: &[&str]) -> Result<Self> {
        let environment = Self { python: folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }) };
        if !environment.python.exists() {
            let probe = Command::new("python3").args(["-c", "import ensurepip"]).stderr(Stdio::null()).status();
            if !probe.is_ok_and(|status| status.success()) {
                installer.install("Python 3 with venv", PYTHON)?;
            }
            Command::new("python3").args(["-m", "venv"]).arg(folder).run()?;
        }
        environment.pip("install").args(packages).run()?;
        Ok(environment)
    }

    /// One of pip's commands, in the workspace.
    pub(crate) fn pip(&self, command: &str) -> Command {
        let mut pip = self.python();
        pip.args(["-m", "pip", command, "--quiet", "--disable-pip-version-check"]).current_dir(workspace());
        pip
    }

    pub(crate) fn python(&self) -> Command {
        Command::new(&self.python)
    }
}
