"""Boost's tables of special functions, as SciPy ships them."""

from importlib.resources import files

import numpy as np
import pytest
from mpmath import mp

import ufuncs as uf

from .support.compare import assert_same
from .support.table import bound, named, ufunc_of

ERF_TABLES = ["erf_small_data", "erf_data", "erf_large_data"]


def table(name, part=None):
    with np.load(files("scipy") / "special/tests/data/boost.npz") as tables:
        return tables[f"{name}_ipp-{part or name}"]


def assert_listed(operator, x, want):
    (op,) = named(operator)
    assert_same(ufunc_of(op)(x), want.astype(x.dtype), [x], bound(op, x.dtype))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("name", "operators"),
    [*((name, ["erf", "erfc"]) for name in ERF_TABLES), ("log1p_expm1_data", ["log1p", "expm1"])],
)
def test_table(name, operators, dtype):
    """The first column holds float32 numbers, and the others a function of them each."""
    x, *columns = table(name).T
    for operator, want in zip(operators, columns, strict=True):
        assert_listed(operator, x.astype(dtype), want)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "part", ["factorials", "near_0", "near_1", "near_2", "near_m10", "near_m55"]
)
def test_gamma_tables(part, dtype):
    x, gamma, gammaln = table("test_gamma_data", part).T
    assert_listed("gamma", x.astype(dtype), gamma)
    # Where it is under a third of its terms, gammaln has its allowance.
    clear = (x > 0) | (abs(gammaln) > 10)
    assert_listed("gammaln", x[clear].astype(dtype), gammaln[clear])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["digamma_data", "digamma_root_data", "digamma_small_data"])
def test_digamma_tables(name, dtype):
    x, want = table(name).T
    held = x.astype(dtype) == x
    assert_listed("digamma", x[held].astype(dtype), want[held])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_digamma_table_of_negative_arguments(dtype):
    x, want = table("digamma_neg_data").T
    larger_term = np.maximum(abs(want), np.log(1 - x)).astype(dtype)
    assert np.all(abs(uf.digamma(x.astype(dtype)) - want) <= 4.5 * np.spacing(larger_term))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("name", ["beta_med_data", "beta_exp_data"])
def test_beta_tables(name, dtype):
    """They list beta itself, whose rounding would spoil a logarithm near zero."""
    a, b, beta = table(name).T
    clear = (beta > 1e-300) & (abs(np.log(beta)) > 1)
    operands = [a[clear].astype(dtype), b[clear].astype(dtype)]
    assert_same(uf.betaln(*operands), np.log(beta[clear]).astype(dtype), operands, 16)


def test_cbrt_table():
    """This one lists cubes, which only float64 holds closely enough."""
    roots, cubes = table("cbrt_data").T
    assert_listed("cbrt", cubes, roots)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("name", "operator"), [("erf", "erfinv"), ("erfc", "erfcinv")])
def test_inverse_error_tables(name, operator, dtype):
    x, want = table(f"{name}_inv_data").T
    assert_listed(operator, x.astype(dtype), want)


def test_far_tail_of_erfcinv():
    """Most of this table's arguments are too small for float64, and are listed as zero."""
    x, want = table("erfc_inv_big_data").T
    normal = x > np.finfo(float).tiny
    assert normal.any()
    assert_listed("erfcinv", x[normal], want[normal])


@pytest.mark.parametrize("order", [0, 1])
def test_bessel_table(order):
    orders, x, unscaled = table("bessel_i_int_data").T
    x, unscaled = x[orders == order], unscaled[orders == order]
    assert x.size
    with mp.workprec(100):
        want = [float(value * mp.exp(-abs(at))) for at, value in zip(x, unscaled, strict=True)]
    assert_listed(f"i{order}e", x, np.array(want))
