"""Few types and lengths go to a device, since a CPU driver takes about a second to compile each program."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.linalg import hadamard

import clkit
from clkit import _dispatch

H8 = hadamard(8).astype(np.float32)


@pytest.fixture
def cube(rng):
    return rng.integers(-9, 9, (8, 8, 8)).astype(np.float32)


def along(array, axis):
    return np.moveaxis(np.moveaxis(array, axis, -1) @ H8, -1, axis)


def misaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


class Tensor:
    """Has only DLPack."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


LAYOUTS = [
    lambda array: array.copy(),
    np.asfortranarray,
    lambda array: array.transpose(1, 2, 0).copy().transpose(2, 0, 1),
    lambda array: array[::-1].copy()[::-1],
    lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
    lambda array: array.astype(">f4"),
    misaligned,
]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_in_and_out(cube, layout):
    for function, expected in [
        (clkit.fwht, cube @ H8),
        (clkit.transpose, cube.swapaxes(1, 2)),
        (lambda x, **out: clkit.add(x, cube, **out), 2 * cube),
        (lambda x, **out: clkit.add(cube, x, **out), 2 * cube),
        (lambda x, **out: clkit.add(x, x, **out), 2 * cube),
    ]:
        array, out = layout(cube), layout(np.zeros_like(cube))
        assert_array_equal(function(array), expected, strict=True)
        assert_array_equal(function(Tensor(cube.copy()), out=out), expected)
        assert_array_equal(array, cube)
        assert function(array, out=array) is array
        assert_array_equal(array, expected)


def test_an_output_that_overlaps_the_input(cube):
    expected = cube[:7] @ H8
    clkit.fwht(cube[:7], out=cube[1:])
    assert_array_equal(cube[1:], expected)


def test_contiguous_arrays_are_not_copied():
    for array in (np.ones((1 << 16, 8), np.float32), np.ones((8, 1 << 16), np.float32, order="F")):
        tracemalloc.start()
        clkit.fwht(Tensor(array), axis=array.shape.index(8), out=array)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < array.nbytes / 4 and array[0, 0] == 8


def test_axes_blocks_and_settings(cube):
    assert_array_equal(clkit.fwht(cube, axis=(0, -1)), along(along(cube, 0), 2))
    assert_array_equal(clkit.fwht(cube.reshape(4, 128)[:, :24], block=8), (cube @ H8).reshape(4, 128)[:, :24])
    signs = np.array([1, -1, 1, 1, -1, 1, -1, -1])
    spectrum = clkit.fwht(cube, scale="length", signs=signs)
    assert_array_equal(spectrum, cube * signs @ H8 / 8)
    assert_array_equal(clkit.fwht(spectrum, scale="length", signs=signs, inverse=True), cube)
    matlab = clkit.fwht(np.float32([19, -1, 11, -9, -7, 13, -15, 5]), order="sequency", scale=0.125)
    assert matlab.tolist() == [2, 3, 0, 4, 0, 0, 10, 0]
    assert clkit.fwht(np.float32([1, 2, 4, 8]), factor=[[1, 1], [-1, 1]]).tolist() == [15, -5, 9, -3]


def test_the_adjoint_is_the_transposed_matrix(rng):
    for settings in [{"scale": 0.5}, {"scale": 0.5, "inverse": True}, {"block": 8, "order": "sequency"}]:
        signs, identity = rng.choice([-1, 1], settings.get("block", 24)), np.eye(24)
        matrix = clkit.fwht(identity, signs=signs, **settings)
        assert_array_equal(clkit.fwht(identity, signs=signs, adjoint=True, **settings), matrix.T)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_padding(cube, layout):
    def padded(shape):
        return np.pad(cube[:5, :6, :7], [(0, after - before) for before, after in zip((5, 6, 7), shape, strict=True)])

    x, out = layout(cube[:5, :6, :7]), layout(np.zeros((8, 6, 7), np.float32))
    assert_array_equal(clkit.fwht(x, pad=True), padded((5, 6, 8)) @ H8, strict=True)
    assert_array_equal(clkit.fwht(x, axis=0, pad=True, out=out), along(padded((8, 6, 7)), 0))
    assert_array_equal(clkit.fwht(x, axis=(1, 0), pad=True), along(along(padded((8, 8, 7)), 0), 1))
    assert_array_equal(clkit.fwht(x, axis=0, block=2, pad=True), clkit.fwht(padded((6, 6, 7)), axis=0, block=2))
    factor = clkit.fwht(np.eye(12))
    assert_array_equal(clkit.fwht(x, factor=factor, pad=True), clkit.fwht(padded((5, 6, 12)), factor=factor))


