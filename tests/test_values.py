"""Exact results: NumPy's bits, or those of the reference's model."""

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import NUMPY_ULP, assert_same
from .support.operands import (
    admitted,
    cross,
    every_value,
    mixed,
    random_bits,
    special_grid,
    specials,
    whole_domain,
)
from .support.table import (
    FORWARD,
    TWINS,
    each,
    float_loops,
    inputs_of,
    is_exact,
    model_of,
    named,
    reference_of,
    ufunc_of,
)


def exact_loops(op):
    return [loop for loop in op.loops if is_exact(op, loop[-1])] if model_of(op) else []


def small_loops(op):
    """The exact loops with at most 65536 different inputs."""
    return [
        loop for loop in exact_loops(op) if sum(np.dtype(c).itemsize for c in inputs_of(loop)) <= 2
    ]


def assert_modelled(op, operands):
    assert_same(ufunc_of(op)(*operands), model_of(op)(*operands), operands)


@each(filter(exact_loops, FORWARD))
def test_special_and_random_values(op):
    for loop in exact_loops(op):
        assert_modelled(op, special_grid(op, loop))
        assert_modelled(op, mixed(op, loop, 3000))
        if loop in float_loops(op):
            assert_modelled(op, whole_domain(op, loop, 10_000))


@each(filter(small_loops, FORWARD))
def test_every_input_of_the_small_dtypes(op):
    for loop in small_loops(op):
        assert_modelled(op, cross(op, [every_value(char) for char in inputs_of(loop)]))


@each([op for op in TWINS if any(op.ulp)])
def test_zeros_infinities_and_nans_of_inexact_operators(op):
    for loop in float_loops(op):
        grid = special_grid(op, loop)
        special = np.any([~np.isfinite(x) | (x == 0) for x in grid], axis=0)
        operands = [x[special] for x in grid]
        got, want = ufunc_of(op)(*operands), op.numpy_twin(*operands)
        assert_same(got, want, operands, NUMPY_ULP)
        landmark = np.isin(np.abs(want), [0, 1, np.inf])
        assert_same(got[landmark], want[landmark], [x[landmark] for x in operands])


@each([op for op in FORWARD if reference_of(op).points])
def test_landmarks_and_limits(op):
    *columns, want = zip(*reference_of(op).points, strict=True)
    for loop in float_loops(op):
        operands = [np.array(*pair) for pair in zip(columns, inputs_of(loop), strict=True)]
        assert_same(ufunc_of(op)(*operands), np.array(want, loop[-1]), operands)


@each([op for op in FORWARD if len(op.operands) == 1 and not model_of(op)])
def test_nan_gives_nan(op):
    for loop in float_loops(op):
        assert np.isnan(ufunc_of(op)(np.array([np.nan, -np.nan], loop[0]))).all()


@each(named("floor_divide", "remainder", "fmod"))
@pytest.mark.parametrize("char", "bBhHiIlL")
def test_integer_division_by_a_scalar(op, char):
    """A scalar divisor invites a multiplication by its reciprocal, which fails near multiples."""
    rng = np.random.default_rng(0)
    powers = np.array(1, char) << np.arange(np.iinfo(char).bits, dtype=char)
    divisors = [specials(char), powers - 1, powers, powers + 1, -powers, random_bits(rng, char, 40)]
    x = np.concatenate([specials(char), random_bits(rng, char, 200)])
    for divisor in every_value(char) if char in "bB" else np.concatenate(divisors):
        multiples = x // divisor * divisor
        dividends = np.concatenate([x, multiples - 1, multiples, multiples + 1])
        assert_modelled(op, [dividends, divisor])


@each([op for op in TWINS if op.mixed_loops])
def test_int64_against_uint64_is_not_compared_in_floats(op):
    signed = np.array([-1, 2**53, 2**53 + 1, 2**63 - 2, 2**63 - 1])
    unsigned = np.array([2**53, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1], np.uint64)
    assert_modelled(op, cross(op, [signed, unsigned]))
    assert_modelled(op, cross(op, [unsigned, signed]))


@each([op for op in TWINS if op.name.startswith("logical_")] + named("add", "multiply", "equal"))
def test_any_non_zero_byte_is_true(op):
    """A bool array that is a view of other data may hold more than 0 and 1."""
    columns = [np.array([0, 1, 2, 128, 255] * 5, np.uint8)] * len(op.operands)
    raw = admitted(op, cross(op, columns))
    got = ufunc_of(op)(*(x.view(bool) for x in raw))
    assert_same(got, op.numpy_twin(*(x != 0 for x in raw)), raw)


@pytest.mark.parametrize("char", "bhil")
@pytest.mark.parametrize("position", [0, 70, -1])
def test_negative_integer_exponent_is_refused(char, position):
    base, exponent = np.full(1_000_000, 2, char), np.ones(1_000_000, char)
    exponent[position] = -1
    for operands in [(base, exponent), (base, -1), (2, exponent)]:
        with pytest.raises(ValueError, match="Integers to negative integer powers are not allowed"):
            uf.power(*operands)
