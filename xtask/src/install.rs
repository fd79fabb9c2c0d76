//! Installing system packages, with consent. Nothing else in the workspace installs anything.

use std::env;
use std::io::{self, IsTerminal};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use cl_core::{Device, Error};

use crate::run::Run;

/// A package manager's program, and the commands that install something with it.
type Recipe = (&'static str, &'static [&'static str]);

const POCL: &[Recipe] = &[
    ("apt-get", &["update", "install -y pocl-opencl-icd ocl-icd-libopencl1"]),
    ("dnf", &["install -y pocl ocl-icd"]),
    ("pacman", &["-S --needed --noconfirm pocl ocl-icd"]),
    ("zypper", &["--non-interactive install pocl libOpenCL1"]),
];

pub(crate) const OCLGRIND: &[Recipe] = &[("apt-get", &["update", "install -y oclgrind ocl-icd-libopencl1"])];

pub(crate) const GPU_COMPILERS: &[Recipe] = &[(
    "apt-get",
    &["update", "install -y --no-install-recommends clang-15 clang-19 rocm-device-libs intel-opencl-icd"],
)];

pub(crate) const PYTHON: &[Recipe] = &[("apt-get", &["update", "install -y python3-venv"])];

pub(crate) struct Installer {
    declined: bool,
}

impl Installer {
    pub(crate) fn new(declined: bool) -> Self {
        Self { declined }
    }

    /// Installs PoCL where there is no OpenCL device at all.
    pub(crate) fn ensure_opencl(&self) -> Result<()> {
        let Err(missing @ Error::NoRuntime { .. }) = Device::all() else { return Ok(()) };
        eprintln!("This machine has no OpenCL device. PoCL would let the kernels run on its CPU.");
        self.install("PoCL", POCL).context(missing)
    }

    pub(crate) fn install(&self, what: &str, recipes: &[Recipe]) -> Result<()> {
        let Some((manager, steps)) = recipes.iter().find(|(manager, _)| is_on_path(manager)) else {
            bail!("no package manager that this task knows was found; install {what} yourself, then run this again");
        };
        let is_root = Command::new("id").arg("-u").read().is_ok_and(|id| id.trim() == "0");
        let sudo = if is_root { "" } else { "sudo " };
        let commands: Vec<String> = steps.iter().map(|step| format!("{sudo}{manager} {step}")).collect();
        eprintln!("This installs {what}:\n\n    {}\n", commands.join(" && "));

        ensure!(!self.declined, "{what} was not installed, because of --no-install");
        if io::stdin().is_terminal() {
            ensure!(agrees()?, "{what} was not installed");
        } else {
            ensure!(is_root, "{what} was not installed, because there is no terminal to ask on; run that command");
        }
        for command in &commands {
            let mut words = command.split(' ');
            let mut step = Command::new(words.next().unwrap_or(manager));
            // Standard output is kept for results, which may be JSON.
            let status = step.args(words).env("DEBIAN_FRONTEND", "noninteractive").stdout(io::stderr()).status();
            ensure!(status.with_context(|| format!("cannot start `{command}`"))?.success(), "`{command}` failed");
        }
        Ok(())
    }
}

fn agrees() -> Result<bool> {
    eprint!("Run it now? [y/N] ");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(["y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}

pub(crate) fn is_on_path(program: &str) -> bool {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(program).is_file())
}
