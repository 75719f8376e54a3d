"""A gradient is right, or the call raises. Each case runs step by step and as a fused chain."""

import gc
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

from ufuncs import gradients
from ufuncs._autodiff.programs import elementwise
from ufuncs.gradients import NotDifferentiable, grad, hessian, hvp, value_and_grad

pytestmark = pytest.mark.once

X = np.array([1.0, 2.0, 3.0])
sizes = pytest.mark.parametrize("size", [None, 2, 5000], ids=["scalar", "small", "chain"])


def slope(f, at, size, dtype=float):
    x = dtype(at) if size is None else np.full(size, at, dtype)
    found = np.unique(grad(lambda x: np.sum(f(x)))(x))
    assert (found.size, found.dtype) == (1, dtype)
    return found[0]


@sizes
def test_a_branch_that_is_not_taken_adds_nothing(size):
    assert slope(lambda x: np.where(x < 2, 3 * x, np.sqrt(x)), 0, size) == 3
    assert slope(lambda x: np.maximum(np.log(x), 1) + x, 0, size) == 1


@sizes
def test_no_other_zero_hides_an_infinite_slope(size):
    assert np.isnan(slope(lambda x: np.sqrt(x) ** 2, 0, size))


@pytest.mark.parametrize("index", [slice(1, None), [1, 2], np.array([False, True, True])], ids=str)
def test_an_element_that_is_left_out_adds_nothing(index):
    def f(x):
        return np.sqrt(x)[index].sum()

    x = np.array([0.0, 1, 4])
    assert_array_equal(grad(f)(x), [0, 0.5, 0.25])
    assert_array_equal(hessian(f)(x), np.diag([0, -1 / 4, -1 / 32]))
    assert gradients.jvp(f, (1.0,), x) == 0.75


@pytest.mark.parametrize("size", [3, 100])
def test_an_element_that_is_overwritten_adds_nothing(size):
    def energy(x):
        distances = np.sqrt((x[:, None] - x) ** 2)
        distances[np.diag_indices(size)] = np.inf
        return np.sum(1 / distances)

    x = np.arange(size, dtype=float)
    d = x[:, None] - x + np.diag(np.full(size, np.inf))
    assert_allclose(grad(energy)(x), -2 * np.sum(np.sign(d) / d**2, 1), atol=1e-13)


def test_a_write_after_use():
    def f(x):
        y = x * x
        t = y[0] * y[1]
        y[0] = y[0] * y[2]
        return t + y.sum()

    assert_array_equal(grad(f)(X), [26, 8, 12])


@pytest.mark.parametrize("size", [1, 5000, 100_000])
def test_a_constant_that_is_overwritten_after_use(size):
    def f(x):
        total = 0
        for k in (1, 2, 3):
            c[0] = k
            total += (c * x).sum()
        return total

    c = np.zeros(size)
    assert grad(f)(np.ones(size))[0] == 6


@pytest.mark.parametrize("restored", [False, True])
def test_an_unseen_change_to_a_large_constant_is_refused(restored):
    def f(x):
        total = np.sum(c * x)
        memory[7] = 2
        total += np.sum(c * x)
        memory[7] = 1 if restored else 2
        return total

    c = np.ones(100_000)
    memory = memoryview(c)
    with pytest.raises(NotDifferentiable, match="overwritten after its use"):
        grad(lambda x: np.sum(c * x * x) + f(x))(np.ones(100_000))


def test_an_index_array_that_is_reused():
    def f(x):
        index, total = np.zeros(1, int), 0
        for k in range(3):
            index[0] = k
            total += x[index].sum()
        return total

    assert_array_equal(grad(f)(X), [1, 1, 1])


def test_second_derivatives_in_a_tail_and_at_zero():
    assert grad(grad(special.log_expit))(-45.0) == pytest.approx(-2.8625185805493937e-20, 1e-13, 0)
    found = hessian(lambda x: np.sum(x ** np.array([0.0, 1, 2])))(np.zeros(3))
    assert_array_equal(found, np.diag([0, 0, 2]))


@sizes
@pytest.mark.parametrize(
    ("f", "at", "expected"),
    [
        (lambda x: 1 / (1 + np.exp(-x)), -120, 0),
        (lambda x: 1 / (1 + np.exp(-x)), -60, np.exp(-60)),
        (lambda x: np.exp(x) / (1 + np.exp(x)), 60, np.exp(-60)),
        (lambda x: np.exp(2.5 * x) / (np.exp(2.5 * x) + 1), 24, 2.5 * np.exp(-60)),
        (lambda x: np.log(1 + np.exp(x)), 120, 1),
        (lambda x: np.log1p(np.exp(x)), 120, 1),
        (lambda x: np.log(1 / (1 + np.exp(-x))), -120, 1),
    ],
)
def test_a_handwritten_logistic_has_its_slope_in_the_tails(f, at, expected, size):
    assert slope(f, at, size, np.float32) == pytest.approx(expected, 1e-6, 0)


@sizes
def test_warnings_are_those_of_the_function(size):
    def quiet(x):
        with np.errstate(all="ignore"):
            y = np.log(x)
        return np.where(x > 0, y + 1, x)

    with np.errstate(all="warn"):
        assert slope(quiet, 0, size) == 1
        assert slope(lambda x: np.exp(np.sin(np.sqrt(x))), 0, size) == np.inf
        with pytest.warns(RuntimeWarning, match="divide by zero .* log"):
            slope(lambda x: np.log(x) * np.cos(x), 0, size)
    with np.errstate(all="raise"), pytest.raises(FloatingPointError):
        slope(np.log, 0, size)


