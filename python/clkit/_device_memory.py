"""The buffers of `DeviceArray`s.

A dropped buffer is freed only once the work that uses it is done, and a loop can enqueue far ahead of the device. So a
few small ones are used again, which a queue that works in order makes safe. For the rest, a new buffer waits for the
queue if much has been dropped since the last such wait.
"""

from collections import Counter

from ._native import DeviceBuffer

_LARGEST_SPARE = 32 << 20
_MOST_SPARES = 4
_HARMLESS_BYTES = 8 << 20

_spares: dict[tuple[str, int], DeviceBuffer] = {}
_dropped_bytes: Counter[str] = Counter()


def take(device: str, size: int) -> DeviceBuffer:
    spare = _spares.pop((device, size), None)
    if spare is not None:
        return spare
    buffer = DeviceBuffer(size, device)
    if _dropped_bytes[device] > max(size, _HARMLESS_BYTES):
        _dropped_bytes[device] = 0
        buffer.wait()
    return buffer


def give_back(device: str, size: int, buffer: DeviceBuffer) -> None:
    if size > _LARGEST_SPARE or (device, size) in _spares:
        _dropped_bytes[device] += size
        return
    if len(_spares) >= _MOST_SPARES:
        _dropped_bytes[device] += sum(size for _, size in list(_spares))
        _spares.clear()
    _spares[device, size] = buffer