def test_a_factor_that_changes_is_read_again():
    x, factor = np.float32([1, 2]), np.array([[1, 1], [1, -1]])
    assert clkit.fwht(x, factor=factor).tolist() == [3, -1]
    factor[1] *= -1
    assert clkit.fwht(x, factor=factor).tolist() == [3, 1]


@pytest.mark.parametrize("dtype", ["u1", "i2", "i8", "f2", ml_dtypes.bfloat16, "f4", "c16"])
def test_the_host_adds_and_transposes_as_numpy_does(dtype, rng):
    for shape in [(3, 200, 131), (700, 1100), (70_000, 3), (2, 5000), (900, 2, 3)]:
        a, b = (rng.integers(0, 30_000, (2, *shape)) / 7).astype(np.int64 if dtype == "u1" else float).astype(dtype)
        assert_array_equal(clkit.transpose(a), a.swapaxes(-1, -2), strict=True)
        expected = a + b
        assert_array_equal(clkit.add(a, b), expected, strict=True)
        assert_array_equal(clkit.add(a, b, out=a), expected, strict=True)


@pytest.mark.parametrize("device", [None, 0])
def test_empty_arrays_with_an_output(device):
    for shape in [(0, 8), (8, 0), (0, 0)]:
        empty, other = np.ones(shape, np.float32), np.ones(shape, np.float32)
        assert clkit.fwht(empty, out=empty, device=device) is empty
        assert clkit.fwht(empty, out=other, device=device) is other
        assert clkit.add(empty, empty, out=empty, device=device) is empty
        assert clkit.transpose(empty, out=empty.T, device=device).shape == shape[::-1]


@pytest.mark.parametrize("device", [None, 0])
def test_integers_that_overflow_are_refused(device):
    x = np.full(8, 1 << 28, np.int32)
    with pytest.raises(OverflowError, match="int32"):
        clkit.fwht(x, out=x, device=device)
    assert clkit.fwht(-x, device=device).tolist() == [-(1 << 31)] + [0] * 7


def test_a_scaled_result_that_fits_is_finite():
    for dtype in (np.float32, ml_dtypes.bfloat16):
        x = np.full(64, 2.0**126, dtype)
        assert clkit.fwht(x, scale="length").astype(float).tolist() == [2.0**126] + [0] * 63


def test_large_arrays_go_in_slabs(cube, monkeypatch):
    monkeypatch.setattr(_dispatch, "_SLAB_BYTES", 800)
    assert_array_equal(clkit.fwht(cube, device=0), cube @ H8)
    assert_array_equal(clkit.fwht(cube, axis=[0]), along(cube, 0))
    assert_array_equal(clkit.fwht(cube[..., :5], pad=True), cube[..., :5] @ H8[:5])
    assert_array_equal(clkit.add(cube, cube[::-1]), cube + cube[::-1])
    assert_array_equal(clkit.transpose(cube.reshape(8, 4, 16)), cube.reshape(8, 4, 16).swapaxes(1, 2))


