"""Random calls of reduce, accumulate, reduceat, outer and at."""

import functools
import itertools

import numpy as np

from ..support.layouts import flat_call
from ..support.table import is_exact, model_of, ufunc_of
from .elementwise import values_of
from .trial import native, whole_numbers

LOG_SUMS = ("logaddexp", "logaddexp2")
ORDERING_ZEROS = ("maximum", "minimum", "fmax", "fmin")


def closed_loops(op):
    """The loops whose result can be their next operand."""
    return [loop for loop in op.loops if loop[0] == loop[1] == loop[-1]] * (len(op.operands) == 2)


class StepByStep:
    """The methods of an inexact operator by their definitions, from its plain call."""

    def __init__(self, ufunc):
        self.step, self.identity = functools.partial(flat_call, ufunc), ufunc.identity

    def accumulate(self, x, axis):
        totals = itertools.accumulate(np.moveaxis(native(x), axis, 0), self.step)
        return np.stack(list(totals), axis)

    def reduce(self, x, axis, keepdims):
        first = [] if self.identity is None else [np.array(self.identity, x.dtype.char)]
        total = functools.reduce(self.step, [*first, *np.moveaxis(native(x), axis, 0)])
        return np.expand_dims(total, axis) if keepdims else total

    def reduceat(self, x, starts, axis):
        rows, ends = np.moveaxis(native(x), axis, 0), [*starts[1:], x.shape[axis]]
        runs = [rows[a : max(b, a + 1)] for a, b in zip(starts, ends, strict=True)]
        return np.stack([functools.reduce(self.step, run) for run in runs], axis)

    def at(self, x, indices, values):
        for index, value in zip(indices, np.broadcast_to(values, x[indices].shape), strict=True):
            x[index] = self.step(x[index], value)


@functools.cache
def in_any_order(name, char):
    """Floats with which neither the order of the steps nor the width of the total shows."""
    if name in LOG_SUMS:
        return (np.random.default_rng(0).permutation(300) * 200.0).astype(char)
    values = whole_numbers(char, -1, 1).copy()
    if name in ("multiply", "divide"):
        values[values == 0] = 1
    values[[4000, 4400, 4800]] = np.inf, -np.inf, np.nan
    return values


def operand_for(trial, op, loop, shape, reordered=False):
    """`reordered`: whether the call leaves open in which order the elements are combined."""
    char, values = loop[0], values_of(op.name, loop)[1]
    if char in "efd" and op.name in ORDERING_ZEROS:
        values = values + 0  # which zero NumPy returns depends on the CPU
    elif char in "efd" and reordered:
        values = in_any_order(op.name, char)
    return trial.pick(values, shape)


def is_reordered(op, loop, several_axes=False):
    if op.name == "multiply" and several_axes:
        return True
    wide_total = loop[0] == "e" and op.name in ("subtract", "multiply", "divide")
    return wide_total or op.name in ("add", *LOG_SUMS)


def place_terms(trial, op, values):
    """A stride of zero would repeat a term of logaddexp, and with ties its order shows."""
    return trial.place(values) if op.name in LOG_SUMS else trial.place_input(values)


def check_with_or_without_out(trial, method, x, want, *arguments, **keywords):
    outs = [trial.output(want, [x])] if trial.chance(0.4) else []
    trial.notes += [arguments, keywords, f"{len(outs)} out"]
    keywords |= {"out": outs[0]} if outs else {}
    trial.check(lambda: method(x, *arguments, **keywords), [want], outs)


def reduce(trial, op, loop, shape, reference):
    axis, keywords = trial.randrange(-len(shape), len(shape)), {"keepdims": trial.chance(0.3)}
    if reference is op.numpy_twin and (op.name in ORDERING_ZEROS or reference.identity is not None):
        axes = tuple(k for k in range(len(shape)) if trial.chance(0.5))
        axis = trial.choice([axis, axis, None, axes])
    reordered = is_reordered(op, loop, not isinstance(axis, int))
    x = place_terms(trial, op, operand_for(trial, op, loop, shape, reordered))
    if reference is op.numpy_twin and trial.chance(0.2):
        keywords["initial"] = operand_for(trial, op, loop, (), reordered)[()]
        if trial.chance(0.6):
            keywords["where"] = trial.place_input(trial.mask(trial.part_of(shape)))
    want = native(reference.reduce(native(x), axis, **keywords))
    check_with_or_without_out(trial, ufunc_of(op).reduce, x, want, axis, **keywords)


def accumulate(trial, op, loop, shape, reference):
    x, axis = trial.place_input(operand_for(trial, op, loop, shape)), trial.randrange(len(shape))
    want = reference.accumulate(native(x), axis)
    check_with_or_without_out(trial, ufunc_of(op).accumulate, x, want, axis)


def reduceat(trial, op, loop, shape, reference):
    x = place_terms(trial, op, operand_for(trial, op, loop, shape, is_reordered(op, loop)))
    axis = trial.randrange(len(shape))
    starts = np.array([trial.randrange(shape[axis]) for _ in range(trial.randint(1, 6))])
    want = reference.reduceat(native(x), starts, axis)
    keywords = {"axis": axis} if axis else {}
    check_with_or_without_out(
        trial, ufunc_of(op).reduceat, x, want, trial.place(starts), **keywords
    )


def outer(trial, op, loop, shape, reference):
    cut, columns = trial.randint(0, len(shape)), values_of(op.name, loop)
    x = trial.place_input(trial.pick(columns[0], shape[:cut]))
    y = trial.place_input(trial.pick(columns[1], shape[cut:]))
    model = model_of(op) if reference is op.numpy_twin else ufunc_of(op)
    want = flat_call(model, native(x).reshape(x.shape + (1,) * y.ndim), native(y))
    check_with_or_without_out(trial, ufunc_of(op).outer, x, want, y)


def at(trial, op, loop, shape, reference):
    count = trial.randint(1, min(shape[0] * 2, 300))
    indices = trial.pick(whole_numbers("l", -(10**6), 10**6), (count,)) % (2 * shape[0]) - shape[0]
    want = native(operand_for(trial, op, loop, shape))
    x, indices = trial.place(want), trial.place(indices)
    values = trial.place_input(operand_for(trial, op, loop, trial.part_of((count, *shape[1:]))))
    reference.at(want, native(indices), native(values))
    trial.check(lambda: ufunc_of(op).at(x, indices, values) or x, [want], [x])


def method(trial, op):
    loop = trial.choice(closed_loops(op))
    by_numpy = op.numpy_twin and is_exact(op, loop[-1])
    size = None if by_numpy else trial.randint(2, 40)
    shape = tuple(max(n, 1) for n in trial.shape(trial.choice([1, 1, 2, 2, 3, 4]), size))
    chosen = trial.choice([reduce, reduce, reduce, accumulate, reduceat, outer, at])
    trial.notes += [loop, chosen.__name__]
    chosen(trial, op, loop, shape, op.numpy_twin if by_numpy else StepByStep(ufunc_of(op)))
