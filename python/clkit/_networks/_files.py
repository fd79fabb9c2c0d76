"""A file and the keywords for reading it, as the compiled readers take them."""

import os
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple, TypeAlias

from .. import _native

File: TypeAlias = str | os.PathLike[str] | IO[str] | IO[bytes]

# What False means, where it is more than leaving the keyword out.
_OPPOSITES = {
    "header": "no_header",
    "comments": "no_comments",
    "zero_is_missing": "zero_is_cost",
    "directed": "undirected",
}
_REPEATABLE = ("along", "missing", "missing_node", "literal")


class Source(NamedTuple):
    path: str
    # None if the reader is to open the path.
    contents: bytes | None
    settings: list[tuple[str, str | None]]
    # What an error tells the user to pass, with {} for the keyword.
    advice: str = "{}"

    @classmethod
    def of(cls, file: File, options: dict[str, Any], caller: str) -> "Source":
        if isinstance(file, str | os.PathLike):
            return cls(os.fsdecode(file), None, list(_as_text(options)))
        if not hasattr(file, "read"):
            raise TypeError(f"{caller} takes a path or an open file, not {type(file).__name__}")
        contents = file.read()
        if isinstance(contents, str):
            # It is decoded already, whatever its XML declares.
            contents, options = contents.encode(), options | {"encoding": "utf-8"}
        return cls(str(getattr(file, "name", "the stream")), bytes(contents), list(_as_text(options)))


def is_file(given: Any) -> bool:
    # A data frame has an attribute for each column, and one could be called "read".
    return isinstance(given, str | os.PathLike) or callable(getattr(given, "read", None))


def _as_text(options: dict[str, Any]) -> Iterator[tuple[str, str | None]]:
    """Each setting's name and value. A switch has no value."""
    for name, value in options.items():
        if value is True:
            yield name, None
        elif value is False and name in _OPPOSITES:
            yield _OPPOSITES[name], None
        elif value is None or value is False:
            _native.check_setting_name(name)
        elif name in _REPEATABLE and isinstance(value, Iterable) and not isinstance(value, str):
            yield from ((name, str(each)) for each in value)
        else:
            yield name, str(value)
