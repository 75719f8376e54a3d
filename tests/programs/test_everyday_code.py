"""Habits of real programs: missing data, pandas, tests of a value's type, and silenced warnings."""

import warnings
from collections import deque
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special
from scipy.spatial.distance import cdist

from ufuncs.gradients import NotDifferentiable, grad, hessian, hvp, jacobian, jvp, value_and_grad

pytestmark = pytest.mark.once

X = np.array([0.3, 0.5, 0.9])
DATA = np.random.default_rng(0).normal(size=(5, 3))
SERIES = pd.Series([1.0, 5, 2], index=[2, 0, 1])


def differences(f, x):
    return np.array([(f(x + d) - f(x - d)) / 2e-6 for d in 1e-6 * np.eye(len(x))])


def assert_follows(f, x=X):
    value, found = value_and_grad(f)(x)
    assert value == pytest.approx(f(x.copy()))
    assert_allclose(found, differences(f, x), rtol=1e-6, atol=1e-8)


BY_ROW = {
    "matmul": lambda data, x: data @ x,
    "layers": lambda data, x: np.tanh(data @ np.outer(x, x)) @ x,
    "einsum": lambda data, x: np.einsum("ij,j->i", data, x),
    "vecdot": lambda data, x: np.vecdot(data, x),
    "cross": lambda data, x: np.cross(data, x).sum(1),
    "convolve": lambda data, x: np.convolve(data[:, 0], x, "valid"),
    "norm": lambda data, x: np.linalg.norm(data - x, axis=1),
    "bessel": lambda data, x: special.j0(data @ x) + np.i0(data @ x),
    "cdist": lambda data, x: cdist(data, x[None]),
    "softmax": lambda data, x: special.softmax(data * x, 1),
    "logsumexp": lambda data, x: special.logsumexp(data * x + [0, 0, -np.inf], 1),
}


@pytest.mark.parametrize("model", BY_ROW.values(), ids=BY_ROW)
def test_a_row_of_missing_data_that_is_skipped_adds_nothing(model):
    incomplete = np.vstack([[np.nan, 1, 2], DATA])

    def loss(x, data):
        return np.nansum(model(data, x) ** 3)

    for transform in (grad, hessian):
        assert_allclose(transform(loss)(X, incomplete), transform(loss)(X, DATA), rtol=1e-12)


def test_missing_data_that_counts_still_gives_nan():
    incomplete = np.vstack([[np.nan, 1, 2], DATA])
    found = grad(lambda x: np.sum((incomplete @ x)[:3]))(X)
    assert_allclose(found, incomplete[:3].sum(0))


def test_a_special_function_in_a_branch_that_is_not_taken_adds_nothing():
    found = grad(lambda x: np.where(x > 0, special.y0(x), x).sum())(np.array([0.0, -1, 1]))
    assert_allclose(found, [1, 1, -special.y1(1)])


def added_in_place(series):
    array = np.zeros(3)
    array += series
    return array


@pytest.mark.parametrize(
    "step",
    [
        np.cumsum,
        np.cumprod,
        np.transpose,
        np.squeeze,
        np.flip,
        np.sort,
        np.nan_to_num,
        np.add.accumulate,
        added_in_place,
        lambda r: np.repeat(r, 2),
        lambda r: np.maximum(SERIES, 2.5 * r),
        lambda r: special.xlogy(SERIES, r),
        lambda r: np.clip(SERIES, None, r.max()),
        lambda r: np.exp(r, out=np.empty(3)),
        lambda r: np.matmul(pd.DataFrame(DATA), r.to_numpy()),
        lambda r: r.to_numpy() if isinstance(r, pd.Series) else r,
    ],
)
def test_a_result_is_a_series_just_where_it_would_be(step):
    """A Series has another default for `ddof` than an array."""
    assert_follows(lambda x: step(SERIES * x).var())


def test_a_number_is_told_from_an_array():
    def f(x):
        return x * (1 + hasattr(x, "__len__") + 2 * isinstance(x, Iterable) + 4 * hasattr(x, "T"))

    for x in (2.0, np.float64(2), np.full(1, 2.0)):
        assert grad(f)(x) == f(x) / 2


def test_pythons_numbers_have_their_parts():
    def f(x):
        z = complex(x[0], x[1])
        return (z * z).real + z.conjugate().imag * float(x[2]).real + float(x[2]).imag

    assert_follows(f)


def test_a_deque_is_a_sequence():
    assert_follows(lambda x: np.mean(deque(x, maxlen=2)) ** 2)


def test_single_elements_of_flat():
    def f(x):
        a = (DATA * x).T
        a.flat[-2] = a.flat[1] * a.flat[7]
        return np.sum(a**2)

    assert_follows(f)


def test_a_float_is_no_index():
    with pytest.raises(IndexError):
        grad(lambda x: x[x[0]])(X)


def test_a_condition_that_is_exactly_zero_is_refused():
    with pytest.raises(NotDifferentiable, match="found equal"):
        grad(lambda x: np.where(x, x, 0).sum())(np.zeros(2))


@pytest.mark.parametrize("size", [2, 5000])
@pytest.mark.parametrize("unit", [1, 0.6 + 0.8j])
@pytest.mark.parametrize("square", [lambda a: a**2, np.square, lambda a: a * a])
def test_a_squared_magnitude_has_its_curvature_at_zero(square, unit, size):
    x = np.arange(size, dtype=float)
    assert_allclose(hvp(lambda x: np.sum(square(np.abs(x * unit))))(x, np.ones(size)), 2)


def test_a_logistic_function_that_is_broadcast_keeps_its_tails():
    def f(x):
        with np.errstate(over="ignore"):
            return np.sum(np.ones((3000, 2)) / (1 + np.exp(-x)))

    assert_array_equal(grad(f)(np.array([-1000.0, 0])), [0, 750])


def test_a_warning_is_raised_under_the_filters_of_its_own_step():
    def f(x):
        with warnings.catch_warnings(action="ignore"):
            logarithm = np.log(x)
        return np.where(x > 0, logarithm, x).sum()

    with warnings.catch_warnings(action="error"):
        assert_array_equal(grad(f)(-np.ones(5000)), 1)


def test_few_elements_of_a_large_array_to_second_order():
    def f(x):
        windows = np.lib.stride_tricks.sliding_window_view(x, 2)
        return np.sum(x[[1, 1, 4]] ** 3) + np.sum(windows[[4, 5]] ** 3) + np.sum(x[x > 2998] ** 3)

    x = np.arange(3000.0)
    uses = np.bincount([1, 1, 4, 4, 5, 5, 6, 2999])
    assert_array_equal(hvp(f)(x, np.ones(3000)), 6 * uses * x)
    assert jvp(f, (np.ones(3000),), x) == 3 * uses @ x**2


@pytest.mark.parametrize("rows", [1, 20])
def test_a_jacobian_has_its_arguments_dtype_in_either_mode(rows):
    assert jacobian(lambda x: np.ones((rows, 3)) @ x)(X.astype("f")).dtype == "f"


def test_a_bad_direction_is_named():
    with pytest.raises(TypeError, match="tangent is complex"):
        jvp(lambda x: 2 * x, (1j * X,), X)
    with pytest.raises(ValueError, match="v of shape"):
        hvp(np.sum)(X, np.ones(2))
