"""OpenCL devices."""

from __future__ import annotations

import operator
from dataclasses import dataclass
from typing import TypeAlias

from . import _native


@dataclass(frozen=True, kw_only=True)
class Device:
    """An OpenCL device.

    Attributes:
        index: Its place in `devices()`.
        name: What its driver calls it.
        kind: "gpu", "cpu" or "other".
        platform: The driver's name.
        memory: Its memory in bytes.
        report: All that the driver says of it, as text.
    """

    __module__ = "clkit"

    index: int
    name: str
    kind: str
    platform: str
    memory: int
    report: str

    def __repr__(self) -> str:
        return f"<clkit.Device {self.index}: {self.name} ({self.kind}, {self.platform})>"


DeviceLike: TypeAlias = Device | int | str | None


def devices() -> list[Device]:
    """The usable OpenCL devices. Without a driver the list is empty.

    Any `device=` argument takes one of these, its index, "gpu", "cpu", or part of a name. The default is the device
    that the variable CLKIT_DEVICE names in that way. If it names none, `fwht`, `add` and `transpose` use the host's own
    cores for arrays on the host, and `to_device` takes the best device. A device's first call on a new type or shape
    may compile a kernel.
    """
    return [Device(**fields) for fields in _native.devices()]


def selector(device: DeviceLike) -> str | None:
    if device is None or isinstance(device, str):
        return device
    return str(device.index if isinstance(device, Device) else operator.index(device))
