"""The multivariate normal and the Dirichlet distribution of `scipy.stats`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import stats

from ..operations import refuse, value_of
from .distributions import LOG_ROOT_2PI, gammaln, in_float64, xlogy
from .matrices import diagonal
from .scipy_systems import solve_triangular


class Normal:
    """A frozen multivariate normal distribution with traced parameters."""

    def __init__(
        self, mean: Any = None, cov: Any = 1, allow_singular: bool = False, seed: Any = None
    ) -> None:
        mean = None if mean is None else in_float64(mean)
        if isinstance(cov, stats.Covariance):
            cov = cov.covariance
        cov = in_float64(1 if cov is None else cov)
        plain = stats.multivariate_normal(value_of(mean), value_of(cov), allow_singular)
        self.dim = size = plain.dim
        if plain.cov_object.rank < size:
            raise refuse("a singular normal distribution has no derivative rule", "add a jitter")
        self.mean = np.zeros(size) if mean is None else mean.reshape(size).copy()
        self.cov = cov.reshape(size, size).copy() if cov.size == size**2 else cov * np.eye(size)
        self._factor = np.linalg.cholesky(self.cov)

    def logpdf(self, x: Any) -> Any:
        x = in_float64(x)
        offsets = (x[..., None] if self.dim == 1 and x.ndim < 2 else x) - self.mean
        columns = offsets.reshape(-1, self.dim).T
        white = solve_triangular(self._factor, columns, lower=True, check_finite=False)
        constant = np.sum(np.log(diagonal(self._factor))) + self.dim * LOG_ROOT_2PI
        logarithms = -0.5 * np.sum(white**2, 0) - constant
        return np.squeeze(logarithms.reshape(offsets.shape[:-1]))[()]

    def pdf(self, x: Any) -> Any:
        return np.exp(self.logpdf(x))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(_FROZEN_NORMAL, name):
            raise AttributeError(f"a frozen distribution has no attribute {name!r}")
        raise refuse(f"multivariate_normal.{name} has no derivative rule", "write out its formula")


def _normal(
    name: str, _own: Any, x: Any, mean: Any = None, cov: Any = 1, allow_singular: bool = False
) -> Any:
    return getattr(Normal(mean, cov, allow_singular), name)(x)


def _frozen_normal(name: str, frozen: Any, x: Any) -> Any:
    return _normal(name, None, x, frozen.mean, frozen.cov, frozen.allow_singular)


def _dirichlet(own: Any, x: Any, alpha: Any) -> Any:
    x, alpha = in_float64(x), in_float64(alpha)
    own.logpdf(value_of(x), value_of(alpha))  # for its errors
    if len(x) < len(alpha):
        x = np.concatenate([x, 1 - np.sum(x, 0, keepdims=True)])
    constant = gammaln(np.sum(alpha)) - np.sum(gammaln(alpha))
    return np.squeeze(constant + np.sum(xlogy(alpha - 1, x.T).T, 0))[()]


_NORMAL, _FROZEN_NORMAL = type(stats.multivariate_normal), type(stats.multivariate_normal())
_DIRICHLET = type(stats.dirichlet)

RULES: dict[object, Callable[..., Any]] = {
    _NORMAL.__call__: lambda _own, *given, **keywords: Normal(*given, **keywords),
    _NORMAL.logpdf: partial(_normal, "logpdf"),
    _NORMAL.pdf: partial(_normal, "pdf"),
    _FROZEN_NORMAL.logpdf: partial(_frozen_normal, "logpdf"),
    _FROZEN_NORMAL.pdf: partial(_frozen_normal, "pdf"),
    _DIRICHLET.logpdf: _dirichlet,
    _DIRICHLET.pdf: lambda own, x, alpha: np.exp(_dirichlet(own, x, alpha)),
}
