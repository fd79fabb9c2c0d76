"""A graph that answers questions about its shortest routes."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _native
from .._devices import DeviceLike
from . import _edges, _frames, _graphs, _naming, _row_order
from ._answers import Edges
from ._centrality import Centrality
from ._columns import plain
from ._display import ROWS, Preview, Shown, counted
from ._graphs import Graph, Marks
from ._loading import Loading
from ._nodes import Nodes
from ._query import Query, Settings
from ._questions import Questions
from ._tables import Tables

_FOR_A_GRAPH = "pass networkx.to_scipy_sparse_array(G), with nodes=G"
# A matrix from networkx would hold the sum of parallel edges.
_FOR_A_MULTIGRAPH = (
    'use Network.from_edges(*zip(*G.edges(data="weight", default=1)), directed=G.is_directed(), nodes=G)'
)


class Network(Tables, Questions, Loading, Centrality, Shown):
    """A graph that answers questions about its shortest routes.

    The first question prepares it, and later ones reuse that. Threads may share it, and it pickles for transport
    within one version of clkit. Costs may be zero or negative.

    Edge i is the i-th edge as it was given: a row of `from_edges` or of a file, an entry of `matrix.tocoo()`, or a cell
    of `matrix.ravel()`. Parallel, closed and looping edges keep their numbers, and a two-way edge has one.

    Args:
        matrix: A square matrix of costs. If it is sparse, every stored entry is an edge, 0 included. Infinity and
            int64's largest value close an edge. In a dense matrix so do False, a mask and the largest value of any
            integer type wider than 8 bits. NaN is an error.
        directed: If false, every edge runs both ways.
        ends_only: Nodes that routes may start or end at but not pass through, such as a transport model's zones.
        nodes: Names for the rows, in place of 0 to n - 1. A pandas data frame's labels name its nodes.
        along: A matrix of second costs to sum along each route, or a mapping of names to several.
        zero_is_missing: Whether 0 means "no edge", as in networkx's matrices. A dense matrix needs it if it has zeros
            between nodes whose rows differ, and nothing else that means "no edge".
        missing: A value that means "no edge", or a list of them.
        literal: An integer type's largest value, if that is a cost. An 8-bit matrix with it needs this or `missing`.
        number_type: The type to solve in. The default is exact for whole numbers and short decimals, and else float64.
        device: The only OpenCL device that may be used. By default the best is, where it pays.
        threads: The most threads to use on the host. The default is all cores.
        memory: The bytes to plan for. The default is the machine's, or its container's.

    Attributes:
        notes: Lines that say how `read_graph` read its file.

    The questions share these arguments:
        sources, targets: The origins and the destinations: a list of nodes, one node, or a mask with True or False for
            each node. The default is all.
        dtype: float64 or float32, with infinity for no route. If every cost is whole, it may be int64, int32, uint32 or
            uint16, with the largest value for no route.
        limit: Longer distances count as unreachable; one equal to it is kept.
        method: "auto", "dijkstra", "elimination" or "floyd-warshall".
        place: "auto", "host" (which starts no driver) or "device".
        progress: True draws a bar, and needs tqdm. A function gets the share that is done and the seconds left or
            None, ten times a second on the caller's thread. Its exception stops the question.

    An answer with several parts prints its first rows, and its `to_frame` gives a pandas data frame with the nodes'
    names.

    >>> roads = Network.from_edges(["Quay", "Mill"], ["Mill", "Zoo"], [4, 2.5], directed=False)
    >>> roads.table(["Zoo"])
    array([[6.5, 2.5, 0. ]])
    >>> roads.route("Zoo", "Quay")
    ['Zoo', 'Mill', 'Quay']
    """

    __module__ = "clkit"

    notes: tuple[str, ...] = ()
    # What means "no edge" in its matrix, and in any that replaces it.
    _marks = Marks()
    # The pandas index of the columns that it was made from.
    _edge_index: Any = None

    def __init__(
        self,
        matrix: Any,
        directed: bool = True,
        ends_only: Any = None,
        *,
        nodes: Iterable[Hashable] | None = None,
        along: Any = None,
        zero_is_missing: bool | None = None,
        missing: Any = None,
        literal: Any = None,
        number_type: DTypeLike | None = None,
        device: DeviceLike = None,
        threads: int | None = None,
        memory: int | None = None,
    ) -> None:
        if isinstance(matrix, str | os.PathLike):
            raise TypeError("Network takes a matrix; clkit.read_graph reads a file")
        if hasattr(matrix, "is_multigraph"):
            raise TypeError(f"Network takes a matrix; {_FOR_A_MULTIGRAPH if matrix.is_multigraph() else _FOR_A_GRAPH}")
        if _frames.is_frame(matrix):
            if nodes is not None:
                raise TypeError("a data frame's labels are its nodes; pass frame.to_numpy() to name them with nodes")
            nodes = _frames.labels(matrix)
        named = None if nodes is None else Nodes.listed(nodes)
        matrix, self._marks = _frames.matrix(matrix, named), Marks(zero_is_missing, missing, literal)
        graph = _graphs.from_matrix(matrix, directed, self._marks)
        named = Nodes(range(graph.nodes)) if named is None else named
        if len(named) != graph.nodes:
            raise ValueError(f"nodes has {len(named)} names, and the matrix has {graph.nodes} rows")
        if along is not None:
            self._along_names = tuple(along) if isinstance(along, Mapping) else None
            others = along.values() if isinstance(along, Mapping) else [along]
            graph = _graphs.with_along(graph, matrix, [_frames.matrix(one, named) for one in others])
        self._set_up(named, ends_only, Settings.checked(number_type, device, threads, memory), graph.compile)

    @classmethod
    def from_edges(
        cls,
        sources: Iterable[Hashable],
        targets: Iterable[Hashable],
        costs: Any = None,
        directed: Any = True,
        ends_only: Any = None,
        *,
        nodes: Iterable[Hashable] | None = None,
        along: Any = None,
        exact_names: bool = False,
        loose_names: bool = False,
        numeric_names: bool = False,
        number_type: DTypeLike | None = None,
        device: DeviceLike = None,
        threads: int | None = None,
        memory: int | None = None,
    ) -> Network:
        """A network from columns with one row an edge, such as a data frame's.

        Nodes have any hashable names, and text is matched as in a file, so "A " and "A" are one node. Unless `nodes`
        lists them, they are in order of value if all are whole numbers, and otherwise as they first appear. Rows go by
        position, so pandas' columns are refused if their indexes show different orders.

        Args:
            costs: By default 1 for every edge. With two columns, edges run both ways, and the second has the cost of
                the way back.
            directed: If false, every edge runs both ways. It may be a column, with False in the two-way rows.
            along: A column of second costs, or several: a data frame, a mapping of names to columns, or a matrix.
            exact_names, loose_names, numeric_names: Names that could be one node or two are refused, unless you say
                which. The first keeps them apart, the second joins "Mill Lane" and "mill lane", and the third joins 2,
                "2" and "002".

        The other arguments are those of `Network`.
        """
        if nodes is None:
            ends = _naming.of_edges(sources, targets, _naming.Matching(exact_names, loose_names, numeric_names))
        else:
            ends = _naming.among(Nodes.listed(nodes), sources, targets)
        edges = len(ends.sources)
        forward, backward = _edges.costs_each_way(np.ones(edges, np.int64) if costs is None else costs, edges)
        two_way = _edges.two_way_marks(directed if backward is None or np.ndim(directed) else False)

        network = cls.__new__(cls)
        network._along_names, seconds = (None, []) if along is None else _edges.second_costs(along, edges)
        columns = {"sources": sources, "targets": targets, "costs": costs, "directed": directed, "along": along}
        if isinstance(along, Mapping):
            columns |= {f"along[{name!r}]": column for name, column in along.items()}
        network._edge_index = _row_order.shared_index(columns)
        graph = Graph(len(ends.nodes), forward, ends.sources, ends.targets, two_way, backward, seconds)
        network._set_up(ends.nodes, ends_only, Settings.checked(number_type, device, threads, memory), graph.compile)
        return network

    def with_costs(self, costs: Any) -> Network:
        """A network with the same edges and other costs. It shares all the preparation that does not depend on them.

        `costs` has a row for each edge, in their order, and infinity closes one. Two columns give two-way edges a cost
        each way: from the source, and back. A network that was made from a dense matrix takes another such matrix.
        A pandas column whose index shows another order than the edges' is refused.
        """
        compiled = self._here()
        if compiled.is_matrix:
            forward, backward = plain(_graphs.cells_of(_frames.square(costs, self._nodes), self._marks).ravel()), None
        else:
            forward, backward = _edges.costs_each_way(costs, compiled.given_edges)
            _row_order.check_follows_edges(costs, self._edge_index)
            _row_order.check_follows_ends(costs, self._edge_index, self._named_ends)
        return self._sharing(compiled.with_costs(forward, backward))

    def reversed(self) -> Network:
        """The network with every edge turned round, so that distances from a node here are distances to it there.

        Edges keep their numbers, except that a dense matrix is transposed.
        """
        return self._sharing(self._here().reversed())

    @property
    def nodes(self) -> list[Any]:
        """The nodes' names, in the order of a whole table's rows and columns. The list cannot be changed."""
        return self._nodes.as_list

    @property
    def ends_only(self) -> list[Any]:
        """The nodes that routes may not pass through."""
        return [self._nodes.names[position] for position in self._settings.ends_only]

    @property
    def number_type(self) -> np.dtype[Any]:
        """The type that it is solved in."""
        return np.dtype(self._here().number_type)

    def edges(self) -> Edges:
        """The open directed `Edges`, with repeats, and without the loops that cost zero or more."""
        return _edges.directed_edges(self._graph(), self._labels(Query()))

    def cost(self, source: Hashable, target: Hashable) -> float | None:
        """The cost of the cheapest edge from one node to another, or None if there is none."""
        return self._here().cost(self._nodes.position(source), self._nodes.position(target))

    def _preview(self) -> Preview:
        compiled, names = self._here(), self._nodes.names
        edges = compiled.first_open_edges(ROWS + 1)
        title = f"{counted(len(names), 'node')} and {counted(compiled.directed_edges, 'directed edge')}"
        if self._settings.ends_only:
            title += f"; {counted(len(self._settings.ends_only), 'ends-only node')}"
        rows = [(edge, names[source], names[target], forth, back) for edge, source, target, forth, back in edges]
        header = ["edge", "source", "target", "cost"]
        if any(back is not None for *_, back in edges):
            header.append("cost back")
        return Preview(title, zip(header, zip(*rows, strict=True), strict=False), len(edges), self.notes)

    def __getstate__(self) -> dict[str, Any]:
        attributes = {name: value for name, value in vars(self).items() if name != "_compiled"}
        return {"version": _native.__version__, "graph": tuple(self._graph()), "attributes": attributes}

    def __setstate__(self, state: dict[str, Any]) -> None:
        _graphs.check_version(state["version"])
        vars(self).update(state["attributes"])
        self._compiled = Graph(*state["graph"]).compile(self._settings)

    def _set_up(
        self, nodes: Nodes, ends_only: Any, settings: Settings, build: Callable[[Settings], _native.Network]
    ) -> None:
        more_ends = [] if ends_only is None else nodes.positions(ends_only, "ends_only").tolist()
        self._nodes = nodes
        self._settings = settings._replace(names=nodes.names, ends_only=sorted({*settings.ends_only, *more_ends}))
        self._compiled, self._token = build(self._settings), _new_token()

    def _named_ends(self) -> list[Any]:
        return [self._nodes.as_column(end.astype(np.intp)) for end in self._here().ends() or ()]

    def _sharing(self, compiled: _native.Network) -> Network:
        """Another network, with this one's names and settings."""
        network = type(self).__new__(type(self))
        vars(network).update(vars(self), _compiled=compiled, _token=_new_token())
        return network


def _new_token() -> str:
    return os.urandom(16).hex()
