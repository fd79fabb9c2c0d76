//! `clkit fwht`.

use cl_npy::Dtype;
use half::bf16;

use crate::support::{Folder, Run, raw_npy};

/// Transforms `in.npy`, and returns the output's shape and values.
fn output(folder: &Folder, flags: &str) -> (Vec<usize>, Vec<f32>) {
    folder.run(&format!("fwht in.npy -o out.npy {flags}")).exits(0);
    let array = folder.npy("out.npy");
    (array.shape().to_vec(), array.values().to_vec())
}

fn with_input(shape: &[usize], values: &[f32]) -> Folder {
    let folder = Folder::new();
    folder.write_npy("in.npy", Dtype::F32, shape, values);
    folder
}

#[test]
fn matlab_and_back() {
    let signal = [19.0, -1.0, 11.0, -9.0, -7.0, 13.0, -15.0, 5.0];
    let folder = with_input(&[8], &signal);
    let flags = "--order sequency --scale length";
    assert_eq!(output(&folder, flags).1, [2.0, 3.0, 0.0, 4.0, 0.0, 0.0, 10.0, 0.0]);
    folder.run(&format!("fwht out.npy -o out.npy --inverse {flags}")).exits(0);
    assert_eq!(folder.npy("out.npy").values::<f32>(), signal);
}

#[test]
fn any_axis() {
    let folder = with_input(&[2, 2, 2], &[1.0, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0]);
    assert_eq!(output(&folder, "").1, [3.0, -1.0, 8.0, -2.0, 21.0, -5.0, 55.0, -13.0]);
    assert_eq!(output(&folder, "--axis -2").1, [4.0, 7.0, -2.0, -3.0, 29.0, 47.0, -13.0, -21.0]);
    assert_eq!(output(&folder, "--axis 0 --scale -1").1, [-9.0, -15.0, -24.0, -39.0, 7.0, 11.0, 18.0, 29.0]);
    for axis in [3, -4] {
        folder.run(&format!("fwht in.npy -o out.npy --axis {axis}")).exits(2).says(&format!("has no axis {axis}"));
    }
}

#[test]
fn several_axes_in_turn() {
    let folder = with_input(&[2, 2], &[1.0, 2.0, 3.0, 5.0]);
    assert_eq!(output(&folder, "--axis 0 --axis -1").1, [11.0, -3.0, -5.0, 1.0]);
    folder.run("fwht in.npy -o out.npy --axis 1 --axis -1").exits(2).says("axis 1 is given twice");
    let ones = with_input(&[3, 3], &[1.0; 9]);
    let corner_first = [[9.0, 3.0, 3.0, -3.0], [3.0, 1.0, 1.0, -1.0], [3.0, 1.0, 1.0, -1.0], [-3.0, -1.0, -1.0, 1.0]];
    assert_eq!(output(&ones, "--axis 0 --axis 1 --pad"), (vec![4, 4], corner_first.concat()));
}

#[test]
fn blocks_along_any_axis() {
    let values = [1.0, 2.0, 3.0, 5.0, 8.0, 13.0];
    let row = with_input(&[6], &values);
    assert_eq!(output(&row, "--block 2").1, [3.0, -1.0, 8.0, -2.0, 21.0, -5.0]);
    assert_eq!(output(&row, "--block 4 --pad"), (vec![8], vec![11.0, -3.0, -5.0, 1.0, 21.0, -5.0, 21.0, -5.0]));
    row.run("fwht in.npy -o out.npy --block 4").exits(2).says("no multiple of the block, 4").says("--pad");
    row.run("fwht in.npy -o out.npy --block 3").exits(2).says("the block").says("lengths are 2 and 4");
    row.run("fwht in.npy -o out.npy --block 0 --pad").exits(2).says("at least one value");
    let columns = with_input(&[4, 2], &[1.0, 2.0, 3.0, 5.0, 8.0, 13.0, 21.0, 34.0]);
    assert_eq!(output(&columns, "--block 2 --axis 0").1, [4.0, 7.0, -2.0, -3.0, 29.0, 47.0, -13.0, -21.0]);
}

#[test]
fn pads_only_when_asked() {
    let folder = with_input(&[2, 3], &[1.0, 2.0, 3.0, 0.0, 0.0, 1.0]);
    folder.write("out.npy", "precious");
    folder.run("fwht in.npy -o out.npy").exits(2).says("lengths are 2 and 4").says("--pad");
    assert_eq!(folder.text("out.npy"), "precious");
    assert_eq!(output(&folder, "--pad"), (vec![2, 4], vec![6.0, 2.0, 0.0, -4.0, 1.0, 1.0, -1.0, -1.0]));
    let columns = with_input(&[3, 2], &[1.0, 0.0, 2.0, 0.0, 3.0, 1.0]);
    assert_eq!(output(&columns, "--pad --axis 0"), (vec![4, 2], vec![6.0, 1.0, 2.0, 1.0, 0.0, -1.0, -4.0, -1.0]));
}

