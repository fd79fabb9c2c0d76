//! The help: its length, and its examples as they would be pasted.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, Run};

/// The help in a narrow terminal, which wraps what is too long.
fn help(command: &str, flag: &str) -> String {
    Run::of(Folder::new().command(&format!("{command} {flag}")).env("COLUMNS", "80")).exits(0).stdout
}

/// The indented lines under a heading.
fn section<'a>(help: &'a str, heading: &str) -> impl Iterator<Item = &'a str> {
    let start = help.lines().position(|line| line.starts_with(heading)).unwrap_or_else(|| panic!("{heading}: {help}"));
    help.lines().skip(start + 1).take_while(|line| !line.is_empty()).map(|line| line.strip_prefix("  ").unwrap_or(line))
}

/// The subcommands, and an empty name for the command itself.
fn commands() -> BTreeSet<String> {
    let help = help("", "--help");
    let names = section(&help, "Commands:").filter_map(|line| line.split(' ').next());
    let names: BTreeSet<_> = names.chain([""]).filter(|&name| name != "help").map(str::to_owned).collect();
    assert!(names.contains("completions"));
    names
}

#[test]
fn the_short_help_of_every_command_fits_in_50_lines() {
    for command in commands() {
        let help = help(&command, "-h");
        assert!(help.lines().count() <= 50, "{help}");
    }
    let [brief, whole] = ["-h", "--help"].map(|flag| help("apsp", flag));
    assert!(brief.contains("--loads") && !brief.contains("--encoding") && whole.contains("--encoding"));
}

/// A scratch folder with a copy of the checkout's examples.
fn checkout() -> Folder {
    let folder = Folder::new();
    for examples in ["examples/town", "examples/arrays"] {
        fs::create_dir_all(folder.path(examples)).unwrap();
        for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(examples)).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), folder.path(examples).join(file.file_name())).unwrap();
        }
    }
    folder
}

#[test]
#[cfg(unix)]
fn every_example_runs_as_pasted() {
    for command in commands() {
        let [brief, whole] =
            ["-h", "--help"].map(|flag| Vec::from_iter(section(&help(&command, flag), "Example")).join("\n"));
        assert!(whole.starts_with(&brief) && brief.contains(&format!("clkit {command}")), "{brief}\n\n{whole}");

        let folder = checkout();
        let mut place = folder.path("");
        for example in whole.replace("\\\n", "").lines() {
            if let Some(inner) = example.strip_prefix("cd ") {
                place.push(inner);
                continue;
            }
            let script = format!("set -o pipefail; clkit() {{ \"$0\" \"$@\"; }}; {example}");
            let mut shell = assert_cmd::Command::new("bash");
            let run = Run::of(shell.current_dir(&place).args(["-c", &script, env!("CARGO_BIN_EXE_clkit")]));
            // On a busy machine, a case may be slower than its baseline.
            let has_regressed = run.code == Some(1) && run.stdout.contains("against baseline");
            let expected = i32::from(example.contains("faulty.npy") || has_regressed);
            assert_eq!(run.code, Some(expected), "`{example}`: {run:#?}");
        }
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
