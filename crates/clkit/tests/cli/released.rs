//! What scripts written for release b18fcdb rely on. The files in `released/` record that release's own binary on PoCL,
//! so a failure here is mended in the command, never in them.

use std::collections::BTreeMap;

use clkit::array::Dtype;
use serde::Deserialize;
use serde_json::Value;

use crate::support::{Folder, Run};

/// The output of `clkit bench add/f32/1000000 --json`.
const BASELINE: &str = include_str!("released/baseline.json");

#[derive(Deserialize)]
struct Help {
    command: String,
    usage: String,
    /// As the help lists them, such as `-o, --output <FILE>`, each with all its choices and aliases or a sample value.
    arguments: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Recorded {
    arguments: String,
    /// `None` where it depends on the device's speed.
    exit: Option<i32>,
    /// For each JSON type, the pointers to the values that had it, with spaces between.
    #[serde(default)]
    keys: BTreeMap<String, String>,
}

fn recorded_runs() -> Vec<Recorded> {
    serde_json::from_str(include_str!("released/runs.json")).unwrap()
}

/// The files that the recorded runs read.
fn inputs() -> Folder {
    let folder = Folder::new();
    folder.write("baseline.json", BASELINE);
    folder.write("whole.csv", "a,b,1\nb,c,2\nc,a,3\nd,a,4");
    folder.write("real.csv", "a,b,1.5\nb,c,2");
    folder.write("cycle.csv", "a,b,1\nb,a,-2");
    folder.write_npy("ones.npy", Dtype::F32, &[4], &[1f32; 4]);
    folder.write_npy("twos.npy", Dtype::F32, &[4], &[2f32; 4]);
    folder.write_npy("nan.npy", Dtype::F32, &[4], &[1.0, 1.0, 1.0, f32::NAN]);
    folder.write_npy("short.npy", Dtype::F32, &[2], &[1f32; 2]);
    folder.write_npy("square.npy", Dtype::F32, &[2, 2], &[1f32; 4]);
    folder.write_npy("integers.npy", Dtype::I32, &[4], &[1, 2, 3, 4]);
    folder
}

fn assert_keys_remain(recorded: &Recorded, run: &Run) {
    for (json_type, pointers) in &recorded.keys {
        let has_type = match json_type.as_str() {
            "array" => Value::is_array,
            "boolean" => Value::is_boolean,
            "integer" => |value: &Value| value.is_i64() || value.is_u64(),
            "number" => Value::is_number,
            "string" => Value::is_string,
            // Another device may have a value there, such as the rate of its link to the host.
            "null" => |_: &Value| true,
            other => panic!("{other} is no JSON type"),
        };
        let object = run.json();
        for pointer in pointers.split(' ') {
            let is_kept = object.pointer(pointer).is_some_and(has_type);
            assert!(is_kept, "`clkit {}` has no {json_type} at {pointer}: {object:#}", recorded.arguments);
        }
    }
}

/// Each way to type an argument that the help lists as `heading`.
fn spellings<'a>(heading: &'a str, values: &'a [String]) -> Vec<Vec<&'a str>> {
    let (flags, value_names): (Vec<&str>, Vec<&str>) = heading.split(' ').partition(|word| word.starts_with('-'));
    let typed_values = |value: &'a String| vec![value.as_str(); value_names.len()];
    if flags.is_empty() {
        return values.iter().map(typed_values).collect();
    }
    let mut spellings = Vec::new();
    for flag in flags.iter().map(|flag| flag.trim_end_matches(',')) {
        if value_names.is_empty() {
            spellings.push(vec![flag]);
        }
        spellings.extend(values.iter().map(|value| [vec![flag], typed_values(value)].concat()));
    }
    spellings
}

#[test]
fn every_command_flag_and_choice_is_still_accepted() {
    let folder = Folder::new();
    let helps: Vec<Help> = serde_json::from_str(include_str!("released/flags.json")).unwrap();
    for Help { command, usage, arguments } in helps {
        let help = folder.run(&format!("{command} -h")).exits(0).prints(&format!(" {usage}\n")).stdout;
        let headings: Vec<&str> = help.lines().filter_map(|line| line.trim_start().split("  ").next()).collect();
        for (heading, values) in &arguments {
            assert!(headings.contains(&heading.as_str()), "`clkit {command}` has no {heading}:\n{help}");
            for spelling in spellings(heading, values) {
                // What comes before `--help` is parsed, and nothing is run.
                Run::of(folder.command(&command).args(spelling).arg("--help")).exits(0);
            }
        }
    }
    folder.run("apsp --dtype u7 --help").exits(2);
}

#[test]
fn exit_codes_and_json_keys_still_hold() {
    let folder = inputs();
    for recorded in recorded_runs() {
        let Some(exit) = recorded.exit else { continue };
        let run = folder.run(&recorded.arguments);
        assert_eq!(run.code, Some(exit), "`clkit {}`: {run:#?}", recorded.arguments);
        assert_keys_remain(&recorded, &run);
    }
}

#[test]
fn a_baseline_that_the_release_wrote_is_still_used() {
    let recorded = recorded_runs().into_iter().find(|recorded| recorded.exit.is_none()).unwrap();
    let run = inputs().run(&recorded.arguments);
    assert_keys_remain(&recorded, &run);

    let (case, baseline) = (run.json()["cases"][0].clone(), serde_json::from_str::<Value>(BASELINE).unwrap());
    assert_eq!(case["baseline_seconds"], baseline["cases"][0]["seconds"]);
    run.exits(if case["regressed"] == true { 1 } else { 0 });
}
