"""Records a call on autograd's boxes as one primitive, whose first argument is the operator.

autograd's own table of ufuncs would keep every fused ufunc alive.
"""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, NoReturn

import numpy as np
from autograd.extend import defjvp_argnums, defvjp_argnums, primitive, vspace
from autograd.tracer import getval, isbox

from .. import _functions
from .._autodiff import jvp, vjp
from .._autodiff.interface import find
from .._autodiff.primitives import Primitive
from .._autodiff.reverse import Gradients, pull_back_checked
from .._autodiff.sums import Shape, broadcasts_to, check_broadcasts, sum_to_shape
from .._autodiff.totals import Request
from .._functions.gather import Mode
from .._functions.operands import as_real
from .._functions.parts import is_complex
from .._fusion.lookup import fusion_of
from .._operators.dtypes import FLOATS
from .._registry import record_of

Map = Callable[[Any], Any]
Keywords = dict[str, Any]


@primitive  # type: ignore[untyped-decorator]
def _recorded(op: Callable[..., Any], /, *operands: Any, **keywords: Any) -> Any:
    return op(*operands, **keywords)


def _refuse(*_: Any) -> NoReturn:
    raise TypeError("autograd needs `import ufuncs.autograd` for these operators")


defvjp_argnums(_recorded, _refuse)
defjvp_argnums(_recorded, _refuse)


def register() -> None:
    defvjp_argnums(_recorded, _backward)
    defjvp_argnums(_recorded, _forward)


def _backward(argnums: Sequence[int], _: Any, arguments: Sequence[Any], keywords: Keywords) -> Map:
    op, *given = arguments
    wrt = [argnum - 1 for argnum in argnums]
    # The program may overwrite a constant before the backward pass.
    operands = [x if k in wrt or isbox(x) else deepcopy(x) for k, x in enumerate(given)]
    keywords = deepcopy(keywords)

    def backward(g: Any) -> list[Any]:
        found = vjp(op, g, *operands, wrt=tuple(_moving(op, wrt, operands)), **keywords)
        return [vspace(operands[k]).zeros() if found[k] is None else found[k] for k in wrt]

    return backward


def _forward(
    argnums: Sequence[int],
    given: Sequence[Any],
    _: Any,
    arguments: Sequence[Any],
    keywords: Keywords,
) -> Any:
    op, *operands = arguments
    tangents = {argnum - 1: tangent for argnum, tangent in zip(argnums, given, strict=True)}
    moving = _moving(op, list(tangents), operands)
    along = [tangents[k] if k in moving else None for k in range(len(operands))]
    return jvp(op, along, *operands, **keywords)


def _moving(op: Any, traced: Sequence[int], operands: Sequence[Any]) -> list[int]:
    """Of the traced operands, those in which the result is not piecewise constant."""
    own, _ = find(op)
    if any(is_complex(getval(x)) for x in operands):
        raise _complex_refusal(op)
    for k in traced:
        if k in own.fixed and own.fixed[k] in FLOATS:
            raise TypeError(f"{op.__name__} has no gradient in {own.operands[k]}")
        if k not in own.fixed and (dtype := vspace(operands[k]).dtype).kind != "f":
            raise TypeError(
                f"{op.__name__} has no gradient in {own.operands[k]}: {dtype} is not a float"
            )
    return [k for k in traced if k not in own.fixed]


def _complex_refusal(op: Any) -> TypeError:
    """autograd's gradient in a complex value is the conjugate of the one here."""
    return TypeError(
        f"autograd cannot differentiate {op.__name__} with complex values: use autograd.numpy's "
        "functions for those steps"
    )


def call(ufunc: np.ufunc, inputs: Sequence[Any], keywords: Keywords) -> Any:
    fusion, record = fusion_of(ufunc), record_of(ufunc)
    for keyword in keywords.keys() - {"axis", "axes", "keepdims"}:
        raise TypeError(f"autograd cannot differentiate {ufunc.__name__} with `{keyword}`")
    if fusion and ufunc.nout > 1:
        return tuple(result(*inputs, **keywords) for result in fusion.results)
    values = list(map(getval, inputs))
    if fusion:
        kind = fusion.variants.result_dtypes(list(map(as_real, values)))[0].kind
        if kind == "c":
            raise _complex_refusal(ufunc)
        is_constant = kind != "f"
    else:
        is_constant = record is not None and not record.is_differentiable
    if is_constant:
        return ufunc(*values, **keywords)
    return _recorded(ufunc, *inputs, **keywords)


