"""Calls large enough to be split over threads and tiles."""

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import assert_same, case
from .support.layouts import LAYOUTS, backwards, fortran, strided
from .support.operands import mixed
from .support.table import EVERY, each, loop_for, ufunc_of

pytestmark = pytest.mark.threaded

PERIOD = 1009
"""A prime, so that a chunk put in the wrong place shows."""


def numbers(shape, char="f", seed=0):
    return np.resize(np.random.default_rng(seed).integers(-99, 99, 100_003).astype(char), shape)


@each(EVERY)
def test_threads_give_the_same_bits(op):
    ufunc = ufunc_of(op)
    for loop in {loop_for(op, char) for char in "bed"}:
        operands = mixed(op, loop, PERIOD)
        repeats = int(2**21 / op.cost / operands[0].nbytes) + 1
        got = ufunc(*(np.tile(x, repeats) for x in operands)).reshape(repeats, PERIOD)
        assert_same(got, np.broadcast_to(ufunc(*operands), got.shape), operands)


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize(
    "shapes",
    [
        [(1021, 1031), (1031,)],
        [(1021, 1031), (1021, 1)],
        [(1021, 1), (1031,)],
        [(350_003, 3), (3,)],
        [(350_003, 3), (350_003, 1)],
        [(3, 350_003), (3, 1)],
        [(2, 500_009), (500_009,)],
        [(11, 33, 57, 59), (33, 1, 1)],
        [(11, 1, 57, 1), (1, 33, 1, 59)],
        [(1_000_003,), ()],
    ],
    ids=str,
)
def test_broadcasts(shapes, threads):
    uf.set_num_threads(threads)
    for char in "bf":
        x, y = (numbers(shape, char, seed) for seed, shape in enumerate(shapes))
        assert_same(uf.subtract(x, y), np.subtract(x, y))
        assert_same(uf.less(y, x), np.less(y, x))


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
@pytest.mark.parametrize("char", "bhefd")
def test_layouts(layout, char):
    x, y = numbers((613, 811), char), numbers((613, 811), char, seed=1)
    moved, want = layout(x), np.subtract(x, y)
    got = uf.subtract(moved, y)
    assert_same(got, want)
    assert got.strides == np.subtract(moved, y).strides
    if moved.flags.writeable:
        assert_same(uf.subtract(x, y, out=moved).astype(char), want)


@pytest.mark.parametrize(
    "views",
    [
        lambda a: (a, a),
        lambda a: (a[1:], a[:-1]),
        lambda a: (a[:-1], a[1:]),
        lambda a: (a.ravel()[1:], a.ravel()[:-1]),
        lambda a: (a.ravel()[:-1], a.ravel()[1:]),
        lambda a: (a.ravel()[::2], a.ravel()[: a.size // 2]),
        lambda a: (a.ravel()[::-1], a.ravel()),
        lambda a: (a.T, a),
        lambda a: (a[0], a),
        lambda a: (a[:, :1], a),
        lambda a: (a[500, 500, ...], a),
    ],
)
def test_overlap(views):
    x, out = views(numbers((1000, 1000)))
    want = np.subtract(out, x)
    assert_same(uf.subtract(out, x, out=out), want)
    x, out = views(numbers((1000, 1000)))
    want = np.broadcast_to(np.subtract(x, 1), out.shape)
    assert_same(uf.subtract(x, 1, out=out), want)


@pytest.mark.parametrize("start", [0, 1])
def test_output_larger_than_the_caches(start):
    """Such an output may be written with streaming stores, which need alignment."""
    x = numbers(9_000_001)
    room = np.full(x.size + 2, 7, x.dtype)
    uf.subtract(x, 1, out=room[start : start + x.size])
    assert np.array_equal(room[start : start + x.size], x - 1)
    assert set(room[:start]) | set(room[start + x.size :]) == {7}


@pytest.mark.parametrize("mask_shape", [(700, 901), (901,), (700, 1)], ids=str)
@pytest.mark.parametrize("char", "bef")
def test_where(mask_shape, char):
    x, out, mask = (
        numbers((700, 901), char),
        numbers((700, 901), char, 1),
        numbers(mask_shape, seed=2) > 0,
    )
    want = np.where(mask, x - x[0], out)
    assert_same(uf.subtract(x, x[0], out=out, where=mask), want)


def test_output_that_overlaps_itself_keeps_the_last_value():
    x = numbers((1000, 1000))
    for strides in [(0, 4), (4, 0), (4, 4)]:
        got, want = (
            np.lib.stride_tricks.as_strided(np.zeros(2000, "f"), x.shape, strides) for _ in "ab"
        )
        assert_same(uf.subtract(x, 1, out=got), np.subtract(x, 1, out=want))


def test_where_and_casts():
    x, y = numbers(1_000_003, "h"), numbers(1_000_003, "f", seed=1)
    assert_same(uf.subtract(x, y), x - y)
    for mask in [x > 0, np.arange(x.size) > 1000]:
        got = uf.subtract(x, y, out=np.zeros(x.size), where=mask)
        assert_same(got, np.where(mask, x - y, 0).astype(float))


@pytest.mark.parametrize("name", ["add", "maximum", "minimum", "bitwise_xor", "subtract"])
@pytest.mark.parametrize("shape", [(1_000_003,), (1021, 1031), (350_003, 3), (3, 350_003)], ids=str)
def test_integer_reductions(name, shape):
    x = np.random.default_rng(0).integers(-(2**31), 2**31, shape, np.int32)
    for axis in range(x.ndim):
        assert_same(getattr(uf, name).reduce(x, axis), getattr(np, name).reduce(x, axis))


@pytest.mark.parametrize("char", "fd")
@pytest.mark.parametrize("layout", [np.asarray, strided, backwards, fortran])
def test_sums_do_not_depend_on_the_thread_count(char, layout):
    x = layout(np.random.default_rng(0).normal(size=(1201, 1003)).astype(char))
    for axis in [None, 0, 1]:
        uf.set_num_threads(1)
        want = uf.add.reduce(x, axis)
        for threads in [2, 7]:
            uf.set_num_threads(threads)
            with case(axis, threads):
                assert_same(uf.add.reduce(x, axis), want)
