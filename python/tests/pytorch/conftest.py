"""These tests run on the CPU, or on the device that CLKIT_TEST_TORCH_DEVICE names."""

import os

import pytest
import torch

from clkit.torch import _execution


@pytest.fixture
def device():
    torch.manual_seed(0)
    return torch.device(os.environ.get("CLKIT_TEST_TORCH_DEVICE", "cpu"))


@pytest.fixture(params=["ours", "pytorch"])
def either_way(request, monkeypatch, device):
    """The device, first with our own code and then as if no kernel of ours could run there."""
    if request.param == "pytorch":
        monkeypatch.setattr(_execution, "backend", lambda x: "pytorch")
    else:
        assert _execution.backend(torch.ones(1, device=device)) != "pytorch"
    return device


@pytest.fixture
def draw_signs():
    return lambda length, device="cpu": torch.randint(2, (length,), device=device) * 2 - 1
