"""What other libraries' arrays need beyond their own `__array_ufunc__`: one adapter per library.

An adapter is imported when one of its arrays is first seen. It defines those of these jobs that
its library needs, and the rest are done as for any array. `_kernels.handler` finds them.

    call(ufunc, inputs, keywords)            None leaves the call to `__array_ufunc__`
    needs_numpy(operands)                    whether to call NumPy's ufunc of the same name
    clip(a, lo, hi)                          round(a, decimals)
    take(a, indices, axis, mode)             trace(a, offset, axis1, axis2, dtype)

For derivatives they only unwrap, map, sum and rewrap, around the rules of `_autodiff`:

    pull_back(primitive, g, wanted, operands, keywords)    totals(request)
    take_vjp(g, wanted, a, indices, axis, mode)            unbroadcast(g, shape)
    trace_vjp(g, wanted, a, offset, axis1, axis2, dtype)
    push_forward(primitive, tangents, operands)            fitted(tangent, operand)
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from importlib import import_module
from types import ModuleType
from typing import Any

# Per adapter, the package and the classes that it serves. One that can hold another's arrays
# comes before it, and calls again with what it holds.
_ADAPTERS = {
    "xarray": ("xarray", {"DataArray", "Dataset", "Variable"}),
    "pandas": ("pandas", {"DataFrame", "ExtensionArray", "Index", "NAType", "Series"}),
    "autograd": ("autograd", {"ArrayBox"}),
    "dask": ("dask", {"Array"}),
    "masked": ("numpy", {"MaskedArray"}),
}


def find(job: str, inputs: Sequence[object]) -> Callable[..., Any] | None:
    try:
        adapter = _adapter(*map(type, inputs))
    except TypeError:  # a class is unhashable
        adapter = _adapter.__wrapped__(*map(type, inputs))
    return None if adapter is None else vars(adapter).get(job)


@lru_cache
def _adapter(*kinds: type) -> ModuleType | None:
    bases = {(_package_of(base), base.__name__) for kind in kinds for base in kind.__mro__}
    for adapter, (package, classes) in _ADAPTERS.items():
        if any((package, name) in bases for name in classes):
            return import_module(f"{__name__}.{adapter}")
    return None


def _package_of(kind: type) -> str | None:
    module = getattr(kind, "__module__", None)
    return module.partition(".")[0] if isinstance(module, str) else None
