"""`autograd.grad` through our operators, against mpmath and autograd's own NumPy derivatives."""

import gc
import weakref
from functools import partial

import autograd
import autograd.numpy as anp
import mpmath
import numpy as np
import pytest
import xarray as xr
from autograd.scipy import special

import ufuncs as uf
import ufuncs.autograd
from ufuncs import gradients

from ..references import REFERENCES
from ..support.compare import assert_same, case
from ..support.operands import everyday
from ..support.process import output_of
from ..support.table import DIFFERENTIABLE, FORWARD, each, loop_for, ufunc_of
from .cases import bump, gufuncs, normal, polar

pytestmark = pytest.mark.once


def pulled_back(function, operands):
    """The gradients in all the float arrays, from one pass, under a fixed uneven weighting."""
    floats = [
        k for k, x in enumerate(operands) if isinstance(x, np.ndarray) and x.dtype.kind == "f"
    ]

    def of_floats(given):
        return function(
            *(given[floats.index(k)] if k in floats else x for k, x in enumerate(operands))
        )

    backward, result = autograd.make_vjp(of_floats)([operands[k] for k in floats])
    return [result, *backward(normal(np.shape(result), 9))]


def assert_like(ours, theirs, *operands):
    for got, want in zip(pulled_back(ours, operands), pulled_back(theirs, operands), strict=True):
        np.testing.assert_allclose(got, want, rtol=1e-12, atol=1e-14, strict=True)


def softmax(x, axis=-1):
    return anp.exp(x) / anp.sum(anp.exp(x), axis, keepdims=True)


def rms_norm(x, weight, eps):
    return x / anp.sqrt(anp.mean(x**2, -1, keepdims=True) + eps) * weight


def layer_norm(x, weight, bias, eps):
    return rms_norm(x - anp.mean(x, -1, keepdims=True), weight, eps) + bias


BY_AUTOGRAD = {
    "softmax": softmax,
    "log_softmax": lambda x: anp.log(softmax(x)),
    "logsumexp": lambda x: special.logsumexp(x, axis=-1),
    "cross_entropy": lambda x, label: -anp.log(softmax(x))[:, np.arange(5), label],
    "rms_norm": rms_norm,
    "layer_norm": layer_norm,
    "take_raise": lambda x, i: x[:, i],
    "take_wrap": lambda x, i: x[:, i % 5],
    "take_clip": lambda x, i: x[:, i.clip(0, 4)],
    "trace_offset": lambda x, k: anp.sum(x * np.eye(5, 6, k), (1, 2)),
    "gelu": lambda x: x * special.erfc(-x / 2**0.5) / 2,
}


@pytest.mark.filterwarnings("ignore:Output seems independent")
@each(DIFFERENTIABLE)
def test_every_operator(op):
    first, *others = everyday(op, loop_for(op, "d"), (3, 4))
    operands = (first, *(x[0] for x in others))
    result, *found = pulled_back(ufunc_of(op), operands)
    assert_same(result, ufunc_of(op)(*operands))
    points = [list(map(mpmath.mpf, map(float, point))) for point in np.broadcast(*operands)]
    floats = [k for k, x in enumerate(operands) if x.dtype.kind == "f"]
    for k, got in zip(floats, found, strict=True):
        slopes = [float(REFERENCES[op.name].slopes[k](*point)) for point in points]
        terms = normal(first.shape, 9) * np.reshape(slopes, first.shape)
        want = terms.sum(0) if k else terms
        np.testing.assert_allclose(got, want, rtol=1e-12, atol=1e-14, strict=True)


