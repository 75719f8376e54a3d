"""Records what a function does, by calling it with stand-ins for its arguments."""

import dis
import sys
import warnings
from collections.abc import Callable, Sequence
from itertools import pairwise
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

import numpy as np

from .._functions.operands import NUMBER_TYPES
from .._operators.dtypes import CODES, FLOATS
from .._registry import UFUNCS, record_of
from .formula import ACTIONS, BY_SYMBOL, FLAGS, MAX_RESULTS, RECORDS, SILENT, Formula, Recorder
from .lookup import fusion_of
from .promotion import SYMBOLS
from .spellings import SPELLINGS

_OUTSIDE = "do that before or after the fused call, whose gradients then do not include that step"
_REDUCE = "reduce the result with f.sum, f.mean, f.max or f.min, or " + _OUTSIDE
_BY_OPERATORS = (
    "write it with operators that have one. A result that is computed outside and passed in is an "
    "operand of its own: the gradients in what it was computed from then lack its share"
)
_TYPE_QUESTION = (
    "a question about the type of an argument, such as isinstance(x, ...) or np.isscalar(x)",
    "it is traced once for arrays and numbers alike, so decide before the call",
)
# They only choose a way to call the same ufunc.
_HARMLESS_ASKERS = ("scipy._lib.", "scipy._external.", "scipy.special._support", "ufuncs.")


def _way_out(function: str) -> str:
    return _REDUCE if function in ("sum", "mean", "max", "min") else _OUTSIDE


class _Trace(Recorder):
    """Keeps the first refusal, which counts even if the function catches it."""

    def __init__(self, inputs: int) -> None:
        super().__init__(inputs)
        self.refusal: TypeError | None = None
        self.questions: set[tuple[CodeType, int]] = set()
        """The instructions that have asked for the class of a stand-in."""
        self.shared: set[int] = set()
        """The values that may be one array with another."""
        self._outer = dict(np.geterr())
        self._outer_call: Any = np.geterrcall()

    def note(self, what: str, way_out: str) -> TypeError:
        error = TypeError(f"cannot fuse {what}; {way_out}")
        self.refusal = self.refusal or error
        return error

    def refuse(self, what: str, way_out: str) -> NoReturn:
        raise self.note(what, way_out)

    def report(self, kind: str, bits: int) -> None:
        """Stands for the caller's `errstate`, in what the function computes from constants."""
        action = self._outer[next(flag for flag in FLAGS if kind.startswith(flag))]
        if action == "call":
            self._outer_call(kind, bits)
        elif action == "raise":
            raise FloatingPointError(f"{kind} encountered in a constant")
        elif action != "ignore":
            warnings.warn(f"{kind} encountered in a constant", RuntimeWarning, stacklevel=2)

    def errors(self) -> int:
        """Whatever the function has set, by how it differs from what `trace` set."""
        errors, settings = 0, dict(np.geterr())
        for k, flag in enumerate(FLAGS):
            if settings[flag] in ACTIONS:
                errors |= (1 + ACTIONS.index(str(settings[flag]))) << 2 * k
            elif settings[flag] != "call" or np.geterrcall() != self.report:
                self.refuse(f"np.errstate({flag}={settings[flag]!r})", "put it around the call")
        return errors

    def value_of(self, operand: Any) -> int:
        if type(operand) is Traced:
            if operand._trace is not self:
                self.refuse("a value from another fused function's trace", "pass it as an argument")
            return operand._read()
        if isinstance(operand, np.generic) or (type(operand) is np.ndarray and operand.ndim == 0):
            return self.astype(
                self.constant(operand.item()) if operand.dtype.char in CODES else 0, operand.dtype
            )
        if type(operand) in NUMBER_TYPES:
            return self.constant(operand)
        if isinstance(operand, NUMBER_TYPES):  # to NumPy, a subclass has a dtype
            return self.value_of(np.asarray(operand))
        if isinstance(operand, list | tuple) or hasattr(operand, "__array__"):
            self.refuse(f"a captured array ({type(operand).__name__})", "pass it as an argument")
        self.refuse(f"a constant of type {type(operand).__name__}", "only numbers can be used")

    def astype(self, value: int, dtype: Any) -> int:
        if np.dtype(dtype).char not in CODES:
            self.refuse(
                f"a value of dtype {np.dtype(dtype)}",
                "only real or complex numbers of up to 64 bits a part can be used",
            )
        return self.step("astype", value, detail=CODES[np.dtype(dtype).char], errors=self.errors())

    def apply(self, name: str, *operands: Any, detail: Any = None) -> "Traced":
        values = list(map(self.value_of, operands))
        return Traced(self, self.step(name, *values, detail=detail, errors=self.errors()))


