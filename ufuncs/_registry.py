"""Builds every ufunc of the table."""

import numpy as np

from . import _kernels, _settings
from ._docstrings import docstring
from ._operators import GUFUNCS, OPERATORS, Gufunc, Operator
from ._operators.mistakes import mistake_in


def _build(record: Operator, module: str) -> np.ufunc:
    if isinstance(record, Gufunc):
        ufunc = _kernels.make_gufunc(record, docstring(record), mistake_in)
    else:
        ufunc = _kernels.make_ufunc(record, docstring(record))
    # A ufunc is pickled as these two names, so they must never change.
    vars(ufunc).update(__module__=module, __qualname__=record.name)
    return ufunc


_settings.configure()

RECORDS: dict[str, Operator] = {**OPERATORS, **GUFUNCS}

UFUNCS: dict[str, np.ufunc] = {name: _build(record, "ufuncs") for name, record in RECORDS.items()}

GRADIENT_UFUNCS: dict[str, tuple[np.ufunc | None, ...]] = {
    name: tuple(
        None if gradient is None else _build(gradient, "ufuncs.gradients")
        for gradient in record.gradient_operators
    )
    for name, record in RECORDS.items()
    if record.gradients
}
"""Per differentiable operator, one entry for each operand."""
