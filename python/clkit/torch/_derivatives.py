"""The derivatives of a linear operator. Each is the operator again, which gives gradients of any order.

`torch.library.register_autograd` would not do: it fails under `torch.func.grad`, and gives zeros in forward mode. So
this does what PyTorch's built-in operators do, and differentiates one level of `torch.func` at a time.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch._functorch.utils import enable_single_level_autograd_function
from torch.autograd.forward_ad import _set_fwd_grad_enabled
from torch.autograd.function import _SingleLevelFunction

from ._observers import is_unobserved

_internals: Any = torch._C


def differentiable(
    operator: Callable[..., Tensor], run: Callable[..., Tensor], adjoint: Callable[..., tuple[Any, ...]]
) -> Callable[..., Tensor]:
    """The autograd kernel of `operator`, which is linear in its first argument.

    `run` computes it on plain tensors, and `adjoint` turns its other arguments into those of its transpose.
    """

    class Clkit(_SingleLevelFunction):  # type: ignore[misc]
        @staticmethod
        def forward(*arguments: Any) -> Tensor:
            # A Function turns both modes off, and the outer levels of torch.func need them.
            has_levels = _internals._are_functorch_transforms_active()
            with torch.set_grad_enabled(has_levels), _set_fwd_grad_enabled(has_levels):
                with _internals._AutoDispatchBelowAutograd():
                    return operator(*arguments)

        @staticmethod
        def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
            # Saving the tensors among the arguments lets autograd notice if they change.
            tensors = [each if isinstance(each, Tensor) else None for each in inputs[1:]]
            ctx.save_for_backward(*tensors)
            ctx.save_for_forward(*tensors)
            ctx.others = [None if isinstance(each, Tensor) else each for each in inputs[1:]]

        @staticmethod
        def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
            return operator(gradients[0], *adjoint(*_saved(ctx))), *[None] * len(ctx.others)

        @staticmethod
        def jvp(ctx: Any, *tangents: Tensor) -> Tensor:
            return operator(tangents[0], *_saved(ctx))

    def kernel(*arguments: Any) -> Tensor:
        if is_unobserved(*[each for each in arguments if isinstance(each, Tensor)]):
            return run(*arguments)
        with enable_single_level_autograd_function():
            return Clkit.apply(*arguments)

    return kernel


def _saved(ctx: Any) -> list[Any]:
    return [other if tensor is None else tensor for tensor, other in zip(ctx.saved_tensors, ctx.others, strict=True)]
