"""Reading a network from a file."""

from __future__ import annotations

from typing import Any

from numpy.typing import DTypeLike

from .. import _native
from .._devices import DeviceLike
from ._files import File, Source
from ._network import Network
from ._nodes import Nodes
from ._query import Settings


def read_graph(
    file: File,
    *,
    directed: bool | None = None,
    ends_only: Any = None,
    number_type: DTypeLike | None = None,
    device: DeviceLike = None,
    threads: int | None = None,
    memory: int | None = None,
    **options: Any,
) -> Network:
    """Reads a network from a path or an open file, in any format that the `clkit` command reads.

    The format and the layout are judged from the contents, and `Network.notes` says how. Where two readings are
    plausible, a `ValueError` names the keywords for each. Nodes are integers if every name is written as one, and
    otherwise text.

    The options are the command's reading flags, with underscores:
        format: "edges", "table", "dimacs", "matrix-market", "tntp", "graphml", "npy" or "npz".
        source, target, weight, reverse_weight, two_way, one_way: A column, by its name or its position from 1.
        along: A column to sum along routes, or a list of them.
        undirected, unweighted, sort_nodes, numeric_names, loose_names, exact_names: Switches.
        zero_is_missing: Whether 0 means "no edge", or is a cost.
        missing, missing_node: A cost that means "no edge", or a name that means no node; or a list of them.
        literal: A value that means what it says, such as the cost -1 or the node "NA"; or a list of them.
        duplicates: "min", "last" or "error".
        skip_rows, header, comments, delimiter, decimal, encoding: The layout of a text.

    `directed=False` is `undirected=True`, and `directed=True` overrules comments and columns that suggest otherwise.
    `ends_only` adds to a TNTP file's zones. The other arguments are those of `Network`, and hold for reading too.
    """
    settings = Settings.checked(number_type, device, threads, memory)
    if directed is not None and not (directed and options.get("undirected")):
        options["directed"] = bool(directed)
    if hasattr(file, "columns"):
        raise TypeError(
            f"read_graph takes a path or an open file, not {type(file).__name__}; Network.from_edges takes its columns"
        )
    wants_integers = settings.number_type is not None and "int" in settings.number_type
    graph = _native.GraphFile(Source.of(file, options, "read_graph"), settings.threads, settings.memory, wants_integers)

    def build(settings: Settings) -> _native.Network:
        return _native.Network.from_file(graph, settings)

    network = Network.__new__(Network)
    network._set_up(_nodes(graph), ends_only, settings._replace(ends_only=graph.ends_only), build)
    network._along_names = tuple(graph.along_names) if len(graph.along_names) > 1 else None
    network.notes = tuple(graph.notes)
    return network


def _nodes(graph: _native.GraphFile) -> Nodes:
    if graph.first_number is not None:
        return Nodes(range(graph.first_number, graph.first_number + graph.nodes))
    names = graph.names()
    try:
        numbers = tuple(map(int, names))
    except ValueError:
        return Nodes(tuple(names))
    # Otherwise 007 and 7 would become one node, and a postcode would lose its zeros.
    return Nodes(numbers if list(map(str, numbers)) == names else tuple(names))
