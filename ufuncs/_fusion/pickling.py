"""Pickles a fused ufunc by value, since its function may not be importable where it is loaded.

The pickle is the call ``load(1, name, doc, arguments, steps, results)``. `arguments` is a tuple of
names. A step is a float, or a tuple of an operator's public name and its operands. An operand or
a result is the number of a value: the arguments come first, and then the steps.
"""

import copyreg
import keyword
from types import ModuleType
from typing import Any

import numpy as np

from .._when_imported import Watch
from . import fusion_of, load
from .graph import MAX_ARGUMENTS, MAX_DERIVED_STEPS, MAX_RESULTS, RECORDS, Builder, Call, Graph

VERSION = 1

_reduce_by_name = copyreg.dispatch_table[np.ufunc]


def teach_picklers() -> None:
    copyreg.pickle(np.ufunc, reduce_ufunc)
    Watch("dill", _teach_dill).start()


def _teach_dill(dill: ModuleType) -> None:
    """dill ignores copyreg for ufuncs, and saves each by name unless it has been given a rule."""

    def save(pickler: Any, ufunc: np.ufunc) -> None:
        if fusion_of(ufunc):
            pickler.save_reduce(*reduce_ufunc(ufunc), obj=ufunc)
        else:
            pickler.save_global(ufunc, getattr(ufunc, "__qualname__", ufunc.__name__))

    dill.register(np.ufunc)(save)


def reduce_ufunc(ufunc: np.ufunc) -> Any:
    """Stands in for NumPy's reducer once a ufunc has been fused, and passes all others on to it."""
    fusion = fusion_of(ufunc)
    if fusion is None:
        return _reduce_by_name(ufunc)
    graph = fusion.graph
    steps = tuple((x.name, *x.operands) if isinstance(x, Call) else x for x in graph.steps)
    return load, (VERSION, fusion.name, fusion.doc, fusion.arguments, steps, graph.results)


def unpack(version: Any, contents: tuple[Any, ...]) -> tuple[str, str, tuple[str, ...], Graph]:
    """Checks a pickle, since the engine trusts its programs. Returns the fields of a Fusion."""
    if version != VERSION:
        raise ValueError(
            f"this fused ufunc was pickled in format {version!r}, and this release of ufuncs "
            f"reads format {VERSION}"
        )
    _require(tuple(map(type, contents)) == (str, str, tuple, tuple, tuple), "its fields are wrong")
    name, doc, arguments, steps, results = contents
    inputs = len(arguments)
    _require(1 <= inputs <= 2 * MAX_ARGUMENTS, f"it has {inputs} arguments")
    _require(1 <= len(results) <= MAX_RESULTS, f"it has {len(results)} results")
    _require(len(steps) <= MAX_DERIVED_STEPS, f"it has {len(steps)} steps")
    _require(
        all(type(x) is str and x.isidentifier() and not keyword.iskeyword(x) for x in arguments)
        and len(set(arguments)) == inputs,
        "its arguments are not distinct names",
    )
    _require(_are_values(results, inputs + len(steps)), "a result is not one of its values")
    checked = tuple(_step(step, value) for value, step in enumerate(steps, inputs))

    # The builder converts between bools and floats as it does in a trace, so types cannot clash.
    builder = Builder(inputs, MAX_DERIVED_STEPS)
    try:
        values = builder.include(Graph(inputs, checked, results), range(inputs))
    except TypeError as error:
        raise ValueError(f"invalid pickle of a fused ufunc: {error}") from None
    return name, doc, arguments, builder.finish([values[x] for x in results])


def _step(step: Any, value: int) -> float | Call:
    if type(step) is float:
        return step
    _require(type(step) is tuple and step and type(step[0]) is str, f"step {value} is malformed")
    name, operands = step[0], step[1:]
    _require(name in RECORDS, f"this release has no operator {name!r}")
    _require(
        len(operands) == len(RECORDS[name].operands) and _are_values(operands, value),
        f"the operands of step {value} ({name}) are wrong",
    )
    return Call(name, operands)


def _are_values(numbers: tuple[Any, ...], count: int) -> bool:
    return all(type(number) is int and 0 <= number < count for number in numbers)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(f"invalid pickle of a fused ufunc: {problem}")
