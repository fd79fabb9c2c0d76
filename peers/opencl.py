"""CLBlast, through its C interface and PyOpenCL, on the device that clkit uses. It is timed by the wall clock."""

import ctypes.util
from ctypes import byref, c_float, c_size_t, c_void_p
from functools import partial
from typing import Any

from cpu import random_floats
from timing import Case, Peer, wall_seconds

ROW_MAJOR = 101
TRANSPOSED = 112


def clblast(device_name: str, case: Case) -> float:
    import pyopencl as cl

    library_name = ctypes.util.find_library("clblast")
    if library_name is None:
        raise ImportError("no CLBlast library")
    library = ctypes.CDLL(library_name)
    devices = (device for platform in cl.get_platforms() for device in platform.get_devices())
    device = next((device for device in devices if device.name.strip() == device_name), None)
    if device is None:
        raise ImportError(f"PyOpenCL does not see {device_name}")
    queue = cl.CommandQueue(cl.Context([device]))
    values = random_floats(case.shape)
    buffers = [cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values) for _ in range(2)]
    x, y = (c_void_p(buffer.int_ptr) for buffer in buffers)
    zero, one, sizes = c_size_t(0), c_size_t(1), [c_size_t(size) for size in case.shape]

    routine: Any
    if case.id.startswith("add/"):
        # y += x moves the bytes of an addition.
        routine = partial(library.CLBlastSaxpy, *sizes, c_float(1), x, zero, one, y, zero, one)
    else:
        rows, columns = sizes
        arguments = (ROW_MAJOR, TRANSPOSED, rows, columns, c_float(1), x, zero, columns, y, zero, rows)
        routine = partial(library.CLBlastSomatcopy, *arguments)

    def run() -> None:
        if status := routine(byref(c_void_p(queue.int_ptr)), None):
            raise RuntimeError(f"CLBlast failed with status {status}")
        queue.finish()

    return wall_seconds(run)


def peer(device_name: str, cases: tuple[str, ...]) -> Peer:
    return Peer("CLBlast", cases, partial(clblast, device_name))
