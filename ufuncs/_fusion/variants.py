"""A fused ufunc has a variant for each mix of dtypes, which is made when it is first needed.

The engine finds a variant and runs it on plain arrays. Here they are made, and every other call is
brought to NumPy's machinery, through a ufunc that has that variant for its one loop.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from .. import _kernels
from .._functions.operands import NUMBER_TYPES
from .._functions.parts import from_parts
from .expansion import expand
from .formula import Definition, Recorder
from .hoisting import Hoister
from .lowering import in_order, lower
from .promotion import Typed, code_of
from .replay import can_replay

_MOST_OPERANDS = 64


@cache
def _model(dtype: np.dtype[Any], ndim: int | None) -> Any:
    """A scalar for None, and otherwise an array."""
    return (
        np.dtype(code_of(dtype)).type(0) if ndim is None else np.zeros((0,) * ndim, code_of(dtype))
    )


def stand_in(x: Any, dtype: Any = None) -> Any:
    """An operand that selects the same variant. Without a dtype of NumPy's, it counts as floats."""
    if dtype is None and type(x) in NUMBER_TYPES:
        return x
    dtype = getattr(x, "dtype", None) if dtype is None else dtype
    ndim = None if isinstance(x, (np.generic, *NUMBER_TYPES)) else min(np.ndim(x), 1)
    return _model(dtype if isinstance(dtype, np.dtype) else np.dtype(float), ndim)


def rejoined(results: Sequence[Any], chosen: Sequence[bool]) -> list[Any]:
    """Undoes `Variants.in_parts`."""
    rest = iter(results)
    return [from_parts(next(rest), next(rest)) if split else next(rest) for split in chosen]


