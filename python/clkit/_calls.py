"""Running a compiled call so that Ctrl-C works.

Python handles a signal only on its main thread, and only between instructions. So a call that may be long runs on a
thread of its own, while the caller's waits.
"""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.1
# Some steps cannot be cancelled, such as a driver's compiler. After this long, the thread is left to end by itself.
_SECONDS_TO_STOP = 0.4


def run(call: Callable[[None], T], *, is_quick: bool, writes_to_users_array: bool = False) -> T:
    """Returns `call`'s result.

    A call that writes to the user's array is always waited for, so that no write comes after the exception.
    """
    if is_quick or threading.current_thread() is not threading.main_thread():
        return call(None)

    finished = threading.Event()
    outcome: dict[str, Any] = {}

    def work() -> None:
        try:
            outcome["result"] = call(None)
        except BaseException as error:
            outcome["error"] = error
        finally:
            finished.set()

    worker = threading.Thread(target=work, name="clkit", daemon=True)
    try:
        worker.start()
        while not finished.wait(_SECONDS_BETWEEN_REPORTS):
            pass
    except BaseException:
        if worker.is_alive():
            finished.wait(None if writes_to_users_array else _SECONDS_TO_STOP)
        raise
    worker.join()
    if "error" in outcome:
        raise outcome.pop("error")
    result: T = outcome.pop("result")
    return result
