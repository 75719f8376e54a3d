"""Builds every ufunc of the table."""

import numpy as np

from . import _config, _kernels, _threads
from ._docstrings import docstring
from ._operators import GRADIENTS, OPERATORS, Operator


def _build(record: Operator, module: str) -> np.ufunc:
    ufunc = _kernels.make_ufunc(record, docstring(record))
    # A ufunc is pickled as these two names, so they must never change.
    vars(ufunc).update(__module__=module, __qualname__=record.name)
    return ufunc


_config.configure()
_threads.configure()

UFUNCS: dict[str, np.ufunc] = {name: _build(record, "ufuncs") for name, record in OPERATORS.items()}

GRADIENT_UFUNCS: dict[str, tuple[np.ufunc | None, ...]] = {
    name: tuple(
        None if record is None else _build(record, "ufuncs.gradients") for record in records
    )
    for name, records in GRADIENTS.items()
}
"""Per differentiable operator, one entry for each operand."""
