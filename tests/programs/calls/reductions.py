"""Reductions, running totals, order statistics and histograms."""

import numpy as np

from ..rows import X, also_complex, at, call, each, positive, row

MASK = np.array([[True, False, True, True], [True, True, False, True], [False, True, True, True]])
GAPS = np.where(MASK & [True, True, True, False] | [[False], [False], [True]], 0, np.nan).astype(
    "f"
)
GAPS[0, 3] = 0
WITH_ZEROS = [[3.0, 0.0, 5.0, 2.0], [0.0, 1.5, 0.0, 2.0], [0.0, 0.0, 0.0, 1.0]]
WEIGHTS = np.array([1.0, 3.0, 2.0, 0.5], "f")


def _with_gaps(function, *arguments, **keywords):
    return row(function, lambda x: function(x + GAPS, *arguments, **keywords), X(3, 4))


REDUCTIONS = [
    *each([np.sum, np.mean, np.max, np.amin, np.prod, np.ptp, np.var, np.std], X(2, 3)),
    *each([np.amax, np.min, np.prod, np.ptp, np.std], X(2, 3, 2), (2, 0), keepdims=True),
    *each([np.ndarray.max, np.ndarray.prod, np.ndarray.var], X(3, 4), -1),
    *each([np.max, np.prod, np.var, np.cumsum, np.cumprod, np.median], at(1.5)),
    *also_complex(*each([np.prod, np.var, np.std, np.cumsum, np.cumprod], X(3, 2), axis=0)),
    call(np.max, X(3, 4), 1, where=MASK, initial=0.25),
    call(np.min, X(0), initial=X()),
    call(np.prod, X(3, 4), 0, where=MASK, initial=2.0),
    call(np.prod, X(2, 0), 1),
    *each([np.prod, np.cumprod], at(WITH_ZEROS), 1),
    *each([np.cumsum, np.cumprod], X(2, 3), dtype=float),
    *each([np.cumsum, np.cumprod], X(0)),
    *each([np.cumulative_sum, np.cumulative_prod], X(2, 3), axis=1, include_initial=True),
    call(np.std, X(3, 4), 1, ddof=1, where=MASK),
    call(np.var, X(3, 4), 1, correction=1.5, mean=X(3, 1)),
    *[_with_gaps(f) for f in (np.nansum, np.nanprod, np.nanmean, np.nanvar, np.nanmax)],
    *[_with_gaps(f, 1) for f in (np.nanmin, np.nanmean, np.nancumsum, np.nancumprod)],
    _with_gaps(np.nanstd, axis=1, ddof=1, keepdims=True),
    *each([np.nanmean, np.nanstd, np.nanmedian], X(2, 3), 0),
    call(np.average, X(3, 4), 0, returned=True),
    call(np.average, X(3, 4), 1, positive(4), True),
    call(np.average, X(2, 3, 2), (2, 1), positive(2, 3), keepdims=True),
    call(np.average, np.arange(4), weights=positive(4)),
    call(np.cov, X(2, 4)).also_complex(),
    call(np.cov, X(4)),
    call(np.cov, X(4, 2), X(4), rowvar=False, bias=True),
    call(np.cov, X(2, 4), fweights=[1, 2, 1, 3], aweights=positive(4)),
    call(np.corrcoef, X(3, 4)).also_complex(),
    call(np.corrcoef, X(4), X(4)),
]

METHODS = [
    *("inverted_cdf", "averaged_inverted_cdf", "closest_observation", "interpolated_inverted_cdf"),
    *("hazen", "weibull", "median_unbiased", "normal_unbiased"),
    *("lower", "higher", "midpoint", "nearest"),
]

ORDER = [
    call(np.sort, X(5)),
    call(np.sort, X(3, 4), 0, kind="stable"),
    call(np.sort, X(2, 3), axis=None),
    call(np.ndarray.sort, X(2, 3)),
    call(np.sort_complex, X(4)).also_complex(),
    call(np.partition, X(2, 9), 3),
    call(np.ndarray.partition, X(6, 2), [1, 4], axis=0),
    call(np.median, X(5)),
    call(np.median, X(2, 3, 2), (0, 2), keepdims=True),
    _with_gaps(np.nanmedian, 1),
    call(np.quantile, X(6), 0.3),
    call(np.quantile, X(3, 4), [[0, 0.3, 0.5], [0.7, 0.9, 1]], 1, keepdims=True),
    call(np.quantile, X(3, 5), at([0.1, 0.6]), axis=-1),
    call(np.percentile, X(3, 4), [25, 90], 0),
    call(np.percentile, np.arange(5) ** 2, at(30.0)),
    *[call(np.quantile, X(2, 5), [0.05, 0.4, 0.7], 1, method=name) for name in METHODS],
    call(np.quantile, X(3, 4), [0.3, 0.8], 1, method="inverted_cdf", weights=WEIGHTS),
    _with_gaps(np.nanquantile, [0.2, 0.4, 0.7, 1], 1),
    _with_gaps(np.nanpercentile, 40, 0, method="hazen"),
    call(np.unique, X(2, 3)),
    row(np.unique, lambda x: np.unique(x[[0, 2, 0, 1]], True, True, True), X(3)),
    row(np.unique, lambda x: np.unique(x[[0, 2, 0]], return_inverse=True, axis=0), X(3, 2)),
    *each([np.unique_all, np.unique_counts, np.unique_inverse], X(4)),
    row(np.unique_values, lambda x: np.sort(np.unique_values(x)), X(4)),
    *[
        row(f, lambda x, f=f: f(x[:3], x[2:]), X(5))
        for f in (np.union1d, np.intersect1d, np.setdiff1d, np.setxor1d)
    ],
]

POINTS = np.array([0.1, 0.5, 0.5, 2.0, 1.2, 3.0, -1.0])

HISTOGRAMS = [
    call(np.bincount, [0, 3, 3, 1], X(4), minlength=6),
    call(np.histogram, POINTS, [0, 0.5, 1.5, 2], weights=X(7)).also_complex(),
    call(np.histogram, POINTS, 3, (0, 2), True, positive(7)),
    call(np.histogram, at(POINTS), 3, density=True),
    call(np.histogram, POINTS, at([0, 0.7, 2.5]), density=True),
    call(np.histogram_bin_edges, X(5), 3),
    call(np.histogram2d, POINTS, at(POINTS[::-1]), 3, weights=positive(7), density=True),
    call(np.histogramdd, np.stack([POINTS, -POINTS], 1), (2, 3), weights=X(7)),
]

ROWS = [*REDUCTIONS, *ORDER, *HISTOGRAMS]
