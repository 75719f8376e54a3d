"""Refuses a step, in a way that the differentiated function cannot suppress."""

import linecache
import sys
from types import FrameType

from ..._tracing import current_tape
from ..errors import NotDifferentiable
from .origins import is_users

_WAY_OUT = (
    "write it with functions that have rules, give it a rule with gradients.custom_vjp, or pass "
    "gradients.stop_gradient(value) if it is meant as a constant"
)


def users_line() -> str:
    """The innermost line that is not a library's."""
    frame: FrameType | None = sys._getframe(1)
    while frame and not is_users(frame.f_code.co_filename):
        frame = frame.f_back
    if frame is None:
        return ""
    file, number = frame.f_code.co_filename, frame.f_lineno
    source = linecache.getline(file, number, frame.f_globals).strip()
    return f'\n  File "{file}", line {number}' + (f"\n    {source}" if source else "")


def refuse(what: str, way_out: str = _WAY_OUT, line: str | None = None) -> NotDifferentiable:
    """The error to raise. If the function catches it, it is raised again at the end."""
    error = NotDifferentiable(f"{what}; {way_out}{users_line() if line is None else line}")
    tape = current_tape()
    if tape is not None and tape.refusal is None:
        tape.refusal = error
    return error


def refuse_conversion(target: str) -> NotDifferentiable:
    return refuse(
        f"a traced value is turned into {target}, which would lose its gradient, by compiled code "
        "or by code whose source cannot be found"
    )


def refuse_plain_target() -> NotDifferentiable:
    return refuse(
        "a traced value is written into a plain array",
        "make that array within the function, as with np.zeros or np.zeros_like",
    )
