"""`trace`, its gufunc and its gradient, against NumPy and exact sums."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import ufuncs as uf
from ufuncs import gradients

from .support.compare import flags_of
from .support.layouts import LAYOUTS, WRITABLE
from .test_take import FLOATS, assert_identical, values


def gradient(g, *arguments, **keywords):
    return gradients.vjp(uf.trace, g, *arguments, **keywords)[0]


def check_both(a, offset=0, axis1=0, axis2=1):
    want = np.trace(a, offset, axis1, axis2)
    assert_identical(uf.trace(a, offset, axis1, axis2), want)
    g = values(want.shape, want.dtype, seed=1)
    eye = np.eye(a.shape[axis1], a.shape[axis2], offset, want.dtype)
    spread = np.moveaxis(g[..., None, None] * eye, (-2, -1), (axis1, axis2))
    assert_identical(gradient(g, a, offset, axis1=axis1, axis2=axis2), spread)


def with_diagonal(diagonal):
    return np.broadcast_to(diagonal, (len(diagonal),) * 2)


@pytest.mark.parametrize("shape", [(3, 4, 5, 2), (3, 0, 2), (1, 1)], ids=str)
@pytest.mark.parametrize("dtype", FLOATS)
def test_axes_and_offsets(shape, dtype):
    a = values(shape, dtype)
    for axis1, axis2 in itertools.permutations(range(a.ndim), 2):
        for offset in range(-6, 7):
            check_both(a, offset, axis1, axis2 - a.ndim)


@pytest.mark.parametrize("dtype", [*"?bBhHiIlLqQefd", "c8", "g", "m8[s]", "O"])
def test_dtypes_and_lengths(dtype):
    for n in (*range(1, 20), 127, 128, 129, 300, 1023, 1024, 1500):
        a = with_diagonal(values(n, "int64").astype(dtype))
        assert_identical(uf.trace(a), np.trace(a))


@pytest.mark.parametrize("shape", [(20_011, 3, 3), (1_009, 9, 17), (1, 1_201, 1_103)], ids=str)
@pytest.mark.parametrize("offset", [0, 2, -1])
def test_large(shape, offset):
    check_both(values(shape, "float32"), offset, 1, 2)
    check_both(values(shape, "float32"), offset, 2, 1)


@pytest.mark.parametrize("shape", [(3, 4, 20_011), (21, 19, 35)], ids=str)
@pytest.mark.parametrize("offset", [0, 2, -1, 30])
@pytest.mark.parametrize("dtype", FLOATS)
def test_leading_axes(shape, offset, dtype):
    check_both(values(shape, dtype), offset, 0, 1)
    check_both(values(shape, dtype), offset, 1, 0)
    a = np.random.default_rng(0).standard_normal(shape).astype(dtype)
    assert_identical(uf.trace(a, offset), uf.trace(np.asfortranarray(a), offset))


@pytest.mark.parametrize(
    "offset", [2**31, -(2**63), 2**63, 10**30, -(10**30), np.uint64(2**64 - 1)]
)
def test_offsets_far_beyond_the_matrix(offset):
    a = np.ones((3, 3))
    assert uf.trace(a, offset) == 0
    assert not gradient(1.0, a, offset).any()


def test_gufunc_takes_an_offset_per_matrix():
    a, offsets = values((5, 4, 6)), np.array([0, -3, 5, 6, -(2**63)])
    eyes = np.array([np.eye(4, 6, max(offset, -9)) for offset in offsets])
    assert_identical(uf.trace_offset(a, offsets), (a * eyes).sum((1, 2)))
    assert_identical(gradients.trace_offset_grad(2.0, a, offsets), 2 * eyes)
    assert_identical(gradients.vjp(uf.trace_offset, 1.0, a[0], offsets)[0], eyes.sum(0))
    assert uf.trace_offset(np.ones((2, 2)), np.uint64(2**64 - 1)) == 0


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_give_the_same_bits_and_copy_no_matrix(layout):
    a = np.random.default_rng(0).standard_normal((200, 3, 200))
    laid_out = layout(a)
    tracemalloc.start()
    got = uf.trace(laid_out, 1, 0, 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_identical(got, uf.trace(a, 1, 0, 2))
    assert peak < a.nbytes / 10
    check_both(layout(values((4, 3, 5))), 1, 2, 0)


@pytest.mark.parametrize("source", "?bBlfd")
@pytest.mark.parametrize("dtype", [None, *"?bHlefd", "c16"])
@pytest.mark.parametrize("out", [None, *"blfd"])
def test_dtype_and_out_as_in_numpy(source, dtype, out):
    a = (abs(values((5, 5, 2))) * 12.5).astype(source)
    ours, numpys = (out and np.zeros(2, out) for _ in range(2))
    if dtype == "c16" and out:
        ours, numpys = np.zeros(2, "c16"), np.zeros(2, "c16")
    got = uf.trace(a, dtype=dtype, out=ours)
    assert_identical(got, np.trace(a, dtype=dtype, out=numpys))
    assert ours is None or got is ours


@pytest.mark.parametrize("layout", WRITABLE)
def test_out_in_any_layout(layout):
    a, out = values((3, 3, 4, 2)), layout(np.zeros((4, 2)))
    assert_array_equal(uf.trace(a, out=out), np.trace(a))


def test_out_may_overlap_the_input():
    a = values((3, 3, 50))
    want = np.trace(a)
    assert_array_equal(uf.trace(a, out=a[1, 1, ::-1]), want)


@pytest.mark.parametrize(("dtype", "big"), [("float32", 2**24), ("float16", 2**11)])
@pytest.mark.parametrize("ones", [6, 100, 5000])
def test_sums_do_not_drift(dtype, big, ones):
    assert uf.trace(with_diagonal(np.array([big] + [1] * ones, dtype))) == big + ones


def test_a_long_float64_sum_is_accurate_and_the_same_on_any_thread_count():
    diagonal = np.full(200_003, 0.1)
    sums = set()
    for threads in (1, 2, 5):
        uf.set_num_threads(threads)
        sums.add(uf.trace(with_diagonal(diagonal)))
    (total,) = sums
    assert abs(total - math.fsum(diagonal)) <= 2 * np.spacing(total)


@pytest.mark.parametrize("dtype", FLOATS)
def test_warnings(dtype):
    largest = np.finfo(dtype).max
    for pair in np.array([[largest, largest], [np.inf, -np.inf], [np.nan, 1], [1, 2]], dtype):
        assert flags_of(uf.trace, np.diag(pair)) == flags_of(np.add, *pair)


def test_gradient_is_zero_off_the_diagonal_whatever_g_is():
    assert_array_equal(gradient(np.inf, np.ones((2, 2))), [[np.inf, 0], [0, np.inf]])


def test_vjp_dtypes_and_entries():
    a = np.ones((2, 2, 3), "float32")
    total, none = gradients.vjp(uf.trace, 2, a, 1, dtype=float)
    assert_identical(total, np.array([[[0] * 3, [2] * 3], [[0] * 3] * 2], "float32"))
    assert none is None
    assert gradients.vjp(uf.trace, 1.0, [[1, 2], [3, 4]]) == (None,)
    assert gradients.vjp(uf.trace, 1.0, a, wrt=()) == (None,)
    with pytest.raises(ValueError, match="does not broadcast"):
        gradient(np.ones(2), a)
    with pytest.raises(TypeError, match="no float result"):
        gradient(1.0, a, dtype=int)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((np.ones(3),), ValueError, "two dimensions"),
        ((1.0,), ValueError, "two dimensions"),
        ((np.eye(2), 0, 1, -1), ValueError, "cannot be the same"),
        ((np.eye(2), 0, 0, 2), np.exceptions.AxisError, "axis 2"),
        ((np.ones((2, 2, 2)), 0, 5, 6), np.exceptions.AxisError, "axis 5"),
        ((np.eye(2), 0.5), TypeError, "float"),
    ],
)
def test_bad_arguments(arguments, error, message):
    for function in (uf.trace, lambda *given: gradient(1.0, *given)):
        with pytest.raises(error, match=message):
            function(*arguments)


def test_masked_values_are_left_out():
    assert uf.trace(np.ma.array([[1, 2], [3, 4]], mask=[[1, 0], [0, 0]])) == 4


@pytest.mark.once
def test_dask_stays_lazy():
    da = pytest.importorskip("dask.array")
    a = values((4, 4, 3))
    lazy = uf.trace(da.from_array(a, 2), 1)
    assert isinstance(lazy, da.Array)
    assert_identical(lazy.compute(), np.trace(a, 1))