#[test]
fn signs_and_a_factor_of_any_real_type() {
    let folder = with_input(&[4], &[1.0, 2.0, 4.0, 8.0]);
    folder.write_npy("signs.npy", Dtype::F64, &[4], &[1.0, -1.0, 1.0, 1.0]);
    folder.write_npy("factor.npy", Dtype::I64, &[2, 2], &[1i64, 1, -1, 1]);
    assert_eq!(output(&folder, "--signs signs.npy --scale ortho").1, [5.5, -0.5, -6.5, 3.5]);
    assert_eq!(output(&folder, "--factor factor.npy").1, [15.0, -5.0, 9.0, -3.0]);

    folder.write_npy("equal.npy", Dtype::I8, &[2, 2], &[1i8; 4]);
    for (flags, cause) in [
        ("--factor equal.npy", "not orthogonal"),
        ("--factor signs.npy", "square matrix"),
        ("--signs factor.npy", "must be a vector"),
        ("--signs in.npy", "element 1 is 2"),
    ] {
        folder.run(&format!("fwht in.npy -o out.npy {flags}")).exits(2).says(cause);
    }
}

#[test]
fn outputs_keep_the_type() {
    let folder = Folder::new();
    folder.write("void.npy", raw_npy(1, "'<V2'", false, "(2,)", &[0x80, 0x3f, 0x00, 0x40]));
    folder.write_npy("bits.npy", Dtype::U16, &[2], &[0x3f80u16, 0x4000]);
    for name in ["void.npy", "bits.npy"] {
        folder.run(&format!("fwht {name} -o out.npy --dtype bf16")).exits(0);
        assert_eq!(folder.npy("out.npy").values::<bf16>(), [3.0, -1.0].map(bf16::from_f32));
    }
    folder.run("fwht bits.npy -o out.npy").exits(2).says("holds u16").says("--dtype bf16");

    folder.write_npy("in.npy", Dtype::Complex64, &[2], &[1.0f32, 10.0, 2.0, 30.0]);
    assert_eq!(output(&folder, ""), (vec![2], vec![3.0, 40.0, -1.0, -20.0]));

    folder.write_npy("in.npy", Dtype::I32, &[2], &[16_777_216, 1]);
    folder.run("fwht in.npy -o out.npy").exits(0);
    assert_eq!(folder.npy("out.npy").values::<i32>(), [16_777_217, 16_777_215]);
    folder.run("fwht in.npy -o out.npy --inverse").exits(2).says("i32 may not hold");
}

#[test]
fn the_adjoint_has_its_signs_last() {
    let folder = with_input(&[2], &[1.0, 2.0]);
    folder.write_npy("signs.npy", Dtype::I8, &[2], &[1i8, -1]);
    assert_eq!(output(&folder, "--signs signs.npy --adjoint").1, [3.0, 1.0]);
    folder.run("fwht in.npy -o signs.npy --signs signs.npy").exits(2).says("signs.npy");
}

#[test]
fn only_a_named_device_needs_a_driver() {
    let folder = with_input(&[1, 2], &[1.0, 2.0]);
    let without_a_driver = |arguments: &str| {
        let mut command = folder.command(arguments);
        Run::of(command.env("OCL_ICD_VENDORS", folder.path("")).env("OCL_ICD_FILENAMES", "").env("CLKIT_DEVICE", ""))
    };
    for (command, expected) in [("fwht", [3.0, -1.0]), ("transpose", [1.0, 2.0]), ("add in.npy", [2.0, 4.0])] {
        without_a_driver(&format!("{command} in.npy -o host.npy")).exits(0);
        without_a_driver(&format!("{command} in.npy -o device.npy --device cpu")).exits(3);
        folder.run(&format!("{command} in.npy -o device.npy --device 0")).exits(0);
        for name in ["host.npy", "device.npy"] {
            assert_eq!(folder.npy(name).values::<f32>(), expected, "{command}, {name}");
        }
    }
}

#[test]
fn integers_that_overflow_are_refused() {
    let folder = Folder::new();
    folder.write_npy("in.npy", Dtype::I32, &[2], &[i32::MAX, 1]);
    folder.run("fwht in.npy -o in.npy").exits(2).says("does not fit in i32");
    assert_eq!(folder.npy("in.npy").values::<i32>(), [i32::MAX, 1]);
}

#[test]
fn a_long_16_bit_vector_is_rounded_once() {
    let (folder, len) = (Folder::new(), 1 << 20);
    // 256 + 1 + 1 is 258 only if no sum is rounded to the eight bits of bf16 on the way.
    let mut values = vec![bf16::ZERO; len];
    [values[0], values[1], values[len / 2]] = [256.0, 1.0, 1.0].map(bf16::from_f32);
    folder.write_npy("in.npy", Dtype::Bf16, &[len], &values);
    folder.run("fwht in.npy -o out.npy").exits(0);
    let expected = [[258.0, 256.0].repeat(len / 4), [256.0, 254.0].repeat(len / 4)].concat();
    assert!(folder.npy("out.npy").values::<bf16>().iter().map(|value| value.to_f32()).eq(expected));
}

#[test]
fn empty_arrays_and_scalars() {
    assert_eq!(output(&with_input(&[0, 4], &[]), ""), (vec![0, 4], vec![]));
    assert_eq!(output(&with_input(&[3, 0], &[]), "--pad"), (vec![3, 0], vec![]));
    with_input(&[], &[1.0]).run("fwht in.npy -o out.npy").exits(2).says("has no axis -1");
}
