"""Complex values in fused functions. The random programs cover their operators and dtypes."""

import pickle

import numpy as np
import pytest

import ufuncs as uf

from ..support.compare import INVALID, OVERFLOW, assert_same, case, flags_of

RNG = np.random.default_rng(0)
Z = RNG.normal(size=(70, 300)) + 1j * RNG.normal(size=(70, 300))


def kerr(p, k):
    return p * np.exp(1j * k * abs(p) ** 2)


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("k", [0.3, 2, 0.3 - 0.1j, np.float32(0.3), np.float64(0.3), Z[0].real])
def test_a_wave_takes_one_pass(dtype, k):
    """Python keeps the product of 1j and a float64 scalar for itself, which is then weak."""
    p, fused = Z.astype(dtype), pickle.loads(pickle.dumps(uf.fuse(kerr)))
    with uf.accelerate():
        want = uf.multiply(p, uf.exp(uf.multiply(1j * k, uf.square(uf.absolute(p)))))
    assert_same(fused(p, k), want)
    np.testing.assert_allclose(want, kerr(p, k), rtol=100 * np.finfo(dtype).eps)
    out = p.astype(want.dtype)
    fused(p, k, out=out, where=Z.real > 0)
    assert_same(out, np.where(Z.real > 0, want, p))
    if want.dtype == dtype:
        assert_same(fused(p, k, out=p), want)


def test_what_varies_along_one_axis_is_computed_first():
    wave = uf.fuse(lambda a, b: np.exp(1j * a) * np.sqrt(b))
    a, b = Z.real[:, :1], Z[0]
    assert_same(wave(a, b), uf.multiply(uf.exp(uf.multiply(1j, a)), uf.sqrt(b)))


def test_python_makes_a_complex_power_of_a_negative_float():
    scaled, x = uf.fuse(lambda x, s: x * s**0.5), np.ones(2, "f")
    assert_same(scaled(x, 4.0), 2 * x)
    assert_same(scaled(x, -4.0), x * (-4.0) ** 0.5)


def test_a_part_follows_the_updates_of_its_array():
    def function(x):
        z = x * 2
        real, imag = z.real, np.imag(z)
        z += x
        return real, imag

    for x in (Z, Z.real, Z[0, 0], 1 + 2j):
        with case(type(x)):
            for got, want in zip(uf.fuse(function)(x), function(x), strict=True):
                assert_same(got, want)


@pytest.mark.parametrize("dtype", "efdFDi")
def test_nan_to_num_and_polyval_are_numpys(dtype):
    values = np.array([np.nan, np.inf, -np.inf, -0.0, 1.5, -3])
    x = np.zeros((6, 6), dtype)
    x.real[...] = values if dtype != "i" else np.arange(6)
    if dtype in "FD":
        x.imag[...] = values[:, None]
    for function in (
        np.nan_to_num,
        lambda x: np.nan_to_num(x, nan=-1, posinf=7.5, neginf=np.float32(-9)),
        lambda x: np.polyval([0.5, -1, 3], x),
        lambda x: np.polyval(np.poly1d([2, 0, 1j]), x),
        lambda x: np.polyval([], x),
    ):
        fused = uf.fuse(lambda x, *, function=function: function(x))
        with uf.accelerate():
            assert_same(fused(x), function(x))
            assert flags_of(fused, x) == flags_of(function, x)


def test_warnings():
    def quiet(z):
        with np.errstate(over="ignore"):
            return np.exp(z) + 1

    large = np.append(Z[0], 800 + 1j)
    assert flags_of(uf.fuse(lambda z: np.exp(z) + 1), large) == {OVERFLOW}
    assert flags_of(uf.fuse(quiet), large) == set()
    assert flags_of(uf.fuse(lambda z: z.astype("F")), 1e300 * Z) == {OVERFLOW}
    assert flags_of(uf.fuse(lambda z: z - z.conj()), np.array([np.inf + 1j])) == {INVALID}


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("axis", [None, 0, -1, (0, 1)])
def test_reductions(dtype, axis):
    both, z = uf.fuse(lambda z, c: (z * c, abs(z), z.real > 0)), Z.astype(dtype)
    for kind in ("sum", "mean", "max"):
        with case(kind):
            found = getattr(both, kind)(z, 2 - 1j, axis=axis)
            for got, terms in zip(found, both(z, 2 - 1j), strict=True):
                plain = getattr(np, kind)(terms, axis=axis)
                assert (type(got), got.dtype) == (type(plain), plain.dtype)
                exact = getattr(np, kind)(terms.astype("D"), axis=axis)
                np.testing.assert_allclose(got, exact, rtol=1e-7 if dtype == "F" else 1e-12)


def test_sums_neither_drift_nor_depend_on_the_threads():
    twice, z = uf.fuse(lambda z: z + z), np.full(1_000_003, 0.1 - 0.3j, "F")
    assert_same(twice.sum(z), np.complex64(2 * complex(z[0]) * z.size))
    z = np.resize(Z, z.size)
    total = twice.sum(z)
    uf.set_num_threads(1)
    assert_same(twice.sum(z), total)
    assert_same(twice.sum(z[:0]), np.complex128(0))


def update_a_part(z):
    w = z * 2
    part = w.real
    part += 1
    return w


@pytest.mark.once
@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda z: np.tan(z), "tan has no loop for complex"),
        (lambda z: z > 0, "greater has no loop for complex"),
        (lambda z: np.clip(z, 0, 1), "no loop for complex"),
        (lambda z: z.astype(float), r"take \.real"),
        (lambda z: np.full_like(z.real, 1j), r"take \.real"),
        (lambda z: z.astype(np.clongdouble), "64 bits a part"),
        (update_a_part, "two names"),
    ],
)
def test_refusals(function, message):
    with pytest.raises(TypeError, match=message):
        uf.fuse(function)(Z)
