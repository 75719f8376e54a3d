"""An operator and a fused formula against NumPy, on the arrays of pandas, xarray and Dask."""

from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

import ufuncs as uf

from ..check import spots
from ..inputs import SIZES, sample
from ..row import OURS, Function, Row, Side

DTYPE = "float64"
COLUMNS = 4
CHUNK = 1_000_000

CONTAINERS: dict[str, Function] = {
    "pandas Series": lambda x: import_module("pandas").Series(x, copy=False),
    "pandas DataFrame": lambda x: import_module("pandas").DataFrame(x.reshape(-1, COLUMNS)),
    "xarray": lambda x: import_module("xarray").DataArray(x, dims="t"),
    "Dask": lambda x: import_module("dask.array").from_array(x, CHUNK),
}


def bump(x: Any, mu: Any) -> Any:
    return np.exp(-((x - mu) ** 2) / 2) * np.tanh(x)


@cache
def _fused_bump() -> np.ufunc:
    return uf.fuse(bump)


def rows() -> Iterator[Row]:
    for size in ("16", "1M", "16M"):
        for layout in CONTAINERS:
            yield _row("tanh", size, layout, lambda: uf.tanh, np.tanh)
            yield _row("bump", size, layout, _fused_bump, bump, 0.5)


def _row(
    name: str, size: str, layout: str, ours: Function, numpys: Function, *scalars: float
) -> Row:
    def build(function: Function, library: ModuleType, x: Any) -> Side:
        side: Side = library.forward(
            partial(_computed, function) if layout == "Dask" else function,
            CONTAINERS[layout](x),
            *scalars,
        )
        return side

    sides: dict[str, Function] = {
        OURS: lambda library, x: build(ours(), library, x),
        "numpy": partial(build, numpys),
    }
    count = SIZES[size] // COLUMNS * COLUMNS
    return Row(
        name,
        DTYPE,
        size,
        layout,
        inputs=lambda: (sample((count,), DTYPE, (-3.0, 3.0)),),
        sides=sides,
        reference=lambda x: numpys(spots(x), *scalars),
    )


def _computed(function: Function, *operands: Any) -> Any:
    return function(*operands).compute()
