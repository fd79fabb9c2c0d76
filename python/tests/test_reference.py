"""The page that is built from the docstrings."""

import runpy
from pathlib import Path

import clkit
from clkit._networkx_info import FUNCTIONS

REFERENCE = runpy.run_path(str(Path(__file__).parents[1] / "reference.py"))


def test_the_page_is_up_to_date():
    assert REFERENCE["PAGE"].read_text("utf-8") == REFERENCE["page"](), "run: python python/reference.py"


def test_it_has_every_public_name():
    page = REFERENCE["page"]()
    for name in [*dir(clkit), *dir(clkit.csgraph), *dir(clkit.testing)]:
        assert name == "__version__" or any(form in page for form in (f"### {name}\n", f"`{name}`", f"clkit.{name}\n"))
    for name in (name for name in dir(clkit.Network) if not name.startswith("_")):
        assert f"`.{name}" in page or f"- `{name}`" in page
    assert all(f"`{name.removesuffix('_subset')}`" in page for name in FUNCTIONS)
