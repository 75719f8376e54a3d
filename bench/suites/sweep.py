"""Odd layouts and methods against NumPy, which none of them should be slower than."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf

from ..elementwise import RECORDS, Inputs, Shape, has_loop, operands
from ..inputs import sample
from ..row import OURS, Function, Row, Side

Axis = int | tuple[int, ...] | None

SHAPES = [
    (100_003, 3),
    (20_000, 20),
    (601, 599),
    (20, 20_000),
    (3, 100_003),
    (50, 20),
    (40, 99, 60),
]

VIEWS: dict[str, Function] = {
    "C": lambda x: x,
    "transposed": lambda x: x.T,
    "halved": lambda x: x[..., ::2],
    "mirrored": lambda x: x[..., ::-1],
    "flipped": lambda x: x[::-1],
}

# The operator, the method, its keyword, and the dtypes.
ALONG_AXES = [
    ("add", "reduce", "", "float16 float32 float64 bool uint8 int64"),
    ("add", "reduce", "out", "float32 int64"),
    ("add", "reduce", "dtype", "float32 uint8"),
    ("add", "reduce", "where", "float64"),
    ("multiply", "reduce", "", "float64"),
    ("maximum", "reduce", "", "float32 uint8 int64"),
    ("logical_or", "reduce", "", "bool"),
    ("logical_and", "reduce", "", "float32"),
    ("add", "accumulate", "", "float32 uint8 int64"),
    ("add", "accumulate", "out", "float64"),
    ("maximum", "accumulate", "", "float64"),
    ("add", "reduceat", "", "float32 float64 int64"),
    ("maximum", "reduceat", "", "uint8"),
]
SEGMENT = 10

ELEMENTWISE = [("add", "float32 uint8 int64"), ("greater", "float64"), ("logical_and", "bool")]

CHAIN = 20_003
SLOTS = (10, 1000, 100_003)


def rows() -> Iterator[Row]:
    for shape, view in product(SHAPES, VIEWS):
        yield from _axis_rows(shape, view)
        yield from _elementwise_rows(shape, view)
    yield from _rows_of_every_operator()
    yield from _at_rows()
    yield from _program_rows()


def _row(name: str, dtype: str, shape: Shape, layout: str, use: Function, inputs: Inputs) -> Row:
    """`use` takes the ufunc, then the inputs."""

    def build(library: ModuleType, *arrays: Any) -> Side:
        return Side(use, (library.spelling(name), *arrays))

    def reference(*arrays: Any) -> Any:
        return np.copy(use(getattr(np, name), *arrays))

    size = "x".join(map(str, shape))
    return Row(name, dtype, size, layout, inputs, dict.fromkeys((OURS, "numpy"), build), reference)


def _values(name: str, dtype: str, shape: Shape, view: str = "C", seed: int = 0) -> Any:
    """They neither cancel in a sum nor overflow."""
    bounds = (0.999, 1.001) if name == "multiply" else (0.01, 0.1) if "float" in dtype else (1, 99)
    return VIEWS[view](sample(shape, dtype, bounds, seed))


def _axis_rows(shape: Shape, view: str) -> Iterator[Row]:
    for name, method, keyword, dtypes in ALONG_AXES:
        axes: list[Axis] = [*range(len(shape))]
        if method == "reduce" and not keyword:
            axes += [None, (0, 2)][: len(shape) - 1]
        for dtype, axis in product(dtypes.split(), axes):
            layout = f"{view} {method} axis={axis} {keyword and keyword + '='}".strip()
            inputs = partial(_axis_inputs, name, method, keyword, dtype, shape, view, axis)
            row = _row(name, dtype, shape, layout, partial(_call_method, method), inputs)
            if (name, method) == ("add", "reduce") and dtype in ("float16", "float32", "float64"):
                row = replace(row, reference=_exact_sum)
            yield row


def _axis_inputs(
    name: str, method: str, keyword: str, dtype: str, shape: Shape, view: str, axis: Any
) -> tuple[Any, ...]:
    x = _values(name, dtype, shape, view)
    options = {"axis": axis}
    if method == "reduceat":
        options["indices"] = np.arange(0, x.shape[axis], SEGMENT)
    if keyword == "out":
        options["out"] = getattr(np.add, method)(x, axis)
    elif keyword == "dtype":
        options["dtype"] = np.float64
    elif keyword == "where":
        options["where"] = _values(name, "bool", shape, view)
    return x, options


def _call_method(method: str, ufunc: np.ufunc, x: Any, options: dict[str, Any]) -> Any:
    return getattr(ufunc, method)(x, **options)


def _exact_sum(x: Any, options: dict[str, Any]) -> Any:
    """NumPy's own drifts down columns."""
    return np.add.reduce(x, options["axis"], np.longdouble, where=options.get("where", True))


def _elementwise_rows(shape: Shape, view: str) -> Iterator[Row]:
    def inputs(name: str, dtype: str, out: bool) -> tuple[Any, ...]:
        x1, x2 = (_values(name, dtype, shape, view, seed) for seed in range(2))
        result = np.empty(shape, bool if name == "greater" else dtype)
        return x1, x2, VIEWS[view](result) if out else None

    for (name, dtypes), out in product(ELEMENTWISE, (False, True)):
        for dtype in dtypes.split():
            layout = f"{view} call out=" if out else f"{view} call"
            yield _row(name, dtype, shape, layout, _call, partial(inputs, name, dtype, out))


