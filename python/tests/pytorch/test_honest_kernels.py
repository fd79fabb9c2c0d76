"""PyTorch's own kernels are honest, so the default tolerance passes them in every type."""

import pytest
import torch
import torch.nn.functional as F
from torch import randn as normal

from clkit.testing import assert_close


def widened(x):
    return x if x.dtype == torch.float64 else x.float()


def in_f32(kernel):
    """Computes in float32, and rounds once."""
    return lambda *operands: kernel(*map(widened, operands)).to(operands[0].dtype)


@in_f32
def chunked(a, b):
    return sum(a[:, k : k + 64] @ b[k : k + 64] for k in range(0, a.shape[1], 64))


torch.manual_seed(2027)
KERNELS = {
    "linear with bias": (F.linear, (normal(96, 384), normal(160, 384) / 20, normal(160))),
    "batched product": (torch.bmm, (normal(6, 40, 96), normal(6, 96, 56))),
    "chunked product": (chunked, (normal(70, 1024), normal(1024, 90))),
    "conv2d": (lambda x, w: F.conv2d(x, w, padding=1), (normal(2, 8, 20, 20), normal(12, 8, 3, 3) / 8)),
    "depthwise conv1d": (lambda x, w: F.conv1d(x, w, groups=32), (normal(2, 32, 200), normal(32, 1, 4))),
    "causal attention": (
        lambda q, k, v: F.scaled_dot_product_attention(q, k, v, is_causal=True),
        (normal(1, 4, 96, 64), normal(1, 4, 96, 64), normal(1, 4, 96, 64)),
    ),
    "decode attention": (
        F.scaled_dot_product_attention,
        (normal(4, 8, 1, 64), normal(4, 8, 700, 64), normal(4, 8, 700, 64)),
    ),
    "log softmax": (lambda x: x.log_softmax(-1), (normal(32, 2000) * 3,)),
    "softmax": (lambda x: x.softmax(-1), (normal(64, 500) * 2,)),
    "group norm": (lambda x, g, b: F.group_norm(x, 4, g, b), (normal(4, 32, 50) + 2, normal(32), normal(32))),
    "layer norm": (
        lambda x, g, b: F.layer_norm(x, (640,), g, b),
        (normal(48, 640) * 5, 1 + normal(640) / 10, normal(640) / 10),
    ),
    "llama rms norm": (
        lambda x, g: g * in_f32(lambda x: x * torch.rsqrt(x.pow(2).mean(-1, keepdim=True) + 1e-6))(x),
        (normal(40, 1024) * 3, 1 + normal(1024) / 5),
    ),
    "swiglu": (lambda a, b: F.silu(a) * b, (normal(50, 768) * 2, normal(50, 768))),
    "tanh gelu": (lambda x: F.gelu(x, approximate="tanh"), (normal(64, 512) * 2,)),
    "interleaved rope": (
        in_f32(
            lambda x, t: torch.view_as_real(
                torch.view_as_complex(x.reshape(80, 32, 2)) * torch.polar(torch.ones_like(t), t)
            ).flatten(-2)
        ),
        (normal(80, 64) * 4, normal(80, 32) * 3),
    ),
    "cumsum": (in_f32(lambda x: x.cumsum(-1)), (normal(16, 1500),)),
    "variance": (lambda x: x.var(-1), (normal(300, 400) + 1,)),
    "dequantised product": (
        lambda x, q, s: x @ (q * s).T,
        (normal(24, 512), torch.randint(-8, 8, (128, 512)).float(), torch.rand(128, 1) / 50 + 0.01),
    ),
    "cosine similarity": (
        lambda a, b: F.normalize(a, dim=-1) @ F.normalize(b, dim=-1).T,
        (normal(60, 256), normal(70, 256)),
    ),
    "expert mix": (lambda g, y: (g.softmax(-1).unsqueeze(-1) * y).sum(1), (normal(64, 4), normal(64, 4, 256))),
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
@pytest.mark.parametrize("name", KERNELS)
def test_it_passes(name, dtype):
    kernel, operands = KERNELS[name]
    stored = [operand.to(dtype) for operand in operands]
    assert_close(kernel(*stored), kernel(*[operand.double() for operand in stored]))
