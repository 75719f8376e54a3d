"""What `fuse` accepts, what it refuses, and the ufunc that it returns."""

import functools
import gc
import inspect
import math
import tracemalloc
import weakref

import numpy as np
import pytest
from scipy import special

import ufuncs as uf
from ufuncs import gradients
from ufuncs._fusion.expansion import expand
from ufuncs._fusion.lookup import fusion_of
from ufuncs._fusion.lowering import LEAVES, in_order
from ufuncs._fusion.promotion import Typed

from ..support.compare import assert_same
from ..support.leaks import NUMPY_LEAKS_ADDED_LOOPS
from ..support.process import output_of

X, Y = np.linspace(-2.5, 3, 23), np.linspace(0.25, 4, 23)
inner = uf.fuse(lambda a, b: (a * b, a > b))


def in_place(x, y):
    total = alias = x * 2
    total += y
    np.exp(total, out=total)
    return alias


def operations(function):
    definition = fusion_of(uf.fuse(function)).definition
    xp = Typed([X] * definition.inputs)
    results = [x.node for x in expand(xp, definition, xp.arguments)]
    names = [xp.graph.nodes[value].name for value in in_order(xp.graph, results)]
    return sorted(name for name in names if name not in LEAVES)


def scale_in_place(w, m):
    other_name = m
    other_name *= 0.9
    return w - m


def caught(x):
    try:
        return x * len(x)
    except TypeError:
        return x


@pytest.mark.parametrize(
    "function",
    [
        lambda x, y: (1 + x - y) * (2 - x) / y + 3 / y - abs(-x) + (+y),
        lambda x, y: x // y + x % y + 7 // y + 7 % y + divmod(x, y)[1],
        lambda x, y: y**x + 2**x + x**2 + y**0.5 + y**-1 + x**3 + x**0 + x**1 + y**-2.5,
        lambda x, y: ((x > 0) & (y <= 2) | ~(x != y)) ^ (x >= 1) | (x == 3) | (True & (x < -2)),
        lambda x, y: np.where(x > 0, x < 2, y > 1),
        lambda x, y: np.where(x, y, 5) + np.where(True, x, y) + (x > 0) * y + (x > 1).astype(float),
        lambda x, y: np.clip(x, 0, y) + np.clip(x, None, 1) + np.clip(x, min=0) + x.clip(-1, 1),
        lambda x, y: uf.clip(x, 0, None) + uf.round(y, 1) + np.round(x) + (y * 99).round(-1),
        lambda x, y: np.select([x < 0, x < 1], [-x, 7.0], y) + np.zeros_like(x) + np.ones_like(y),
        lambda x, y: np.radians(x) + np.degrees(y) + np.fabs(x.copy()),
        lambda x, y: special.expit(x) + special.ndtr(x) + special.erf(x) + special.xlogy(x, y),
        lambda x, y: np.float32(0.5) * x + np.int64(3) * y + np.array(2.0) + np.True_,
        lambda x, y: inner(x, y + 1)[0] + inner(x > 0, 0.5)[1],
        lambda x, y: gradients.exp_grad(y, x),
        lambda x, y: np.polyval([y, 2 * y], x) + np.poly1d([1, 2])(x) + x.real + x.imag,
        lambda x, y: np.nan_to_num(np.log(x), nan=y, neginf=-9) + np.angle(x, deg=True),
        lambda x, y: np.where(np.array(True), x, np.zeros_like(x, dtype=int) + np.sinc(y)),
        lambda x, y: y,
        in_place,
    ],
)
def test_spellings(function):
    np.testing.assert_allclose(uf.fuse(function)(X, Y), function(X, Y), 1e-14, 1e-14, strict=True)


def test_results_may_be_constants_arguments_or_repeats():
    got = uf.fuse(lambda x, y: (2, True, x, x + y, y + x, x > y, x > y))(X, Y)
    want = np.full(23, 2), np.full(23, True), X, X + Y, X + Y, X > Y, X > Y
    for ours, expected in zip(got, want, strict=True):
        assert_same(ours, expected)
    assert got[2] is not X


