"""The fused call gives what the plain call gives: random programs, dtypes, numbers and layouts."""

import operator
import random

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._operators.dtypes import ALL, COMPLEX, INTEGERS
from ufuncs._registry import record_of

from ..support import layouts
from ..support.compare import assert_same, recorded_flags
from ..support.operands import specials
from ..support.table import FORWARD, ufunc_of

SYMBOLS = "add sub mul truediv floordiv mod and_ or_ xor lshift rshift lt le gt ge eq ne"
CONSTANTS = [0, 1, 2, -1, 3, 300, 2**40, 0.0, -0.0, 0.5, 0.1, -2.5, 1e30, np.inf, True, False]
CONSTANTS += [np.float32(0.1), np.float64(3), np.int8(-3), np.uint64(7), np.float16(2), np.True_]
NUMBERS = [0, 1, -2, 5, 200, -70_000, 0.0, 0.1, -1.5, 3.0, 1.7e9 + 60, 1e200, np.nan, True, False]

COMPLEX_CONSTANTS = [1j, 0.5 - 2j, complex(-0.0, 3), 1e60j, np.complex64(0.1j), np.complex128(2)]
COMPLEX_NUMBERS = [1j, 0j, -1.5 + 0.25j, complex(-4, -0.0), 1e200 + 1j, complex(np.nan, 1)]


def updated(update):
    def step(x, y):
        target = other_name = x * 1
        target = update(target, y)
        return target - other_name + target

    return step


def ignoring_errors(x, y):
    with np.errstate(all="ignore"):
        return np.log(x) / np.true_divide(y, 1)


def on_arrays(function):
    """For what only an array has, or what NumPy's scalars compute by other code than its loops."""

    def step(x, *others):
        if not hasattr(type(x), "__array_ufunc__") or (type(x) is np.ndarray and not x.ndim):
            raise NotImplementedError
        return function(x, *others)

    return step


def cast(dtype):
    def step(x):
        if type(x) is np.ndarray and x.dtype.kind == "f" and dtype in INTEGERS:
            # What NumPy makes of a float that does not fit depends on the CPU and the length.
            limits = np.iinfo(dtype)
            if not ((x >= np.float64(limits.min)) & (x < np.float64(limits.max))).all():
                raise NotImplementedError
        return x.astype(dtype)

    return on_arrays(step)


STEPS = [
    *[(getattr(operator, name), 2) for name in SYMBOLS.split()] * 3,
    *[(getattr(operator, name), 1) for name in ("neg", "pos", "abs", "invert")] * 2,
    *[(ufunc_of(op), len(op.operands)) for op in FORWARD if op.name != "round_decimals"],
    *[(op.numpy_twin, len(op.operands)) for op in FORWARD[::3] if op.numpy_twin],
    *[(uf.where, 3), (uf.clip, 3)] * 4,
    *[(cast(dtype), 1) for dtype in ALL],
    *[(updated(update), 2) for update in (operator.iadd, operator.imul, operator.itruediv)] * 2,
    *[(on_arrays(lambda x, n=n: x**n), 1) for n in (2, 3, 0.5, -1, 1, 2.0)],
    *[(f, 1) for f in (np.fabs, np.radians, np.degrees, np.nan_to_num, np.real)],
    *[(f, 1) for f in (np.angle, np.positive)],
    # A value that no result needs is not computed, and so would not warn.
    *[(lambda x, f=f: uf.where(x, f(x), x), 1) for f in (np.imag, np.zeros_like, np.ones_like)],
    (lambda x: np.clip(x, None, 300), 1),
    (on_arrays(lambda x: uf.round(x + 0, 1)), 1),
    (lambda x: np.polyval([2, -1, 3], x), 1),
    (lambda x, y: np.polyval(np.float32([0.5, 2]), x) + y, 2),
    (on_arrays(lambda x, y: np.select([np.greater(x, y), x == 1], [x, True], np.real(y * x))), 2),
    (ignoring_errors, 2),
]


COMPLEX_STEPS = [
    *[(getattr(operator, name), 2) for name in ("add", "sub", "mul", "truediv", "eq", "ne")] * 4,
    *[(getattr(operator, name), 1) for name in ("neg", "pos", "abs")] * 2,
    *[(ufunc_of(op), len(op.operands)) for op in FORWARD if op.complex_loops] * 2,
    *[(op.numpy_twin, len(op.operands)) for op in FORWARD if op.complex_loops and op.numpy_twin],
    *[(f, 2) for f in (np.logical_and, np.less, uf.hypot, ignoring_errors)],
    *[(cast(dtype), 1) for dtype in "?fd" + COMPLEX * 2],
    *[(updated(update), 2) for update in (operator.iadd, operator.imul, operator.itruediv)],
    *[(on_arrays(lambda x, n=n: x**n), 1) for n in (2, 3, 0.5, -1, 0, 1, 2.0, 1j)],
    *[(f, 1) for f in (np.nan_to_num, np.angle, lambda x: np.angle(x, deg=True))],
    *[(lambda x, f=f: uf.where(x, f(x), x), 1) for f in (np.real, np.imag, np.ones_like)],
    (lambda x: x.real - x.imag, 1),
    (lambda x: x.conjugate(), 1),
    (on_arrays(lambda x: np.polyval([2j, -1, 3], x)), 1),
    (on_arrays(lambda x, y: np.select([x == y, abs(x) > 2], [x, 1j], y * x)), 2),
]


