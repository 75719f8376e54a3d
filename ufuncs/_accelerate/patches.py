"""What `accelerate` changes in NumPy, and in `scipy.special` once that is imported."""

import inspect
from functools import cache
from types import ModuleType

import numpy as np

from .. import _kernels
from .._operators import Operator
from .._registry import UFUNCS, record_of
from .._when_imported import Watch


def _ufuncs_in(module: ModuleType) -> dict[Operator, np.ufunc]:
    """Those that mean the same as one of ours, by its record."""
    # Under SCIPY_ARRAY_API, a public name is a function around the ufunc.
    known = {
        record: inspect.unwrap(function)
        for function in list(vars(module).values())
        if callable(function) and (record := record_of(function))
    }
    return {
        record: ufunc
        for record, ufunc in known.items()
        if isinstance(ufunc, np.ufunc) and ufunc is not UFUNCS[record.name]
    }


@cache
def _in_scipy(special: ModuleType) -> list[_kernels.Patch]:
    return _kernels.scipy_patches(special, _ufuncs_in(special))


SCIPY_WATCH = Watch("scipy.special", lambda special: _kernels.PATCHES.add(_in_scipy(special)))


@cache
def before_scipy() -> list[_kernels.Patch]:
    """NumPy's patches, and the one that waits for SciPy."""
    shared = [UFUNCS[record.name] for record in _ufuncs_in(np) if record.numpy_twin]
    return [
        *map(_kernels.numpy_takeover, shared),
        *_kernels.method_patches(),
        _kernels.FinderPatch(SCIPY_WATCH.name, SCIPY_WATCH),
    ]
