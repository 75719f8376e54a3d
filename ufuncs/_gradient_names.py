"""Gives a module the gradient ufuncs under their names. The stub beside this file lists them."""

from typing import Any

from ._registry import GRADIENT_RECORDS, UFUNCS

__all__ = list(GRADIENT_RECORDS)


def defer(namespace: dict[str, Any]) -> None:
    """The first request builds them all and removes the hook, which slows down every look-up."""

    def __getattr__(name: str) -> Any:
        if name not in GRADIENT_RECORDS:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace.update({each: UFUNCS[each] for each in GRADIENT_RECORDS})
        namespace.pop("__getattr__", None)
        return namespace[name]

    namespace.update(__getattr__=__getattr__, __dir__=lambda: sorted({*namespace, *__all__}))


defer(globals())
