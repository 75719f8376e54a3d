"""The gradients of broadcast operands: their accuracy and their memory."""

import itertools
import math
import tracemalloc

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from ..libraries.cases import bump, differentiable, normal
from ..support.compare import assert_same, case, flags_of

pytestmark = pytest.mark.once

product = uf.fuse(lambda x, w: x * w)


@pytest.mark.parametrize("op", [uf.multiply, product])
@pytest.mark.parametrize("count", [1000, 1_000_000])
def test_terms_are_not_rounded_to_float16(op, count):
    x = np.full(count, 1e-4, np.float16)
    want = np.float16(count * float(x[0]) ** 2)
    assert want > 0
    for g in (x, x[0], float(x[0])):
        assert_same(gradients.vjp(op, g, x, np.ones((), np.float16))[1], np.asarray(want))


def test_a_sum_is_in_float64():
    g = np.float32([2**24, 1, 1])
    assert gradients.vjp(uf.add, g, np.ones(3), np.array(1.0))[1] == 2**24 + 2
    assert gradients.vjp(uf.subtract, g, g, np.float32(1))[1] == -(2**24) - 2
    assert gradients.unbroadcast(g, ()) == 2**24 + 2
    assert (
        gradients.vjp(uf.multiply, np.array([2**24 + 1.0, -(2**24)]), np.ones(2, "f"), 1.0)[1] == 1
    )


@pytest.mark.parametrize("char", "efd")
@pytest.mark.parametrize("rows", [7, 40_000])
def test_only_the_values_of_g_count(char, rows):
    g = np.random.default_rng(0).integers(-9, 9, (rows, 4))
    for op, (first, *others) in differentiable((rows, 4), char)[:: 1 if rows == 7 else 5]:
        operands = [first, *(x[0] for x in others)]
        want = gradients.vjp(op, g.astype(char), *operands)
        for dtype in ("e", "f", "d", ">f8", "i1", "i8"):
            with case(op, dtype):
                for got, wanted in zip(
                    gradients.vjp(op, g.astype(dtype), *operands), want, strict=True
                ):
                    np.testing.assert_array_equal(got, wanted, strict=True)


SHAPES = [
    ((600, 700), (700,)),
    ((600, 700), (600, 1)),
    ((3, 200_000), (200_000,)),
    ((200_000, 3), (200_000, 1)),
    ((5, 300, 400), (5, 1, 400)),
    ((700, 1), (600,)),
    ((400_000,), ()),
]


@pytest.mark.parametrize("op", [uf.multiply, product])
@pytest.mark.parametrize("shapes", SHAPES, ids=str)
@pytest.mark.parametrize("order", "CF")
def test_slabs_cover_every_element_once(op, shapes, order):
    rng, whole = np.random.default_rng(0), np.broadcast_shapes(*shapes)
    g, x, w = (np.array(rng.integers(-3, 4, shape), "f", order=order) for shape in (whole, *shapes))
    for got, own, terms in zip(gradients.vjp(op, g, x, w), shapes, (g * w, g * x), strict=True):
        slots = np.broadcast_to(np.arange(math.prod(own)).reshape(own), whole)
        want = np.bincount(slots.ravel(), terms.ravel()).reshape(own).astype("f")
        np.testing.assert_array_equal(got, want, strict=True)


