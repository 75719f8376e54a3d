"""Minimax polynomials whose coefficients are numbers of a given format.

Coefficients are fixed one at a time from the lowest power up, and the rest are fitted again to
make up for each rounding. Without its low powers a polynomial no longer has the alternating error
that Remez's exchange needs, so each fit is a linear program on a dense grid. It runs in float64,
which is enough for the small residual that a least-squares fit in mpmath leaves.
"""

from collections.abc import Callable, Sequence

import mpmath
import numpy as np
from scipy.optimize import linprog

from .formats import Format, Real

Vector = list[Real]
Function = Callable[[Real], Real]
Interval = tuple[Real, Real] | tuple[Real, Real, Real]
"""Its ends. A long one within [0, inf) adds a knee, the size at which the function levels off."""

# Even, so that no point falls on the middle of the interval, where a quotient may be 0 / 0.
GRID_POINTS = 400


def minimax(
    function: Function, interval: Interval, degree: int, weight: Function, dtype: Format
) -> tuple[Vector, Real]:
    """The coefficients, lowest first, and the largest |weight * (function - polynomial)|."""
    grid = grid_on(interval, GRID_POINTS)
    weights = [mpmath.mpf(weight(x)) for x in grid]
    residual = [w * function(x) for w, x in zip(weights, grid, strict=True)]
    # Highest power first: the powers that are still free always span a prefix of the basis.
    powers = [[w * x**k for w, x in zip(weights, grid, strict=True)] for k in range(degree, -1, -1)]
    basis: list[Vector] = []
    for power in powers:
        rest = _reject(power, basis)
        length = mpmath.norm(rest)
        basis.append([value / length for value in rest])

    coefficients = []
    while basis:
        power = powers.pop()
        exact = _last_coordinate(residual, basis) / mpmath.fdot(power, basis.pop())
        coefficients.append(dtype.round(exact))
        residual = _subtract(residual, coefficients[-1], power)
    return coefficients, max(map(abs, residual))


def grid_on(interval: Interval, count: int) -> Vector:
    """Chebyshev points; given a knee, those of x / (x + knee)."""
    low, high, *knees = map(mpmath.mpf, interval)
    if not knees:
        return chebyshev_points(low, high, count)
    (knee,) = knees
    shares = chebyshev_points(low / (low + knee), high / (high + knee), count)
    return [knee * share / (1 - share) for share in shares]


def chebyshev_points(low: Real, high: Real, count: int) -> Vector:
    """Points inside an interval that crowd toward its ends."""
    turns = (mpmath.mpf(2 * k + 1) / (2 * count) for k in range(count))
    return [(low + high + (low - high) * mpmath.cospi(turn)) / 2 for turn in turns]


def _subtract(vector: Vector, factor: Real, other: Vector) -> Vector:
    return [a - factor * b for a, b in zip(vector, other, strict=True)]


def _reject(vector: Vector, basis: Sequence[Vector]) -> Vector:
    """The part of `vector` that is orthogonal to an orthonormal basis."""
    for direction in basis:
        vector = _subtract(vector, mpmath.fdot(vector, direction), direction)
    return vector


def _last_coordinate(target: Vector, basis: Sequence[Vector]) -> Real:
    """The weight of the last basis vector in the minimax approximation of `target`."""
    rest = _reject(target, basis)
    scale = max(map(abs, rest))
    wanted = np.array([value / scale for value in rest], dtype=float)
    columns = np.array(basis, dtype=float).T
    # The unknowns are a correction per basis vector, then the bound on the error.
    bound = np.ones((len(target), 1))
    solution = linprog(
        c=[0] * len(basis) + [1],
        A_ub=np.block([[columns, -bound], [-columns, -bound]]),
        b_ub=np.concatenate([wanted, -wanted]),
        bounds=(None, None),
    )
    return mpmath.fdot(target, basis[-1]) + scale * float(solution.x[-2])
