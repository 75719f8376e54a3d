"""The distributions of `scipy.stats` away from the inside of their support, and their refusals."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from ufuncs._autodiff.programs.rules.distributions import CONTINUOUS
from ufuncs.gradients import NotDifferentiable, grad, hessian, value_and_grad

pytestmark = pytest.mark.once

POINTS = np.array([-np.inf, -1, 0, 1e-9, 0.5, 1, 2, 30, np.inf, np.nan])


@pytest.mark.parametrize("name", CONTINUOUS)
def test_values_are_scipys_at_the_ends_and_beyond(name):
    own = getattr(stats, name)

    def f(scale):
        values = own.logpdf(POINTS, *[2.0] * own.numargs, scale=scale)
        return np.sum(values[np.isfinite(values)]), values

    scales = np.array([[1.0], [0], [-1]])
    with np.errstate(all="ignore"):
        (_, found), gradient = value_and_grad(f, has_aux=True)(scales)
        assert_allclose(found, f(scales)[1], rtol=1e-12, atol=1e-15)
    assert np.isfinite(gradient[0])
    assert_array_equal(gradient[1:], 0)


def test_a_normal_sample_has_the_textbooks_information():
    x = np.random.default_rng(0).normal(2, 3, 5000)
    found = hessian(lambda p: -stats.norm(*p).logpdf(x).sum())(np.array([x.mean(), x.std()]))
    assert_allclose(found, np.diag([1, 2]) * len(x) / x.var(), atol=1e-9)


def test_a_far_tail_keeps_its_slope():
    # Mills' ratio is x + 1 / x, to the next power.
    assert grad(stats.norm.logsf)(1e4) == pytest.approx(-1e4 - 1e-4, rel=1e-13)


def test_a_count_that_is_certain_has_a_slope_at_the_end_of_the_range():
    assert grad(lambda mu: stats.poisson.logpmf(0, mu))(0.0) == -1
    assert grad(lambda p: stats.binom.logpmf(3, 3, p))(1.0) == 3


@pytest.mark.parametrize(
    "f",
    [
        lambda x: stats.poisson.logpmf(x, 2),
        lambda x: stats.binom.logpmf(1, x, 0.5),
        lambda x: stats.poisson.pmf(1, x - 2),
        lambda x: stats.gamma.cdf(1, x),
        lambda x: stats.nct.logpdf(x, 3, 1),
        lambda x: stats.norm(x).rvs(),
        lambda x: stats.multivariate_normal.logpdf(
            [0, 0], cov=x * np.ones((2, 2)), allow_singular=True
        ),
    ],
)
def test_what_has_no_rule_is_refused(f):
    with pytest.raises(NotDifferentiable):
        grad(f)(2.0)


def test_a_wrong_parameter_is_named():
    with pytest.raises(TypeError, match="a, loc, scale"):
        grad(lambda x: stats.gamma.logpdf(x, shape=2))(1.0)
