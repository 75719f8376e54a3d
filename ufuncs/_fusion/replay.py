"""Runs a formula one step at a time, for the arrays that have missing values.

What is missing from a result depends on each step's domain and on each library's own operators.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._registry import UFUNCS
from .formula import BY_SYMBOL, RECORDS, Definition, Derived, Formula, settings_of
from .functions import FUNCTIONS
from .promotion import SYMBOLS


def can_replay(definition: Definition) -> bool:
    """A derivative has no untyped steps, and format 1 had its own rule for missing values."""
    return isinstance(definition, Formula) and all(
        FUNCTIONS[step.name].eager for step in definition.steps if step.name in FUNCTIONS
    )


def _function_of(name: str, detail: str | None) -> Any:
    if detail is None or detail == BY_SYMBOL:
        return (SYMBOLS if detail else UFUNCS)[name]
    return getattr(sys.modules.get("scipy.special"), RECORDS[name].scipy, UFUNCS[name])


def replay(
    formula: Any, operands: Sequence[Any], ufunc_of: Callable[[Derived], np.ufunc]
) -> list[Any]:
    values = list(operands)
    last_use = {x: k for k, step in enumerate(formula.steps) for x in step.operands}
    for k, (name, reads, detail, errors) in enumerate(formula.steps):
        given = [values[x] for x in reads]
        with np.errstate(**settings_of(errors)):
            if name == "constant":
                values.append(detail)
            elif name == "derived":
                results = ufunc_of(detail[0])(*given)
                values.append(results[detail[1]] if type(results) is tuple else results)
            elif name in FUNCTIONS:
                values.append(FUNCTIONS[name].eager(detail, *given))
            else:
                values.append(_function_of(name, detail)(*given))
        for x in reads:
            if last_use[x] == k and x not in formula.results:
                values[x] = None
    return [values[x] for x in formula.results]
