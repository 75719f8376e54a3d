"""A broadcast column is spread over short rows, and is a scalar for each longer one."""

import itertools

import numpy as np
import pytest

import ufuncs as uf

from ..support.compare import assert_same, case


@pytest.mark.parametrize("char", "Befd")
@pytest.mark.parametrize("name", ["subtract", "greater", "fmod"])
def test_rows_of_any_length(name, char):
    rng = np.random.default_rng(0)
    for length, order in itertools.product([3, 17, 33, 79, 161, 256, 641, 4099], (1, -1)):
        x = rng.integers(1, 100, (70_000 // length, length)).astype(char)
        column = rng.integers(1, 100, (len(x), 1)).astype(char)
        with case(length, order):
            want = getattr(np, name)(*(x, column)[::order])
            assert_same(getattr(uf, name)(*(x, column)[::order]), want)
            getattr(uf, name)(*(x, column)[::order], out=x)
            assert_same(x, want.astype(char))
