"""What clkit.torch computes, against matrices that are written out."""

import doctest

import numpy as np
import pytest
import scipy.linalg
import torch
from manual import examples_in, follow
from torch.testing import assert_close

import clkit
from clkit.torch import _functions, backend, fwht, hadamard_transform, transpose

# A Hadamard matrix that is neither symmetric nor Sylvester's.
SKEW = torch.tensor([[1, 1, 1, 1], [-1, 1, -1, 1], [-1, 1, 1, -1], [-1, -1, 1, 1]])


def sylvester(length):
    return torch.tensor(scipy.linalg.hadamard(length), dtype=torch.float64)


def in_order(length, order):
    """Sequency sorts the rows by their changes of sign, and dyadic reverses the bits of their numbers."""
    rows = sylvester(length)
    if order == "sequency":
        return rows[(rows.diff() != 0).sum(1).argsort()]
    bits = length.bit_length() - 1
    return rows[[int(f"{row:0{bits}b}"[::-1], 2) for row in range(length)]] if order == "dyadic" else rows


def times(matrix, x):
    wide = x.cpu().to(torch.complex128 if x.is_complex() else torch.float64)
    return wide @ matrix.to(wide.dtype).T


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32, torch.float64, torch.complex64])
def test_each_type_is_kept(either_way, dtype):
    x = torch.randn(3, 5, 256, dtype=dtype, device=either_way)
    y = fwht(x, scale="ortho")
    assert (y.dtype, y.device, y.is_contiguous()) == (dtype, x.device, True)
    assert_close(y.cpu(), times(sylvester(256) / 16, x).to(dtype))


@pytest.mark.parametrize("dtype", [torch.float8_e4m3fn, torch.float8_e5m2])
def test_eight_bit_floats_are_rounded_once(either_way, dtype):
    x = torch.randn(4, 64, device=either_way).to(dtype)
    expected = times(sylvester(64) / 8, x).to(dtype)
    assert torch.equal(fwht(x, scale="ortho").cpu().float(), expected.float())


def test_integers_are_exact(either_way):
    x = torch.randint(-(2**22), 2**22, (3, 256), dtype=torch.int32, device=either_way)
    assert torch.equal(fwht(x).cpu(), times(sylvester(256), x).int())


@pytest.mark.parametrize("order", ["natural", "sequency", "dyadic"])
@pytest.mark.parametrize("inverse", [False, True])
@pytest.mark.parametrize("adjoint", [False, True])
def test_orders_signs_and_directions(either_way, draw_signs, order, inverse, adjoint):
    x, signs = torch.randn(3, 128, dtype=torch.float64, device=either_way), draw_signs(128)
    matrix = 0.3 * in_order(128, order) * signs
    matrix = matrix.inverse() if inverse else matrix
    expected = times(matrix.T if adjoint else matrix, x)
    for given in (signs, signs.numpy(), signs.tolist(), signs.to(x), signs.to(x.device, torch.int8)):
        assert_close(fwht(x, order=order, scale=0.3, signs=given, inverse=inverse, adjoint=adjoint).cpu(), expected)


@pytest.mark.parametrize("adjoint", [False, True])
def test_a_factor_of_ones_own(either_way, adjoint):
    x = torch.randn(3, 4 * 128, device=either_way)
    matrix = torch.kron(SKEW.double(), sylvester(128))
    for given in (SKEW, SKEW.numpy()[::-1][::-1], SKEW.to(x)):
        y = fwht(x, factor=given, adjoint=adjoint)
        assert_close(y.cpu().double(), times(matrix.T if adjoint else matrix, x), rtol=0, atol=1e-4)


@pytest.mark.parametrize(
    "arguments",
    [{}, {"axis": 0}, {"axis": (1, 0), "scale": "length"}, {"block": 12}, {"pad": True}, {"pad": True, "block": 32}],
    ids=str,
)
def test_it_agrees_with_the_function_on_arrays(either_way, arguments):
    x = torch.randn(20, 8, 48, dtype=torch.float64, device=either_way)
    assert_close(fwht(x, **arguments).cpu().numpy(), clkit.fwht(x.cpu().numpy(), **arguments))


def test_signs_and_factors_that_change_in_place_are_seen(either_way, draw_signs):
    x = torch.randn(2, 64, device=either_way)
    for mode in (torch.no_grad, torch.inference_mode):
        with mode():
            signs, factor = draw_signs(64, either_way), SKEW.to(either_way, copy=True)
            first = fwht(x, signs=signs, factor=factor)
            signs.neg_()
            assert_close(fwht(x, signs=signs, factor=factor), -first)
            factor.neg_()
            assert_close(fwht(x, signs=signs, factor=factor), first)


def test_any_strides(either_way):
    base = torch.randn(16, 65, dtype=torch.complex64, device=either_way)
    real = base.real.contiguous()
    views = [real[:, 1:], real.T, real[::2, :64:2], real[:1, :64].expand(3, 64), real.flatten()[1:129]]
    for x in [*views, base[:, :64].contiguous().conj(), base[:, :64].conj().imag]:
        assert_close(fwht(x).cpu().to(torch.complex128), times(sylvester(x.shape[-1]), x) + 0j, rtol=0, atol=1e-4)


