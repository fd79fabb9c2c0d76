use cl_npy::Dtype;
use cl_verify::{convert, f16, random, reference};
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
fn fp8_and_bf16_are_read_from_their_bits() {
    let folder = with_singles(&[1.0, -3.0], &[1.0, -3.1]);
    folder.write_npy("e4m3.npy", Dtype::U8, &[2], &[0x38u8, 0xC4]);
    folder.write_npy("e5m2.npy", Dtype::U8, &[2], &[0x3Cu8, 0xC2]);
    folder.write_npy("bf16.npy", Dtype::I16, &[2], &[0x3F80u16, 0xC040]);
    folder.run("compare e4m3.npy e.npy --dtype e4m3").exits(0).prints("f8e4m3 against f32");
    folder.run("compare e.npy e5m2.npy --dtype e5m2").exits(0).prints("f32 against f8e5m2");
    folder.run("compare bf16.npy a.npy --dtype bf16 --exact").exits(0).prints("bf16 against f32");
    folder.run("compare bf16.npy e.npy").exits(1).says("pass --dtype bf16");
    folder.run("compare e.npy e4m3.npy").exits(1).says("pass --dtype e4m3 or --dtype e5m2");
    folder.write("a.pt", b"PK\x03\x04");
    folder.run("compare a.pt e.npy").exits(2).says("write one array with numpy.save");
    folder.run("compare e4m3.npy e.npy --dtype e5m2").exits(1).prints("[0] is 0.5, expected 1.0");
    folder.run("compare a.npy e.npy --dtype e4m3").exits(2).says("--dtype fits neither file");

    // The codes that ml_dtypes saves its arrays with.
    for (name, code) in [("e4m3.npy", b"<V1"), ("e5m2.npy", b"<f1")] {
        let mut bytes = std::fs::read(folder.path(name)).unwrap();
        let at = bytes.windows(3).position(|three| three == b"|u1").unwrap();
        bytes[at..at + 3].copy_from_slice(code);
        std::fs::write(folder.path(name), bytes).unwrap();
    }
    folder.run("compare e4m3.npy a.npy").exits(2).says("pass --dtype e4m3 or --dtype e5m2");
    folder.run("compare e5m2.npy a.npy --exact").exits(0);
    folder.run("compare e4m3.npy e5m2.npy --dtype e4m3 --exact").exits(0).prints("f8e4m3 against f8e5m2");
    folder.run("add e5m2.npy e5m2.npy -o sum.npy").exits(2).says("can only be compared");
}

#[test]
fn the_worse_part_of_a_complex_number_is_shown() {
    let folder = Folder::new();
    folder.write_npy("c64.npy", Dtype::Complex64, &[2], &[1.0f32, 2.0, 3.0, 4.0]);
    folder.write_npy("c128.npy", Dtype::Complex128, &[2], &[1.0f64, 2.0, 3.0, 4.5]);
    folder.run("compare c64.npy c128.npy").exits(1).prints("[1, 1] is 4.0, expected 4.5");
}

#[test]
fn a_real_array_is_complex_with_no_imaginary_part() {
    let folder = with_singles(&[1.0, 3.0], &[]);
    folder.write_npy("same.npy", Dtype::Complex64, &[2], &[1.0f32, 0.0, 3.0, 0.0]);
    folder.write_npy("other.npy", Dtype::Complex128, &[2], &[1.0f64, 0.0, 3.0, 4.0]);
    folder.write_npy("i16.npy", Dtype::I16, &[2], &[1i16, 3]);
    for pair in ["same.npy a.npy", "a.npy same.npy", "i16.npy same.npy"] {
        folder.run(&format!("compare {pair}")).exits(0);
    }
    folder.run("compare a.npy other.npy").exits(1).prints("[1, 1] is 0.0, expected 4.0");
    folder.run("compare other.npy a.npy").exits(1).prints("[1, 1] is 4.0, expected 0.0");
    folder.run("compare a.npy same.npy --bitwise").exits(1).prints("actual is f32 and expected is complex64");
}

#[test]
fn a_complex_error_is_measured_by_its_modulus() {
    let folder = Folder::new();
    folder.write_npy("z.npy", Dtype::Complex64, &[1], &[103.0f32, 4.0]);
    folder.write_npy("w.npy", Dtype::Complex64, &[1], &[100.0f32, 0.0]);
    for (flags, status) in [("--abs 4.5", 1), ("--abs 5", 0), ("--rel 0.051", 0), ("--rel 0.049", 1)] {
        folder.run(&format!("compare z.npy w.npy {flags}")).exits(status);
    }
    assert_eq!(folder.run("compare z.npy w.npy --json").json()["max_abs"], 5.0);
}

#[test]
fn a_plot_shows_the_wrong_elements() {
    let folder = with_singles(&[1.0], &[]);
    let expected = random::uniform(1, 20 * 32, 1.0f32..2.0);
    let mut actual = expected.clone();
    actual[..32].fill(0.0);
    folder.write_npy("x.npy", Dtype::F32, &[20, 32], &actual);
    folder.write_npy("y.npy", Dtype::F32, &[20, 32], &expected);

    folder.run("compare x.npy y.npy --plot p.PNG").exits(1).prints("the first row");
    let file = std::io::Cursor::new(std::fs::read(folder.path("p.PNG")).unwrap());
    let mut pixels = vec![0; 640 * 640];
    let frame = png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let (first_row, rest) = pixels[..frame.buffer_size()].split_at(frame.buffer_size() / 20);
    assert!(rest.iter().all(|shade| *shade == rest[0]) && !first_row.contains(&rest[0]));

    folder.run("compare x.npy y.npy --plot p.svg --json").exits(1).json();
    assert!(folder.text("p.svg").contains("32 of 640 elements differ") && folder.text("p.svg").contains("first row"));
    folder.run("compare y.npy y.npy --plot p.svg").exits(0);
    folder.run("compare a.npy e.npy --plot p.svg").exits(1).says("no plot");
    assert!(folder.text("p.svg").contains("No element is wrong"));
    folder.run("compare x.npy y.npy --plot p.npy").exits(2).says("must end in .svg or .png");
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