def test_types_are_kept(cube):
    values = cube[0].astype(ml_dtypes.bfloat16)
    expected = (cube[0] @ H8).astype(ml_dtypes.bfloat16)
    assert_array_equal(clkit.fwht(values), expected, strict=True)

    complex_values = cube[0] + 1j * cube[1]
    assert_array_equal(clkit.fwht(complex_values), complex_values @ H8, strict=True)
    assert_array_equal(clkit.transpose(complex_values), complex_values.T, strict=True)
    assert clkit.add(np.float32(1), np.float32(2)).tolist() == 3
    assert clkit.fwht(np.zeros((0, 8), np.float32)).shape == (0, 8)


def test_device_arrays_chain(cube):
    on_device = clkit.to_device(cube)
    assert (on_device.shape, on_device.dtype) == (cube.shape, cube.dtype) and on_device.device in clkit.devices()
    result = clkit.add(clkit.transpose(clkit.fwht(on_device)), on_device)
    assert isinstance(result, clkit.DeviceArray)
    expected = (cube @ H8).swapaxes(1, 2) + cube
    assert_array_equal(np.asarray(result), expected, strict=True)
    clkit.transpose(clkit.add(result, result, out=result), out=result)
    assert clkit.fwht(result, out=result) is result
    assert_array_equal(np.asarray(result), 2 * expected.swapaxes(1, 2) @ H8)
    assert_array_equal(np.asarray(on_device), cube)
    assert_array_equal(np.asarray(clkit.fwht(clkit.to_device(cube[..., :5]), pad=True)), cube[..., :5] @ H8[:5])


def test_threads_share_plans(cube):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda factor: clkit.fwht(cube * factor, device=0), range(40)))
    assert_array_equal(results, [cube * factor @ H8 for factor in range(40)])


ones = np.ones((2, 8), np.float32)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: clkit.fwht(ones[:, :7]), ValueError, "lengths are 4 and 8"),
        (lambda: clkit.fwht(ones, axis=2), np.exceptions.AxisError, "axis 2"),
        (lambda: clkit.fwht(ones, axis=(1, -1)), ValueError, "twice"),
        (lambda: clkit.fwht(ones, block=16), ValueError, "no multiple"),
        (lambda: clkit.fwht(ones, order="walsh"), ValueError, "sequency"),
        (lambda: clkit.fwht(ones, scale="unit"), ValueError, "ortho"),
        (lambda: clkit.fwht(ones, signs=[1, 0]), ValueError, "in the signs.*1 or -1"),
        (lambda: clkit.fwht(ones, scale=True), ValueError, "ortho"),
        (lambda: clkit.fwht(ones.astype(np.uint8)), TypeError, "holds uint8, .* float16, bfloat16, float32"),
        (lambda: clkit.fwht(np.ma.masked_equal(ones, 1)), ValueError, "masked"),
        (lambda: clkit.fwht(sparse.eye_array(8)), TypeError, "toarray"),
        (lambda: clkit.DeviceArray(ones), TypeError, "to_device"),
        (lambda: clkit.fwht(ones.astype(np.int64)), TypeError, "astype"),
        (lambda: clkit.fwht(ones.astype(object)), TypeError, "object"),
        (lambda: clkit.fwht(ones, out=np.ones((2, 8))), TypeError, "float64"),
        (lambda: clkit.fwht(ones, out=np.broadcast_to(ones[0], (2, 8))), ValueError, "read-only"),
        (lambda: clkit.fwht(ones, out=as_strided(ones.copy(), strides=(4, 4))), ValueError, "share their memory"),
        (lambda: clkit.fwht(ones, block=0), ValueError, "at least 1"),
        (lambda: clkit.fwht(ones, device="no such thing"), clkit.DeviceError, "no such thing"),
        (lambda: clkit.add(ones, ones.T), ValueError, "shapes differ"),
        (lambda: clkit.add(ones, ones.astype(np.int32)), TypeError, "types differ"),
        (lambda: clkit.add(ones, clkit.to_device(ones)), TypeError, "to_device"),
        (lambda: clkit.transpose(ones[0]), ValueError, "two axes"),
    ],
)
def test_refusals(call, error, cause):
    with pytest.raises(error, match=cause):
        call()
