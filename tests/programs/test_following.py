"""Code as people write it. Each program's value and gradient are held against its plain runs."""

import cmath
import collections
import contextlib
import copy
import dataclasses
import functools
import io
import itertools
import logging
import math
import operator
import random
import warnings
from functools import partial
from math import exp
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
import scipy.sparse
from numpy.testing import assert_allclose

from ufuncs.gradients import NotDifferentiable, grad, hessian, value_and_grad

from .differences import FIRST, OFFSETS, STEP

pytestmark = pytest.mark.once

POINT = np.array([0.3, 0.7, 0.45])
A = np.array([[2.0, 0.5, -1.0], [0.25, 3.0, 1.5], [1.0, -2.0, 4.0]])
FRAME, SERIES = pd.DataFrame(A), pd.Series(A[0])
PROGRAMS = {}


def program(f):
    PROGRAMS[f.__name__] = f
    return f


def check(f):
    value, gradient = value_and_grad(f)(POINT)
    steps = np.eye(3)[:, None] * OFFSETS[:, None] * STEP
    assert_allclose(value, f(POINT.copy()), 1e-13)
    assert_allclose(gradient, [FIRST @ [f(POINT + h) for h in row] for row in steps], 1e-8, 1e-9)


def squares(y):
    return np.sum(np.abs(y) ** 2 * np.arange(1, np.size(y) + 1).reshape(np.shape(y)))


EXPRESSIONS = {
    "asarray": lambda x: np.asarray(x, dtype=float),
    "asarray of a scalar": lambda x: np.asarray(x[0])[()],
    "asanyarray": lambda x: np.asanyarray(a=[x, 2 * x]),
    "array": lambda x: np.array([[x[0], 1], [2.0, x[1] * x[2]]], order="F"),
    "array with ndmin": lambda x: np.array(x, ndmin=3) + np.array(x, copy=None, ndmin=2),
    "array of a deque": lambda x: np.array(collections.deque([x[0], x[1]])),
    "array of ints": lambda x: np.array(4 * x, int) * x,
    "ascontiguousarray": lambda x: np.ascontiguousarray(x[::-1]) * np.ascontiguousarray(x[0]),
    "asfortranarray": lambda x: np.asfortranarray(x * A),
    "asarray_chkfinite": lambda x: np.asarray_chkfinite(x),
    "atleast": lambda x: np.atleast_1d(x[0]) * np.atleast_2d([x[1], 2.0]) + np.atleast_3d(x),
    "copy": lambda x: np.copy([x[0], x[2]]),
    "fromiter": lambda x: np.fromiter((v * v for v in x), float, count=2),
    "full": lambda x: np.full((2, 3), x) * np.full(3, fill_value=x[1]) + np.full_like(A[0], x[2]),
    "vectorize": lambda x: np.vectorize(lambda v, k: math.sin(v) if v > 0.4 else v * k)(x, k=A),
    "vectorize of constants": lambda x: np.vectorize(lambda v: math.exp(v * x[0]))(A),
    "float": lambda x: float(x[0]) * np.float64(x[1]) + np.float64(x),
    "complex": lambda x: complex(x[0], x[1]) * np.complex128(x[2]) + complex(x[0]),
    "type": lambda x: x if type(x) is np.ndarray and type(float(x[0])) is float else 0 * x,
    "isscalar": lambda x: x * np.isscalar(x[0]) + np.isscalar(x),
    "list to a function": lambda x: np.sum([x[0], x[1] ** 2]) + np.mean([x, x * x], axis=0),
    "list to a ufunc": lambda x: np.exp([x[0], x[1]]) + np.add.reduce([x[2], x[1]]),
    "list as an operand": lambda x: A * [x[0], 1, x[2]],
    "method of a constant": lambda x: A.dot(x) + np.ndarray.dot(A, x) + A[0].clip(x[0], None),
    "method of a buffer": lambda x: np.eye(3).dot(x) + np.ones(3).cumsum() * x,
    "ndenumerate": lambda x: [i * v for (i,), v in np.ndenumerate(x)],
    "index tricks": lambda x: np.r_[x[0], 1.0, x] + np.c_[x, x].sum(),
    "map": lambda x: np.array(list(map(math.exp, map(float, x)))),
    "reduce": lambda x: functools.reduce(math.hypot, x) + functools.reduce(operator.mul, x),
    "partial": lambda x: partial(np.array, dtype=float)(x) * partial(math.pow, 2)(x[0]),
    "itertools": lambda x: np.array(list(itertools.starmap(math.atan2, itertools.pairwise(x)))),
    "builtins": lambda x: max(x) + min(x[0], 1) * sum(x) + abs(-x[1]) + sorted(x, key=float)[1],
    "imported name": lambda x: exp(x[0]),
    "math of two": lambda x: math.log(x[0], x[1]) + math.fmod(x[1], x[0]) + math.pow(x[0], x[2]),
    "math of many": lambda x: math.fsum(v * v for v in x) + math.prod(x) + math.dist(x, A[0]),
    "math of a long list": lambda x: math.fsum([0.001] * 1000 + [x[0]]),
    "named tuple as an index": lambda x: (A * x)[Pair(0, 1)],
    "math of parts": lambda x: math.modf(9 * x[0])[0] * math.frexp(x[2])[0] + math.ldexp(x[1], 3),
    "math of signs": lambda x: math.copysign(x[0], -1) + math.remainder(x[1], x[2]),
    "math with no slope": lambda x: x * math.isfinite(x[0]) * math.ceil(x[1]),
    "cmath": lambda x: cmath.exp(1j * x[0]) + cmath.rect(x[1], x[2]) + cmath.phase(x[0] + 1j),
    "text": lambda x: x * len("%.1f %d" % (x[0], 3) + "%g" % np.floor(x[1]) + f"{x[2]:.2f}"),  # noqa: UP031
    "sparse": lambda x: scipy.sparse.csr_array(A) @ x + scipy.sparse.csr_matrix(A) * x,
    "sparse method": lambda x: scipy.sparse.csc_array(A).T.dot(x),
    "pandas": lambda x: (FRAME @ x + SERIES * x + FRAME.dot(x) + SERIES.mul(x)).to_numpy(),
}
PROGRAMS |= {name: lambda x, f=f: squares(f(x)) for name, f in EXPRESSIONS.items()}