def is_beyond_fuse(function, operands, result):
    """Whether a step has computed on complex values with anything but this package's loops."""
    if not any(map(np.iscomplexobj, (*operands, result))):
        return False
    if isinstance(function, np.ufunc):
        return not (record_of(function).complex_loops or function is np.logical_and)
    is_python = all(type(x) in (bool, int, float, complex) for x in (*operands, result))
    return not (np.ndim(result) or is_python or function in (operator.add, operator.sub))


def random_operand(rng, shape, is_complex):
    if rng.random() < 0.2:
        return rng.choice(NUMBERS + COMPLEX_NUMBERS * 2 * is_complex)
    dtype, values = (
        np.dtype(rng.choice(ALL + "efd" * 3 + COMPLEX * 14 * is_complex)),
        np.random.default_rng(rng.getrandbits(32)),
    )
    own = (
        shape
        if rng.random() < 0.6
        else tuple(rng.choice([1, n]) for n in shape[rng.randrange(3) :])
    )
    x = np.empty(own, dtype)
    for part in (x.real, x.imag) if dtype.kind == "c" else (x,):
        part[...] = values.uniform(0 if dtype.kind == "u" else -6, 6, own).round(rng.choice([0, 9]))
        if rng.random() < 0.3:
            special = values.choice(specials(part.dtype.char), own)
            np.copyto(part, special, where=values.random(own) < 0.1)
    if not x.ndim:
        return x[()]
    return rng.choice(list(layouts.LAYOUTS))(x) if rng.random() < 0.3 else x


def run(steps, arguments):
    values = dict(enumerate(arguments))
    for value, function, operands in steps:
        values[value] = function(*(values[x] if is_value else x for is_value, x in operands))
    return values


def random_program(rng, operands, is_complex):
    """Its steps, of which only the last may be one that NumPy refuses; and whether it is."""
    steps, values = [], dict(enumerate(operands))
    for _ in range(rng.choice([2, 6, 20])):
        (function, count), known = rng.choice(COMPLEX_STEPS if is_complex else STEPS), list(values)
        given = [(True, rng.choice([*known[-2:], rng.choice(known)])) for _ in range(count)]
        if count > 1 and rng.random() < 0.4:
            constant = rng.choice(CONSTANTS + COMPLEX_CONSTANTS * 3 * is_complex)
            given[rng.randrange(count)] = (False, constant)
        step = (len(values), function, given)
        try:
            result = run([step], values.values())[len(values)]
        except (NotImplementedError, np.exceptions.ComplexWarning):
            continue
        except (TypeError, ArithmeticError, ValueError) as error:
            # An update in place of a smaller array is broadcast, as a ufunc's results are.
            if rng.random() < 0.05 and "broadcast" not in str(error):
                return [*steps, step], True
            continue
        if is_beyond_fuse(
            function, [values[x] if is_value else x for is_value, x in given], result
        ):
            continue
        is_number = type(result) in (bool, float, complex) or (
            type(result) is int and abs(result) < 2**63
        )
        if is_number or (hasattr(result, "dtype") and result.dtype.char in ALL + COMPLEX):
            steps.append(step)
            values[len(values)] = result[()] if type(result) is np.ndarray else result
    return steps, False


def needed_for(steps, results):
    needed = set(results)
    for value, _, operands in reversed(steps):
        needed.update(x for is_value, x in operands if is_value and value in needed)
    return [step for step in steps if step[0] in needed]


def check(seed, is_complex):
    rng = random.Random(seed)
    shape = rng.choice(
        [(3, 5), (1, 70), (40, 9), (2, 700), (150, 300)][: 5 if seed % 8 == 0 else 4]
    )
    operands = [random_operand(rng, shape, is_complex) for _ in range(3)]
    steps, is_refused = random_program(rng, operands, is_complex)
    results = [len(steps) + 2, *(rng.randrange(len(steps) + 3) for _ in range(seed % 3))]
    steps = needed_for(steps, results)

    def function(a, b, c):
        values = run(steps, (a, b, c))
        return tuple(values[value] for value in results)

    if is_refused:
        with pytest.raises((TypeError, ArithmeticError, ValueError)):
            uf.fuse(function)(*operands)
        return
    with recorded_flags() as plain_flags:
        wants = function(*operands)
    with recorded_flags() as flags:
        found = uf.fuse(function)(*operands)
    whole = np.broadcast_shapes(*map(np.shape, operands))
    for got, want in zip(found if len(results) > 1 else [found], wants, strict=True):
        want = np.broadcast_to(want, whole)
        want = want.astype(want.dtype.newbyteorder("="))
        assert got.dtype == want.dtype
        for part in (np.real, np.imag)[: 1 + np.iscomplexobj(want)]:
            assert_same(part(got), part(want), operands)
    # NumPy's integer scalars warn of an overflow, and its loops do not.
    if all(np.ndim(x) for x in operands):
        # A comparison with an int beyond the dtype is decided without its other operand.
        ints = [x for step in steps for is_value, x in step[2] if not is_value and type(x) is int]
        assert flags == plain_flags or (flags < plain_flags and not set(ints) <= set(range(128)))


@pytest.mark.everywhere
@pytest.mark.filterwarnings("error::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize(
    ("part", "is_complex"), [*((k, False) for k in range(4)), (0, True), (1, True)]
)
def test_random_programs(part, is_complex, request):
    first = request.config.getoption("first_seed")
    with uf.accelerate():  # so that NumPy's names mean this package's operators
        for seed in range(first + part, first + request.config.getoption("cases") // 5, 4):
            try:
                check(seed, is_complex)
            except (Exception, pytest.fail.Exception) as error:
                error.add_note(f"seed {seed}")
                raise
