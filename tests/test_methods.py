"""reduce, accumulate, reduceat, outer and at."""

import functools
import itertools
import math

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._operators.dtypes import ALL

from .support.compare import assert_like_numpy, assert_same, case
from .support.layouts import backwards, contiguous, flat_call, fortran, strided
from .support.operands import everyday, mixed, specials
from .support.table import (
    BINARY_TWINS,
    EVERY,
    FORWARD,
    TWINS,
    distinct_loops,
    each,
    loop_for,
    model_of,
    named,
    ufunc_of,
)

pytestmark = pytest.mark.everywhere

EXACT = [op for op in BINARY_TWINS if not any(op.ulp)]
INEXACT = [op for op in FORWARD if len(op.operands) == 2 and any(op.ulp)]


def small(shape, char):
    """Whole numbers, whose sums are exact in any order."""
    return np.random.default_rng(0).integers(1, 4, shape).astype(char)


def check(op, method, *arguments, **keywords):
    with case(method, arguments, keywords):
        assert_like_numpy(op, ufunc_of(op), lambda f: getattr(f, method)(*arguments, **keywords))


@each(EXACT)
def test_reduce_and_accumulate_in_every_dtype(op):
    # A complex quotient is inexact, so it has the next test.
    chars = ALL + ("gGO" if op.name == "divide" else "gDGO")
    for char, method in itertools.product(chars, ["reduce", "accumulate"]):
        check(op, method, small(5, char))
        check(op, method, small(0, char))
        check(op, method, small((4, 70), char), axis=0)
        check(op, method, small((4, 70), char), axis=1)
        check(op, method, small(9, char), dtype=np.float32)


@pytest.mark.parametrize("char", "FD")
@pytest.mark.parametrize("axis", [0, 1])
def test_complex_quotients_fold_as_repeated_calls_do(char, axis):
    x = small((4, 70), char) * (0.5 + 0.25j)
    want = np.stack(list(itertools.accumulate(np.moveaxis(x, axis, 0), uf.divide)), axis)
    assert_same(uf.divide.accumulate(x, axis), want)
    assert_same(uf.divide.reduce(x, axis), want.take(-1, axis))


@each(EXACT)
def test_reduce_keywords(op):
    for char, layout in itertools.product("?bd", [contiguous, fortran, strided, backwards]):
        x = layout(small((3, 4, 5), char))
        for axis in [None, (), 0, 1, -1, (0, 2), 3]:
            check(op, "reduce", x, axis=axis, keepdims=True)
        check(op, "reduce", x, axis=2, initial=1)
        check(op, "reduce", x, axis=2, initial=None)
        check(op, "reduce", x, axis=2, where=small(5, "l") > 1)
        check(op, "reduce", x, axis=1, where=small((4, 5), "l") > 1, initial=1)
        check(op, "reduce", x[:, :0], axis=1, initial=1)
        check(op, "reduce", x[0, 0, 0])
        assert_like_numpy(op, ufunc_of(op), lambda f, x=x: f.reduce(x, out=np.zeros((4, 5))))


@each(EXACT)
def test_reduceat(op):
    for char in "?bIefd":
        check(op, "reduceat", small(80, char), [0, 4, 4, 2, 70])
        check(op, "reduceat", small((5, 40), char), [3, 0, 2], axis=0)
    check(op, "reduceat", small(5, "l"), [0, 5])


@each([op for op in EXACT if op.name not in ("maximum", "minimum", "fmax", "fmin")])
def test_folds_keep_numpys_order(op):
    """The operators that order signed zeros depart from NumPy, and are tested below."""
    for loop in distinct_loops(op):
        for x in [everyday(op, loop, 100)[1], mixed(op, loop, 100)[1]]:
            check(op, "accumulate", x)
            if op.name != "add" or x.dtype.kind != "f":
                check(op, "reduce", x)


@pytest.mark.parametrize("char", "efd")
def test_float_product_keeps_numpys_order(char):
    x = np.random.default_rng(0).normal(1, 0.002, 200_000).astype(char)
    assert_same(uf.multiply.reduce(x), np.multiply.reduce(x))
    assert_same(uf.add.accumulate(x), np.add.accumulate(x))


@each(INEXACT)
@pytest.mark.parametrize("char", "fd")
def test_folds_of_inexact_operators_repeat_the_call(op, char):
    ufunc = ufunc_of(op)
    x = np.random.default_rng(0).uniform(0.9, 1.1, (40, 3)).astype(char)
    want = np.array(list(itertools.accumulate(x, ufunc)))
    assert_same(ufunc.accumulate(x), want)
    assert_same(ufunc.accumulate(x[:, 0]), want[:, 0])
    if not op.name.startswith("logaddexp"):  # a sum, which goes pairwise
        assert_same(ufunc.reduce(x), want[-1])
        assert_same(ufunc.reduce(x[:, 0]), want[-1, 0])
        assert_same(ufunc.reduceat(x, [0, 20])[0], want[19])


