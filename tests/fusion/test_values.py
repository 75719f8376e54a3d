"""A fused ufunc gives the bits and the warnings of its operators, called one by one."""

from concurrent.futures import ThreadPoolExecutor

import mpmath
import numpy as np
import pytest
from scipy import optimize

import ufuncs as uf
from ufuncs import _kernels

from ..support import layouts
from ..support.compare import (
    DIVIDE,
    INVALID,
    OVERFLOW,
    assert_same,
    flags_of,
    recorded_flags,
    ulp_distance,
)
from ..support.formulas import wide_formula
from ..support.operands import anywhere, mixed, specials
from ..support.table import EVERY, distinct_loops, each, ufunc_of


def sample(seed, char, count, special=0.0):
    rng = np.random.default_rng(seed)
    values = rng.uniform(-2, 4, (4, count)).astype(char)
    return list(
        np.where(rng.random(values.shape) < special, rng.choice(specials(char), count), values)
    )


def assert_all_same(got, want):
    for ours, expected in zip(got, want, strict=True):
        assert_same(ours, np.broadcast_to(expected, np.shape(ours)))


@each(EVERY)
def test_every_operator_keeps_its_bits_and_flags(op):
    ufunc = ufunc_of(op)
    fused = uf.fuse(ufunc)
    for loop in distinct_loops(op):
        operands = mixed(op, loop, 700)
        for part in (operands, [x[:350] for x in operands]):
            with recorded_flags() as flags:
                want = ufunc(*part)
            assert flags_of(fused, *part) == flags
            assert_same(fused(*part), want, part)


@pytest.mark.parametrize(
    "name", ["less", "greater", "less_equal", "greater_equal", "equal", "not_equal"]
)
def test_where_on_a_comparison(name):
    def function(x, y):
        return np.where(getattr(np, name)(x, y), x, 7)

    x, y = np.meshgrid(specials("f"), specials("f"))
    assert_same(uf.fuse(function)(x, y), function(x, y))


@pytest.mark.parametrize("count", [5, 64, 1000, 70_001])
def test_outputs_may_be_inputs(count):
    def rotate(a, b, c, d):
        return b, np.log(c) + a, a * b - c / np.maximum(a, d)

    a, b, c, d = sample(0, "f", count, special=0.01)
    want = [np.copy(x) for x in uf.fuse(rotate)(a, b, c, d)]
    assert_all_same(want, (b, uf.log(c) + a, a * b - c / uf.maximum(a, d)))
    uf.fuse(rotate)(a, b, c, d, out=(a, b, c))
    assert_all_same((a, b, c), want)


def test_overlap_methods_and_masks():
    fused = uf.fuse(lambda a, b: 2 * a + b)
    x = np.arange(3000.0)
    fused(x[:-1], x[1:], out=x[1:])
    assert_same(x[1:], 3 * np.arange(2999.0) + 1)
    assert fused.reduce([1.0, 0.0, 1.0, 1.0]) == 0b1011
    assert fused.accumulate([1.0, 0.0, 1.0, 1.0]).tolist() == [1, 2, 5, 11]
    assert fused.outer([1, 2], [0, 1]).tolist() == [[2, 3], [4, 5]]
    root, x = uf.fuse(lambda x: np.sqrt(x) + 1), np.resize([4.0, -1.0, 9.0], 999)
    assert flags_of(root, x, out=x, where=x > 0) == set()
    assert_same(x, np.resize([3.0, -1.0, 4.0], 999))


@pytest.mark.parametrize("layout", layouts.LAYOUTS)
@pytest.mark.parametrize("char", "efd")
def test_layouts(layout, char):
    fused = uf.fuse(lambda a, b, c: (np.exp(a * b) - c, a > c))
    a, b, c, _ = (x.reshape(70, 301) for x in sample(1, char, 70 * 301))
    for b_part, c_part in ((b, c), (b[0], c[:, :1])):
        want = uf.exp(a * b_part) - c_part, a > c_part
        assert_all_same(fused(layout(a), layout(b_part), layout(c_part)), want)
    assert fused(a[:0], b[:0], 1.0)[0].shape == (0, 301)


def test_true_flags_are_kept_and_false_ones_dropped():
    fused = uf.fuse(lambda x, y: np.where(x < y, np.maximum(x, 0), np.exp(x)) / y)
    x, y = np.full(300_001, np.nan), np.ones(300_001)
    x[::2] = -np.inf
    assert flags_of(fused, x, y) == set()
    for last, flag in (((-1, 0), INVALID), ((1, 0), DIVIDE), ((800, 1), OVERFLOW)):
        x[-1], y[-1] = last
        assert flags_of(fused, x, y) == {flag}
        assert flags_of(fused, x[-1], y[-1]) == {flag}
    # Nor does the padding of a short block raise any.
    inverse = uf.fuse(lambda x: np.log(x) + 1 / x)
    assert not any(flags_of(inverse, np.ones(count, "f")) for count in range(1, 140))


