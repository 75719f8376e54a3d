"""Sums by bin. They depend on the weights, and a density also on the edges of the bins."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..operations import Operation, as_array, is_traced, value_of, values_in
from . import Rules
from .axes import at_least, lying_along
from .gathering import taken
from .values import plain, with_value

_counted = Operation(
    lambda weights, bins, minlength: np.bincount(bins, weights, minlength),
    lambda g, _y, _weights, bins, minlength: taken(g, bins, axis=0),
    None,
)


def _bincount(x: Any, /, weights: Any = None, minlength: int = 0) -> Any:
    if weights is None:
        return np.bincount(plain(x), minlength=minlength)
    return _counted(weights, plain(x), minlength=minlength)


def _edges(value: Any, sample: Any, bins: Any, limits: Any) -> Any:
    """The edges that NumPy has found, with their derivatives."""
    if np.ndim(values_in(bins)):
        return as_array(bins) if is_traced(bins) else value
    if limits is None and sample.size:
        limits = np.min(sample), np.max(sample)
    if not is_traced(limits):
        return value
    return with_value(np.linspace(limits[0], limits[1], len(value)), value)


def _heights(
    value: Any, samples: Sequence[Any], edges: Sequence[Any], weights: Any, density: Any
) -> Any:
    """The histogram that NumPy has found, with its derivatives."""
    if not is_traced(weights) and not (density and is_traced(edges)):
        return value
    # Each axis has a bin at either end for what falls outside.
    shape, places = [n + 2 for n in value.shape], []
    for x, own in zip(map(value_of, samples), map(value_of, edges), strict=True):
        places.append(np.searchsorted(own, x, "right") - (x == own[-1]))
    bins, size = np.ravel_multi_index(places, shape), math.prod(shape)
    if np.iscomplexobj(weights):
        sums = _bincount(bins, weights.real, size) + 1j * _bincount(bins, weights.imag, size)
    else:
        sums = _bincount(bins, weights, size)
    heights = sums.reshape(shape)[(slice(1, -1),) * value.ndim]
    with np.errstate(all="ignore"):
        if density:
            heights = heights / np.sum(heights)
            for axis, own in enumerate(edges):
                heights = heights / lying_along(np.diff(own), axis, value.ndim)
        return with_value(heights, value)


def _bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Any:
    a = as_array(a)
    return _edges(np.histogram_bin_edges(*values_in((a, bins, range, weights))), a, bins, range)


def _histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    a = as_array(a)
    heights, edges = np.histogram(*values_in((a, bins, range, density, weights)))
    edges = _edges(edges, a, bins, range)
    weights = None if weights is None else as_array(weights).ravel()
    return _heights(heights, [a.ravel()], [edges], weights, density), edges


def _histogramdd(
    sample: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> Any:
    heights, found = np.histogramdd(*values_in((sample, bins, range, density, weights)))
    has_rows = getattr(sample, "ndim", None) == 2  # a list has a vector for each dimension
    samples = list(as_array(sample).T if has_rows else at_least(sample, 2))
    each_bins = bins if np.iterable(bins) else [bins] * len(found)
    each_range = [None] * len(found) if range is None else range
    edges = list(map(_edges, found, samples, each_bins, each_range))
    weights = None if weights is None else as_array(weights)
    return _heights(heights, samples, edges, weights, density), edges


RULES: Rules = {
    np.bincount: _bincount,
    np.histogram: _histogram,
    np.histogram_bin_edges: _bin_edges,
    np.histogramdd: _histogramdd,
}
