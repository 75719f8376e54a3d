import numpy as np
from scipy import stats

from ufuncs._autodiff.programs.rules.distributions import CONTINUOUS

from ..matrices import regular
from ..rows import X, at, positive, row

TAILS = ("cdf", "logcdf", "sf", "logsf")
INSIDE, CHANCE = X(3, low=0.3, high=1.3), X(3, low=0.2, high=0.8)
OUTSIDE = np.array([-np.inf, -1, 0.7, 9, np.inf, np.nan])


def method(own, name, *arguments):
    """The arguments that are no variables are constants. SciPy computes in float64."""
    variables = [x for x in arguments if hasattr(x, "draw")]

    def function(*values):
        values = list(values)
        return getattr(own, name)(*[values.pop(0) if hasattr(x, "draw") else x for x in arguments])

    return row(getattr(type(own), name), function, *variables).only_double()


def continuous(name, called):
    own = getattr(stats, name)
    shapes = [X(low=1.5, high=3)] * own.numargs
    return method(own, called, INSIDE, *shapes, at(-1.9 if name == "pareto" else 0.1), at(1.5))


ROWS = [
    *[continuous(name, "logpdf") for name in CONTINUOUS],
    *[continuous(name, "logsf") for name, x in CONTINUOUS.items() if x.others],
    *[continuous(name, x) for name in ("norm", "weibull_min") for x in ("pdf", *TAILS[:3])],
    *[method(stats.t, name, X(3), 4, X(), positive()) for name in TAILS],
    *[
        method(own, name, CHANCE, X(), positive())
        for own, name in ((stats.norm, "ppf"), (stats.logistic, "isf"))
    ],
    *[method(stats.beta, name, OUTSIDE, 2, 3, 0, at(1.5)) for name in ("logpdf", "pdf", "cdf")],
    method(stats.norm, "logpdf", OUTSIDE, X(), at([[1], [-1]])),
    method(stats.lomax, "logpdf", OUTSIDE, positive(), 0, positive()),
    method(stats.expon, "logpdf", [0, 1], 0, positive()),
    method(stats.gamma, "pdf", [0, 1], at(2.5), 0, positive()),
    method(stats.bernoulli, "logpmf", [0, 1, 1], CHANCE),
    method(stats.binom, "logpmf", [0, 2, 5], 5, CHANCE),
    method(stats.binom, "pmf", [-1, 2, 6], 5, CHANCE),
    method(stats.betabinom, "logpmf", [0, 2, 5], 5, positive(), positive(3)),
    method(stats.poisson, "logpmf", [1, 1.5, 7], positive(3), 1),
    method(stats.poisson, "pmf", 3, positive()),
    method(stats.nbinom, "logpmf", [0, 2, 5], positive(), CHANCE),
    method(stats.geom, "logpmf", [1, 2, 5], CHANCE),
    *[method(stats.norm(1, scale=2), x, CHANCE) for x in ("logpdf", "pdf", *TAILS, "ppf", "isf")],
    row(
        stats.rv_continuous.__call__,
        lambda a, s: stats.gamma(a, scale=s).logpdf([1, 2]),
        positive(),
        positive(),
    ).only_double(),
    row(
        stats.rv_continuous.freeze, lambda mu: stats.poisson.freeze(mu).pmf(k=[1, 2]), positive()
    ).only_double(),
    *[
        method(stats.multivariate_normal, x, X(2, 3), X(3), regular(3, 3))
        for x in ("logpdf", "pdf")
    ],
    method(stats.multivariate_normal, "logpdf", X(3), np.ones(3), positive(3)),
    method(stats.multivariate_normal, "logpdf", X(3), X(), positive()),
    *[method(stats.multivariate_normal([1, 2], 3), x, X(2, 1, 2)) for x in ("logpdf", "pdf")],
    row(
        type(stats.multivariate_normal).__call__,
        lambda mean, cov: stats.multivariate_normal(mean, cov).logpdf([1, 2]),
        X(2),
        regular(2, 2),
    ).only_double(),
    method(stats.dirichlet, "logpdf", X(2, 2, low=0.2, high=0.4), positive(3)),
    method(stats.dirichlet, "pdf", [0.2, 0.3, 0.5], positive(3)),
]
