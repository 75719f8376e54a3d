"""Complex results against mpmath, and special values against C99 and the C library."""

import math

import mpmath
import numpy as np
import pytest
from numpy import inf, nan

import ufuncs as uf

from ..support.compare import (
    DIVIDE,
    INVALID,
    OVERFLOW,
    UNDERFLOW,
    assert_nowhere,
    case,
    flags_per_element,
    recorded_flags,
)
from ..support.rounding import UPWARD, rounding
from .cases import assert_same_parts, each_dtype, everyday, joined, of_any_size, special

pytestmark = pytest.mark.per_tier

REFERENCES = {
    "multiply": lambda a, b: a * b,
    "divide": lambda a, b: a / b,
    "square": lambda z: z * z,
    "reciprocal": lambda z: 1 / z,
    "absolute": abs,
    **{name: getattr(mpmath, name) for name in ("sqrt", "exp", "log", "log1p")},
    **{name: getattr(mpmath, name) for name in ("sin", "cos", "sinh", "cosh")},
    # mpmath's own tanh cancels at the poles, and its expm1 is slow.
    "tanh": lambda z: mpmath.sinh(z) / mpmath.cosh(z),
    "expm1": lambda z: 2 * mpmath.exp(z / 2) * mpmath.sinh(z / 2),
}
GROWING = ("exp", "expm1", "sinh", "cosh", "tanh", "sin", "cos")


def hard_points(name, rng, count, dtype):
    info = np.finfo(dtype)
    tiny = everyday(rng, count, "D") * 2.0 ** -rng.uniform(0, 2 * info.nmant, count)
    circle = np.exp(1j * rng.uniform(-4, 4, count)) * (1 + tiny)
    wide = of_any_size(rng, 2 * count, dtype)
    if name not in GROWING:
        return [tiny, circle - (name == "log1p"), wide]
    overflow = np.log(float(info.max))
    wide.real = rng.uniform(-2.1, 2.1, 2 * count) * overflow
    edge = joined(overflow + rng.uniform(-2, 1.2, count), rng.uniform(-4, 4, count), dtype)
    points = [tiny, tiny + 0.5j * np.pi * rng.integers(-9, 10, count), wide, edge]
    return [1j * z for z in points] if name in ("sin", "cos") else points


def errors(got, reference, operands):
    """In ULPs of the magnitude. An infinity stands for any number beyond the largest."""
    info, found = np.finfo(got.dtype), []
    with mpmath.workprec(120):
        for value, *given in zip(got.tolist(), *(x.tolist() for x in operands), strict=True):
            want = reference(*map(mpmath.mpc, given))
            exponent = max(mpmath.frexp(abs(want))[1] - 1, info.minexp) if want else info.minexp
            gaps = [
                max(0, float(info.max) - b * math.copysign(1, a)) if math.isinf(a) else a - b
                for a, b in ((value.real, want.real), (value.imag, want.imag))
            ]
            found.append(float(mpmath.ldexp(mpmath.hypot(*gaps), info.nmant - exponent)))
    return np.array(found)


@pytest.fixture
def count(request):
    return request.config.getoption("--cases") // 200


@each_dtype
@pytest.mark.parametrize("name", REFERENCES)
def test_within_four_ulps_of_the_magnitude(name, dtype, count):
    rng, ufunc = np.random.default_rng(0), getattr(uf, name)
    operands = [
        np.concatenate(
            [everyday(rng, count, "D"), *hard_points(name, rng, count, dtype)], dtype=dtype
        )
        for _ in range(ufunc.nin)
    ]
    got = ufunc(*operands)
    error = errors(got, REFERENCES[name], operands)
    assert_nowhere(~(error <= 4), operands, got=got, error=error)


