"""Operands of different dtypes give what casting them first would give."""

import itertools
import operator

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._operators.dtypes import ALL

from .support.compare import assert_same, assert_same_outcome, case

LAYOUTS = {
    "short": lambda x, y: (x[:5], y[:5]),
    "long": lambda x, y: (x[1:], y[1:]),
    "scalar": lambda x, y: (x, y[7]),
    "scalars": lambda x, y: (x[3], y[7]),
    "strided": lambda x, y: (x[::-2], y[::2]),
    "outer": lambda x, y: (x[:150, None], y[:301]),
}


def sample(char):
    """Every bit is in play, so that a cast that rounds or extends wrongly shows."""
    rng = np.random.default_rng(ord(char))
    if char in "efd":
        return rng.normal(0, 100, 40_001).astype(char)
    return np.frombuffer(rng.bytes(40_001 * np.dtype(char).itemsize), char)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_pair_of_dtypes(layout):
    arrays = [sample(char) for char in ALL]
    for pair in itertools.product(arrays, repeat=2):
        x, y = LAYOUTS[layout](*pair)
        with case(x.dtype, y.dtype):
            assert_same(uf.multiply(x, y), np.multiply(x, y))
            assert_same(uf.less(x, y), np.less(x, y))


@pytest.mark.parametrize("char", ALL)
def test_python_numbers_in_place_and_where(char):
    x, mask = sample(char), sample("d") > 0
    for number in [True, 3, 0.5]:
        assert_same(uf.add(x, number), np.add(x, number))
        assert_same(uf.divide(number, x), np.divide(number, x))
    got, want = sample("d"), sample("d")
    assert_same(uf.add(got, x, out=got), np.add(want, x, out=want))
    assert_same(uf.add(x, got, out=got, where=mask), np.add(x, want, out=want, where=mask))


@pytest.mark.parametrize("name", ["add", "floor_divide", "bitwise_or", "left_shift"])
def test_long_long_beside_a_python_number(name):
    for char, number in itertools.product("qQ", [True, 3]):
        x = np.dtype(char).type(5)
        assert type(getattr(uf, name)(x, number)) is type(getattr(np, name)(x, number))


@pytest.mark.parametrize("name", ["add", "divide", "less", "logical_or", "left_shift"])
@pytest.mark.parametrize("wanted", ALL)
def test_dtype_keyword(name, wanted):
    arrays = [sample(char)[:700] for char in ALL]
    for x, y in itertools.product([*arrays, 3], [*arrays[::3], True, 3, 300, 0.1]):
        for dtype in [np.dtype(wanted), np.dtype(wanted).type]:
            with case(x, y, dtype):
                call = operator.methodcaller("__call__", x, y, dtype=dtype)
                assert_same_outcome(call, getattr(uf, name), getattr(np, name))


@pytest.mark.parametrize("wanted", ALL)
def test_dtype_keyword_with_a_lone_python_number(wanted):
    for number in [True, 2, -2, 300, 0.5]:
        with case(number):
            call = operator.methodcaller("__call__", number, dtype=np.dtype(wanted))
            assert_same_outcome(call, uf.square, np.square)


@pytest.mark.parametrize("char", ALL)
def test_other_byte_order(char):
    x = sample(char)
    swapped = x.astype(x.dtype.newbyteorder())
    for y in [x, swapped, swapped[5, ...], sample("f"), 2]:
        assert_same(uf.multiply(swapped, y), np.multiply(swapped, y))
