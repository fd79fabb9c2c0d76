"""Matrices and columns of edges, laid out for the compiled network."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native
from . import _columns
from ._columns import no_edge, plain
from ._query import Settings, is_cost_type

_INDEX_TYPES = (np.dtype(np.int32), np.dtype(np.int64))


class Graph(NamedTuple):
    """The edges as they were given, one in each row of the arrays. With no ends, they are a matrix's cells."""

    nodes: int
    costs: NDArray[Any]
    sources: NDArray[Any] | None = None
    targets: NDArray[Any] | None = None
    two_way: bool | NDArray[np.bool_] = False
    backward_costs: NDArray[Any] | None = None
    along: Sequence[NDArray[np.float64]] = ()
    # Whether `sources` is a CSR matrix's `indptr`.
    compressed: bool = False

    def compile(self, settings: Settings | None = None) -> _native.Network:
        nodes, costs, sources, targets, two_way, backward, along, compressed = self
        laid_out = (
            nodes,
            plain(costs),
            None if sources is None else _indices(sources),
            None if targets is None else _indices(targets),
            two_way if isinstance(two_way, bool) else plain(two_way),
            None if backward is None else plain(backward),
            [plain(column) for column in along],
            compressed,
        )
        return _native.Network(laid_out, settings)


class Marks(NamedTuple):
    """The keywords that say which of a matrix's values mean "no edge"."""

    zero_is_missing: bool | None = None
    missing: Any = None
    literal: Any = None

    def is_marked(self, values: NDArray[Any]) -> NDArray[np.bool_] | None:
        marks = [*_listed(self.missing), *([0] if self.zero_is_missing else [])]
        if not marks:
            return None
        is_marked = np.isin(values, marks)
        return is_marked | (values != values) if any(mark != mark for mark in marks) else is_marked


def check_version(version: str) -> None:
    """Refuses a graph that another version of clkit has packed."""
    if version != _native.__version__:
        raise ValueError(
            f"the network was pickled by clkit {version}, and this is {_native.__version__}; "
            "install one version everywhere, or make the network again"
        )


def is_sparse(matrix: Any) -> bool:
    """Whether it is one of SciPy's sparse arrays or matrices. Asking SciPy would import it."""
    return hasattr(matrix, "tocoo")


