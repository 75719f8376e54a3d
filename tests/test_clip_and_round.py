"""The functions that give `clamp` and `round_decimals` NumPy's signatures."""

import array

import dask.array as da
import numpy as np
import pytest

import ufuncs as uf
from ufuncs._operators.dtypes import ALL, INTEGERS, NUMBERS

from .support.compare import OVERFLOW, assert_same, assert_same_outcome, flags_of, outcome
from .support.operands import every_value, random_bits, specials

X = np.array([1, 5, 9, 120])


@pytest.mark.parametrize("char", ALL + "gDO")
@pytest.mark.parametrize(
    "call",
    [
        lambda clip, x: clip(x, 2, 6),
        lambda clip, x: clip(x, 6, 2),
        lambda clip, x: clip(x, 1.5, 6.5),
        lambda clip, x: clip(x, 0, None),
        lambda clip, x: clip(x, None, 0),
        lambda clip, x: clip(x, None, None),
        lambda clip, x: clip(x, -1000, 1000),
        lambda clip, x: clip(x, np.nan, 3),
        lambda clip, x: clip(x, np.int8(2), [[6], [7]]),
        lambda clip, x: clip(x, a_min=2, a_max=6),
        lambda clip, x: clip(x, min=2),
        lambda clip, x: clip(x, max=6),
        lambda clip, x: clip(x),
        lambda clip, x: clip(x[1], 2, 3),
        lambda clip, x: clip(x.tolist(), 2, 6),
        lambda clip, x: clip(x, 2, 6, np.zeros(4, complex)),
        lambda clip, x: clip(x, 2, 6, out=(np.zeros(4, complex),)),
        lambda clip, x: clip(x[1, ...], 2, None, out=...),
        lambda clip, x: clip(x, 2, 6, dtype=np.clongdouble),
    ],
)
def test_clip_is_numpys(call, char):
    x = X.astype(char)
    got, want = (outcome(lambda clip: call(clip, x), clip)[0] for clip in [uf.clip, np.clip])
    assert type(got) is type(want), got
    if not isinstance(want, Exception):
        assert_same(got, want)
    assert got is not x


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: uf.clip(X, 2), TypeError),
        (lambda: uf.clip(X, 2, 6, min=2), ValueError),
        (lambda: uf.clip(X, [1, 2], 6), ValueError),
        (lambda: uf.clip(X, 0.5, 6, out=X.copy()), TypeError),
        (lambda: uf.round(X, 1.5), TypeError),
        (lambda: uf.round(X, out=np.zeros(3)), ValueError),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        call()


def test_out_is_returned():
    x = np.array([-1.25, 0.25, 1.25])
    assert uf.clip(x, -1, None, out=x) is x
    assert uf.round(x, 1, out=x) is x
    assert_same(x, [-1, 0.2, 1.2])


@pytest.mark.parametrize("char", NUMBERS.replace("e", "") + "gD")
@pytest.mark.parametrize("decimals", [-2, -1, 0, 1, np.int8(3)])
def test_round_is_numpys(char, decimals):
    x = np.array([0.5, 1.5, 2.675, 15, 25, 114.12345]).astype(char)
    for a in [x, x[2], x.tolist(), x[2].item()]:
        assert_same_outcome(lambda function, a=a: function(a, decimals), uf.round, np.round)


def test_round_defaults_to_whole_numbers():
    assert_same(uf.round([0.5, 1.5, -0.4]), [0.0, 2.0, -0.0])
    assert_same_outcome(lambda function: function([True, False]), uf.round, np.round)


def test_float16_is_rounded_through_float32():
    """NumPy overflows on 1000 * 10**2."""
    x = every_value("e")
    for decimals in [-2, 1, 2]:
        assert_same(uf.round(x, decimals), np.round(x.astype("f"), decimals).astype("e"), [x])


@pytest.mark.parametrize("char", "efd")
@pytest.mark.parametrize("decimals", [400, 2**31, 2**63 - 1, 10**30])
def test_any_number_of_decimals_for_floats(char, decimals):
    x = specials(char)
    with np.errstate(all="raise", under="ignore"):
        assert_same(uf.round(x, decimals), x, [x])
        assert_same(uf.round(x, -decimals - 1), np.where(np.isfinite(x), np.copysign(0, x), x), [x])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_inexact_powers_of_ten_are_numpys(dtype):
    most = int(np.log10(np.finfo(dtype).max))
    for decimals in range(2 - most, most + 1):
        x = (np.array([0.4, 12.3, -45.6]) * 10.0**-decimals).astype(dtype)
        assert_same(uf.round(x, decimals), np.round(x, decimals), [x])


@pytest.mark.parametrize(
    ("dtype", "decimals"),
    [(np.float64, 309), (np.float64, 315), (np.float32, 39), (np.float32, 41)],
)
def test_powers_of_ten_that_overflow(dtype, decimals):
    """NumPy gives NaN."""
    x, want = (np.array([float(f"{m}e{-decimals}")], dtype) for m in [12.3, 12])
    assert_same(uf.round(x, decimals), want, [x], ulp=2)


@pytest.mark.parametrize("char", INTEGERS)
def test_any_number_of_decimals_for_integers(char):
    x = specials(char)
    for decimals in [25, 400, 2**63 - 1, 10**30]:
        assert_same(uf.round(x, decimals), x)
        assert_same(uf.round(x, -decimals - 1), np.zeros_like(x))


@pytest.mark.parametrize("char", "bBhHiIlL")
def test_integer_that_no_longer_fits_wraps_with_a_warning(char):
    info = np.iinfo(char)
    for x in np.append(specials(char), random_bits(np.random.default_rng(0), char, 10)):
        for decimals in range(-21, 1):
            fits = info.min <= round(int(x), decimals) <= info.max
            assert flags_of(uf.round, x, decimals) == (set() if fits else {OVERFLOW}), (x, decimals)


@pytest.mark.parametrize(
    "call", [lambda module, x: module.clip(x, 0, 2), lambda module, x: module.round(x, 1)]
)
def test_masked_arrays_and_duck_arrays_are_kept(call):
    masked = np.ma.array([-1.26, 1.26, 5], mask=[False, False, True])
    got, want = call(uf, masked), call(np, masked)
    assert (type(got), got.tolist()) == (type(want), want.tolist())

    class Duck:
        def __init__(self, data):
            self.data = data

        def __array_function__(self, function, types, arguments, keywords):
            return Duck(function(self.data, *arguments[1:], **keywords))

        def __array_ufunc__(self, ufunc, method, _, *others, **keywords):
            return Duck(ufunc(self.data, *others, **keywords))

    got = call(uf, Duck(masked.data))
    assert type(got) is Duck
    assert_same(got.data, call(np, masked.data))


def test_dask_arrays_stay_lazy():
    x = da.from_array(np.array([-1.26, 1.26, 5]))
    assert_same(uf.round(x, 1).compute(), [-1.3, 1.3, 5])
    assert_same(uf.clip(x, 0, 2).compute(), [0, 1.26, 2])


def test_any_container_of_numbers_is_rounded_as_an_array(tmp_path):
    """NumPy's function overflows on the floats, and takes the integers through float64."""
    mapped = np.memmap(tmp_path / "numbers", float, "w+", shape=2)
    mapped[:] = 1e308, 0.125
    for x in [mapped, array.array("d", mapped), memoryview(mapped)]:
        assert_same(uf.round(x, 2), [1e308, 0.12])
    assert uf.round(range(2**62 + 7, 2**62 + 8), -1).tolist() == [round(2**62 + 7, -1)]