def clip(a: Any, lo: Any, hi: Any) -> Any:
    return _recorded(_functions.clip, a, lo, hi)


def round(a: Any, decimals: int) -> Any:
    return _recorded(_functions.round, a, decimals)


def take(a: Any, indices: Any, axis: int | None, mode: Mode) -> Any:
    return _recorded(_functions.take, a, getval(indices), axis=axis, mode=mode)


def trace(a: Any, offset: int, axis1: int, axis2: int, dtype: Any) -> Any:
    return _recorded(_functions.trace, a, offset, axis1, axis2, dtype)


# A gradient of boxes has to be recorded too. Beyond calls of ufuncs, it only takes linear steps.


@primitive  # type: ignore[untyped-decorator]
def _linear(x: Any, function: Map, transpose: Map) -> Any:
    return function(x)


defvjp_argnums(_linear, lambda _, __, args, ___: lambda g: [_linear(g, args[2], args[1])])
defjvp_argnums(_linear, lambda _, tangents, __, args, ___: _linear(tangents[0], *args[1:]))


def _resizer(shape: Shape, dtype: np.dtype[Any]) -> Map:
    """Broadcasts or sums an array to the shape."""

    def resize(x: Any) -> Any:
        grows = broadcasts_to(np.shape(x), shape)
        return np.array(np.broadcast_to(x, shape) if grows else sum_to_shape(x, shape), dtype)

    return resize


def _like(x: Any) -> Map:
    return _resizer(np.shape(getval(x)), np.result_type(getval(x), 0.0))


def _resized(x: Any, shape: Shape, dtype: np.dtype[Any]) -> Any:
    if (getattr(x, "shape", None), getattr(x, "dtype", None)) == (shape, dtype):
        return x
    return _linear(x, _resizer(shape, dtype), _like(x))


def pull_back(
    own: Primitive, g: Any, wanted: Sequence[int], operands: Sequence[Any], keywords: Keywords
) -> Gradients:
    dtype = own.result_dtype([as_real(getval(x)) for x in operands])

    def checked(x: Any, is_weak: bool) -> Any:
        value = as_real(getval(x))
        if not isbox(x):
            return value
        return _linear(x, _resizer((), dtype), _like(x)) if is_weak and type(value) is float else x

    inputs = [
        checked(x, k not in own.fixed and not own.keeps_numbers) for k, x in enumerate(operands)
    ]
    return pull_back_checked(own, checked(g, False), wanted, inputs, keywords)


def totals(request: Request) -> dict[int, Any]:
    own, (g, *operands), shape, dtype, wanted, _ = request
    working = np.result_type(getval(g), dtype, np.float32)
    g = _resized(g, shape if own.signature else np.shape(getval(g)), working)
    return {
        k: _resized(own.terms([k], (g, *operands))[0], np.shape(getval(operands[k])), wanted[k])
        for k in wanted
    }


def take_vjp(
    g: Any, wanted: Sequence[int], a: Any, indices: Any, axis: int | None, mode: Mode
) -> Any:
    return _transposed(_functions.take, g, wanted, a, deepcopy(getval(indices)), axis, None, mode)


def trace_vjp(g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    return _transposed(_functions.trace, g, wanted, a, *options)


def _transposed(op: Any, g: Any, wanted: Sequence[int], a: Any, *options: Any) -> Any:
    a, like_g = getval(a), _like(g)
    if 0 not in wanted or np.result_type(np.asarray(a)).kind != "f":
        return None
    return _linear(g, lambda h: vjp(op, h, a, *options)[0], lambda t: like_g(op(t, *options)))


def unbroadcast(g: Any, shape: Shape) -> Any:
    check_broadcasts(shape, g.shape)
    return _linear(g, _resizer(shape, g.dtype), _like(g))