def square_size(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(f"a graph's matrix must be square, not of shape {shape}")
    return shape[0]


def from_matrix(matrix: Any, directed: bool, marks: Marks) -> Graph:
    nodes = square_size(matrix.shape)
    if not is_sparse(matrix):
        return Graph(nodes, cells_of(matrix, marks).ravel(), two_way=not directed)
    if matrix.format == "csr":
        graph = from_compressed_rows(matrix, matrix.data, directed)
    else:
        listed = matrix.tocoo()
        graph = Graph(nodes, listed.data, listed.row, listed.col, not directed)
    return graph._replace(costs=_closed(_columns.costs(graph.costs), marks.is_marked(graph.costs)))


def from_compressed_rows(matrix: Any, costs: NDArray[Any], directed: bool) -> Graph:
    starts, targets = matrix.indptr, matrix.indices
    # SciPy's arrays may have room to spare.
    if not len(costs) == len(targets) == (edges := starts.item(-1)):
        costs, targets = costs[:edges], targets[:edges]
    return Graph(len(starts) - 1, costs, starts, targets, not directed, compressed=True)


def cells_of(matrix: NDArray[Any], marks: Marks) -> NDArray[Any]:
    """A dense matrix in a cost type, with that type's value for no edge. One that has two readings is refused."""
    cells, mask = np.asarray(matrix), getattr(matrix, "mask", None)
    absent = [found for found in (mask, marks.is_marked(cells)) if found is not None]
    is_largest_a_cost = cells.dtype.kind in "iu" and no_edge(cells.dtype) in _listed(marks.literal)
    if cells.dtype.kind == "b":
        absent.append(~cells)
    elif cells.dtype.kind in "iu" and not is_cost_type(cells.dtype) and not is_largest_a_cost:
        if cells.dtype.itemsize == 1:
            _refuse_largest(_without(cells, absent))
        absent.append(cells == no_edge(cells.dtype))

    if is_largest_a_cost or not is_cost_type(cells.dtype):
        cells = _columns.costs(_without(cells, absent))
    for found in absent:
        cells = _closed(cells, found)
    if mask is None and marks.zero_is_missing is None:
        _refuse_zeros(cells)
    return cells


def with_along(graph: Graph, matrix: Any, others: list[Any]) -> Graph:
    """The graph of a matrix, with the values of other matrices to sum along routes."""
    is_open = graph.costs != no_edge(graph.costs.dtype)
    columns = [_columns.floats(_at_edges(each, matrix, is_open), "along") for each in others]
    return graph._replace(along=columns)


def _at_edges(other: Any, matrix: Any, is_open: NDArray[np.bool_]) -> NDArray[Any]:
    """Each edge's own entry of another matrix. Where a cell has several edges, they take its entries in order."""
    other = other.tocoo() if is_sparse(other) else other
    if other.shape != matrix.shape:
        raise ValueError(f"along has shape {other.shape}, and the matrix has {matrix.shape}")
    cells = _cell_numbers(matrix.tocoo()) if is_sparse(matrix) else np.arange(matrix.size)
    if is_sparse(other):
        other_cells = _cell_numbers(other)
        order, other_order = np.argsort(cells, kind="stable"), np.argsort(other_cells, kind="stable")
        if np.array_equal(cells[order], other_cells[other_order]):
            values: NDArray[Any] = np.empty_like(other.data)
            values[order] = other.data[other_order]
            return values
        _refuse_repeats(other_cells, other.shape[0])
        other = other.tocsr()
    if is_sparse(matrix):
        _refuse_repeats(cells, other.shape[0])
    found = other[np.divmod(cells, other.shape[0])] if len(cells) else np.zeros(0)
    if np.any(getattr(found, "mask", False) & is_open):
        raise ValueError("along is masked where the matrix has an edge")
    return np.asarray(found).ravel()


def ways(graph: Graph) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[np.intp]]:
    """The source, the target, the cost and the row of each open way along an edge."""
    backward = graph.costs if graph.backward_costs is None else graph.backward_costs
    forth = np.flatnonzero(graph.costs != no_edge(graph.costs.dtype))
    back = np.flatnonzero((backward != no_edge(backward.dtype)) & graph.two_way)
    rows = np.concatenate([forth, back])
    if graph.sources is None or graph.targets is None:
        sources, targets = np.divmod(rows, max(graph.nodes, 1))
    else:
        listed = np.repeat(np.arange(graph.nodes), np.diff(graph.sources)) if graph.compressed else graph.sources
        sources, targets = listed[rows], graph.targets[rows]
    is_back = np.arange(len(rows)) >= len(forth)
    costs = np.concatenate([graph.costs[forth], backward[back]])
    return np.where(is_back, targets, sources), np.where(is_back, sources, targets), costs, rows


def _indices(array: NDArray[Any]) -> NDArray[Any]:
    return plain(array if array.dtype in _INDEX_TYPES else array.astype(np.int64))


def _listed(values: Any) -> list[Any]:
    return [] if values is None else np.ravel(values).tolist()


def _closed(costs: NDArray[Any], is_closed: NDArray[np.bool_] | None) -> NDArray[Any]:
    return costs if is_closed is None else np.where(is_closed, no_edge(costs.dtype), costs)


def _without(cells: NDArray[Any], absent: list[NDArray[np.bool_]]) -> NDArray[Any]:
    """With 0 in the cells that are no edges, since what they hold need be no cost."""
    for found in absent:
        cells = np.where(found, np.zeros((), cells.dtype), cells)
    return cells


def _cell_numbers(listed: Any) -> NDArray[np.int64]:
    numbers: NDArray[np.int64] = listed.row.astype(np.int64) * listed.shape[1] + listed.col
    return numbers


def _refuse_zeros(cells: NDArray[Any]) -> None:
    if (cell := _native.doubtful_zero(plain(cells.ravel()))) is not None:
        raise ValueError(
            f"the matrix has 0 at {cell}, and nothing else that means no edge; if 0 means no edge, as in networkx's "
            "and pandas' matrices, pass zero_is_missing=True; if it is a cost, pass zero_is_missing=False"
        )


def _refuse_largest(cells: NDArray[Any]) -> None:
    if (cell := _native.doubtful_largest(cells.ravel())) is not None:
        value = cells[cell]
        raise ValueError(
            f"the {cells.dtype} matrix has {value} at {cell}; "
            f"if that means no edge, pass missing={value}; if it is a cost, pass literal={value}"
        )


def _refuse_repeats(cells: NDArray[Any], nodes: int) -> None:
    """One number for two edges could be each one's, or their sum, as `tocsr` and `toarray` make it."""
    cells = np.sort(cells)
    repeated = cells[1:][cells[1:] == cells[:-1]]
    if len(repeated):
        raise ValueError(
            f"the entry {divmod(int(repeated[0]), nodes)} is repeated, so along must be a sparse matrix with the "
            "same entries as the first, one for each edge"
        )
