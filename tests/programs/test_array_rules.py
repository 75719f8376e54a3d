"""What differences cannot tell of the rules of NumPy's array functions: kinks, NaN and errors."""

import itertools
import math
import warnings

import mpmath
import numpy as np
import pytest

from ufuncs import gradients
from ufuncs.gradients import NotDifferentiable

pytestmark = pytest.mark.once

nan, inf = math.nan, math.inf
TIED = [1.0, 3.0, 3.0, 0.0]
NINTHS = np.linspace(0, 1, 9)


def slope(f, x):
    return gradients.grad(lambda x: np.sum(f(x)))(np.array(x, float))


def finite_only(y):
    return np.where(np.isfinite(y), y, 0)


SLOPES = {
    "max shares a tie": (np.max, TIED, [0, 0.5, 0.5, 0]),
    "min by rows": (lambda x: x.min(1), [[2, 2, 2], [1, 5, 6]], [[1 / 3] * 3, [1, 0, 0]]),
    "max ties with initial": (lambda x: x.max(initial=3), [3, 1], [0.5, 0]),
    "ptp of equal elements": (np.ptp, [2, 2], [0, 0]),
    "max keeps NaN visible": (lambda x: x.max(1), [[nan, 1], [2, 2]], [[nan, 0], [0.5, 0.5]]),
    "an unused NaN maximum": (lambda x: x.max(1)[1], [[nan, 1], [2, 1]], [[0, 0], [1, 0]]),
    "max selects": (lambda x: np.max(np.sqrt(x)), [0, 4], [0, 0.25]),
    "an infinite slope after max": (lambda x: np.sqrt(np.max(x)), [0, -1], [inf, 0]),
    "nanmax": (np.nanmax, [nan, 2, 2, 1], [0, 0.5, 0.5, 0]),
    "a running maximum at a tie": (lambda x: np.maximum.accumulate(x)[1], [1, 1], [0.5, 0.5]),
    "one zero factor": (np.prod, [3, 0, 5], [0, 15, 0]),
    "two zero factors": (np.prod, [0, 0, 5], [0, 0, 0]),
    "a product that underflows": (np.prod, [1e-200, 1e-200], [1e-200, 1e-200]),
    "a product that overflows": (np.prod, [1e200, 1e200], [1e200, 1e200]),
    "an unused NaN product": (lambda x: x.prod(1)[1], [[nan, 1], [2, 3]], [[0, 0], [3, 2]]),
    "cumprod with a zero": (np.cumprod, [2, 0, 3], [1, 8, 0]),
    "cumprod before a NaN": (lambda x: np.cumprod(x)[:2], [2, 3, nan], [4, 2, 0]),
    "cumsum before an infinite slope": (lambda x: np.cumsum(np.sqrt(x))[0], [4, 0], [0.25, 0]),
    "logaddexp from -inf": (np.logaddexp.accumulate, [-inf, 0, 0], [1, 1.5, 0.5]),
    "std of equal elements": (lambda x: x.std(1), [[2, 2], [1, 3]], [[0, 0], [-0.5, 0.5]]),
    "std that is only rounding": (np.std, [0.1] * 3, [0, 0, 0]),
    "nanstd of equal elements": (np.nanstd, [2, nan, 2], [0, 0, 0]),
    "nansum selects": (lambda x: np.nansum(np.sqrt(x)), [-1, 4], [0, 0.25]),
    "nanmean selects": (lambda x: np.nanmean(np.log(x)), [-1, 4, 1], [0, 0.125, 0.5]),
    "nanvar selects": (lambda x: np.nanvar(np.sqrt(x)), [-1, 1, 9], [0, -0.5, 1 / 6]),
    "nanmedian selects": (lambda x: np.nanmedian(np.sqrt(x)), [-1, 0, 4, 9], [0, 0, 0.25, 0]),
    "triu selects": (lambda x: np.triu(np.sqrt(x)), [[1, 4], [0, 1]], [[0.5, 0.25], [0, 0.5]]),
    "take selects": (lambda x: np.take(np.sqrt(x), [1, 1]), [0, 4], [0, 0.5]),
    "nan_to_num selects": (lambda x: np.nan_to_num(np.log(x), neginf=0), [-1, 0, 2], [0, 0, 0.5]),
    "select": (lambda x: np.select([x > 0], [np.sqrt(x)], x), [0, 4], [1, 0.25]),
    "sort keeps tied elements in order": (lambda x: np.sort(x) * [1, 2, 3, 4], TIED, [2, 3, 4, 1]),
    "median shares a tie": (np.median, [1, 1, 1], [1 / 3] * 3),
    "median between ties": (np.median, TIED, [0.5, 0.25, 0.25, 0]),
    "median keeps NaN visible": (np.median, [1, nan, 2], [0, nan, 0]),
    "a quantile at a tie": (lambda x: np.quantile(x, 1), TIED, [0, 0.5, 0.5, 0]),
    "many quantiles at a tie": (lambda x: np.quantile(x, NINTHS)[-1], TIED, [0, 0.5, 0.5, 0]),
    "quantiles at both ends": (lambda q: np.quantile([0, 1, 4], q), [0, 1], [2, 6]),
    "clip on its bounds": (lambda x: np.clip(x, 0, 1), [-1, 0, 1, 2], [0, 1, 1, 0]),
    "clip on its only bound": (lambda x: x.clip(0), [-1, 0], [0, 1]),
    "interp on knots": (lambda x: np.interp(x, [0, 1, 2], [0, 1, 4]), [0, 1, 2, inf], [1, 3, 3, 0]),
    "interp beside a jump": (lambda f: np.interp([0.5, 1.5], [0, 1, 1, 2], f), TIED, [0.5] * 4),
    "interp beside infinity": (
        lambda f: np.interp(0.25, [0, 1, 2], f),
        [0, 1, inf],
        [0.75, 0.25, 0],
    ),
    "weights outside all bins": (
        lambda w: np.histogram([0, 5], [0, 1], weights=np.sqrt(w))[0],
        [4, 0],
        [0.25, 0],
    ),
}


