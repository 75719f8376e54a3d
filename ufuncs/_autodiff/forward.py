"""The Jacobian-vector product of a primitive. It only calls ufuncs, so it needs few adapters."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .._functions.operands import NUMBER_TYPES, as_number
from .._functions.parts import is_complex, of_kind
from .._kernels import handler
from .._registry import UFUNCS
from .cores import Placement, to_end
from .operands import with_numbers_typed, with_selection
from .primitives import Fused, Primitive
from .sums import broadcasts_to, shape_of

# It gives `g`, broadcast, labelled and masked as the operands are.
_copy = UFUNCS["add_grad_x1"]


def push_forward(
    primitive: Primitive, tangents: Sequence[Any], /, *operands: Any, **keywords: Any
) -> Any:
    """The derivative of the result along the tangents, of which None stands for zero."""
    if isinstance(primitive, Fused) and primitive.fusion.definition.outputs > 1:
        with_selection(primitive, operands, keywords)  # for its errors
        dtypes = primitive.fusion.variants.result_dtypes(list(map(array_like, operands)))
        return tuple(
            push_forward(Fused(f), tangents, *operands, **keywords) if dtype.kind in "fc" else None
            for dtype, f in zip(dtypes, primitive.fusion.results, strict=True)
        )
    primitive.check_differentiable()
    selected, inputs = with_selection(primitive, operands, keywords)
    inputs = [array_like(x, primitive.dtypes) for x in inputs]
    given = {
        k: fitted(t, inputs[k], primitive.operands[k])
        for k, t in enumerate(tangents)
        if t is not None
    }
    if primitive.signature and handler("fitted", *inputs):
        raise TypeError(f"the jvp of {primitive.name} takes no labelled array: use to_numpy()")
    if not given:
        zero = zero_like(selected.function(*inputs, **(keywords if primitive.signature else {})))
        return zero if selected is primitive else UFUNCS["where"](inputs[-1], zero, 0)

    selected = selected.for_operands(inputs)
    dtype = selected.result_dtype(inputs) if all(map(_has_plain_dtype, inputs)) else None
    if dtype is not None:
        inputs = with_numbers_typed(selected, inputs, dtype)
        is_one_step = [getattr(t, "dtype", dtype) for t in given.values()] == [dtype]
        working = dtype if is_one_step else np.promote_types(dtype, np.float32)
        given = {k: in_dtype(t, of_kind(working, inputs[k])) for k, t in given.items()}
    if primitive.signature is None:
        return in_dtype(along(selected, given, inputs), dtype)
    placement = Placement.of(primitive, keywords)
    given = {k: to_end(spread(t, inputs[k]), placement.operands[k]) for k, t in given.items()}
    result = primitive.tangent(given, list(map(to_end, inputs, placement.operands)))
    return in_dtype(placement.result_from_end(result), dtype)


def along(primitive: Primitive, tangents: dict[int, Any], operands: Sequence[Any]) -> Any:
    """An elementwise primitive's `tangent`, through the adapter of the operands' library."""
    handle = handler("push_forward", *operands)
    return (
        handle(primitive, tangents, operands) if handle else primitive.tangent(tangents, operands)
    )


def array_like(x: Any, dtypes: str = Primitive.dtypes) -> Any:
    """`as_number`, which leaves another library's array as it is, and checks it if it can."""
    if isinstance(x, np.ndarray) or not hasattr(x, "__array_ufunc__"):
        return as_number(x, dtypes)
    if _has_plain_dtype(x):
        as_number(np.empty(0, x.dtype), dtypes)
    return x


def _has_plain_dtype(x: Any) -> bool:
    return type(x) in NUMBER_TYPES or isinstance(getattr(x, "dtype", None), np.dtype)


def fitted(tangent: Any, operand: Any, name: str) -> Any:
    """A tangent that is known to broadcast to its operand."""
    if type(operand) is bool or getattr(operand, "dtype", np.dtype(float)).kind not in "fc":
        raise TypeError(f"{name} is not a float, so its tangent must be None")
    tangent = array_like(tangent)
    if is_complex(tangent) and not is_complex(operand):
        raise TypeError(f"{name} is real, so its tangent cannot be complex")
    if handle := handler("fitted", tangent, operand):
        return handle(tangent, operand)
    return checked_by_position(tangent, operand)


def checked_by_position(tangent: Any, operand: Any) -> Any:
    given, shape = shape_of(tangent), shape_of(operand)
    if given != shape and not broadcasts_to(given, shape):
        raise ValueError(f"a tangent of shape {given} does not broadcast to its operand's {shape}")
    return tangent


def spread(tangent: Any, operand: Any) -> Any:
    """The tangent as an array like its operand."""
    if type(tangent) is type(operand) is np.ndarray and tangent.shape == operand.shape:
        return tangent
    return _copy(tangent, operand, 0.0)


def zero_like(result: Any) -> Any:
    return _copy(0.0, result, 0.0)


def in_dtype(x: Any, dtype: np.dtype[Any] | None) -> Any:
    if dtype is None or not _has_plain_dtype(x):
        return x
    if type(x) in NUMBER_TYPES:
        return dtype.type(x)
    return x if x.dtype == dtype else x.astype(dtype)