@pytest.mark.parametrize("op", [uf.multiply, uf.add, uf.arctan2, uf.copysign])
@pytest.mark.parametrize("shape", [(5, 7), (150, 1100)], ids=str)
def test_the_direct_path_gives_what_the_general_one_does(op, shape):
    rng = np.random.default_rng(0)
    x, y, g = rng.normal(size=(3, *shape))
    late = np.ones(shape)
    late[-1, -1] = 0.1
    upstreams = [
        0.3,
        g,
        late,
        g.round(),
        g[0],
        g.astype("f"),
        g.astype("e"),
        g.astype("i1"),
        np.float32(3),
    ]
    others = [0.3, np.float32(0.3), y, y[0], y[:, :1].astype("f"), y[0].astype("e"), y.astype("i2")]
    for k, (char, upstream, other) in enumerate(itertools.product("efd", upstreams, others)):
        if x.size > 100 and k % 4:
            continue
        with case(k), np.errstate(all="ignore"):
            got = gradients.vjp(op, upstream, x.astype(char), other)
            want = gradients.vjp(op, upstream, x.astype(char), other, wrt=[0, 1])
            for a, b in zip(got, want, strict=True):
                assert type(a) is type(b)
                np.testing.assert_array_equal(a, b, strict=True)


def test_a_gradient_that_its_operand_cannot_hold_overflows():
    rows = np.full((2, 70_000), 3e38, "f")
    assert flags_of(gradients.vjp, uf.add, rows, rows, rows[0]) == {"overflow"}
    x = np.ones(3, "f")
    for op in (uf.multiply, uf.maximum):
        for other in (x / 2, x[0] / 2):
            assert flags_of(gradients.vjp, op, np.full(3, 1e300), x, other) == {"overflow"}


@pytest.mark.parametrize(("shape", "axis"), [((3, 40), -1), ((700, 130), -1), ((130, 700), 0)])
def test_float32_rows_with_float64_weights(shape, axis):
    g, x = normal(shape).astype("f"), normal(shape)[::-1].astype("f")
    weight, bias = np.linspace(1, 2, shape[axis]), np.ones(shape[axis], "f")
    axes = [axis, 0, 0, (), axis]
    got = gradients.vjp(uf.layer_norm, g, x, weight, bias, 1e-5, axes=axes)
    wide = (a.astype(float) for a in (g, x, weight, bias))
    want = gradients.vjp(uf.layer_norm, *wide, 1e-5, axes=axes)
    assert_same(got[0], want[0].astype("f"))
    np.testing.assert_allclose(got[1], want[1], atol=1e-12, rtol=0, strict=True)
    assert_same(got[2], want[2].astype("f"), ulp=1)


def peak_of(function, *arguments, **keywords):
    tracemalloc.start()
    try:
        function(*arguments, **keywords)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.unsanitized
@pytest.mark.parametrize("char", "ef")
def test_no_operator_needs_an_array_of_the_results_size(char):
    shape = (2048, 4096)
    for op, (first, *others) in differentiable(shape[1], char):
        wrt = tuple(range(1, op.nin))
        big = np.broadcast_to(first, shape)
        for g in (np.broadcast_to(normal(shape[1]), shape), 1.0) if wrt else ():
            with case(op):
                assert peak_of(gradients.vjp, op, g, big, *others, wrt=wrt) < big.nbytes / 4


@pytest.mark.unsanitized
def test_nor_does_a_selection_a_masked_array_or_a_gufunc():
    big, row = np.ones((2048, 2048), "f"), np.ones(2048, "f")
    selected, masked = big > 0, np.ma.array(big, mask=np.eye(2048, dtype=bool))
    swapped = big.astype(">f4")
    calls = [
        lambda: gradients.vjp(uf.multiply, swapped, swapped, row, wrt=(1,)),
        lambda: gradients.vjp(bump, big, big, row, wrt=(1,), where=selected),
        lambda: gradients.vjp(uf.divide, big, masked, row, wrt=(1,)),
        lambda: gradients.vjp(gradients.tanh_grad, big, row, big, wrt=(0,)),
        lambda: gradients.vjp(uf.rms_norm, big, row, big, 1.0, wrt=(0,)),
        lambda: gradients.vjp(uf.layer_norm, big, big, np.ones(2048), row, 1.0, wrt=(1, 2)),
        lambda: gradients.vjp(gradients.softmax_grad, big, row, big, wrt=(0,)),
    ]
    for k, call in enumerate(calls):
        with case(k):
            assert peak_of(call) < big.nbytes / 3
