"""The names that an answer's data frame gets."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._display import ROWS
from ._nodes import Nodes


class Labels(NamedTuple):
    nodes: Nodes
    # The positions of the origins and the destinations, or None for every node.
    sources: NDArray[Any] | None = None
    targets: NDArray[Any] | None = None
    # The names of the second costs, or None for one bare column.
    along: tuple[Hashable, ...] | None = None

    def origins(self) -> Any:
        return self.named(self.sources, "origin")

    def destinations(self) -> Any:
        return self.named(self.targets, "destination")

    def named(self, positions: NDArray[Any] | None, name: str | None = None) -> Any:
        names = self.nodes.names if positions is None else self.nodes.named(positions).tolist()
        return pandas().Index(list(names), name=name, tupleize_cols=False)

    def first(self, positions: NDArray[Any] | None) -> list[Any]:
        """The names that a preview shows."""
        return list(self.nodes.names[:ROWS] if positions is None else self.nodes.named(positions[:ROWS]))

    def stacked(self, columns: list[NDArray[np.float64]]) -> NDArray[np.float64] | None:
        """The sums of second costs as an answer has them: with a last axis, unless one bare column was given."""
        if not columns:
            return None
        return columns[0] if self.along is None and len(columns) == 1 else np.stack(columns, axis=-1)

    def frame(self, columns: dict[str, Any], along: NDArray[np.float64] | None = None) -> Any:
        """A data frame of the columns, and then of the second costs, which have a row for each of its rows."""
        return pandas().DataFrame(self.with_along(columns, along))

    def with_along(self, columns: dict[str, Any], along: NDArray[np.float64] | None) -> dict[str, Any]:
        """The columns, and then the second costs under names of their own."""
        if along is not None and along.ndim == 1:
            columns["along"] = along
        elif along is not None:
            for name, sums in zip(self.along or range(along.shape[1]), along.T, strict=True):
                columns[name if isinstance(name, str) and name not in columns else f"along_{name}"] = sums
        return columns


def pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("to_frame needs pandas: pip install pandas") from error
    return pandas
