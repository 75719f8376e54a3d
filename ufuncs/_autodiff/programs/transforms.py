"""What stands behind `grad` and its kin."""

import inspect
import math
import operator
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..sums import broadcasts_to
from .operations import as_array, value_of
from .recording import Recording
from .trees import leaves_like, leaves_of, map_leaves, with_leaves

Function = Callable[..., Any]
Keywords = dict[str, Any]


def _key(f: Function, entry: Any, arguments: Sequence[Any], keywords: Keywords) -> int | str:
    """Where the call has the argument: at a position, or among its keywords."""
    if not isinstance(entry, str):
        position = operator.index(entry)
        if -len(arguments) <= position < len(arguments):
            return position % len(arguments)
    elif entry in keywords:
        return entry
    parameters = inspect.signature(f).parameters
    names = [name for name, x in parameters.items() if x.kind <= x.POSITIONAL_OR_KEYWORD]
    name = entry if isinstance(entry, str) else dict(enumerate(names)).get(entry, "")
    if name in names[: len(arguments)]:
        return names.index(name)
    if name not in keywords:
        if name not in parameters or parameters[name].default is inspect.Parameter.empty:
            raise TypeError(f"wrt={entry!r} is none of the arguments of this call")
        keywords[name] = parameters[name].default
    return name


class Call:
    """A call of a function, with the arguments in which to differentiate it."""

    def __init__(self, f: Function, wrt: Any, arguments: Sequence[Any], keywords: Keywords) -> None:
        self.f, self.arguments, self.keywords = f, arguments, dict(keywords)
        self.is_several = isinstance(wrt, tuple | list)
        entries = wrt if self.is_several else (wrt,)
        self.keys = [_key(f, x, arguments, self.keywords) for x in entries]
        if len(set(self.keys)) < len(self.keys):
            raise ValueError(f"wrt={wrt!r} names an argument twice")
        self.chosen = [
            self.keywords[key] if isinstance(key, str) else arguments[key] for key in self.keys
        ]

    def run(self, recording: Recording) -> Any:
        arguments, keywords = list(self.arguments), dict(self.keywords)
        for key, x in zip(self.keys, self.chosen, strict=True):
            holder: Any = arguments if type(key) is int else keywords
            holder[key] = map_leaves(recording.variable, x)
        return recording.call(self.f, arguments, keywords)

    def structured(self, gradients: Sequence[Any]) -> Any:
        found = with_leaves(self.chosen, gradients)
        return tuple(found) if self.is_several else found[0]


def value_and_grad(call: Call, has_aux: bool = False) -> tuple[Any, Any]:
    with Recording() as recording:
        value = call.run(recording)
        if has_aux:
            if not isinstance(value, tuple | list) or len(value) != 2:
                raise TypeError("with has_aux, the function must return a pair (value, aux)")
            value, aux = value[0], recording.released(value[1])
        if value is None or isinstance(value, list | tuple | dict):
            raise TypeError(
                f"a gradient needs a scalar result, not {type(value).__name__}"
                ": use has_aux for further results, or gradients.jacobian"
            )
        recording.finish(value)
        (output,) = recording.outputs
        if output.size != 1 or output.dtype.kind == "c":
            raise TypeError(
                f"a gradient needs a real scalar result, but the function's has the shape "
                f"{output.shape} and dtype {output.dtype}: use gradients.jacobian or gradients.vjp"
            )
        gradient = call.structured(recording.pull_back([1.0]))
        value = recording.released(output if output.ndim else output[()])
    return (value, aux) if has_aux else value, gradient


def grad(call: Call) -> Any:
    return value_and_grad(call)[1]


def _seeds(tree: Any, given: Any, outlines: Sequence[Any], name: str) -> list[Any]:
    seeds = [x if x is None else as_array(x) for x in leaves_like(tree, given, name)]
    for seed, shape in zip(seeds, outlines, strict=True):
        if seed is not None and not broadcasts_to(seed.shape, shape):
            raise ValueError(f"{name} of shape {seed.shape} does not broadcast to {shape}")
    return seeds


def _is_inexact(tree: Any) -> bool:
    kinds = [getattr(x, "dtype", np.asarray(value_of(x)).dtype).kind for x in leaves_of(tree)]
    return any(kind in "fc" for kind in kinds) and all(kind in "iufc" for kind in kinds)


def _check_real(tangents: Sequence[Any], recording: Recording, name: str) -> None:
    for tangent, (_, dtype, _) in zip(tangents, recording.inputs, strict=True):
        if tangent is not None and tangent.dtype.kind == "c" and dtype.kind != "c":
            raise TypeError(f"{name} is complex, but its operand is real")


