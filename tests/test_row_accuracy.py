"""The values of the row gufuncs and their gradients, against wider floats and mpmath."""

import mpmath
import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support import rows
from .support.compare import assert_same, case
from .support.rows import GUFUNCS, NORMS, SOFTMAXES, bound, operands_for, worst_error

pytestmark = pytest.mark.per_tier

FLOATS = [np.float16, np.float32, np.float64]
LENGTHS = [1, 2, 3, 7, 23, 50, 333, 4500]
ELEMENTS = 3000


def logits(rng, shape, info):
    normal = rng.normal(size=shape)
    yield "normal", normal
    yield "wide", normal * 30
    yield "down to subnormal results", rng.uniform(np.log(info.smallest_subnormal) - 5, 0, shape)
    yield "shifted", normal * 3 + rng.choice([-3e4, -2050, -2046, 900, 2046, 2050], (shape[0], 1))
    yield "huge", rng.uniform(-0.4, 0.4, shape) * float(info.max)
    yield "tiny", normal * float(info.smallest_normal)
    first = np.arange(shape[1]) == 0
    yield "masked", np.where((rng.random(shape) < 0.5) & ~first, -np.inf, normal)
    # All the others differ from the peak by the same rounded amount.
    yield "one above equals", np.where(first, rng.uniform(5, 20, shape), normal[:, :1])
    yield "dominant", np.where(first, 0, normal - rng.uniform(10, 100, (shape[0], 1)))
    yield "ties", np.round(normal)


