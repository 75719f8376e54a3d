"""Approximations ignore the caller's rounding mode, and exact operators follow it."""

import numpy as np
import pytest

import ufuncs as uf

from .support import rows
from .support.compare import assert_nowhere, assert_same, ulp_distance
from .support.operands import everyday, mixed, whole_domain
from .support.rounding import DOWNWARD, TOWARD_ZERO, UPWARD, rounding
from .support.table import BINARY_TWINS, EVERY, bound, each, loop_for, named, ufunc_of

MODES = (DOWNWARD, UPWARD, TOWARD_ZERO)
pytestmark = pytest.mark.per_tier
floats = pytest.mark.parametrize("char", "efd")


def in_each_mode(function, *operands):
    for mode in MODES:
        with rounding(mode):
            result = function(*operands)
        yield result


def assert_hardly_moved(function, operands, ulp):
    want = function(*operands)
    for got in in_each_mode(function, *operands):
        assert_nowhere(ulp_distance(got, want) > ulp, operands, got=got, want=want)


@each(op for op in EVERY if any(op.ulp))
@floats
def test_inexact_operators(op, char):
    loop = loop_for(op, char)
    for operands in (whole_domain(op, loop, 3000), everyday(op, loop, 500)):
        assert_hardly_moved(ufunc_of(op), operands, bound(op, char) + 1)


@each(op for op in BINARY_TWINS if any(op.ulp))
@floats
def test_methods_and_scalars(op, char):
    ufunc, (x1, x2) = ufunc_of(op), mixed(op, loop_for(op, char), 300)

    def at(x1, x2):
        ufunc.at(x1 := x1.copy(), np.arange(x1.size), x2)
        return x1

    def accumulated(x1, x2):
        return ufunc.accumulate(np.stack([x1, x2], 1), 1)[:, 1]

    for function in (at, accumulated, lambda _, x: ufunc(1.75, x), lambda x, _: ufunc(x, 1.75)):
        assert_hardly_moved(function, [x1, x2], char == "e")


@pytest.mark.parametrize("name", rows.GUFUNCS)
@floats
def test_row_gufuncs(name, char):
    rng = np.random.default_rng(0)
    for shape, spread in [((40, 7), 3), ((3, 5000), 30), ((9, 100), 3000)]:
        operands = rows.operands_for(name, (rng.normal(size=shape) * spread).astype(char))
        want = rows.GUFUNCS[name](*operands)
        for got in in_each_mode(rows.GUFUNCS[name], *operands):
            assert_same(got, want, ulp=1)


@floats
def test_far_tails_on_all_threads(char):
    for got in in_each_mode(uf.sigmoid, np.full(300_000, -3927, char)):
        assert not got.any()


@each(named("add", "multiply", "divide", "sqrt", "remainder", "fmod", "floor_divide"))
@floats
def test_exact_operators_follow_the_mode_after_an_approximation(op, char):
    operands = everyday(op, loop_for(op, char), 500)
    approximated = np.ones(99, char)
    for mode in MODES:
        with rounding(mode):
            want = op.numpy_twin(*operands)
            uf.exp(approximated), uf.power.reduce(approximated), uf.softmax(approximated)
            got = ufunc_of(op)(*operands)
        assert_same(got, want, operands)


@pytest.mark.parametrize("char", "fd")
def test_each_step_of_a_fused_formula_treats_the_mode_as_its_operator_does(char):
    def formula(x):
        return uf.sigmoid(x) * x + uf.sin(x)

    x, fused = np.linspace(-200, 20, 999).astype(char), uf.fuse(formula)
    for got, want in zip(in_each_mode(fused, x), in_each_mode(formula, x), strict=True):
        assert_same(got, want, [x])


@pytest.mark.parametrize("char", "fd")
@pytest.mark.parametrize("shape", [(3,), (3000,), (20, 50)], ids=str)
def test_a_tree_of_approximations_ignores_the_mode(shape, char):
    x = np.random.default_rng(0).uniform(-9, 9, shape).astype(char)
    for got in in_each_mode(uf.logaddexp.reduce, x):
        assert_same(got, uf.logaddexp.reduce(x))
