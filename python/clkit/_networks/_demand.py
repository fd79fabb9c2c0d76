"""Demand in the forms that people hold it in, laid out for the compiled network."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _columns, _row_order
from ._columns import plain
from ._display import ROWS, Preview, Shown, counted
from ._frames import is_frame
from ._graphs import is_sparse
from ._labels import pandas
from ._nodes import Nodes, UnknownNodeError, is_labelled
from ._query import Query

# A matrix, or each entry's row, column and amount.
Amounts: TypeAlias = NDArray[np.float64] | tuple[NDArray[np.uintp], NDArray[np.uintp], NDArray[np.float64]]

_NAMES_OF_ENDS = (("origin", "destination"), ("from", "to"), ("source", "target"))
_FOR_ROWS = "for a row for each pair, pass clkit.Demand(origins, destinations, amounts)"


class _Demand(NamedTuple):
    origins: Any
    destinations: Any
    amounts: Any


class Demand(Shown, _Demand):
    """Trips in three columns, such as a data frame's: `Demand(origins, destinations, amounts)`.

    Attributes:
        origins, destinations: The names of nodes. A pair that is repeated adds up.
        amounts: How much goes from the one to the other. One number serves for every row.
    """

    __module__ = "clkit"

    def to_frame(self, long: bool = True) -> Any:
        """A row for each pair."""
        return pandas().DataFrame(self._table(slice(None)))

    def _preview(self) -> Preview:
        rows = len(self.origins)
        total = float(np.sum(np.broadcast_to(self.amounts, rows)))
        return Preview(f"{counted(rows, 'pair')}, with {total:,.10g} in all", self._table(slice(ROWS)).items(), rows)

    def _table(self, rows: slice) -> dict[str, Any]:
        origins, destinations = (_columns.plain_values(names)[rows] for names in self[:2])
        amounts = np.broadcast_to(self.amounts, len(self.origins))[rows]
        return {"origin": origins, "destination": destinations, "amount": amounts}


def laid_out(demand: Any, nodes: Nodes, query: Query) -> tuple[Amounts, Query]:
    """The amounts, and the query whose origins and destinations are their rows and columns."""
    if isinstance(demand, Iterator):
        demand = list(demand)
    rows = _as_rows(demand, nodes, query.shape(len(nodes)))
    amounts: Amounts
    if rows is not None:
        if query.sources is not None or query.targets is not None:
            raise TypeError("this demand names its own origins and destinations, so leave out sources and targets")
        amounts = _entries(rows, nodes)
    else:
        if is_frame(demand):
            query = _with_labels(demand, nodes, query)
        amounts = _matrix(demand, query.shape(len(nodes)))
    _check_amounts(amounts, nodes, query)
    return amounts, query


def _as_rows(demand: Any, nodes: Nodes, shape: tuple[int, int]) -> Demand | None:
    """The demand in three columns, unless it is a matrix."""
    if isinstance(demand, Demand):
        return demand
    if is_sparse(demand):
        return None
    if is_frame(demand):
        return _named_columns(demand, nodes)
    if isinstance(demand, Mapping) or hasattr(demand, "iloc"):
        pairs = list(demand.keys())
        if not _are_tuples_of(2, pairs):
            raise TypeError(f"the keys of the demand must be pairs of an origin and a destination; {_FOR_ROWS}")
        amounts = list(demand.values()) if isinstance(demand, Mapping) else demand
        return Demand([pair[0] for pair in pairs], [pair[1] for pair in pairs], amounts)
    if not (isinstance(demand, list) and _are_tuples_of(3, demand)):
        return None
    if shape == (len(demand), 3) and not any(isinstance(value, str | tuple) for row in demand for value in row):
        raise ValueError(f"the demand could be rows or a matrix; for a matrix, pass an array; {_FOR_ROWS}")
    return Demand(*([row[column] for row in demand] for column in range(3)))


def _are_tuples_of(length: int, items: list[Any]) -> bool:
    return all(isinstance(item, tuple) and len(item) == length for item in items)


def _named_columns(frame: Any, nodes: Nodes) -> Demand | None:
    """The columns of a data frame whose labels say which are the origins and the destinations."""
    # In a matrix, "source" and "target" may well be nodes.
    if all(label in nodes for label in frame.columns):
        return None
    labels = {str(label).strip().lower(): label for label in frame.columns}
    ends = next((names for names in _NAMES_OF_ENDS if set(names) <= set(labels)), None)
    if ends is None:
        return None
    origins, destinations = (frame[labels.pop(name)] for name in ends)
    if len(frame.columns) != 3:
        raise ValueError(f"the demand must have one column of amounts, and has {list(labels.values())}; {_FOR_ROWS}")
    return Demand(origins, destinations, frame[labels.popitem()[1]])


def _entries(rows: Demand, nodes: Nodes) -> Amounts:
    origins = nodes.positions_of_column(rows.origins, "the demand's origins")
    destinations = nodes.positions_of_column(rows.destinations, "the demand's destinations")
    given = np.full(len(origins), rows.amounts) if np.isscalar(rows.amounts) else rows.amounts
    amounts = _columns.floats(_columns.array(given, "the demand"), "the demand")
    if not origins.shape == destinations.shape == amounts.shape:
        raise ValueError(
            f"the demand has {len(origins)} origins, {len(destinations)} destinations, "
            f"and amounts of the shape {amounts.shape}"
        )
    # Origins and destinations may well be drawn at random from one table.
    _row_order.shared_index({"the origins": rows.origins, "the amounts": rows.amounts})
    return plain(origins), plain(destinations), plain(amounts)


def _with_labels(frame: Any, nodes: Nodes, query: Query) -> Query:
    """The query with the origins and the destinations that a data frame's labels name."""
    if not (is_labelled(frame.index) or is_labelled(frame.columns)):
        return query
    if query.sources is not None or query.targets is not None:
        raise TypeError("a data frame's labels name the nodes; pass frame.to_numpy() to go by sources and targets")
    try:
        targets = nodes.positions_of_names([_as_node(label, nodes) for label in frame.columns], "the demand's columns")
    except UnknownNodeError as error:
        raise UnknownNodeError(f"{error}; a matrix has a column for each destination, but {_FOR_ROWS}") from None
    if not is_labelled(frame.index) and 0 not in nodes:
        raise ValueError("the demand's columns name nodes, and its rows do not; make the origins its index")
    return query._replace(sources=nodes.positions_of_column(frame.index, "the demand's index"), targets=targets)


