"""Shortest paths, Hadamard transforms and a kernel checker, on the CPU or any OpenCL device.

`Network` and `read_graph` answer questions about routes. `fwht`, `Rotation`, `add` and `transpose` work on arrays, and
`clkit.testing.assert_close` says why two differ. None needs an OpenCL driver, unless you name a device.

Calls release the GIL. Ctrl-C ends one within about a second, or once a driver's compiler, transfer or kernel is done.
Nothing touches your arrays afterwards, but `out` may be partly written. A forked child can use networks and the host's
arrays, but no device if its parent had started OpenCL.

Raises:
    ValueError, TypeError: An argument or a file is bad. The message names the cause.
    UnknownNodeError: There is no such node. It is a `KeyError`, an `IndexError` and a `ValueError`.
    NegativeCycleError: The graph has a negative cycle, whose `nodes` and `total` it holds. It is SciPy's own class
        where SciPy is installed.
    OverflowError: A result does not fit its type, as 2^53 + 1 from integer costs does not fit float64.
    MemoryError: The answer cannot fit. A table is refused before any work.
    DeviceError: There is no driver or no such device, or the driver failed. It is a `RuntimeError`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Betweenness",
    "Demand",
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
    from ._arrays import add, fwht, transpose
    from ._device_array import DeviceArray, to_device
    from ._devices import Device, devices
    from ._native import DeviceError
    from ._networks._answers import Betweenness, Edges, Nearest, Routes, Solution, Statistics, Within
    from ._networks._demand import Demand
    from ._networks._negative_cycle import NegativeCycleError
    from ._networks._network import Network
    from ._networks._nodes import UnknownNodeError
    from ._networks._reading import read_graph
    from ._rotation import Rotation

    __version__: str
else:
    # Each name is imported on first use, since every `import networkx` imports this file, to list its backends.
    _MODULES = {
        "_networks._answers": ["Betweenness", "Edges", "Nearest", "Routes", "Solution", "Statistics", "Within"],
        "_arrays": ["add", "fwht", "transpose"],
        "_networks._demand": ["Demand"],
        "_device_array": ["DeviceArray", "to_device"],
        "_devices": ["Device", "devices"],
        "_native": ["DeviceError", "__version__"],
        "_networks._negative_cycle": ["NegativeCycleError"],
        "_networks._network": ["Network"],
        "_networks._nodes": ["UnknownNodeError"],
        "_networks._reading": ["read_graph"],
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
