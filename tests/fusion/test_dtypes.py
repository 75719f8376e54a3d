"""Each step has NumPy's dtype, Python numbers stay Python's, and all else is refused."""

import copy
import warnings

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from scipy import special

import ufuncs as uf

from ..support.compare import DIVIDE, OVERFLOW, assert_same, flags_of

pytestmark = pytest.mark.per_path

X = np.array([1.0, 2.0, 3.0])
X32, BYTES = X.astype("f"), np.array([0, 100, 255], np.uint8)


def accumulate(s, x):
    total = before = s * 2
    total += x
    total *= 2
    return total * before


def of_a_copy(x):
    kept = x * 2
    for changed in (copy.copy(kept), copy.deepcopy(kept), np.copy(kept), kept.copy()):
        changed += 1
    return kept


def of_a_choice(x, y):
    total = other_name = np.where(x > 0, x, 0)  # an array, even of scalars
    total += y
    return other_name


@pytest.mark.parametrize(
    ("function", "operands", "want"),
    [
        (lambda x, t1, t0: x * (t1 - t0), (X32, 1.7e9 + 60, 1.7e9), np.float32([60, 120, 180])),
        (lambda x, t1, t0: x * (t1 - t0), (X32, 2**60 + 1, 2**60), X32),
        (lambda x: (x.astype(float) + 1e8) - 1e8, (X32,), X),
        (lambda x: (x + np.float64(1e8)) - 1e8, (X32,), X),
        (lambda x, t: x * np.exp(t), (X32, 0.0), X),
        (lambda r, k: np.where(r == 1e20, np.nan, r * k), (np.float32([1e20]), X[:1]), [np.nan]),
        (lambda x: x * ((x > 0) + (x > 1)), (X,), X),
        (lambda x: (x > 0) * (x > 1), (X,), [False, True, True]),
        (lambda a, b: a + b, (True, True), 2),
        (lambda x: x * x / 1000, (np.float16(1000),), np.float16(np.inf)),
        (lambda x, n: x + n, (BYTES, 200), np.uint8([200, 44, 199])),
        (lambda x: (x << 1) ^ ~x, (BYTES,), np.uint8([255, 83, 254])),
        (lambda x, y: x - y, (np.array([2**53 + 1]), 1), [2**53]),
        (lambda x, n: x < n, (BYTES, 300), [True] * 3),
        (lambda x, n: np.clip(x, -n, n), (BYTES, 300), BYTES),
        (lambda x, y: x < y, (np.array([-1]), np.uint64([2**63])), [True]),
        (lambda x, n: x * 10**n, (BYTES[:2], -2), [0.0, 1.0]),
        (lambda x: x**0.5, (np.array([-0.0]),), [-0.0]),
        (lambda x: special.erf(x), (np.float16([0, 9]),), special.erf(np.float16([0, 9]))),
        (lambda x, p: x**p, (np.array([-0.0]), 0.5), [-0.0]),
        (lambda x, p: x**p, (X > 1, 2), (X > 1) ** 2),
        (of_a_copy, (X,), 2 * X),
        (of_a_choice, (np.float32(2), np.float64(0.5)), np.float32(2.5)),
        (accumulate, (2.0, X), (4 + X) * 8),
        (accumulate, (X32, X), np.float32(36 * X**2)),
    ],
)
def test_what_one_float_type_would_get_wrong(function, operands, want):
    assert_same(function(*operands), want)
    assert_same(uf.fuse(function)(*operands), want)


def test_one_ufunc_serves_every_mix_in_any_order():
    def function(x, n):
        return np.where(x < n, x * 2**n, x)

    fused = uf.fuse(function)
    for _ in range(2):
        for x in (BYTES, X32, np.int8(3), 5):
            for n in (1, -1, 2.0, True, np.int16(3), np.ones(3, "e")):
                assert_same(fused(x, n), function(x, n))


def test_any_number_of_values_may_come_from_python_numbers():
    def series(t, omega):
        return sum(t * (k * omega) for k in range(300))

    assert_same(uf.fuse(series)(X32, 0.1), series(X32, 0.1))


@pytest.mark.parametrize(
    ("function", "operands", "error", "message"),
    [
        (
            lambda x: (x > 0) - (x > 1),
            (X,),
            TypeError,
            r"subtract of bool and bool.*astype\(float\)",
        ),
        (lambda x: -(x > 0), (X,), TypeError, r"astype\(float\)"),
        (lambda x, y: x & y, (X, X), TypeError, r"bitwise_and of float64.*\(x != 0\)"),
        (lambda x: x + 1, (X.astype(object),), TypeError, "not object"),
        (lambda x, n: x + n, (BYTES, 300), OverflowError, "300 out of bounds for uint8"),
        (lambda x, n: x * (n * n), (X, 2**40), OverflowError, "exceeds 64 bits"),
        (lambda x, s: x * (1 / s), (X, 0.0), ZeroDivisionError, "division"),
        (lambda x, n: x**n, (BYTES.astype(int), -1), ValueError, "negative integer powers"),
        (accumulate, (BYTES, X), TypeError, r"in place of uint8.*x = x \+ y"),
    ],
)
def test_refusals_at_the_call(function, operands, error, message):
    fused = uf.fuse(function)
    for _ in range(2):
        with pytest.raises(error, match=message):
            fused(*operands)


def test_a_number_that_overflows_warns_at_each_call():
    fused = uf.fuse(lambda x, s: x * s + 1e300)
    for s in (1.0, 1e200, 1.0):
        assert flags_of(fused, X32, s) == {OVERFLOW}
    assert flags_of(fused, X, 1e200) == set()


def guarded(x):
    with np.errstate(all="ignore"):
        inside = np.where(x > 1, np.log(x - 1), 0)
    return inside / (x - 3)