def test_nothing_is_computed_twice_or_in_vain():
    assert operations(lambda x: x**2) == ["square"]
    assert operations(lambda x: x.astype(int) // 8 % 2) == ["bitwise_and", "cast", "right_shift"]
    assert operations(lambda x, y: np.exp(x * y) - np.exp(y * x)) == ["exp", "multiply", "subtract"]
    assert operations(lambda x: (np.log(x), -x / 4)[1]) == ["multiply"]


def test_captured_scalars_are_frozen():
    scale = np.array(2.0)
    fused = uf.fuse(lambda x, *, shift=1: scale * x + shift)
    scale[...] = 5
    assert fused(3.0) == 7


def test_name_docstring_and_arguments():
    @uf.fuse
    def decay(t, rate=1.0):
        """Exponential decay."""
        return np.exp(-rate * t)

    assert type(decay) is np.ufunc
    assert (decay.__name__, decay.__doc__, decay.nin) == ("decay", "Exponential decay.", 2)
    assert list(inspect.signature(decay).parameters)[:3] == ["t", "rate", "out"]
    assert [x.__name__ for x in gradients.of(decay)] == ["decay_grad_t", "decay_grad_rate"]
    assert uf.fuse(functools.partial(in_place, y=0))([0.0]) == 1
    assert gradients.of(uf.fuse(lambda g, out, kwargs: g * out))[0](1, 2, 3, 4) == 3


@pytest.mark.parametrize("name", ["add", "sub", "power", "maximum", "ge", "exp"])
def test_a_name_that_others_dispatch_on_is_changed(name):
    def function(x, y):
        return x * y

    function.__name__ = name
    assert uf.fuse(function).__name__ == f"{name}_fused"


def from_another_trace(x):
    return uf.fuse(lambda y: x + y)(x)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: x if x > 0 else -x, "`if`.*np.where"),
        (lambda x: max(x, 0), "`max`.*np.maximum"),
        (lambda x: x / x.sum(), r"\.sum.*before or after"),
        (lambda x: x / np.mean(x), r"np\.mean.*before or after"),
        (lambda x: np.add.reduce(x), r"add\.reduce.*before or after"),
        (lambda x: x @ x, "matmul.*not elementwise"),
        (lambda x: x[0], "indexing.*before the call"),
        (lambda x: x / len(x), "len"),
        (lambda x: x * Y, "captured array.*argument"),
        (lambda x: Y * x, "captured array.*argument"),
        (lambda x: x * [1, 2], "captured array"),
        (lambda x: np.exp(x, out=Y), "captured array"),
        (lambda x: math.exp(x), r"math\.exp.*np\.exp"),
        (lambda x: np.asarray(x), "asarray"),
        (lambda x: x * "2", "type str"),
        (scale_in_place, r"argument m, or of another name.*m = m \+ y"),
        (lambda x: np.exp(x, out=x), "argument x"),
        (lambda x: x * 2 if isinstance(x, np.ndarray) else x * 3, "isinstance.*before the call"),
        (lambda x: x * 2 if np.isscalar(x) else x * 3, "isscalar"),
        (lambda x: x * 2 if type(x) is float else x * 3, "type of an argument"),
        (lambda x: x * 2 if np.iterable(x) else x * 3, "iteration"),
        (lambda x: x * 2 if np.ndim(x) else x * 3, "np.ndim"),
        (lambda x: x * 2 if hasattr(x, "shape") else x * 3, r"\.shape"),
        (lambda x: x * 2 if hasattr(x, "__len__") else x * 3, "len"),
        (lambda x: x * 2 if hasattr(x, "mask") else x * 3, "type of an argument"),
        (lambda x: x.astype("f", copy=False).__iadd__(1), "two names"),
        (caught, "len"),
        (lambda x: special.j0(x), "j0.*lack its share"),
        (lambda x: x.astype(object), "dtype object"),
        (lambda x: np.log(x, where=x > 0, out=x), "where=.*np.where"),
        (lambda x: np.where(x), "both choices"),
        (lambda x: None, "must return"),
        (lambda x: [x, x], "must return"),
        (lambda *x: x[0], r"\*x"),
        (lambda: 1, "at least one"),
        (from_another_trace, "another"),
        (3, "takes a function"),
    ],
)
def test_refusals_name_the_cause(function, message):
    with pytest.raises(TypeError, match=message):
        uf.fuse(function)


def test_limits():
    def endless(x):
        while True:
            x = x * 3 + 1

    def of(count):
        def function(*x):
            return math.prod(x)

        names = [
            inspect.Parameter(f"x{k}", inspect.Parameter.POSITIONAL_ONLY) for k in range(count)
        ]
        function.__signature__ = inspect.Signature(names)
        return function

    with pytest.raises(ValueError, match="at most 4096 operations"):
        uf.fuse(endless)
    with pytest.raises(ValueError, match="at most 31 arguments"):
        uf.fuse(of(32))
    with pytest.raises(ValueError, match="at most 32 results"):
        uf.fuse(lambda x: (x,) * 33)
    twos = np.full((31, 200), 2.0)
    for operands in (twos, twos[:, ::2], twos.astype("e") / 2):
        found = np.array(gradients.vjp(uf.fuse(of(31)), 1.0, *operands))
        assert_same(found, operands**30)


@pytest.mark.per_path
def test_a_dropped_ufunc_is_freed():
    def make_and_use():
        fused = uf.fuse(lambda x, y: np.exp(x) * y)
        fused(X, [1])
        gradients.vjp(fused, X, X, Y)
        return weakref.ref(fusion_of(fused))

    def bytes_left_by(make):
        sizes = []
        for _ in range(2):
            for _ in range(60):
                make()
            gc.collect()
            sizes.append(tracemalloc.get_traced_memory()[0])
        return (sizes[1] - sizes[0]) / 60

    assert make_and_use()() is None
    if NUMPY_LEAKS_ADDED_LOOPS:
        pytest.skip("this NumPy leaks a part of the ufunc")
    tracemalloc.start()
    try:
        # Some builds of NumPy make every loop immortal. Ours are two ufuncs of three loops each.
        per_loop = bytes_left_by(lambda: np.frompyfunc(abs, 1, 1))
        assert bytes_left_by(make_and_use) < 100 + 6 * per_loop
    finally:
        tracemalloc.stop()


@pytest.mark.once
def test_importing_the_package_leaves_the_machinery_unloaded():
    source = """
        import copyreg, sys
        print([name for name in sys.modules if "_fusion." in name])
        print(copyreg.dispatch_table[np.ufunc].__module__.split(".")[0])
    """
    assert output_of(source) == "[]\nnumpy"
