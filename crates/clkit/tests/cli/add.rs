use cl_npy::Dtype;
use half::{bf16, f16};

use crate::support::{Folder, Run, raw_npy};

#[test]
fn the_sum_keeps_shape_and_type_and_may_replace_an_input() {
    let folder = Folder::new();
    folder.write_npy("a.npy", Dtype::F32, &[2, 3], &[1f32, 2.0, 3.0, 4.0, 5.0, 6.0]);
    let columns: Vec<u8> = [10f32, 40.0, 20.0, 50.0, 30.0, 60.0].iter().flat_map(|value| value.to_be_bytes()).collect();
    folder.write("b.npy", raw_npy(2, "'>f4'", true, "(2, 3)", &columns));
    folder.run("add a.npy b.npy -o a.npy").exits(0);
    let sum = folder.npy("a.npy");
    assert_eq!((sum.dtype(), sum.shape()), (Dtype::F32, &[2, 3][..]));
    assert_eq!(sum.values::<f32>(), [11.0, 22.0, 33.0, 44.0, 55.0, 66.0]);
}

#[test]
fn each_kind_of_number_adds_in_its_own_arithmetic() {
    fn assert_doubles<T: bytemuck::Pod + PartialEq + std::fmt::Debug>(
        dtype: Dtype,
        shape: &[usize],
        from: &[T],
        to: &[T],
    ) {
        let folder = Folder::new();
        folder.write_npy("a.npy", dtype, shape, from);
        folder.run("add a.npy a.npy -o sum.npy").exits(0);
        let sum = folder.npy("sum.npy");
        assert_eq!((sum.dtype(), sum.shape(), sum.values()), (dtype, shape, to));
    }
    assert_doubles(Dtype::I8, &[2], &[100i8, -3], &[-56, -6]);
    assert_doubles(Dtype::F16, &[], &[f16::from_f32(1.5)], &[f16::from_f32(3.0)]);
    assert_doubles(Dtype::Bf16, &[1], &[bf16::from_f32(1.5)], &[bf16::from_f32(3.0)]);
    assert_doubles(Dtype::Complex64, &[1], &[1f32, -2.0], &[2.0, -4.0]);
    assert_doubles::<f32>(Dtype::F32, &[0, 4], &[], &[]);
}

#[test]
fn operands_that_do_not_match_leave_the_output_alone() {
    let folder = Folder::new();
    folder.write_npy("row.npy", Dtype::F32, &[1, 2], &[0f32; 2]);
    folder.write_npy("column.npy", Dtype::F32, &[2, 1], &[0f32; 2]);
    folder.write_npy("whole.npy", Dtype::I32, &[1, 2], &[0i32; 2]);
    folder.write_npy("mask.npy", Dtype::Bool, &[1], &[1u8]);
    folder.write("out.npy", "old");
    folder.run("add row.npy column.npy -o out.npy").exits(2).says("row.npy has (1, 2), and column.npy has (2, 1)");
    folder.run("add row.npy whole.npy -o out.npy").exits(2).says("row.npy has f32, and whole.npy has i32");
    folder.run("add mask.npy mask.npy -o out.npy").exits(2).says("bool arrays cannot be added");
    folder.run("add row.npy absent.npy -o out.npy").exits(2).says("absent.npy");
    assert_eq!(folder.text("out.npy"), "old");
}

#[test]
fn a_missing_device_exits_with_3() {
    let folder = Folder::new();
    folder.write_npy("a.npy", Dtype::F32, &[1], &[0f32]);
    folder.run("add a.npy a.npy -o out.npy --device no-such-device").exits(3).says("no-such-device");
    Run::of(folder.command("add a.npy a.npy -o out.npy").env("CLKIT_DEVICE", "nor-this")).exits(3).says("nor-this");
    assert!(!folder.path("out.npy").exists());
}
