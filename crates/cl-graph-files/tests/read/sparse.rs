//! SciPy's `.npz`, in each layout. All hold the matrix with the rows 0 5 0 0, 0 0 2 0, 7 0 0 0 and 0 0 0 0.

use cl_graph_files::ErrorKind;

use crate::support::{assert_advice, assert_clean, assert_refused, npy, read, zip};

const EXPECTED: &str = "0>1:5 1>2:2 2>0:7";

fn integers(values: &[i32]) -> Vec<u8> {
    shaped(&format!("({},)", values.len()), values)
}

fn shaped(shape: &str, values: &[i32]) -> Vec<u8> {
    npy("<i4", false, shape, &values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<_>>())
}

fn npz(layout: &str, arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let common = [("format.npy", npy("|S3", false, "()", layout.as_bytes())), ("shape.npy", integers(&[4, 4]))];
    let common = common.into_iter().filter(|(name, _)| arrays.iter().all(|(other, _)| other != name));
    zip(&common.chain(arrays.iter().cloned()).collect::<Vec<_>>())
}

fn compressed(layout: &str, starts: &[i32], indices: &[i32], data: Vec<u8>) -> Vec<u8> {
    npz(layout, &[("indptr.npy", integers(starts)), ("indices.npy", integers(indices)), ("data.npy", data)])
}

fn csr(data: Vec<u8>) -> Vec<u8> {
    compressed("csr", &[0, 1, 2, 3, 3], &[1, 2, 0], data)
}

pub(crate) fn every_layout() -> Vec<Vec<u8>> {
    let data = ("data.npy", integers(&[5, 2, 7]));
    vec![
        csr(integers(&[5, 2, 7])),
        compressed("csc", &[0, 1, 2, 3, 3], &[2, 0, 1], integers(&[7, 5, 2])),
        compressed("bsr", &[0, 2, 3], &[0, 1, 0], shaped("(3, 2, 2)", &[0, 5, 0, 0, 0, 0, 2, 0, 7, 0, 0, 0])),
        npz("coo", &[("row.npy", integers(&[0, 1, 2])), ("col.npy", integers(&[1, 2, 0])), data.clone()]),
        npz("coo", &[("coords.npy", shaped("(2, 3)", &[0, 1, 2, 1, 2, 0])), data]),
        npz("dia", &[("offsets.npy", integers(&[1, -2])), ("data.npy", shaped("(2, 4)", &[9, 5, 2, 0, 7, 0, 9, 9]))]),
    ]
}

#[test]
fn every_layout_is_read() {
    assert_clean(&every_layout(), "", EXPECTED);
    assert_eq!(read(&every_layout()[0], "").unwrap().nodes(), 4);
}

#[test]
fn every_stored_number_is_a_cost() {
    assert_clean(&[csr(npy("|u1", false, "(3,)", &[0, 255, 7]))], "", "0>1:0 1>2:255 2>0:7");
    assert_clean(&[csr(npy("|b1", false, "(3,)", &[1, 0, 1]))], "", "0>1:1 2>0:1");
    let floats = csr(npy(">f4", false, "(3,)", &[0.5, f32::NAN, f32::INFINITY].map(f32::to_be_bytes).concat()));
    assert_advice(floats, "", "row 1, column 2: NaN cannot be a cost", "0>1:0.5");
}

#[test]
fn arrays_that_do_not_fit_each_other_are_refused() {
    let data = || integers(&[5, 2, 7]);
    assert_refused(compressed("csr", &[0, 1, 2, 3, 4], &[1, 2, 0], data()), "", "indptr.npy does not fit");
    assert_refused(compressed("csr", &[0, 2, 1, 3, 3], &[1, 2, 0], data()), "", "indptr.npy does not fit");
    assert_refused(compressed("csr", &[0, 1, 2, 3, 3], &[1, 4, 0], data()), "", "outside the 4 x 4 matrix");
    assert_refused(compressed("csr", &[0, 1, 2, 3, 3], &[1, -1, 0], data()), "", "negative");
    assert_refused(npz("csr", &[("shape.npy", integers(&[4, 5]))]), "", "shape (4, 5)");
    assert_refused(npz("csr", &[]), "", "no data.npy");
    assert_refused(zip(&[("arr_0.npy", data())]), "", "not from scipy.sparse.save_npz");
    assert_refused(zip(&[("[Content_Types].xml", Vec::new())]), "weight=3", "save the sheet as CSV");
}

#[test]
fn the_limit_counts_the_unpacked_bytes() {
    let file = csr(integers(&[0; 100_000]));
    assert!(file.len() < 10_000);
    assert_eq!(read(file, "memory_limit=1000000").unwrap_err().kind(), ErrorKind::TooLarge);
}
