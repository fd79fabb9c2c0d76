"""The examples of README.md, of the manual's Python pages, of python/examples and of the docstrings."""

import doctest
import importlib
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import zarr

import clkit

ROOT = Path(__file__).parents[2]


def examples_in(page):
    examples = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.MULTILINE | re.DOTALL)
    assert examples, f"{page} has no Python"
    return examples


EXAMPLES = examples_in("docs/python.md") + examples_in("docs/python-arrays.md")


def test_the_readme(tmp_path, monkeypatch):
    (tmp_path / "links.csv").write_text("from,to,minutes\nHarbour,Station,4\nStation,Airport,12\nHarbour,Airport,20\n")
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in examples_in("README.md"):
        exec(example, names)
    networks = [value for value in names.values() if isinstance(value, clkit.Network)]
    assert networks and all(network.table("Harbour", "Airport") == 16 for network in networks)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_the_manual(example, tmp_path, monkeypatch):
    assert "assert" in example
    monkeypatch.chdir(tmp_path)
    exec(example, {})


@pytest.mark.parametrize("module", ["_arrays", "_network", "_rotation", "csgraph", "testing"])
def test_docstrings(module):
    # By name, since the classes say that they are the package's.
    namespace = vars(importlib.import_module(f"clkit.{module}"))
    texts = [item.__doc__ or "" for name, item in namespace.items() if callable(item) and not name.startswith("_")]
    parser, runner = doctest.DocTestParser(), doctest.DocTestRunner()
    examples = "\n\n".join(text for text in texts if ">>>" in text and "numpy" not in text.split(">>>")[1])
    failed, attempted = runner.run(parser.get_doctest(examples, dict(namespace), module, None, 0))
    assert attempted and not failed


def test_the_zarr_example(tmp_path):
    graph, store = tmp_path / "path.csv", tmp_path / "table.zarr"
    graph.write_text("a,b,cost\n" + "".join(f"{node},{node + 1},0.5\n" for node in range(299)))
    subprocess.run([sys.executable, ROOT / "python/examples/table_to_zarr.py", graph, store], check=True, timeout=300)
    steps = np.arange(300) - np.arange(300)[:, None]
    assert np.array_equal(zarr.open_array(store)[:], np.where(steps < 0, np.inf, steps / 2))