@each_dtype
def test_power_is_within_four_ulps_times_its_condition_number(dtype, count):
    rng = np.random.default_rng(1)
    z = np.concatenate([everyday(rng, 4 * count, dtype), of_any_size(rng, 2 * count, dtype)])
    w = everyday(rng, 6 * count, dtype)
    w[::3], w[1::6] = rng.integers(-120, 120, 2 * count), rng.uniform(-1, 1, count)
    w[4 * count :: 3] = rng.integers(-3, 4, len(w[4 * count :: 3]))
    got = uf.power(z, w)
    condition = 1 + abs(w) * (1 + abs(np.log(z.astype("G")))).astype(float)
    error = errors(got, lambda a, b: a**b, [z, w]) / condition
    assert_nowhere(~(error <= 4), [z, w], got=got, error=error)


@pytest.mark.parametrize(
    ("name", "operands", "want"),
    [
        ("log1p", [3e-19 + 4e-19j], 3e-19 + 4e-19j),
        ("expm1", [3e-19 + 4e-19j], 3e-19 + 4e-19j),
        ("sqrt", [complex(-9, -0.0)], complex(0, -3)),
        ("log", [complex(-1, -0.0)], complex(0, -np.pi)),
        ("log", [1 + 2.0**-40 * 1j], 2.0**-81 + 2.0**-40 * 1j),
        ("divide", [1.5e308 + 1.5e308j, 1e308 + 1e308j], 1.5 + 0j),
        ("divide", [15e-324 + 15e-324j, 5e-324 + 5e-324j], 3 + 0j),
        ("divide", [1 + 7j, 49], complex(1 / 49, 7 / 49)),
        ("multiply", [(9 + 3j) * 2.0**1020, 1.875 + 0.625j], (15 + 11.25j) * 2.0**1020),
        ("absolute", [(3 + 4j) * 2.0**1021], 5 * 2.0**1021),
        ("power", [1 + 2j, 3], -11 - 2j),
        ("power", [(1 + 1j) * 2.0**512, -2], complex(0, -(2.0**-1025))),
        ("power", [complex(nan, inf), 0], 1 + 0j),
        ("power", [0j, 0.5 + 1j], 0j),
        ("tanh", [1000 + 1j], 1 + 0j),
        # An infinity stays one, where NumPy's arithmetic gives two NaNs.
        ("multiply", [complex(inf, inf), 1 + 0j], complex(inf, inf)),
        ("divide", [complex(inf, -inf), 2 + 0j], complex(inf, -inf)),
        ("divide", [2 + 1j, complex(inf, inf)], complex(0, -0.0)),
    ],
)
def test_landmarks(name, operands, want):
    with np.errstate(all="raise", under="ignore"):
        assert_same_parts(getattr(uf, name)(*operands), want)


@each_dtype
def test_whole_powers_on_the_axes_fall_on_numpys_side_of_a_cut(dtype):
    parts, zeros = np.meshgrid([2.0, -2.0], [0.0, -0.0])
    z = np.concatenate([joined(parts, zeros, dtype), joined(zeros, parts, dtype)], axis=None)
    exponents = np.arange(-9, 10).astype(dtype)
    want = np.power(z, exponents[:, None])
    assert_same_parts([uf.power(z, n) for n in exponents], want)
    assert_same_parts(uf.power(z[:, None], exponents).T, want)
    assert_same_parts(uf.fuse(lambda z: np.sqrt(z**-2))(z), np.sqrt(z**-2))


@each_dtype
@pytest.mark.parametrize("name", sorted(set(REFERENCES) - {"multiply", "divide", "absolute"}))
def test_a_complex_step_gives_the_slope(name, dtype):
    x, step = np.linspace(0.25, 4, 16), 2.0**-60
    slopes = [float(mpmath.diff(REFERENCES[name], mpmath.mpf(at))) for at in x]
    got = getattr(uf, name)(joined(x, np.full(16, step), dtype)).imag / step
    np.testing.assert_allclose(got, slopes, rtol=8 * np.finfo(dtype).eps)


