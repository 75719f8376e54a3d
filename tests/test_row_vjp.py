"""`vjp` of the row gufuncs: keywords, broadcasting, and the sums for a weight and a bias."""

import itertools
import tracemalloc

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support.compare import INVALID, OVERFLOW, assert_same, case, flags_of
from .support.rows import FORWARD, GUFUNCS, bound, operands_for, reference, ulps

NORMS = FORWARD[3:]
SHAPES = [(5,), (301, 3), (70, 53), (3, 7, 2), (9, 4200), (3, 16_390)]


def problem(name, shape, dtype):
    """g and the operands."""
    rng = np.random.default_rng(shape)
    g = rng.normal(size=shape[:-1] if name == "logsumexp" else shape).astype(dtype)
    return g, operands_for(name, (rng.normal(size=shape) + 2).astype(dtype))


def assert_accurate(name, g, operands, results):
    """Sums over rows are held to the root of the sum of their terms' squared allowances."""
    for gufunc, x, got in zip(gradients.of(GUFUNCS[name]), operands, results, strict=True):
        if gufunc is None:
            assert got is None
            continue
        terms, scale = reference(gufunc.__name__, g, *operands)
        scale = np.maximum(scale, abs(terms))
        own = (1,) * (terms.ndim - x.ndim) + x.shape
        axes = tuple(k for k, size in enumerate(own) if size == 1)
        want, scale = (a.sum(axes).reshape(x.shape) for a in (terms, scale * scale))
        assert (got.dtype, got.shape) == (x.dtype, x.shape)
        assert ulps(got, want, np.sqrt(scale)).max() <= bound(gufunc.__name__, x.dtype)


def test_names():
    assert [f and f.__name__ for f in gradients.of(uf.layer_norm)] == [
        "layer_norm_grad_x",
        "layer_norm_grad_weight",
        "layer_norm_grad_bias",
        None,
    ]
    assert gradients.of(uf.logsumexp) == (gradients.logsumexp_grad,)
    assert gradients.logsumexp_grad.signature == "(),(n)->(n)"


@pytest.mark.parametrize("dtype", "efd")
@pytest.mark.parametrize("name", FORWARD)
def test_shapes(name, dtype):
    for shape, order in itertools.product(SHAPES, "CF"):
        g, (x, *others) = problem(name, shape, dtype)
        g, operands = np.asarray(g, order=order), [np.asarray(x, order=order), *others]
        with case(shape, order):
            assert_accurate(name, g, operands, gradients.vjp(GUFUNCS[name], g, *operands))


@pytest.mark.parametrize("name", FORWARD)
def test_axes(name):
    op = GUFUNCS[name]
    for axis in range(-1, 3):
        g, (x, *others) = problem(name, (6, 20, 30), np.float32)
        keywords = {"axis": axis}
        if others:
            keywords = {"axes": [axis, *[0] * (len(others) - 1), (), axis]}
        moved_g = g if name == "logsumexp" else np.moveaxis(g, -1, axis).copy()
        moved_x = np.moveaxis(x, -1, axis).copy()
        for given in (moved_g, moved_g.astype(np.float64)):
            dx, *rest = gradients.vjp(op, given, moved_x, *others, **keywords)
            assert_accurate(name, g, [x, *others], [np.moveaxis(dx, axis, -1), *rest])


def test_keepdims_and_a_broadcast_g():
    g, (x,) = problem("logsumexp", (4, 4), np.float32)
    (got,) = gradients.vjp(uf.logsumexp, g[None], x, axis=0, keepdims=True)
    assert_same(got, gradients.logsumexp_grad(g, x.T).T)
    assert_same(gradients.vjp(uf.logsumexp, 1.0, x)[0], uf.softmax(x))
    for axis in (0, 1):
        (got,) = gradients.vjp(uf.softmax, g, x, axis=axis)
        assert_same(got, gradients.softmax_grad(np.tile(g, (4, 1)), x, axis=axis))
    with pytest.raises(ValueError, match="does not broadcast"):
        gradients.vjp(uf.softmax, np.stack([x, x]), x)


def test_an_unknown_keyword_is_named():
    with pytest.raises(TypeError, match="derivatives of softmax take no keyword 'dim'"):
        gradients.vjp(uf.softmax, 1.0, np.ones(3), dim=0)


@pytest.mark.parametrize("name", NORMS)
def test_wrt(name):
    g, operands = problem(name, (40, 50), np.float32)
    everything = gradients.vjp(GUFUNCS[name], g, *operands)
    for wrt in [(), (0,), (1,), (-2,), (0, -1), (1, -2)]:
        for k, got in enumerate(gradients.vjp(GUFUNCS[name], g, *operands, wrt=wrt)):
            if everything[k] is not None and (k in wrt or k - len(operands) in wrt):
                assert_same(got, everything[k])
            else:
                assert got is None


