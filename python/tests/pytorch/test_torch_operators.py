"""clkit.torch under the rest of PyTorch: autograd, torch.func, torch.compile, autocast and meta tensors."""

from functools import partial

import pytest
import torch
from torch.autograd import forward_ad
from torch.testing import assert_close

import clkit
from clkit.torch import fwht, hadamard_transform, transpose

SIGNS = torch.tensor([1, -1, -1] * 4)
# Length 12 takes a factor that is not symmetric, so a gradient that forgot to transpose would fail.
LINEAR_MAPS = {
    "signs": partial(fwht, scale="ortho", signs=SIGNS),
    "inverse": partial(fwht, scale=0.3, signs=SIGNS, inverse=True),
    "two axes": partial(fwht, axis=(0, 1), adjoint=True),
    "padded": partial(fwht, order="sequency", pad=True),
    "blocks": partial(fwht, block=4, order="dyadic", signs=SIGNS[:4]),
    "drop-in": partial(hadamard_transform, scale=0.5),
    "transpose": transpose,
}
each_map = pytest.mark.parametrize("function", LINEAR_MAPS.values(), ids=LINEAR_MAPS)


@each_map
@pytest.mark.parametrize("dtype", [torch.float64, torch.complex128])
def test_gradients_of_two_orders_in_both_modes(device, function, dtype):
    x = torch.randn(2, 12, dtype=dtype, device=device, requires_grad=True)
    assert torch.autograd.gradcheck(function, x, check_forward_ad=True, check_batched_grad=True)
    assert torch.autograd.gradgradcheck(lambda x: function(x) ** 3, x, check_fwd_over_rev=True, fast_mode=True)


@each_map
def test_torch_func(device, function):
    x = torch.randn(2, 12, dtype=torch.float64, device=device)
    matrix = torch.stack([function(unit.view(2, 12)).flatten() for unit in torch.eye(24).to(x)], dim=1)
    for jacobian in (torch.func.jacrev, torch.func.jacfwd):
        assert_close(jacobian(function)(x).reshape(-1, 24), matrix)
    assert_close(torch.func.hessian(lambda x: function(x).square().sum())(x).view(24, 24), 2 * matrix.T @ matrix)

    batch = torch.randn(2, 5, 12, dtype=torch.float64, device=device)
    assert_close(torch.vmap(function, in_dims=1)(batch), torch.stack([function(x) for x in batch.unbind(1)]))


def test_vmap_over_signs(device, draw_signs):
    x, signs = torch.randn(3, 16, device=device), torch.stack([draw_signs(16, device) for _ in range(3)])
    assert_close(torch.vmap(lambda x, signs: fwht(x, signs=signs))(x, signs), fwht(x * signs))
    assert_close(torch.vmap(lambda signs: fwht(x[0], signs=signs))(signs), fwht(x[0] * signs))


def test_a_tangent_is_kept_where_no_gradient_is_needed(device):
    x, tangent = torch.randn(2, 8, device=device)
    with torch.no_grad(), forward_ad.dual_level():
        assert_close(forward_ad.unpack_dual(fwht(forward_ad.make_dual(x, tangent))).tangent, fwht(tangent))


def test_a_scale_can_be_learned(device):
    x, scale = torch.randn(2, 8, device=device), torch.tensor(0.5, device=device, requires_grad=True)
    hadamard_transform(x, scale).sum().backward()
    assert_close(scale.grad, fwht(x).sum())


def test_autograd_hears_of_out_and_of_changed_signs(device):
    weights, x = torch.ones(8, device=device, requires_grad=True), torch.randn(8, device=device)
    loss = (weights * x).sum()
    fwht(x, out=x)
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()

    loss = fwht(weights, signs=(signs := torch.ones(8, device=device))).sum()
    signs.neg_()
    with pytest.raises(RuntimeError, match="inplace"):
        loss.backward()

    fwht(weights, out=x).sum().backward()
    assert weights.grad.tolist() == [8] + [0] * 7


def test_opcheck(device):
    x = torch.randn(3, 24, device=device, requires_grad=True)
    for tensor, signs, block in [(x, None, None), (x, SIGNS.to(device), 12), (x.detach().T.contiguous().T, None, 4)]:
        arguments = (tensor, signs, None, 1, block, "natural", "ortho", None, False, False, None)
        torch.library.opcheck(torch.ops.clkit.fwht.default, arguments)
    torch.library.opcheck(torch.ops.clkit.transpose.default, (x, None))


def test_one_compiled_graph_serves_every_shape(device, draw_signs):
    def layer(x, signs):
        return transpose(fwht(x.sin(), scale="ortho", signs=signs)).cos()

    torch.compiler.reset()
    compiled = torch.compile(layer, fullgraph=True, dynamic=True)
    for index, (rows, width) in enumerate([(3, 24), (7, 24), (5, 64)]):
        x, signs = torch.randn(rows, width, device=device, requires_grad=True), draw_signs(width, device)
        with torch.compiler.set_stance("fail_on_recompile" if index else "default"):
            ours, expected = compiled(x, signs), layer(x, signs)
        assert_close(ours, expected)
        assert_close(torch.autograd.grad(ours.sum(), x), torch.autograd.grad(expected.sum(), x))


ROTATION = clkit.Rotation(12, seed=1)
COMPILED = {
    **LINEAR_MAPS,
    "array of signs": partial(fwht, signs=SIGNS.numpy()),
    "list of signs": partial(fwht, signs=SIGNS.tolist()),
    "scale from the shape": lambda x: hadamard_transform(x, x.shape[-1] ** -0.5),
    "scale as a tensor": lambda x: hadamard_transform(x, 1 / torch.tensor(12).sqrt()),
    "out": lambda x: fwht(x, out=torch.empty_like(x)),
    "rotation": lambda x: ROTATION(x),
    "vmap": torch.vmap(fwht),
    "grad": torch.func.grad(lambda x: fwht(x).sin().sum()),
    "jvp": lambda x: torch.func.jvp(fwht, (x,), (x.cos(),))[1],
}


@pytest.mark.parametrize("function", COMPILED.values(), ids=COMPILED)
def test_every_argument_compiles_whole(device, function):
    torch.compiler.reset()
    x = torch.randn(4, 12, device=device)
    assert_close(
        torch.compile(lambda x: function(x), fullgraph=True, dynamic=True, backend="aot_eager")(x), function(x)
    )


def test_export(device):
    class Layer(torch.nn.Module):
        def forward(self, x):
            return fwht(x, scale="ortho")

    x, other = torch.randn(3, 16, device=device), torch.randn(5, 16, device=device)
    exported = torch.export.export(Layer(), (x,), dynamic_shapes=[{0: torch.export.Dim("rows")}])
    assert_close(exported.module()(other), Layer()(other))


def test_autocast_keeps_the_type_and_the_accuracy(either_way):
    x = torch.randn(4, 192, device=either_way)
    with torch.autocast(either_way.type, torch.bfloat16):
        single, lowered = fwht(x), fwht(x @ torch.eye(192, device=either_way))
    assert torch.equal(single, fwht(x)) and lowered.dtype == torch.bfloat16


def test_meta_tensors():
    x = torch.empty(2**20, 3, 11008, dtype=torch.bfloat16, device="meta")
    assert (fwht(x).shape, fwht(x).dtype, fwht(x).device) == (x.shape, x.dtype, x.device)
    assert fwht(x, pad=True).shape == (2**20, 3, 16384) and transpose(x).shape == (2**20, 11008, 3)
    with pytest.raises(ValueError, match="length 3"):
        fwht(x, axis=1)
