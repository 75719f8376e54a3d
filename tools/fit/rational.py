"""The denominator of a nearly minimax rational function.

Each round solves the linear least-squares problem for P - f Q. Its weights divide by the last
round's Q, which makes the residual that of P / Q (Sanathanan and Koerner), and grow where the last
error was large, which levels that error (Lawson).
"""

import mpmath

from .formats import Real
from .minimax import Function, Vector, chebyshev_points

ROUNDS = 12
GRID_POINTS = 80


def evaluate(coefficients: Vector, x: Real) -> Real:
    """The polynomial with these coefficients, lowest first."""
    return mpmath.fdot(coefficients, (x**k for k in range(len(coefficients))))


def denominator(
    function: Function, interval: tuple[Real, Real], degrees: tuple[int, int], weight: Function
) -> Vector:
    """The coefficients of Q, lowest first and the first of them 1."""
    above, below = degrees
    grid = chebyshev_points(mpmath.mpf(interval[0]), mpmath.mpf(interval[1]), GRID_POINTS)
    values, weights = [function(x) for x in grid], [weight(x) for x in grid]
    rows = [
        [x**k for k in range(above + 1)] + [-y * x**k for k in range(1, below + 1)]
        for x, y in zip(grid, values, strict=True)
    ]
    emphasis, divisors = [1] * len(grid), [(1 + x) ** below for x in grid]
    for _ in range(ROUNDS):
        scales = [w * e / d for w, e, d in zip(weights, emphasis, divisors, strict=True)]
        system = mpmath.matrix([[s * a for a in r] for s, r in zip(scales, rows, strict=True)])
        wanted = mpmath.matrix([s * y for s, y in zip(scales, values, strict=True)])
        solution = list(mpmath.lu_solve(system.T * system, system.T * wanted))
        p, q = solution[: above + 1], [1, *solution[above + 1 :]]
        divisors = [evaluate(q, x) for x in grid]
        errors = [
            abs(w * (evaluate(p, x) / d - y))
            for w, x, d, y in zip(weights, grid, divisors, values, strict=True)
        ]
        worst = max(errors)
        emphasis = [e * (error / worst) ** 0.25 for e, error in zip(emphasis, errors, strict=True)]
    return q