def trace(function: Callable[..., Any], arguments: Sequence[str]) -> Formula:
    steps = _Trace(len(arguments))
    if _takes_a_type(function):
        steps.refuse(*_TYPE_QUESTION)
    with np.errstate(all="call", call=steps.report):
        returned = function(*(Traced(steps, k, name) for k, name in enumerate(arguments)))
        results = (
            returned
            if type(returned) is not Traced and isinstance(returned, tuple)
            else (returned,)
        )
        if returned is None or type(returned) in (list, dict) or not results:
            raise TypeError(
                f"a fused function must return a value or a tuple of them, not {returned!r}"
            )
        if len(results) > MAX_RESULTS:
            raise ValueError(f"a fused function may have at most {MAX_RESULTS} results")
        formula = steps.finish(list(map(steps.value_of, results)))
    if steps.questions:
        steps.note(*_TYPE_QUESTION)
    if steps.refusal:
        raise steps.refusal
    return formula


def _takes_a_type(function: Callable[..., Any]) -> bool:
    """Whether it has `type(x)` of one of its variables, which no stand-in can notice."""
    code = getattr(getattr(function, "func", function), "__code__", None)
    if code is None or "type" not in code.co_names:
        return False
    loads = [x for x in dis.get_instructions(code) if x.opname.startswith("LOAD_")]
    own = (*code.co_varnames, *code.co_cellvars)
    return any(
        first.opname == "LOAD_GLOBAL" and first.argval == "type" and second.argval in own
        for first, second in pairwise(loads)
    )


def _refusal(what: str, way_out: str) -> Callable[..., NoReturn]:
    def refuse(self: "Traced", *_: Any, **__: Any) -> NoReturn:
        self._trace.refuse(what, way_out)

    return refuse


