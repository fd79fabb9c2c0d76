"""Reading a network from a file."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Iterator
from typing import IO, Any

from numpy.typing import DTypeLike

from . import _calls, _native
from ._devices import DeviceLike
from ._network import Network
from ._nodes import GraphWarning, Nodes
from ._query import Settings


def read_graph(
    file: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    directed: bool = True,
    ends_only: Any = None,
    number_type: DTypeLike | None = None,
    device: DeviceLike = None,
    threads: int | None = None,
    memory: int | None = None,
    **options: Any,
) -> Network:
    """Reads a network from a path or an open file, in any format that `clkit apsp` reads.

    The format and the layout are judged from the contents, and `Network.notes` says how. Where another reading is
    plausible, there is a `GraphWarning` or a `ValueError`. Nodes are integers if every name is written as one, and
    otherwise text.

    The options are the command's reading flags, with underscores:
        format: "edges", "table", "dimacs", "matrix-market", "tntp", "graphml", "npy" or "npz".
        source, target, weight, along, reverse_weight, two_way, one_way: A column, by its name or its position from 1.
        undirected, unweighted, zero_is_missing, sort_nodes, numeric_names: Switches.
        missing: A cost that means "no edge", or a list of them.
        duplicates: "min", "last" or "error".
        skip_rows, header, delimiter, decimal, encoding: The layout of a text.

    `directed=False` is `undirected=True`, and `ends_only` adds to a TNTP file's zones. The other arguments are those
    of `Network`.
    """
    settings = Settings.checked(number_type, device, threads, memory)
    if not directed:
        options["undirected"] = True
    if isinstance(file, str | os.PathLike):
        name, contents = os.fsdecode(file), None
    elif hasattr(file, "read"):
        name, given = str(getattr(file, "name", "the stream")), file.read()
        if isinstance(given, str):
            options.pop("encoding", None)
        contents = given.encode() if isinstance(given, str) else bytes(given)
    else:
        advice = "; Network.from_edges takes its columns" if hasattr(file, "columns") else ""
        raise TypeError(f"read_graph takes a path or an open file, not {type(file).__name__}{advice}")

    reading = list(_as_text(options))
    graph = _calls.run(lambda _: _native.GraphFile(name, contents, reading, settings.threads), is_quick=False)
    for message in graph.warnings:
        warnings.warn(f"{name}: {message}", GraphWarning, stacklevel=2)

    def build(settings: Settings) -> _native.Network:
        return _calls.run(lambda _: _native.Network.from_file(graph, settings), is_quick=False)

    network = Network.__new__(Network)
    network._set_up(_nodes(graph), ends_only, settings._replace(ends_only=graph.ends_only), build)
    network.notes = tuple(graph.notes)
    return network


def _as_text(options: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    """Each setting's name and value. A switch has no value."""
    for name, value in options.items():
        if value is True:
            yield name, None
        elif value is False and name == "header":
            yield "no_header", None
        elif value is None or value is False:
            _native.check_setting_name(name)
        elif name == "missing" and isinstance(value, Iterable) and not isinstance(value, str):
            yield from ((name, str(each)) for each in value)
        else:
            yield name, str(value)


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
