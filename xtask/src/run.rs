//! Starting other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fmt};

use anyhow::{Context, Result};
use serde_json::Value;

/// A program ended with a code other than 0.
#[derive(Debug)]
pub(crate) struct Failed {
    program: String,
    pub(crate) code: u8,
}

impl fmt::Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} exited with {}", self.program, self.code)
    }
}

impl std::error::Error for Failed {}

pub(crate) trait Run {
    /// Runs to the end, on this terminal.
    fn run(&mut self) -> Result<()>;

    /// Runs to the end, and returns its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        self.stdin(Stdio::inherit()).stdout(Stdio::inherit()).read().map(drop)
    }

    fn read(&mut self) -> Result<String> {
        let program = self.get_program().display().to_string();
        let output = self.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {program}"))?;
        if !output.status.success() {
            let code = output.status.code().and_then(|code| code.try_into().ok()).unwrap_or(1);
            return Err(Failed { program, code }.into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }
}

pub(crate) fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the workspace")
}

/// Cargo, in the workspace.
pub(crate) fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.current_dir(workspace());
    cargo
}

/// Builds `clkit` for release, and returns the path of the binary.
pub(crate) fn build_clkit() -> Result<PathBuf> {
    build_clkit_in("release")
}

pub(crate) fn build_clkit_in(profile: &str) -> Result<PathBuf> {
    build(&["--profile", profile, "--package", "clkit"])
}

/// Builds the one program that `arguments` select, and returns its path.
pub(crate) fn build(arguments: &[&str]) -> Result<PathBuf> {
    let mut build = cargo();
    let messages =
        build.args(["build", "--locked", "--message-format", "json-render-diagnostics"]).args(arguments).read()?;
    let executable = |line| Some(PathBuf::from(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?));
    messages.lines().find_map(executable).context("cargo built no program")
}
