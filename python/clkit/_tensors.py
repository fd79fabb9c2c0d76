"""What PyTorch's tensors need beyond DLPack, which knows nothing of gradients. PyTorch is never imported here."""

import sys
from typing import Any


def is_tensor(given: object) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(given, torch.Tensor)


def check_needs_no_gradient(given: Any) -> None:
    if not is_tensor(given):
        return
    torch = sys.modules["torch"]
    has_tangent = torch.autograd.forward_ad.unpack_dual(given).tangent is not None
    if has_tangent or (given.requires_grad and torch.is_grad_enabled()):
        raise TypeError(
            "the tensor needs a gradient, which would be lost here: use clkit.torch, whose fwht and transpose keep "
            "it, or pass tensor.detach()"
        )


def check_can_be_written(out: Any) -> None:
    if is_tensor(out) and (out.is_conj() or out.is_neg()):
        raise ValueError(
            "out is a conjugated or negated view, whose memory does not hold its values: pass a plain tensor, as "
            "resolve_conj() and resolve_neg() make"
        )


def note_write(out: Any) -> None:
    """As PyTorch's own writes do, so that a backward pass that has saved the old values refuses to run."""
    if is_tensor(out) and not out.is_inference():
        sys.modules["torch"].autograd.graph.increment_version(out)
