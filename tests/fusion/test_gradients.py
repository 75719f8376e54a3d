"""The gradients of fused ufuncs."""

import tracemalloc
from types import SimpleNamespace

import mpmath
import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, flags_of
from ..support.operands import mixed
from ..support.table import DIFFERENTIABLE, each, loop_for, ufunc_of

EXACT = SimpleNamespace(
    **{name: getattr(mpmath, name) for name in ("exp", "log", "sqrt", "sin", "cos", "tanh")},
    maximum=max,
    minimum=min,
    where=lambda condition, a, b: a if condition else b,
)


def nested_selections(xp, x, y):
    shared = xp.log(y) * x
    inner = xp.where(y > 1, shared * y, xp.sqrt(y) - shared)
    return xp.where(x > 0, inner, 2) * xp.maximum(shared, -x) + xp.where(x > y, shared, x)


@each(op for op in DIFFERENTIABLE if "l" not in op.fixed.values())
def test_every_operator_keeps_its_gradients(op):
    ufunc = ufunc_of(op)
    for own, fused in zip(gradients.of(ufunc), gradients.of(uf.fuse(ufunc)), strict=True):
        for char in "fd":
            operands = mixed(op, loop_for(op, char), 600)
            g = np.ones(600, char)
            want = np.zeros_like(g) if own is None else own(g, *operands)
            assert_same(fused(g, *operands), want, operands, ulp=4)


@pytest.mark.parametrize(
    "formula",
    [
        lambda xp, x, y: xp.exp(-((x - y) ** 2) / 2) * xp.tanh(x) + xp.log(1 + y * y),
        lambda xp, x, y: (x / y) ** 12 - (x / y) ** 6 + y**-3 + x**4 + y**x + y**0.5,
        lambda xp, x, y: xp.sin(x) * xp.cos(x * y) / xp.sqrt(x * x + y) - abs(x) * (x > y),
        lambda xp, x, y: xp.exp(xp.minimum(xp.maximum(x, -1) * y, 2) - y),
        nested_selections,
    ],
)
def test_formulas_against_exact_derivatives(formula):
    g, x, y = np.random.default_rng(0).uniform([-2, -2, 0.5], 2, (40, 3)).T
    fused = uf.fuse(lambda x, y: formula(np, x, y))
    together = gradients.vjp(fused, g, x, y)
    for k, orders in enumerate([(1, 0), (0, 1)]):
        with mpmath.workprec(100):
            slopes = [
                float(mpmath.diff(lambda *at: formula(EXACT, *at), point, orders))
                for point in zip(x, y, strict=True)
            ]
        np.testing.assert_allclose(together[k], g * slopes, rtol=1e-13, atol=1e-14)
        assert_same(gradients.of(fused)[k](g, x, y), together[k])


@pytest.mark.parametrize(
    ("function", "x", "want"),
    [
        (lambda x: np.where(x > 1, np.sqrt(x - 1), 0), [-1, 1, 5, np.nan], [0, 0, 0.25, 0]),
        (lambda x: np.sqrt(np.maximum(x, 0)), [-1, 4], [0, 0.25]),
        (lambda x: np.where(x != 0, 1 / x, x), [0, 2], [1, -0.25]),
        (lambda x: np.maximum(np.log(x), -5), [0, 2, -1], [0, 0.5, np.nan]),
        (lambda x: np.minimum(np.exp(np.exp(x)), 3), [1000], [0]),
        (lambda x: np.fmax(np.sqrt(x), 1), [-1, 0, 4], [0, 0, 0.25]),
        (lambda x: np.clip(1 / x, -1, 1), [0, 2], [0, -0.25]),
        (lambda x: np.clip(x, 0, None), [-1, 0], [0, 1]),
        (lambda x: uf.relu(np.log(x) * 2), [0, 2], [0, 1]),
        (lambda x: np.where(x > 0, np.maximum(np.log(x), 0), 0), [-1, 0, 2], [0, 0, 0.5]),
        (
            lambda x: np.where(x > 1, np.sqrt(x), 0) + np.where(x > 2, np.sqrt(x), 0),
            [-1, 4],
            [0, 0.5],
        ),
        (lambda x: np.floor(np.sqrt(x)) + np.round(x, 2), [0, -1], [0, 0]),
        (lambda x: 0 * np.sqrt(x), [0], [np.nan]),  # a product is no selection
    ],
)
@pytest.mark.parametrize("char", "efd")
def test_what_was_not_selected_has_no_gradient(function, x, want, char):
    (got,) = gradients.vjp(uf.fuse(function), 1.0, np.array(x, char))
    np.testing.assert_array_equal(got, np.array(want, char), strict=True)


@pytest.mark.parametrize("g", [1.0, np.ones(1, "e"), np.ones(1, "f"), np.ones(1), np.ones(1, int)])
def test_the_dtype_of_g_moves_no_branch(g):
    x = np.float32([0.1])
    for fused, bound in (
        (uf.fuse(lambda x, _: np.clip(x, 0, 0.1)), 0.0),
        (uf.fuse(lambda x, b: np.clip(x, 0, b)), 0.1),
    ):
        assert_same(gradients.vjp(fused, g, x, bound)[0], np.ones(1, "f"))
        assert_same(gradients.of(fused)[0](g, x, bound), np.ones(1, "f"))
        assert_same(gradients.jvp(fused, (g, None), x, bound), np.ones(1, "f"))


