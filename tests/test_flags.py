"""Floating-point flags: raised when the result warrants them, and never otherwise."""

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support.compare import (
    DIVIDE,
    OVERFLOW,
    UNDERFLOW,
    assert_same,
    case,
    flags_of,
    flags_per_element,
    recorded_flags,
    warranted_flags,
)
from .support.operands import everyday, special_grid, whole_domain
from .support.table import (
    EVERY,
    FORWARD,
    TWINS,
    distinct_loops,
    each,
    float_loops,
    model_of,
    ufunc_of,
)

WITH_FLOATS = list(filter(float_loops, EVERY))


def rows(operands):
    return zip(*(x.tolist() for x in operands), strict=True)


@each(WITH_FLOATS)
def test_special_floats(op):
    """NumPy's flags, except where its result does not warrant them.

    Those are leftovers of its intermediate steps, such as `invalid` beside the overflow of
    floor_divide(max, tiny), and they vary with the CPU and the C library.
    """
    ufunc, wrong = ufunc_of(op), []
    for loop in float_loops(op):
        grid = special_grid(op, loop)
        ours = flags_per_element(ufunc, grid)
        numpys = flags_per_element(op.numpy_twin, grid) if op.numpy_twin else [None] * len(ours)
        for row, result, got, want in zip(
            rows(grid), ufunc(*grid).tolist(), ours, numpys, strict=True
        ):
            allowed = warranted_flags(result, row)
            if want in allowed and set() not in allowed:
                allowed = [want]
            if got not in allowed:
                wrong.append(f"{loop} {row} = {result}: {got}, want one of {allowed}")
        with case(loop, "all at once"):
            assert flags_of(ufunc, *grid) == set().union(*ours)
    assert not wrong, f"{len(wrong)} wrong:\n" + "\n".join(wrong[:: len(wrong) // 12 + 1])


@each([op for op in TWINS if "b" in op.dtypes])
def test_special_integers(op):
    for loop in set(distinct_loops(op)) - set(float_loops(op)):
        grid = special_grid(op, loop)
        ours, numpys = flags_per_element(ufunc_of(op), grid), flags_per_element(model_of(op), grid)
        for row, got, want in zip(rows(grid), ours, numpys, strict=True):
            assert got == want, (loop, row)
        assert flags_of(ufunc_of(op), *grid) == set().union(*numpys), loop


@each(WITH_FLOATS)
def test_finite_results_are_silent_and_the_others_are_not(op):
    ufunc = ufunc_of(op)
    for loop in float_loops(op):
        operands = whole_domain(op, loop, 3000)
        result = ufunc(*operands)
        finite = np.isfinite(result)
        assert not flags_of(ufunc, *(x[finite] for x in operands)), loop
        loud = [x[~finite][:100] for x in operands]
        for row, value, got in zip(
            rows(loud), result[~finite], flags_per_element(ufunc, loud), strict=False
        ):
            assert got in warranted_flags(value, row), (loop, row, value)


@each(EVERY)
def test_padding_of_a_partial_vector_is_silent(op):
    """Also with each operand a scalar that is extreme, which harmless padding must survive."""
    ufunc = ufunc_of(op)
    for loop in distinct_loops(op):
        grid = [x[:40] for x in special_grid(op, loop)]
        for row, want in zip(zip(*grid, strict=True), flags_per_element(ufunc, grid), strict=True):
            arrays = [np.array([x] * 3) for x in row]
            with recorded_flags() as flags:
                for i, scalar in enumerate(row):
                    ufunc(*arrays[:i], scalar, *arrays[i + 1 :])
                    assert flags == want, (loop, row, f"operand {i} is a scalar")
                    flags.clear()


@each(WITH_FLOATS)
def test_quiet_nan_passes_in_silence(op):
    for loop in float_loops(op):
        for position in range(len(op.operands)):
            operands = everyday(op, loop, 50)
            if operands[position].dtype.kind == "f":
                operands[position][:] = np.nan
                overflows = np.isinf(ufunc_of(op)(*operands)).any()
                want = {OVERFLOW} if overflows else set()
                assert flags_of(ufunc_of(op), *operands) == want, (loop, position)


@each([op for op in FORWARD if op.name in ("exp", "exp2")])
@pytest.mark.parametrize("char", "efd")
def test_underflow(op, char):
    for x, want in [(-2000, {UNDERFLOW}), (-1, set()), (-np.inf, set()), (np.nan, set())]:
        with recorded_flags(under="call") as flags:
            ufunc_of(op)(np.full(20, x, char))
        assert flags == want, x


@pytest.mark.parametrize("char", "efd")
def test_a_pole_divides_and_a_large_result_overflows(char):
    one, zero, tiny = np.array([[1], [0], [np.finfo(char).smallest_subnormal]], char)
    assert flags_of(uf.rsqrt, zero) == {DIVIDE}
    for gradient in ["log", "sqrt", "rsqrt", "reciprocal"]:
        assert flags_of(getattr(gradients, f"{gradient}_grad"), one, zero) == {DIVIDE}, gradient
    for gradient in ["log", "rsqrt", "reciprocal"]:
        assert flags_of(getattr(gradients, f"{gradient}_grad"), one, tiny) == {OVERFLOW}, gradient


@pytest.mark.parametrize("char", "bBhHiIlL")
def test_integer_reciprocal_of_zero(char):
    with pytest.warns(RuntimeWarning, match="divide by zero"), np.errstate(all="warn"):
        result = uf.reciprocal(np.array([0, 1, 2], char))
    assert_same(result, np.array([0, 1, 0], char))


@pytest.mark.parametrize("char", "fd")
def test_sum_that_stays_in_range_is_silent(char):
    """The first element cancels the second, and the last is left over from the whole vectors."""
    x = np.zeros(17, char)
    x[[0, 1, -1]] = np.finfo(char).max * np.array([-1, 1, 1], char)
    with recorded_flags() as flags:
        assert uf.add.reduce(x) == x[-1]
    assert not flags


def test_every_way_of_reporting():
    zeros, out = np.zeros(5), np.ones(5)
    message = "divide by zero encountered in rsqrt"
    with np.errstate(divide="warn"), pytest.warns(RuntimeWarning, match=message) as caught:
        uf.rsqrt(zeros)
    assert [warning.filename for warning in caught] == [__file__]
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError, match=message):
        uf.rsqrt(zeros, out=out)
    assert_same(out, np.full(5, np.inf))
    # The project's pytest settings turn warnings into errors.
    with np.errstate(divide="warn"), pytest.raises(RuntimeWarning, match=message):
        uf.rsqrt(zeros)


@pytest.mark.parametrize("count", [5, 1_000_000])
def test_flags_of_earlier_work_are_not_reported(count):
    ones = np.ones(count)
    uf.divide(ones, 0.0)
    with recorded_flags() as flags:
        assert float(count) * 1e308 == np.inf  # Python leaves the hardware's flag set
        uf.add(ones, ones)
    assert not flags
