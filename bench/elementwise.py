"""Rows for an elementwise operator of the table, and for its gradients."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial, reduce
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf
from ufuncs._operators import OPERATORS
from ufuncs._operators.record import Operator

from . import libraries
from .check import as_tuple, spots
from .inputs import SIZES, sample
from .row import OURS, Row, Side

Inputs = Callable[[], tuple[Any, ...]]
Shape = tuple[int, ...]

RECORDS = {
    name: record for name, record in OPERATORS.items() if getattr(uf, name).signature is None
}
FLOATS = ("float32", "float64")
NUMPY_ALIKE = (OURS, "numpy", "scipy")
EVERYONE = (*NUMPY_ALIKE, "torch", "jax")


def has_loop(record: Operator, dtype: str) -> bool:
    return np.dtype(dtype).char in record.dtypes


def headline_cases() -> Iterator[tuple[Operator, str, str, Inputs]]:
    """Every operator, dtype and size, ordered so that neighbours share their inputs."""
    for size, count in SIZES.items():
        for floats, integers in zip(FLOATS, ("int32", "int64"), strict=True):
            for record in RECORDS.values():
                dtype = floats if has_loop(record, floats) else integers
                if has_loop(record, dtype):
                    yield record, dtype, size, partial(operands, record, dtype, (count,))


def thinned_cases(dtypes: Sequence[str], names: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Each size, dtype and name. A row of 16M takes seconds, so there the dtypes take turns."""
    for size in SIZES:
        for turn, dtype in enumerate(dtypes):
            for name in names[turn :: len(dtypes)] if size == "16M" else names:
                yield size, dtype, name


def operands(record: Operator, dtype: str, *shapes: Shape) -> tuple[Any, ...]:
    """Everyday values for each operand. The last shape serves the remaining operands too.

    One of shape () is a Python scalar. So is an integer setting such as `decimals` or the order
    of `polygamma`, for which PyTorch takes no array.
    """
    values: list[Any] = []
    for position, (name, (low, high)) in enumerate(
        zip(record.operands, record.ranges, strict=True)
    ):
        shape = shapes[min(position, len(shapes) - 1)]
        own_dtype = np.dtype(record.fixed.get(name, dtype))
        if name == "n" or (name in record.fixed and own_dtype.kind == "i"):
            values.append(round((low + high) / 2))
            continue
        if record.name == "power" and own_dtype.kind == "i":
            low = max(low, 0)  # Integers have no negative powers.
        array = sample(shape, own_dtype.name, (low, high), position)
        values.append(array if shape else array.item())
    return tuple(values)


def scored_operands(record: Operator) -> tuple[int, ...]:
    """The positions of the operands whose gradient takes any arithmetic."""
    kernels = enumerate(record.gradient_operators)
    return tuple(i for i, kernel in kernels if kernel and kernel.constant_slope is None)


def forward_row(
    record: Operator,
    dtype: str,
    size: str,
    layout: str,
    inputs: Inputs,
    among: Iterable[str] = EVERYONE,
) -> Row:
    def build(library: ModuleType, *values: Any) -> Side:
        side: Side = library.forward(library.spelling(record.name), *values)
        return side

    def reference(*values: Any) -> Any:
        # An exact operator is defined by NumPy's roundings, except that fma has one fewer.
        widen = any(record.ulp) or record.name == "fma" or "complex" in dtype
        library, points = _reference_points(record, values, widen)
        result = library.spelling(record.name)(*points)
        if record.numpy_twin:
            return result
        if record.name == "betaln":  # SciPy's cancels between two huge operands
            return np.ma.array(result, mask=np.minimum(*points) > 1e6)
        # A stand-in formula has no limits: x * sigmoid(x) is NaN at -inf.
        given_nan = reduce(np.logical_or, map(np.isnan, points))
        return np.ma.array(result, mask=np.isnan(result) & ~given_nan)

    sides = dict.fromkeys(among, build)
    return Row(record.name, dtype, size, layout, inputs, sides, reference, streams=True)


def gradient_row(
    record: Operator,
    dtype: str,
    size: str,
    layout: str,
    inputs: Inputs,
    wrt: tuple[int, ...],
    among: Iterable[str] = EVERYONE,
) -> Row:
    """The value, and the gradients of the operands at `wrt`, which have the result's shape."""

    def with_g() -> tuple[Any, ...]:
        values = inputs()
        return sample(values[wrt[0]].shape, dtype, seed=len(record.operands)), *values

    def build(library: ModuleType, *values: Any) -> Side:
        side: Side = library.gradient(record.name, wrt, *values)
        return side

    def reference(*values: Any) -> Any:
        library, points = _reference_points(record, values, widen=True)
        side = build(library, *points)
        return as_tuple(side.function(*side.arguments))

    sides = dict.fromkeys(among, build)
    return Row(record.name, dtype, size, layout, with_g, sides, reference, streams=True)


def _reference_points(
    record: Operator, values: Sequence[Any], widen: bool
) -> tuple[ModuleType, list[Any]]:
    """The library that gives the reference, and the operands at the spots that are checked."""
    library = libraries.load("numpy")
    widest: type = np.longdouble
    if not library.spells(record.name):
        library, widest = libraries.load("scipy"), np.float64
    shape = np.broadcast_shapes(*map(np.shape, values))

    def at_spots(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        points = spots(np.broadcast_to(value, shape))
        is_widened = widen and points.dtype.kind in "fc"
        return points.astype(np.promote_types(points.dtype, widest)) if is_widened else points

    return library, [at_spots(value) for value in values]
