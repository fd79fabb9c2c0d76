"""The Hadamard transform and transposition as PyTorch operators, on the device where a tensor lies.

They have gradients of any order, and work under `torch.compile`, `torch.func`, autocast and CUDA graphs.
"""

from ._execution import backend
from ._functions import fwht, hadamard_transform, transpose

__all__ = ["backend", "fwht", "hadamard_transform", "transpose"]
