"""What only an NVIDIA card can show of clkit.torch. The tests in ../pytorch run there too."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
from torch.testing import assert_close

import clkit
from clkit.torch import backend, fwht, transpose


def on_host(x, **arguments):
    moved = {name: value.cpu() if torch.is_tensor(value) else value for name, value in arguments.items()}
    return fwht(x.cpu(), **moved).cuda()


def test_our_kernels_run():
    assert backend(torch.ones(1, device="cuda")) == "cuda"


def test_a_graph_is_replayed_on_new_data_and_new_signs():
    x, signs = torch.randn(5, 14336, device="cuda"), torch.ones(14336, device="cuda")
    factor = fwht(torch.eye(28, device="cuda")).flip(0)
    arguments = {"scale": "ortho", "signs": signs, "factor": factor}
    transpose(fwht(x[:2], **arguments))
    transpose(x)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        y = transpose(fwht(x, **arguments))
    for _ in range(3):
        x.normal_()
        signs.bernoulli_().mul_(2).sub_(1)
        graph.replay()
        assert_close(y.T, on_host(x, **arguments))


def test_compiled_graphs_with_gradients():
    def layer(x):
        return fwht(x.sin(), scale="ortho").cos()

    compiled = torch.compile(layer, fullgraph=True, mode="reduce-overhead")
    for _ in range(4):
        x = torch.randn(8, 3072, device="cuda", requires_grad=True)
        ours, expected = compiled(x), layer(x)
        assert_close(ours, expected)
        assert_close(torch.autograd.grad(ours.sum(), x), torch.autograd.grad(expected.sum(), x))


def test_threads_and_their_streams_share_a_plan_that_needs_scratch():
    inputs = torch.randn(4, 3, 2**20, device="cuda", dtype=torch.bfloat16)
    expected = [fwht(x, order="sequency") for x in inputs]
    torch.cuda.synchronize()

    def count_wrong(x, right):
        with torch.cuda.stream(torch.cuda.Stream()):
            return int(sum((fwht(x, order="sequency") != right).sum() for _ in range(50)))

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(count_wrong, inputs, expected)) == [0] * 4


@pytest.mark.parametrize("width", [128, 4096, 11008])
def test_more_elements_than_32_bits_count(width):
    x = torch.randn(2**32 // width + 3, width, device="cuda", dtype=torch.bfloat16)
    rows = [0, len(x) // 2, len(x) // 2 + 1, -2, -1]
    assert_close(fwht(x, scale="ortho")[rows], on_host(x[rows], scale="ortho"))
    assert torch.equal(transpose(x)[:, rows], x[rows].T)


@pytest.mark.parametrize("width", [2, 128, 768, 4096, 11008, 28672])
def test_every_count_of_rows(width):
    x = torch.randn(700, width, device="cuda", dtype=torch.bfloat16)
    expected = on_host(x, scale="ortho")
    for rows in (1, 2, 3, 8, 31, 32, 33, 64, 129, 265, 700):
        assert_close(fwht(x[:rows], scale="ortho"), expected[:rows])
        assert_close(fwht(copy := x[:rows].clone(), scale="ortho", out=copy), expected[:rows])


def test_tensors_on_the_wrong_device():
    x = torch.randn(2, 8, device="cuda")
    assert_close(fwht(x.cpu(), signs=-torch.ones(8, device="cuda")), -fwht(x).cpu())
    with pytest.raises(ValueError, match="out is on cpu"):
        fwht(x, out=torch.empty(2, 8))
    with pytest.raises(ValueError, match="leave it out"):
        fwht(x, device="cpu")
    with pytest.raises(TypeError, match="clkit.torch"):
        clkit.fwht(x)
