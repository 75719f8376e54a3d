"""What `accelerate` changes in NumPy."""

from functools import cache

from .. import _kernels
from .._operators import OPERATORS
from .._registry import UFUNCS


@cache
def patches() -> list[_kernels.Patch]:
    shared = [UFUNCS[name] for name, record in OPERATORS.items() if record.numpy_twin]
    return [*map(_kernels.numpy_takeover, shared), *_kernels.method_patches()]