def _as_node(label: Any, nodes: Nodes) -> Any:
    """pandas reads a header's numbers as text."""
    is_number_as_text = isinstance(label, str) and label.strip().isdecimal() and label not in nodes
    return int(label) if is_number_as_text else label


def _matrix(demand: Any, shape: tuple[int, int]) -> Amounts:
    matrix: Any = demand.tocoo() if is_sparse(demand) else _columns.array(demand, "the demand")
    if 1 in shape and matrix.shape == (max(shape),):
        matrix = matrix.reshape(shape)
    if matrix.shape != shape:
        raise ValueError(
            f"the demand has the shape {matrix.shape}, and sources and targets make {shape}; "
            f"a matrix must have that shape, but {_FOR_ROWS}"
        )
    if not is_sparse(matrix):
        return plain(_columns.floats(matrix, "the demand"))
    return matrix.row.astype(np.uintp), matrix.col.astype(np.uintp), plain(_columns.floats(matrix.data, "the demand"))


def _check_amounts(amounts: Amounts, nodes: Nodes, query: Query) -> None:
    """The compiled network would refuse the same, but could not name the nodes."""
    values = amounts[2] if isinstance(amounts, tuple) else amounts
    if values.min(initial=0) >= 0 and values.max(initial=0) < np.inf:
        return
    place = tuple(np.argwhere(~np.isfinite(values) | (values < 0))[0])
    row, column = (amounts[0][place], amounts[1][place]) if isinstance(amounts, tuple) else place
    origin = nodes.names[row if query.sources is None else query.sources[row]]
    destination = nodes.names[column if query.targets is None else query.targets[column]]
    advice = "; if that means no trips, fill it in with 0" if np.isnan(values[place]) else ""
    raise ValueError(
        f"the demand from {origin!r} to {destination!r} is {values[place]}; it must be finite, and 0 or more{advice}"
    )
