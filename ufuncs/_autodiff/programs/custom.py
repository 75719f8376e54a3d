"""`stop_gradient`, and the calls of functions that have a user's rule."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..._tracing import current_tape
from ..sums import broadcasts_to
from .following import follow
from .operations import Operation, Tracer, is_traced, refuse
from .recording import stop_gradient
from .trees import leaves_like, leaves_of, map_leaves, with_leaves

Function = Callable[..., Any]
Keywords = dict[str, Any]


def constant(tree: Any) -> Any:
    return map_leaves(stop_gradient, tree)


def _read_only(x: Any) -> Any:
    return np.broadcast_to(x, x.shape) if type(x) is np.ndarray else x


def call_custom(
    f: Function, backward: Function, arguments: Sequence[Any], keywords: Keywords
) -> Any:
    """A call of a function that has the user's rule."""
    tape = current_tape()
    if tape is None or not is_traced(arguments):
        return f(*constant(arguments), **keywords)
    tape.has_custom_rules = True
    outline, returned = map_leaves(lambda _: 0, arguments), []

    def forward(*leaves: Any) -> tuple[Any, ...]:
        # Copies, since compiled code may write to its arguments or reuse its result.
        own = [x.copy("K") if type(x) is np.ndarray else x for x in leaves]
        result = f(*with_leaves(outline, own), **keywords)
        returned.append(map_leaves(lambda _: 0, result))
        results = leaves_of(result)
        if is_traced(results):
            raise refuse(
                "a function with a custom rule uses a traced value that is not among its "
                "positional arguments",
                "pass that value by position",
            )
        return tuple([np.array(x) if isinstance(x, np.ndarray) else x for x in results])

    def together(g: Any, wanted: Any, _y: Any, *leaves: Any) -> Any:
        seeds = [np.zeros_like(y) if x is None else x.copy() for x, y in zip(g, _y, strict=True)]
        given = with_leaves(outline, map(_read_only, leaves))
        call = with_leaves(returned[0], seeds), *given
        found = follow(backward, call, keywords) if is_traced(call) else backward(*call, **keywords)
        if len(outline) == 1 and not (type(found) is tuple and len(found) == 1):
            found = (found,)
        gradients = leaves_like(outline, found, "the result of a custom rule")
        for gradient, x, wants in zip(gradients, leaves, wanted, strict=True):
            if (
                wants
                and gradient is not None
                and not broadcasts_to(np.shape(x), np.shape(gradient))
            ):
                raise ValueError(
                    f"a custom rule gave a gradient of shape {np.shape(gradient)} for an argument "
                    f"of shape {np.shape(x)}"
                )
        return [x if x is None or type(x) is Tracer else np.array(x) for x in gradients]

    results = Operation(forward, together=together, opaque=True)(*leaves_of(arguments))
    return with_leaves(returned[0], results)