def _call(ufunc: np.ufunc, x1: Any, x2: Any, out: Any) -> Any:
    return ufunc(x1, x2, out=out)


def _rows_of_every_operator() -> Iterator[Row]:
    """Each step waits for the last in `accumulate`, and may do so in `at`."""

    def chain(name: str, dtype: str) -> tuple[Any, ...]:
        return operands(RECORDS[name], dtype, (CHAIN,))[1], {}

    def updates(name: str, dtype: str) -> tuple[Any, ...]:
        start, *values = operands(RECORDS[name], dtype, (CHAIN,))
        return start, np.random.default_rng(0).permutation(CHAIN), *values

    for (name, record), dtype in product(RECORDS.items(), ("float32", "float64", "int64")):
        twin = record.numpy_twin
        if twin is None or record.predicate or not has_loop(record, dtype):
            continue
        yield _row(name, dtype, (CHAIN,), "at", _at, partial(updates, name, dtype))
        if twin.nin == 2:
            use = partial(_call_method, "accumulate")
            row = _row(name, dtype, (CHAIN,), "accumulate", use, partial(chain, name, dtype))
            # A chain hands each rounding error on.
            yield replace(row, tolerance=row.tolerance * math.sqrt(CHAIN))


def _at_rows() -> Iterator[Row]:
    def inputs(name: str, dtype: str, slots: int, kind: str) -> tuple[Any, ...]:
        row = (4,) if kind == "rows" else ()
        start = _values(name, dtype, (slots, *row), "halved" if kind == "halved" else "C")
        indices = sample((CHAIN,), "int64", (0, len(start) - 1))
        values = _values(name, dtype, (CHAIN, *row), seed=1)
        last = () if name == "sin" else (values[0] if kind == "scalar" else values,)
        return start, indices, *last

    cases = [("add", "float32 uint8 int64"), ("maximum", "float64"), ("sin", "float64")]
    for (name, dtypes), slots in product(cases, SLOTS):
        kinds = ["vector", "halved", "rows"] + ["scalar"] * (name != "sin")
        for dtype, kind in product(dtypes.split(), kinds):
            make = partial(inputs, name, dtype, slots, kind)
            row = _row(name, dtype, (slots,), f"at {kind}", _at, make)
            yield replace(row, tolerance=row.tolerance * math.sqrt(CHAIN / slots + 1))


def _at(ufunc: np.ufunc, start: Any, *arguments: Any) -> Any:
    spread = start.strides[-1] // start.itemsize
    slots = start.copy() if spread == 1 else start.repeat(spread)[::spread]
    ufunc.at(slots, *arguments)
    return slots


def _program_rows() -> Iterator[Row]:
    """Calls that only `accelerate` or `fuse` brings to this package."""

    def accelerated(function: Function, _: ModuleType, *arrays: Any) -> Side:
        return Side(function, arrays, surroundings=uf.accelerate)

    def fused(function: Function, _: ModuleType, *arrays: Any) -> Side:
        return Side(uf.fuse(function), arrays)

    def plain(function: Function, library: ModuleType, *arrays: Any) -> Side:
        return Side(function, arrays)

    def inputs(dtype: str, shape: Shape, scale: int) -> tuple[Any, ...]:
        return (_values("add", dtype, shape) * scale,)

    table, images = (20_000, 20), (30, 64, 64, 3)
    backwards = np.arange(CHAIN)[::-1]
    cases: list[tuple[str, str, Shape, int, Function, Function]] = [
        ("X[:, ::2].sum(0)", "float64", table, 1, accelerated, lambda x: x[:, ::2].sum(0)),
        ("X[:, ::-1].sum(0)", "float64", table, 1, accelerated, lambda x: x[:, ::-1].sum(0)),
        ("X.sum(0, float)", "float32", table, 1, accelerated, lambda x: x.sum(0, float)),
        ("X.cumsum(1)", "float64", table, 1, accelerated, lambda x: x.cumsum(1)),
        ("X[..., 0].mean(1)", "float32", images, 1, accelerated, lambda x: x[..., 0].mean(1)),
        ("X[..., 0].mean(1)", "uint8", images, 1, accelerated, lambda x: x[..., 0].mean(1)),
        ("exp.at", "float64", (CHAIN,), 1, accelerated, lambda x: _at(np.exp, x, backwards)),
        ("fused x * 0.5 + 1", "int64", table, 1, fused, lambda x: x * 0.5 + 1),
        ("fused x * 0.5 + 1, huge x", "int64", table, 2**55, fused, lambda x: x * 0.5 + 1),
    ]
    for layout, dtype, shape, scale, ours, function in cases:
        sides = {OURS: partial(ours, function), "numpy": partial(plain, function)}
        size = "x".join(map(str, shape))
        make = partial(inputs, dtype, shape, scale)
        yield Row("program", dtype, size, layout, make, sides, function, tolerance=256)
