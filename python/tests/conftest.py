import os
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from manual import ROOT
from scipy import sparse


@pytest.fixture
def rng():
    return np.random.default_rng(15)


@pytest.fixture
def random_graph(rng):
    """Makes a sparse directed graph with fractional costs, in which some pairs have no route."""

    def make(nodes, degree=3):
        return sparse.random_array((nodes, nodes), density=degree / nodes, format="csr", rng=rng)

    return make


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """Works in a folder that has the manual's town, and takes the files that its examples write."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")


@pytest.fixture
def run_python(tmp_path):
    """Runs a script in a new interpreter, and returns what it prints."""

    def run(script, **variables):
        path = tmp_path / "script.py"
        path.write_text(textwrap.dedent(script))
        environment = {**os.environ, **variables}
        done = subprocess.run([sys.executable, path], env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
