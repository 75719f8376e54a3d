"""The denominator of a nearly minimax rational function.

Each round solves the linear least-squares problem for P - f Q. Its weights divide by the last
round's Q, which makes the residual that of P / Q (Sanathanan and Koerner), and grow where the last
error was large, which levels that error (Lawson).
"""

import mpmath
import numpy as np

from .formats import Real
from .minimax import Function, Interval, Vector, grid_on

ROUNDS = 12
GRID_POINTS = 80


def evaluate(coefficients: Vector, x: Real) -> Real:
    """The polynomial with these coefficients, lowest first."""
    return mpmath.fdot(coefficients, (x**k for k in range(len(coefficients))))


def denominator(
    function: Function, interval: Interval, degrees: tuple[int, int], weight: Function
) -> Vector:
    """The coefficients of Q, lowest first and the first of them 1."""
    above, below = degrees
    grid = grid_on(interval, GRID_POINTS)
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
    if any(not root.imag and interval[0] <= root.real <= interval[1] for root in _roots(q)):
        raise ArithmeticError(f"the fit of degrees {degrees} has a pole within its interval")
    return q


def _roots(coefficients: Vector) -> list[complex]:
    return list(np.roots(np.array(coefficients[::-1], dtype=float)))
