import ml_dtypes
import numpy as np
import pytest

import clkit
from clkit.testing import assert_close


class TorchLike:
    """On a GPU, and with a gradient: only `detach` and `cpu` give what DLPack can export to NumPy."""

    def __init__(self, array):
        self.array = array

    def detach(self):
        return self

    def cpu(self):
        return self.array

    def __array__(self, *_, **__):
        raise TypeError("can't convert a CUDA tensor")


class CupyLike:
    __cuda_array_interface__ = {}

    def __init__(self, array):
        self.get = lambda: array

    def __array__(self, *_, **__):
        raise TypeError("implicit conversion is not allowed")


@pytest.mark.parametrize("wrap", [np.asfortranarray, np.ndarray.tolist, TorchLike, CupyLike, clkit.to_device])
def test_explains_arrays_wherever_they_live(rng, wrap):
    expected = rng.normal(size=(32, 32)).astype(np.float32)
    assert_close(wrap(expected), expected)
    with pytest.raises(AssertionError, match="transpos"):
        assert_close(wrap(expected.T), expected)


@pytest.mark.parametrize(
    ("actual", "expected", "keywords", "passes"),
    [
        ([1.001], [1.0], {}, False),
        ([1.001], [1.0], {"rtol": 1e-2}, True),
        ([1e-3], [0.0], {"rtol": 1e-2}, False),
        ([1e-3], [0.0], {"atol": 1e-2}, True),
        (np.array([1.001], ml_dtypes.bfloat16), [1.001], {}, True),
        (np.array([1.5], ml_dtypes.float8_e4m3fn), [1.5], {}, True),
        ([np.nan], [np.nan], {}, False),
        ([np.nan], [np.nan], {"equal_nan": True}, True),
        ([2**60 + 1], [2**60], {}, False),
        ([100 + 0.01j], [100.0], {"rtol": 1e-3}, True),
        ([[1.0, 1.0]], [1.0, 1.0], {}, False),
        (True, True, {}, True),
        ([], [], {}, True),
    ],
)
def test_tolerances(actual, expected, keywords, passes):
    if passes:
        assert assert_close(actual, expected, **keywords) is None
    else:
        with pytest.raises(AssertionError):
            assert_close(actual, expected, **keywords)


def test_misuse_is_no_assertion_error():
    with pytest.raises(ValueError, match="rtol"):
        assert_close([1.0], [1.0], rtol=-1)
    with pytest.raises(TypeError, match="astype"):
        assert_close(["a"], ["a"])
    with pytest.raises(ValueError, match="masked"):
        assert_close(np.ma.masked_equal([1.0], 1), [1.0])
