"""One module per suite. A new module is a new suite: all it needs is `rows()`, which yields `Row`s.

    def rows() -> Iterator[Row]:
        yield Row(
            "trace", "float32", "1M", "one matrix",
            inputs=lambda: (sample((1001, 999), "float32"),),
            sides={
                OURS: lambda library, x: library.forward(uf.trace, x),
                "numpy": lambda library, x: library.forward(np.trace, x),
                "torch": lambda library, x: library.forward(library.torch.trace, x),
                "jax": lambda library, x: library.forward(library.jax.numpy.trace, x),
            },
            reference=lambda x: np.trace(x, dtype=np.float64),
        )

`rows()` runs for every filter, so it builds no array and imports no peer. A suite that aims at
several figures also has `targets(results)`, which yields `Target`s for the report.
"""

from collections.abc import Iterator, Sequence
from importlib import import_module
from pkgutil import iter_modules

from ..result import Result, Target
from ..row import Goal, Row

NAMES = [module.name for module in iter_modules(__path__) if not module.name.startswith("_")]


def targets_of(suite: str, results: Sequence[Result]) -> list[Target]:
    module = import_module(f"{__name__}.{suite}")
    return list(module.targets(results)) if hasattr(module, "targets") else []


def rows_of(suite: str) -> Iterator[Row]:
    yield from import_module(f"{__name__}.{suite}").rows()


def goal_of(suite: str, part: str) -> Goal:
    """A module may state a mean as `GOAL`, and those of its groups as `GOALS`."""
    module = import_module(f"{__name__}.{suite}")
    goals: dict[str, Goal] = getattr(module, "GOALS", {})
    return goals.get(part, Goal(getattr(module, "GOAL", None)))
