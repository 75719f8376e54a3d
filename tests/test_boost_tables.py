"""Boost's tables of special functions, as SciPy ships them."""

from importlib.resources import files

import numpy as np
import pytest

from .support.compare import assert_same
from .support.table import bound, named, ufunc_of

ERF_TABLES = ["erf_small_data", "erf_data", "erf_large_data"]


def table(name):
    with np.load(files("scipy") / "special/tests/data/boost.npz") as tables:
        return tables[f"{name}_ipp-{name}"]


def assert_listed(operator, x, want):
    (op,) = named(operator)
    assert_same(ufunc_of(op)(x), want.astype(x.dtype), [x], bound(op, x.dtype))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("name", "operators"),
    [*((name, ["erf", "erfc"]) for name in ERF_TABLES), ("log1p_expm1_data", ["log1p", "expm1"])],
)
def test_table(name, operators, dtype):
    """The first column holds float32 numbers, and the others a function of them each."""
    x, *columns = table(name).T
    for operator, want in zip(operators, columns, strict=True):
        assert_listed(operator, x.astype(dtype), want)


def test_cbrt_table():
    """This one lists cubes, which only float64 holds closely enough."""
    roots, cubes = table("cbrt_data").T
    assert_listed("cbrt", cubes, roots)
