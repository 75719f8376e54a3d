"""`f.sum`, `f.mean`, `f.max` and `f.min`, and their derivatives."""

import math
import pickle

import autograd
import autograd.numpy as anp
import dask.array as da
import numpy as np
import pandas as pd
import pytest

import ufuncs as uf
import ufuncs.autograd
from ufuncs import gradients
from ufuncs._fusion.lookup import fusion_of

from ..derivatives.test_gufuncs import assert_transposes
from ..derivatives.test_sums import peak_of
from ..libraries.cases import assert_close, normal
from ..support import layouts
from ..support.compare import assert_same, case

KINDS = ["sum", "mean", "max", "min"]
AXES = [None, 0, 1, -1, (0, 2), (), [2, 1]]

product = uf.fuse(lambda x, y: x * y)
squared_error = uf.fuse(lambda y, x, a, b: (np.tanh(a * x) + b - y) ** 2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dtype", "?bBlLefd")
def test_each_is_numpys_of_the_result(kind, dtype):
    rng = np.random.default_rng(0)
    x, y = (rng.integers(0, 3, shape).astype(dtype) for shape in [(6, 1, 33), (5, 33)])
    for axis in AXES:
        for keepdims in (False, True):
            numpys = tuple(axis) if type(axis) is list else axis
            want = getattr(np, kind)(x * y, numpys, keepdims=keepdims)
            got = getattr(product, kind)(x, y, axis=axis, keepdims=keepdims)
            with case(axis, keepdims):
                assert type(got) is type(want)
                assert_same(got, want)


@pytest.mark.parametrize("layout", layouts.LAYOUTS)
def test_layouts_lists_and_numbers(layout):
    x = np.random.default_rng(0).integers(-9, 9, (70, 301)).astype("f")
    for axis in (None, 0, 1):
        assert_same(product.sum(layout(x), 2, axis=axis), (2 * x).sum(axis))
        assert_same(product.min(layout(x), [0.5] * 301, axis=axis), (x * np.float64(0.5)).min(axis))
    assert_same(product.mean(2, 3), 6.0)


def test_edges():
    empty = np.zeros((0, 3), "f")
    assert_same(product.sum(empty, 1, axis=0), np.zeros(3, "f"))
    assert product.max(empty, 1, axis=1).shape == (0,)
    assert np.isnan(product.max([1.0, np.nan, 3], 1))
    assert product.mean(np.full(4, 2**62), 1) == 2**62
    assert uf.fuse(lambda x: (x + 1, x > 1)).sum([1, 2, 3]) == (9, 2)
    assert pickle.loads(pickle.dumps(product.max))([1, 2], 3) == 6
    assert product.sum(np.ones((2,) * 10), np.ones((2, 1) * 5)) == 1024
    with pytest.raises(ValueError, match="zero-size array"):
        product.max(empty, 1)
    with pytest.raises(np.exceptions.AxisError):
        product.sum(empty, 1, axis=2)
    with pytest.raises(ValueError, match="repeated axis"):
        product.sum([1.0], 1, axis=(0, 0))
    with pytest.raises(TypeError, match="give `axis` by name"):
        product.sum(empty, 1, 0)


@pytest.mark.threaded
@pytest.mark.parametrize("axis", [None, 0, 1])
def test_sums_do_not_drift_or_depend_on_the_threads(axis):
    x = np.abs(normal((1100, 1300), 0, "f"))
    found = []
    for threads in (1, 2, 7):
        uf.set_num_threads(threads)
        found.append(product.sum(x, x[0], axis=axis).tobytes())
    assert len(set(found)) == 1
    assert_same(
        product.sum(x, x[0], axis=axis), (x * x[0]).sum(axis, np.longdouble).astype("f"), ulp=1
    )


@pytest.mark.once
@pytest.mark.unsanitized
@pytest.mark.parametrize("kind", KINDS)
def test_nothing_of_the_unreduced_size_is_stored(kind):
    a, b, reduce = normal((2000, 1)), normal(2000, 1), getattr(product, kind)
    for axis in (None, 0, 1):
        for call in (
            lambda axis: reduce(a, b, axis=axis),
            lambda axis: gradients.vjp(reduce, 1.0, a, b, axis=axis),
            lambda axis: gradients.jvp(reduce, (a, b), a, b, axis=axis),
        ):
            assert peak_of(call, axis) < 2000 * 2000


@pytest.mark.per_path
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("axis", [None, 0, (0, 2), -1])
@pytest.mark.parametrize("keepdims", [False, True])
def test_derivatives(kind, axis, keepdims):
    def plain(operands):
        y, x, a, b = operands
        return getattr(anp, kind)((anp.tanh(a * x) + b - y) ** 2, axis, keepdims=keepdims)

    operands, op = (
        [normal((3, 4, 5)), normal((4, 5), 1), normal((3, 1, 1), 2), 0.5],
        getattr(squared_error, kind),
    )
    backward, value = autograd.make_vjp(plain)(operands)
    g = normal(np.shape(value), 3)
    for got, want in zip(
        gradients.vjp(op, g, *operands, axis=axis, keepdims=keepdims), backward(g), strict=True
    ):
        np.testing.assert_allclose(got, want, rtol=1e-12, atol=1e-14)
    assert_transposes(op, operands, axis=axis, keepdims=keepdims)


@pytest.mark.once
def test_conventions_of_an_extremes_gradient():
    x = np.array([[3.0, 1, 3], [np.nan, 1, 2]])
    np.testing.assert_array_equal(
        gradients.vjp(product.max, 1.0, x, 2, axis=1)[0], [[1, 0, 1], [np.nan, 0, 0]]
    )
    root = uf.fuse(lambda x: np.sqrt(x))
    assert gradients.vjp(root.max, 1.0, np.array([0.0, 4]))[0].tolist() == [0, 0.25]
    assert gradients.vjp(product.mean, 1.0, x[0], 2, wrt="y") == (None, pytest.approx(7 / 3))
    with pytest.raises(ValueError, match="does not broadcast"):
        gradients.vjp(product.sum, np.ones(3), x, x, axis=1)


@pytest.mark.once
@pytest.mark.parametrize("kind", KINDS)
def test_other_libraries(kind):
    x, reduce = normal((6, 4)), getattr(product, kind)
    lazy = da.from_array(x, 2)
    assert isinstance(reduce(lazy, 2.0, axis=0), da.Array)
    assert_close(reduce(lazy, 2.0, axis=0), reduce(x, 2.0, axis=0))
    masked = np.ma.array(x, mask=np.arange(6)[:, None] + 0 * x > 3)
    assert_close(reduce(masked, 2.0), reduce(x[:4], 2.0))
    assert_close(reduce(pd.Series([1.0, np.nan, 3]), 2.0), reduce([1.0, 3], 2.0))
    for wrapped, plain in ((lazy, x), (masked, x[:4])):
        assert_close(
            gradients.vjp(reduce, 1.0, wrapped, 2.0)[1], gradients.vjp(reduce, 1.0, plain, 2.0)[1]
        )
    assert_close(autograd.grad(lambda w: reduce(x, w))(2.0), gradients.vjp(reduce, 1.0, x, 2.0)[1])
    with pytest.raises(TypeError, match="to_numpy"):
        gradients.vjp(reduce, 1.0, pd.Series(x[0]), 2.0)


def test_a_value_and_its_gradients_take_one_pass():
    y, x = normal(5000), normal(5000, 1)
    both = fusion_of(fusion_of(squared_error).derivative("both", 0b1100))
    value, in_a, in_b = both.variants.reduced((1.0, y, x, 0.7, 0.2), ((), (), ()))
    residual = np.tanh(0.7 * x) + 0.2 - y
    want = [residual**2, 2 * residual * x / np.cosh(0.7 * x) ** 2, 2 * residual]
    assert [value, in_a, in_b] == pytest.approx(list(map(math.fsum, want)), rel=1e-12)
