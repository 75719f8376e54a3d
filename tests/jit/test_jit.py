"""`jit`: what it fuses, and what it leaves as it was."""

import inspect
import math
import pickle
import traceback
import tracemalloc
import weakref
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
        lambda x, p: np.outer(x, x[:3]) + np.outer(x[::-1], x[1:4]),
        lambda x, p: x[x > 0] * math.tanh(p.a) + 1,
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


@pytest.mark.unsanitized
@pytest.mark.filterwarnings("default")
def test_a_row_is_written_directly(monkeypatch):
    @uf.jit
    def step(table, counts, k):
        table[k] = table[k - 1] * counts + 1

    monkeypatch.setattr("warnings.filters", [])
    table, counts = np.array([X, X]), np.arange(X.size)
    assert peak_of(lambda: step(table, counts, 1)) < X.nbytes / 20
    assert_array_equal(table, [X, X * counts + 1])


@pytest.mark.filterwarnings("default")
def test_a_target_whose_index_is_in_it_is_read_once(monkeypatch):
    @uf.jit
    def fill(table, x):
        table[table[0, 0]] = x * 2 + 1

    monkeypatch.setattr("warnings.filters", [])
    table = np.zeros((2, X.size), int)
    fill(table, np.zeros(X.size, int))
    assert table.sum(axis=1).tolist() == [X.size, 0]


def test_either_bound_may_be_absent():
    fused = uf.jit(lambda x, lo, hi: np.clip(x * 2, lo, hi))
    for bounds in (None, 2), (2, None):
        assert_array_equal(fused(X, *bounds), np.clip(X * 2, *bounds))


@np.errstate(divide="warn")
def test_a_call_on_literals_warns_each_time():
    fused = uf.jit(lambda x: x * 2 + np.log(0))
    for _ in range(3):
        with pytest.warns(RuntimeWarning, match="divide by zero encountered in log") as caught:
            fused(X)
        assert [x.filename for x in caught] == [__file__]


def test_scipys_error_settings_hold():
    fused = uf.jit(lambda x: special.gamma(x * 0 - 1) + 1)
    raises = pytest.raises(special.SpecialFunctionError)
    with np.errstate(all="ignore"), special.errstate(all="raise"), raises:
        fused(X)


def test_a_class_that_only_has_numpys_name_is_called_each_time():
    calls = []

    class sign:
        def __new__(cls, x):
            calls.append(x)
            return len(calls)

    fused = uf.jit(lambda x: x * sign(1) + 0)
    assert [fused(X)[0] for _ in range(3)] == [0.5, 1, 1.5]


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


def test_sites_within_sites_travel_too_and_can_go_on():
    copy = dill.loads(dill.dumps(uf.jit(lambda x: np.roll(x * x + 1, 1) * 2 + 1)))
    assert_array_equal(copy(X), np.roll(X * X + 1, 1) * 2 + 1)
    assert {copy.__code__}


def test_a_site_gives_up_once_it_has_lost_what_it_gained():
    fused = uf.jit(lambda x: round(x * x + 1) * 2 + 1 if np.isscalar(x) else None)
    sites = constants(fused, Site)
    assert [fused(2) for _ in range(10)] == [11] * 10
    assert [site.on for site in sites] == [False, False]

    fused = uf.jit(lambda x: x * x + 2)
    (site,) = constants(fused, Site)
    for x in [X, *[1.0] * 10, X]:
        fused(x)
    assert (site.on, site.fused) == (True, 2)
    for x in [np.ones(3)] * 20_000:
        fused(x)
    assert (site.on, site.fused) == (False, 2)


def test_a_loop_keeps_no_item_alive():
    @uf.jit
    def lives(items):
        for x in items:
            watcher, _ = weakref.ref(x), x * x + 1
            del x
            yield watcher() is not None

    assert not any(lives(map(np.copy, [X, X])))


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
        return total, k, [x * y - 1 for x in items if x % 3 for y in (1, 2)]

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
