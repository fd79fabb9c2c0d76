"""The peers that run on an NVIDIA GPU, timed by device events."""

from collections.abc import Callable
from typing import Any

from kronecker import splits
from timing import Case, Peer, median_of

ADDITIONS = ("add/f32/268435456", "add/f32/11444777", "add/f16/268435456")
MATRICES = tuple(
    f"transpose/f32/{shape}" for shape in ("16384x16384", "16383x16385", "67108864x3", "3x67108864", "4194304x64")
)
TRANSPOSES = (*MATRICES, "transpose/f32/1048576x16x16", "transpose/f16/16384x16384", "transpose/u8/32768x32768")
HADAMARDS = (
    "fwht/f32/16777216x16",
    *(f"fwht/{element}/{shape}" for element in ("f32", "f16") for shape in ("2097152x128", "65536x4096", "8192x32768")),
)
MODEL_WIDTHS = tuple(
    f"fwht/bf16/{(1 << 28) // width}x{width}" for width in (4864, 5120, 8960, 11008, 13824, 18944, 25600, 28672, 29568)
)


def torch_random(case: Case) -> Any:
    import torch

    if not torch.cuda.is_available():
        raise ImportError("PyTorch has no CUDA device")
    dtype = {"f32": torch.float32, "f16": torch.float16, "bf16": torch.bfloat16, "u8": torch.uint8}[case.element]
    return (100 * torch.rand(case.shape, device="cuda")).to(dtype)


def torch_seconds(work: Callable[[], object]) -> float:
    import torch

    def run() -> float:
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        # Keeps the device busy while Python enqueues, so that the interpreter's time is not counted against the peer.
        torch.cuda._sleep(1_000_000)
        start.record()
        work()
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / 1e3

    return median_of(run)


def torch_add(case: Case) -> float:
    import torch

    a, b, out = (torch_random(case) for _ in range(3))
    return torch_seconds(lambda: torch.add(a, b, out=out))


def torch_transpose(case: Case) -> float:
    transposed = torch_random(case).mT
    out = transposed.contiguous()
    return torch_seconds(lambda: out.copy_(transposed))


def fast_hadamard_transform(case: Case) -> float:
    from fast_hadamard_transform import hadamard_transform

    data = torch_random(case)
    return torch_seconds(lambda: hadamard_transform(data))


def torch_two_products(case: Case) -> float:
    """The quickest split of the length between the two matrices. Their signs are random, which changes no time."""
    import torch

    data = torch_random(case)

    def seconds(order: int, width: int) -> float:
        factor, hadamard = (torch.randn(size, size, device="cuda").sign().to(data.dtype) for size in (order, width))
        blocks = data.view(-1, order, width)
        return torch_seconds(lambda: factor @ (blocks @ hadamard))

    return min(seconds(order, width) for order, width in splits(case.shape[1]))


def cublas_transpose(case: Case) -> float:
    import cupy
    import cupy.cublas

    # cuBLAS is column-major, and CuPy would turn the transposition of any other layout into a plain copy.
    matrix = cupy.random.random(case.shape, dtype=cupy.float32).T
    out = cupy.zeros(case.shape, dtype=cupy.float32, order="F")

    def transpose() -> None:
        cupy.cublas.geam("T", "N", 1.0, matrix, 0.0, out, out=out)

    def run() -> float:
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        # The first call keeps the device busy while Python enqueues the second.
        transpose()
        start.record()
        transpose()
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end)) / 1e3

    seconds = median_of(run)
    if not cupy.array_equal(out, matrix.T):
        raise RuntimeError("cuBLAS did not transpose")
    return seconds


PEERS = (
    Peer("PyTorch", ADDITIONS, torch_add),
    Peer("PyTorch", TRANSPOSES, torch_transpose),
    Peer("PyTorch, two products", (*MODEL_WIDTHS, "fwht/f32/24385x11008"), torch_two_products),
    Peer("cuBLAS geam", MATRICES, cublas_transpose),
    Peer("fast-hadamard-transform", HADAMARDS, fast_hadamard_transform),
)