@pytest.mark.parametrize(
    "name",
    [
        *("exp", "exp2", "expm1", "log", "log1p", "log2", "log10", "sqrt", "cbrt", "fabs", "erf"),
        *("erfc", "sin", "cos", "tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh"),
        *("atanh", "degrees", "radians", "gamma", "lgamma"),
    ],
)
def test_math(name):
    check(lambda x: getattr(math, name)(x[0] * x[1] + x[2]))


@program
def buffers(x):
    out, table, unit = np.zeros(4), np.empty((2, 3)), np.eye(3)
    out[1:] += x
    view = out[:2]
    view *= x[1]
    table[0], table[1] = x, [x[2], 1, x[0]]
    table[0][1] += x[0]
    unit[0, 1] = x[2]
    like = np.ones_like(A)
    like.flat[::4] = x
    return squares(out) + squares(table) + squares(unit) + squares(like)


def _relax(u, rate):
    u[1:] += rate * u[:-1]


@program
def copies_that_a_helper_writes_to(x):
    made = A[0].copy(), np.array([1.0, 2.0, 3.0]), np.copy(A[1]), np.zeros(3).copy() + 1
    for u in made:
        _relax(u, x[0])
    return squares(made)


@program
def views_of_a_buffer(x):
    whole = np.zeros(6)
    left, _ = np.split(whole, 2)
    left[:] = x
    np.reshape(whole, (2, 3))[1] = x * x
    with warnings.catch_warnings(action="ignore"):  # NumPy 2.5 deprecates it
        whole.shape = 3, 2
    return squares(whole @ x[:2])


@program
def buffers_are_invisible(x):
    rng, noise, order = np.random.default_rng(0), np.empty(3), np.array([1.0, 2.0, 3.0])
    rng.standard_normal(out=noise)
    rng.shuffle(order)
    rows = [np.zeros(3), np.ones(3), np.full(3, 2.0)]
    random.Random(1).shuffle(rows)
    ones = np.ones(3)
    io.BytesIO().write(ones)
    frame = pd.DataFrame({"a": np.ones(3), "b": np.zeros(3)})
    frame["c"] = np.full(3, 2.0)
    assert type(frame["a"] + ones) is type(ones + frame["a"]) is pd.Series
    assert type(ones + np.ma.array(ones)) is np.ma.MaskedArray
    assert memoryview(ones).nbytes == len(ones.tobytes()) == ones.view(np.uint8).size == 24
    banded = scipy.sparse.diags([np.ones(2), np.ones(3)], [-1, 0]).toarray()
    constant = scipy.linalg.expm(np.eye(3)) + banded + np.linalg.eigvals(np.eye(3)).real
    ones[0] = x[0]
    return squares(constant * noise * order * rows[0] * frame.to_numpy() * ones + x)


