"""Writes docs/reference/python.md from the package's docstrings.

It reads the source, so it needs neither the compiled module nor PyTorch.
"""

import ast
import copy
import re
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parent / "clkit"
PAGE = PACKAGE.parents[1] / "docs/reference/python.md"

# Each section's title, the file whose docstring opens it, the files that define its names, and those names.
SECTIONS = [
    ("Networks", None, "_networks/*.py", "Network read_graph Demand"),
    ("Answers", None, "_networks/_answers.py", "Solution Routes Within Nearest Statistics Betweenness Edges"),
    ("Arrays", None, "_*.py", "fwht Rotation add transpose devices Device to_device DeviceArray"),
    ("clkit.torch", "torch/__init__.py", "torch/_*.py", "fwht hadamard_transform transpose backend"),
    ("clkit.testing", None, "testing.py", "assert_close"),
    ("clkit.csgraph", "csgraph.py", "csgraph.py", "shortest_path dijkstra bellman_ford johnson floyd_warshall"),
    ("networkx", "_networkx/__init__.py", "", ""),
]
# Where several files define a name, the public one is in one of these.
PREFERRED = ("_arrays.py", "_functions.py")

Definition = ast.ClassDef | ast.FunctionDef


def page() -> str:
    parts = [
        "# Python reference",
        "<!-- Written by python/reference.py from the docstrings, which `help()` shows too. -->",
        markdown(parsed(PACKAGE / "__init__.py")),
    ]
    for title, opening, files, names in SECTIONS:
        parts.append(f"## {title}")
        parts += [markdown(parsed(PACKAGE / opening))] if opening else []
        defined = definitions(files) if files else {}
        for name in names.split():
            parts += entry(defined[name], defined)
    return "\n\n".join(parts) + "\n"


def parsed(file: Path) -> ast.Module:
    return ast.parse(file.read_text("utf-8"))


def definitions(pattern: str) -> dict[str, Definition]:
    files = sorted(PACKAGE.glob(pattern), key=lambda file: (file.name in PREFERRED, file))
    return {item.name: item for file in files for item in parsed(file).body if isinstance(item, Definition)}


def entry(item: Definition, defined: dict[str, Definition]) -> Iterator[str]:
    yield f"### {item.name}"
    if isinstance(item, ast.FunctionDef):
        yield f"`{signature(item.name, item)}`"
        yield markdown(item)
        return
    members = list(methods(item, defined))
    for method in members:
        if method.name == "__init__" and len(method.args.args) > 1:
            yield f"`{signature(item.name, method)}`"
    yield markdown(item)
    for method in members:
        if ast.get_docstring(method) and (method.name == "__call__" or not method.name.startswith("_")):
            name = item.name.lower() if method.name == "__call__" else f".{method.name}"
            yield f"**`{signature(name, method)}`**\\\n{markdown(method)}"


def methods(item: ast.ClassDef, defined: dict[str, Definition]) -> Iterator[ast.FunctionDef]:
    """Its own, and then those that it inherits."""
    yield from (member for member in item.body if isinstance(member, ast.FunctionDef))
    for base in item.bases:
        if isinstance(parent := defined.get(ast.unparse(base)), ast.ClassDef):
            yield from methods(parent, defined)


def signature(name: str, function: ast.FunctionDef) -> str:
    if "property" in map(ast.unparse, function.decorator_list):
        return name
    arguments = copy.deepcopy(function.args)
    arguments.args = [argument for argument in arguments.args if argument.arg not in ("self", "cls")]
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"{name}({ast.unparse(arguments)})".replace("np.", "").replace("'", '"')


def markdown(item: ast.Module | Definition) -> str:
    docstring = ast.get_docstring(item)
    if not docstring:
        raise ValueError(f"{ast.unparse(item).splitlines()[0]} has no docstring")
    # The guides have the examples.
    return "\n\n".join(paragraph(text) for text in docstring.split("\n\n") if not text.startswith(">>>"))


def paragraph(text: str) -> str:
    """A heading with indented entries becomes a list."""
    heading, _, body = text.partition(":\n    ")
    if not body or "\n" in heading:
        return text
    entries = (entry.split(": ", 1) for entry in re.sub(r"\n {8}", " ", body).split("\n    "))
    items = "\n".join(f"- `{names.replace(', ', '`, `')}`: {meaning}" for names, meaning in entries)
    return items if heading == "Args" else f"{heading}:\n\n{items}"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8", newline="\n")
