"""What Python does with classes, done here so that their functions run as twins."""

import operator
from collections.abc import Callable
from functools import partial
from types import FunctionType
from typing import Any

import numpy as np

from ..._following import callee, holds_buffer, holds_traced, special
from .foreign import call_foreign
from .holders import remember
from .operations import Tracer, refuse
from .origins import is_users

Function = Callable[..., Any]

_ABSENT = object()


def _member(cls: type, name: str, after: type | None = None) -> Any:
    bases = cls.__mro__[cls.__mro__.index(after) + 1 :] if after else cls.__mro__
    return next((vars(base)[name] for base in bases if name in vars(base)), _ABSENT)


def _is_users(function: Any) -> bool:
    return type(function) is FunctionType and is_users(function.__code__.co_filename)


def has_constructor(f: Any) -> bool:
    """Whether it is a class that has one written in Python."""
    return issubclass(type(f), type) and FunctionType in (type(f.__new__), type(f.__init__))


def has_users_constructor(cls: Any) -> bool:
    return _is_users(cls.__init__) or _is_users(cls.__new__)


def construct(cls: Any, /, *arguments: Any, **keywords: Any) -> Any:
    """As `type.__call__`."""
    new = cls.__new__
    if new is object.__new__ and cls.__init__ is not object.__init__:
        made = new(cls)
    elif type(new) is FunctionType:
        made = callee(new)(cls, *arguments, **keywords)
    elif type(cls.__init__) is FunctionType:
        made = new(cls, *arguments, **keywords)
    else:
        return cls(*arguments, **keywords)
    if cls in type(made).__mro__:
        init = special(made, "__init__")
        result = (callee(init) if init else type(made).__init__)(made, *arguments, **keywords)
        if result is not None:
            raise TypeError(f"__init__() should return None, not {type(result).__name__!r}")
    return made


def is_generated_init(function: FunctionType) -> bool:
    """Whether `dataclasses` wrote it, which leaves no source."""
    code = function.__code__
    return code.co_name == "__init__" and code.co_qualname.startswith("__create_fn__.")


class _Fields:
    """Takes the place of `self`, to learn what a generated `__init__` does with it."""

    __slots__ = ("__dict__", "_init_variables")

    def __post_init__(self, *variables: Any) -> None:
        object.__setattr__(self, "_init_variables", variables)


def initialize(init: FunctionType, self: Any, /, *arguments: Any, **keywords: Any) -> Any:
    if holds_buffer((*arguments, *keywords.values()), 3):
        remember(self)
    if "__post_init__" not in init.__code__.co_names:
        return init(self, *arguments, **keywords)
    fields = _Fields()
    init(fields, *arguments, **keywords)
    put = object.__setattr__ if type(self).__dataclass_params__.frozen else setattr
    for name, x in vars(fields).items():
        put(self, name, x)
    callee(self.__post_init__)(*fields._init_variables)  # type: ignore[attr-defined]
    return None


def _getter(x: Any, member: Any) -> Function | None:
    if type(member) is property:
        return member.fget and partial(callee(member.fget), x)
    get = special(member, "__get__")
    return get and partial(callee(get), member, x, type(x))


def get_described(x: Any, name: str, member: Any) -> Any:
    """`x.name`, where its class has a property or another object of that name."""
    getter = _getter(x, member)
    if getter is None or isinstance(x, type) or special(x, "__getattribute__"):
        return getattr(x, name)
    if not hasattr(type(member), "__set__") and name in getattr(x, "__dict__", ()):
        return getattr(x, name)
    try:
        return getter()
    except AttributeError:
        if (fallback := special(x, "__getattr__")) is None:
            raise
    return callee(fallback)(x, name)


def get_inherited(proxy: Any, name: str) -> Any:
    """`super().name`."""
    x, cls = proxy.__self__, proxy.__self_class__
    if type(x) is cls and name != "__class__":
        member = _member(cls, name, proxy.__thisclass__)
        if getter := _getter(x, member):
            return getter()
    return getattr(proxy, name)


def _is_from(x: Any, package: str) -> bool:
    return type(x).__module__.startswith(package)


def _is_product(a: Any, name: str) -> bool:
    """Whether a library's object multiplies as a matrix, for which the tracer has the rule."""
    if _is_from(a, "scipy.sparse._"):
        is_matrix = any(base.__name__ == "spmatrix" for base in type(a).__mro__)
        return name == "matmul" or (name == "mul" and is_matrix)
    return name == "matmul" and _is_from(a, "pandas")


def operate(a: Any, b: Any, name: str, in_place: bool) -> Any:
    """`a + b` or `a += b` and their like, where a class may be written in Python."""
    native = getattr(operator, f"__i{name}__" if in_place else f"__{name}__")
    steps = [(a, f"__{name}__", b)]
    if type(a) is not type(b):
        reflected = f"__r{name}__"
        overrides = type(a) in type(b).__mro__ and special(b, reflected) is not special(
            a, reflected
        )
        # A sequence's own + and * come last.
        is_first = overrides or (type(a) in (list, tuple, str) and name != "mod")
        steps.insert(0 if is_first else 1, (b, reflected, a))
    if in_place:
        steps.insert(type(a) is list, (a, f"__i{name}__", b))
    functions = [special(x, method) for x, method, _ in steps]
    if not any(map(_is_users, functions)):
        if not holds_traced(a, b):
            return call_foreign(native, a, b) if Tracer in (type(a), type(b)) else native(a, b)
        if type(b) is Tracer and np.ndim(b) and _is_product(a, name):
            return b.__rmatmul__(a)
        if _is_from(a, "pandas") and in_place:
            raise refuse("a pandas object is updated with a traced value", "write a = a + b")
        if _is_from(a, "pandas") or _is_from(b, "pandas"):
            return native(a, b)
    for (x, method, y), function in zip(steps, functions, strict=True):
        if function is not None:
            result = callee(function)(x, y)
        elif _member(type(x), method) is not _ABSENT:
            result = getattr(type(x), method)(x, y)
        else:
            continue
        if result is not NotImplemented:
            return result
    return native(a, b)  # which raises
