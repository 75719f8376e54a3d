"""Objects among the constants of rewritten code, which so needs no name that the original lacks."""

from collections.abc import Mapping
from types import CodeType
from typing import Any

from .definitions import codes_in


def linked(constant: Any, objects: Mapping[str, object]) -> Any:
    """The code, with each of these objects in place of its string."""
    if type(constant) is CodeType:
        return constant.replace(co_consts=tuple([linked(x, objects) for x in constant.co_consts]))
    return objects.get(constant, constant) if type(constant) is str else constant


class _Original:
    def __init__(self, code: CodeType) -> None:
        self.code = code

    def __reduce__(self) -> Any:
        return int, ()


def _place(code: CodeType) -> tuple[Any, ...]:
    ends = ((line or 0, column or 0) for _, line, _, column in code.co_positions())
    return code.co_qualname, code.co_firstlineno, code.co_name == "<lambda>" and max(ends)


def with_originals(rewritten: CodeType, original: CodeType) -> CodeType:
    """Each function in the code remembers what it was, so that it can have twins of its own."""
    originals = {_place(x): x for x in codes_in(original) if x.co_name != "<module>"}

    def marked(code: Any) -> Any:
        if type(code) is not CodeType:
            return code
        own = originals.get(_place(code))
        # The last is a mark. A docstring is the first, so there must be one before it.
        mark = [_Original(own)] if own and code.co_consts else []
        return code.replace(co_consts=(*map(marked, code.co_consts), *mark))

    return marked(rewritten)  # type: ignore[no-any-return]


def original_of(code: CodeType) -> CodeType:
    last = code.co_consts[-1] if code.co_consts else None
    return last.code if type(last) is _Original else code
