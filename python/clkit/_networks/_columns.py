"""Lists, arrays and other libraries' columns as plain NumPy arrays and Python lists."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._query import is_cost_type

_LARGEST_INT64 = np.iinfo(np.int64).max
# Every whole number up to this has a float64.
LARGEST_EXACT_FLOAT = 2**53


def check_is_column(values: Any, what: str) -> None:
    """Text is refused, since a column's name would be taken letter by letter."""
    if isinstance(values, str | bytes | Mapping) or np.isscalar(values) or values is None:
        shown = "a mapping" if isinstance(values, Mapping) else repr(values)
        raise TypeError(f"{what} must be a list or a column of values, not {shown}")


def names(values: Any, what: str) -> list[Any]:
    """One column of any hashable objects. A mapping gives its keys."""
    if not isinstance(values, Mapping):
        check_is_column(values, what)
    if getattr(values, "ndim", 1) != 1:
        raise ValueError(f"{what} must be one column of names, not of shape {values.shape}")
    return plain_values(values)


def integers(values: Any) -> NDArray[np.int64] | None:
    """A range, or a column of an integer type with no gap, as an array. None for anything else."""
    if isinstance(values, range):
        fits = max(abs(values.start), abs(values.stop)) < _LARGEST_INT64
        return np.arange(values.start, values.stop, values.step, dtype=np.int64) if fits else None
    if not hasattr(values, "__array__") or _has_masked_values(values):
        return None
    array = np.asarray(values)
    if array.ndim != 1 or array.dtype.kind not in "iu":
        return None
    fits = array.dtype != np.uint64 or int(array.max(initial=0)) <= _LARGEST_INT64
    return array.astype(np.int64, copy=False) if fits else None


def plain_values(values: Any) -> list[Any]:
    """A column as a list of Python's own objects, not NumPy's."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "mM":
        # `tolist` would turn nanoseconds into bare integers.
        return list(values)
    for method in ("tolist", "to_list", "to_pylist"):
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def array(values: Any, what: str) -> NDArray[Any]:
    """One column or several, in the type that they have."""
    check_is_column(values, what)
    if _has_masked_values(values):
        raise ValueError(f"{what} is masked in row {np.argwhere(values.mask)[0, 0]}; fill it in or leave it out")
    if hasattr(values, "__array__"):
        return np.asarray(values)
    listed = list(values)
    found = np.asarray(listed)
    if found.dtype.kind == "f" and (abs(found[np.isfinite(found)]) >= LARGEST_EXACT_FLOAT).any():
        # One infinity has made floats of them all, which may have rounded integers.
        return np.array(listed, object)
    return found


def several(values: Any, what: str) -> tuple[tuple[Hashable, ...] | None, list[NDArray[Any]]]:
    """The names and the columns of a data frame, a mapping or a matrix. One bare column has no names."""
    if isinstance(values, Mapping) or hasattr(values, "columns"):
        labels = tuple(values if isinstance(values, Mapping) else values.columns)
        return labels, [array(values[label], f"{what}[{label!r}]") for label in labels]
    found = array(values, what)
    return (tuple(range(found.shape[1])), list(found.T)) if found.ndim == 2 else (None, [found])


def no_edge(dtype: np.dtype[Any]) -> Any:
    """The cost that closes an edge."""
    return dtype.type(np.iinfo(dtype).max if dtype.kind in "iu" else np.inf)


def costs(values: NDArray[Any], what: str = "costs") -> NDArray[Any]:
    """Real numbers in int64, float32 or float64. In a narrower integer type, the largest value stays a cost."""
    kind = values.dtype.kind
    if kind == "O":
        return _from_objects(values, what)
    if values.dtype == np.uint64 and values.max(initial=0) > _LARGEST_INT64:
        raise OverflowError(f"the cost {values.max()} is outside the range of int64")
    if kind in "biu":
        return values.astype(np.int64, copy=False)
    if not np.can_cast(values.dtype, np.float64, "same_kind"):
        raise TypeError(f"{what} must be real numbers, not {values.dtype}")
    native = values.dtype.newbyteorder("=")
    return values.astype(native if is_cost_type(native) else np.float64, copy=False)


def floats(values: NDArray[Any], what: str) -> NDArray[np.float64]:
    return costs(values, what).astype(np.float64, copy=False)


def plain(values: NDArray[Any]) -> NDArray[Any]:
    """As Rust reads an array. One that came in a message can start at any byte."""
    flags = values.flags
    return values if flags.c_contiguous and flags.aligned else values.copy()


def _has_masked_values(values: Any) -> bool:
    return isinstance(values, np.ndarray) and bool(np.any(getattr(values, "mask", False)))


def _from_objects(values: NDArray[Any], what: str) -> NDArray[Any]:
    for index, value in np.ndenumerate(values):
        if isinstance(value, str | bytes):
            raise TypeError(f"{what} must be real numbers, and row {index[0]} has the text {value!r}")
        if not hasattr(value, "__float__"):
            raise ValueError(f"{what} is missing, or is no real number, in row {index[0]}: {value!r}")
    are_integers = [isinstance(value, int | np.integer) for value in values.flat if value != np.inf]
    if not (are_integers and all(are_integers)):
        return values.astype(np.float64)
    whole = np.where(values == np.inf, _LARGEST_INT64, values)
    try:
        return whole.astype(np.int64)
    except OverflowError:
        raise OverflowError(f"the cost {max(whole.flat, key=abs)} is outside the range of int64") from None