class Variants(_kernels.Variants):
    def __init__(self, name: str, definition: Definition) -> None:
        super().__init__(name, definition.inputs)
        self.name, self.definition = name, definition
        self._in_parts: dict[tuple[bool, ...], Variants] = {}

    def specialise(self, operands: Sequence[Any]) -> _kernels.Variant:
        xp = Typed(operands)
        graph, inputs = xp.graph, range(len(operands))
        results = [xp.strong(x).node for x in expand(xp, self.definition, xp.arguments)]
        order = in_order(graph, results, inputs)
        parameters = [value for value in order if graph.nodes[value].name == "fed"]
        may_hoist = sum(graph.varies[: len(inputs)]) > 1
        return _kernels.Variant(
            _kernels.Routine(lower(graph, inputs, parameters, results, order)),
            tuple(xp.prelude.steps),
            tuple(graph.nodes[value].detail for value in parameters),
            Hoister(graph, inputs, parameters, results, order) if may_hoist else None,
        )

    def result_dtypes(self, operands: Sequence[Any]) -> tuple[np.dtype[Any], ...]:
        return self.select(tuple(map(stand_in, operands)))[0].dtypes[len(operands) :]

    def in_parts(self, chosen: tuple[bool, ...]) -> "Variants | None":
        """With two real results for each chosen one, since only real terms are summed as they
        come. None if a ufunc cannot have so many."""
        definition = self.definition
        if definition.inputs + len(chosen) + sum(chosen) > _MOST_OPERANDS:
            return None
        if chosen not in self._in_parts:
            steps = Recorder(definition.inputs, limit=2 * definition.size + 4 * _MOST_OPERANDS)
            results = []
            whole = steps.include(definition, list(range(definition.inputs)))
            for x, is_chosen in zip(whole, chosen, strict=True):
                results += [steps.step("real", x), steps.step("imag", x)] if is_chosen else [x]
            self._in_parts[chosen] = Variants(self.name, steps.finish(results))
        return self._in_parts[chosen]

    def summed(self, operands: tuple[Any, ...], shapes: tuple[Any, ...]) -> Sequence[Any] | None:
        """The results, each summed to its shape unless that is None; None if declined."""
        found = self.reduced(operands, shapes)
        if found is not None:
            return found
        pairs = zip(self.result_dtypes(operands), shapes, strict=True)
        chosen = tuple([dtype.kind == "c" and shape is not None for dtype, shape in pairs])
        parts = self.in_parts(chosen) if any(chosen) else None
        if parts is None:
            return None
        doubled = [x for x, twice in zip(shapes, chosen, strict=True) for _ in range(1 + twice)]
        found = parts.reduced(operands, tuple(doubled))
        return found and rejoined(found, chosen)

    def _select_as_asked(self, operands: Sequence[Any], keywords: dict[str, Any]) -> Any:
        """As for any ufunc, the dtype that is asked of the result is given to the operands."""
        count, dtype = len(operands), keywords.pop("dtype", None)
        asked = (
            keywords.pop("signature", None) or (None,) * count + (dtype,) * self.definition.outputs
        )
        if isinstance(asked, str):
            asked = tuple(asked.replace("->", ""))
        if len(asked) != count + self.definition.outputs:
            raise TypeError(f"the signature of {self.name} needs a dtype or None for each operand")
        asked = [x if x is None else np.dtype(getattr(x, "type", x)) for x in asked]
        common = next((x for x in asked[count:] if x is not None and x.kind != "b"), None)
        models = list(map(stand_in, operands))
        has_array = any(type(x) not in NUMBER_TYPES for x in models)
        for k, (own, x) in enumerate(zip(asked, models, strict=False)):
            if own is None and not (has_array and type(x) in NUMBER_TYPES):
                own = common
            if own is not None:
                models[k] = stand_in(x, own)
        variant, parameters = self.select(tuple(models))
        results = [
            # Of several results, a bool stays one under `dtype`.
            own
            if wanted is None or (dtype is not None and own.kind == "b" and len(asked) > count + 1)
            else wanted
            for wanted, own in zip(asked[count:], variant.dtypes[count:], strict=True)
        ]
        return variant, parameters, models, results

    def _as_operand(self, x: Any) -> Any:
        if type(x) in NUMBER_TYPES:
            return x
        array = x if isinstance(x, np.generic) else np.asanyarray(x)
        # Only the function itself tells what another package's dtype does, such as bfloat16.
        is_foreign = array.dtype.isbuiltin == 2
        if is_foreign and np.can_cast(array.dtype, "f") and not can_replay(self.definition):
            return array.astype("f")
        return array

    def call(self, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        count = self.definition.inputs
        operands = list(map(self._as_operand, arguments[:count]))
        variant, parameters, models, dtypes = self._select_as_asked(operands, keywords)
        inputs = [
            False if type(model) in NUMBER_TYPES else x
            for x, model in zip(operands, models, strict=True)
        ]
        keywords["signature"] = variant.dtypes
        found = variant.call(
            self.name, "__call__", parameters, (*inputs, *arguments[count:]), keywords
        )
        if tuple(dtypes) == variant.dtypes[count:]:
            return found
        # The function has casts or constants of its own. NumPy has cast what went into an `out`.
        out = keywords.get("out")
        outs = {id(x) for x in (*arguments[count:], *(out if type(out) is tuple else (out,)))}
        results = tuple(
            x if id(x) in outs else x.astype(dtype, casting=keywords.get("casting", "same_kind"))
            for x, dtype in zip(found if len(dtypes) > 1 else (found,), dtypes, strict=True)
        )
        return results if len(dtypes) > 1 else results[0]

    def resolve_dtypes(
        self,
        dtypes: tuple[Any, ...],
        *,
        signature: Any = None,
        casting: Any = None,
        reduction: bool = False,
    ) -> tuple[np.dtype[Any], ...]:
        given = (dtypes[1],) * 2 if reduction else dtypes[: self.definition.inputs]
        # A type stands for any Python number of it. These are unlikely to divide by zero.
        operands = [
            x(k + 2) if isinstance(x, type) and x in NUMBER_TYPES else _model(np.dtype(x), 1)
            for k, x in enumerate(given)
        ]
        *_, models, results = self._select_as_asked(operands, {"signature": signature})
        return *map(np.result_type, models), *results
