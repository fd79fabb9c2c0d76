"""The peers that run on the CPU."""

from pathlib import Path
from typing import Any

from kronecker import splits
from timing import Case, Peer, wall_seconds


def random_floats(shape: tuple[int, ...]) -> Any:
    import numpy as np

    return np.random.default_rng(1).random(shape, dtype=np.float32)


def numpy_add(case: Case) -> float:
    import numpy as np

    a, b, out = (random_floats(case.shape) for _ in range(3))
    return wall_seconds(lambda: np.add(a, b, out=out))


def numpy_transpose(case: Case) -> float:
    import numpy as np

    matrix, out = random_floats(case.shape), random_floats(case.shape[::-1])
    return wall_seconds(lambda: np.copyto(out, matrix.T))


def fht_cpu_in_place(case: Case) -> float:
    import fht_cpu
    import numpy as np

    original = random_floats(case.shape).squeeze()
    data = original.copy()
    return wall_seconds(lambda: fht_cpu.fht(data), restore=lambda: np.copyto(data, original))


def numpy_two_products(case: Case) -> float:
    """The quickest split of the length between the two matrices. Their entries are random, which changes no time."""
    data = random_floats(case.shape)

    def seconds(order: int, width: int) -> float:
        factor, hadamard = random_floats((order, order)), random_floats((width, width))
        return wall_seconds(lambda: factor @ (data.reshape(-1, width) @ hadamard).reshape(-1, order, width))

    return min(seconds(order, width) for order, width in splits(case.shape[1]))


def scipy_floyd_warshall(case: Case) -> float:
    import numpy as np
    from scipy.sparse.csgraph import floyd_warshall

    weights = np.random.default_rng(1).integers(1, 200, case.shape * 2).astype(np.float64)
    return wall_seconds(lambda: floyd_warshall(weights))


def scipy_dijkstra(graph: Path) -> float:
    """Distances and predecessors from every node of a DIMACS file: the call alone, without reading or writing."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    lines = [line.split() for line in graph.read_text().splitlines()]
    nodes = next(int(line[2]) for line in lines if line[:1] == ["p"])
    # SciPy would add repeated arcs up, so the cheapest comes last and replaces the others.
    arcs = sorted((line[1:] for line in lines if line[:1] == ["a"]), key=lambda arc: -float(arc[2]))
    costs = {(int(source) - 1, int(target) - 1): float(cost) for source, target, cost in arcs}
    matrix = csr_array((list(costs.values()), tuple(zip(*costs, strict=True))), shape=(nodes, nodes))
    return wall_seconds(lambda: dijkstra(matrix, return_predecessors=True))


# fht-cpu works in place. clkit is timed both ways, although a separate output costs it more.
HADAMARDS = tuple(f"fwht/f32/{shape}{way}" for shape in ("16384x4096", "1x67108864") for way in ("", "/in-place"))

PEERS = (
    Peer("NumPy", ("add/f32/67108864",), numpy_add),
    Peer("NumPy", ("transpose/f32/8000x8000",), numpy_transpose),
    Peer("fht-cpu", HADAMARDS, fht_cpu_in_place),
    Peer("NumPy, two products", ("fwht/f32/1524x11008",), numpy_two_products),
    Peer("SciPy floyd_warshall", ("apsp/u32/2048",), scipy_floyd_warshall),
)
