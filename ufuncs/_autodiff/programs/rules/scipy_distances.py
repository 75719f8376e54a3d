"""`cdist`, `pdist` and `squareform`. A distance of 0 has the gradient 0."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial import distance

from ..operations import Operation, as_array, is_traced, refuse, value_of
from .linalg_norms import check_origin
from .matrices import triangle

_POWERS = {"euclidean": 2, "cityblock": 1, "chebyshev": np.inf}
# Matrix products lose the digits by which the least distance is smaller than the points' spread.
_CLOSE = 1e-4


def _pulled(weights: Any, a: Any, b: Any, least: float) -> Any:
    """For each row of `a`, the weighted sum of its differences from the rows of `b`."""
    centre = value_of(b).mean(0)
    near_a, near_b = a - centre, b - centre
    if least < _CLOSE * np.max(abs(value_of(near_b)), initial=0):
        sums = [np.vecdot(weights, a[:, k, None] - b[:, k]) for k in range(a.shape[1])]
        return np.stack(sums, -1)
    return near_a * np.sum(weights, 1, keepdims=True) - weights @ near_b


def _weights(g: Any, y: Any, a: Any, b: Any, is_squared: bool) -> tuple[Any, float]:
    """Also the least distance that a weight was divided by."""
    if is_squared:
        return 2 * g, np.inf
    is_zero = value_of(y) == 0
    if is_zero.any():
        if is_traced(a, b):
            rows, columns = np.nonzero(is_zero)
            check_origin(a[rows] - b[columns])
        y = np.where(is_zero, np.inf, y)
    return g / y, np.min(value_of(y))


def _cdist_gradients(g: Any, wanted: Any, y: Any, a: Any, b: Any, metric: str) -> Any:
    if not y.size:
        return None, None
    weights, least = _weights(g, y, a, b, metric == "sqeuclidean")
    in_a = _pulled(weights, a, b, least) if wanted[0] else None
    return in_a, _pulled(weights.T, b, a, least) if wanted[1] else None


def _pdist_gradient(g: Any, y: Any, x: Any, metric: str) -> Any:
    if not y.size:
        return None
    weights, least = _weights(_square(g), _square(y), x, x, metric == "sqeuclidean")
    return _pulled(weights, x, x, least)


_between = Operation(distance.cdist, together=_cdist_gradients, spreads_nan=True)
_within = Operation(distance.pdist, _pdist_gradient, spreads_nan=True)
_square: Operation = Operation(distance.squareform, lambda g, _y, _x: _condensed(g + g.T))
_condensed: Operation = Operation(
    partial(distance.squareform, checks=False),
    lambda g, _y, _x: triangle(_square(g), lower=False) if g.size else None,
    selects=True,
)


def _squareform(X: Any, force: str = "no", checks: bool = True) -> Any:
    x = as_array(X)
    if force != "no" or x.ndim != 1:
        distance.squareform(value_of(x), force, checks)  # for its errors
    return _square(x) if x.ndim == 1 else _condensed(x)


def _unit(x: Any, is_centred: bool) -> Any:
    x = x - np.mean(x, 1, keepdims=True) if is_centred else x
    return x / np.linalg.norm(x, axis=1, keepdims=True)


def _distances(points: list[Any], metric: Any, options: dict[str, Any]) -> Any:
    """Between two sets of points, or within one."""
    points = [as_array(x).astype(float, copy=False) for x in points]
    is_pair = len(points) == 2
    if {x.ndim for x in points} != {2} or points[0].shape[1] != points[-1].shape[1]:
        raise ValueError("the points must be matrices with the same number of columns")
    euclidean = _between if is_pair else _within
    power = options.pop("p", 2) if metric == "minkowski" else _POWERS.get(metric)
    if metric in ("sqeuclidean", "euclidean", "cityblock", "minkowski") and power != np.inf:
        weights = options.pop("w", None)
        if weights is not None:
            if np.any(value_of(as_array(weights)) < 0):
                raise ValueError("Input weights should be all non-negative")
            points = [x * as_array(weights) ** (1 / (power or 2)) for x in points]
    elif metric == "seuclidean" and options.get("V") is not None:
        spreads = np.sqrt(as_array(options.pop("V")))
        points, power = [x / spreads for x in points], 2
    if options or not (power or metric in ("sqeuclidean", "cosine", "correlation")):
        raise refuse(f"the metric {metric!r} has no derivative rule with these arguments")

    if metric in ("cosine", "correlation"):
        units = [_unit(x, metric == "correlation") for x in points]
        return 0.5 * euclidean(*units, metric="sqeuclidean")
    if power in (2, None):
        return euclidean(*points, metric="euclidean" if power else metric)
    if is_pair:
        return np.linalg.norm(points[0][:, None] - points[1], power, -1)
    first, second = np.triu_indices(len(points[0]), 1)
    return np.linalg.norm(points[0][first] - points[0][second], power, -1)


RULES: dict[object, Callable[..., Any]] = {
    distance.cdist: lambda XA, XB, metric="euclidean", **more: _distances([XA, XB], metric, more),
    distance.pdist: lambda X, metric="euclidean", **more: _distances([X], metric, more),
    distance.squareform: _squareform,
}
