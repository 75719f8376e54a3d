"""Builds the ufuncs of the table, and finds the record of a function."""

import inspect
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

from . import _kernels, _settings
from ._docstrings import docstring, own_signature
from ._operators import GUFUNCS, OPERATORS, Gufunc, Operator
from ._operators.lazy import Lazy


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


class _Ufuncs(dict[str, np.ufunc]):
    """Builds a gradient when it is first asked for. They would take half the import's time."""

    def __missing__(self, name: str) -> np.ufunc:
        record = GRADIENT_RECORDS[name]
        ufunc = _build(record, "ufuncs.gradients")
        _BY_UFUNC[ufunc] = record
        return self.setdefault(name, ufunc)  # so that threads which race get the same


def _gradient_record(source: tuple[Operator, int]) -> Any:
    return source[0].gradient_operators[source[1]]


_settings.configure()

RECORDS: dict[str, Operator] = {**OPERATORS, **GUFUNCS}

GRADIENT_RECORDS: Mapping[str, Operator] = Lazy(
    _gradient_record,
    {name: (record, k) for record in RECORDS.values() for k, name in record.gradient_names.items()},
)

UFUNCS = _Ufuncs({name: _build(record, "ufuncs") for name, record in RECORDS.items()})
"""The operators and their gradients. Only a subscript finds a gradient that is not built yet."""

_BY_UFUNC: dict[object, Operator] = {
    ufunc: record
    for name, record in RECORDS.items()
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
