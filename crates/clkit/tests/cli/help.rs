use std::process::Command;

use crate::support::Folder;

#[test]
fn every_command_has_an_example() {
    let folder = Folder::new();
    let help = folder.run("--help").exits(0).prints("Examples:").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<&str> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(names.contains(&"completions"));
    for name in names.into_iter().filter(|name| !["help", ""].contains(name)) {
        folder.run(&format!("{name} --help")).exits(0).prints("Example").prints(&format!("  clkit {name}"));
    }
}

#[test]
fn wrong_usage_exits_with_2() {
    Folder::new().run("no-such-command").exits(2).says("no-such-command");
}

#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(env!("CARGO_BIN_EXE_clkit")).args(["completions", "bash"]).stdout(writer).output();
    let output = output.unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
