"""A fused ufunc, and what it knows about itself."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import numpy as np

from .. import _kernels
from .._functions.operands import NUMBER_TYPES
from .formula import (
    BY_SYMBOL,
    MAX_ARGUMENTS,
    RECORDS,
    Definition,
    Derived,
    Formula,
    Recorder,
    Step,
    single_call,
)
from .methods import methods_of
from .pickling import unpack
from .reductions import REDUCERS, Reduction
from .replay import can_replay, replay
from .tracer import trace
from .variants import Variants

_Parameter = inspect.Parameter

# pandas takes a ufunc of one of these names for its own operator. It and others do the same with
# the names of NumPy's ufuncs.
_OPERATOR_NAMES = {
    *("add", "sub", "mul", "truediv", "floordiv", "mod", "divmod", "pow", "matmul", "clip"),
    *("eq", "ne", "lt", "le", "gt", "ge", "and", "or", "xor", "neg", "pos", "abs"),
}


class Fusion:
    """Lies in its ufunc's `__dict__`. It does not refer back, so both go as soon as dropped."""

    def __init__(
        self, name: str, doc: str, arguments: tuple[str, ...], definition: Definition
    ) -> None:
        self.name, self.doc, self.arguments, self.definition = name, doc, arguments, definition
        self.variants = Variants(name, definition)
        self._derivatives: dict[tuple[str, int], np.ufunc] = {}

    @classmethod
    def unpickled(cls, version: Any, contents: tuple[Any, ...]) -> "Fusion":
        return cls(*unpack(version, contents))

    @classmethod
    def of_kernel(cls, name: str) -> "Fusion":
        """The single call of an elementwise kernel."""
        return cls(name, "", RECORDS[name].operands, single_call(name))

    def make_ufunc(self) -> np.ufunc:
        variants = self.variants
        ufunc = _kernels.make_fused(variants, self.doc, self.definition.outputs)
        vars(ufunc).update(
            {kind: Reduction(self, kind) for kind in REDUCERS} | methods_of(self),
            _fusion=self,
            resolve_dtypes=variants.resolve_dtypes,
            __qualname__=self.name,
            __doc__=self.doc,
            __signature__=self._signature,
        )
        return ufunc

    @cached_property
    def _signature(self) -> inspect.Signature:
        parameters = [_Parameter(name, _Parameter.POSITIONAL_ONLY) for name in self.arguments]
        if "out" not in self.arguments:
            # SciPy's `curve_fit` takes every positional parameter for one that is to be fitted.
            parameters.append(_Parameter("out", _Parameter.KEYWORD_ONLY, default=None))
        keywords = _unused("kwargs", self.arguments)
        return inspect.Signature([*parameters, _Parameter(keywords, _Parameter.VAR_KEYWORD)])

    def followed_by(self, finish: Callable[..., int], *further: str) -> "Fusion":
        """A function of the results and of further arguments, which come after the others.

        `finish` takes a recorder and those values, and gives the value of the one result.
        """
        count, arguments = len(self.arguments), self.arguments
        for name in further:
            arguments += (_unused(name, arguments),)
        steps = Recorder(len(arguments), limit=2 * self.definition.size + 64)
        results = steps.include(self.definition, list(range(count)))
        formula = steps.finish([finish(steps, *results, *range(count, len(arguments)))])
        return Fusion(self.name, self.doc, arguments, formula)

    @cached_property
    def results(self) -> tuple[np.ufunc, ...]:
        """Per result, a ufunc that computes it alone."""
        parts = (partial(_pick, k) for k in range(self.definition.outputs))
        return tuple(self.followed_by(part).make_ufunc() for part in parts)

    @cached_property
    def spellings(self) -> frozenset[tuple[str, bool]]:
        """The names of its steps, each with whether Python's operator stood for it."""
        steps = self.definition.steps if isinstance(self.definition, Formula) else ()
        return frozenset((step.name, step.detail == BY_SYMBOL) for step in steps)

    @cached_property
    def rebinding(self) -> np.ufunc | None:
        """The ufunc for arrays whose `x += y` has the dtype of `x + y`; None if it is this one."""
        if ("update", True) not in self.spellings:
            return None
        if ("alias", False) in self.spellings:
            raise TypeError(
                f"{self.name} reads a value under another name after an update in place, which "
                "each library treats in its own way: write x = x + y"
            )
        assert isinstance(self.definition, Formula)
        steps = tuple(
            Step("same", x.operands[1:]) if (x.name, x.detail) == ("update", BY_SYMBOL) else x
            for x in self.definition.steps
        )
        return Fusion(
            self.name, self.doc, self.arguments, self.definition._replace(steps=steps)
        ).make_ufunc()

    def step_by_step(self, operands: Sequence[Any], dtype: Any = None) -> list[Any] | None:
        """The results as the operators give them one by one; None if there are no such steps."""
        if not can_replay(self.definition):
            return None
        if dtype is not None and np.dtype(dtype).kind != "b":
            # Unlike `astype`, an operator takes NumPy's dtypes from every library.
            operands = [
                x if type(x) in NUMBER_TYPES else np.maximum(x, x, dtype=dtype) for x in operands
            ]
        return replay(self.definition, operands, self._ufunc_of)

    def _ufunc_of(self, part: Derived) -> np.ufunc:
        return Fusion(self.name, "", numbered(part.inputs), part).make_ufunc()

    @cached_property
    def _gives_floats(self) -> bool:
        with suppress(TypeError):  # from a function that is meant for integers too
            return (
                self.variants.result_dtypes([np.zeros(0, float)] * len(self.arguments))[0].kind
                in "fc"
            )
        return True

    def check_differentiable(self) -> None:
        if self.definition.outputs > 1:
            raise TypeError(f"{self.name} has several results; fuse one of them for its gradients")
        if len(self.arguments) > MAX_ARGUMENTS:
            raise TypeError(f"{self.name} has more than {MAX_ARGUMENTS} operands, so no gradients")
        if isinstance(self.definition, Formula) and not self._gives_floats:
            raise TypeError(f"{self.name} has no float result, so it has no gradient")

    def derivative(self, kind: str, wanted: int) -> np.ufunc:
        """The ufunc of a `Derived`, in the operands whose bits are set."""
        if (kind, wanted) in self._derivatives:
            return self._derivatives[kind, wanted]
        self.check_differentiable()
        positions = tuple(k for k in range(len(self.arguments)) if wanted >> k & 1)
        names, arguments = [self.arguments[position] for position in positions], self.arguments
        for seed in [f"d_{name}" for name in reversed(names)] if kind == "tangent" else ["g"]:
            arguments = (_unused(seed, arguments), *arguments)
        suffix = "jvp" if kind == "tangent" else "grad"
        name = "_".join([self.name, suffix, *(names if len(self.arguments) > 1 else ())])
        doc = f"Gradient of `{self.name}` in {', '.join(f'`{name}`' for name in names)}."
        fusion = Fusion(name, doc, arguments, Derived(kind, positions, self.definition))
        return self._derivatives.setdefault((kind, wanted), fusion.make_ufunc())