@each_dtype
@pytest.mark.parametrize("name", ["sqrt", "exp", "log", "sinh", "cosh", "tanh", "sin", "cos"])
def test_special_values_are_those_of_the_c_library(name, dtype):
    z = special(dtype)
    got, want = getattr(uf, name)(z), getattr(np, name)(z)
    # C99 leaves the sign open beside a NaN, and that of a zero whose angle is no number.
    is_open = name not in ("sqrt", "log") and np.isnan(want) | ~np.isfinite(z.imag)
    for x in got, want:
        x[is_open] = joined(abs(x.real), abs(x.imag), dtype)[is_open]
    assert_same_parts(got, want, [z], ulp=6)


@each_dtype
def test_expm1_and_log1p_have_the_special_values_of_exp_and_log(dtype):
    z = special(dtype)
    z = z[~np.isfinite(z) | (z.imag == 0)]
    whole = uf.exp(z)
    assert_same_parts(uf.expm1(z), joined(whole.real - 1, whole.imag, dtype), [z], ulp=4)
    assert_same_parts(uf.log1p(z), np.log(joined(z.real + 1, z.imag, dtype)), [z], ulp=4)


@each_dtype
def test_products_and_quotients_of_special_values(dtype):
    a, b = np.broadcast_arrays(special(dtype)[:, None], special(dtype))
    finite_a, finite_b = np.isfinite(a), np.isfinite(b)
    large_a, large_b = (np.isinf(z) | np.isfinite(z) & (z != 0) for z in (a, b))
    infinite = {
        "multiply": np.isinf(a) & large_b | large_a & np.isinf(b),
        "divide": np.isinf(a) & finite_b | large_a & (b == 0),
    }
    for name, where in infinite.items():
        got, numpys = getattr(uf, name)(a, b), getattr(np, name)(a, b)
        assert_nowhere(where & ~np.isinf(got), [a, b], got=got)
        kept = ~(np.isnan(numpys.real) & np.isnan(numpys.imag))
        assert_same_parts(got[kept], numpys[kept], [a[kept], b[kept]], ulp=8)
    assert np.all(uf.divide(a, b)[finite_a & np.isinf(b)] == 0)


@each_dtype
@pytest.mark.parametrize("name", [*REFERENCES, "power"])
def test_warnings_follow_from_the_result(name, dtype):
    rng, ufunc = np.random.default_rng(2), getattr(uf, name)
    pool = np.concatenate([special(dtype), of_any_size(rng, 60, dtype)])
    operands = [rng.choice(pool, 300) for _ in range(ufunc.nin)]
    got = ufunc(*operands)
    invalid = np.isnan(got) & ~np.isnan(operands).any(0)
    infinite = np.isinf(got) & np.isfinite(operands).all(0)
    pole = operands[-1] == {"divide": 0, "reciprocal": 0, "log": 0, "log1p": -1}.get(name, nan)
    for k, flags in enumerate(flags_per_element(ufunc, operands)):
        want = {INVALID: invalid[k], DIVIDE if pole[k] else OVERFLOW: infinite[k]}
        with case(*(x[k] for x in operands)):
            assert flags == {flag for flag, raised in want.items() if raised}


@each_dtype
def test_underflow_is_reported(dtype):
    least = np.finfo(dtype).smallest_normal
    z = np.full(50, 0.3 + 0.7j, dtype)
    for call in (
        lambda: uf.multiply(z, least),
        lambda: uf.divide(z, np.finfo(dtype).max),
        lambda: uf.exp(z - 800),
        lambda: uf.power(z / 2**20, 70),
    ):
        with recorded_flags(under="call") as flags:
            call()
        assert flags == {UNDERFLOW}


@each_dtype
def test_functions_set_the_rounding_mode_aside(dtype):
    z = everyday(np.random.default_rng(3), 100, dtype, reach=50)
    for ufunc in uf.exp, uf.log1p, uf.sin, uf.tanh, uf.sqrt:
        with rounding(UPWARD):
            got = ufunc(z)
        assert_same_parts(got, ufunc(z))