def vjp(f: Function, g: Any, operands: Sequence[Any], wrt: Any, keywords: Keywords) -> Any:
    if wrt is None:
        wrt = [k for k, x in enumerate(operands) if _is_inexact(x)]
    call = Call(f, wrt if isinstance(wrt, tuple | list) else (wrt,), operands, keywords)
    if not all(type(key) is int for key in call.keys):
        raise TypeError("vjp gives a gradient for each operand that is given by position")
    with Recording() as recording:
        result = call.run(recording)
        recording.finish(result)
        seeds = _seeds(result, g, [x.shape for x in recording.outputs], "g")
        found = dict(zip(call.keys, call.structured(recording.pull_back(seeds)), strict=True))
    return tuple(map(found.get, range(len(operands))))


def jvp(f: Function, tangents: Sequence[Any], operands: Sequence[Any], keywords: Keywords) -> Any:
    moving = [k for k, tangent in enumerate(tangents) if tangent is not None]
    call = Call(f, moving, operands, keywords)
    with Recording(forward=True) as recording:
        result = call.run(recording)
        recording.finish(result)
        shapes = [shape for shape, *_ in recording.inputs]
        seeds = _seeds(call.chosen, [tangents[k] for k in moving], shapes, "a tangent")
        _check_real(seeds, recording, "a tangent")
        return with_leaves(result, *recording.push_forward([seeds]))


def _units(shapes: Sequence[tuple[int, ...]]) -> Iterator[list[Any]]:
    """Seeds for each element of each leaf in turn."""
    for k, shape in enumerate(shapes):
        for position in range(math.prod(shape)):
            seeds: list[Any] = [None] * len(shapes)
            seeds[k] = np.zeros(shape)
            seeds[k].flat[position] = 1
            yield seeds


def _blocks(lines: list[list[Any]], seeded: Sequence[Any], others: Sequence[Any]) -> Any:
    """Per seeded leaf and per other leaf, an array of the first's shape and then the second's."""
    remaining, blocks = iter(lines), []
    for shape, _ in seeded:
        own = [next(remaining) for _ in range(math.prod(shape))]
        blocks.append(
            [
                as_array([line[k] for line in own]).reshape(shape + other)
                if own
                else np.zeros(shape + other, dtype)
                for k, (other, dtype) in enumerate(others)
            ]
        )
    return blocks


def jacobian(call: Call, is_symmetric: bool = False) -> Any:
    with Recording(forward=not is_symmetric) as recording:
        result = call.run(recording)
        recording.finish(result)
        inputs = [(shape, dtype) for shape, dtype, _ in recording.inputs]
        outputs = [(x.shape, x.dtype) for x in recording.outputs]
        if any(dtype.kind == "c" for _, dtype in inputs):
            raise TypeError("a Jacobian needs real arguments: pass their real and imaginary parts")
        is_complex = any(dtype.kind == "c" for _, dtype in outputs)
        columns, rows = (sum(math.prod(shape) for shape, _ in x) for x in (inputs, outputs))
        # Forward mode first records a sweep, which costs about two more.
        if is_complex or (columns + 2 < rows and recording.can_go_forward):
            lines = recording.push_forward(_units([x[0] for x in inputs]), selected=True)
            by_input = _blocks(lines, inputs, outputs)
            if not is_complex:  # the argument's dtype, as in reverse mode
                pairs = zip(by_input, inputs, strict=True)
                by_input = [[x.astype(own, copy=False) for x in row] for row, (_, own) in pairs]
            blocks = [
                [
                    np.moveaxis(by_input[j][i], range(len(shape)), range(-len(shape), 0))
                    for j, (shape, _) in enumerate(inputs)
                ]
                for i in range(len(outputs))
            ]
        else:
            units = _units([x[0] for x in outputs])
            lines = [recording.pull_back(seeds, selected=True) for seeds in units]
            blocks = _blocks(lines, outputs, inputs)
    return with_leaves(result, [call.structured([_tidy(x) for x in row]) for row in blocks])


def _tidy(block: Any) -> Any:
    return block[()] if not block.ndim else block.copy() if not block.flags.c_contiguous else block


def hessian(call: Call) -> Any:
    wrt = tuple(call.keys) if call.is_several else call.keys[0]

    def gradient(*arguments: Any, **keywords: Any) -> Any:
        return grad(Call(call.f, wrt, arguments, keywords))

    return jacobian(Call(gradient, wrt, call.arguments, call.keywords), is_symmetric=True)


def hvp(f: Function, x: Any, v: Any, arguments: Sequence[Any], keywords: Keywords) -> Any:
    def gradient(x: Any) -> Any:
        return grad(Call(f, 0, (x, *arguments), keywords))

    call = Call(gradient, 0, (x,), {})
    with Recording() as recording:
        result = call.run(recording)
        recording.finish(result)
        seeds = _seeds(result, v, [y.shape for y in recording.outputs], "v")
        _check_real(seeds, recording, "v")
        return call.structured(recording.pull_back(seeds))
