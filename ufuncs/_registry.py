"""Builds every ufunc of the table, and finds the record of a function."""

import inspect
import sys
from typing import Any

import numpy as np

from . import _kernels, _settings
from ._docstrings import docstring, own_signature
from ._operators import GUFUNCS, OPERATORS, Gufunc, Operator


def _mistake_in(*call: Any) -> Exception | None:
    from ._operators.mistakes import mistake_in  # only a call that fails pays for this import

    return mistake_in(*call)


def _build(record: Operator, module: str) -> np.ufunc:
    doc = docstring(record)
    if isinstance(record, Gufunc):
        ufunc = _kernels.make_gufunc(record, doc, _mistake_in)
    else:
        ufunc = _kernels.make_ufunc(record, doc)
    # A ufunc is pickled as these two names, so they must never change.
    vars(ufunc).update(__module__=module, __qualname__=record.name, **own_signature(record, doc))
    return ufunc


_settings.configure()

RECORDS: dict[str, Operator] = {**OPERATORS, **GUFUNCS}

GRADIENT_RECORDS: dict[str, Operator] = {
    gradient.name: gradient
    for record in RECORDS.values()
    for gradient in record.gradient_operators
    if gradient
}

UFUNCS: dict[str, np.ufunc] = {
    **{name: _build(record, "ufuncs") for name, record in RECORDS.items()},
    **{name: _build(record, "ufuncs.gradients") for name, record in GRADIENT_RECORDS.items()},
}
"""The operators and their gradients."""

_BY_UFUNC: dict[object, Operator] = {
    ufunc: record
    for name, record in (RECORDS | GRADIENT_RECORDS).items()
    for ufunc in (UFUNCS[name], *record.numpy_functions)
}
_BY_SCIPY_NAME = {record.scipy: record for record in RECORDS.values() if record.scipy}


def record_of(function: object) -> Operator | None:
    """The record of one of our ufuncs, or of NumPy's or SciPy's that means the same."""
    if type(function) in (np.ufunc, type(np.sinc)) and function in _BY_UFUNC:
        return _BY_UFUNC[function]
    name = getattr(function, "__name__", None)
    if isinstance(name, str) and name in _BY_SCIPY_NAME:
        public: Any = getattr(sys.modules.get("scipy.special"), name, None)
        # Under SCIPY_ARRAY_API, the public name is a wrapper of the ufunc.
        if function is public or function is inspect.unwrap(public):
            return _BY_SCIPY_NAME[name]
    return None


def gradient_ufuncs(record: Operator) -> tuple[np.ufunc | None, ...]:
    """Per operand of an operator, its gradient kernel's ufunc."""
    return tuple([UFUNCS[kernel.name] if kernel else None for kernel in record.gradient_operators])
