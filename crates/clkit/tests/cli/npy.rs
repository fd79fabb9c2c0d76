//! The `.npy` reader and writer, which every array command shares.

use cl_npy::{Array, Dtype};
use half::bf16;

use crate::support::raw_npy;

fn read(file: &[u8]) -> cl_npy::Result<Array> {
    cl_npy::read_from(&mut &file[..], Some(file.len() as u64))
}

#[track_caller]
fn assert_refused(file: &[u8], cause: &str) {
    let message = format!("{:#}", read(file).unwrap_err());
    assert!(message.contains(cause), "{message}");
}

#[test]
fn every_header_version_and_byte_order_reads_alike() {
    for version in 1..=3 {
        for (descr, data) in [("'<i2'", [1, 0, 0, 1]), ("'>i2'", [0, 1, 1, 0])] {
            let array = read(&raw_npy(version, descr, false, "(2,)", &data)).unwrap();
            assert_eq!((array.dtype(), array.values::<i16>()), (Dtype::I16, &[1, 256][..]));
        }
    }
}

#[test]
fn headers_that_numpy_loads_but_no_longer_writes_are_read() {
    let data = [1.5f32; 6].map(f32::to_ne_bytes).concat();
    for (descr, shape) in
        [("'=f4'", "(2L, 3L)"), ("'f4'", "(2,3)"), ("'|f4'", "(2, 3,)"), ("\"f\"", "(2, 3)"), ("'float32'", "(2, 3)")]
    {
        let array = read(&raw_npy(1, descr, false, shape, &data)).unwrap();
        assert_eq!((array.shape(), array.values::<f32>()), (&[2, 3][..], &[1.5; 6][..]), "{descr}");
    }
    for (descr, dtype) in [("'?'", Dtype::Bool), ("'|?'", Dtype::Bool), ("'b'", Dtype::I8), ("'u1'", Dtype::U8)] {
        assert_eq!(read(&raw_npy(1, descr, false, "(1L,)", &[1])).unwrap().dtype(), dtype);
    }
}

#[test]
fn big_endian_complex_numbers_keep_their_parts_in_order() {
    let data = [1f32.to_be_bytes(), 2f32.to_be_bytes()].concat();
    assert_eq!(read(&raw_npy(1, "'>c8'", false, "()", &data)).unwrap().values::<f32>(), [1.0, 2.0]);
}

#[test]
fn two_raw_bytes_are_bf16() {
    for descr in ["'<V2'", "'|V2'"] {
        let array = read(&raw_npy(1, descr, false, "(2,)", &[0x80, 0x3F, 0x00, 0x40])).unwrap();
        assert_eq!((array.dtype(), array.values()), (Dtype::Bf16, &[1.0, 2.0].map(bf16::from_f32)[..]));
    }
}

#[test]
fn fortran_order_becomes_row_major() {
    for [a, b, c] in [[2, 3, 4], [1, 70, 90], [9001, 1, 3], [2, 1, 40_000], [33, 17, 19], [5, 1, 1], [3, 0, 2]] {
        let mut stored = vec![0u32; a * b * c];
        for position in 0..stored.len() {
            let (i, j, k) = (position / (b * c), position / c % b, position % c);
            stored[i + a * (j + b * k)] = (position as u32).to_be();
        }
        let array = read(&raw_npy(1, "'>u4'", true, &format!("({a}, {b}, {c})"), bytemuck::cast_slice(&stored)));
        assert!(array.unwrap().values::<u32>().iter().copied().eq(0..stored.len() as u32), "{a} x {b} x {c}");
    }
}

#[test]
fn every_type_and_rank_survives_a_round_trip() {
    use Dtype::*;
    for dtype in [Bool, U8, U16, U32, U64, I8, I16, I32, I64, F16, Bf16, F32, F64, Complex64, Complex128] {
        for shape in [&[][..], &[0], &[5], &[2, 3, 1, 2]] {
            let mut array = Array::zeroed(dtype, shape).unwrap();
            array.values_mut().iter_mut().zip(1..=u8::MAX).for_each(|(byte, value)| *byte = value);
            let mut file = Vec::new();
            cl_npy::write_header(&mut file, array.dtype(), array.shape()).unwrap();
            file.extend(array.values::<u8>());
            let again = read(&file).unwrap();
            assert_eq!((again.dtype(), again.shape(), again.values::<u8>()), (dtype, shape, array.values()));
        }
    }
}

#[test]
fn what_is_no_array_of_numbers_is_refused_with_the_cause() {
    assert_refused(&raw_npy(1, "'|O'", false, "(1,)", &[0; 8]), "object arrays are refused");
    assert_refused(&raw_npy(1, "[('x', '<f4')]", false, "(1,)", &[0; 4]), "structured");
    assert_refused(&raw_npy(1, "'<U1'", false, "(1,)", &[0; 4]), "'<U1' is not supported");
    assert_refused(&raw_npy(1, "'<f4'", false, "(1", &[0; 4]), "header is damaged");
    assert_refused(&raw_npy(1, &"(".repeat(500), false, "(1,)", &[]), "not supported");
    assert_refused(b"PK\x03\x04 an archive", ".npz");
    assert_refused(b"1,2,3\n4,5,6\n", "not a .npy file");
    assert_refused(b"", "empty");
}

#[test]
fn a_header_that_claims_too_much_is_refused_before_allocating() {
    assert_refused(&raw_npy(1, "'<f8'", false, "(1000000, 1000000)", &[0; 8]), "only 8 bytes follow");
    assert_refused(&raw_npy(1, "'<f8'", false, "(4294967296, 4294967296, 2)", &[]), "truncated");
    assert_refused(&raw_npy(1, "'<f8'", true, "(4294967296, 4294967296, 0)", &[]), "too large");
    assert_refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "the limit is 10000");
    let piped = cl_npy::read_from(&mut &raw_npy(1, "'<f8'", false, "(100000000, 100000000)", &[])[..], None);
    assert!(piped.unwrap_err().to_string().contains("of memory"));
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let file = raw_npy(1, "'<u2'", true, "(2, 3)", &[7; 12]);
    for length in 1..file.len() {
        assert_refused(&file[..length], "truncated");
        assert!(cl_npy::read_from(&mut &file[..length], None).unwrap_err().to_string().contains("truncated"));
    }
}
