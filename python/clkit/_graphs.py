"""Matrices and columns of edges, laid out for the compiled network."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _calls, _native
from ._query import Settings, is_cost_type

# This many edges or cells are copied in a fraction of a second.
_QUICK_ENTRIES = 5_000_000
_INDEX_TYPES = (np.dtype(np.int32), np.dtype(np.int64))
_EDGE_COST_TYPES = (np.dtype(np.float64), np.dtype(np.int64))


def is_sparse(matrix: Any) -> bool:
    """Whether it is one of SciPy's sparse arrays or matrices. Asking SciPy would import it."""
    return hasattr(matrix, "tocoo")


def square_size(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"a graph's matrix must be square, not of shape {shape}")
    return shape[0]


def from_matrix(matrix: Any, directed: bool, along: Any, settings: Settings | None) -> _native.Network:
    """A network from a sparse matrix, or from a dense one with infinity, the largest integer or a mask for no edge."""
    nodes = square_size(matrix.shape)
    if along is not None:
        return _with_second_costs(matrix, directed, along, settings)
    if not is_sparse(matrix):
        return from_cells(_cells(matrix), directed, settings)
    if matrix.format == "csr":
        return from_edges(nodes, matrix.indptr, matrix.indices, matrix.data, directed, settings, compressed=True)
    listed = matrix.tocoo()
    return from_edges(nodes, listed.row, listed.col, listed.data, directed, settings)


def from_cells(cells: NDArray[Any], directed: bool, settings: Settings | None) -> _native.Network:
    cells = _plain(cells if directed else np.minimum(cells, cells.T))
    return _calls.run(
        lambda _: _native.Network.from_matrix(cells, cells.dtype.name, settings), is_quick=cells.size <= _QUICK_ENTRIES
    )


def from_edges(
    nodes: int,
    sources: NDArray[Any],
    targets: NDArray[Any],
    costs: NDArray[Any],
    directed: bool,
    settings: Settings | None,
    *,
    along: NDArray[Any] | None = None,
    compressed: bool = False,
) -> _native.Network:
    """A network from positions and costs. With `compressed`, `sources` is a CSR matrix's `indptr`."""
    sources = _plain(sources if sources.dtype in _INDEX_TYPES else sources.astype(np.int64))
    targets = _plain(targets if targets.dtype in _INDEX_TYPES else targets.astype(np.int64))
    costs = _plain(costs if costs.dtype in _EDGE_COST_TYPES else _widened(costs))
    along = None if along is None else _plain(_widened(along).astype(np.float64, copy=False))
    return _calls.run(
        lambda _: _native.Network.from_edges(
            nodes, compressed, sources, targets, costs, along, bool(directed), settings
        ),
        is_quick=nodes + len(costs) <= _QUICK_ENTRIES,
    )


def _plain(array: NDArray[Any]) -> NDArray[Any]:
    flags = array.flags
    return array if flags.c_contiguous and flags.aligned else array.copy()


def _widened(costs: NDArray[Any]) -> NDArray[Any]:
    """Costs of any real type in int64 or float64."""
    if costs.dtype.kind == "O":
        if any(isinstance(cost, str | bytes) for cost in costs.flat):
            raise TypeError("costs must be real numbers, not text")
        are_integers = all(isinstance(cost, int | np.integer) for cost in costs.flat)
        try:
            return costs.astype(np.int64 if are_integers else np.float64)
        except OverflowError:
            raise OverflowError(f"the cost {max(costs.flat, key=abs)} is outside the range of int64") from None
        except TypeError as error:
            raise ValueError(f"a cost is missing, or is no real number: {error}") from None
    if costs.dtype.kind == "u" and costs.size and int(costs.max()) > np.iinfo(np.int64).max:
        raise OverflowError(f"the cost {costs.max()} is outside the range of int64")
    if costs.dtype.kind in "biu":
        return costs.astype(np.int64)
    if not np.can_cast(costs.dtype, np.float64, "same_kind"):
        raise TypeError(f"costs must be real numbers, not {costs.dtype}")
    return costs.astype(np.float64, copy=False)


def _no_edge(dtype: np.dtype[Any]) -> Any:
    return dtype.type(np.iinfo(dtype).max if dtype.kind in "iu" else np.inf)


def _cells(matrix: NDArray[Any]) -> NDArray[Any]:
    """A dense matrix in a cost type, with that type's value for no edge."""
    cells = np.asarray(matrix)
    absent = getattr(matrix, "mask", None)
    if not is_cost_type(cells.dtype):
        if cells.dtype.kind in "biu":
            marked = ~cells if cells.dtype.kind == "b" else cells == _no_edge(cells.dtype)
            absent = marked if absent is None else absent | marked
            cells = np.where(absent, cells.dtype.type(0), cells)
        cells = _widened(cells)
    return cells if absent is None else np.where(absent, _no_edge(cells.dtype), cells)


def _with_second_costs(matrix: Any, directed: bool, along: Any, settings: Settings | None) -> _native.Network:
    along = along.tocsr() if is_sparse(along) else np.asarray(along)
    if along.shape != matrix.shape:
        raise ValueError(f"along has shape {along.shape}, and the matrix has {matrix.shape}")
    if is_sparse(matrix):
        listed = matrix.tocoo()
        sources, targets, costs = listed.row, listed.col, listed.data
    else:
        cells = _cells(matrix)
        sources, targets = np.nonzero(cells != _no_edge(cells.dtype))
        costs = cells[sources, targets]
    seconds = np.asarray(along[sources, targets]).ravel() if len(costs) else np.zeros(0)
    return from_edges(matrix.shape[0], sources, targets, costs, directed, settings, along=seconds)
