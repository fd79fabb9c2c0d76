"""What every installation must have. `cargo xtask package-check` runs this file, without pytest, on each kind."""

import importlib.metadata
import importlib.resources

import clkit


def test_it_computes():
    assert clkit.Network.from_edges(["a", "b"], ["b", "c"], [1, 2]).table(["a"], ["c"]).item() == 3
    clkit.testing.assert_close(clkit.fwht([1.0, 2.0]), [3, -1])


def test_it_has_its_metadata_and_types():
    assert "clkit" in importlib.metadata.entry_points(group="networkx.backends").names
    assert all(importlib.resources.files(clkit).joinpath(name).is_file() for name in ("py.typed", "_native.pyi"))


if __name__ == "__main__":
    test_it_computes()
    test_it_has_its_metadata_and_types()
    # Only a real build has this tag.
    assert "-abi3-" in importlib.metadata.distribution("clkit").read_text("WHEEL")
