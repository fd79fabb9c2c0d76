"""The `progress` argument: a function of the caller's, or True for a bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import ParamSpec, TypeAlias, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

# It gets the share that is done, and the seconds that are left.
Report: TypeAlias = Callable[[float, float | None], object]
Progress: TypeAlias = Report | bool | None


def with_bar(question: Callable[P, T]) -> Callable[P, T]:
    """Turns `progress=True` into a function that draws a bar for as long as the question runs."""

    @wraps(question)
    def ask(*arguments: P.args, **keywords: P.kwargs) -> T:
        if keywords.get("progress") is not True:
            return question(*arguments, **keywords)
        with reporting(True, question.__name__) as keywords["progress"]:
            return question(*arguments, **keywords)

    return ask


def as_report(progress: Progress) -> Report | None:
    if progress is None or progress is False:
        return None
    if not callable(progress):
        raise TypeError(f"progress is True, False or a function, not {progress!r}")
    return progress


@contextmanager
def reporting(progress: Progress, title: str) -> Iterator[Report | None]:
    """The function to report to, if there is one."""
    if progress is not True:
        yield as_report(progress)
        return
    try:
        from tqdm.auto import tqdm
    except ImportError as error:
        raise ImportError("progress=True needs tqdm: pip install tqdm") from error

    # tqdm's own guess of the time left would not know that preparing and solving go at different rates.
    with tqdm(desc=title, total=1, bar_format="{l_bar}{bar}| {elapsed}{postfix}") as bar:

        def draw(done: float, seconds_left: float | None) -> None:
            bar.n = done
            bar.set_postfix_str(f"{tqdm.format_interval(seconds_left)} left" if seconds_left else "")

        yield draw
        draw(1, None)
