//! The real `clkit` on a driver with a planted bug (see `fault.h`).

#![cfg(target_os = "linux")]

mod checking;
mod degrading;
mod timing;

use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Folder, Run};

fn command(folder: &Folder, fault: &str, arguments: &str) -> assert_cmd::Command {
    static LIBRARY: LazyLock<String> = LazyLock::new(|| {
        let library = format!("{}/faulty_driver.so", env!("CARGO_TARGET_TMPDIR"));
        let unfinished = format!("{library}.{}", std::process::id());
        let mut compile = Command::new("cc");
        compile.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/faulty_driver"));
        compile.args(["-shared", "-fPIC", "-Wall", "-Werror", "commands.c", "devices.c", "programs.c"]);
        compile.args(["-Wl,--no-as-needed", "-l:libOpenCL.so.1", "-ldl", "-pthread", "-o", &unfinished]);
        assert!(compile.status().unwrap().success());
        std::fs::rename(unfinished, &library).unwrap();
        library
    });
    let mut command = folder.command(arguments);
    command.env("OPENCL_DYLIB_PATH", &*LIBRARY).env("FAULT", fault);
    command
}

fn run_in(folder: &Folder, fault: &str, arguments: &str) -> Run {
    Run::of(&mut command(folder, fault, arguments))
}

fn run(fault: &str, arguments: &str) -> Run {
    run_in(&Folder::new(), fault, arguments)
}

fn statuses(run: &Run) -> Vec<String> {
    run.json()["cases"].as_array().unwrap().iter().map(|case| case["status"].as_str().unwrap().to_owned()).collect()
}
