"""Differences, integrals and interpolation of sampled functions."""

import math
from typing import Any

import numpy as np
from numpy.lib.array_utils import normalize_axis_index

from ..operations import as_array, as_operand, value_of
from . import Rules
from .axes import axes_of, kept_shape, lying_along, part
from .values import cast, plain, with_value


def _steps(a: Any, axis: int = 0) -> Any:
    return part(a, axis, 1) - part(a, axis, None, -1)


def _diff(a: Any, n: int = 1, axis: int = -1, prepend: Any = None, append: Any = None) -> Any:
    if n == 0:
        return a
    a = as_array(a)
    if n < 0 or not a.ndim:
        raise ValueError("diff needs an order that is not negative, and at least one dimension")
    axis = normalize_axis_index(axis, a.ndim)
    if prepend is not None or append is not None:
        edge = kept_shape(a.shape, (axis,))
        pieces = [as_array(x) for x in (prepend, a, append) if x is not None]
        a = np.concatenate([x if x.ndim else np.broadcast_to(x, edge) for x in pieces], axis)
    for _ in range(n):
        a = _steps(a, axis)
    return a


def _ediff1d(ary: Any, to_end: Any = None, to_begin: Any = None) -> Any:
    steps = _steps(as_array(ary).ravel())
    pieces = [as_array(x) for x in (to_begin, steps, to_end) if x is not None]
    return np.concatenate(pieces, axis=None, dtype=steps.dtype) if len(pieces) > 1 else steps


def _slope_at_end(f: Any, axis: int, widths: Any, edge_order: int) -> Any:
    """At the first point, of the line or the parabola through the first two or three."""
    slope = _steps(part(f, axis, 0, 2), axis) / widths[0]
    if edge_order == 1:
        return slope
    following = _steps(part(f, axis, 1, 3), axis) / widths[1]
    return slope + (slope - following) * (widths[0] / (widths[0] + widths[1]))


def _slopes(f: Any, axis: int, spacing: Any, edge_order: int) -> Any:
    if f.shape[axis] <= edge_order:
        raise ValueError("a numerical gradient needs at least edge_order + 1 elements")
    if not np.ndim(spacing):
        inner = (part(f, axis, 2) - part(f, axis, None, -2)) / (2.0 * spacing)
        first = last = (spacing, spacing)
    elif spacing.shape != (f.shape[axis],):
        raise ValueError("distances must be scalars, or vectors as long as their dimension")
    else:
        first = _steps(cast(spacing, None if spacing.dtype.kind == "f" else float))
        last, widths = first[::-1], lying_along(first, axis, f.ndim)
        chords, before, after = _steps(f, axis) / widths, widths[:-1], widths[1:]
        inner = after * part(chords, axis, None, -1) + before * part(chords, axis, 1)
        inner = inner / (before + after)
    start = _slope_at_end(f, axis, first, edge_order)
    end = -_slope_at_end(part(f, axis, step=-1), axis, last, edge_order)
    return np.concatenate([start, inner, end], axis, dtype=f.dtype)


def _gradient(f: Any, *varargs: Any, axis: Any = None, edge_order: int = 1) -> Any:
    f = as_array(f)
    f, axes = cast(f, None if f.dtype.kind in "fc" else float), axes_of(axis, f.ndim)
    spacings = [as_operand(x) for x in varargs] or [1.0]
    if len(spacings) == 1 and not np.ndim(spacings[0]):
        spacings *= len(axes)
    if len(spacings) != len(axes):
        raise TypeError("invalid number of arguments")
    if edge_order > 2:
        raise ValueError("'edge_order' greater than 2 not supported")
    found = [_slopes(f, k, x, edge_order) for k, x in zip(axes, spacings, strict=True)]
    return found[0] if len(found) == 1 else tuple(found)


def _trapezoid(y: Any, x: Any = None, dx: Any = 1.0, axis: int = -1) -> Any:
    y = as_array(y)
    own = normalize_axis_index(axis, y.ndim)
    if x is not None:
        x = as_array(x)
        dx = lying_along(_steps(x), own, y.ndim) if x.ndim == 1 else _diff(x, axis=axis)
    return np.sum(as_operand(dx) * (part(y, own, 1) + part(y, own, None, -1)) / 2.0, axis)


def _unwrap(p: Any, discont: Any = None, axis: int = -1, *, period: Any = math.tau) -> Any:
    p = as_array(p)
    value = np.unwrap(value_of(p), value_of(discont), axis, period=value_of(period))
    return with_value(p + period * np.rint((value - value_of(p)) / value_of(period)), value)


def _interp(
    x: Any, xp: Any, fp: Any, left: Any = None, right: Any = None, period: Any = None
) -> Any:
    """On a knot the slope in x is that to its right, and on the last knot that to its left."""
    np.interp(0.0, plain(xp), plain(fp), period=value_of(period))  # for its errors
    x, xp, fp = cast(as_array(x), float), cast(as_array(xp), float), as_array(fp)
    fp = cast(fp, complex if fp.dtype.kind == "c" else float)
    if period is not None:
        left, right, period = None, None, abs(period)
        x, xp = x % period, xp % period
        order = np.argsort(value_of(xp))
        order = np.concatenate([order[-1:], order, order[:1]])
        xp, fp = xp[order] + period * np.array([-1, *[0] * len(xp), 1]), fp[order]
    points, knots = value_of(x), value_of(xp)
    before = np.maximum(np.searchsorted(knots, points, "right") - 1, 0)
    with np.errstate(all="ignore"):
        slopes = _steps(fp) / _steps(xp)
        if len(knots) == 1:
            slopes = np.zeros(1)
        offsets = x - np.take(xp, before)
        result = np.take(fp, before) + np.take(slopes, before, mode="clip") * offsets
        for is_beyond, given, end in (
            (points < knots[0], left, 0),
            (points > knots[-1], right, -1),
        ):
            if is_beyond.any():
                result = np.where(is_beyond, fp[end] if given is None else given, result)
        if len(knots) > 1 and np.isfinite(value_of(slopes)).all():
            return result if result.ndim else result[()]
        ends = value_of(left), value_of(right)
        return with_value(result, np.interp(points, knots, value_of(fp), *ends))


RULES: Rules = {
    np.diff: _diff,
    np.ediff1d: _ediff1d,
    np.gradient: _gradient,
    np.trapezoid: _trapezoid,
    np.unwrap: _unwrap,
    np.interp: _interp,
}
