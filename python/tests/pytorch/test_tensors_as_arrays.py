"""PyTorch's CPU tensors in the functions that return NumPy arrays, and in `Rotation`."""

import ml_dtypes
import pytest
import torch
from numpy.testing import assert_array_equal

import clkit

FUNCTIONS = [clkit.fwht, clkit.transpose, lambda x, **out: clkit.add(x, x, **out)]


def square(dtype=torch.float32):
    return torch.arange(16).reshape(4, 4).to(dtype)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_tensors_go_in_and_come_out(function):
    expected, out = function(square().numpy()), torch.empty(4, 4, dtype=torch.bfloat16).T
    assert_array_equal(function(square()), expected, strict=True)
    assert_array_equal(function(square(torch.bfloat16)), expected.astype(ml_dtypes.bfloat16), strict=True)
    assert function(square(torch.bfloat16), out=out) is out
    assert_array_equal(out.float(), expected)
    assert_array_equal(function((square() * 1j).conj()), expected * -1j)
    assert_array_equal(function((square() * 1j).conj().imag), -expected)


def test_signs_and_a_factor_may_be_tensors():
    signs, factor = torch.tensor([1, -1, 1, 1], dtype=torch.bfloat16), torch.tensor([[1.0, 1], [-1, 1]])
    assert clkit.fwht([1, 2, 4, 8], signs=signs, factor=factor).tolist() == [11, -1, 13, -7]


@pytest.mark.parametrize("function", [*FUNCTIONS, clkit.to_device])
def test_a_gradient_is_never_dropped(function):
    with pytest.raises(TypeError, match="clkit.torch"):
        function(square().requires_grad_())
    with torch.autograd.forward_ad.dual_level(), pytest.raises(TypeError, match="clkit.torch"):
        function(torch.autograd.forward_ad.make_dual(square(), square()))


def test_weights_may_be_rotated_in_place_without_gradients():
    weight = torch.nn.Parameter(square())
    with torch.no_grad():
        clkit.fwht(weight, out=weight)
    assert_array_equal(weight.detach(), clkit.fwht(square()))
    with torch.inference_mode():
        assert clkit.fwht(square(), out=square())[0].tolist() == [6, -2, -4, 0]


@pytest.mark.parametrize("function", FUNCTIONS)
def test_an_output_that_cannot_hold_the_result_is_refused(function):
    for out, error, cause in [
        (square(torch.complex64).conj(), ValueError, "conjugated"),
        (square(torch.complex64).conj().imag, ValueError, "negated"),
        (torch.zeros(4).expand(4, 4), ValueError, "expanded"),
        (torch.zeros(7).unfold(0, 4, 1), ValueError, "share their memory"),
        (square().requires_grad_(), TypeError, "gradient"),
    ]:
        with pytest.raises(error, match=cause):
            function(square(out.dtype), out=out)


@pytest.mark.parametrize("function", FUNCTIONS)
def test_autograd_notices_a_write_to_what_it_saved(function):
    saved = square()
    loss = (square().requires_grad_() * saved).sum()
    function(square(), out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.parametrize("width", [24, 23])
def test_a_rotation_keeps_tensors_and_their_gradients(width):
    rotation = clkit.Rotation(width, seed=1, rounds=2)
    x, weights = torch.linspace(-1, 1, 6 * width).reshape(2, 3, width)
    rotated = rotation(x.requires_grad_())
    assert_array_equal(rotated.detach(), rotation(x.detach().numpy()))
    torch.testing.assert_close(rotation.inverse(rotated), x)
    (rotated * weights).sum().backward()
    torch.testing.assert_close(x.grad, rotation.inverse(weights))
    narrow = weights.to(torch.bfloat16)
    assert torch.equal(rotation(narrow), rotation(narrow.float()).to(torch.bfloat16))
