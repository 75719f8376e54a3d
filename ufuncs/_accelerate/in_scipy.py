"""What `accelerate` changes in `scipy.special`, once that is imported."""

import inspect
from functools import cache
from types import ModuleType

import numpy as np

from .. import _kernels
from .._operators import OPERATORS
from .._when_imported import Watch


@cache
def _patches(special: ModuleType) -> list[_kernels.Patch]:
    # Under SCIPY_ARRAY_API, a public name is a function around the ufunc.
    named = {
        record: inspect.unwrap(vars(special)[record.scipy])
        for record in OPERATORS.values()
        if record.scipy in vars(special)
    }
    ufuncs = {record: ufunc for record, ufunc in named.items() if isinstance(ufunc, np.ufunc)}
    return _kernels.scipy_patches(special, ufuncs)


WATCH = Watch("scipy.special", lambda special: _kernels.PATCHES.add(_patches(special)))
