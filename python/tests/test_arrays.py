"""Few types and lengths are used, since a CPU driver takes about a second to compile each program."""

import ctypes
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import ml_dtypes
import numpy as np
import pytest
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
    """Has only DLPack. With `bfloat16` it says that its uint16 are that."""

    def __init__(self, array, bfloat16=False):
        self.array, self.bfloat16 = array, bfloat16

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()

    def __dlpack__(self, **options):
        capsule = self.array.__dlpack__(**options)
        if self.bfloat16:
            pointer_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
            start = pointer_of(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, b"dltensor_versioned")
            type_code = ctypes.c_uint8.from_address(start + 52)
            assert type_code.value == 1
            type_code.value = 4
        return capsule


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


def test_large_arrays_go_in_slabs(cube, monkeypatch):
    monkeypatch.setattr(_dispatch, "_SLAB_BYTES", 800)
    monkeypatch.setattr(_dispatch, "_QUICK_BYTES", 0)
    assert_array_equal(clkit.fwht(cube), cube @ H8)
    assert_array_equal(clkit.fwht(cube, axis=0), along(cube, 0))
    assert_array_equal(clkit.add(cube, cube[::-1]), cube + cube[::-1])
    assert_array_equal(clkit.transpose(cube.reshape(8, 4, 16)), cube.reshape(8, 4, 16).swapaxes(1, 2))


def test_types_are_kept(cube):
    values = cube[0].astype(ml_dtypes.bfloat16)
    expected = (cube[0] @ H8).astype(ml_dtypes.bfloat16)
    assert_array_equal(clkit.fwht(values), expected, strict=True)
    tensor = Tensor(values.view(np.uint16), bfloat16=True)
    assert_array_equal(clkit.fwht(tensor), expected, strict=True)
    clkit.fwht(tensor, out=tensor)
    assert_array_equal(values, expected)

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


def test_threads_share_plans(cube):
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda factor: clkit.fwht(cube * factor), range(40)))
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