@program
def plain_arrays_are_exchanged(x):
    a, b, c = A * 2, np.arange(6.0).reshape(2, 3), np.linspace(0, 1, 3)
    a[0][1] += x[0]
    a.T[2] = x
    b[0, 0], b[1, 1] = x[1], x[2]
    c *= x
    c += c * x
    table, rows, d = {"k": A + 1}, [A[0] + 1], A[1] + 0
    table["k"] -= x
    rows[-1][[0, 2]] *= x[:2]
    np.multiply(x, x, out=d)
    e, filled = A + 0, A + 0
    filled.fill(x[2])
    np.add(e, filled, out=e)
    counts = A + 0
    np.add.at(counts, ([0, 0], [1, 1]), x[:2])
    return sum(map(squares, (a, b, c, table["k"], rows[0], d, e, counts)))


@program
def a_large_constant_is_overwritten(x):
    c, total = np.linspace(0, 1, 9000), 0.0
    for k in range(2):
        total += np.mean(c * x[k])
        c[5] = 50.0 * k
        total += np.mean(c * x[2])
        c += 1
        total += np.mean(c * x[0])
        np.sqrt(c, out=c)
        total += np.mean(c * x[1])
        c.fill(k)
    c += c * x[0]
    return total + np.mean(c)


@program
def closures_and_generators(x):
    state = A[0] + 0

    def push(v, /, scale=2.0, *, shift=float(x[2])):
        state[0] += scale * float(v) + shift

    def terms():
        yield from (math.sin(v) for v in x)

    @np.errstate(all="ignore")
    def decorated(v):
        return float(v)

    for term in terms():
        push(decorated(term))
    assert {"state", "push", "x"} <= locals().keys() <= {*closures_and_generators_names}
    return squares(state)


closures_and_generators_names = (
    *closures_and_generators.__code__.co_varnames,
    *closures_and_generators.__code__.co_cellvars,
)


class Vector:
    __slots__ = ("__parts",)

    def __init__(self, *parts):
        self.__parts = np.array(parts)

    def __getitem__(self, k):
        return float(self.__parts[k])

    def __setitem__(self, k, v):
        self.__parts[k] = float(v)

    def __iter__(self):
        yield from map(float, self.__parts)

    def __add__(self, other):
        return Vector(self[0] + other[0], self[1] + other[1])

    def __radd__(self, zero):
        return Vector(*self)

    def __rmul__(self, factor):
        return Vector(*[float(factor) * v for v in self])

    def __imul__(self, factor):
        self.__parts *= float(factor)
        return self

    def __neg__(self):
        return Vector(-float(self[0]), -self[1])

    def __abs__(self):
        return math.hypot(self[0], self[1])

    def __float__(self):
        return abs(self)


@program
def operators_of_a_class(x):
    v = float(x[2]) * Vector(x[0], 1.0) + -Vector(2.0, x[1])
    v *= x[0]
    v[1] += x[1]
    return abs(v) + float(sum([v, v]))


class Base:
    def __init__(self, w):
        self.w = np.asarray(w)

    @property
    def scale(self):
        return math.exp(self.w[0])

    @scale.setter
    def scale(self, v):
        self.w = np.array([math.log(v), *self.w[1:]])

    @classmethod
    def doubled(cls, w):
        return cls(2 * np.asarray(w))


class Model(Base):
    def __init__(self, w):
        super().__init__(w)

    @property
    def size(self):
        return super().scale + self.__length(self.w)

    @functools.cached_property
    def first(self):
        return float(self.w[0])

    @staticmethod
    def __length(w):
        return math.hypot(*w)

    def __call__(self, t):
        return self.size * math.sin(t) + self.first * self.first


@dataclasses.dataclass(frozen=True)
class Parameters:
    rate: float
    power: dataclasses.InitVar[float] = 1.0
    scratch: np.ndarray = dataclasses.field(default_factory=lambda: np.zeros(2))

    def __post_init__(self, power):
        object.__setattr__(self, "rate", math.pow(self.rate, power))


