"""A vector of nothing but special values takes a short cut, to the same results and errors."""

import itertools

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import assert_same, case, recorded_flags

pytestmark = [pytest.mark.per_tier, pytest.mark.parametrize("char", "fd")]

SIZES = [0, 1e-30, 0.5, 1, 1.0005, 2, 2.5, 3, 88.9, 89.1, 709.9, 710.1, 1e30, np.inf]
VALUES = [*SIZES, *(-float(size) for size in SIZES), np.nan]
ORDINARY = 1.25


def with_flags(function, *operands):
    with recorded_flags("call") as flags:
        return function(*operands), flags


@pytest.mark.parametrize(
    "name", ["arccosh", "arcsinh", "expm1", "floor_divide", "logaddexp", "logaddexp2", "power"]
)
def test_alone_and_among_ordinary_values(name, char):
    ufunc = getattr(uf, name)
    for values in itertools.product(VALUES, repeat=ufunc.nin):
        alone, flags = with_flags(ufunc, *(np.full(64, value, char) for value in values))
        mixed = [np.tile(np.array([value, ORDINARY], char), 32) for value in values]
        among, same_flags = with_flags(ufunc, *mixed)
        with case(values):
            assert_same(alone[::2], among[::2])
            assert flags == same_flags


@pytest.mark.parametrize("name", ["logaddexp", "power"])
def test_a_step_of_accumulate_is_a_call(name, char):
    ufunc = getattr(uf, name)
    for values in itertools.product(VALUES, repeat=2):
        pair = np.array(values, char)
        got, flags = with_flags(ufunc.accumulate, pair)
        want, same_flags = with_flags(ufunc, pair[:1], pair[1:])
        with case(values):
            assert_same(got[1:], want)
            assert flags == same_flags
