"""The value and the gradient of ten plain NumPy losses, against their ports to JAX and PyTorch.

Each side of a row has a fresh process, which also tells its first call and its peak memory.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from statistics import geometric_mean
from types import ModuleType

import numpy as np

from ..losses import sides
from ..losses.problems import PROBLEMS, SIZES
from ..result import Result, Target
from ..row import OURS, Resident, Row

# Relative. The reference is a difference quotient, and float32's roundings add up.
TOLERANCES = {"float64": 1e-6, "float32": 2e-3}


def rows() -> Iterator[Row]:
    for name, problem in PROBLEMS.items():
        for size in SIZES:
            is_elementwise = problem.is_elementwise and size == "large"
            yield Row(
                name,
                problem.dtype,
                size,
                "",
                inputs=tuple,
                sides={x: partial(_side, name, size, x) for x in (OURS, "jax", "torch")},
                reference=partial(sides.reference, name, size),
                tolerance=TOLERANCES[problem.dtype] / float(np.finfo(problem.dtype).eps),
                group="large, elementwise" if is_elementwise else "",
            )


def _side(name: str, size: str, library: str, _module: ModuleType) -> Resident:
    return Resident(library, partial(sides.side, name, size, library), sides.figures)


def targets(results: Sequence[Result]) -> Iterator[Target]:
    def target(
        title: str, members: Sequence[Result], measure: str, peer: str, bar: float
    ) -> Iterator[Target]:
        sound = [r for r in members if measure != "seconds" or not {OURS, peer} & {*r.stalled}]
        pairs = [getattr(result, measure) for result in sound]
        if ratios := [x[peer] / x[OURS] for x in pairs if x.get(peer) and x.get(OURS)]:
            yield Target(f"{title}, against {peer}", len(ratios), geometric_mean(ratios), bar)

    small, large = ([r for r in results if r.label.size == size] for size in SIZES)
    yield from target("large problems", large, "seconds", "jax", 1.3)
    yield from target("large problems", large, "seconds", "torch", 1.5)
    yield from target("large elementwise ones", [r for r in large if r.group], "seconds", "jax", 2)
    yield from target("small problems", small, "seconds", "torch", 3)
    yield from target("the first call, small", small, "first_seconds", "jax", 10)
    yield from target("the first call, large", large, "first_seconds", "jax", 10)
    yield from target("peak memory, large", large, "peak_bytes", "torch", 1)
