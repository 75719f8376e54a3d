"""Pickles a fused ufunc by value, since its function may not be importable where it is loaded.

The pickle is the call ``load(2, name, doc, arguments, definition)``, of plain tuples. `arguments`
has names. A definition is ``("formula", inputs, steps, results)``, or a derivative's ``(kind,
positions, definition)``. A step is ``(name, operands, detail, errors)``, as formula.py says.
"""

import copyreg
import keyword
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from .._when_imported import Watch
from .formula import MAX_ARGUMENTS, MAX_RESULTS, RECORDS, Definition, Derived, Formula, Step
from .functions import FUNCTIONS
from .graph import MAX_NODES
from .lookup import fusion_of
from .migration import from_format_1

VERSION = 2

_RENAMED = {"radians": "deg2rad", "degrees": "rad2deg"}

_reduce_by_name = copyreg.dispatch_table[np.ufunc]


def teach_picklers(load: Callable[..., np.ufunc]) -> None:
    reducer = partial(_reduce_ufunc, load)
    copyreg.pickle(np.ufunc, reducer)
    Watch("dill", partial(_teach_dill, reducer)).start()


def _teach_dill(reducer: Callable[[np.ufunc], Any], dill: ModuleType) -> None:
    """dill ignores copyreg for ufuncs, and saves each by name unless it has been given a rule."""

    def save(pickler: Any, ufunc: np.ufunc) -> None:
        if fusion_of(ufunc):
            pickler.save_reduce(*reducer(ufunc), obj=ufunc)
        else:
            pickler.save_global(ufunc, getattr(ufunc, "__qualname__", ufunc.__name__))

    dill.register(np.ufunc)(save)


def _reduce_ufunc(load: Callable[..., np.ufunc], ufunc: np.ufunc) -> Any:
    """Stands in for NumPy's reducer once a ufunc has been fused, and passes all others on to it."""
    fusion = fusion_of(ufunc)
    if fusion is None:
        return _reduce_by_name(ufunc)
    return load, (VERSION, fusion.name, fusion.doc, fusion.arguments, _packed(fusion.definition))


def _packed(definition: Definition) -> tuple[Any, ...]:
    if isinstance(definition, Derived):
        return definition.kind, definition.positions, _packed(definition.of)
    steps = tuple(
        (name, operands, (_packed(detail[0]), detail[1]) if name == "derived" else detail, errors)
        for name, operands, detail, errors in definition.steps
    )
    return "formula", definition.inputs, steps, definition.results


def unpack(version: Any, contents: tuple[Any, ...]) -> tuple[str, str, tuple[str, ...], Definition]:
    """Checks a pickle. Returns the fields of a Fusion."""
    if version not in (1, VERSION):
        raise ValueError(
            f"this fused ufunc was pickled in format {version!r}, and this release of ufuncs "
            f"reads up to format {VERSION}"
        )
    types = (str, str, tuple, tuple, tuple) if version == 1 else (str, str, tuple, tuple)
    _require(tuple(map(type, contents)) == types, "its fields are wrong")
    name, doc, arguments, *program = contents
    _require(1 <= len(arguments) <= 2 * MAX_ARGUMENTS, f"it has {len(arguments)} arguments")
    _require(
        all(type(x) is str and x.isidentifier() and not keyword.iskeyword(x) for x in arguments)
        and len(set(arguments)) == len(arguments),
        "its arguments are not distinct names",
    )
    if version == 1:
        steps, results = program
        _require(len(steps) <= MAX_NODES // 2, f"it has {len(steps)} steps")
        formula = _formula(len(arguments), tuple(map(_as_format_2, steps)), results)
        return name, doc, arguments, from_format_1(formula)
    definition = _definition(*program)
    _require(definition.inputs == len(arguments), "its formula has other arguments")
    return name, doc, arguments, definition


def _as_format_2(step: Any) -> Any:
    """In format 1 a step was a float, or an operator's name followed by its operands."""
    if type(step) is float:
        return "constant", (), step, 0
    return (step[0], step[1:], None, 0) if type(step) is tuple and step else step


def _definition(packed: Any) -> Definition:
    match packed:
        case ("formula", int(inputs), tuple(steps), tuple(results)):
            return _formula(inputs, steps, results)
        case ("gradient" | "terms" | "both" | "tangent" as kind, tuple(positions), inner):
            of = _definition(inner)
            is_sound = positions and _are_values(positions, of.inputs) and of.outputs == 1
            _require(
                is_sound and len(set(positions)) == len(positions) <= MAX_ARGUMENTS,
                "a derivative is wrong",
            )
            return Derived(kind, positions, of)
    raise _invalid("its formula is malformed")


def _formula(inputs: int, steps: tuple[Any, ...], results: tuple[Any, ...]) -> Formula:
    _require(1 <= len(results) <= MAX_RESULTS, f"it has {len(results)} results")
    _require(len(steps) <= MAX_NODES, f"it has {len(steps)} steps")
    _require(_are_values(results, inputs + len(steps)), "a result is not one of its values")
    return Formula(inputs, tuple(_step(x, value) for value, x in enumerate(steps, inputs)), results)


def _step(packed: Any, value: int) -> Step:
    match packed:
        case ("constant", (), bool() | int() | float() | complex(), 0):
            return Step(*packed)
        case ("derived", tuple(operands), (inner, int(result)), int(errors)):
            derived = _definition(inner)
            _require(0 <= result < derived.outputs, f"step {value} is malformed")
            step, count = Step("derived", operands, (derived, result), errors), derived.inputs
        case (str(name), tuple(operands), _, int()):
            name = _RENAMED.get(name, name)
            _require(name in RECORDS or name in FUNCTIONS, f"this release has no operator {name!r}")
            step, count = (
                Step(name, *packed[1:]),
                len(RECORDS[name].operands if name in RECORDS else operands),
            )
        case _:
            raise _invalid(f"step {value} is malformed")
    _require(
        len(operands) == count and _are_values(operands, value) and 0 <= step.errors < 256,
        f"the operands of step {value} ({step.name}) are wrong",
    )
    return step


def _are_values(numbers: tuple[Any, ...], count: int) -> bool:
    return all(type(number) is int and 0 <= number < count for number in numbers)


def _invalid(problem: str) -> ValueError:
    return ValueError(f"invalid pickle of a fused ufunc: {problem}")


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise _invalid(problem)
