"""`reduce` and its like for a fused ufunc. NumPy's own would look for loops, which it lacks."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from .variants import stand_in

if TYPE_CHECKING:
    from .fusion import Fusion


def methods_of(fusion: "Fusion") -> dict[str, Callable[..., Any]]:
    """Those that NumPy gives a ufunc with so many operands."""
    inputs, has_one_result = fusion.definition.inputs, fusion.definition.outputs == 1
    names = ["outer"] * (inputs == 2) + ["at"] * (inputs <= 2 and has_one_result)
    names += ["reduce", "accumulate", "reduceat"] * (inputs == 2 and has_one_result)
    return {name: partial(_call, fusion, name) for name in names}


def _call(fusion: "Fusion", method: str, /, *arguments: Any, **keywords: Any) -> Any:
    default = np.ndarray.__array_ufunc__
    for x in (*arguments, *keywords.values()):
        if getattr(type(x), "__array_ufunc__", default) is not default:
            # The like of the ufunc that holds this, to which it must not refer.
            return getattr(np.ufunc, method)(fusion.make_ufunc(), *arguments, **keywords)
    return _METHODS.get(method, partial(_fold, method))(fusion, *arguments, **keywords)


def _outer(fusion: "Fusion", a: Any, b: Any, /, **keywords: Any) -> Any:
    a, b = np.asanyarray(a), np.asanyarray(b)
    return fusion.variants.call((a[(..., *(None,) * b.ndim)], b), keywords)


def _at(fusion: "Fusion", a: Any, indices: Any, /, *others: Any) -> None:
    arrays = [np.asanyarray(x) for x in (a, *others)]
    if len(arrays) != len(fusion.arguments):
        raise ValueError(f"{fusion.name} takes {len(fusion.arguments)} operands, not {len(arrays)}")
    variant, parameters = fusion.variants.select(tuple(map(stand_in, arrays)))
    variant.call(fusion.name, "at", parameters, (a, indices, *arrays[1:]), {})


def _fold(method: str, fusion: "Fusion", /, array: Any, *arguments: Any, **keywords: Any) -> Any:
    """In the dtype that the function gives of two of the elements."""
    names = ("indices",) * (method == "reduceat") + ("axis", "dtype", "out")
    keywords |= zip((*names, "keepdims", "initial", "where"), arguments, strict=False)
    array, variants = np.asanyarray(array), fusion.variants
    if keywords.get("dtype") is None:
        keywords["dtype"] = variants.result_dtypes((array, array))[0]
    model = stand_in(np.empty(0, keywords["dtype"]))
    variant, parameters = variants.select((model, model))
    if variant.dtypes[-1] != model.dtype:
        raise TypeError(
            f"{fusion.name}.{method} needs the dtype {variant.dtypes[-1]}, not {model.dtype}"
        )
    return variant.call(fusion.name, method, parameters, (array,), keywords)


_METHODS: dict[str, Callable[..., Any]] = {"outer": _outer, "at": _at}
