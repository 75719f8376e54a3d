"""Inputs that have broken other libraries, each with its right value."""

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import DIVIDE, OVERFLOW, assert_same, flags_of


def test_stride():
    x = np.array([1, 9, 2, 9, 3, 9], np.float32)
    assert_same(uf.exp(x[::2]), np.array([np.e, np.e**2, np.e**3], np.float32), ulp=2)


@pytest.mark.parametrize("char", "bilfd")
def test_accumulate_reads_what_it_has_just_written(char):
    x = np.array([5, 3] + [4] * 38, char)
    assert_same(uf.minimum.accumulate(x), np.array([5] + [3] * 39, char))


def test_body_agrees_with_tail():
    assert_same(uf.fmod(np.full(33, 1e308), 0.375), np.full(33, 0.125))


def test_padding_lanes_do_not_warn():
    with np.errstate(all="raise"):
        for count in range(1, 70):
            assert_same(uf.divide(np.zeros(count), 5e-310), np.zeros(count))


def test_signed_zero_of_a_remainder():
    assert_same(uf.remainder([-6.0, 6.0], [3.0, -3.0]), [0.0, -0.0])


@pytest.mark.parametrize("char", "bhil")
def test_most_negative_integer_by_minus_one_does_not_trap(char):
    x = np.full(40, np.iinfo(char).min, char)
    for divisor in [-1, np.full_like(x, -1)]:
        assert_same(uf.floor_divide(x, divisor), x)
        assert flags_of(uf.floor_divide, x, divisor) == {OVERFLOW}
        assert_same(uf.remainder(x, divisor), np.zeros_like(x))
        assert_same(uf.fmod(x, divisor), np.zeros_like(x))


def test_shift_as_wide_as_the_dtype():
    x = np.array([5, -5], np.int32)
    assert uf.left_shift(x, 32).tolist() == [0, 0]
    assert uf.right_shift(x, 32).tolist() == [0, -1]


def test_bound_of_zero_is_a_bound():
    assert_same(uf.clip([-1.0, 1.0], 0, None), [0.0, 1.0])


def test_round_does_not_overflow_on_the_way():
    with np.errstate(all="raise"):
        assert uf.round(3e305, 4) == 3e305


def test_round_does_not_take_an_integer_through_a_float():
    assert uf.round(np.int64(2**60 + 1), -1) == 1152921504606846980


def test_float16_fma_does_not_round_twice():
    """The product 2049 is a tie, and float32 would lose the addend that breaks it."""
    x1, x2, x3 = np.float16(3), np.float16(683), np.array([2**-20, 0, -(2**-20)], np.float16)
    assert_same(uf.fma(x1, x2, x3), np.array([2050, 2048, 2048], np.float16))


def test_gelu_does_not_cancel_in_its_tail():
    x = np.float32(-7)
    assert_same(uf.gelu(x), np.float32(-8.958688e-12), ulp=4)
    assert_same(uf.gradients.gelu_grad(1, x), np.float32(-6.266323e-11), ulp=4)


def test_softplus_does_not_overflow_on_the_way():
    with np.errstate(all="raise"):
        result = uf.softplus(np.float32([200, -50]))
    assert_same(result, np.float32([200, 1.9287499e-22]), ulp=4)


def test_softplus_has_no_kink():
    assert uf.gradients.softplus_grad(1, 0) == 0.5


@pytest.mark.parametrize("char", "efd")
def test_logit_has_poles_at_both_ends(char):
    for x in np.array([0.0, -0.0, 1], char):
        assert flags_of(uf.logit, x) == flags_of(uf.gradients.logit_grad, 1, x) == {DIVIDE}


def test_far_tail_of_a_gradient_keeps_its_relative_accuracy():
    assert_same(uf.gradients.sigmoid_grad(1, 50), 1.9287498479639178e-22, ulp=4)
