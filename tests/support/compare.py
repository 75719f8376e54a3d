"""Comparisons of results, floating-point flags and exceptions."""

import contextlib
import math
import re

import numpy as np
import pytest

DIVIDE, OVERFLOW, UNDERFLOW, INVALID = "divide by zero", "overflow", "underflow", "invalid value"

NUMPY_ULP = 8
"""How far an inexact result may lie from NumPy's: at most 4 ULP of error in each."""


def ulp_distance(a, b):
    """How many floats lie from a to b. NaN is at no distance from NaN, and far from all else."""
    # In integers, since longdouble is no wider than float64 on some platforms.
    i, j = (np.abs(x).view(f"i{x.itemsize}").astype(np.int64) for x in (a, b))
    steps = np.where(np.signbit(a) == np.signbit(b), np.abs(i - j), np.add(i, j, dtype=float))
    distance = np.where(np.isnan(a) | np.isnan(b), np.inf, steps)
    return np.where(np.isnan(a) & np.isnan(b), 0, distance).astype(float)


def differences(got, want, ulp):
    if got.dtype.kind == "b":
        return got.view(np.uint8) != want.view(np.uint8)
    if got.dtype.char in "efd":
        native = got.dtype.char
        wrong_sign = (np.signbit(got) != np.signbit(want)) & ~np.isnan(want)
        return (ulp_distance(got.astype(native), want.astype(native)) > ulp) | wrong_sign
    if got.dtype.char in "FD" and ulp:
        with np.errstate(all="ignore"):
            near = abs(got - want) <= ulp * np.spacing(abs(want))
        return ~near & (differences(got.real, want.real, 0) | differences(got.imag, want.imag, 0))
    return (got != want) & ((got == got) | (want == want))


def assert_same(got, want, operands=(), ulp=0):
    """The same dtype, shape and bits, the sign and payload of a NaN aside."""
    __tracebackhide__ = True
    got, want = np.asarray(got), np.asarray(want)
    if (got.dtype, got.shape) != (want.dtype, want.shape):
        raise AssertionError(f"got {got.dtype}{got.shape}, want {want.dtype}{want.shape}")
    if got.tobytes() != want.tobytes():
        assert_nowhere(differences(got, want, ulp), operands, got=got, want=want)


def assert_nowhere(wrong, operands, **results):
    """Fail with the first few elements that are `wrong`."""
    __tracebackhide__ = True
    if not np.any(wrong):
        return
    lines = [f"{np.count_nonzero(wrong)} of {np.size(wrong)} elements are wrong"]
    for index in map(tuple, np.argwhere(wrong)[:5].tolist()):
        given = ", ".join(repr(np.broadcast_to(x, wrong.shape)[index]) for x in operands)
        found = ", ".join(f"{name} {array[index]!r}" for name, array in results.items())
        lines.append(f"  at {index}: ({given}): {found}")
    raise AssertionError("\n".join(lines))


@contextlib.contextmanager
def case(*description):
    """Say which of a test's many cases failed."""
    try:
        yield
    except (Exception, pytest.fail.Exception) as error:
        error.add_note("case: " + ", ".join(map(str, description)))
        raise


@contextlib.contextmanager
def recorded_flags(under="ignore"):
    """Collect the floating-point flags that NumPy's error handling is given."""
    flags = set()
    with np.errstate(all="call", under=under, call=lambda flag, _: flags.add(flag)):
        yield flags


def flags_of(function, *operands, **keywords):
    with recorded_flags() as flags:
        function(*operands, **keywords)
    return flags


def flags_per_element(function, operands):
    found = []
    with recorded_flags() as flags:
        for element in zip(*(x[:, None] for x in operands), strict=True):
            function(*element)
            found.append(set(flags))
            flags.clear()
    return found


def warranted_flags(result, operands):
    """The sets of flags, underflow aside, that may accompany one float result."""
    if math.isnan(result) and not any(map(math.isnan, operands)):
        return [{INVALID}]
    if math.isinf(result):
        born_here = [{DIVIDE}, {OVERFLOW}]
        return born_here if all(map(math.isfinite, operands)) else [set(), *born_here]
    return [set()]


def outcome(call, function):
    with recorded_flags() as flags:
        try:
            return call(function), flags
        except Exception as error:
            # NumPy words this one in either of two ways, depending on what it has cached.
            no_loop = re.search("No loop matching|did not contain a loop", str(error))
            return (TypeError("no loop") if no_loop else error), None


def assert_same_outcome(call, ours, numpys, ulp=0):
    """`call` does the same with either function: the exception, or the result and its flags."""
    __tracebackhide__ = True
    (got, got_flags), (want, want_flags) = outcome(call, ours), outcome(call, numpys)
    assert type(got) is type(want), f"got {got!r}, want {want!r}"
    if isinstance(want, Exception):
        assert str(got) == str(want)
    else:
        assert_same(got, want, ulp=ulp)
        assert got_flags == want_flags, f"flags {got_flags}, want {want_flags}"
    return got, want


def assert_like_numpy(op, ours, call):
    """`call` does the same with our ufunc as with NumPy's of that name."""
    __tracebackhide__ = True
    return assert_same_outcome(call, ours, op.numpy_twin, NUMPY_ULP if any(op.ulp) else 0)
