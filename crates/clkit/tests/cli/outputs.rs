//! Output paths that could lose data or permissions.

#![cfg(unix)]

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use cl_npy::Dtype;

use crate::support::{Folder, Run};

const TABLE: &str = ",a,b\na,0,1\nb,inf,0\n";

fn with_graph() -> Folder {
    let folder = Folder::new();
    folder.write("graph", "a,b,1");
    folder
}

fn mode(folder: &Folder, name: &str) -> u32 {
    fs::metadata(folder.path(name)).unwrap().permissions().mode()
}

#[test]
fn a_link_to_a_file_that_is_not_there_yet_is_written_through() {
    let folder = with_graph();
    fs::create_dir(folder.path("results")).unwrap();
    symlink("results/next", folder.path("out.csv")).unwrap();
    symlink("target.csv", folder.path("results/next")).unwrap();
    folder.run("apsp graph -o out.csv").exits(0);
    assert!(folder.path("out.csv").is_symlink());
    assert_eq!((folder.text("results/target.csv").as_str(), mode(&folder, "out.csv")), (TABLE, mode(&folder, "graph")));
}

#[test]
fn a_replaced_file_keeps_its_mode_however_long_its_name() {
    let (folder, name) = (with_graph(), format!("{}.csv", "x".repeat(251)));
    folder.run(&format!("apsp graph -o {name}")).exits(0);
    fs::set_permissions(folder.path(&name), Permissions::from_mode(0o640)).unwrap();
    folder.run(&format!("apsp graph -o {name}")).exits(0);
    assert_eq!((folder.text(&name).as_str(), mode(&folder, &name) & 0o777), (TABLE, 0o640));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn redirected_standard_streams_lose_nothing() {
    let folder = with_graph();
    for name in ["/dev/stdout", "/dev/fd/1", "out"] {
        folder.write("log", "earlier\n");
        let mut command = Command::new(env!("CARGO_BIN_EXE_clkit"));
        command.current_dir(folder.path("")).args(["apsp", "graph", "--labels", "/dev/stderr", "-o", name]);
        command.stdout(File::create(folder.path("out")).unwrap());
        command.stderr(File::options().append(true).open(folder.path("log")).unwrap());
        assert!(command.status().unwrap().success());
        assert_eq!(folder.text("out"), TABLE);
        let log = folder.text("log");
        assert!(log.starts_with("earlier\nformat: ") && log.contains("\na\nb\n") && log.contains("reachable"), "{log}");
    }
}

#[test]
fn two_outputs_that_are_one_file_are_refused() {
    let folder = with_graph();
    folder.write("old.csv", "old");
    fs::hard_link(folder.path("old.csv"), folder.path("hard")).unwrap();
    symlink("new.csv", folder.path("soft")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    for names in
        ["old.csv --labels hard", "new.csv --labels soft", "new.csv --labels here/new.csv", "- --labels /dev/stdout"]
    {
        folder.run(&format!("apsp graph -o {names}")).exits(2).says("is named for two outputs");
    }
    assert!(folder.text("old.csv") == "old" && !folder.path("new.csv").exists());
    folder.run("apsp graph -o /dev/null --labels /dev/null").exits(0);
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let folder = with_graph();
    folder.write("list", "a");
    fs::hard_link(folder.path("graph"), folder.path("hard")).unwrap();
    symlink("graph", folder.path("soft.svg")).unwrap();
    for flags in [
        "-o graph",
        "--predecessors ./graph",
        "--statistics hard",
        "--plot soft.svg",
        "--from-file list --nearest list",
        "--to-file list --labels list",
        "--ends-only-file list -o list",
    ] {
        folder.run(&format!("apsp graph {flags}")).exits(2).says("is also an input");
    }
    folder.run("compare graph list --plot soft.svg").exits(2).says("is also an input, as graph");
    folder.run("bench --baseline graph --plot soft.svg").exits(2).says("is also an input, as graph");
    for line in ["apsp - -o graph < graph", "apsp /dev/stdin -o graph < graph", "apsp graph -o - >> graph"] {
        let mut shell = assert_cmd::Command::new("sh");
        shell.current_dir(folder.path("")).args(["-c", &format!("\"$0\" {line}"), env!("CARGO_BIN_EXE_clkit")]);
        Run::of(&mut shell).exits(2).says("is also an input");
    }
    assert_eq!([folder.text("graph"), folder.text("list")], ["a,b,1", "a"]);
}

#[test]
#[cfg(target_os = "linux")]
fn when_one_output_fails_no_other_is_replaced() {
    let folder = with_graph();
    folder.write("old.csv", "old");
    folder.run("apsp graph -o old.csv --labels /dev/full").exits(2).says("cannot write /dev/full");
    assert_eq!((folder.text("old.csv").as_str(), fs::read_dir(folder.path("")).unwrap().count()), ("old", 2));
}

#[test]
fn an_array_is_refused_another_extension_and_a_folder() {
    let folder = Folder::new();
    folder.write_npy("x.npy", Dtype::F32, &[1, 2], &[1f32, 2.0]);
    for command in ["fwht x.npy", "transpose x.npy", "add x.npy x.npy"] {
        folder.run(&format!("{command} -o y.csv")).exits(2).says("-o y.csv: the name must end in .npy");
        folder.run(&format!("{command} -o newdir/")).exits(2).says("names a folder");
        assert!(!folder.path("newdir").exists());
    }
}
