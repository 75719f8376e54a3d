"""Code that tests for an exact value may take a short cut there, which has the right result and
the wrong derivative: a polynomial drops a zero coefficient, a cache answers for a known argument.
So an equality that holds is refused, unless it would still hold after a small step.
"""

from typing import Any, NamedTuple

import numpy as np

from ..._tracing import Scope, current_tape, is_active, recast, value_of
from .refusal import refuse, users_line

# Of the gradient of either side, this share may remain in their difference through rounding.
_NOISE = {2: 1e-1, 4: 1e-4, 8: 1e-10}


class Equality(NamedTuple):
    sides: tuple[Any, Any]
    """The elements that were equal, or None for a constant."""
    line: str
    refusal: tuple[str, str] = (
        "a traced value is found equal to another, which it would not be after a small step, so "
        "the branch that is taken may not have the function's derivative",
        "if it has, compare gradients.stop_gradient(value), or use < or >",
    )


def note_equality(a: Any, b: Any, result: Any, is_negated: bool = False) -> None:
    if type(result) is np.ndarray:
        if result.all() if is_negated else not result.any():
            return
    elif result is NotImplemented or bool(result) == is_negated:
        return
    tape = current_tape()
    if a is b or tape is None or not (is_active(a) or is_active(b)):
        return
    held = np.not_equal(result, is_negated) & np.isfinite(value_of(a))
    if held.any():
        sides = [_elements(x, held) if is_active(x) else None for x in (a, b)]
        tape.equalities.append(Equality((sides[0], sides[1]), users_line()))


def require_steady(x: Any, what: str, way_out: str) -> None:
    """Refuses in these words, in the end, if a small step would change `x`."""
    tape = current_tape()
    if tape is not None and is_active(x):
        tape.equalities.append(Equality((x, None), users_line(), (what, way_out)))


def _elements(x: Any, held: Any) -> Any:
    if not held.ndim:
        return recast(x, np.array(value_of(x)))
    return np.broadcast_to(x, held.shape)[held]


def _breaks(scope: Scope, equalities: list[Equality]) -> bool:
    """Sends a random gradient back from their differences."""
    rng = np.random.default_rng(0)
    outputs, seeds, signs = [], [], []
    for a, b in (equality.sides for equality in equalities):
        seed = rng.uniform(1, 2, (b if a is None else a).shape)
        for side, sign in ((a, 1), (b, -1)):
            if side is not None:
                outputs.append(side)
                seeds.append(seed * (1 + 1j) if side.dtype.kind == "c" else seed)
                signs.append(sign)

    def sizes(seeds: list[Any]) -> list[Any]:
        found = scope.pull_back(outputs, seeds, traced=False, lifted=False, probing=True)
        return [0 if g is None else np.max(np.abs(g), initial=0, where=g == g) for g in found]

    left = sizes([sign * seed for sign, seed in zip(signs, seeds, strict=True)])
    if not any(left):
        return False
    # A sum that is 1 by construction cancels within one side, to about the rounding of its value.
    scales = sizes(seeds)
    least = max(np.max(np.abs(value_of(x))) for x in outputs)
    noise = _NOISE[min(x.real.itemsize for x in outputs)]
    return any(
        x > noise * max(scale, least) or x == np.inf for x, scale in zip(left, scales, strict=True)
    )


def check_equalities(scope: Scope, equalities: list[Equality]) -> None:
    if not equalities or not _breaks(scope, equalities):
        return
    while len(equalities) > 1:
        half = len(equalities) // 2
        first, second = equalities[:half], equalities[half:]
        equalities = first if _breaks(scope, first) else second
    raise refuse(*equalities[0].refusal, equalities[0].line)