@pytest.mark.parametrize("name", SLOPES)
def test_slopes_at_special_points(name):
    f, x, expected = SLOPES[name]
    np.testing.assert_allclose(slope(f, x), expected, rtol=1e-14, atol=0)


@pytest.mark.parametrize("x", [[3, 0, 5, 0, 2], [1e-30, 2, 3, 5, 7]])
def test_the_hessian_of_a_product_divides_nothing(x):
    expected = np.zeros((5, 5))
    for i, j in itertools.permutations(range(5), 2):
        expected[i, j] = math.prod(x[k] for k in range(5) if k not in (i, j))
    for f in (np.prod, lambda x: np.cumprod(x)[-1]):
        np.testing.assert_allclose(gradients.hessian(f)(np.array(x, float)), expected, rtol=1e-15)


def test_a_symmetric_function_of_sorted_ties_has_its_hessian():
    found = gradients.hessian(lambda x: np.sum(np.sort(x) ** 2))(np.ones(3))
    np.testing.assert_array_equal(found, 2 * np.eye(3))


@pytest.mark.parametrize("x", [0.0, 1e-150, 0.5, -20.0, 700.0])
def test_i0_has_accurate_derivatives(x):
    first = gradients.grad(np.i0)
    bessel = [mpmath.besseli(n, x) for n in range(3)]
    assert first(x) == pytest.approx(float(bessel[1]), rel=1e-13, abs=0)
    assert gradients.grad(first)(x) == pytest.approx(float(bessel[0] + bessel[2]) / 2, rel=1e-13)


@pytest.mark.parametrize(
    "f",
    [
        np.nanmax,
        np.nanmean,
        np.nanvar,
        np.nanstd,
        np.nanmedian,
        lambda x, axis: np.nanquantile(x, 0.5, axis),
        lambda x, axis: np.nanquantile(x, NINTHS, axis),
    ],
)
def test_a_slice_of_nan_warns_and_adds_nothing(f):
    x = np.array([[nan, nan, nan], [1.0, nan, 4.0]])
    with pytest.warns(RuntimeWarning):
        found = slope(lambda x: finite_only(f(x, 1)), x)
    np.testing.assert_allclose(found, [[0, 0, 0], slope(lambda x: f(x, 0), x[1])])