Pair = collections.namedtuple("Pair", "left right")


@program
def classes(x):
    model = Model.doubled(x)
    model.scale = x[1]
    parameters = Parameters(x[0], power=x[2])
    pair = Pair(np.zeros(2), SimpleNamespace(u=copy.deepcopy(np.ones(2))))
    pair.left[0] = pair.right.u[1] = parameters.rate
    return model(x[2]) + squares(pair[0]) + squares(pair.right.u) + getattr(model, "size", 0)


@program
def shuffled(x):
    table, rows = A * x, [x, 2 * x, x * x]
    np.random.default_rng(0).shuffle(table)
    np.random.default_rng(1).shuffle(table, axis=1)
    np.random.default_rng(2).shuffle(rows)
    return squares(table) + squares(rows)


@program
def statements(x):
    total: float = 0.0
    match {"kind": 1 + 2j, "value": x[0]}:
        case {"kind": 1 + 2j, "value": float(v)}:
            total += math.exp(v)
    with contextlib.suppress(ValueError):
        total += math.sqrt(-x[1])
    box = {"a": 1}
    del box["a"]
    logging.getLogger(__name__).debug("%f", total)
    return total + (y := float(x[2])) * y


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    check(PROGRAMS[name])


def test_second_derivatives():
    def f(x):
        out = np.zeros(2)
        out[0] = math.exp(2 * float(x[0]))
        out[1] = np.asarray(x[0] * x[1])
        return out.sum()

    assert_allclose(hessian(f)(np.array([0.0, 5.0])), [[4, 1], [1, 0]])


def test_operands_are_evaluated_once_and_in_order():
    def f(x, seen):
        def note(name, value):
            seen.append(name)
            return value

        a = [A + 0]
        note("a", a)[note("i", 0)][note("j", 1)] = note("v", x)
        note("a", a)[note("i", 0)][note("j", 2)] += note("v", x)
        return note("f", np.sum)(note("l", a[0]) * note("r", 2), axis=note("k", None))

    plain, followed = [], []
    f(POINT, plain)
    assert_allclose(grad(f)(POINT, followed), 4)
    assert followed == plain


def test_a_float_stays_weak():
    def f(x):
        assert (np.ones(2, "f") * float(x[0]) * math.exp(x[1])).dtype == np.float32
        return float(np.float32(x[0]))

    assert_allclose(grad(f)(POINT), [1, 0, 0])


def _sourceless(source):
    namespace = {"np": np}
    exec(compile(source, "<nowhere>", "exec"), namespace)
    return namespace["f"]


def test_a_function_without_source_runs_on_the_tracer_alone():
    assert_allclose(grad(_sourceless("def f(x): return np.sum(x * x)"))(POINT), 2 * POINT)
    with pytest.raises(NotDifferentiable, match="source cannot be found"):
        grad(_sourceless("def f(x): return np.asarray(x).sum()"))(POINT)


@functools.cache
def _cached(v):
    return v * v


def _caught(x):
    try:
        return bytes(memoryview(x))[0]
    except TypeError:
        return 0.0


def _lent(x):
    buffer = np.zeros(3)
    masked = np.ma.array(buffer)
    buffer[0] = x[0]
    return masked.sum()


@pytest.mark.parametrize(
    "f",
    [
        lambda x: _cached(x[0]),
        lambda x: np.random.default_rng(0).normal(x).sum(),
        lambda x: pd.Series(x).sum(),
        lambda x: np.array([x[0]], dtype=object)[0],
        lambda x: np.full(2, x[0], object)[0],
        lambda x: np.array([(x[0], 1)], "d,d")["f0"].sum(),
        lambda x: (scipy.sparse.csr_array(A) * x[0] @ A[0]).sum(),
        lambda x: (scipy.sparse.csr_array(A).multiply(x) @ x).sum(),
        lambda x: np.frombuffer(x).sum(),
        lambda x: math.nextafter(x[0], 1),
        lambda x: (A + 0).fill(x[0]),
        lambda x: np.ma.array(x).sum(),
        _caught,
        _lent,
    ],
)
def test_what_cannot_be_followed_is_refused_at_the_users_line(f):
    with pytest.raises(NotDifferentiable, match=r"test_following\.py"):
        grad(f)(POINT)
