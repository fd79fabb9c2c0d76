use anyhow::Result;

use crate::install::Installer;
use crate::python::Environment;
use crate::run::{Run, build, build_clkit, cargo, workspace};

/// Times the Rust peers, then hands their results to the script that times clkit and the others.
pub(crate) fn compare(installer: &Installer, arguments: &[String]) -> Result<()> {
    let environment = Environment::with(installer, "peers", &["--requirement", "peers/requirements.txt"])?;
    if let Some(jobs) = arguments.strip_prefix(&["tables".to_owned()]) {
        let timer = build(&["--release", "--package", "peers", "--example", "time_table"])?;
        return environment
            .python()
            .arg(workspace().join("peers/tables.py"))
            .arg("--timer")
            .arg(timer)
            .args(jobs)
            .run();
    }
    let (clkit, results) = (build_clkit()?, tempfile::tempdir()?);
    let bench = ["bench", "--locked", "--package", "peers", "--bench", "crates"];
    eprint!("{}", cargo().args(bench).env("CRITERION_HOME", results.path()).read()?);

    let mut script = environment.python();
    script.arg(workspace().join("peers/peers.py")).arg("--clkit").arg(clkit).arg("--criterion").arg(results.path());
    script.args(arguments).run()
}