def test_every_gufunc():
    for gufunc, operands in gufuncs():
        with case(gufunc):
            assert_like(gufunc, BY_AUTOGRAD[gufunc.__name__], *operands)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lambda x: uf.softmax(x, axis=0), lambda x: softmax(x, 0)),
        (
            lambda x: uf.logsumexp(x, axis=0, keepdims=True),
            lambda x: special.logsumexp(x, axis=0, keepdims=True),
        ),
        (
            lambda x: uf.take(x, [[5, -1], [1, 1]], 1, mode="wrap"),
            lambda x: x[:, np.array([[1, 3], [1, 1]])],
        ),
        (lambda x: uf.take(x, 6), lambda x: x[1, 2]),
        (lambda x: uf.take(x, anp.abs(x[0]).astype(int), 0), lambda x: x[np.zeros(4, int)]),
        (lambda x: uf.trace(x, 1, axis1=1, axis2=0), lambda x: x[1, 0] + x[2, 1]),
        (lambda x: uf.clip(x, -0.5, 0.5), lambda x: anp.clip(x, -0.5, 0.5)),
        (lambda x: uf.clip(x, max=x[0] / 2), lambda x: anp.minimum(x, x[0] / 2)),
        (lambda x: uf.clip(np.zeros(4), x, None), lambda x: anp.maximum(0, x)),
        (lambda x: uf.round(x, 1) * x, lambda x: anp.round(x, 1) * x),
        (lambda x: uf.where(x - x[0], x, 2 * x), lambda x: x * np.array([[2], [1], [1]])),
        (lambda x: uf.where(uf.greater(x, 0), x, 0), lambda x: anp.maximum(x, 0)),
        (lambda x: uf.multiply(x, x), lambda x: x**2),
        (
            lambda x: bump(x, x[0] / 2),
            lambda x: (
                (x > x[0] / 2) * anp.exp(-((x - x[0] / 2) ** 2) / 50) + (x <= x[0] / 2) * x / 2
            ),
        ),
        (
            lambda x: anp.prod(anp.array(polar(x, 0.5)), 0),
            lambda x: anp.hypot(x, 0.5) * anp.arctan2(0.5, x) * (x > 0.5),
        ),
        (lambda x: bump(xr.DataArray(x), 9.0).data, lambda x: x / 2),
    ],
)
def test_functions_keywords_and_fused_ufuncs(ours, theirs):
    assert_like(ours, theirs, normal((3, 4)))


def test_a_whole_program():
    def loss(module, parameters):
        table, weight, bias, dense = parameters
        hidden = module["layer_norm"](module["take"](table, [2, 0, 2]), weight, bias, 1e-5)
        return -module["trace"](module["log_softmax"](module["gelu"](hidden) @ dense))

    parameters = [normal(shape, k) for k, shape in enumerate([(3, 4), 4, 4, (4, 3)])]
    ours = vars(uf) | {"take": lambda table, ids: uf.take(table, ids, 0)}
    theirs = BY_AUTOGRAD | {"take": lambda table, ids: table[np.array(ids)], "trace": anp.trace}
    assert_like(lambda *p: loss(ours, p), lambda *p: loss(theirs, p), *parameters)


def test_numpys_own_derivatives_still_work_under_accelerate():
    with uf.accelerate():
        assert autograd.grad(autograd.grad(lambda x: np.exp(2 * x)))(0.0) == 4


def test_python_float_in_a_far_tail():
    with mpmath.workdps(60):
        want = float(mpmath.diff(lambda x: 1 / (1 + mpmath.exp(-x)), 50))
    assert autograd.grad(lambda x: uf.sigmoid(x))(50.0) == pytest.approx(want, rel=1e-15, abs=0)
    assert autograd.grad(uf.sigmoid)(50.0) == pytest.approx(want, rel=1e-15, abs=0)


def test_gradient_has_the_operands_dtype():
    assert_same(autograd.elementwise_grad(uf.square)(np.float32([3])), np.float32([6]))


@each([op for op in FORWARD if op.predicate])
def test_predicates_are_constants(op):
    x, truth = np.array([0.0, -1, np.inf]), []
    autograd.grad(lambda x: truth.append(ufunc_of(op)(*[x, 0.0][: len(op.operands)])) or x[0])(x)
    assert type(truth[0]) is np.ndarray
    assert_same(truth[0], op.numpy_twin(*[x, 0.0][: len(op.operands)]))


def test_fused_ufunc_is_not_kept_alive():
    cube = uf.fuse(lambda x: (x**3, x))
    assert autograd.grad(lambda x, f: f(x)[0])(2.0, cube) == 12
    fusion = weakref.ref(cube._fusion)
    parts = weakref.ref(cube._fusion.results[0]._fusion)
    del cube
    gc.collect()
    assert fusion() is parts() is None


def through_gufunc(f, first, *others):
    *others, x = others
    scaled = [x * y if np.ndim(y) and y.dtype.kind == "f" else y for y in others]
    return anp.sum(f(anp.sin(x * first), *scaled) ** 2)


