"""Sums of float16 and float32 do not drift with length, however they are asked for."""

import contextlib
import itertools

import numpy as np
import pytest

import ufuncs as uf

from ..support import layouts
from ..support.compare import case, flags_of

LAYOUTS = [
    layouts.contiguous,
    layouts.fortran,
    layouts.strided,
    layouts.backwards,
    layouts.padded_rows,
    layouts.byte_swapped,
    layouts.unaligned,
    layouts.packed_field,
]
# Added one after another, so many terms are off by hundreds of ULP.
LENGTH = 30_011
TERM = 0.1


@pytest.fixture(params=["ours", "accelerated"])
def total(request):
    with uf.accelerate() if request.param == "accelerated" else contextlib.nullcontext():
        yield np.sum if request.param == "accelerated" else uf.add.reduce


def assert_steady(got, char, terms, result=None):
    """`got` is the sum of so many equal terms, within the error of a balanced tree."""
    exact = np.float64(np.array(TERM, char)) * terms
    assert got.dtype == (result or char)
    ulp = 1 if got.dtype == "e" else 4
    assert np.all(np.abs(got - exact) <= ulp * np.spacing(np.asarray(exact, got.dtype)))


@pytest.mark.parametrize("char", "ef")
@pytest.mark.parametrize("layout", LAYOUTS)
def test_along_any_axis(total, char, layout):
    for shape, axis in [
        ((LENGTH, 2), 0),
        ((LENGTH, 37), 0),
        ((3, LENGTH), 1),
        ((2, LENGTH, 3), 1),
        ((LENGTH, 2, 3), (0, 2)),
        ((173, 2, 173), (0, 2)),
        ((LENGTH, 3), None),
    ]:
        with case(shape, axis):
            x = layout(np.full(shape, TERM, char))
            got = total(x, axis=axis)
            assert_steady(got, char, x.size // got.size)


@pytest.mark.parametrize("char", "ef")
def test_with_any_keyword(total, char):
    x = np.full((LENGTH, 3), TERM, char)
    chosen = np.arange(LENGTH)[:, None] % 3 > 0
    assert_steady(total(x, 0, keepdims=True), char, LENGTH)
    assert_steady(total(x, 0, initial=x[0, 0]), char, LENGTH + 1)
    assert_steady(total(x, 0, where=chosen), char, np.count_nonzero(chosen))
    assert_steady(total(x, 0, where=[True]), char, LENGTH)
    assert_steady(total(x.astype(float), 0, char), char, LENGTH)
    assert_steady(total(x, np.int8(0), np.dtype("f")), char, LENGTH, "f")
    for terms, stored, layout in itertools.product([x, x.astype(float)], "ef", LAYOUTS):
        with case(terms.dtype, stored, layout):
            out = layout(np.zeros(3, stored))
            assert total(terms, 0, out=out) is out
            assert_steady(out.astype(stored), char, LENGTH, stored)


def test_of_anything_like_an_array(total, tmp_path):
    x = np.full((LENGTH, 2), TERM, "f")
    mapped = np.memmap(tmp_path / "terms", "f", "w+", shape=x.shape)
    mapped[...] = x
    deep = x.reshape((LENGTH, *[1] * 9, 2))
    repeated = np.broadcast_to(x[0], x.shape)
    for terms in [list(x), memoryview(x), mapped, deep, repeated, x.view(np.recarray)]:
        with case(type(terms)):
            got = total(terms, 0)
            assert type(got) is type(np.maximum.reduce(terms, 0))
            assert_steady(np.asarray(got), "f", LENGTH)
    assert_steady(total(np.ma.array(x), 0), "f", LENGTH)


@pytest.mark.per_tier
def test_beyond_the_last_whole_float32(total):
    ones = np.broadcast_to(np.float32(1), (20_000_000, 2))
    assert total(ones, 0).tolist() == [20_000_000] * 2


def test_integers_summed_as_floats(total):
    x = np.full((LENGTH, 2), 1001)
    assert total(x, 0, np.float32) == pytest.approx([1001 * LENGTH] * 2, rel=2**-22)
    assert total(x == 1001, 0, np.float16).tolist() == [np.float16(LENGTH)] * 2


@pytest.mark.parametrize("where", [True, [True, True]], ids=["plain", "listed"])
def test_overflow_is_reported(total, where):
    assert flags_of(total, np.full((70, 2), 1000, "e"), 0, where=where) == {"overflow"}


def test_the_bits_do_not_depend_on_the_threads():
    x = np.random.default_rng(0).normal(size=(300, 70, 50)).astype("f")
    for axis in [0, 1, 2, (0, 1), (0, 2), None]:
        sums = set()
        for threads in (1, 2, 5):
            uf.set_num_threads(threads)
            sums.add(uf.add.reduce(x, axis).tobytes())
        assert len(sums) == 1
