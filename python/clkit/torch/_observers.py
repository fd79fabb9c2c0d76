"""Whether any part of PyTorch needs to see a call. The dispatcher takes longer than a small transform does.

The tests ask what is ordinary, so whatever PyTorch adds later goes through the dispatcher, which is always right.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.compiler import is_compiling

_internals: Any = torch._C
_keys_of_tensor = _internals._dispatch_keys
_keys_of_thread = _internals._dispatch_tls_local_include_set


def _key_set(*names: str) -> int:
    keys = _internals.DispatchKeySet(getattr(_internals.DispatchKey, names[0]))
    for name in names[1:]:
        keys = keys.add(getattr(_internals.DispatchKey, name))
    return int(keys.raw_repr())


# Each is given as it usually is, and as it is in inference mode.
_ORDINARY_THREADS = {_key_set("BackendSelect", "ADInplaceOrView"), _key_set("BackendSelect")}
_ORDINARY_TENSORS = {
    keys
    for device in ("CPU", "CUDA")
    for keys in (
        _key_set(device, f"Autocast{device}", f"Autograd{device}", "ADInplaceOrView"),
        _key_set(device, f"Autocast{device}"),
    )
}


def is_unobserved(*tensors: Tensor | None) -> bool:
    """Whether these are plain tensors in memory, and nothing compiles, traces, batches or differentiates the call."""
    if is_compiling() or forward_ad._current_level >= 0 or _keys_of_thread().raw_repr() not in _ORDINARY_THREADS:
        return False
    for tensor in tensors:
        if tensor is None:
            continue
        if type(tensor) is not Tensor or _keys_of_tensor(tensor).raw_repr() not in _ORDINARY_TENSORS:
            return False
        if tensor.requires_grad and torch.is_grad_enabled():
            return False
    return True
