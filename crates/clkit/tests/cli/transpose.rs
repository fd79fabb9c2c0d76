use cl_npy::Dtype;

use crate::support::{Folder, real_data};

#[test]
fn the_last_two_axes_swap_for_every_element_size() {
    for dtype in [Dtype::Bool, Dtype::Bf16, Dtype::F32, Dtype::Complex64, Dtype::Complex128] {
        let elements = |order: [u8; 12]| -> Vec<u8> {
            order.iter().flat_map(|&index| (0..dtype.size() as u8).map(move |byte| 16 * index + byte)).collect()
        };
        let folder = Folder::new();
        folder.write_npy("a.npy", dtype, &[2, 1, 2, 3], &elements([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]));
        folder.run("transpose a.npy -o a.npy").exits(0);
        let result = folder.npy("a.npy");
        assert_eq!((result.dtype(), result.shape()), (dtype, &[2, 1, 3, 2][..]));
        assert_eq!(result.values::<u8>(), elements([0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11]));
    }
}

#[test]
fn an_empty_matrix_is_transposed_and_a_vector_is_refused() {
    let folder = Folder::new();
    folder.write_npy::<f32>("empty.npy", Dtype::F32, &[0, 5], &[]);
    folder.run("transpose empty.npy -o out.npy").exits(0);
    folder.write_npy("vector.npy", Dtype::F32, &[2], &[0f32; 2]);
    folder.run("transpose vector.npy -o out.npy").exits(2).says("two axes or more, and the shape is (2,)");
    assert_eq!(folder.npy("out.npy").shape(), [5, 0]);
}

#[test]
#[ignore = "needs CLKIT_TEST_DATA"]
fn a_real_file_in_fortran_order_transposes_to_its_own_bytes() {
    let data = real_data();
    let folder = Folder::new();
    let file = std::fs::read(data.join("breitwigner_fortran.npy")).unwrap();
    folder.write("in.npy", &file);
    folder.run("transpose in.npy -o out.npy").exits(0);
    let result = folder.npy("out.npy");
    assert_eq!(result.shape(), [4, 1203]);
    assert!(file.ends_with(result.values()));
}
