//! `cargo xtask` on a machine without OpenCL, imitated by scripts in place of the system's programs.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::sync::Mutex;

struct Attempt {
    code: Option<i32>,
    said: String,
    /// What the package manager and cargo were asked, one call a line.
    calls: String,
}

fn attempt(user_id: u32, managers: &[&str], arguments: &[&str]) -> Attempt {
    // A script cannot run while another thread's fork holds it open for writing.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let folder = tempfile::tempdir().unwrap();
    let script = |name: &str, body: &str| {
        fs::write(folder.path().join(name), format!("#!/bin/sh\n{body}\n")).unwrap();
        fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    script("id", &format!("echo {user_id}"));
    for name in managers.iter().chain(&["cargo", "sudo"]) {
        script(name, &format!("echo {name} \"$@\" >> {}/calls", folder.path().display()));
    }
    let output = Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(arguments)
        .env_clear()
        .env("PATH", folder.path())
        .env("OCL_ICD_VENDORS", folder.path())
        .stdin(Stdio::null())
        .output()
        .unwrap();
    Attempt {
        code: output.status.code(),
        said: String::from_utf8(output.stderr).unwrap(),
        calls: fs::read_to_string(folder.path().join("calls")).unwrap_or_default(),
    }
}

#[test]
fn root_installs_pocl_and_carries_on() {
    let Attempt { code, said, calls } = attempt(0, &["apt-get"], &["test", "fwht"]);
    assert!(said.contains("no OpenCL device") && said.contains("apt-get install -y pocl-opencl-icd"), "{said}");
    let expected =
        "apt-get update\napt-get install -y pocl-opencl-icd ocl-icd-libopencl1\ncargo test --workspace --locked fwht\n";
    assert_eq!((code, calls.as_str()), (Some(0), expected));
}

#[test]
fn another_user_without_a_terminal_is_only_shown_the_command() {
    let Attempt { code, said, calls } = attempt(1000, &["dnf"], &["run-all"]);
    assert!(said.contains("sudo dnf install -y pocl"), "{said}");
    assert_eq!((code, calls.as_str()), (Some(3), ""));
}

#[test]
fn no_install_declines_wherever_it_stands() {
    for arguments in [["--no-install", "run-all", "add"], ["run-all", "add", "--no-install"]] {
        let Attempt { code, said, calls } = attempt(0, &["apt-get"], &arguments);
        assert!(said.contains("because of --no-install"), "{said}");
        assert_eq!((code, calls.as_str()), (Some(3), ""));
    }
}

#[test]
fn without_a_known_package_manager_it_says_what_to_install() {
    let Attempt { code, said, .. } = attempt(0, &[], &["run-all"]);
    assert!(said.contains("install PoCL yourself"), "{said}");
    assert_eq!(code, Some(3));
}