@pytest.mark.parametrize("shape", [(0, 8), (3, 0), (0, 0)])
def test_empty_tensors(either_way, shape):
    x = torch.empty(shape, device=either_way)
    assert fwht(x).shape == hadamard_transform(x).shape == fwht(x, axis=1, out=x).shape == shape
    assert transpose(x).shape == shape[::-1]


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float32])
def test_the_largest_and_smallest_values_survive_a_scale(either_way, dtype):
    x = torch.tensor([[2.0**126] * 64, [2.0**-120] * 64], dtype=dtype, device=either_way)
    assert fwht(x, scale="length").tolist() == [[2.0**126] + [0] * 63, [2.0**-120] + [0] * 63]


def test_out(either_way):
    x = torch.randn(9, 32, device=either_way)
    expected, out = fwht(x), torch.empty(9, 32, device=either_way)
    assert fwht(x, out=out) is out and torch.equal(out, expected)
    assert_close(fwht(x, out=torch.empty(32, 9, device=either_way).T), expected)
    overlapping = x.clone()
    assert_close(fwht(overlapping[:-1], out=overlapping[1:]), expected[:-1])
    assert_close(fwht(x, out=x), expected)

    square = torch.randn(8, 8, device=either_way)
    expected = square.T.clone()
    assert torch.equal(transpose(square, out=torch.empty_like(square)), expected)
    assert torch.equal(transpose(square, out=square), expected)


@pytest.mark.parametrize("length", [1, 64, 100])
def test_the_drop_in_pads_and_crops(either_way, length):
    x = torch.randn(2, 3, length, device=either_way)
    matrix = sylvester(1 << (length - 1).bit_length())[:length, :length] * 0.25
    for scale in (0.25, torch.tensor(0.25), torch.tensor([0.25], device=either_way)):
        assert_close(hadamard_transform(x, scale).cpu(), times(matrix, x).float())


@pytest.mark.parametrize("dtype", [torch.bool, torch.float8_e5m2, torch.bfloat16, torch.int64, torch.complex128])
def test_transposition_moves_any_type(either_way, dtype):
    x = torch.randn(3, 37, 70, device=either_way).mul(3).round().to(dtype)
    for view in (x, x[0], x[:, ::2], x.mT, x[1:]):
        y = transpose(view)
        assert y.is_contiguous() and y.dtype == dtype and y.tolist() == view.mT.tolist()


def test_a_named_device_computes_for_a_tensor_on_the_cpu():
    x, named = torch.randn(4, 64, dtype=torch.bfloat16, requires_grad=True), clkit.devices()[0]
    assert_close(fwht(x, scale=0.5, device=named), fwht(x, scale=0.5))
    assert torch.equal(transpose(x, device=named), x.T)
    for scale in (None, torch.tensor(0.5, requires_grad=True)):
        with pytest.raises(clkit.DeviceError):
            fwht(x, scale=scale, device="no such device")


def test_a_rotation_takes_tensors(either_way):
    for width in (96, 107 * 4):
        rotation, x = clkit.Rotation(width, seed=3, rounds=2), torch.randn(5, width, device=either_way)
        with torch.inference_mode():
            assert_close(rotation(x).cpu().numpy(), rotation(x.cpu().numpy()))
        rotation(x.requires_grad_()).backward(weights := torch.randn_like(x))
        assert_close(x.grad, rotation.inverse(weights))


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"axis": 2}, IndexError, "out of bounds"),
        ({"axis": (0, -2)}, ValueError, "twice"),
        ({"block": 3}, ValueError, "no multiple"),
        ({"block": 0}, ValueError, "at least 1"),
        ({"order": "gray"}, ValueError, "sequency"),
        ({"scale": "unit"}, ValueError, "ortho"),
        ({"signs": torch.ones(7)}, ValueError, "signs"),
        ({"signs": torch.zeros(8)}, ValueError, "1 or -1"),
        ({"signs": torch.ones(8, requires_grad=True)}, ValueError, "no gradient"),
        ({"factor": torch.ones(4, 4)}, ValueError, "orthogonal"),
        ({"out": torch.ones(4, 8, dtype=torch.float64)}, TypeError, "float64"),
        ({"out": torch.ones(1, 4, 8)}, ValueError, "shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(either_way, arguments, error, words):
    moved = {name: value.to(either_way) if torch.is_tensor(value) else value for name, value in arguments.items()}
    with pytest.raises(error, match=words):
        fwht(torch.ones(4, 8, device=either_way), **moved)


def test_other_things_and_places_are_refused(device):
    x = torch.ones(8, device=device)
    with pytest.raises(TypeError, match="int64"):
        fwht(x.long())
    with pytest.raises(ValueError, match="int32"):
        fwht(x.int(), scale="ortho")
    with pytest.raises(TypeError, match="ndarray"):
        fwht(np.ones(8))
    with pytest.raises(ValueError, match="meta"):
        fwht(x, signs=x.to("meta"))
    with pytest.raises(ValueError, match="meta"):
        fwht(x, out=x.to("meta"))


def test_backends():
    assert (backend(torch.ones(1)), backend(torch.ones(1, device="meta"))) == ("host", "pytorch")


def test_docstrings():
    failed, attempted = doctest.testmod(_functions)
    assert attempted and not failed


def test_the_manual(readers_folder):
    follow(examples_in("README.md")[:1])
    follow(examples_in("docs/guides/rotations.md"))
