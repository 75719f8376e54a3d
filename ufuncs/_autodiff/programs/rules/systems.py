"""The solution of a linear system, however its matrix is stored and whoever solves it."""

from typing import Any

import numpy as np

from ..operations import Operation
from .matrices import adjoint, times


class System:
    """What an array `a` stands for. An instance may hold a factorisation, and then serves one `a`.

    This one is a general matrix.
    """

    reads_all = True

    def solve(self, a: Any, b: Any, is_adjoint: bool) -> Any:
        """With plain arrays, of which `b` is a matrix or a stack."""
        return np.linalg.solve(adjoint(a) if is_adjoint else a, b)

    def gradient(self, a: Any, left: Any, right: Any) -> Any:
        """In `a`, if that in the matrix is `left @ adjoint(right)`."""
        return times(left, adjoint(right))


def _gradients(
    g: Any, wanted: Any, x: Any, a: Any, _b: Any, system: System, is_adjoint: bool
) -> Any:
    in_b = solution(system, a, g, not is_adjoint)
    if not wanted[0]:
        return None, in_b
    return system.gradient(a, *((x, -in_b) if is_adjoint else (-in_b, x))), in_b


def _solve(a: Any, b: Any, system: System, is_adjoint: bool) -> Any:
    return system.solve(a, b, is_adjoint)


_SOLUTIONS = {x: Operation(_solve, together=_gradients, selects=not x) for x in (False, True)}


def solution(system: System, a: Any, b: Any, is_adjoint: bool = False) -> Any:
    if b.ndim == 1:
        return solution(system, a, b[:, None], is_adjoint)[..., 0]
    return _SOLUTIONS[system.reads_all](a, b, system=system, is_adjoint=is_adjoint)
