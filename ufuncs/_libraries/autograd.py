"""Records a call on autograd's boxes as one primitive, whose first argument is the operator.

autograd's own table of ufuncs would keep every fused ufunc alive. `ufuncs.autograd` gives the
primitive its gradient.
"""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np
from autograd.extend import defjvp_argnums, defvjp_argnums, primitive
from autograd.tracer import getval

import ufuncs as uf

from .._fusion import fusion_of
from .._registry import GRADIENT_UFUNCS, UFUNCS
from .._take import Mode


@primitive  # type: ignore[untyped-decorator]
def recorded(op: Callable[..., Any], /, *operands: Any, **keywords: Any) -> Any:
    return op(*operands, **keywords)


def _refusal(message: str) -> Callable[..., NoReturn]:
    def refuse(*_: Any) -> NoReturn:
        raise TypeError(message)

    return refuse


defvjp_argnums(recorded, _refusal("autograd needs `import ufuncs.autograd` for these operators"))
defjvp_argnums(recorded, _refusal("ufuncs has no forward mode: use autograd's reverse mode"))

_second_derivative = _refusal("ufuncs has no second derivatives: a gradient has no gradient")
elementwise_vjp = gufunc_vjp = take_vjp = trace_vjp = unbroadcast = _second_derivative


def call(ufunc: np.ufunc, inputs: Sequence[Any], keywords: dict[str, Any]) -> Any:
    name, fusion = ufunc.__name__, fusion_of(ufunc)
    for keyword in keywords.keys() - {"axis", "axes", "keepdims"}:
        raise TypeError(f"autograd cannot differentiate {name} with `{keyword}`")
    if fusion and ufunc.nout > 1:
        return tuple(result(*inputs, **keywords) for result in fusion.results)
    if not fusion and UFUNCS.get(name) is not ufunc:
        _second_derivative()
    is_constant = (
        fusion.graph.is_boolean(fusion.graph.results[0]) if fusion else name not in GRADIENT_UFUNCS
    )
    if is_constant:
        return ufunc(*map(getval, inputs), **keywords)
    return recorded(ufunc, *inputs, **keywords)


def clip(a: Any, lo: Any, hi: Any) -> Any:
    return recorded(uf.clip, a, lo, hi)


def round(a: Any, decimals: int) -> Any:
    return recorded(uf.round, a, decimals)


def take(a: Any, indices: Any, axis: int | None, mode: Mode) -> Any:
    return recorded(uf.take, a, getval(indices), axis=axis, mode=mode)


def trace(a: Any, offset: int, axis1: int, axis2: int, dtype: Any) -> Any:
    return recorded(uf.trace, a, offset, axis1, axis2, dtype)
