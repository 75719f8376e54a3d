"""Outputs that are reduced as they are computed."""

import itertools
import math

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._autodiff.sums import grown_axes
from ufuncs._kernels import call_reduced

from ..support import layouts
from ..support.compare import assert_same, case, recorded_flags
from ..support.process import printed_by

SHAPES = [
    (),
    (1,),
    (70_001,),
    (3, 9001),
    (9001, 3),
    (20_000, 2),
    (3001, 11),
    (3001, 12),
    (700, 100),
    (150, 577),
    (40, 2049),
    (5000, 2, 3),
    (13, 21, 130),
    (3, 1, 2, 50, 5),
]
NUMPYS = {uf.add: np.sum, uf.maximum: np.max, uf.minimum: np.min}
product = uf.fuse(lambda x, y: x * y)


def reduced(ufunc, operands, shape, reducer=uf.add):
    if ufunc is product:
        method = getattr(product, NUMPYS[reducer].__name__)
        whole = np.broadcast_shapes(*map(np.shape, operands))
        return method(*operands, axis=grown_axes(whole, shape)).reshape(shape)
    (result,) = call_reduced(ufunc, operands, (shape,), reducer)
    return result


def expected(terms, shape, reducer=uf.add):
    axes = tuple(k for k, n in enumerate(shape) if n == 1)
    if reducer is uf.add and terms.dtype.kind == "f":
        terms = terms.astype(float)
    return np.asarray(NUMPYS[reducer](terms, axes, keepdims=True))


def smaller_shapes(shape):
    return sorted(set(itertools.product(*[(1, n) for n in shape])))


def whole_numbers(shape, char, seed=0):
    """Their sums are exact in any order."""
    return np.asarray(np.random.default_rng(seed).integers(-40, 40, shape)).astype(char)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("char", "?bHiLqefd")
def test_any_axes(shape, char):
    x, y = whole_numbers(shape, char), whole_numbers(shape[-1:], char, 1)
    for own, reducer in itertools.product(smaller_shapes(shape), NUMPYS):
        with case(own, reducer):
            got, want = reduced(uf.multiply, (x, y), own, reducer), expected(x * y, own, reducer)
            np.testing.assert_array_equal(got, want, strict=True)


@pytest.mark.parametrize("shape", SHAPES[3:], ids=str)
@pytest.mark.parametrize("char", "ed")
def test_any_layout(shape, char):
    views = (layouts.strided, layouts.backwards, layouts.padded_rows, layouts.fortran)
    x = whole_numbers(shape, char)
    for own, view in itertools.product(smaller_shapes(shape), (*views, layouts.rolled_axes)):
        for y in (view(x), whole_numbers(own, char, 1)):
            with case(own, view, y.shape):
                got = reduced(uf.multiply, (view(x), y), own)
                np.testing.assert_array_equal(got, expected(x * y, own), strict=True)


@pytest.mark.parametrize("shape", [(900, 1100), (60_000, 3), (2, 70_000), (70, 40, 90)], ids=str)
@pytest.mark.parametrize("char", "efd")
def test_each_output_has_its_own_axes(shape, char):
    shapes = [None, *smaller_shapes(shape)]
    many = uf.fuse(lambda x, y: tuple(x + y + k for k in range(len(shapes))))
    x, y = whole_numbers((*shape[:-1], 1), char), whole_numbers(shape[-1], char, 1)
    results = many._fusion.variants.reduced((x, y), tuple(shapes))
    for k, (own, got) in enumerate(zip(shapes, results, strict=True)):
        with case(own):
            want = x + y + k if own is None else expected(x + y + k, own)
            np.testing.assert_array_equal(got, want, strict=True)


def test_what_is_declined():
    for whole, own in [((0, 3), (3,)), ((2,) * 9, ()), ((2, 3), (2,)), ((3,), (1, 3))]:
        assert call_reduced(uf.negative, (np.ones(whole),), (own,), uf.add) is None


@pytest.mark.once
def test_a_sum_needs_no_import_of_the_gradients():
    source = """
import numpy as np, ufuncs as uf
square, x = uf.fuse(lambda x: x * x), np.full(9, 11, "i1")
print(square.sum(x), *square._fusion.variants.reduced((x,), ((),)))
"""
    assert printed_by(source) == "1089 1089"


def test_float16_terms_are_rounded_and_integer_sums_wrap():
    x = np.full(5000, 0.1, "e")
    assert reduced(uf.multiply, (x, x), ()) == 5000 * float(x[0] * x[0])
    assert reduced(uf.multiply, (np.full(5, 2**62), 1), ()) == 2**62
    assert_same(reduced(uf.negative, (np.zeros(9),), ()), np.array(0.0))


