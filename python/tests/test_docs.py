"""The manual's examples, links and chart, python/examples and the docstrings. pytorch/ has the pages that need it."""

import doctest
import importlib
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
import zarr
from manual import ROOT, examples_in, follow

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_the_readme(readers_folder):
    _rotation, *others = examples_in("README.md")
    assert len(others) == 2
    for example in others:
        follow([example])


@pytest.mark.parametrize("page", ["guides/networks.md", "guides/kernels.md", "reference/arrays.md"])
def test_the_manual(page, readers_folder):
    follow(examples_in(f"docs/{page}"))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            assert not anchor or anchor in anchors_of(target), f"{page.name} links to {path}#{anchor}"


def test_the_chart_has_the_figures_of_the_performance_page():
    script = runpy.run_path(ROOT / "peers/gains_chart.py")
    labels = [script["label_of"](bar) for bars in script["BARS"].values() for bar in bars]
    assert re.findall(r">([\d.]+x [^<]+)</text>", script["CHART"].read_text("utf-8")) == labels


@pytest.mark.parametrize("module", ["_arrays", "_networks._network", "_rotation", "csgraph", "testing"])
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
