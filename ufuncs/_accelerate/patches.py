"""What `accelerate` changes in NumPy, and in `scipy.special` once that is imported."""

import inspect
from functools import cache
from types import ModuleType

import numpy as np

from .. import _kernels
from .._registry import RECORDS, UFUNCS, record_of
from .._when_imported import Watch
from . import functions


@cache
def _in_scipy(special: ModuleType) -> list[_kernels.Patch]:
    # Under SCIPY_ARRAY_API, a public name is a function around the ufunc.
    known = {
        record: inspect.unwrap(function)
        for function in list(vars(special).values())
        if callable(function) and (record := record_of(function))
    }
    scipys = {
        record: ufunc
        for record, ufunc in known.items()
        if isinstance(ufunc, np.ufunc) and ufunc is not UFUNCS[record.name]
    }
    return _kernels.scipy_patches(special, scipys)


SCIPY_WATCH = Watch("scipy.special", lambda special: _kernels.PATCHES.add(_in_scipy(special)))


@cache
def before_scipy() -> list[_kernels.Patch]:
    """NumPy's patches, and the one that waits for SciPy."""
    return [
        *(
            _kernels.twin_patch(record, UFUNCS[name], twin)
            for name, record in RECORDS.items()
            if record.numpy_twin
            for twin in record.numpy_functions
        ),
        *_kernels.method_patches(),
        *_kernels.allocator_patches(),
        *functions.patches(),
        _kernels.FinderPatch(SCIPY_WATCH.name, SCIPY_WATCH),
    ]
