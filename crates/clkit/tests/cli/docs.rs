//! The commands in the manual, taken from its pages and typed into a shell.
//!
//! A line of an `sh` block must succeed. One of a `console` block must also give the output below it, where `...`
//! stands for any lines. `check` and `bench` take minutes, so they get no driver: they parse their flags, and stop on
//! finding no device. Their own modules run them on small cases.

#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use cl_npy::Dtype;

use crate::support::{Folder, Run};

const PAGES: [&str; 5] = [
    "docs/guides/devices.md",
    "docs/guides/kernels.md",
    "docs/guides/networks.md",
    "docs/reference/command-line.md",
    "docs/reference/formats.md",
];

fn in_checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A fenced block, and the prose that leads to it.
struct Block {
    prose: String,
    language: String,
    text: String,
}

fn blocks(page: &str) -> Vec<Block> {
    let markdown = fs::read_to_string(in_checkout(page)).unwrap();
    let parts: Vec<&str> = markdown.split("```").collect();
    let block = |[prose, fenced]: &[&str; 2]| {
        let (language, text) = fenced.split_once('\n').unwrap();
        Block { prose: prose.replace('\n', " "), language: language.to_owned(), text: text.replace("\\\n", "") }
    };
    parts.as_chunks().0.iter().map(block).collect()
}

impl Block {
    /// Does what the prose tells the reader to.
    fn prepare(&self, folder: &Folder) {
        if let Some((_, rest)) = self.prose.split_once("Save this as `") {
            folder.write(rest.split('`').next().unwrap(), &self.text);
        }
    }

    /// Each `clkit` command, and the output that the page shows for it.
    fn commands(&self) -> Vec<(&str, Option<&str>)> {
        let mut commands: Vec<_> = match self.language.as_str() {
            "sh" => self.text.lines().map(|line| (line, None)).collect(),
            "console" => {
                let exchanges = self.text.split("$ ").filter_map(|exchange| exchange.split_once('\n'));
                exchanges.map(|(line, shown)| (line, Some(shown))).collect()
            }
            _ => Vec::new(),
        };
        commands.retain(|(line, _)| line.starts_with("clkit "));
        commands
    }
}

/// A shell in the folder, which also stands for `~`, with standard error among the output as on a terminal.
fn shell(folder: &Folder, line: &str) -> Command {
    let script = format!("clkit() {{ \"$0\" \"$@\"; }}; exec 2>&1; {}", line.replace(" ~/", " ./"));
    let mut shell = Command::new("sh");
    shell.current_dir(folder.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_clkit")]);
    shell
}

fn looks_like(output: &str, shown: &str) -> bool {
    let Some((start, later)) = shown.split_once("...\n") else { return output == shown };
    let Some(rest) = output.strip_prefix(start) else { return false };
    rest.char_indices().any(|(skipped, _)| looks_like(&rest[skipped..], later)) || later.is_empty()
}

fn try_command(folder: &Folder, line: &str, shown: Option<&str>) {
    let (run, exit) = if line.starts_with("clkit check") || line.starts_with("clkit bench") {
        let bare = line.split(['>', '#']).next().unwrap();
        // The filter leaves out the host's own cases, which run even with no driver.
        let mut shell = shell(folder, &bare.replace("clkit check", "clkit check classic"));
        (Run::of(shell.env("OCL_ICD_VENDORS", folder.path("no-drivers")).env_remove("OCL_ICD_FILENAMES")), 3)
    } else if let Some(shown) = shown {
        // The pages show what happens when no device is named.
        let run = Run::of(shell(folder, line).env_remove("CLKIT_DEVICE"));
        assert!(looks_like(&run.stdout, shown), "`{line}` gives\n{}and its page shows\n{shown}", run.stdout);
        (run, if shown.starts_with("error: ") { 2 } else { 0 })
    } else {
        (Run::of(&mut shell(folder, line)), 0)
    };
    assert_eq!(run.code, Some(exit), "`{line}`: {}", run.stdout);
}

/// Follows a page from top to bottom, and counts its commands.
fn follow(page: &str, folder: &Folder) -> usize {
    let mut count = 0;
    for block in blocks(page) {
        block.prepare(folder);
        for (line, shown) in block.commands() {
            try_command(folder, line, shown);
            count += 1;
        }
    }
    count
}

/// The town, and the files that the pages expect a reader to have.
fn readers_folder() -> Folder {
    let folder = Folder::new();
    symlink(in_checkout("examples"), folder.path("examples")).unwrap();
    for name in ["a.npy", "b.npy", "actual.npy", "expected.npy"] {
        folder.write_npy(name, Dtype::F32, &[8], &[1f32; 8]);
    }
    folder.write_npy("matrix.npy", Dtype::F32, &[3, 2], &[1f32; 6]);
    let cases = r#"[{"id": "add/f32/67108864", "seconds": 1}]"#;
    folder
        .write("before.json", format!(r#"{{"schema": 1, "device": {{"name": "", "kind": "cpu"}}, "cases": {cases}}}"#));
    fs::create_dir(folder.path("no-drivers")).unwrap();
    fs::create_dir_all(folder.path(".local/share/bash-completion/completions")).unwrap();
    folder
}

#[test]
fn the_commands_give_what_their_pages_show() {
    for page in PAGES {
        assert!(follow(page, &readers_folder()) > 0, "no command was found in {page}");
    }
}
