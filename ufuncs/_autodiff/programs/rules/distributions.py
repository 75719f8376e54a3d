"""The formulas of the common distributions of `scipy.stats`, in their standard form.

Each takes the variable and then the shape parameters, and holds on the support and at its ends.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...._registry import UFUNCS
from ..operations import as_array, value_of

# This package's own, which are the quicker on the data too.
betaln, gammaln, i0e, xlogy, xlog1py = (
    UFUNCS[name] for name in ("betaln", "gammaln", "i0e", "xlogy", "xlog1py")
)
expit, log_expit, logit = (UFUNCS[name] for name in ("sigmoid", "log_sigmoid", "logit"))
ndtr, log_ndtr, ndtri = (UFUNCS[name] for name in ("ndtr", "log_ndtr", "ndtri"))

Formula = Callable[..., Any]
Interval = tuple[float, float]

REAL, POSITIVE, UNIT = (-math.inf, math.inf), (0.0, math.inf), (0.0, 1.0)
LOG_2, LOG_PI = math.log(2), math.log(math.pi)
LOG_ROOT_2PI = (LOG_2 + LOG_PI) / 2


class Distribution(NamedTuple):
    support: Interval
    """All intervals are open."""
    shapes: tuple[Interval, ...]
    """Where each shape parameter is valid."""
    logarithm: Formula
    """Of the density or the mass."""
    others: Mapping[str, Formula] = {}
    """By the name of SciPy's method."""


def in_float64(x: Any) -> Any:
    return as_array(x).astype(float, casting="same_kind", copy=False)


def _symmetric(cdf: Formula, logcdf: Formula, ppf: Formula) -> dict[str, Formula]:
    mirrored = {"sf": lambda z: cdf(-z), "logsf": lambda z: logcdf(-z), "isf": lambda q: -ppf(q)}
    return {"cdf": cdf, "logcdf": logcdf, "ppf": ppf, **mirrored}


def _of_hazard(total: Formula) -> dict[str, Formula]:
    """From the cumulative hazard."""
    return {
        "logsf": lambda *given: -total(*given),
        "sf": lambda *given: np.exp(-total(*given)),
        "cdf": lambda *given: -np.expm1(-total(*given)),
        "logcdf": lambda *given: _log_of_complement(total(*given)),
    }


def _log_of_complement(hazard: Any) -> Any:
    is_small = value_of(hazard) < LOG_2
    return np.where(
        is_small, np.log(-np.expm1(-hazard)), np.log1p(-np.exp(-np.where(is_small, 1, hazard)))
    )


def _through(formulas: Mapping[str, Formula], standardised: Formula) -> dict[str, Formula]:
    def composed(formula: Formula) -> Formula:
        return lambda *given: formula(standardised(*given))

    return {name: composed(formulas[name]) for name in ("cdf", "logcdf", "sf", "logsf")}


def _normal(z: Any) -> Any:
    return -0.5 * z**2 - LOG_ROOT_2PI


def _student(z: Any, df: Any) -> Any:
    return -betaln(df / 2, 0.5) - 0.5 * np.log(df) - (df + 1) / 2 * np.log1p(z * z / df)


def _gamma(z: Any, a: Any) -> Any:
    return xlogy(a - 1, z) - z - gammaln(a)


def _fisher(z: Any, m: Any, n: Any) -> Any:
    tail = (m + n) / 2 * np.log1p(m * z / n)
    return m / 2 * np.log(m / n) + xlogy(m / 2 - 1, z) - tail - betaln(m / 2, n / 2)


def _log_choose(n: Any, k: Any) -> Any:
    return -np.log1p(n) - betaln(n - k + 1, k + 1)


_NORMAL = _symmetric(ndtr, log_ndtr, ndtri)

