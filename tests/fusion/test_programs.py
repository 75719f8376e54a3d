"""Typed programs as the engine takes them: casts, errors and malformed code."""

import itertools
import warnings

import numpy as np
import pytest

from ufuncs import _kernels
from ufuncs._fusion.lowering import Code, Operation
from ufuncs._operators.dtypes import width_of

DTYPES = "?bBhHiIlLefd"
IGNORE, WARN, RAISE = 1, 2, 3
FLAGS = ("divide by zero", "overflow", "underflow", "invalid value")


def ufunc_of(signature, operations, constants=()):
    return _kernels.make_program_ufunc("program", Code(signature, "", [*constants], operations))


def outcome(function, *operands, **options):
    """The result, and the errors that were reported."""
    errors = set()
    with np.errstate(all="call", call=lambda name, _: errors.add(name)):
        return function(*operands, **options), errors


def landmarks(code):
    if code == "?":
        return np.array([0, 1, 2, 255], np.uint8).view(bool)
    powers = [2**n + step for n in (0, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63) for step in (-1, 0, 1)]
    if np.dtype(code).kind != "f":
        return np.array([sign * n % 2**64 for n in powers for sign in (1, -1)], "Q").astype(code)
    ties = [1 + 2.0**-11, 1 + 2.0**-11 + 2.0**-40, 2.0**-25, 2.0**-25 + 2.0**-70, 65519.999999]
    reals = [*powers, *ties, 0.0, 0.5, 2.75, 65520, 1e-7, 1e-42, 1e-300, 1e30, 1e300, np.inf]
    with np.errstate(all="ignore"):
        return np.array([np.nan, *reals, *(-float(x) for x in reals)], float).astype(code)


@pytest.mark.parametrize(("source", "target"), [*itertools.product(DTYPES, DTYPES)])
def test_a_cast_has_the_values_and_errors_of_astype(source, target):
    steps = [("cast_to_" + width_of(np.dtype(target)), source)]
    if target == "e" and source not in "fd":
        steps = [("cast_to_f64", source), ("cast_to_f16", "d")]
    operations = [Operation(*step, (k,), 1.0) for k, step in enumerate(steps)]
    operations[-1] = operations[-1]._replace(output=1)
    cast = ufunc_of(f"{source}->{target}", operations)
    values = landmarks(source)
    if source == "?":
        np.testing.assert_array_equal(cast(values), np.array([0, 1, 1, 1], target), strict=True)
        return
    for value in values:
        # Out of range, NumPy's vector loop, its scalar loop and its loop for float16 disagree.
        many = np.full(64, value, "f" if source == "e" else source)
        expected, errors = outcome(many.astype, target)
        for x in (np.full(67, value), np.broadcast_to(value, 67), np.full(1, value)):
            result, reported = outcome(cast, x)
            np.testing.assert_array_equal(result, np.full(x.shape, expected[0]), strict=True)
            assert reported == errors, value


def quotient_then_product(errors, dtype="d"):
    """x / y under `errors`, and then times z as the caller has it."""
    steps = [
        Operation("divide", dtype, (0, 1), 1.0, errors=errors),
        Operation("multiply", dtype, (3, 2), 1.0, output=3),
    ]
    return ufunc_of(f"{dtype * 3}->{dtype}", steps)


QUOTIENTS = [(1.0, 0.0), (1e300, 1e-300), (1e-300, 1e300), (0.0, 0.0)]
CALLS = {
    "direct": lambda f, x, y: f(np.full(50_000, x), np.full(50_000, y), 1.0),
    "uniform": lambda f, x, y: f(x, y, np.ones(100)),
    "scalar": lambda f, x, y: f(x, y, 1.0),
    "buffered": lambda f, x, y: f(np.full(50_000, x), y, np.ones(50_000, "f"), order="C"),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("flag", range(4))
def test_an_operation_overrules_the_callers_errstate(flag, call):
    def run(errors):
        return CALLS[call](quotient_then_product(errors), *QUOTIENTS[flag])

    message = f"{FLAGS[flag]} encountered in program"
    others_ignored = 0b01010101 & ~(3 << 2 * flag)
    assert outcome(run, others_ignored)[1] == {FLAGS[flag]}
    assert outcome(run, IGNORE << 2 * flag)[1] == set()
    with warnings.catch_warnings(record=True, action="always") as caught:
        assert outcome(run, WARN << 2 * flag)[1] == set()
    assert [(w.category, str(w.message)) for w in caught] == [(RuntimeWarning, message)]
    with np.errstate(all="ignore"), pytest.raises(FloatingPointError, match=message):
        run(RAISE << 2 * flag)


@pytest.mark.parametrize("position", [0, 777, 49_999])
def test_an_ignored_error_does_not_hide_the_same_one_of_another_operation(position):
    f = quotient_then_product(0b01010101)
    x, y, z = np.zeros(50_000), np.zeros(50_000), np.zeros(50_000)
    assert outcome(f, x, y, z)[1] == set()
    x[position] = 1  # infinity times zero
    assert outcome(f, x, y, z)[1] == {"invalid value"}


def test_errors_cover_what_a_kernel_reports_itself():
    log = ufunc_of("f->f", [Operation("log", "f", (0,), 1.0, 1, errors=IGNORE | RAISE << 6)])
    assert outcome(log, np.zeros(100, "f"))[1] == set()
    with pytest.raises(FloatingPointError, match="invalid value"):
        log(np.full(100, -1, "f"))
    power = ufunc_of("ii->i", [Operation("power", "i", (0, 1), 1.0, 2, errors=0b01010101)])
    with pytest.raises(ValueError, match="negative integer powers"):
        power(np.ones(3, "i"), np.full(3, -1, "i"))


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        (Operation("exp", "i", (0,), 1.0, 1), "no kernel exp for int32"),
        (Operation("exp", "d", (0,), 1.0, 1), "operand 0"),
        (Operation("add", "f", (0, 1), 1.0, 1), "operand 1"),
        (Operation("add", "f", (0,), 1.0, 1), "operand 1"),
        (Operation("isnan", "f", (0,), 1.0, 1), "dtype of its output"),
        (Operation("exp", "f", (0,), 1.0), "no operation gives"),
    ],
)
def test_malformed_code_is_refused(operation, message):
    with pytest.raises(ValueError, match=message):
        ufunc_of("f->f", [operation])