@pytest.mark.parametrize(
    "f",
    [
        lambda x: np.max(x[:0]),
        lambda x: np.max(x, 2),
        lambda x: np.max(x, where=x > 0),
        lambda x: np.cumsum(x, 2),
        lambda x: np.cumulative_sum(x),
        lambda x: np.add.accumulate(x[0, 0]),
        lambda x: np.subtract.reduce(x, None),
        lambda x: np.add.reduceat(x, [5]),
        lambda x: np.var(x, ddof=1, correction=1),
        lambda x: np.average(x, weights=[1, 2]),
        lambda x: np.average(x, 0, [1, -1]),
        lambda x: np.quantile(x, 1.5),
        lambda x: np.quantile(x, 0.5, method="best"),
        lambda x: np.sort(x[0, 0]),
        lambda x: np.sort(x, kind="best"),
        lambda x: np.partition(x, 3),
        lambda x: np.take(x, [6]),
        lambda x: np.take(x, [0], mode="best"),
        lambda x: np.put(x, [6], 1),
        lambda x: np.putmask(x, [True], 1),
        lambda x: np.copyto(x, 1j),
        lambda x: np.fill_diagonal(x[0], 1),
        lambda x: np.select([[1, 0, 1]], [x]),
        lambda x: np.choose([2], x),
        lambda x: np.repeat(x, -1),
        lambda x: np.pad(x, -1),
        lambda x: np.split(x, 3),
        lambda x: np.diag(x[None]),
        lambda x: np.diff(x[0, 0]),
        lambda x: np.gradient(x, edge_order=2),
        lambda x: np.interp(x, [0, 1], x[0]),
        lambda x: np.convolve(x, x),
        lambda x: np.convolve(x[0], x[0, :0]),
        lambda x: np.convolve(x[0], x[0], "best"),
        lambda x: np.bincount([0, 1], x[0]),
        lambda x: np.linspace(x, 1, -1),
        lambda x: np.vander(x),
        lambda x: np.block([x, [x]]),
        lambda x: np.block((x, x)),
        lambda x: np.cov(x, fweights=[1, 2, 0.5]),
    ],
)
def test_bad_calls_raise_what_numpy_raises(f):
    x = np.arange(6.0).reshape(2, 3)
    with pytest.raises((ValueError, TypeError, IndexError, ZeroDivisionError)) as plain:
        f(x.copy())
    with pytest.raises(plain.type) as traced:
        slope(f, x)
    assert traced.type is not NotDifferentiable


@pytest.mark.parametrize(
    "f",
    [
        np.unique,
        np.count_nonzero,
        np.roots,
        lambda x: x[np.nonzero(x)],
        lambda x: x if np.any(x[-1:]) else 0 * x,
        lambda x: 0 * x if np.array_equal(x, TIED) else x,
        lambda x: x[~np.isin(x, [3])],
        lambda x: np.polymul(x[::-1], x),
    ],
)
def test_an_exact_value_that_a_small_step_would_change_is_refused(f):
    with pytest.raises(NotDifferentiable, match="found equal"):
        slope(f, TIED)


def test_any_needs_only_one_element():
    np.testing.assert_array_equal(slope(lambda x: x * np.any(x), TIED), 1)


def test_a_traced_value_is_not_written_into_a_view_from_outside():
    whole = np.zeros(5)
    outside = whole[1:]
    for write in (lambda x: np.put(outside, 0, x), lambda x: np.maximum.at(outside, [0], x[0])):
        with pytest.raises(NotDifferentiable, match="plain array"):
            slope(write, TIED)


def test_indices_and_shifts_may_change_after_their_use():
    def f(x):
        index = np.array([1, 1])
        results = np.take(x, index), np.roll(x, index[:1], 0)[:1], np.pad(x, index)[1:2]
        index[:] = 2
        return np.concatenate(results)

    np.testing.assert_array_equal(slope(f, TIED), [1, 2, 0, 1])


def test_out_receives_the_result():
    def f(x):
        totals, parts = np.zeros_like(x), (np.zeros_like(x), np.zeros_like(x))
        assert np.cumsum(x, 0, None, totals) is totals
        np.clip(x, 0.5, 2, out=x)
        np.modf(totals, out=parts)
        return parts[0] + x

    np.testing.assert_array_equal(slope(f, TIED), [5, 3, 2, 1])


@pytest.mark.parametrize(
    "f",
    [np.max, np.prod, np.cumprod, np.var, np.std, np.nanmean, np.median, np.sort, np.diff],
)
def test_float16_stays_float16(f):
    x = np.array([1.0, 0.5, 2.0], np.float16)
    value, found = gradients.value_and_grad(lambda x: np.sum(f(x)))(x)
    assert value.dtype == found.dtype == np.float16
    np.testing.assert_allclose(found, slope(f, x), atol=4e-3)


def test_large_arrays_take_the_same_conventions():
    x = np.random.default_rng(0).integers(0, 999, 20001).astype(float)
    for f in (np.max, np.median):
        is_found = x == f(x)
        np.testing.assert_allclose(slope(f, x), is_found / is_found.sum())
    ranks = slope(lambda x: np.sort(x) * np.arange(x.size), x).astype(int)
    np.testing.assert_array_equal(np.sort(x)[ranks], x)
    np.testing.assert_array_equal(np.sort(ranks), np.arange(x.size))


def test_nothing_warns_where_numpy_does_not():
    def f(x):
        inside = np.interp(x, [0, 1, 1, 2], x)
        return inside + np.std(0 * x) + np.prod(x) + np.cumprod(x) + np.geomspace(1, x[0], 4)

    with warnings.catch_warnings(), np.errstate(all="warn"):
        warnings.simplefilter("error")
        assert np.isfinite(slope(f, TIED)).all()