def strict(x, *, action):
    with np.errstate(divide=action):
        return np.log(x)


def test_errstate_holds_for_the_steps_within_it():
    fused = uf.fuse(lambda x: uf.fuse(guarded)(x) + 1)
    assert flags_of(fused, np.array([0.0, 1, 2])) == set()
    assert flags_of(fused, X) == {DIVIDE}
    with pytest.raises(FloatingPointError, match="divide by zero"):
        uf.fuse(lambda x: strict(x, action="raise"))(X - 1)
    with pytest.warns(RuntimeWarning, match="divide by zero"):
        uf.fuse(lambda x: strict(x, action="warn"))(X - 1)
    with pytest.raises(TypeError, match="around the call"):
        uf.fuse(lambda x: strict(x, action="print"))


def test_a_constants_error_goes_to_the_callers_errstate_at_decoration():
    def function(x):
        return x + np.log(0.0)

    assert flags_of(uf.fuse, function) == {DIVIDE}
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError, match="in a constant"):
        uf.fuse(function)


def test_scipys_ufuncs_stay_silent():
    assert flags_of(uf.fuse(lambda x: special.logit(x)), X) == set()


def test_dtype_is_given_to_the_operands():
    fused = uf.fuse(lambda x, y: (x + y, x < y))
    total, less = fused(BYTES, 200, dtype=float)
    assert_same(total, BYTES + 200.0)
    assert less.dtype == bool
    assert_same(fused(X, X32, signature="ff->f?")[0], 2 * X32)
    assert fused.resolve_dtypes((X32.dtype, float, None, None))[2:] == (X32.dtype, bool)
    assert_same(uf.fuse(lambda x: x / np.sqrt(4))(X, dtype="f"), X32 / 2)
    assert_same(uf.fuse(lambda x: np.where(x > 1, 1, 0))(X, dtype=float), [0.0, 1, 1])
    with pytest.raises(TypeError, match="same_kind"):
        fused(X, 1.0, out=(BYTES.copy(), None))


def test_methods_have_the_functions_dtypes():
    fused = uf.fuse(lambda a, b: 2 * a + b)
    assert_same(fused.reduce([1, 0, 1, 1]), 0b1011)
    assert_same(fused.accumulate(BYTES), np.uint8([0, 100, 199]))
    assert_same(fused.reduceat(BYTES, [0, 2], 0, float), [100.0, 255.0])
    assert_same(fused.outer(X32, BYTES), 2 * X32[:, None] + BYTES)
    assert_same(uf.fuse(lambda a, b: a / b).reduce([[8, 2, 8]], axis=1), [0.5])
    target = X32.copy()
    fused.at(target, [0, 0], 0.5)
    assert_same(target, np.float32([5.5, 2, 3]))


def test_a_subclass_and_a_list_keep_python_numbers_weak():
    class Tagged(np.ndarray):
        pass

    fused = uf.fuse(lambda x, t1, t0: x * (t1 - t0))
    got = fused(X32.view(Tagged), 1.7e9 + 60, 1.7e9)
    assert type(got) is Tagged
    assert_same(got, 60 * X32)
    assert_same(fused([1, 2], 2**60 + 1, 2**60), [1, 2])


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: np.sqrt(x),
        lambda x, y: np.log(x) * 2 + 1 / (y - 1),
        lambda x, y: uf.where(y > 1, x, y),
        lambda x, y: np.clip(x**y, 0, 9) - y // 2,
        lambda x, y: (x > 0) | (y > 2),
    ],
)
def test_missing_values_are_the_functions(function):
    x, y = (
        np.ma.array([-1.0, 1, 4, 5], mask=[0, 0, 0, 1]),
        np.ma.array([2, 1, 3, 0], mask=[0, 0, 1, 0]),
    )
    with warnings.catch_warnings(action="ignore"):
        got, want = uf.fuse(function)(x, y), function(x, y)
    assert (got.tolist(), got.dtype) == (want.tolist(), want.dtype)
    for dtypes in (("Float32", "Int64"), ("double[pyarrow]", "int64[pyarrow]")):
        series = [
            pd.Series(a.tolist(), dtype=dtype) for a, dtype in zip((x, y + 2), dtypes, strict=True)
        ]
        pd.testing.assert_series_equal(uf.fuse(function)(*series), function(*series))


def halved(x):
    result = x * 1
    result /= 2
    return result


@pytest.mark.parametrize("function", [halved, lambda x: 7 // x + 7 % x, lambda x: np.sqrt(x - 1)])
def test_pandas_own_operators_count(function):
    columns = {dtype: pd.Series([0, 3], dtype=dtype) for dtype in ("int8", "float32", "Int64")}
    for x in (*columns.values(), pd.DataFrame(columns), pd.DataFrame(columns).iloc[:, :2]):
        want = x.apply(function) if x.ndim == 2 else function(x)
        assert uf.fuse(function)(x).equals(want)


def test_an_update_in_place_means_what_the_library_makes_of_it():
    lazy = da.from_array(np.array([1, 3]))
    assert_same(uf.fuse(halved)(lazy), [0.5, 1.5])
    with pytest.raises(TypeError, match="update in place of int64"):
        uf.fuse(halved)(np.ma.array([1, 3]))
    with pytest.raises(TypeError, match="under another name"):
        uf.fuse(accumulate)(lazy, lazy)


def test_methods_go_to_a_librarys_own_protocol():
    add = uf.fuse(lambda a, b: a + b)
    assert add.accumulate(pd.Series([1, 2], dtype="Float32")).dtype == "Float32"
    with pytest.raises(NotImplementedError):
        add.outer(pd.Series(X), pd.Series(X))