@pytest.mark.parametrize(
    ("shape", "own"),
    [((1 << 23,), ()), ((1 << 21, 3), (3,)), ((9000, 600), (600,)), ((4000, 5, 200), (5, 1))],
    ids=str,
)
def test_sums_do_not_drift(shape, own):
    got = reduced(uf.negative, (np.broadcast_to(np.full(shape[-1], -0.1), shape),), own)
    assert_same(got, np.full(own, 0.1 * (math.prod(shape) // math.prod(own))), ulp=3)


@pytest.mark.parametrize("shape", [(300_000,), (3000, 100), (20, 70, 300)], ids=str)
@pytest.mark.parametrize("char", "fd")
@pytest.mark.parametrize("ufunc", [uf.multiply, product])
def test_no_bit_depends_on_the_threads(shape, char, ufunc):
    x = np.random.default_rng(0).normal(size=shape).astype(char)
    before = uf.get_num_threads()
    try:
        for own in smaller_shapes(shape):
            results = []
            for threads in (1, 2, 5):
                uf.set_num_threads(threads)
                results.append(reduced(ufunc, (x, x), own).tobytes())
            assert len(set(results)) == 1
    finally:
        uf.set_num_threads(before)


@pytest.mark.parametrize("shape", [(8, 3), (4000, 600)], ids=str)
@pytest.mark.parametrize("ufunc", [uf.multiply, product])
def test_special_values_and_flags(shape, ufunc):
    def outcome(first, last, factor, reducer=uf.add):
        x = np.ones(shape)
        x[0, 1], x[-1, 1] = first, last
        with recorded_flags() as flags:
            result = reduced(ufunc, (x, factor), shape[1:], reducer)
        assert np.isfinite(result[::2]).all()
        return str(result[1]), set(flags)

    assert outcome(np.inf, 1, 1.0) == ("inf", set())
    assert outcome(np.nan, np.inf, 1.0) == ("nan", set())
    assert outcome(np.inf, -np.inf, 1.0) == ("nan", {"invalid value"})
    assert outcome(1e308, 1e308, 1.0) == ("inf", {"overflow"})
    assert outcome(1, 1e308, 9.0, uf.maximum) == ("inf", {"overflow"})
    for reducer, pair in itertools.product((uf.maximum, uf.minimum), [(np.nan, 1), (1, np.nan)]):
        assert outcome(*pair, 1.0, reducer) == ("nan", set())


LENGTHS = [1, 2, 17, 64, 65, 2048, 2049, 4099, 70_001, 600_011]


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("char", "fd")
def test_no_bit_of_a_fused_sum_depends_on_the_way_it_takes(length, char):
    """Strided operands are staged, and an underflow has the terms computed a second time."""
    both = uf.fuse(lambda x, y: (x * y, np.tanh(x) * y))
    x, y = np.random.default_rng(0).normal(size=(2, length)).astype(char)
    x[::1000] = 0
    want = both.sum(x, y)
    for got, terms in zip(want, both(x, y), strict=True):
        assert abs(got - math.fsum(terms)) <= np.finfo(char).eps * math.fsum(abs(terms))
    assert both.sum(layouts.strided(x), y) == want
    x[::1000] = np.finfo(char).smallest_subnormal
    with recorded_flags(under="call") as flags:
        got = both.sum(x, y)
    assert set(flags) == {"underflow"}
    assert length == 1 or got == want


@pytest.mark.parametrize("length", LENGTHS[1:])
def test_flags_of_a_whole_fused_reduction(length):
    def outcome(method, place, pair, factor=1.0):
        x = np.ones(length)
        x[place], x[place - 1] = pair
        with recorded_flags() as flags:
            result = method(x, factor)
        return str(result), set(flags)

    for place in (0, 1, length // 2, length - 1):
        assert outcome(product.sum, place, (np.inf, 1)) == ("inf", set())
        assert outcome(product.sum, place, (np.inf, -np.inf)) == ("nan", {"invalid value"})
        assert outcome(product.sum, place, (1e308, 1e308)) == ("inf", {"overflow"})
        assert outcome(product.max, place, (1e308, 1), 9.0) == ("inf", {"overflow"})
        assert outcome(product.min, place, (np.nan, 1)) == ("nan", set())


@pytest.mark.parametrize("length", LENGTHS)
@pytest.mark.parametrize("char", "?bHiqefd")
def test_whole_fused_reductions_take_each_term_once(length, char):
    x, y = whole_numbers(length, char), whole_numbers(length, char, 1)
    pair = uf.fuse(lambda x, y: (x * y, x * y + x))
    stored, total = pair._fusion.variants.reduced((x, y), (None, ()))
    np.testing.assert_array_equal(stored, x * y, strict=True)
    np.testing.assert_array_equal(total, expected(x * y + x, (1,))[0], strict=True)
    assert_same(product.max(x, y), np.max(x * y))
    assert_same(product.min(x, y), np.min(x * y))


def test_fused_sums_do_not_drift():
    assert_same(product.sum(np.broadcast_to(0.1, 1 << 23), 1.0), np.float64(0.1 * 2**23), ulp=3)
    assert_same(product.sum(np.full(1 << 22, 0.1), 1.0), np.float64(0.1 * 2**22), ulp=3)
    assert_same(product.sum(np.zeros(9), -1.0), np.float64(0.0))


@pytest.mark.parametrize("shape", [*SHAPES[3:], (200, 4099), (130, 40_000), (9, 300, 5)], ids=str)
def test_float32_sums_are_rounded_once(shape):
    x = whole_numbers(shape, "f") * np.float32(2**18 + 1)
    for own, view in itertools.product(smaller_shapes(shape), (np.asarray, layouts.fortran)):
        with case(own, view):
            got = reduced(product, (view(x), 1), own)
            np.testing.assert_array_equal(got, expected(x, own).astype("f"), strict=True)


@pytest.mark.parametrize("rows", [5, 500, 50_000])
def test_a_sum_that_float32_does_not_hold(rows):
    x = np.ones((rows, 3), "f")
    x[-2] = 3e38
    with recorded_flags() as flags:
        got = product.sum(x, 1, axis=1)
    assert (got[-3:].tolist(), flags) == ([3, np.inf, 3], {"overflow"})
