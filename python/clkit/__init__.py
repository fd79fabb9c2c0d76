"""Shortest paths, Hadamard transforms and a kernel checker, on the CPU or any OpenCL device.

- `Network` and `read_graph`: distance tables, routes and what is in reach. They need no OpenCL driver.
- `clkit.csgraph`: SciPy's shortest-path functions. networkx takes `backend="clkit"`.
- `fwht`, `Rotation`, `add` and `transpose`: on NumPy arrays and CPU tensors with no driver, and on `DeviceArray`s.
- `clkit.testing.assert_close`: says why two arrays differ. It needs no driver either.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Device",
    "DeviceArray",
    "DeviceError",
    "Edges",
    "Nearest",
    "NegativeCycleError",
    "Network",
    "Rotation",
    "Routes",
    "Solution",
    "Statistics",
    "UnknownNodeError",
    "Within",
    "add",
    "csgraph",
    "devices",
    "fwht",
    "read_graph",
    "testing",
    "to_device",
    "transpose",
]

if TYPE_CHECKING:
    from . import csgraph, testing
    from ._answers import Edges, Nearest, Routes, Solution, Statistics, Within
    from ._arrays import add, fwht, transpose
    from ._device_array import DeviceArray, to_device
    from ._devices import Device, devices
    from ._native import DeviceError
    from ._negative_cycle import NegativeCycleError
    from ._network import Network
    from ._nodes import UnknownNodeError
    from ._reading import read_graph
    from ._rotation import Rotation

    __version__: str
else:
    # Each name is imported on first use, since every `import networkx` imports this file, to list its backends.
    _MODULES = {
        "_answers": ["Edges", "Nearest", "Routes", "Solution", "Statistics", "Within"],
        "_arrays": ["add", "fwht", "transpose"],
        "_device_array": ["DeviceArray", "to_device"],
        "_devices": ["Device", "devices"],
        "_native": ["DeviceError", "__version__"],
        "_negative_cycle": ["NegativeCycleError"],
        "_network": ["Network"],
        "_nodes": ["UnknownNodeError"],
        "_reading": ["read_graph"],
        "_rotation": ["Rotation"],
    }

    def __getattr__(name: str) -> object:
        if name in ("csgraph", "testing"):
            return import_module(f".{name}", __name__)
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = value = getattr(import_module(f".{module}", __name__), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
