"""A broadcast column is spread over short rows, and is a scalar for each longer one."""

import itertools

import numpy as np
import pytest

import ufuncs as uf

from ..support.compare import assert_same, case, flags_of


@pytest.mark.parametrize("char", "Befd")
@pytest.mark.parametrize("name", ["subtract", "greater", "fmod"])
def test_rows_of_any_length(name, char):
    rng = np.random.default_rng(0)
    for length, order in itertools.product([3, 17, 33, 79, 128, 161, 256, 641, 4099], (1, -1)):
        x = rng.integers(1, 100, (70_000 // length, length)).astype(char)
        column = rng.integers(1, 100, (len(x), 1)).astype(char)
        with case(length, order):
            want = getattr(np, name)(*(x, column)[::order])
            assert_same(getattr(uf, name)(*(x, column)[::order]), want)
            getattr(uf, name)(*(x, column)[::order], out=x)
            assert_same(x, want.astype(char))


@pytest.mark.parametrize("place", [0, 60, 130])
def test_an_unusual_element_anywhere_in_a_row(place):
    x, column = np.full((600, 131), 5.0), np.arange(1.0, 601)[:, None]
    x[317, place] = 0
    with np.errstate(invalid="ignore"):
        assert_same(uf.fmod(column, x), np.fmod(column, x))
    assert flags_of(uf.fmod, column, x) == {"invalid value"}