@pytest.mark.parametrize(
    ("spelling", "op", "sign"),
    [
        (lambda x: 1 / (1 + np.exp(-x)), uf.sigmoid, 1),
        (lambda x: 1.0 / (np.exp(x) + 1.0), uf.sigmoid, -1),
        (lambda x: np.exp(x) / (1 + np.exp(x)), uf.sigmoid, 1),
        (lambda x: np.reciprocal(1 + np.exp(-x)), uf.sigmoid, 1),
        (lambda x: (1 + np.exp(-x)) ** -1, uf.sigmoid, 1),
        (lambda x: 2 * np.exp(x) / (1 + np.exp(x)) / 2, uf.sigmoid, 1),
        (lambda x: np.log(1 + np.exp(x)), uf.softplus, 1),
        (lambda x: np.log1p(np.exp(-x)), uf.softplus, -1),
        (lambda x: np.log(1 / (1 + np.exp(-x))), uf.log_sigmoid, 1),
        (lambda x: x / (1 + np.exp(-x)), uf.silu, 1),
    ],
)
@pytest.mark.parametrize("char", "fd")
def test_a_handwritten_logistic_has_its_slope_in_the_tails(spelling, op, sign, char):
    x, fused = np.array([-900, -120, -60, -3, 0, 0.5, 20, 60, 120, 900], char), uf.fuse(spelling)
    (slope,), (ours,) = gradients.of(op), gradients.of(fused)
    assert flags_of(ours, 1.0, x) == set()
    assert_same(ours(1.0, x) + 0, slope(sign, sign * x) + 0, [x], ulp=4)
    assert_same(
        gradients.of(ours)[1](1, 1, x) + 0, gradients.of(slope)[1](1, 1, sign * x) + 0, [x], ulp=16
    )


def test_gradients_follow_the_dtypes_of_the_steps():
    x = np.float32([1, 2, 3])
    span = uf.fuse(lambda x, t1, t0: x * (t1 - t0) ** 2)
    in_x, in_t1, in_t0 = gradients.vjp(span, 1.0, x, 1.7e9 + 60, 1.7e9)
    assert (in_x.tolist(), in_t1, in_t0, in_t0.dtype) == ([3600] * 3, 720, -720, np.float32)
    counted = uf.fuse(lambda x: x * ((x > 0) + (x > 1)) + x.astype(int) * x)
    assert gradients.vjp(counted, 1.0, x)[0].tolist() == [2, 3, 4]
    inner = gradients.of(uf.fuse(lambda a, b: a * b**3))[1]
    assert gradients.vjp(uf.fuse(lambda x: inner(x, x, x) + inner(1, x, 2)), 1.0, 2.0) == (108,)


def test_the_slope_of_sinc_near_zero():
    x = np.array([0, 1e-9, -1e-4, 0.2, 0.33, 1.5, 1e30])
    with mpmath.workprec(300):
        want = [float(mpmath.diff(mpmath.sincpi, value)) for value in x[:-1]]
    got = gradients.vjp(uf.fuse(lambda x: np.sinc(x)), 1.0, x)[0]
    np.testing.assert_allclose(got[:-1], want, rtol=1e-14, atol=1e-80)
    assert abs(got[-1]) < 1e-29


def test_vjp_gives_each_operand_its_shape_and_dtype():
    fused = uf.fuse(lambda a, b, c, n, unused: a * b + c * n)
    a, b, n = np.ones((2, 3), "f"), np.arange(3.0), np.array([[1], [2]])
    da, db, dc, dn, unused = gradients.vjp(fused, 2.0, a, b, 0.5, n, [1.0])
    assert_same(da, np.array([[0, 2, 4]] * 2, "f"))
    assert_same(db, np.full(3, 4.0))
    assert_same(dc, np.array(18.0))
    assert_same(unused, np.zeros(1))
    assert dn is None
    only = gradients.vjp(fused, a, a, 3 * a, a, a, a, wrt=(-5,))
    assert_same(only[0], 3 * a)
    assert only[1:] == (None,) * 4
    assert gradients.vjp(fused, a, a, a, a, a, a, wrt=()) == (None,) * 5


@pytest.mark.parametrize(
    ("first", "second"),
    [((300_001,), ()), ((700, 401), (401,)), ((2, 1, 70_001), (3, 1)), ((50_000, 3), (50_000, 1))],
)
def test_large_gradients_are_summed_in_slabs(first, second):
    rng = np.random.default_rng(0)
    x, y = rng.integers(9, size=first).astype("f"), np.array(rng.integers(9, size=second), "f")
    g = rng.integers(3, size=np.broadcast_shapes(first, second)).astype("f")
    dx, dy = gradients.vjp(uf.fuse(lambda x, y: x * y), g, x, y)
    assert_same(dx, gradients.unbroadcast(g * y, first))
    assert_same(dy, gradients.unbroadcast(g * x, second))


def test_the_gradient_in_a_parameter_needs_no_large_temporary():
    fused, x = uf.fuse(lambda x, a, b: a * x + b), np.ones(2_000_000)
    tracemalloc.start()
    try:
        _, da, db = gradients.vjp(fused, 1.0, x, 2.0, 3.0, wrt=(1, 2))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert da == db == x.size
    assert peak < x.nbytes / 4


def test_errors():
    fused, x = uf.fuse(lambda x: np.log(x)), np.ones(3)
    with pytest.raises(TypeError, match="several results"):
        gradients.of(uf.fuse(lambda x: (x, -x)))
    with pytest.raises(TypeError, match="no float result"):
        gradients.vjp(uf.fuse(lambda x: x > 0), x, x)
    with pytest.raises(TypeError, match="takes 1 operands, not 2"):
        gradients.vjp(fused, x, x, x)
    with pytest.raises(TypeError, match="complex"):
        gradients.vjp(fused, x + 1j, x)
    with pytest.raises(TypeError, match="keyword"):
        gradients.vjp(fused, x, x, axis=0)
    with pytest.raises(ValueError, match="does not broadcast"):
        gradients.vjp(fused, np.ones((2, 3)), x)
