use cl_verify::guard::{Guarded, check_padding, poison, poisoned};
use cl_verify::{Tolerance, Value, bf16, compare, f16};

#[test]
fn float_poison_is_a_nan_that_arithmetic_does_not_produce() {
    assert!(poison::<f16>().is_nan() && poison::<bf16>().is_nan() && poison::<f64>().is_nan());
    assert_eq!((poison::<f32>().to_bits(), poison::<u16>()), (0x7FA5_A5A5, 0xA5A5));
    assert!(!compare(&poisoned::<f32>(3), &[0.0; 3], Tolerance::absolute(f64::INFINITY)).passed());
}

#[test]
fn a_write_to_either_border_is_found() {
    for (position, index, side) in [(0, -5, "before"), (4, -1, "before"), (15, 10, "past"), (19, 14, "past")] {
        let mut output = Guarded::<f32>::output(10, 5);
        output.inner_mut().fill(2.0);
        assert_eq!((output.check(), output.inner()), (Ok(()), &[2.0; 10][..]));
        output.whole_mut()[position] = 7.0;
        let stray = output.check().unwrap_err();
        assert_eq!((stray.count, stray.first, stray.value), (1, index, Value::from(7.0f32)));
        assert!(stray.to_string().contains(side), "{stray}");
    }
}

#[test]
fn a_copy_that_overruns_both_buffers_is_found() {
    let input = Guarded::input(&[1.0f32, 2.0], 3);
    let mut output = Guarded::output(2, 3);
    output.whole_mut()[3..7].copy_from_slice(&input.whole()[3..7]);
    assert_eq!(
        output.check().unwrap_err().to_string(),
        "stray write of NaN at index 2, past the end of 2 elements, and 1 more"
    );
    assert_eq!(input.check(), Ok(()));
}

#[test]
fn a_write_to_padding_names_its_place() {
    let mut matrix = poisoned::<i16>(3 * 7 - 1);
    matrix.chunks_mut(7).for_each(|row| row[..5].fill(1));
    assert_eq!(check_padding(&matrix, 5, 7), Ok(()));
    matrix[13] = 0;
    let stray = check_padding(&matrix, 5, 7).unwrap_err();
    assert_eq!(stray.to_string(), "stray write of 0 in the padding of row 1, at column 6");
}