class Traced:
    """Stands for an array or a number; which of the two, only a call tells.

    `x += y` changes an array under all its names, and a number under one. So it gives a new
    stand-in, and the old one reads as the newest if it is an array, and otherwise as it did.
    """

    __slots__ = ("_argument", "_newest", "_trace", "_value", "_view")
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, trace: _Trace, value: int, argument: str | None = None) -> None:
        self._trace, self._value, self._argument = trace, value, argument
        self._newest = [value]  # shared with the stand-ins before and after an update
        self._view: tuple[str, Traced] | None = None  # a part of an array follows its updates

    def __repr__(self) -> str:
        return "<traced value>"

    def _read(self) -> int:
        if self._view:
            return self._trace.step(self._view[0], self._view[1]._read())
        (newest,) = self._newest
        return newest if newest == self._value else self._trace.step("alias", self._value, newest)

    def _updated(self, result: "Traced", is_out: bool) -> "Traced":
        trace, name = self._trace, self._argument
        if name is not None:
            trace.refuse(
                f"an update in place of the argument {name}, or of another name for it",
                f"write {name} = {name} + y in place of {name} += y, and return what has to change",
            )
        if self._view or self._newest != [self._value] or self._value in trace.shared:
            trace.refuse("updates in place under two names of one value", "write x = x + y")
        value = trace.apply("update", self, result, detail=None if is_out else BY_SYMBOL)._value
        self._newest[0] = value
        successor = self if is_out else Traced(trace, value)
        successor._value, successor._newest = value, self._newest
        return successor

    def _stored(self, result: "Traced", out: Any) -> "Traced":
        if out is None:
            return result
        if type(out) is not Traced or out._trace is not self._trace:
            self._trace.refuse(
                "writing to a captured array", "return the value, and give out= to the fused ufunc"
            )
        return out._updated(result, is_out=True)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **keywords: Any) -> Any:
        trace = self._trace
        if method != "__call__":
            trace.refuse(f"{ufunc.__name__}.{method}, which is not elementwise", _REDUCE)
        outs = keywords.pop("out", (None,) * ufunc.nout)
        if keywords:
            way_out = (
                "use np.where"
                if "where" in keywords
                else "use astype, or give it to the fused ufunc"
            )
            trace.refuse(f"{ufunc.__name__} with {next(iter(keywords))}=", way_out)
        stored = tuple(map(self._stored, self._results(ufunc, operands), outs))
        return stored if ufunc.nout > 1 else stored[0]

    def _results(self, ufunc: np.ufunc, operands: Sequence[Any]) -> Sequence["Traced"]:
        trace, record = self._trace, record_of(ufunc)
        if fusion := fusion_of(ufunc):
            values = trace.include(
                fusion.definition, list(map(trace.value_of, operands)), trace.errors()
            )
            return [Traced(trace, value) for value in values]
        if ufunc is np.divmod:
            return [trace.apply(name, *operands) for name in ("floor_divide", "remainder")]
        if ufunc.signature:
            trace.refuse(f"{ufunc.__name__}, which is not elementwise", _OUTSIDE)
        if record is None or record.name not in RECORDS:
            trace.refuse(f"{ufunc.__name__}, which has no kernel here", _BY_OPERATORS)
        if ufunc in (UFUNCS[record.name], *record.numpy_functions):
            return [trace.apply(record.name, *operands)]
        # SciPy's has loops of its own, and does not warn.
        loops = "".join(x[-1] for x in ufunc.types if x[-1] in FLOATS)
        values = list(map(trace.value_of, operands))
        return [Traced(trace, trace.step(record.name, *values, detail=loops, errors=SILENT))]

    def __array_function__(self, function: Any, _: Any, arguments: Any, keywords: Any) -> Any:
        caller = sys._getframe(1)  # on its way here, NumPy has asked whether this is an ndarray
        self._trace.questions.discard((caller.f_code, caller.f_lasti))
        if function not in SPELLINGS:
            what = f"np.{function.__name__}, which is not one of the elementwise operators"
            self._trace.refuse(what, _way_out(function.__name__))
        try:
            name, operands, detail, out = SPELLINGS[function](*arguments, **keywords)
        except TypeError as error:
            self._trace.refuse(f"this call of np.{function.__name__}", str(error))
        result = self._trace.apply(name, *operands, detail=detail)
        if name in ("real", "imag"):
            result._view = name, self
        return self._stored(result, out)

    def __array_namespace__(self, *, api_version: str | None = None) -> ModuleType:
        """Under SCIPY_ARRAY_API, SciPy calls its ufuncs if all operands have NumPy's namespace."""
        own = (name for name in list(sys.modules) if name.endswith(".array_api_compat.numpy"))
        return next((sys.modules[name] for name in own if name.startswith("scipy.")), np)

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks for this when the type itself does not match."""
        self._note_question(sys._getframe(1))
        return Traced

    def _note_question(self, asker: FrameType) -> None:
        if not asker.f_globals.get("__name__", "").startswith(_HARMLESS_ASKERS):
            self._trace.questions.add((asker.f_code, asker.f_lasti))

    def clip(self, min: Any = None, max: Any = None, out: Any = None) -> Any:
        return np.clip(self, min, max, out)

    def round(self, decimals: int = 0, out: Any = None) -> Any:
        return np.round(self, decimals, out)

    def copy(self, *_: object) -> "Traced":
        return Traced(self._trace, self._read())

    __copy__ = __deepcopy__ = copy

    def astype(self, dtype: Any, *, copy: bool = True) -> "Traced":
        result = Traced(self._trace, self._trace.astype(self._read(), dtype))
        if not copy:  # whether the two are one array depends on the call
            self._trace.shared.update((self._read(), result._value))
        return result

    real, imag = property(np.real), property(np.imag)

    def conj(self) -> "Traced":
        result = self._trace.apply("conj", self)
        self._trace.shared.update((self._read(), result._value))  # a real array is its own
        return result

    conjugate = conj

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.ndarray, name):
            if not name.startswith("_"):  # if that is caught, it was asked as of `mask`
                self._note_question(sys._getframe(1))
            raise AttributeError(f"a traced value has no attribute {name!r}")
        self._trace.refuse(f".{name}, which is not elementwise", _way_out(name))

    def __divmod__(self, other: Any) -> tuple[Any, Any]:
        return self // other, self % other

    def __rdivmod__(self, other: Any) -> tuple[Any, Any]:
        return other // self, other % self

    __bool__ = _refusal(
        "`if`, `while`, `and`, `or`, `not`, `min` or `max` on a traced value",
        "use np.where(condition, a, b), the operators & | ~, np.minimum or np.maximum",
    )
    __float__ = __int__ = __index__ = __complex__ = __trunc__ = __round__ = _refusal(
        "the conversion of a traced value to a Python number, as in math.exp(x) or float(x)",
        "use NumPy's function, such as np.exp(x)",
    )
    # As properties, these refuse `hasattr` too.
    __getitem__ = __setitem__ = property(
        _refusal("indexing", "index the arrays before the call, or use np.where in place of a mask")
    )
    __len__ = __iter__ = property(
        _refusal("len() of a traced value or iteration over it", _OUTSIDE)
    )
    __matmul__ = __rmatmul__ = _refusal("matmul, which is not elementwise", _OUTSIDE)

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        caller = sys._getframe(1)
        record = record_of(caller.f_globals.get(caller.f_code.co_name))
        if record and record.scipy:
            self._trace.refuse(
                f"SciPy's {record.scipy}, which is no ufunc", f"use ufuncs.{record.name}"
            )
        self._trace.refuse(
            "the conversion of a traced value to an array, as in np.asarray(x) or array[x]",
            "use the value as it is, and pass other arrays as arguments",
        )


def _define_operator(name: str, symbol: str) -> None:
    def forward(self: Traced, *other: Any) -> Traced:
        return self._trace.apply(name, self, *other, detail=BY_SYMBOL)

    def reflected(self: Traced, other: Any) -> Traced:
        return self._trace.apply(name, other, self, detail=BY_SYMBOL)

    def in_place(self: Traced, other: Any) -> Traced:
        return self._updated(forward(self, other), is_out=False)

    for prefix, method in (("", forward), ("r", reflected), ("i", in_place)):
        if hasattr(np.ndarray, f"__{prefix}{symbol}__"):
            setattr(Traced, f"__{prefix}{symbol}__", method)


for _name, _function in SYMBOLS.items():
    _define_operator(_name, _function.__name__.rstrip("_"))
