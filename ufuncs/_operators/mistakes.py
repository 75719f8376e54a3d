"""Words for the gufunc calls that go wrong by the habits of NumPy's functions, SciPy or PyTorch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .gufunc import Gufunc

_OTHER_SPELLINGS = {"dim": "axis", "keepdim": "keepdims"}
_OF_TAKE_AND_TRACE = ("axis", "dim", "axis1", "axis2", "mode")


def mistake_in(
    record: Gufunc, arguments: Sequence[Any], keywords: Mapping[str, Any]
) -> Exception | None:
    """A better error than NumPy's for a call that has failed, if its form is to blame."""
    advice = _about_operands(record, arguments, keywords) or _about_keywords(record, keywords)
    if advice:
        return TypeError(advice)
    axis = keywords.get("axis")
    if not _has_weight(record) or axis in (None, 0, -1):
        return None
    if getattr(arguments[record.operands.index("weight")], "ndim", 1) == 1:
        return np.exceptions.AxisError(
            f"{record.name} would take axis={axis} of the weight too: {_axis_advice(record, axis)}"
        )
    return None


def _about_operands(record: Gufunc, arguments: Sequence[Any], keywords: Mapping[str, Any]) -> str:
    call = f"{record.name}({', '.join(record.operands)})"
    if named := [name for name in record.operands if name in keywords]:
        return f"pass {' and '.join(named)} by position, as in {call}: a ufunc takes none by name"
    if missing := record.operands[len(arguments) :]:
        return f"{call} is missing {' and '.join(missing)}: a ufunc has no defaults"
    if "label" in record.operands and _is_float(arguments[record.operands.index("label")]):
        return f"in {call}, label must be an integer: the index of a class, not its probability"
    extra = arguments[len(record.operands) :]
    if not extra or (
        len(extra) == 1 and (extra[0] is None or hasattr(extra[0], "__array_ufunc__"))
    ):
        return ""
    form = f"the only argument that may follow the operands of {call} is an array for `out`"
    if _is_integer(extra[0]) or (type(extra[0]) is tuple and all(map(_is_integer, extra[0]))):
        return f"{form}: {_axis_advice(record, extra[0])}"
    return f"{form}, not {type(extra[0]).__name__}" if len(extra) == 1 else form


def _about_keywords(record: Gufunc, keywords: Mapping[str, Any]) -> str:
    if len(record.dimensions) > 1:
        unknown = [name for name in _OF_TAKE_AND_TRACE if name in keywords]
        return f"{record.name} takes no `{unknown[0]}`: use {record.instead}" if unknown else ""
    for theirs, ours in _OTHER_SPELLINGS.items():
        if theirs in keywords:
            value = keywords[theirs]
            advice = _axis_advice(record, value) if ours == "axis" else f"pass {ours}={value!r}"
            return f"{record.name} takes no `{theirs}`: {advice}"
    if "axis" in keywords and not _is_integer(axis := keywords["axis"]):
        return f"{record.name} cannot take axis={axis!r}: {_axis_advice(record, axis)}"
    return ""


def _axis_advice(record: Gufunc, axis: object) -> str:
    if len(record.dimensions) > 1:
        return f"to choose axes, use {record.instead}"
    if not _is_integer(axis):
        return "it works along one axis, an integer; for several or all, reshape or ravel x first"
    if not _has_weight(record):
        return f"pass axis={axis}"
    entries = [
        "()" if not core else "0" if name in ("weight", "bias") else str(axis)
        for name, core in zip((*record.operands, "out"), record.cores, strict=True)
    ]
    return f"pass axes=[{', '.join(entries)}], an entry for each operand and one for the result"


def _has_weight(record: Gufunc) -> bool:
    return "weight" in record.operands


def _is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def _is_float(value: Any) -> bool:
    """Other libraries' arrays are refused for reasons of their own."""
    return type(value) in (np.ndarray, list, tuple, float) and np.asarray(value).dtype.kind == "f"
