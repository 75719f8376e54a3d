"""`jit`: what it fuses, and what it leaves as it was."""

import inspect
import pickle
import traceback
import tracemalloc
from types import SimpleNamespace

import dill
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special

import ufuncs as uf
from ufuncs import gradients
from ufuncs._jit.sites import Loop, Site

pytestmark = pytest.mark.once

X = np.linspace(0.5, 2, 50_000)


def constants(function, kind):
    return [x for x in function.__code__.co_consts if isinstance(x, kind)]


def fused_passes(function):
    return sum(site.fused for site in constants(function, Site))


def peak_of(call):
    call()
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@uf.jit
def energy(x, scale=2.0, *, shift=1):
    """Its docstring."""
    return np.sum(scale * np.sin(np.asarray(x)) ** 2 + shift)


def test_it_is_the_same_function():
    assert str(inspect.signature(energy)) == "(x, scale=2.0, *, shift=1)"
    assert (energy.__name__, energy.__doc__) == ("energy", "Its docstring.")
    assert pickle.loads(pickle.dumps(energy)) is energy
    assert energy(X) == pytest.approx(np.sum(2 * np.sin(X) ** 2 + 1), rel=1e-14)
    assert not uf.is_accelerated()


@pytest.mark.parametrize(
    "function",
    [
        lambda x, p: p.a * special.erf(x[::-1]) + np.where(x > 1, x, p.b[0]) / len(x),
        lambda x, p: np.roll(x, 1) + np.roll(x, -1) - 2 * x,
        lambda x, p: (x[:, None] * x[:3] + 1).mean(axis=0, keepdims=True),
        lambda x, p: np.clip(x * 200, 0, 255).astype(np.uint8),
        lambda x, p: x * np.exp(1j * p.a * abs(x) ** 2),
    ],
)
def test_an_expression_is_one_pass(function):
    fused, p = uf.jit(function), SimpleNamespace(a=np.float64(3), b=[2.0])
    assert_allclose(fused(X, p), function(X, p), rtol=1e-13, strict=True)
    assert fused_passes(fused) == 1


@pytest.mark.unsanitized
@pytest.mark.filterwarnings("default")
def test_a_reduction_and_an_assignment_store_nothing(monkeypatch):
    @uf.jit
    def step(u, new):
        new[1:-1] = u[1:-1] + 0.1 * (u[2:] - 2 * u[1:-1] + u[:-2])
        return np.max(abs(new - u))

    monkeypatch.setattr("warnings.filters", [])
    new = X**2
    assert peak_of(lambda: step(X, new)) < X.nbytes / 20
    assert_allclose(new[1:-1], X[1:-1])


def test_captured_values_are_read_afresh():
    rate, f = 2.0, np.sin
    fused = uf.jit(lambda x: rate * np.negative(x) + f(x))
    fused(X)
    rate, f = 3, np.cos
    assert_allclose(fused(X), np.cos(X) - 3 * X)


def test_a_function_that_only_has_numpys_name_is_called():
    def sin(x):
        return x

    assert_array_equal(uf.jit(lambda x: 2 * sin(x) + 1)(X), 2 * X + 1)


def test_it_takes_methods_and_generators():
    class Model:
        __rate = 2

        @uf.jit
        def steps(self, x):
            while True:
                x = yield self.__rate * x + x * x

        @uf.jit
        @staticmethod
        def double(x):
            return -x * -2

    steps = Model().steps(X)
    assert_array_equal(next(steps), 2 * X + X * X)
    assert steps.send(3) == 15
    assert_array_equal(Model().double(X), 2 * X)


def test_gradients_see_through_it():
    assert_allclose(gradients.grad(energy)(X), 2 * np.sin(2 * X), rtol=1e-12)


def test_by_value_it_travels_as_written():
    assert_array_equal(dill.loads(dill.dumps(uf.jit(lambda x: x * x + 1)))(X), X * X + 1)


def test_code_on_scalars_goes_back_to_what_it_was():
    def plain(x):
        return 2 * x + 1

    fused = uf.jit(plain)
    assert [fused(k) for k in range(20)] == list(range(1, 40, 2))
    assert fused.__code__ == plain.__code__


class Restarting:
    def __iter__(self):
        self.count = 0
        return self

    def __next__(self):
        self.count += 1
        if self.count > 100:
            raise StopIteration
        return self.count


class Wrapping:
    def __iter__(self):
        return iter(range(1, 101))


@pytest.mark.parametrize("items", [range(1, 101), np.arange(1, 101), Restarting(), Wrapping()])
@pytest.mark.parametrize("last", [10, 70, 1000])
def test_a_loop_takes_each_item_once_as_it_drops_its_sites(items, last):
    def plain(items):
        total = k = 0
        for x in items:
            if x > last:
                break
            total += x * x + 1
        while (k := k + 1) < min(last, 90):
            if k % 2:
                continue
            total += 3 * k - 1
        return total, k

    plain.__code__ = plain.__code__.replace()  # so that each case has sites of its own
    fused = uf.jit(plain)
    loops = constants(fused, Loop)
    assert fused(items) == fused(items) == plain(items)
    assert last == 10 or not loops[1].on


def test_an_iterators_error_has_its_own_traceback():
    def failing():
        yield 1
        raise KeyError

    @uf.jit
    def total(items):
        for x in items:
            x = X * x + 1

    with pytest.raises(KeyError) as caught:
        total(failing())
    assert [x.name for x in traceback.extract_tb(caught.tb)][1:] == ["total", "failing"]


def test_without_source_it_runs_as_written():
    assert uf.jit(eval("lambda x: x * x + 1"))(X)[0] == 1.25


def test_it_takes_only_functions():
    with pytest.raises(TypeError, match="takes a Python function, not ufunc"):
        uf.jit(np.sin)