@each([op for op in EXACT if op.name in ("maximum", "minimum", "fmax", "fmin")])
def test_extreme_is_found_at_every_position(op):
    ufunc = ufunc_of(op)
    for loop in distinct_loops(op):
        values = specials(loop[0])
        pairs = [(values[0], values[-1]), (values[1], values[0])]
        if loop[0] in "efd":
            pairs += [np.array(pair, loop[0]) for pair in [(0.0, -0.0), (np.inf, -np.inf)]]
        for a, b in pairs:
            for crowd, lone in [(a, b), (b, a)]:
                x = np.where(np.eye(150, dtype=bool), lone, crowd)
                want = np.full(150, model_of(op)(crowd, lone))
                with case(loop, crowd, lone):
                    assert_same(ufunc.reduce(x, axis=1), want)
                    assert_same(ufunc.reduce(x, axis=0), want)
                    assert_same(ufunc.accumulate(x[70])[-1], want[0])


@each(named("logical_and", "logical_or", "logical_xor", "bitwise_and", "bitwise_or"))
@pytest.mark.parametrize("count", [300, 3_000_001])
def test_one_element_decides_a_logical_reduction(op, count):
    for crowd, position in itertools.product([False, True], [0, 1, count // 2, count - 1]):
        x = np.full(count, crowd)
        x[position] = not crowd
        assert ufunc_of(op).reduce(x) == op.numpy_twin.reduce(x)


@pytest.mark.parametrize("char", "efd")
def test_sum_of_special_values(char):
    (add,) = named("add")
    for values in [[-0.0], [np.inf, 1], [np.inf, -np.inf], [np.nan, 1], [np.finfo(char).max]]:
        for count in [1, 2, 7, 100]:
            check(add, "reduce", np.array(values * count, char))
            check(add, "reduce", np.array(values * count, char), initial=-0.0)


@pytest.mark.parametrize("char", "efd")
@pytest.mark.parametrize("count", [100, 5000, 70_000])
@pytest.mark.parametrize("constant", [False, True])
def test_sum_is_as_accurate_as_numpys(char, count, constant):
    """In a constant row the rounding errors all lean the same way."""
    values = np.random.default_rng(0).uniform(0, 0.2, (60, 1 if constant else count)).astype(char)
    rows = np.broadcast_to(values, (60, count)).copy()
    exact = rows.sum(axis=1, dtype=np.longdouble)

    def error(add):
        return np.abs(add.reduce(rows, axis=1) - exact) / np.spacing(exact.astype(char))

    # Which order of summation is luckier varies from row to row, by a fraction of an ULP.
    assert error(uf.add).mean() <= max(error(np.add).mean(), 0.5) + 0.1
    assert error(uf.add).max() <= math.ceil(error(np.add).max()) + 1


@each([op for op in EVERY if len(op.operands) == 2])
def test_outer(op):
    x, y = everyday(op, loop_for(op, "f"), (3, 11))
    assert_same(ufunc_of(op).outer(x, y[0]), flat_call(ufunc_of(op), x[..., None], y[0]))


@each([op for op in EVERY if len(op.operands) <= 2 and not op.predicate])
def test_at_applies_once_for_each_index(op):
    ufunc, indices = ufunc_of(op), [0, 3, 3, -1, 0, 3, 5]
    for loop in set(distinct_loops(op)) - set(op.mixed_loops):
        target, *others = everyday(op, loop, len(indices))
        want = target.copy()
        for index, *values in zip(indices, *others, strict=True):
            want[index] = ufunc(want[index], *values)
        for layout in [contiguous, strided]:
            got = layout(target)
            ufunc.at(got, indices, *others)
            assert_same(got, want)


@each([op for op in TWINS if not any(op.ulp) and op.name != "reciprocal"])
@pytest.mark.parametrize(
    "index", [[1, 1, 2], ([0, 0], [1, 1]), np.s_[1:], np.arange(4) > 1, [], [4]], ids=str
)
def test_at_with_any_index(op, index):
    """Twice an integer reciprocal would meet 0, where the package departs from NumPy."""

    def at(ufunc, shape, char):
        target = small(shape, char)
        ufunc.at(target, index, *[2] * (ufunc.nin - 1))
        return target

    for shape, char in itertools.product([4, (4, 3)], "bd"):
        with case(shape, char):
            assert_like_numpy(op, ufunc_of(op), functools.partial(at, shape=shape, char=char))


def test_methods_take_strings():
    assert uf.equal.outer(["a", "b"], ["b"]).tolist() == [[False], [True]]
    assert uf.multiply.outer([2], np.array(["a"], "T")).tolist() == [["aa"]]
    words = np.array(["a", "b"], "T")
    assert uf.add.accumulate(words).tolist() == ["a", "ab"]
    letters = np.array(["a", "b"], "U2")
    uf.add.at(letters, [0], "c")
    assert letters.tolist() == ["ac", "b"]
