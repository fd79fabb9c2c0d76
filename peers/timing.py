"""What a peer is, and how it is timed."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

MOST_RUNS = 15
FEWEST_RUNS = 3
BUDGET_SECONDS = 1.0


@dataclass(frozen=True)
class Case:
    """A case id of clkit's, such as transpose/f32/8000x8000."""

    id: str

    @property
    def element(self) -> str:
        return self.id.split("/")[1]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(int(size) for size in self.id.split("/")[2].split("x"))


@dataclass(frozen=True)
class Peer:
    """`seconds` raises ImportError where the peer is not installed."""

    name: str
    cases: tuple[str, ...]
    seconds: Callable[[Case], float]


def median_of(run: Callable[[], float]) -> float:
    """The median of the times that `run` returns, after one run to warm up: the method of `clkit bench`."""
    run()
    times: list[float] = []
    while len(times) < FEWEST_RUNS or (len(times) < MOST_RUNS and sum(times) < BUDGET_SECONDS):
        times.append(run())
    return statistics.median(times)


def wall_seconds(work: Callable[[], object], restore: Callable[[], object] = lambda: None) -> float:
    """The median wall time of `work`. `restore` runs before each, untimed."""

    def run() -> float:
        restore()
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return median_of(run)
