from dataclasses import dataclass

import ml_dtypes
import numpy as np
import pytest

import clkit
from clkit.testing import assert_close


class CupyLike:
    __cuda_array_interface__ = {}

    def __init__(self, array):
        self.get = lambda: array

    def __array__(self, *_, **__):
        raise TypeError("implicit conversion is not allowed")


@pytest.mark.parametrize("wrap", [np.asfortranarray, np.ndarray.tolist, CupyLike, clkit.to_device])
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
        (np.array([1.55], ml_dtypes.float8_e4m3fn), [1.55], {}, True),
        (np.array([1.55], ml_dtypes.float8_e5m2), [2.9], {}, False),
        (np.array([1.5], ml_dtypes.float8_e4m3fnuz), [1.5], {}, True),
        (np.float16(0.1), 0.1, {}, True),
        (np.float16(0.1), 0.1, {"check_dtype": True}, False),
        ([1, 2.0], [1.0, 2.0], {}, True),
        ([1, 2.0], [1.0, 2.0], {"check_dtype": True}, False),
        ([2**60 + 1, 0.5], [2**60, 0.5], {}, False),
        ([[1.0], [2.0, 3.0]], ([1.0], [2.0, 3.0]), {}, True),
        (np.ones((2, 3), order="F"), np.ones((2, 3)), {"check_stride": True}, False),
        (None, None, {}, True),
        (None, 1.0, {}, False),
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


@dataclass
class Output:
    values: object


def test_a_failure_has_the_path_of_its_entry():
    def nested(last):
        return {"loss": 0.5, "grads": (np.ones(3), Output([np.zeros(2), last]))}

    assert_close(nested(np.arange(4)), nested(np.arange(4)))
    with pytest.raises(AssertionError, match=r"^at \['grads'\]\[1\].values\[1\]: 3 of 4 elements differ"):
        assert_close(nested(2 * np.arange(4)), nested(np.arange(4)))
    with pytest.raises(AssertionError, match=r"at \['a'\]: the lengths differ: actual has 1 and expected has 2"):
        assert_close({"a": [np.ones(2)]}, {"a": [np.ones(2)] * 2})
    with pytest.raises(AssertionError, match=r"only actual has \['a'\], and only expected has \[1\]"):
        assert_close({"a": 1, "b": 2}, {"b": 2, 1: 1})


def test_msg_replaces_or_rewrites_the_report():
    with pytest.raises(AssertionError, match="^layer 3$"):
        assert_close(1, 2, msg="layer 3")
    with pytest.raises(AssertionError, match="^layer 3: 1 of 1 elements differ"):
        assert_close(1, 2, msg=lambda report: f"layer 3: {report}")


@pytest.mark.parametrize(
    ("dtype", "factor"), [(ml_dtypes.bfloat16, 1.01), (ml_dtypes.float8_e4m3fn, 1.1), (ml_dtypes.float8_e5m2, 1.2)]
)
def test_a_small_factor_is_named(rng, dtype, factor):
    expected = rng.normal(size=(64, 64)).astype(np.float32)
    assert_close(expected.astype(dtype), expected)
    with pytest.raises(AssertionError, match=f"actual is expected times {factor}$"):
        assert_close((factor * expected).astype(dtype), expected)


def test_misuse_is_no_assertion_error():
    with pytest.raises(ValueError, match="rtol"):
        assert_close([1.0], [1.0], rtol=-1)
    with pytest.raises(TypeError, match="astype"):
        assert_close(np.array(["a"]), np.array(["a"]))
    with pytest.raises(TypeError, match="is a dict, and expected is a list"):
        assert_close({"a": 1.0}, [1.0])
    with pytest.raises(ValueError, match="masked"):
        assert_close(np.ma.masked_equal([1.0], 1), [1.0])
