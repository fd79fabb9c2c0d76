"""Matrices and columns of edges, laid out for the compiled network."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._query import Settings, is_cost_type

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
    return _native.Network.from_matrix(cells, cells.dtype.name, settings)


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
    return _native.Network.from_edges(nodes, compressed, sources, targets, costs, along, bool(directed), settings)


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
    if is_sparse(matrix):
        listed = matrix.tocoo()
        sources, targets, costs = listed.row, listed.col, listed.data
    else:
        cells = _cells(matrix)
        sources, targets = np.nonzero(cells != _no_edge(cells.dtype))
        costs = cells[sources, targets]
    seconds = _at_edges(along, matrix.shape, sources, targets)
    return from_edges(matrix.shape[0], sources, targets, costs, directed, settings, along=seconds)


def _at_edges(along: Any, shape: tuple[int, int], sources: NDArray[Any], targets: NDArray[Any]) -> NDArray[Any]:
    """Each edge's own entry of a second matrix. Where a cell has several edges, they take its entries in order."""
    along = along.tocoo() if is_sparse(along) else np.asanyarray(along)
    if along.shape != shape:
        raise ValueError(f"along has shape {along.shape}, and the matrix has {shape}")
    cells = np.ravel_multi_index((sources, targets), shape)
    if is_sparse(along):
        own_cells = np.ravel_multi_index((along.row, along.col), shape)
        order, own_order = np.argsort(cells, kind="stable"), np.argsort(own_cells, kind="stable")
        if np.array_equal(cells[order], own_cells[own_order]):
            values: NDArray[Any] = np.empty_like(along.data)
            values[order] = along.data[own_order]
            return values
        _refuse_repeats(own_cells, shape)
        along = along.tocsr()
    _refuse_repeats(cells, shape)
    found = along[sources, targets] if len(cells) else np.zeros(0)
    if np.ma.is_masked(found):
        raise ValueError("along is masked where the matrix has an edge")
    return np.asarray(found).ravel()


def _refuse_repeats(cells: NDArray[np.intp], shape: tuple[int, int]) -> None:
    """One number for two edges could be each one's, or their sum, as `tocsr` and `toarray` make it."""
    cells = np.sort(cells)
    repeated = cells[1:][cells[1:] == cells[:-1]]
    if len(repeated):
        raise ValueError(
            f"the entry {divmod(int(repeated[0]), shape[1])} is repeated, so along must be a sparse matrix with the "
            "same entries as the first, one for each edge"
        )
