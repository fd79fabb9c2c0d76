use anyhow::Result;

use crate::install::Installer;
use crate::python::Environment;
use crate::run::{Run, build, build_clkit, cargo, workspace};

/// Times the Rust peers, then hands their results to the script that times clkit and the others.
pub(crate) fn compare(installer: &Installer, arguments: &[String]) -> Result<()> {
    let environment = Environment::with(installer, "peers", &["--requirement", "peers/requirements.txt"])?;
    let is_on_networks = |(word, _): &(&String, &[String])| ["tables", "loads"].contains(&word.as_str());
    if let Some((word, jobs)) = arguments.split_first().filter(is_on_networks) {
        let timer = build(&["--release", "--package", "peers", "--example", &format!("time_{word}")])?;
        let script = workspace().join(format!("peers/{word}.py"));
        return environment.python().arg(script).arg("--timer").arg(timer).args(jobs).run();
    }
    let (clkit, results) = (build_clkit()?, tempfile::tempdir()?);
    let bench = ["bench", "--locked", "--package", "peers", "--bench", "crates"];
    eprint!("{}", cargo().args(bench).env("CRITERION_HOME", results.path()).read()?);

    let mut script = environment.python();
    script.arg(workspace().join("peers/peers.py")).arg("--clkit").arg(clkit).arg("--criterion").arg(results.path());
    script.args(arguments).run()
}