CONTINUOUS = {
    "norm": Distribution(REAL, (), _normal, _NORMAL),
    "t": Distribution(REAL, (POSITIVE,), _student),
    "cauchy": Distribution(REAL, (), lambda z: -2 * np.log(np.hypot(1, z)) - LOG_PI),
    "laplace": Distribution(REAL, (), lambda z: -abs(z) - LOG_2),
    "logistic": Distribution(
        REAL, (), lambda z: log_expit(z) + log_expit(-z), _symmetric(expit, log_expit, logit)
    ),
    "gumbel_r": Distribution(REAL, (), lambda z: -z - np.exp(-z)),
    "gumbel_l": Distribution(REAL, (), lambda z: z - np.exp(z), _of_hazard(np.exp)),
    "skewnorm": Distribution(REAL, (REAL,), lambda z, a: LOG_2 + _normal(z) + log_ndtr(a * z)),
    "vonmises": Distribution(
        REAL,
        (POSITIVE,),
        lambda z, kappa: -2 * kappa * np.sin(z / 2) ** 2 - np.log(2 * np.pi * i0e(kappa)),
    ),
    "expon": Distribution(POSITIVE, (), np.negative, _of_hazard(lambda z: z)),
    "halfnorm": Distribution(POSITIVE, (), lambda z: LOG_2 + _normal(z)),
    "halfcauchy": Distribution(POSITIVE, (), lambda z: LOG_2 - LOG_PI - np.log1p(z * z)),
    "rayleigh": Distribution(
        POSITIVE, (), lambda z: np.log(z) - 0.5 * z * z, _of_hazard(lambda z: 0.5 * z * z)
    ),
    "lognorm": Distribution(
        POSITIVE,
        (POSITIVE,),
        lambda z, s: _normal(np.log(z) / s) - np.log(s * z),
        _through(_NORMAL, lambda z, s: np.log(z) / s),
    ),
    "gamma": Distribution(POSITIVE, (POSITIVE,), _gamma),
    "chi2": Distribution(POSITIVE, (POSITIVE,), lambda z, df: _gamma(z / 2, df / 2) - LOG_2),
    "invgamma": Distribution(
        POSITIVE, (POSITIVE,), lambda z, a: -(a + 1) * np.log(z) - gammaln(a) - 1 / z
    ),
    "invgauss": Distribution(
        POSITIVE,
        (POSITIVE,),
        lambda z, mu: -LOG_ROOT_2PI - 1.5 * np.log(z) - (z / mu - 1) ** 2 / (2 * z),
    ),
    "weibull_min": Distribution(
        POSITIVE, (POSITIVE,), lambda z, c: np.log(c) + xlogy(c - 1, z) - z**c, _of_hazard(np.power)
    ),
    "f": Distribution(POSITIVE, (POSITIVE, POSITIVE), _fisher),
    "pareto": Distribution(
        (1, math.inf),
        (POSITIVE,),
        lambda z, b: np.log(b) - (b + 1) * np.log(z),
        _of_hazard(lambda z, b: b * np.log(z)),
    ),
    "uniform": Distribution(UNIT, (), lambda z: np.zeros(np.shape(z))),
    "beta": Distribution(
        UNIT,
        (POSITIVE, POSITIVE),
        lambda z, a, b: xlogy(a - 1, z) + xlog1py(b - 1, -z) - betaln(a, b),
    ),
}

COUNT = (-1.0, math.inf)
TRIALS = (-0.5, math.inf)
"""For a whole number, in which there is no derivative, and which no count may exceed."""

DISCRETE = {
    "bernoulli": Distribution((-1, 2), (UNIT,), lambda k, p: xlogy(k, p) + xlog1py(1 - k, -p)),
    "binom": Distribution(
        COUNT, (TRIALS, UNIT), lambda k, n, p: _log_choose(n, k) + xlogy(k, p) + xlog1py(n - k, -p)
    ),
    "betabinom": Distribution(
        COUNT,
        (TRIALS, POSITIVE, POSITIVE),
        lambda k, n, a, b: _log_choose(n, k) + betaln(k + a, n - k + b) - betaln(a, b),
    ),
    "poisson": Distribution(COUNT, (POSITIVE,), lambda k, mu: xlogy(k, mu) - gammaln(k + 1) - mu),
    "nbinom": Distribution(
        COUNT,
        (POSITIVE, UNIT),
        lambda k, n, p: (
            gammaln(n + k) - gammaln(k + 1) - gammaln(n) + n * np.log(p) + xlog1py(k, -p)
        ),
    ),
    "geom": Distribution(POSITIVE, (UNIT,), lambda k, p: xlog1py(k - 1, -p) + np.log(p)),
}