@pytest.mark.parametrize(
    "escape", [pickle.dumps, lambda x: x.tobytes(), lambda x: {x[0]: 1}, special.zetac]
)
def test_a_refusal_names_the_line_and_cannot_be_caught(escape):
    def f(x):
        try:
            escape(x)
        except Exception:
            return x.sum()

    with pytest.raises(NotDifferentiable, match=r'test_tape.py", line \d+\n    .*escape'):
        grad(f)(X)


def test_a_short_cut_at_an_exact_value_is_refused():
    def cached(x):
        return 14.0 if (x == X).all() else np.sum(x * x)

    assert_array_equal(grad(cached)(X + 1), 2 * X + 2)
    with pytest.raises(NotDifferentiable, match=r"found equal(.|\n)*return 14.0"):
        grad(cached)(X)


def test_an_equality_that_a_small_step_keeps_is_followed():
    def f(x):
        shares = x / x.sum()
        assert shares.sum() == 1
        return x[x == x[2]].sum() + np.sum(np.maximum(x - 2.5, 0) == 0)

    assert_array_equal(grad(f)(np.array([1.0, 1.5, 5.5])), [0, 0, 1])


def test_integers_and_text_are_constants():
    assert grad(lambda x: x * int(x) * len(f"{x:.2f}") * round(x))(2.25) == 16


def test_a_value_that_outlives_its_call():
    kept = []

    def f(x):
        kept.append(x.sum() + (kept[-1] if kept else 0))
        return np.sum(x * x)

    grad(f)(X)
    assert_array_equal(grad(f)(X), 2 * X)
    assert_array_equal(np.array(kept), [6, 12])
    with pytest.raises(NotDifferentiable, match="earlier differentiation"):
        grad(lambda x: x * kept[0])(1.0)


def test_pandas_keeps_its_own_meaning():
    y = pd.Series([1.0, 5, 2], index=list("abc"))

    def f(x):
        return (y * x).std() + np.std(y - x * x) + (x * y)[y > 1].mean()

    step = 1e-6 * np.eye(3)
    value, found = value_and_grad(f)(X)
    assert value == pytest.approx(f(X))
    assert_allclose(found, [(f(X + d) - f(X - d)) / 2e-6 for d in step], rtol=1e-6)
    for wrong in (lambda x: (x * y + y[::-1]).sum(), lambda x: np.sum(x * y.where(y > 1))):
        with pytest.raises(NotDifferentiable, match="to_numpy"):
            grad(wrong)(X)


def test_a_masked_array_is_refused():
    with pytest.raises(NotDifferentiable, match="MaskedArray"):
        grad(lambda x: np.sum(x * np.ma.masked_less(X, 2)))(X)


def test_a_long_loop_needs_no_recursion():
    def f(x):
        total = 0.0
        for _ in range(100_000):
            total = total * 0.5 + x
        return total

    assert grad(f)(1.0) == 2


def test_a_long_chain_is_cut_into_programs_that_are_made_once():
    def f(x, rate):
        for k in range(200):
            x = x + rate * (k + 1.5) * np.sin(x)
        return x.sum()

    x = np.linspace(0, 1, 5000)
    found = grad(f)(x, 1e-5)
    made = elementwise.chain_rule.cache_info()
    assert_allclose(grad(f)(x, 2e-5), exact(f, x, 2e-5), rtol=1e-12)
    assert_allclose(found, exact(f, x, 1e-5), rtol=1e-12)
    assert elementwise.chain_rule.cache_info().misses == made.misses
    assert elementwise.chain_rule.cache_info().hits > made.hits


def exact(f, x, *others):
    """The complex step of a sum of independent terms."""

    class Terms(np.ndarray):
        def sum(self):
            return np.asarray(self)

    return f((x + 1e-30j).view(Terms), *others).imag * 1e30


def traced_memory(call):
    """In bytes: the peak, and the arrays that are left without a garbage collection."""
    call()
    gc.disable()
    tracemalloc.start()
    try:
        call()
        _, peak = tracemalloc.get_traced_memory()
        traces = tracemalloc.take_snapshot().traces
        left = sum(x.size for x in traces if x.domain == np.lib.tracemalloc_domain)
    finally:
        tracemalloc.stop()
        gc.enable()
    return peak, left


@pytest.mark.unsanitized
def test_a_chain_that_ends_in_a_sum_stores_nothing():
    t = np.linspace(0, 1, 200_000)

    def f(p):
        return np.mean((p[0] * np.exp(-p[1] * t) * np.cos(p[2] * t) - t) ** 2)

    peak, left = traced_memory(lambda: grad(f)(X))
    assert peak < t.nbytes / 10
    assert left == traced_memory(lambda: hvp(f)(X, X))[1] == 0


@pytest.mark.unsanitized
def test_memory_grows_with_the_steps_and_not_with_the_buffer():
    def f(x):
        states = np.zeros_like(x, shape=(500, 100))
        for k in range(1, 500):
            states[k] = np.sin(states[k - 1]) * x + 1
        return states.sum()

    peak, left = traced_memory(lambda: grad(f)(np.ones(100)))
    assert peak < 10 * 500 * 800
    assert left == 0
