//! Public files against answers that SciPy computed.

use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, Run, real_data};

#[track_caller]
fn assert_same_number(actual: &Value, expected: &Value, what: &str) {
    match (actual.as_f64(), expected.as_f64()) {
        (Some(actual), Some(exact)) if !expected.is_f64() => assert_eq!(actual, exact, "{what}"),
        (Some(actual), Some(expected)) => {
            assert!((actual - expected).abs() <= 1e-9 * expected.abs(), "{what}: {actual}, not {expected}");
        }
        _ => assert_eq!(actual, expected, "{what}"),
    }
}

fn check_array(path: &Path, expected: &Value) {
    let array = crate::support::read_npy(path);
    assert_eq!(Value::from(array.shape()), expected["shape"]);
    let values = array.values::<f64>();
    assert_same_number(&values.iter().sum::<f64>().into(), &expected["sum"], "sum");
    for (&value, first) in values.iter().zip(expected["first_in_row_major_order"].as_array().unwrap()) {
        assert_same_number(&value.into(), first, "an element");
    }
}

fn check_graph(path: &Path, expected: &Value) {
    let (name, folder) = (path.display().to_string(), Folder::new());
    let mut command = folder.command("apsp --json");
    command.arg(path).args(expected["args"].as_array().unwrap().iter().map(|flag| flag.as_str().unwrap()));
    let samples = expected["samples"].as_array().cloned().unwrap_or_default();
    for sample in &samples {
        command.args(["--route", sample["from"].as_str().unwrap(), sample["to"].as_str().unwrap()]);
    }
    let run = Run::of(&mut command);
    match expected["result"].as_str().unwrap() {
        "refuse" => drop(run.exits(2).says("not a square matrix")),
        "negative cycle" => {
            let report = run.exits(1).json();
            assert_eq!(report["nodes"], expected["nodes"]);
            let cycle = &report["negative_cycle"];
            assert!(sum_of_legs(cycle) < 0.0);
            assert_same_number(&sum_of_legs(cycle).into(), &cycle["total"], &name);
        }
        _ => {
            let report = run.exits(0).json();
            for key in ["nodes", "reachable_pairs", "sum_finite", "max_finite"] {
                assert_same_number(&report[key], &expected[key], &format!("{name}: {key}"));
            }
            for (index, sample) in samples.iter().enumerate() {
                let route = &report["routes"][index];
                assert_same_number(&route["distance"], &sample["distance"], &name);
                if let [first, .., last] = route["nodes"].as_array().unwrap().as_slice() {
                    assert_eq!((first, last), (&sample["from"], &sample["to"]));
                    assert_same_number(&sum_of_legs(route).into(), &sample["distance"], &name);
                } else {
                    assert!(sample["distance"].is_null());
                }
            }
        }
    }
}

fn sum_of_legs(route: &Value) -> f64 {
    route["legs"].as_array().unwrap().iter().map(|leg| leg["cost"].as_f64().unwrap()).sum()
}

#[test]
#[ignore = "needs CLKIT_TEST_DATA"]
fn every_real_file_gives_its_answer() {
    let data = real_data();
    let answers: Value = serde_json::from_slice(&std::fs::read(data.join("expected.json")).unwrap()).unwrap();
    let answers = answers.as_object().unwrap();
    assert!(!answers.is_empty());
    for (name, expected) in answers {
        let check = if expected["args"].is_null() { check_array } else { check_graph };
        check(&data.join(name), expected);
    }
}
