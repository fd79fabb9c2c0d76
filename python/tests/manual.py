"""Runs the Python of the manual's pages.

A `text` block straight after an example is what it prints, or the AssertionError that it raises. A line of `...` there
stands for any lines, and white space does not count.
"""

import contextlib
import io
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)


def examples_in(page):
    """Each example's code, and the output that the page shows or else nothing."""
    return EXAMPLE.findall((ROOT / page).read_text("utf-8"))


def output_of(code, names, should_fail):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(code, names)
        except AssertionError as error:
            if not should_fail:
                raise
            print(f"AssertionError: {error}")
    return output.getvalue()


def looks_like(output, shown):
    parts = ["".join(part.split()) for part in re.split(r"(?m)^ *\.\.\.$", shown)]
    return re.fullmatch(".*".join(map(re.escape, parts)), "".join(output.split())) is not None


def follow(examples):
    """Runs them in order, as one session."""
    assert examples
    names = {}
    for code, shown in examples:
        output = output_of(code, names, should_fail=shown.startswith("AssertionError"))
        assert looks_like(output, shown), f"{code}\ngives\n{output}\nand its page shows\n{shown}"
