"""clkit.testing.assert_close on real tensors, beside PyTorch's own."""

import inspect

import pytest
import torch

from clkit.testing import assert_close

STRICT = {"check_dtype": True, "check_device": True, "check_layout": True}
X = torch.randn(32, 32, generator=torch.Generator().manual_seed(1))


def verdict(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except (AssertionError, TypeError) as error:
        return type(error)
    return None


def jagged(scale):
    return torch.nested.nested_tensor([X[:3], scale * X[3:8]], layout=torch.jagged)


def test_it_takes_every_keyword_of_pytorchs():
    assert set(inspect.signature(torch.testing.assert_close).parameters) == set(
        inspect.signature(assert_close).parameters
    )


@pytest.mark.parametrize(
    ("actual", "expected", "keywords"),
    [
        (X.clone().requires_grad_(), X, {}),
        (X + 0.1, X, {}),
        (X + 0.1, X, {"rtol": 0, "atol": 0.11}),
        (X.half(), X, {}),
        (X.bfloat16(), X.bfloat16(), {}),
        (X.to(torch.float8_e4m3fn), X.to(torch.float8_e4m3fn), {}),
        (X.to(torch.float8_e5m2fnuz), (2 * X).to(torch.float8_e5m2fnuz), {}),
        (torch.complex(X, X).conj(), torch.complex(X, -X), {}),
        (X[0, 0], X[0, 0], {}),
        (X[0], X[:1], {}),
        (X.T.contiguous().T, X, {}),
        (X.T.contiguous().T, X, {"check_stride": True}),
        (X.to_sparse(), X.to_sparse(), {"check_stride": True}),
        (X.to_sparse(), X, {}),
        (X.to_sparse(), X, {"check_layout": False}),
        (X.to("meta"), X, {}),
        (X.to("meta"), X, {"check_device": False}),
        (X.to("meta"), X[0].to("meta"), {}),
        (torch.nn.Parameter(X), X, {}),
        (torch.nn.Parameter(X), X, {"allow_subclasses": False}),
        ((X, {"a": [X, None, 3, True]}), [X, {"a": (X, None, 3, True)}], {}),
        ((X, {"a": [X, 3]}), (X, {"a": [X, 4]}), {}),
        ((X, X), (X,), {}),
        ({"a": X}, {"b": X}, {}),
        ({"a": X}, [X], {}),
        ([X, None], [X, X], {}),
        (1, 1.0, {}),
        (1, 1.0, {"check_dtype": False}),
        (float("nan"), float("nan"), {"equal_nan": True}),
        (1 + 1e-3j, 1 + 0j, {"rtol": 1e-2, "atol": 0}),
        ("a", "a", {}),
    ],
)
def test_the_verdict_is_pytorchs(actual, expected, keywords):
    keywords = {**STRICT, **keywords}
    theirs = verdict(torch.testing.assert_close, actual, expected, **keywords)
    assert verdict(assert_close, actual, expected, **keywords) == theirs


@pytest.mark.filterwarnings("ignore")
def test_jagged_and_quantised_tensors_are_compared_by_value():
    assert_close(jagged(1), jagged(1))
    assert verdict(assert_close, jagged(1), jagged(2)) is AssertionError
    quantised = torch.quantize_per_tensor(X, 0.1, 0, torch.qint8)
    assert_close(quantised, X, atol=0.051)
    assert verdict(assert_close, quantised, X) is AssertionError


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float8_e4m3fn, torch.float8_e5m2])
def test_pytorchs_rounding_passes_and_a_fault_is_explained(dtype):
    assert_close(X.to(dtype), X)
    assert_close(X.to(dtype), X.to(dtype).float(), rtol=0, atol=0)
    with pytest.raises(AssertionError, match=r"^at \[1\]: (.|\n)*transpose"):
        assert_close((X, X.to(dtype).T), (X, X))
