"""A row's bits depend on that row alone: not on the axis, the layout, its neighbours or threads."""

import itertools

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import assert_same, case
from .support.rows import GUFUNCS, bound, operands_for, worst_error

pytestmark = pytest.mark.everywhere

FLOATS = [np.float16, np.float32, np.float64]
# Around the limits of vectors, groups, tiles and segments, on every tier.
SHAPES = [(1, 1), (37, 2), (300, 3), (17, 5), (9, 12), (33, 25), (70, 49), (3, 130), (19, 4113)]


def sample(shape, dtype):
    return (np.random.default_rng(shape).normal(size=shape) * 3 + 1).astype(dtype)


def has_rows(name, operands):
    """Per operand, then for the result, whether it has a core axis."""
    cores = GUFUNCS[name].signature.replace("->", ",").split(",")
    assert len(cores) == len(operands) + 1
    return [core == "(n)" for core in cores]


def spaced(a, axis):
    wide = np.repeat(a, 2, axis)
    return wide[(..., slice(None, None, 2), *[slice(None)] * (-1 - axis))]


def unaligned(a):
    copy = np.ndarray(a.shape, a.dtype, np.empty(a.nbytes + 1, np.uint8), 1)
    copy[...] = a
    return copy


LAYOUTS = {
    "Fortran": lambda a: np.array(a, order="F"),
    "every second element": lambda a: spaced(a, -1),
    "every second row": lambda a: spaced(a, -min(2, a.ndim)),
    "Fortran, every second": lambda a: spaced(a.T.copy(), -1).T,
    "reversed": lambda a: np.flip(np.flip(a).copy()),
    "byte-swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", GUFUNCS)
def test_layouts(name, dtype):
    op = GUFUNCS[name]
    for shape in SHAPES:
        operands = operands_for(name, sample(shape, dtype))
        want = op(*operands)
        for label, arrange in LAYOUTS.items():
            with case(shape, label):
                assert_same(op(*(arrange(a) if np.ndim(a) else a for a in operands)), want)
                out = arrange(np.zeros_like(want))
                assert op(*operands, out=out) is out
                assert_same(out.astype(dtype), want)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", GUFUNCS)
def test_a_row_alone_and_operands_for_each_row(name, dtype):
    op = GUFUNCS[name]
    for count, length in [(21, 3), (21, 70)]:
        rows = [
            operands_for(name, x, seed, eps=0.1 * seed + 0.1)
            for seed, x in enumerate(sample((count, length), dtype))
        ]
        want = np.array([op(*operands) for operands in rows])
        stacked = [np.array(column) for column in zip(*rows, strict=True)]
        assert_same(op(*stacked), want)
        assert_same(op(*map(np.asfortranarray, stacked)), want)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", ["softmax_grad", "log_softmax_grad", "layer_norm"])
def test_rows_that_take_more_sweeps_leave_their_neighbours_alone(name, dtype):
    op = GUFUNCS[name]
    for length in (20, 700, 17_000):
        x = sample((19, length), dtype)
        x[::3, 0] = 1000  # a dominant logit, and a poor guess at the mean
        operands = operands_for(name, x)
        want = np.array(
            [op(*(a[i] if np.ndim(a) == 2 else a for a in operands)) for i in range(19)]
        )
        assert_same(op(*operands), want)
        assert_same(op(*(np.array(a, order="F") for a in operands)), want)


@pytest.mark.parametrize("shape", [(5, 3, 2), (2, 50, 19), (40, 2, 33), (3, 2, 60, 2)])
@pytest.mark.parametrize("name", GUFUNCS)
def test_every_axis(name, shape):
    op = GUFUNCS[name]
    for axis in range(-1, len(shape)):
        operands = operands_for(name, np.moveaxis(sample(shape, np.float32), axis, -1).copy())
        want = op(*operands)
        *cores, result_core = has_rows(name, operands)
        places = [
            (axis if a.ndim > 1 else 0,) if c else () for a, c in zip(operands, cores, strict=True)
        ]
        moved = [
            np.moveaxis(a, -1, *p).copy() if p else a for a, p in zip(operands, places, strict=True)
        ]
        want = np.moveaxis(want, -1, axis) if result_core else want
        with case(axis):
            assert_same(op(*moved, axes=[*places, (axis,) * result_core]), want)
            if "norm" not in name:
                assert_same(op(*moved, axis=axis), want)
            if not result_core:
                assert_same(op(*moved, axis=axis, keepdims=True), np.expand_dims(want, axis))


