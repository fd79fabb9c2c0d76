#!/usr/bin/env python3
"""Prints the bytes a second of PyTorch's two products at each width, as JSON for the fwht_sweep example."""

import json

from kronecker import default_order
from nvidia_gpu import torch_two_products
from timing import Case

ELEMENTS = 1 << 28
WIDTHS = (*range(512, 32769, 512), 4864, 8960, 10944, 11008, 29568)


def rate(width: int) -> float:
    rows = ELEMENTS // width
    read_and_written = 2 * 2 * rows * width
    return read_and_written / torch_two_products(Case(f"fwht/bf16/{rows}x{width}"))


if __name__ == "__main__":
    print(json.dumps({width: rate(width) for width in WIDTHS if default_order(width)}))
