"""Random calls of the operators, their gradients and fused programs."""

import functools

import numpy as np

import ufuncs as uf
from ufuncs._operators.dtypes import ALL

from ..support.compare import recorded_flags
from ..support.layouts import steps
from ..support.operands import mixed, specials
from ..support.table import inputs_of, is_exact, model_of, named, reference_of, ufunc_of
from .programs import random_function
from .trial import native

CASES_PER_PROGRAM = 8


@functools.lru_cache(64)
def values_of(name, loop):
    """Per operand, values to pick from: everyday ones first, then special ones among them."""
    return mixed(*named(name), loop, 4001)


def flattened(operands, chars, shape):
    pairs = zip(operands, chars, strict=True)
    return [np.full(shape, x, char).reshape(-1) for x, char in pairs]


def check_call(trial, ufunc, operands, chars, reference, plain_call):
    """Calls with or without `out` and `where`. Both other functions take contiguous vectors.

    `reference` gives a tuple of results, and `plain_call` the flags.
    """
    shape = np.broadcast(*operands).shape
    flat = flattened(operands, chars, shape)
    wants = [want.reshape(shape) for want in reference(*flat)]
    keywords = {}
    if trial.chance(0.6):
        # Outputs that overlap each other have no defined result.
        outs = [trial.output(want, operands[k :: len(wants)]) for k, want in enumerate(wants)]
        keywords["out"] = tuple(outs)
        if trial.chance(0.4):
            mask = keywords["where"] = trial.place_input(trial.mask(trial.part_of(shape)))
            pairs = zip(wants, outs, strict=True)
            wants = [np.where(mask, want, native(out)) for want, out in pairs]
            flat = [x[np.full(shape, mask).reshape(-1)] for x in flat]
    with recorded_flags() as flags:
        plain_call(*flat)
    trial.notes.append(list(keywords))
    outs = keywords.get("out", ())
    results = trial.check(lambda: ufunc(*operands, **keywords), wants, outs, flags)
    return None if outs else results[0]


def with_another_dtype(trial, op, loop, values):
    """Gives one operand a dtype from which the call is still promoted to this loop."""
    position, char = trial.randrange(len(values)), trial.choice(ALL)
    dtypes = [np.dtype(char) if k == position else x.dtype for k, x in enumerate(values)]
    if reference_of(op).admit or not np.can_cast(char, values[position].dtype):
        return values
    try:
        resolved = (op.numpy_twin or ufunc_of(op)).resolve_dtypes((*dtypes, None))
    except TypeError:
        return values
    if "".join(dtype.char for dtype in resolved) != loop.replace("->", ""):
        return values
    return [x.astype(dtype) for x, dtype in zip(values, dtypes, strict=True)]


def with_scalars(trial, operands, may_be_weak):
    """Turns some arrays without axes into NumPy's scalars, and one of them into Python's."""
    given = [x[()] if x.ndim == 0 and trial.chance(0.5) else x for x in operands]
    position = trial.randrange(len(given))
    if may_be_weak and given[position].ndim == 0:
        given[position] = given[position].item()
    return given


def operator(trial, op):
    ufunc, loop, shape = ufunc_of(op), trial.choice(op.loops), trial.shape()
    values = [trial.pick(column, trial.part_of(shape)) for column in values_of(op.name, loop)]
    if trial.chance(0.15):
        values = with_another_dtype(trial, op, loop, values)
    may_be_weak = len(values) > 1 and {x.dtype.char for x in values} == {loop[0]} and not op.fixed
    may_be_weak &= not op.name.startswith("logical")  # NumPy reads their Python ints as int64
    operands = with_scalars(trial, [trial.place_input(x) for x in values], may_be_weak)
    trial.notes += [loop, [x if np.ndim(x) == 0 else "array" for x in operands]]
    model = (is_exact(op, loop[-1]) and model_of(op)) or ufunc
    if op.name == "round_decimals" and np.broadcast(*values).size > 300:
        model = ufunc  # that model takes one element at a time
    result = check_call(trial, ufunc, operands, inputs_of(loop), lambda *xs: [model(*xs)], ufunc)
    if op.numpy_twin and result is not None and result.size:
        assert steps(result) == steps(op.numpy_twin(*operands))


def vjp(trial, op):
    """The gradients of operands of one shape, which are computed together."""
    char, shape = trial.choice("d" if op.in_float64 else "efd"), trial.shape()
    (loop,) = (loop for loop in op.loops if loop[-1] == char)
    columns = values_of(op.name, loop)
    upstream = next(x for x in columns if x.dtype == char)
    g, *operands = (trial.place_input(trial.pick(x, shape)) for x in [upstream, *columns])
    flat = [native(x).reshape(-1) for x in [g, *operands]]
    gradients = uf.gradients.of(ufunc_of(op))
    wrt = tuple(k for k, gradient in enumerate(gradients) if gradient and trial.chance(0.8))
    with recorded_flags() as flags:
        wants = [gradients[k](*flat).reshape(shape) for k in wrt]
    trial.notes += [loop, wrt]

    def call():
        results = uf.gradients.vjp(ufunc_of(op), g, *operands, wrt=wrt)
        return tuple(result for result in results if result is not None)

    trial.check(call, wants, flags=flags)


@functools.lru_cache(1)
def program(number):
    function = random_function(number, [3, 10, 3, 10, 25, 10, 100][number % 7], number % 5 % 3 + 1)
    return function, uf.fuse(function)


@functools.cache
def program_values(char):
    rng = np.random.default_rng(0)
    rate = np.repeat([0, 0.002, 0.3], [3000, 2000, 1007])
    special = rng.choice(specials(char), rate.size)
    return np.where(
        rng.random(rate.size) < rate, special, rng.uniform(-2, 4, rate.size).astype(char)
    )


def fused(trial, _):
    """A fused program gives the bits and the flags of its operators, called one by one."""
    function, ufunc = program(trial.number // CASES_PER_PROGRAM)
    char, shape = trial.choice("efd"), trial.shape()
    values = [trial.pick(program_values(char), trial.part_of(shape)) for _ in range(ufunc.nin)]
    operands = with_scalars(trial, [trial.place_input(x) for x in values], may_be_weak=False)

    def one_by_one(*flat):
        return function(*flat) if ufunc.nout > 1 else [function(*flat)]

    check_call(trial, ufunc, operands, char * ufunc.nin, one_by_one, one_by_one)