@pytest.mark.parametrize("name", GUFUNCS)
def test_broadcast_operands(name):
    for length, order in itertools.product([3, 70], "CF"):
        operands = operands_for(name, np.asarray(sample((4, 18, length), np.float32), order=order))
        for k, a in enumerate(operands):
            if np.ndim(a) == 1:
                changes = [sample((4, 1, length), a.dtype), np.broadcast_to(a[0], a.shape)]
            else:
                changes = [a[:1], a[:, :1], a[0]] if np.ndim(a) else [np.arange(1.0, 19.0)]
            for changed in changes:
                given = [*operands[:k], changed, *operands[k + 1 :]]
                with case(length, order, k, changed.shape):
                    assert worst_error(name, *given) <= bound(name, np.float32)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", [name for name in GUFUNCS if name != "logsumexp"])
def test_in_place(name, dtype):
    op = GUFUNCS[name]
    for shape, order in itertools.product([(3,), (51,), (35, 3), (35, 51), (9000,)], "CF"):
        operands = operands_for(name, sample(shape, dtype))
        want = op(*operands)
        for k in (k for k, a in enumerate(operands) if np.shape(a) == shape):
            own = [np.array(a, order=order) for a in operands]
            with case(shape, order, k):
                assert_same(op(*own, out=own[k]), want)


def test_an_output_that_overlaps_otherwise():
    for x, out in [(np.s_[1:], np.s_[:-1]), (np.s_[:, :-1], np.s_[:, 1:]), (np.s_[::-1], ...)]:
        a = sample((60, 60), np.float32)
        want = uf.softmax(a[x])
        assert_same(uf.softmax(a[x], out=a[out]), want)
    a = sample((60, 60), np.float32)
    want = uf.softmax(a.T)
    assert_same(uf.softmax(a, axes=[0, 1], out=a), want)
    want = uf.logsumexp(a)
    assert_same(uf.logsumexp(a, out=a[-1]), want)
    want = uf.rms_norm(a, a[0], 0.1)
    assert_same(uf.rms_norm(a, a[0], 0.1, out=a), want)


@pytest.mark.per_tier
@pytest.mark.parametrize("name", GUFUNCS)
def test_threads_and_rows_too_long_for_a_buffer(name):
    op = GUFUNCS[name]
    for shape, dtype in [
        ((300_001,), "f"),
        ((2, 70_001), "d"),
        ((17, 17_000), "e"),
        ((400, 300), "f"),
    ]:
        operands = operands_for(name, sample(shape, dtype))
        uf.set_num_threads(1)
        want = op(*operands)
        for threads, layout in [(2, "Fortran"), (3, "every second element"), (5, None)]:
            uf.set_num_threads(threads)
            own = [LAYOUTS.get(layout, np.copy)(a) if np.ndim(a) else a for a in operands]
            with case(shape, threads):
                assert_same(op(*own), want)
                if own[0].shape == np.shape(want):
                    assert_same(op(*own, out=own[0]), want)


@pytest.mark.parametrize("name", GUFUNCS)
def test_empty(name):
    for shape in [(0, 3), (3, 0), (0,), (2, 0, 5)]:
        x = np.empty(shape, np.float32)
        want = np.full(shape[:-1], -np.inf, x.dtype) if name == "logsumexp" else x
        with np.errstate(all="raise"):
            assert_same(GUFUNCS[name](*operands_for(name, x)), want)
