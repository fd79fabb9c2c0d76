"""Running a compiled call so that Ctrl-C works.

Python handles a signal only on its main thread, and only between instructions. So a call that may be long runs on a
thread of its own, while the caller's waits.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from ._native import Control

T = TypeVar("T")
Progress: TypeAlias = Callable[[float, float | None], object]

_SECONDS_BETWEEN_REPORTS = 0.1
# Some steps cannot be cancelled, such as a driver's compiler. After this long, the thread is left to end by itself.
_SECONDS_TO_STOP = 0.4


def run(
    call: Callable[[Control | None], T],
    *,
    is_quick: bool,
    progress: Progress | None = None,
    writes_to_users_array: bool = False,
) -> T:
    """Returns `call`'s result. It gets a `Control` if anything could cancel it.

    A call that writes to the user's array is always waited for, so that no write comes after the exception.
    """
    if progress is None and (is_quick or threading.current_thread() is not threading.main_thread()):
        return call(None)

    control, finished = Control(), threading.Event()
    outcome: dict[str, Any] = {}

    def work() -> None:
        try:
            outcome["result"] = call(control)
        except BaseException as error:
            outcome["error"] = error
        finally:
            finished.set()

    worker = threading.Thread(target=work, name="clkit", daemon=True)
    try:
        worker.start()
        while not finished.wait(_SECONDS_BETWEEN_REPORTS):
            if progress is not None:
                progress(*control.progress())
    except BaseException:
        control.cancel()
        if worker.is_alive():
            finished.wait(None if writes_to_users_array else _SECONDS_TO_STOP)
        raise
    worker.join()
    if "error" in outcome:
        raise outcome.pop("error")
    if progress is not None:
        progress(1.0, 0.0)
    result: T = outcome.pop("result")
    return result
