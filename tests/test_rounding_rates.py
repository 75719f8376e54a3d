"""Results that people compare with ==: how many are correctly rounded, and which always are."""

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import assert_same
from .support.exact import cached
from .support.table import FORWARD, each, named, ufunc_of

pytestmark = pytest.mark.per_tier

COUNT = 4000
PROMISED = dict.fromkeys(["log", "log2", "log10"], 0.995)
PROMISED |= dict.fromkeys(["exp", "exp2", "sin", "cos", "arctan"], 0.97)

LANDMARKS = [
    ("exp", "d", [1, -2]),
    ("log", "d", [np.e, 2, np.exp(-2), *(f"1e{k}" for k in range(-323, 309))]),
    ("arctan", "d", [1]),
    ("tanh", "f", [1]),
]


def everyday_arguments(op):
    rng = np.random.default_rng(0)
    yield "its range", rng.uniform(*op.ranges[0], COUNT)
    yield "fractions", rng.random(COUNT)
    yield "around 1", rng.uniform(0.5, 2, COUNT)
    yield "any size", 10 ** rng.uniform(-6, 2.8, COUNT)
    yield "whole numbers", np.arange(2.0, 700)


@each(op for op in FORWARD if op.rounded)
def test_share_of_correctly_rounded_results(op):
    for kind, x in everyday_arguments(op):
        want, _ = cached(op, [x], x.dtype)
        assert np.mean(ufunc_of(op)(x) == want) >= op.rounded, kind


def test_no_record_promises_less_than_the_manual():
    assert all(op.rounded >= PROMISED[op.name] for op in named(*PROMISED))


@pytest.mark.parametrize(("name", "char", "arguments"), LANDMARKS, ids=[n for n, *_ in LANDMARKS])
def test_landmarks_are_correctly_rounded(name, char, arguments):
    [op], x = named(name), np.array([float(argument) for argument in arguments], char)
    assert_same(ufunc_of(op)(x), cached(op, [x], x.dtype)[0], [x])


def test_exp_and_log_meet_at_e():
    assert (uf.exp(1.0), uf.log(np.e), uf.log(uf.exp(-2.0))) == (np.e, 1, -2)


@pytest.mark.parametrize("char", "efd")
@pytest.mark.parametrize(("function", "first_peak"), [(uf.cos, 0), (uf.sin, 0.5)])
def test_peaks_are_reached(function, first_peak, char):
    """Everywhere that the exact value is within a quarter of an ULP of one."""
    half_turns = np.arange(-300, 300)[:, None]
    peaks = (half_turns + first_peak) * np.pi
    reach = float(np.finfo(char).epsneg / 2) ** 0.5
    x = (peaks + reach * np.append(np.linspace(-1, 1, 201), np.geomspace(1e-9, 1, 99))).astype(char)
    near = np.abs(x - peaks) <= reach
    want = np.broadcast_to(1 - half_turns % 2 * 2, x.shape).astype(char)
    assert_same(function(x[near]), want[near], [x[near]])
