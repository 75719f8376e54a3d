"""The tape's rules for elementwise ufuncs, and the fused programs for chains of them."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from ..._fusion import fusion_of_steps
from ..._fusion.formula import RECORDS, SILENT, Derived, Recorder
from ..._fusion.lookup import fusion_of
from ..._operators import Operator
from ..._operators.dtypes import BOOL, INTEGERS
from ..._registry import UFUNCS, gradient_ufuncs, record_of
from ..._tracing import Elementwise
from .. import of

KNOWN: dict[object, Elementwise] = {}
"""By ufunc, the rules that have been needed so far. No fused ufunc is kept alive here."""

_MOST_CHAINS = 1024
_IN_CHAINS = BOOL + INTEGERS + "fd"
# From this many additions per element, a sum's gradients are worth storing in the same pass.
_WORTH_ONE_PASS = 8


def _reads(record: Operator) -> tuple[int | None, ...]:
    everything = 2 ** len(record.operands) - 1
    if record.primal:
        fixed = (name in record.fixed for name in record.operands)
        return tuple([None if is_fixed else everything for is_fixed in fixed])
    found: list[int | None] = []
    for name, formula in zip(record.operands, record.formulas, strict=True):
        if formula is None or formula == "0":
            found.append(None)
        elif name in record.inline or formula == "g" or record.name == "where":
            words = re.findall(r"\w+", formula)
            bits = sum(1 << k for k, operand in enumerate(record.operands) if operand in words)
            found.append(everything if "y" in words and record.name != "where" else bits)
        else:
            found.append(everything)
    return tuple(found)


@cache
def named_rule(name: str, quiet: bool = False) -> Elementwise:
    record = RECORDS[name]
    rule = Elementwise(UFUNCS[name], name, _reads(record), record.selects, record.cost, quiet)
    rule.is_real = not (record.primal[0] if record.primal else record).complex_loops
    return rule


def elementwise_rule(ufunc: np.ufunc) -> Elementwise | None:
    """None if it has no gradient kernels."""
    if ufunc in KNOWN:
        return KNOWN[ufunc]
    record = record_of(ufunc)
    if record and record.name in RECORDS and record.is_differentiable:
        is_scipys = ufunc not in (UFUNCS[record.name], *record.numpy_functions)
        KNOWN[ufunc] = named_rule(record.name, True) if is_scipys else named_rule(record.name)
        return KNOWN[ufunc]
    if fusion_of(ufunc) and ufunc.nout == 1:
        return Elementwise(ufunc, None, (2**ufunc.nin - 1,) * ufunc.nin, True, 0)
    return None


def gradients_of(ufunc: np.ufunc) -> tuple[Any, ...]:
    """As `of`, which would import all of fusion even for an operator."""
    record = record_of(ufunc)
    return gradient_ufuncs(record) if record and not record.primal else of(ufunc)


def fusable_dtype(ufunc: np.ufunc, dtypes: tuple[Any, ...]) -> np.dtype[Any] | None:
    """The result's, if a chain can have a step on these dtypes and types of Python numbers."""
    if not all(x.isnative and x.char in _IN_CHAINS for x in map(np.dtype, dtypes)):
        return None
    try:
        given = [np.dtype(bool) if x is bool else x for x in dtypes]
        result = ufunc.resolve_dtypes((*given, None))[-1]
    except TypeError:
        return None
    return result if result.char in "fd" else None


@lru_cache(_MOST_CHAINS)
def chain_rule(steps: tuple[tuple[Any, ...], ...], leaves: int) -> Elementwise:
    """The rule of a fused ufunc for the steps that `_tracing.Chain` describes."""
    recorder = Recorder(leaves)
    values: list[int] = []
    below: list[int] = []  # per step, the bits of the leaves that it depends on
    reads: list[int | None] = [None] * leaves
    for rule, *references in steps:
        operands = [
            recorder.constant(x[0]) if type(x) is tuple else values[x] if x >= 0 else -1 - x
            for x in references
        ]
        values.append(recorder.step(rule.name, *operands, errors=SILENT * rule.quiet))
        sources = [0 if type(x) is tuple else below[x] if x >= 0 else 1 << ~x for x in references]
        below.append(_union(sources, -1))
        for source, own in zip(sources, rule.reads, strict=True):
            for leaf in range(leaves):
                if own is not None and source >> leaf & 1:
                    reads[leaf] = (reads[leaf] or 0) | _union(sources, own)
    ufunc = fusion_of_steps(_name_of(steps), recorder.finish(values[-1:])).make_ufunc()
    selects, cost = any(x[0].is_selection for x in steps), sum(x[0].cost for x in steps)
    return Elementwise(ufunc, None, tuple(reads), selects, cost)


def _union(sets: Sequence[int], chosen: int) -> int:
    union = 0
    for k, bits in enumerate(sets):
        union |= bits if chosen >> k & 1 else 0
    return union


def _name_of(steps: Sequence[tuple[Any, ...]]) -> str:
    """It stands in warnings, as in "overflow encountered in exp, add or divide"."""
    *others, last = dict.fromkeys(step[0].name for step in steps)
    return f"{', '.join(others)} or {last}" if others else f"{last} "


@lru_cache(_MOST_CHAINS)
def _value_and_gradients(rule: Elementwise, wanted: tuple[int, ...]) -> Any:
    both = Derived("both", wanted, fusion_of(rule.function).definition)
    return fusion_of_steps("sum", both).variants


def sum_with_gradients(
    rule: Elementwise, values: tuple[Any, ...], wanted: tuple[int, ...], shape: tuple[int, ...]
) -> tuple[Any, dict[int, Any]] | None:
    """The sum of a chain, and its gradients by position, in one pass; None if that does not pay."""
    shapes = [np.shape(values[k]) for k in wanted]
    if rule.cost < _WORTH_ONE_PASS and math.prod(shape) in map(math.prod, shapes):
        return None
    reduced = ((), *[None if own == shape else own for own in shapes])
    try:
        # Only the plain pass tells whether it is the value that warns.
        with np.errstate(all="raise", under="ignore"):
            found = _value_and_gradients(rule, wanted).reduced((1.0, *values), reduced)
    except FloatingPointError:
        return None
    return found and (found[0], dict(zip(wanted, found[1:], strict=True)))
