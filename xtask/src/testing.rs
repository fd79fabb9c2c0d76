//! Running the tests, several programs at a time: most of a first run is PoCL compiling, on one core in each process.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde_json::Value;

use crate::install::Installer;
use crate::pytest;
use crate::run::{Run, cargo};

const CARGO_TEST: [&str; 3] = ["test", "--workspace", "--locked"];
/// Arguments that choose no tests. Every program is run to its end anyway, and prints little.
const FOR_ALL_TESTS: [&str; 4] = ["--no-run", "--no-fail-fast", "--quiet", "-q"];

struct Program {
    name: String,
    command: Command,
}

pub(crate) fn run(installer: &Installer, args: Vec<String>) -> Result<()> {
    if args.iter().any(|arg| !FOR_ALL_TESTS.contains(&arg.as_str())) {
        return cargo().args(CARGO_TEST).args(with_real_data_tests(args)).run();
    }
    let (rust_tests, environment) = rayon::join(build_rust_tests, || pytest::environment(installer));
    let mut programs = rust_tests?;
    // First, since it is long and would otherwise end alone.
    programs.insert(0, Program { name: "Python".to_owned(), command: pytest::prepare(&environment?)? });
    let mut doctests = cargo();
    doctests.args(CARGO_TEST).args(["--doc", "--no-fail-fast", "--quiet"]);
    programs.push(Program { name: "doctests".to_owned(), command: doctests });
    if args.iter().any(|arg| arg == "--no-run") {
        return Ok(());
    }

    let outcomes = programs.into_iter().par_bridge().map(|program| Ok((program.name.clone(), program.passes()?)));
    let outcomes: Vec<(String, bool)> = outcomes.collect::<Result<_>>()?;
    let failed: Vec<&str> = outcomes.iter().filter(|(_, passed)| !passed).map(|(name, _)| name.as_str()).collect();
    ensure!(failed.is_empty(), "tests failed in: {}", failed.join(", "));
    println!("All {} test programs passed.", outcomes.len());
    Ok(())
}

/// By name, which starts the kernel crates' slow first runs early.
fn build_rust_tests() -> Result<Vec<Program>> {
    let messages = cargo().args(CARGO_TEST).args(["--no-run", "--message-format", "json-render-diagnostics"]).read()?;
    let messages = messages.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let mut programs: Vec<Program> = messages.filter_map(|message| Program::built_by(&message)).collect();
    ensure!(!programs.is_empty(), "cargo built no tests");
    programs.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(programs)
}

impl Program {
    /// The test program that one of cargo's messages announces, if any.
    fn built_by(message: &Value) -> Option<Self> {
        let executable = message["executable"].as_str().filter(|_| message["profile"]["test"] == true)?;
        let package = Path::new(message["manifest_path"].as_str()?).parent()?;
        let mut command = Command::new(executable);
        command.current_dir(package).arg("--quiet").args(has_real_data().then_some("--include-ignored"));
        let name = format!("{} ({})", package.file_name()?.display(), message["target"]["name"].as_str()?);
        Some(Self { name, command })
    }

    /// Prints its output in one piece when it ends.
    fn passes(mut self) -> Result<bool> {
        let mut log = tempfile::tempfile()?;
        let status = self.command.stdout(log.try_clone()?).stderr(log.try_clone()?).status();
        let status = status.with_context(|| format!("cannot start the tests of {}", self.name))?;
        log.rewind()?;
        let heading = format!("== {}\n", self.name);
        io::copy(&mut heading.as_bytes().chain(log), &mut io::stdout().lock())?;
        Ok(status.success())
    }
}

/// Tests on real files are ignored by default, so that they cannot seem to pass where there are no such files.
fn has_real_data() -> bool {
    std::env::var_os("CLKIT_TEST_DATA").is_some_and(|folder| !folder.is_empty())
}

fn with_real_data_tests(mut args: Vec<String>) -> Vec<String> {
    if has_real_data() && !args.iter().any(|arg| arg == "--ignored" || arg == "--include-ignored") {
        if !args.iter().any(|arg| arg == "--") {
            args.push("--".to_owned());
        }
        args.push("--include-ignored".to_owned());
    }
    args
}
