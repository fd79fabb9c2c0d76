use cl_verify::{convert, f16, random, reference};
use clkit::array::Dtype;
use serde_json::json;

use crate::support::{Folder, Run};

fn with_singles(actual: &[f32], expected: &[f32]) -> Folder {
    let folder = Folder::new();
    folder.write_npy("a.npy", Dtype::F32, &[actual.len()], actual);
    folder.write_npy("e.npy", Dtype::F32, &[expected.len()], expected);
    folder
}

#[test]
fn it_needs_no_opencl() {
    let folder = with_singles(&[1.0, 2.0], &[1.0, 2.000_001]);
    std::fs::create_dir(folder.path("vendors")).unwrap();
    let mut command = folder.command("compare a.npy e.npy");
    Run::of(command.env("OCL_ICD_VENDORS", folder.path("vendors"))).exits(0).prints("2 of 2 elements match");
}

#[test]
fn each_tolerance_flag_moves_the_verdict() {
    let folder = with_singles(&[0.0, 4.0], &[0.0, 5.0]);
    for flags in ["--abs 1", "--rel 0.2", "--abs 0.5 --rel 0.1", "--ulps 2097152", "--l2 0.2"] {
        folder.run(&format!("compare a.npy e.npy {flags}")).exits(0);
    }
    for flags in
        ["", "--exact", "--abs 0.9", "--rel 0.19", "--ulps 9", "--l2 0.19", "--abs 1 --l2 0.1", "--abs 0.1 --l2 1"]
    {
        folder.run(&format!("compare a.npy e.npy {flags}")).exits(1).prints("[1] is 4.0, expected 5.0");
    }
    let zeros = with_singles(&[0.0], &[-0.0]);
    zeros.run("compare a.npy e.npy --exact").exits(0);
    zeros.run("compare a.npy e.npy --bitwise").exits(1);
}

#[test]
fn json_has_the_measures_and_the_hints() {
    let folder = with_singles(&[2.0, -4.0, 8.0], &[1.0, -2.0, 4.0]);
    let report = folder.run("compare a.npy e.npy --json").exits(1).json();
    let measures = ["passed", "mismatches", "max_abs", "relative_l2"].map(|key| &report[key]);
    assert_eq!(json!(measures), json!([false, 3, 4.0, 1.0]));
    assert_eq!(
        report["worst"],
        json!({"index": 2, "coordinates": [2], "actual": 8.0, "expected": 4.0, "ulps": 1 << 23})
    );
    assert_eq!(report["hints"], json!([{"kind": "scale", "message": "actual is expected times 2"}]));
}

#[test]
fn nan_fails_unless_asked_for() {
    let folder = with_singles(&[f32::NAN], &[f32::NAN]);
    let report = folder.run("compare a.npy e.npy --json").exits(1).json();
    assert_eq!(json!([report["max_abs"], report["worst"]["actual"]]), json!([null, "NaN"]));
    folder.run("compare a.npy e.npy --nan-equal").exits(0);
}

#[test]
fn any_two_real_types_compare_without_loss() {
    let folder = Folder::new();
    let reference = random::uniform(1, 100, -9.0..9.0f64);
    folder.write_npy("f64.npy", Dtype::F64, &[100], &reference);
    folder.write_npy("f16.npy", Dtype::F16, &[100], &convert::<_, f16>(&reference));
    folder.run("compare f16.npy f64.npy").exits(0).prints("f16 against f64");
    folder.run("compare f16.npy f64.npy --exact").exits(1).prints("0 ULP");

    folder.write_npy("odd.npy", Dtype::I64, &[], &[(1i64 << 53) + 1]);
    folder.write_npy("even.npy", Dtype::U64, &[], &[1u64 << 53]);
    assert_eq!(folder.run("compare odd.npy even.npy --json").exits(1).json()["worst"]["actual"], (1i64 << 53) + 1);

    folder.write_npy("bool.npy", Dtype::Bool, &[2], &[1u8, 0]);
    folder.write_npy("i32.npy", Dtype::I32, &[2], &[1, 0]);
    folder.run("compare bool.npy i32.npy").exits(0);
}

#[test]
fn complex_arrays_compare_part_by_part() {
    let folder = with_singles(&[1.0, 3.0], &[]);
    folder.write_npy("c64.npy", Dtype::Complex64, &[2], &[1.0f32, 2.0, 3.0, 4.0]);
    folder.write_npy("c128.npy", Dtype::Complex128, &[2], &[1.0f64, 2.0, 3.0, 4.5]);
    folder.run("compare c64.npy c128.npy").exits(1).prints("[1, 1] is 4.0, expected 4.5");
    folder.run("compare c64.npy a.npy").exits(2).says("a.npy holds f32");
}

#[test]
fn different_shapes_differ_and_a_transpose_is_named() {
    let folder = with_singles(&[3.0], &[]);
    folder.run("compare a.npy e.npy").exits(1).prints("actual is (1,) and expected is (0,)");

    let matrix = random::uniform(1, 12, 0.0f32..1.0);
    folder.write_npy("matrix.npy", Dtype::F32, &[3, 4], &matrix);
    folder.write_npy("flat.npy", Dtype::F32, &[12], &matrix);
    folder.write_npy("turned.npy", Dtype::F32, &[4, 3], &reference::transpose(&matrix, 3, 4).unwrap());
    folder.run("compare flat.npy matrix.npy").exits(1).prints("the shapes differ").prints("12 of 12 elements match");
    let report = folder.run("compare turned.npy matrix.npy --json").exits(1).json();
    assert_eq!(json!([report["passed"], report["hints"][0]["kind"]]), json!([false, "transposed"]));
}

#[test]
fn wrong_usage_and_unreadable_files_exit_with_2() {
    let folder = with_singles(&[1.0], &[1.0]);
    folder.run("compare a.npy missing.npy").exits(2).says("missing.npy");
    folder.run("compare a.npy e.npy --abs -1").exits(2).says("zero or more");
    folder.run("compare a.npy e.npy --rel nan").exits(2).says("zero or more");
    folder.run("compare a.npy e.npy --exact --abs 1").exits(2).says("--exact");
    folder.run("compare a.npy e.npy --l2 1 --json").exits(0);
}