def features(rng, shape, info):
    normal = rng.normal(size=shape)
    per_row = (shape[0], 1)
    yield "normal", normal, 1e-5
    yield "large mean", normal + 30000, 1e-5
    yield "a few ULP apart", 1 + np.round(normal * 0.4) * float(info.eps), 1e-40
    yield "outlier", normal * np.where(np.arange(shape[1]) == 0, 1e3, 1), 1e-5
    yield "constant", rng.normal(size=per_row) * float(info.max) / 8 * np.ones(shape), 1e-5
    yield "zero", normal * 0, 1e-5
    yield "huge", rng.uniform(-1, 1, shape) * float(info.max), 1e-5
    yield "subnormal", normal * float(info.smallest_subnormal) * 1000, 1e-5
    scales = np.exp2(rng.uniform(0.45 * info.minexp, 0.45 * info.maxexp, per_row))
    yield "any scale, with an eps to match", normal * scales, scales[:, 0] ** 2
    scales = np.exp2(rng.uniform(info.minexp, info.maxexp - 3, per_row))
    if shape[1] > 2:
        yield "any scale", normal * scales, 0.0


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", SOFTMAXES)
def test_softmax_family(name, dtype):
    rng = np.random.default_rng(1)
    for length in LENGTHS:
        for kind, x in logits(rng, (ELEMENTS // length + 1, length), np.finfo(dtype)):
            operands = operands_for(name, x.astype(dtype))
            if "grad" in name:  # a large g would scale the rounding of a subnormal slope
                operands[0] = np.clip(operands[0], -2, 2)
            with case(kind, length):
                assert worst_error(name, *operands) <= bound(name, dtype)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", NORMS)
def test_norms(name, dtype):
    rng = np.random.default_rng(2)
    for length in LENGTHS:
        for kind, x, eps in features(rng, (ELEMENTS // length + 1, length), np.finfo(dtype)):
            operands = operands_for(name, x.astype(dtype), eps=eps)
            with case(kind, length):
                assert worst_error(name, *operands) <= bound(name, dtype)


@pytest.mark.parametrize("dtype", FLOATS[:2])
@pytest.mark.parametrize("name", GUFUNCS)
def test_a_long_row_does_not_drift(name, dtype):
    x = np.resize(np.array([0.1, 0.7, 0.3], dtype), 200_003)
    operands = operands_for(name, x)
    if "grad" in name and name != "logsumexp_grad":
        operands[0] = x[::-1]
    assert worst_error(name, *operands) <= bound(name, dtype)


@pytest.mark.per_tier
@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", ["layer_norm", "layer_norm_grad_x"])
def test_long_rows_whose_mean_is_hard_to_guess(name, dtype):
    rng, length = np.random.default_rng(5), 64 * 301
    normal, sampled = rng.normal(size=length), np.arange(length) % 301 == 0
    misleading = [normal + shift * sampled for shift in (0.5, 0.7, 3, 1000)]
    cases = features(rng, (2, length), np.finfo(dtype))
    for kind, x, eps in [*cases, ("misleading", np.stack([normal, *misleading]), 1e-5)]:
        operands = operands_for(name, x.astype(dtype), eps=eps)
        with case(kind):
            assert worst_error(name, *operands) <= bound(name, dtype)


@pytest.mark.parametrize("dtype", FLOATS[1:])
@pytest.mark.parametrize("length", [5, 500])
def test_a_mean_of_g_whose_sum_would_overflow(length, dtype):
    g = (np.finfo(dtype).max * np.linspace(0.3, 0.4, length)).astype(dtype)
    x = np.linspace(0, 0.1, length, dtype=dtype)
    with np.errstate(all="raise"):
        got = gradients.softmax_grad(g, x)
    want, scale = rows.reference("softmax_grad", g / 2**20, x)
    assert rows.ulps(got / 2**20, want, scale).max() <= bound("softmax_grad", dtype)


def dominant_slope(name, g, x):
    """The gradient at the first element, from a formula in which nothing cancels."""
    g, x = g.astype(rows.WIDE), x.astype(rows.WIDE)
    y = rows.softmax(x)[0]
    if name == "softmax_grad":
        return y[:, 0] * np.sum(y[:, 1:] * (g[:, :1] - g[:, 1:]), -1)
    return g[:, 0] * np.sum(y[:, 1:], -1) - y[:, 0] * np.sum(g[:, 1:], -1)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", ["softmax_grad", "log_softmax_grad"])
def test_a_dominant_logit_keeps_its_remainder(name, dtype):
    rng = np.random.default_rng(4)
    info = np.finfo(dtype)
    for shape in [(1, 2), (70, 2), (70, 7), (37, 333), (19, 4500), (2, 140_001)]:
        gaps = rng.uniform(1, -0.7 * np.log(info.smallest_normal), (shape[0], 1))
        x = rng.uniform(-1, 0, shape) - np.log(shape[1]) - gaps
        x[:, 0] = 0
        x = (x + rng.normal(size=gaps.shape) * 5).astype(dtype)
        first = np.arange(shape[1]) == 0
        small = -np.exp(-gaps) * rng.random(shape) / shape[1]
        close = 3 - np.round(rng.random(shape) * 4) * 2 * info.eps
        for others in [0 * small, close if name == "softmax_grad" else small]:
            g = np.where(first, 3, others).astype(dtype)
            want = dominant_slope(name, g, x)
            for order, shift in [("C", 0), ("F", -1), ("C", shape[1] // 2)]:
                moved = (np.asarray(np.roll(a, shift, 1), order=order) for a in (g, x))
                with case(shape, order, shift):
                    got = GUFUNCS[name](*moved)[:, shift]
                    assert rows.ulps(got, want, want).max() <= bound(name, dtype)


def test_the_remainder_through_vjp():
    g, x, rest = np.float32([1, 0]), np.float32([20, 0]), float(1 / (1 + mpmath.exp(20)))
    for op in (uf.softmax, uf.log_softmax):
        assert_same(gradients.vjp(op, g, x)[0], np.float32([rest, -rest]), ulp=2)
    assert not gradients.softmax_grad(np.full(3, 0.1), [9.0, 0.0, 1.0]).any()


@pytest.mark.parametrize("dtype", FLOATS[1:])
@pytest.mark.parametrize("length", [3, 100])
def test_an_element_near_the_mean_keeps_its_digits(dtype, length):
    x = np.random.default_rng(3).normal(size=(200, length))
    x[:, 0] = x[:, 1:].mean(-1) + 0.02 / length
    alone = (np.arange(length) == 0).astype(dtype)
    assert worst_error("layer_norm", x.astype(dtype), alone, 0 * alone, 1e-5) <= 8


@pytest.mark.parametrize("eps", [1e-300, 1e-60, 1e60, 1e100])
def test_eps_beyond_the_range_of_float32(eps):
    x = np.float32([[1, 2, 4]]) * np.float32([[0], [1e-42], [1e-30], [1], [1e30]])
    for name in ("layer_norm", "rms_norm"):
        assert worst_error(name, *operands_for(name, x, eps=eps)) <= 8


def by_mpmath(name, x, weight=None, bias=None, eps=None):
    if weight is None:
        total = mpmath.log(sum(map(mpmath.exp, x)))
        logs = [value - total for value in x]
        return {"softmax": [*map(mpmath.exp, logs)], "log_softmax": logs}.get(name, [total])
    mean = sum(x) / len(x) if name == "layer_norm" else 0
    spread = mpmath.sqrt(sum((value - mean) ** 2 for value in x) / len(x) + eps)
    return [(value - mean) / spread * w + b for value, w, b in zip(x, weight, bias, strict=True)]


@pytest.mark.parametrize("name", rows.FORWARD)
def test_values_and_derivatives_by_mpmath(name):
    """Differentiates the definition, and so checks the formulas of the other references too."""
    op = GUFUNCS[name]
    operands = operands_for(name, np.array([0.3, -1.2, 2.0, 0.9]))
    g = np.array([0.5, -1.5, 0.25, 2.0])[: 1 if name == "logsumexp" else 4]
    arrays = [a for a in operands if np.ndim(a)]

    def forward(values):
        extra = [[0] * 4] * (name == "rms_norm") + operands[len(arrays) :]
        return by_mpmath(name, *values, *extra)

    def slope(k, i):
        def loss(step):
            values = [[*map(mpmath.mpf, a)] for a in arrays]
            values[k][i] += step
            return mpmath.fdot(g.tolist(), forward(values))

        return float(mpmath.diff(loss, 0))

    with mpmath.workdps(50):
        want = [*map(float, forward([[*map(mpmath.mpf, a)] for a in arrays]))]
        slopes = [[slope(k, i) for i in range(4)] for k in range(len(arrays))]
    np.testing.assert_allclose(op(*operands), np.squeeze(want), rtol=0, atol=1e-15)
    got = gradients.vjp(op, g.squeeze(), *operands)
    np.testing.assert_allclose(got[: len(arrays)], slopes, rtol=0, atol=1e-15)


def test_rows_that_have_broken_other_libraries():
    x = np.float32([30000, 30001, 30003])
    got = uf.layer_norm(x, np.ones_like(x), np.zeros_like(x), 1e-5)
    assert_same(got, np.float32([-1.0690415, -0.26726038, 1.3363019]), ulp=2)
    assert_same(uf.log_softmax([0.0, -45.0])[0], np.float64(-2.8625185805493936e-20), ulp=2)


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("length", [2, 64])
def test_landmarks_are_exact(dtype, length):
    values = np.linspace(-3000, 3000, 501).astype(dtype)
    lone = np.full((values.size, length), -np.inf, dtype)
    lone[:, 1] = values
    assert_same(uf.softmax(lone), np.isfinite(lone).astype(dtype))
    assert_same(uf.log_softmax(lone), lone - values[:, None])
    assert_same(uf.logsumexp(lone), values)
    assert not gradients.softmax_grad(values[:length], lone).any()
    constant = np.repeat(values[:, None], length, 1)
    assert_same(uf.softmax(constant), np.full_like(constant, 1 / length))
    bias = values[: length - 1]
    assert (uf.layer_norm(constant[:, 1:], bias, bias, 1e-12) == bias).all()
