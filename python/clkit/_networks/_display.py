"""How networks and answers print: a title and their first rows, as text or, in a notebook, as HTML."""

import html
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

ROWS = 8
# No more than ROWS, since `Labels.first` names them too.
COLUMNS = 6
_LONGEST_CELL = 24


class Preview(NamedTuple):
    title: str
    # Each column's name and its values, of which only the first are read.
    columns: Iterable[tuple[Any, Any]]
    # How many rows there are, or any number above ROWS if there are more than those.
    rows: int
    notes: Sequence[str] = ()

    def cells(self) -> list[tuple[str, ...]]:
        """The header and the rows that are shown, or nothing if there is no row."""
        shown, more = min(self.rows, ROWS), ["..."] * (self.rows > ROWS)
        columns = [[_cell(name), *map(_cell, values[:shown]), *more] for name, values in self.columns]
        return list(zip(*columns, strict=True)) if shown else []


class Shown:
    """It prints its `_preview`."""

    def _preview(self) -> Preview:
        raise NotImplementedError

    def __repr__(self) -> str:
        preview = self._preview()
        rows = preview.cells()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
        return "\n".join(map(_printable, [f"clkit.{type(self).__name__}: {preview.title}", *lines, *preview.notes]))

    def _repr_html_(self) -> str | None:
        preview = self._preview()
        rows = preview.cells()
        title = f"<p><b>clkit.{type(self).__name__}</b>: {_escaped(preview.title)}</p>"
        head = "".join(_html_row("th", row) for row in rows[:1])
        body = "".join(_html_row("td", row) for row in rows[1:])
        notes = "".join(f"<p>{_escaped(note)}</p>" for note in preview.notes)
        # These classes keep a notebook from setting what lies between two dollar signs as a formula.
        table = f"{title}<table><thead>{head}</thead><tbody>{body}</tbody></table>{notes}"
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, float | np.floating):
        # Whole numbers are in full, since they may be counts or names.
        return f"{value:.0f}" if 1e5 <= abs(float(value)) < 1e16 else f"{value:.6g}"
    text = _printable(str(value))
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 3]}..."


def _printable(text: str) -> str:
    """With control characters spelt out, since a terminal would obey them."""
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _escaped(text: str) -> str:
    return html.escape(_printable(text))


def _html_row(tag: str, cells: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{_escaped(cell)}</{tag}>" for cell in cells) + "</tr>"