@pytest.mark.parametrize("char", "fd")
@pytest.mark.parametrize("n", [-31, -12, -3, 4, 5, 6, 7, 8, 9, 11, 12, 31, 33])
def test_whole_powers_are_as_accurate_as_power(char, n):
    rng, info = np.random.default_rng(0), np.finfo(char)
    exponents = rng.uniform(info.minexp - info.nmant, info.maxexp, 300) / n
    x = np.concatenate([anywhere(rng, char, (-3, 3), 200), 2**exponents]).astype(char)
    x = x[np.isfinite(x) & (x != 0)]
    with mpmath.workprec(200):
        want = np.array([float(mpmath.mpf(float(value)) ** n) for value in x]).astype(char)
    fused = uf.fuse(lambda x: x**n)
    assert ulp_distance(fused(x), want).max() <= 1
    assert_same(np.array([fused(value) for value in x]), fused(x))
    for value in specials(char):
        assert_same(fused(value), uf.power(value, n), ulp=2)
        assert flags_of(fused, value) == flags_of(uf.power, value, n)


@pytest.mark.parametrize("char", "efdl")
def test_work_that_varies_along_few_axes_is_hoisted(char):
    def function(a, b, c, s):
        return np.exp(-a * a) * np.sin(b * s) + np.log(c + np.cos(a)), np.sqrt(b)

    a, b, c = (np.arange(n).astype(char) % 7 for n in (300, 200, 4))
    operands, fused = (a[:, None], b, c[:, None, None], 0.5), uf.fuse(function)
    with uf.accelerate():
        assert_all_same(fused(*operands), function(*operands))
        assert flags_of(fused, *operands) == flags_of(function, *operands)
    assert_all_same(fused.max(*operands, axis=1), [x.max(1) for x in fused(*operands)])


@pytest.mark.once
def test_hoisting_runs_each_function_at_its_own_shape(monkeypatch):
    codes, make = [], _kernels.Routine
    monkeypatch.setattr(_kernels, "Routine", lambda code: codes.append(code) or make(code))
    fused = uf.fuse(lambda a, b: np.exp(a) * np.sin(b))
    fused(np.ones((300, 1)), np.ones(400))
    fused(np.ones((500, 1)), np.ones(600))
    assert [[x.kernel for x in code.operations] for code in codes[1:]] == [
        ["exp"],
        ["sin"],
        ["multiply"],
    ]


@pytest.mark.parametrize("char", "fdl")
def test_a_kernels_variant_for_a_scalar_stays_within_its_output(char):
    fused, x = uf.fuse(lambda x: np.round(x, -1)), np.arange(100).astype(char)
    for count in range(1, 70):
        room = np.zeros(200, char)
        fused(x[:count], out=room[:count])
        assert_same(room, np.pad(uf.round(x[:count], -1), (0, 200 - count)))


@pytest.mark.parametrize("char", "bBhHiIlL")
@pytest.mark.parametrize("n", [1, 2, 8, 64, 6, -2])
def test_integers_and_a_power_of_two(char, n):
    n, x = np.array(n).astype(char)[()], np.resize(specials(char), 300)

    def function(x):
        return x * n, n * x, x // n, x % n, n // x

    assert_all_same(uf.fuse(function)(x), function(x))


def test_a_program_with_thousands_of_values_alive():
    wide = wide_formula(799)
    x = np.linspace(0, 1, 1500)
    assert_same(uf.fuse(wide)(x), wide(x))


def test_many_threads_with_every_mix_of_scalars():
    def function(a, b, c, d, e, f):
        return np.sqrt(a * a + b * b) * c - np.maximum(d, e) / f

    fused, arrays = uf.fuse(function), [*sample(2, "d", 20_000), *sample(3, "d", 20_000)[:2]]

    def check(scalars):
        operands = [x[0] if scalars >> k & 1 else x for k, x in enumerate(arrays)]
        assert_same(fused(*operands), function(*operands))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(check, [scalars for scalars in range(64) for _ in range(3)]))


@pytest.mark.once
def test_scipy_finds_the_parameters_to_fit():
    t = np.linspace(0, 2, 20)
    decay = uf.fuse(lambda t, height, rate: height * np.exp(-rate * t))
    np.testing.assert_allclose(optimize.curve_fit(decay, t, 3 * np.exp(-t / 2))[0], [3, 0.5])