SCALAR_FUNCTIONS = [
    (uf.exp, anp.exp),
    (lambda x: bump(x, 0.0), lambda x: anp.exp(-(x**2) / 50)),
    (lambda x: uf.take(x * np.arange(3), [1, 1])[0] ** 4, lambda x: x**4),
    (lambda x: uf.trace(x * np.eye(2)) ** 4, lambda x: 16 * x**4),
    (lambda x: uf.clip(x, 0, 9) ** 4, lambda x: x**4),
    (lambda x: uf.where(x, uf.sin(x), uf.sqrt(x)), anp.sin),
    (lambda x: anp.sum(uf.power(np.arange(1.0, 4), x)), lambda x: anp.sum(np.arange(1.0, 4) ** x)),
    (lambda x: gradients.tanh_grad(x, x), lambda x: x / anp.cosh(x) ** 2),
    (lambda x: gradients.unbroadcast(x**4 * np.ones(3), ()), lambda x: 3 * x**4),
    (lambda x: gradients.vjp(uf.power, x, x, 3.0)[0], lambda x: 3 * x**3),
    (lambda x: gradients.jvp(uf.power, (x, None), x, 3.0), lambda x: 3 * x**3),
    (
        lambda x: uf.logsumexp(x * normal((3, 2)), axis=0, keepdims=True)[0, 1],
        lambda x: anp.log(anp.sum(anp.exp(x * normal((3, 2))[:, 1]))),
    ),
    *(
        [partial(through_gufunc, f, *operands) for f in (gufunc, BY_AUTOGRAD[gufunc.__name__])]
        for gufunc, operands in gufuncs()
    ),
]


@pytest.mark.parametrize(("ours", "theirs"), SCALAR_FUNCTIONS)
@pytest.mark.parametrize("modes", ["f", "rr", "rf", "fr", "ff", "rrr", "rfr"])
def test_both_modes_to_any_order(ours, theirs, modes):
    for mode in modes:
        ours = (autograd.grad if mode == "r" else autograd.deriv)(ours)
        theirs = autograd.grad(theirs)
    assert ours(0.7) == pytest.approx(theirs(0.7), rel=1e-11, abs=1e-11)


def test_a_hessian_keeps_float32():
    hessian = autograd.hessian(lambda w: anp.sum(uf.multiply(np.ones((3, 2), "f"), w) ** 2))
    assert_same(hessian(np.ones(2, "f")), 6 * np.eye(2, dtype="f"))


@pytest.mark.parametrize(
    ("buffer", "step"),
    [
        (np.zeros(1, int), uf.take),
        ([0], uf.take),
        (np.zeros(1), lambda x, k: uf.where(k == np.arange(3), x, 0)),
    ],
)
def test_a_constant_may_be_overwritten_before_the_backward_pass(buffer, step):
    def loss(x):
        total = 0
        for buffer[0] in range(3):
            total = total + anp.sum(step(x, buffer))
        return total

    assert autograd.grad(loss)(np.ones(3)).tolist() == [1, 1, 1]


def test_a_factor_may_be_overwritten_too():
    def loss(x):
        factor, total = np.zeros(1), 0
        for factor[0] in (1, 2, 3):
            total = total + uf.multiply(factor, x)[0]
        return total

    assert autograd.grad(loss)(1.0) == 6


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda x: uf.rms_norm(x, x, x[0]), "no gradient in eps"),
        (lambda x: uf.exp(x.astype(int)), "not a float"),
        (lambda x: uf.absolute(x * 1j), "complex"),
        (lambda x: uf.exp(x, np.empty(2)), "`out`"),
        (lambda x: uf.exp(x, where=[True, False]), "`where`"),
        (lambda x: uf.add.reduce(x), "NotImplemented"),
    ],
)
def test_what_has_no_gradient_is_an_error(function, message):
    with pytest.raises(TypeError, match=message):
        autograd.elementwise_grad(function)(np.ones(2))


def test_the_import_is_what_registers():
    script = """
        import sys
        print([name for name in ("autograd", "dask", "pandas", "xarray") if name in sys.modules])
        import autograd
        try:
            autograd.grad(uf.relu)(2.0)
        except TypeError as error:
            print(error)
        import ufuncs.autograd
        print(autograd.grad(uf.relu)(2.0))
    """
    first, error, slope = output_of(script).splitlines()
    assert (first, slope) == ("[]", "1.0")
    assert "import ufuncs.autograd" in error
