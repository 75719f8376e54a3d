"""The direct path of the methods gives what NumPy's way through the loops does."""

import pickle

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import flags_of

SHAPES = [
    (1,),
    (300_001,),
    (1, 70),
    (2001, 3),
    (3, 2001),
    (257, 40),
    (5, 9001),
    (7, 33, 30),
    (90, 11, 5),
]
CASES = [
    ("add", "f"),
    ("add", "d"),
    ("add", "e"),
    ("maximum", "e"),
    ("add", "l"),
    ("add", "b"),
    ("add", "H"),
    ("add", "?"),
    ("multiply", "i"),
    ("multiply", "d"),
    ("subtract", "f"),
    ("maximum", "f"),
    ("minimum", "h"),
    ("bitwise_and", "B"),
    ("logical_or", "?"),
    ("logical_and", "?"),
    ("logical_xor", "?"),
]


def sample(shape, char):
    rng = np.random.default_rng(0)
    if char in "efd":
        return rng.uniform(0.999, 1.001, shape).astype(char)
    return rng.random(shape) < 0.02 if char == "?" else rng.integers(-100, 100, shape).astype(char)


def terms(name, shape, char):
    """The two ways group a float sum differently, so it gets terms that add up exactly."""
    if name == "add" and char in "efd":
        return np.random.default_rng(0).integers(-2, 3, shape).astype(char)
    return sample(shape, char)


def assert_identical(got, want):
    assert (type(got), got.dtype, got.shape) == (type(want), want.dtype, want.shape)
    assert (got.flags.fnc, got.tobytes()) == (want.flags.fnc, want.tobytes())


@pytest.mark.parametrize(("name", "char"), CASES)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_reduce_and_accumulate(name, char, shape):
    ufunc = getattr(uf, name)
    several = [] if name == "subtract" else [None, (0, 1)[: len(shape)], (-2, -1)[-len(shape) :]]
    whole = terms(name, shape, char)
    for x in [whole, whole.T, whole[..., : (shape[-1] + 1) * 2 // 3]]:
        for axis in [*range(len(shape)), -1, (0,), *several]:
            for keepdims in (False, True):
                want = np.ufunc.reduce(ufunc, x, axis, keepdims=keepdims)
                assert_identical(ufunc.reduce(x, axis=axis, keepdims=keepdims), want)
    whole = sample(shape, char)
    for x in [whole, whole.T, whole[..., : (shape[-1] + 1) * 2 // 3]]:
        for axis in range(len(shape)):
            assert_identical(ufunc.accumulate(x, axis), np.ufunc.accumulate(ufunc, x, axis))


@pytest.mark.parametrize("shape", SHAPES, ids=str)
@pytest.mark.parametrize("dtype", "hiLd")
def test_reduce_in_another_dtype(shape, dtype):
    x = sample(shape, "B")
    for axis in range(len(shape)):
        for name in ["add", "maximum"]:
            want = getattr(np, name).reduce(x, axis, np.dtype(dtype))
            assert_identical(getattr(uf, name).reduce(x, axis, np.dtype(dtype)), want)


@pytest.mark.parametrize(("name", "char"), CASES)
def test_reduceat(name, char):
    ufunc, x = getattr(uf, name), terms(name, 50_000, char)
    starts = np.random.default_rng(1).integers(0, x.size, 3000)
    for indices in (np.sort(starts), starts[:40], np.array([x.size - 1, 0, 0])):
        assert_identical(ufunc.reduceat(x, indices), np.ufunc.reduceat(ufunc, x, indices))


def test_at_in_a_large_array():
    indices = np.random.default_rng(1).integers(-300_000, 300_000, 1000)
    for chosen in [indices, abs(indices)]:
        got, want = sample(300_000, "d"), sample(300_000, "d")
        uf.add.at(got, chosen, sample(1000, "d"))
        np.add.at(want, chosen, sample(1000, "d"))
        assert_identical(got, want)


@pytest.mark.parametrize(("name", "char"), CASES)
def test_at(name, char):
    indices = np.random.default_rng(1).integers(0, 300, 300)
    for change in [
        lambda ufunc, x: ufunc.at(x, indices, sample(300, char)[::-1].copy()),
        lambda ufunc, x: ufunc.at(x, indices - 300, sample(300, char)),
        lambda ufunc, x: ufunc.at(x, indices, x),
    ]:
        got, want = sample(300, char), sample(300, char)
        assert change(getattr(uf, name), got) is change(getattr(np, name), want)
        assert_identical(got, want)


def test_at_refuses_a_stray_index_and_reports_overflow():
    x, huge = np.zeros(5, "f"), np.full(2, 3e38, "f")
    with pytest.raises(IndexError, match="out of bounds"):
        uf.add.at(x, np.array([0, 5]), huge)
    assert not x.any()
    assert flags_of(uf.add.at, x, np.array([1, 1]), huge) == {"overflow"}


@pytest.mark.parametrize("index", [-1, 5])
def test_reduceat_refuses_a_stray_index(index):
    with pytest.raises(IndexError, match="out-of-bounds"):
        uf.add.reduceat(np.ones(5), np.array([0, index]))


@pytest.mark.parametrize("shapes", [((), ()), ((3,), ()), ((400,), (300,)), ((2, 3), (0, 4))])
def test_outer(shapes):
    x1, x2 = (np.asarray(sample(shape, "f")) for shape in shapes)
    assert_identical(uf.divide.outer(x1, x2), np.divide.outer(x1, x2))


@pytest.mark.parametrize("shape", [(40_000,), (400, 100), (10_000, 4)], ids=str)
@pytest.mark.parametrize("axis", [0, -1])
def test_a_reduction_reports_overflow_and_passes_nan_in_silence(shape, axis):
    assert flags_of(uf.add.reduce, np.full(shape, 3e38, "f"), axis) == {"overflow"}
    assert not flags_of(uf.maximum.reduce, np.full(shape, np.nan), axis)


def test_a_method_is_like_numpys():
    method = uf.add.reduce
    assert (method.__self__, method.__name__) == (uf.add, "reduce")
    assert method.__doc__ == np.add.reduce.__doc__
    assert pickle.loads(pickle.dumps(method))([1, 2]) == 3


def test_strings_are_reduced_by_numpy():
    assert uf.add.reduce(np.array(["a", "b"], np.dtypes.StringDType())) == "ab"