def _pick(position: int, _: Recorder, *results: int) -> int:
    return results[position]


def fuse_function(function: Callable[..., Any]) -> np.ufunc:
    if not callable(function):
        raise TypeError(f"fuse takes a function, not {type(function).__name__}")
    arguments = _arguments_of(function)
    if not arguments:
        raise TypeError("a fused function needs at least one positional parameter")
    if len(arguments) > MAX_ARGUMENTS:
        raise ValueError(f"a fused function may have at most {MAX_ARGUMENTS} arguments")
    formula = trace(function, arguments)
    named = getattr(function, "func", function)  # what a functools.partial wraps
    name = getattr(named, "__name__", type(named).__name__)
    if name in _OPERATOR_NAMES or isinstance(vars(np).get(name), np.ufunc):
        name += "_fused"
    ufunc = Fusion(name, named.__doc__ or "", arguments, formula).make_ufunc()
    vars(ufunc)["__module__"] = getattr(named, "__module__", None)
    return ufunc


def fuse_steps(function: Callable[..., Any], count: int) -> np.ufunc:
    if count > MAX_ARGUMENTS:
        raise ValueError(f"a fused function may have at most {MAX_ARGUMENTS} arguments")
    return Fusion("fused", "", numbered(count), trace(function, numbered(count))).make_ufunc()


def numbered(count: int) -> tuple[str, ...]:
    return tuple(f"x{k + 1}" for k in range(count))


def _arguments_of(function: Callable[..., Any]) -> tuple[str, ...]:
    """The positional parameters. Those that are keyword-only keep their defaults."""
    if isinstance(function, np.ufunc):
        return numbered(function.nin)
    parameters = inspect.signature(function).parameters.values()
    for parameter in parameters:
        if parameter.kind == parameter.VAR_POSITIONAL:
            raise TypeError(f"cannot fuse a function of *{parameter.name}; name each parameter")
    positional = (_Parameter.POSITIONAL_ONLY, _Parameter.POSITIONAL_OR_KEYWORD)
    return tuple(parameter.name for parameter in parameters if parameter.kind in positional)


def _unused(name: str, taken: Sequence[str]) -> str:
    return _unused(f"{name}_", taken) if name in taken else name