@pytest.mark.parametrize("name", NORMS)
@pytest.mark.parametrize("length", [5, 300])
def test_operands_of_other_shapes_and_dtypes(name, length):
    g, (x, weight, *others) = problem(name, (3, 20, length), np.float32)
    for operands in [
        [x, weight[None, None], *others],
        [x, x[:, :1].copy(), *others],
        [x, x[0].copy(), *others],
        [x, x + 1, *others],
        [x[0], x[:, :1].copy(), *others],
        [x.astype(np.float16), weight, *others],
        [x, weight, *others[:-1], np.linspace(1, 2, 20, dtype=np.float32)],
    ]:
        with case([np.shape(a) for a in operands]):
            assert_accurate(name, g, operands, gradients.vjp(GUFUNCS[name], g, *operands))
    dx, dweight, *_ = gradients.vjp(GUFUNCS[name], g, x.astype(int), weight.tolist(), *others)
    assert dx is None
    assert dweight.dtype == np.float64
    with pytest.raises(TypeError, match="MaskedArray"):
        gradients.vjp(GUFUNCS[name], g, np.ma.array(x), weight, *others, wrt=(1,))


@pytest.mark.parametrize("name", NORMS)
def test_no_rows(name):
    g, operands = problem(name, (0, 4), np.float32)
    dx, dweight, *_ = gradients.vjp(GUFUNCS[name], g, *operands)
    assert_same(dx, g)
    assert_same(dweight, np.zeros(4, np.float32))


@pytest.mark.per_tier
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(100_001, 3), (3001, 100), (18, 20_000)])
def test_sums_neither_drift_nor_depend_on_threads(shape, order):
    g, (x, *others) = problem("layer_norm", shape, np.float32)
    g, x = np.full_like(g, 0.1, order=order), np.asarray(x, order=order)
    uf.set_num_threads(1)
    want = gradients.vjp(uf.layer_norm, g, x, *others)[:3]
    assert_same(want[2], np.full_like(want[2], shape[0] * float(g[0, 0])), ulp=1)
    for threads in (2, 3, 7):
        uf.set_num_threads(threads)
        for got, same in zip(gradients.vjp(uf.layer_norm, g, x, *others), want, strict=False):
            assert_same(got, same)


@pytest.mark.per_tier
@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("length", [2, 102])
def test_sums_are_float64_of_unrounded_terms(length, order):
    def slopes(dtype, column, size):
        g = np.asarray(np.repeat(np.array(column, dtype)[:, None], length, 1), order=order)
        x, ones = np.full_like(g, size), np.ones(length, dtype)
        _, weight, _ = gradients.vjp(uf.rms_norm, g, x, ones, 1.0, wrt=(1,))
        return weight, gradients.vjp(uf.layer_norm, g, x, ones, ones, 1.0)[2]

    _, bias = slopes(np.float32, [2**30, 1, 1, 1, -(2**30)] * 13, 1)
    assert_same(bias, np.full(length, 39, np.float32))
    # Each term, 2**-26, is 0 in float16.
    weight, _ = slopes(np.float16, [2**-13] * 2**14, 2**-13)
    assert_same(weight, np.full(length, 2**-12, np.float16))


@pytest.mark.per_tier
@pytest.mark.parametrize("columns", [1, 40])
def test_a_float16_sum_is_rounded_once(columns):
    # In float32 the sum would be a tie, which goes down to 1024.
    g = np.repeat(np.float16([[1024], [0.5], [2**-20]]), columns, 1)
    want, ones = np.full(columns, 1025, np.float16), np.ones(columns, np.float16)
    assert_same(gradients.vjp(uf.layer_norm, g, g, ones, ones, 1.0)[2], want)
    assert_same(gradients.vjp(uf.take, g, g, [0, 0, 0], axis=0)[0][0], want)
    assert_same(uf.trace(np.stack([g] * 3)), want)


@pytest.mark.parametrize("weight_shape", [(256,), (4, 1, 256)])
def test_no_copy_for_each_row(weight_shape):
    g, (x, _, bias, eps) = problem("layer_norm", (4, 200, 256), np.float32)
    weight = np.ones(weight_shape, np.float32)
    tracemalloc.start()
    gradients.vjp(uf.layer_norm, g, x, weight, bias, eps, wrt=(1, 2))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < x.nbytes / 20


@pytest.mark.parametrize("dtype", "efd")
@pytest.mark.parametrize("shape", [(2, 3), (3, 100_000), (20, 40_000), (3000, 300)])
def test_flags_of_the_sums(dtype, shape):
    g, operands = problem("layer_norm", shape, dtype)
    g[...] = 0
    big = np.finfo(dtype).max
    for column, flags in [
        ([big, big], {OVERFLOW}),
        ([np.inf, -np.inf], {INVALID}),
        ([np.inf, 1], set()),
        ([np.nan, 1], set()),
    ]:
        g[-2:, -1] = column
        assert flags_of(gradients.vjp, uf.layer_norm, g, *operands, wrt=(2,)) == flags
        assert_same(gradients.vjp(uf.layer_norm, g, *operands)[2], g[-2] + g[-1])
