"""Every way of cutting a reduction into tiles, and `at` in batches, against NumPy."""

import itertools

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._kernels import direct_path_is_on

from ..support import layouts
from ..support.compare import assert_same, case, flags_of

SHAPES = [(9001, 3), (700, 41), (70, 1100), (2, 40_000), (23, 30, 19)]
LAYOUTS = [
    layouts.contiguous,
    layouts.fortran,
    layouts.strided,
    layouts.backwards,
    layouts.padded_rows,
    layouts.byte_swapped,
    layouts.unaligned,
]
CASES = [
    ("add", "f"),
    ("add", "B"),
    ("subtract", "d"),
    ("maximum", "e"),
    ("bitwise_xor", "h"),
    ("logical_or", "?"),
    ("logical_and", "f"),
]


def whole_numbers(shape, char):
    """Their sums are exact in any order."""
    values = np.random.default_rng(0).integers(0, 100, shape)
    return values == 0 if char == "?" else values.astype(char)


def check(name, method, *arguments, **keywords):
    got, want = (
        getattr(getattr(library, name), method)(*arguments, **keywords) for library in (uf, np)
    )
    assert_same(got, want)


@pytest.mark.parametrize(("name", "char"), CASES)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_each_axis_of_each_layout(name, char, shape):
    values, chosen = whole_numbers(shape, char), whole_numbers(shape, "l") % 3 > 0
    for layout, axis in itertools.product(LAYOUTS, range(len(shape))):
        x, length = layout(values), shape[axis]
        with case(layout, axis):
            check(name, "reduce", x, axis)
            check(name, "reduce", x, axis, initial=1, where=chosen)
            check(name, "accumulate", x, axis)
            check(name, "reduceat", x, np.arange(0, length, 9), axis)
            check(name, "reduceat", x, [length - 1, 0, length // 2, length // 2], axis)


@pytest.mark.parametrize("method", ["reduce", "accumulate"])
def test_out_may_overlap_the_terms(method):
    got, want = whole_numbers((300, 300), "d"), whole_numbers((300, 300), "d")
    for library, x in [(uf, got), (np, want)]:
        getattr(library.add, method)(x, 1, out=x[7] if method == "reduce" else x.T)
    assert_same(got, want)


@pytest.mark.parametrize("char", "efd")
@pytest.mark.parametrize("slots", [1, 7, 9000])
@pytest.mark.parametrize("name", ["sin", "negative", "arctan2"])
def test_at_repeats_the_call_for_each_index(name, char, slots):
    ufunc, rng = getattr(uf, name), np.random.default_rng(0)
    indices = rng.integers(-slots, slots, 700)
    values = rng.uniform(1, 2, (ufunc.nin - 1, 700)).astype(char)
    got = rng.uniform(1, 2, slots).astype(char)
    want = got.copy()
    for k, index in enumerate(indices):
        want[index] = ufunc(want[index], *values[:, k])
    ufunc.at(got, indices, *values)
    assert_same(got, want)


def test_unary_at_refuses_a_stray_index_and_reports_errors():
    x = np.zeros(5)
    for index in (5, -6):
        with pytest.raises(IndexError, match="out of bounds"):
            uf.exp.at(x, [0, index])
    assert not x.any()
    assert flags_of(uf.log.at, x, [1]) == {"divide by zero"}
    assert flags_of(uf.sqrt.at, x, [1]) == {"invalid value"}


@pytest.mark.parametrize("width", [1, 3, 100])
@pytest.mark.parametrize("name", ["add", "fmod", "negative"])
def test_at_on_rows(name, width):
    indices = np.random.default_rng(0).integers(-30, 30, (20, 10))
    for char, shape in itertools.product("beld", [(20, 10, width), ()]):
        values = [np.asarray(whole_numbers(shape, char) + 1)] * (name != "negative")
        got, want = whole_numbers((30, width), char), whole_numbers((30, width), char)
        getattr(uf, name).at(got, indices, *values)
        getattr(np, name).at(want, indices, *values)
        assert_same(got, want)


@pytest.mark.parametrize("layout", [layouts.contiguous, layouts.backwards, layouts.byte_swapped])
@pytest.mark.parametrize(("name", "char"), [("minimum", "f"), ("fmod", "d"), ("remainder", "l")])
def test_a_total_at_rest_still_heeds_every_element(name, char, layout):
    for position in [17, 47, 48, 49, 1500, 3055, 3056, 5999]:
        x = np.full(6000, 50, char)
        x[0], x[position] = 9, 7
        with case(position):
            check(name, "accumulate", layout(x))
            check(name, "reduce", layout(x))


def test_a_total_at_rest_reports_only_what_happens():
    """The first total would overflow at 1e-300, but it has fallen to 1 by then."""
    x = np.r_[1e300, np.ones(3000), 1e300, 1e-300, np.ones(3000)]
    assert not flags_of(uf.floor_divide.accumulate, x)
    assert flags_of(uf.remainder.accumulate, np.r_[0, np.ones(3000, "l"), 0]) == {"divide by zero"}


@pytest.mark.skipif(not direct_path_is_on(), reason="only the direct path has both ways")
@pytest.mark.parametrize(("name", "char"), [*CASES, ("add", "d"), ("multiply", "f")])
def test_small_calls_need_no_plan_and_give_its_bits(name, char):
    """Swapped bytes always take a plan."""
    ufunc, rng = getattr(uf, name), np.random.default_rng(0)
    for shape in [(2,), (256,), *itertools.product([1, 2, 7, 9, 16, 17], repeat=2), (2, 3, 4)]:
        whole = whole_numbers(shape, char) if name != "multiply" else np.full(shape, -1, char)
        rough = rng.uniform(0.5, 1.5, shape).astype(char) if char in "efd" else whole
        axes = [*range(len(shape)), *([] if name == "subtract" else [None])]
        for order, axis, start in itertools.product("CF", axes, [{}, {"initial": 1}]):
            x = rough.copy(order)
            with case(shape, order, axis, start):
                check(name, "reduce", whole.copy(order), axis, **start)
                if axis is not None:
                    check(name, "accumulate", x, axis)
                swapped = x.astype(x.dtype.newbyteorder())
                assert_same(ufunc.reduce(x, axis, **start), ufunc.reduce(swapped, axis, **start))


def test_a_sum_does_not_drift_if_its_array_is_given_by_name():
    assert uf.add.reduce(array=np.ones((5000, 2), "e")).tolist() == [5000, 5000]
