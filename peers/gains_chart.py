#!/usr/bin/env python3
"""Draws the README's chart from the tables of docs/performance.md. It needs matplotlib."""

from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt

DOCS = Path(__file__).parents[1] / "docs"
CHART = DOCS / "pictures/gains.svg"


class Bar(NamedTuple):
    """A job, and the first cell and the column that find its ratio."""

    job: str
    peer: str
    row: str
    column: str


BARS = {
    "Two CPU cores (SciPy and igraph use one)": [
        Bar("New York's streets: 10,000 x 10,000 distances", "SciPy", "new-york, 10,000 x 10,000", "SciPy"),
        Bar("Bremen's streets: betweenness", "igraph", "bremen, betweenness", "igraph"),
        Bar("New York's streets: 200 x 200 distances", "SciPy", "new-york, 200 x 200", "SciPy"),
        Bar("New York's streets: one origin", "SciPy", "new-york, 1 x all", "SciPy"),
        Bar("Rotating 100,000 rows of 768", "fht-cpu", "100,000 x 768", "Ratio"),
    ],
    "NVIDIA H100": [
        Bar("Rotating 2048 rows of 11008 in PyTorch", "best CUDA peer", "11008", "2048 rows"),
        Bar("Rotating 32 rows of 4096 in PyTorch", "best CUDA peer", "4096", "32 rows"),
    ],
}


def ratio_of(bar: Bar) -> str:
    """The ratio, such as "42x", that ends this bar's cell."""
    found = []
    for paragraph in (DOCS / "performance.md").read_text("utf-8").split("\n\n"):
        header, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in paragraph.splitlines())
        if bar.column in header:
            found += [row[header.index(bar.column)] for row in rows if row[0] == bar.row]
    if len(found) != 1:
        raise LookupError(f"the page has {len(found)} cells for {bar}")
    return found[0].split()[-1]


def label_of(bar: Bar) -> str:
    return f"{ratio_of(bar)} {bar.peer}"


def draw() -> None:
    # Text stays text, and the same figures give the same file.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "clkit", "font.family": "sans-serif"})
    figure, axes = plt.subplots(figsize=(9, 1.2 + 0.3 * sum(map(len, BARS.values()))), layout="constrained")
    for machine, bars in BARS.items():
        lengths = [float(ratio_of(bar).removesuffix("x")) - 1 for bar in bars]
        drawn = axes.barh([bar.job for bar in bars], lengths, left=1, label=machine)
        axes.bar_label(drawn, [label_of(bar) for bar in bars], padding=4)
    axes.set(xscale="log", xlim=(1, 10_000), xlabel="Times as fast as the library beside the bar (log scale)")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="center right", frameon=False)
    figure.savefig(CHART, metadata={"Date": None})


if __name__ == "__main__":
    draw()
