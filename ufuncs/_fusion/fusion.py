"""A fused ufunc, and what it knows about itself."""

import inspect
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from .. import _kernels
from .derivatives import differentiate, directional
from .graph import MAX_ARGUMENTS, MAX_DERIVED_STEPS, RECORDS, Builder, Graph
from .lowering import lower
from .pickling import teach_picklers
from .tracer import trace

teach_picklers()

_Parameter = inspect.Parameter

# pandas takes a ufunc of one of these names for its own operator. It and others do the same with
# the names of NumPy's ufuncs.
_OPERATOR_NAMES = {
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "matmul", "clip"),
    *("eq", "ne", "lt", "le", "gt", "ge", "and", "or", "xor", "neg", "pos", "abs"),
}


class Fusion:
    """Lies in its ufunc's `__dict__`. It does not refer back, so both go as soon as dropped."""

    def __init__(self, name: str, doc: str, arguments: tuple[str, ...], graph: Graph) -> None:
        self.name, self.doc, self.arguments, self.graph = name, doc, arguments, graph
        self._gradients: dict[int, np.ufunc] = {}
        self._tangents: dict[int, np.ufunc] = {}

    @classmethod
    def of_kernel(cls, name: str) -> "Fusion":
        """The single call of an elementwise kernel."""
        record, inputs = RECORDS[name], range(len(RECORDS[name].operands))
        builder = Builder(len(inputs), MAX_DERIVED_STEPS)
        # A graph takes no integer operand that varies, such as the decimals of a rounding.
        is_zero = record.constant_slope == 0
        result = builder.constant(0.0) if is_zero else builder.apply(name, *inputs)
        return cls(name, "", record.operands, builder.finish([result]))

    def make_ufunc(self) -> np.ufunc:
        ufunc = _kernels.make_fused(self.name, self.doc, [lower(self.graph, x) for x in "efd"])
        vars(ufunc).update(
            _fusion=self, __qualname__=self.name, __doc__=self.doc, __signature__=self._signature()
        )
        return ufunc

    def _signature(self) -> inspect.Signature:
        parameters = [_Parameter(name, _Parameter.POSITIONAL_ONLY) for name in self.arguments]
        if "out" not in self.arguments:
            # SciPy's `curve_fit` takes every positional parameter for one that is to be fitted.
            parameters.append(_Parameter("out", _Parameter.KEYWORD_ONLY, default=None))
        keywords = _unused("kwargs", self.arguments)
        return inspect.Signature([*parameters, _Parameter(keywords, _Parameter.VAR_KEYWORD)])

    @cached_property
    def results(self) -> tuple[np.ufunc, ...]:
        """Per result, a ufunc that computes it alone."""
        builder = Builder(self.graph.inputs, MAX_DERIVED_STEPS)
        values = builder.include(self.graph, range(self.graph.inputs))
        graphs = (builder.finish([values[result]]) for result in self.graph.results)
        return tuple(Fusion(self.name, self.doc, self.arguments, x).make_ufunc() for x in graphs)

    def check_differentiable(self) -> None:
        if len(self.graph.results) > 1:
            raise TypeError(f"{self.name} has several results; fuse one of them for its gradients")
        if self.graph.is_boolean(self.graph.results[0]):
            raise TypeError(f"{self.name} has no float result, so it has no gradient")
        if self.graph.inputs > MAX_ARGUMENTS:
            raise TypeError(f"{self.name} has more than {MAX_ARGUMENTS} operands, so no gradients")

    def gradient(self, wanted: int) -> np.ufunc:
        """The ufunc from g and the operands to the gradients in those whose bits are set."""
        if wanted in self._gradients:
            return self._gradients[wanted]
        self.check_differentiable()
        positions = self._positions(wanted)
        names = [self.arguments[position] for position in positions]
        name = "_".join([self.name, "grad", *(names if len(self.arguments) > 1 else ())])
        doc = f"Gradient of `{self.name}` in {', '.join(f'`{name}`' for name in names)}."
        arguments = (_unused("g", self.arguments), *self.arguments)
        ufunc = Fusion(name, doc, arguments, differentiate(self.graph, positions)).make_ufunc()
        return self._gradients.setdefault(wanted, ufunc)

    def tangent(self, moving: int) -> np.ufunc:
        """The ufunc from the tangents of those operands, and all operands, to the result's."""
        if moving in self._tangents:
            return self._tangents[moving]
        positions, arguments = self._positions(moving), self.arguments
        for position in reversed(positions):
            arguments = (_unused(f"d_{self.arguments[position]}", arguments), *arguments)
        graph = directional(self.graph, positions)
        ufunc = Fusion(f"{self.name}_jvp", "", arguments, graph).make_ufunc()
        return self._tangents.setdefault(moving, ufunc)

    def _positions(self, bits: int) -> list[int]:
        return [k for k in range(self.graph.inputs) if bits >> k & 1]


def fuse_function(function: Callable[..., Any]) -> np.ufunc:
    if not callable(function):
        raise TypeError(f"fuse takes a function, not {type(function).__name__}")
    arguments = _arguments_of(function)
    if not arguments:
        raise TypeError("a fused function needs at least one positional parameter")
    if len(arguments) > MAX_ARGUMENTS:
        raise ValueError(f"a fused function may have at most {MAX_ARGUMENTS} arguments")
    graph = trace(function, len(arguments))
    named = getattr(function, "func", function)  # what a functools.partial wraps
    name = getattr(named, "__name__", type(named).__name__)
    if name in _OPERATOR_NAMES or isinstance(vars(np).get(name), np.ufunc):
        name += "_fused"
    ufunc = Fusion(name, named.__doc__ or "", arguments, graph).make_ufunc()
    vars(ufunc)["__module__"] = getattr(named, "__module__", None)
    return ufunc


def _arguments_of(function: Callable[..., Any]) -> tuple[str, ...]:
    """The positional parameters. Those that are keyword-only keep their defaults."""
    if isinstance(function, np.ufunc):
        return tuple(f"x{k + 1}" for k in range(function.nin))
    parameters = inspect.signature(function).parameters.values()
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            raise TypeError(f"cannot fuse a function of *{parameter.name}; name each parameter")
    positional = (_Parameter.POSITIONAL_ONLY, _Parameter.POSITIONAL_OR_KEYWORD)
    return tuple(parameter.name for parameter in parameters if parameter.kind in positional)


def _unused(name: str, taken: Sequence[str]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name
