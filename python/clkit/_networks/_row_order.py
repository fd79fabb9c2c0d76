"""Columns are taken by position, so one whose pandas index shows another order is refused."""

from collections.abc import Callable, Mapping
from typing import Any

from ._labels import pandas
from ._nodes import is_labelled


def shared_index(columns: Mapping[str, Any]) -> Any:
    """The index that pandas' objects among the named columns agree on, or None if there are none."""
    indexes = {what: column.index for what, column in columns.items() if hasattr(column, "iloc")}
    if not indexes:
        return None
    (first, shared), *others = indexes.items()
    for what, index in others:
        _check(what, index, first, shared)
    return shared


def check_follows_edges(costs: Any, edges: Any) -> None:
    """`edges` is the index that the network's columns had. Without one, their numbers are their labels."""
    if hasattr(costs, "iloc"):
        _check("costs", costs.index, "the network's edges", pandas().RangeIndex(len(costs)) if edges is None else edges)


def check_follows_ends(costs: Any, edges: Any, ends: Callable[[], list[Any]]) -> None:
    """An index of two levels may name each edge's ends, and `groupby` sorts it."""
    if not hasattr(costs, "iloc") or costs.index.nlevels != 2 or costs.index.equals(edges):
        return
    # Under other names, only an index with the very same pairs is compared.
    if _is_reordered(costs.index, pandas().MultiIndex.from_arrays(ends(), names=["_source", "_target"])):
        raise ValueError(
            "the index of costs names the edges' ends in another order than the network's; to match rows by label, "
            "pass column.loc[list(zip(sources, targets))]; to go by position, pass column.to_numpy()"
        )


def _check(what: str, index: Any, other: str, expected: Any) -> None:
    if _is_reordered(index, expected):
        raise ValueError(
            f"the index of {what} is in another order than that of {other}; to match rows by label, pass "
            f"column.loc[links.index], where links is the table of {other}; to go by position, pass column.to_numpy()"
        )


def _is_reordered(index: Any, expected: Any) -> bool:
    if len(index) != len(expected) or index.nlevels != expected.nlevels or index.equals(expected):
        return False
    shared, as_expected = index[index.isin(expected)], expected[expected.isin(index)]
    has_the_same_labels = len(shared) == len(as_expected) == len(index)
    # After reset_index or set_index, any labels in common are so by chance.
    is_labelled_afresh = not is_labelled(index) or index.names != expected.names
    if len(shared) == 0 or (is_labelled_afresh and not has_the_same_labels):
        return False
    return not shared.equals(as_expected)
