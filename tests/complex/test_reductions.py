"""The ufunc methods, `take` and `trace` on complex arrays."""

import functools

import numpy as np
import pytest

import ufuncs as uf

from ..support.compare import case
from ..support.layouts import LAYOUTS
from .cases import assert_same_parts, each_dtype, everyday, joined

pytestmark = pytest.mark.everywhere


def whole(rng, shape, dtype):
    """Their sums are exact in any order."""
    return joined(*rng.integers(-9, 10, (2, *shape)), dtype)


@each_dtype
@pytest.mark.parametrize("shape", [(1,), (7,), (40_003,), (5, 13), (700, 3), (9, 150, 37)], ids=str)
def test_sums(shape, dtype):
    rng = np.random.default_rng(0)
    z, mask = whole(rng, shape, dtype), rng.random(shape) < 0.5
    for axis in (None, *range(z.ndim)):
        for keywords in {}, {"where": mask}, {"initial": 2 - 1j}, {"dtype": "D"}, {"dtype": "F"}:
            want = np.add.reduce(z, axis, **keywords)
            for layout in LAYOUTS if not keywords else LAYOUTS[:2]:
                with case(axis, *keywords, layout.__name__):
                    assert_same_parts(uf.add.reduce(layout(z), axis, **keywords), want)
        if axis is not None:
            starts = np.sort(rng.integers(shape[axis], size=4))
            assert_same_parts(uf.add.reduceat(z, starts, axis), np.add.reduceat(z, starts, axis))
            assert_same_parts(uf.add.accumulate(z, axis), np.add.accumulate(z, axis))
    assert_same_parts(uf.add.reduce(z.real, dtype=dtype), np.add.reduce(z.real, dtype=dtype))


def test_a_sum_does_not_drift_down_columns():
    z = np.full((200_000, 2), 0.1 + 0.3j, "F")
    for given in z, z.view(type("Subclass", (np.ndarray,), {})):
        assert np.allclose(uf.add.reduce(given), complex(z[0, 0]) * len(z), 3e-7, 0)


def test_a_real_dtype_warns_as_in_numpy():
    with pytest.warns(np.exceptions.ComplexWarning):
        assert uf.add.reduce(np.array([1 + 2j, 3j]), dtype=float) == 1
    assert uf.logical_or.reduce(np.array([0, 1j]))
    assert not uf.logical_and.reduce(np.array([0, 1j]))


@each_dtype
@pytest.mark.parametrize("name", ["subtract", "multiply", "divide", "power"])
def test_the_others_go_in_order(name, dtype):
    ufunc, rng = getattr(uf, name), np.random.default_rng(1)
    z = 1 + everyday(rng, (40, 21), dtype, reach=0.2)
    z[30, ::4] = [np.inf, 0, np.nan, 1e38, 2, 1e-44]
    for x in z, z.T, z[:, 4]:
        steps = [x[0]]
        for row in x[1:]:
            steps.append(ufunc(steps[-1], row))
        assert_same_parts(ufunc.accumulate(x), np.array(steps))
        assert_same_parts(ufunc.reduce(x, initial=None), steps[-1])
    slots, indices = z[0].copy(), rng.integers(-21, 21, 40)
    ufunc.at(slots, indices, z[:, 1])
    want = [functools.reduce(ufunc, z[indices % 21 == k, 1], z[0, k]) for k in range(21)]
    assert_same_parts(slots, want)


@each_dtype
def test_take_and_trace(dtype):
    rng = np.random.default_rng(2)
    z, indices = whole(rng, (20, 19, 18), dtype), rng.integers(-18, 18, (3, 5))
    for layout in LAYOUTS:
        for axis in None, 0, 1, 2:
            assert_same_parts(uf.take(layout(z), indices, axis), np.take(z, indices, axis))
        for options in (0, 0, 1), (2, 1, 2), (-30, 2, 0), (1, 0, 2, "D"):
            assert_same_parts(uf.trace(layout(z), *options), np.trace(z, *options))
    assert_same_parts(uf.take_wrap(z, [40]), z[:, [2]])
    assert_same_parts(uf.trace_offset(z[0], [0, 1]), [np.trace(z[0]), np.trace(z[0], 1)])
