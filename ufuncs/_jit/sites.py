"""The objects that rewritten code holds as constants."""

import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _kernels, _sites
from .._fusion import fuse_steps
from .._sites import Declined, Kind, Plan

_sites.connect(_kernels.attempt_fused)

_REDUCERS = {np.sum: "sum", np.mean: "mean", np.max: "max", np.min: "min"}
_REDUCERS |= {np.amax: "max", np.amin: "min"}

# In nanoseconds: what a step costs when it runs by itself, what an attempt does with each of its
# reads and steps, and what compiling does.
_PER_STEP, _PER_ELEMENT = 450, 0.3
_PER_ATTEMPT, _PER_READ = 3000, 60
_COMPILING, _FIRST_COMPILING = 1e6, 5e6
_LEAST_FOR_ONE_STEP = 32768  # elements

_has_compiled: list[bool] = []


def _not_fusing() -> Any:
    """What a site is in a pickle of its code, which then runs as written and needs nothing of ours.

    Code is hashed with its constants. Of the built-in objects that take attributes, few can be.
    """
    return Exception, (), {"on": False}


def _scipy_reports_errors() -> bool:
    actions = sys.modules["scipy.special"].geterr()
    return any(action != "ignore" for error, action in actions.items() if error != "memory")


class Site(_sites.Site):
    # The code reads `on` at each pass, and Python reads nothing as quickly as a slot.
    __slots__ = ("_is_eager", "inner", "lines", "on", "when_off")

    def __init__(self, lines: range, *description: Any) -> None:
        super().__init__(*description)
        self.lines, self.on, self._is_eager = lines, True, description[-1]
        self.inner: Sequence[Site] = ()
        """Those within its operands, which run only while it is on."""
        self.when_off: Callable[[], None] | None = None

    def __reduce__(self) -> Any:
        return _not_fusing()

    next_value = staticmethod(_sites.next_value)

    def switch_off(self) -> None:
        if not self.on or any(site.on and site.has_seen_arrays for site in self.inner):
            return
        self.on = False
        for site in self.inner:
            site.switch_off()
        if self.when_off:
            self.when_off()

    def _least_size(self, operations: int) -> float:
        """A pass saves all but one of them, or else the copy to its target."""
        if operations == 1:
            return _LEAST_FOR_ONE_STEP
        cost = _PER_ATTEMPT + _PER_READ * len(self.steps)
        return (cost / (operations - 1) - _PER_STEP) / _PER_ELEMENT

    def compile(
        self,
        plan: Plan,
        values: Sequence[Any],
        pending: Sequence[bool],
        slots: Sequence[int],
        size: float,
        is_free: bool,
    ) -> None:
        """Gives the plan its program, unless that would not pay yet."""
        first = len(values) - len(self.steps)
        steps = {k: step for k, step in enumerate(self.steps, first) if pending[k]}
        has_own_bits = self.reduction is not None or any(map(_is_power, steps.values()))
        # Without `accelerate`, only the arithmetic has this package's bits as it is written.
        calls = [step for step in steps.values() if step.kind == Kind.CALL]
        needs_our_bits = self.reduction is not None or (self._is_eager and (has_own_bits or calls))
        if not (is_free and needs_our_bits):
            plan.least_size = self._least_size(len(steps))
            if size < plan.least_size:
                return
        if not self._is_eager and not (is_free and has_own_bits):
            plan.credit += len(steps) * (_PER_STEP + _PER_ELEMENT * size)
            if plan.credit < (_COMPILING if _has_compiled else _FIRST_COMPILING):
                self.reason = "it had cost too little to be worth compiling"
                return
        _has_compiled[:] = [True]

        literal = {k for k, step in enumerate(self.steps, first) if step.kind == Kind.CONSTANT}
        if not is_free:  # a constant exponent has a way of its own
            exponents = (step.operands[-1] for step in steps.values() if _is_power(step))
            literal -= {k for k in exponents if not pending[k] and values[k] not in (2, 0.5)}
        given = [k for k in slots if k not in literal]

        def replay(*arguments: Any) -> Any:
            known = dict(enumerate(values)) | dict(zip(given, arguments, strict=True))
            for k, step in steps.items():
                operands = [known[x] for x in step.operands]
                known[k] = (operands.pop(0) if step.kind == Kind.CALL else step.detail)(*operands)
            return known[k]

        try:
            with np.errstate(all="raise"):  # for the steps on literals, which are computed now
                ufunc = fuse_steps(replay, len(given))
        except FloatingPointError:
            raise Declined("it warns, which NumPy must do") from None
        except (TypeError, ValueError) as error:
            raise Declined(str(error).partition(";")[0]) from None
        if ufunc.nout > 1:
            raise Declined("it has several results")
        program, finish = ufunc, None
        if self.reduction is not None:
            reducer = values[self.reduction[0]]
            if type(reducer) is not str and not any(reducer is x for x in _REDUCERS):
                raise Declined("it calls a function that is not NumPy's")
            name = _REDUCERS.get(reducer, reducer)
            if is_free:
                program = getattr(ufunc, name)
            else:
                finish = getattr(np.ndarray, name)
        functions = [values[step.operands[0]] for step in calls]
        special = sys.modules.get("scipy.special")
        if special and any(f is vars(special).get(f.__name__) for f in functions):
            plan.is_watched = _scipy_reports_errors
        exponents = (step.operands[-1] for step in steps.values() if _is_power(step))
        plan.may_raise = any(k not in literal or values[k].real < 0 for k in exponents)
        plan.program = program, tuple(map(slots.index, given)), finish


def _is_power(step: _sites.Step) -> bool:
    return (step.kind == Kind.CALL and len(step.operands) == 3) or step.detail is operator.pow


class Loop(_sites.Loop):
    __slots__ = ("on",)

    def __init__(self, sites: Sequence[Site]) -> None:
        super().__init__(tuple(sites))
        self.on = True

    def __reduce__(self) -> Any:
        return _not_fusing()

    next_value = staticmethod(_sites.next_value)
