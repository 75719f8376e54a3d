"""`grad` and its kin: what they take, and what they give."""

import inspect
import pickle
from collections import namedtuple
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize

import ufuncs as uf
from ufuncs import gradients
from ufuncs.gradients import NotDifferentiable, grad, hessian, hvp, jacobian, value_and_grad

pytestmark = pytest.mark.once

X = np.array([1.0, 2.0, 3.0])


def weighted(x, weight=2.0, *, power=2):
    return np.sum(weight * x**power)


def rosenbrock(x):
    return np.sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def test_wrt_is_a_position_a_name_or_a_tuple():
    assert_array_equal(grad(weighted)(X), [4, 8, 12])
    assert grad(weighted, 1)(X, 5.0) == 14
    assert grad(weighted, "weight")(X, weight=5.0) == grad(weighted, "weight")(X) == 14
    assert_array_equal(grad(weighted)(x=X), [4, 8, 12])
    in_power, in_x = grad(weighted, ("power", 0))(X, power=1)
    assert in_power == pytest.approx(2 * np.sum(X * np.log(X)))
    assert_array_equal(in_x, [2, 2, 2])


@pytest.mark.parametrize("wrt", [3, "bias", (0, "x")])
def test_a_wrong_wrt_is_named(wrt):
    with pytest.raises((TypeError, ValueError), match="wrt="):
        grad(weighted, wrt)(X)


def test_a_gradient_has_the_structure_shapes_and_dtypes_of_its_argument():
    pair = namedtuple("pair", "a b")
    given = {
        "w": [X.astype("f"), 2],
        "p": pair(np.float32(3), np.array(4.0)),
        "unused": X,
        "no": None,
    }
    found = grad(lambda t: t["w"][0].sum() * t["w"][1] + t["p"].a * t["p"].b)(given)
    assert_array_equal(found["w"][0], np.full(3, 2, "f"), strict=True)
    assert_array_equal(found["unused"], np.zeros(3), strict=True)
    assert (found["w"][1], found["p"], found["no"]) == (6, pair(4, 3), None)
    assert list(map(type, (found["w"][1], *found["p"]))) == [np.float64, np.float32, np.ndarray]


def unaligned(x):
    array = np.zeros(x.nbytes + 1, "B")[1:].view(x.dtype)
    array[:] = x
    return array


@pytest.mark.parametrize(
    "x",
    [X.astype(">f8"), unaligned(X), np.broadcast_to(X, 3), X[::-1].copy()[::-1], X.astype(int)],
    ids=["swapped", "unaligned", "read-only", "reversed", "integers"],
)
def test_any_array_gives_the_gradient_of_a_clean_one(x):
    assert_array_equal(grad(weighted)(x), np.array([4.0, 8, 12]), strict=True)
    assert_array_equal(grad(weighted, 1)(X, x), X**2, strict=True)
    assert_array_equal(grad(weighted)(X, x), 2 * X**2, strict=True)


def test_an_empty_argument_has_an_empty_gradient():
    assert grad(weighted)(np.zeros((0, 2))).shape == (0, 2)
    assert hessian(weighted)(np.zeros(0)).shape == (0, 0)


@pytest.mark.parametrize("x", ["text", np.ma.array(X), np.array([True]), object()])
def test_an_argument_that_is_no_number_is_refused(x):
    with pytest.raises(TypeError, match="cannot differentiate in"):
        grad(np.sum)(x)


@pytest.mark.parametrize("f", [np.sin, lambda x: None, lambda x: (x[0], x[1]), lambda x: 1j * x[0]])
def test_a_gradient_needs_a_real_scalar(f):
    with pytest.raises(TypeError, match="scalar result"):
        grad(f)(X)


def test_results_are_plain_and_the_callers_own():
    def f(a, b):
        total = a + b
        a[0] = 7
        return total.sum(), {"total": total, "note": "text"}

    a = X.copy()
    (value, aux), (in_a, in_b) = value_and_grad(f, (0, 1), has_aux=True)(a, a)
    assert type(value) is np.float64
    assert type(aux["total"]) is np.ndarray
    assert aux["note"] == "text"
    assert_array_equal(a, X)
    in_a += 1
    assert_array_equal(in_b, [1, 1, 1])


def test_scipy_minimizes_with_them():
    x = np.array([0.3, -0.7, 1.9, 0.2])
    assert_allclose(grad(rosenbrock)(x), optimize.rosen_der(x), rtol=1e-14)
    assert_allclose(hessian(rosenbrock)(x), optimize.rosen_hess(x), rtol=1e-14)
    fit = optimize.minimize(
        value_and_grad(rosenbrock), x, jac=True, hessp=hvp(rosenbrock), method="trust-ncg"
    )
    assert_allclose(fit.x, 1, rtol=1e-4)


@pytest.mark.parametrize("rows", [1, 40], ids=["reverse", "forward"])
def test_a_jacobian_has_the_results_shape_and_then_the_arguments(rows):
    t = np.arange(2.0 * rows).reshape(rows, 2) / 40
    found = jacobian(lambda p: p[0, 0] * np.exp(p[0, 1] * t))(np.array([[2.0, 0.5]]))
    expected = np.stack([np.exp(t / 2), 2 * t * np.exp(t / 2)], -1)[:, :, None]
    assert_allclose(found, expected, rtol=1e-14, strict=True)


@pytest.mark.parametrize("copies", [1, 5], ids=["reverse", "forward"])
def test_an_infinite_slope_spoils_no_other_entry_of_a_jacobian(copies):
    found = jacobian(lambda x: np.sqrt(x) * np.ones((copies, 1)))(np.array([0.0, 4.0]))
    assert_array_equal(found, [[[np.inf, 0], [0, 0.25]]] * copies)


def test_a_hessian_in_several_arguments_has_a_block_for_each_pair():
    (xx, xw), (wx, ww) = hessian(weighted, (0, "weight"))(X, 5.0)
    assert_array_equal(xx, 10 * np.eye(3))
    assert_array_equal([xw, wx], [2 * X, 2 * X])
    assert ww == 0


def test_the_calls_nest_without_confusing_their_variables():
    assert grad(grad(grad(np.sin)))(1.0) == pytest.approx(-np.cos(1))
    assert grad(lambda x: x * grad(lambda y: x + y)(x))(3.0) == 1
    assert grad(lambda x: grad(lambda y: x * x * y * y)(2.0))(3.0) == 24
    assert grad(lambda x: gradients.jvp(np.multiply, (1.0, None), x, x))(3.0) == 1
    assert_allclose(grad(lambda x: gradients.vjp(np.exp, x, x)[0].sum())(X), (1 + X) * np.exp(X))
    assert_allclose(grad(lambda x: hessian(weighted)(x, power=3).sum())(X), [12] * 3)


def test_vjp_and_jvp_take_any_function():
    def f(x, n, scale):
        return {"a": x**n, "b": scale * x.sum()}

    in_x, in_n, in_scale = gradients.vjp(f, {"a": X, "b": 2.0}, X, 2, 3.0)
    assert_array_equal(in_x, 2 * X**2 + 6)
    assert (in_n, in_scale) == (None, 12)
    found = gradients.jvp(f, (1.0, None, 2.0), X, 2, 3.0)
    assert_array_equal(found["a"], 2 * X)
    assert found["b"] == 21
    with pytest.raises(ValueError, match="does not broadcast"):
        gradients.vjp(lambda x: x, np.ones(2), X)


def test_our_own_ufuncs_have_derivatives():
    fused = uf.fuse(lambda a, b: a * np.sin(b))
    assert_allclose(grad(lambda x: fused(x, x).sum())(X), np.sin(X) + X * np.cos(X))
    assert_allclose(grad(lambda x: fused.sum(x, 2.0))(X), [np.sin(2)] * 3)
    p = np.exp(X) / np.exp(X).sum()
    assert_allclose(hessian(uf.logsumexp)(X), np.diag(p) - np.outer(p, p), rtol=1e-13)
    assert_allclose(grad(lambda x: uf.softmax(x[:, None], axis=0)[0, 0])(X), p[0] * ([1, 0, 0] - p))


def test_stop_gradient_gives_a_constant():
    assert_array_equal(grad(lambda x: np.sum(x * gradients.stop_gradient({"x": x})["x"]))(X), X)
    assert gradients.stop_gradient(X) is X


def test_a_custom_rule_stands_for_compiled_code():
    def compiled(a, b):
        return np.frombuffer(a.tobytes()) ** 2 * b

    f = gradients.custom_vjp(compiled, lambda g, a, b: (2 * g * a * b, g * a * a))
    in_a, in_b = grad(lambda a, b: f(a, b).sum(), (0, 1))(X, 2.0)
    assert_array_equal(in_a, 4 * X)
    assert in_b == 14
    assert_array_equal(hessian(lambda a: f(a, 2.0).sum())(X), 4 * np.eye(3))
    assert_array_equal(f(X, 1.0), X**2)


def test_a_custom_rule_cannot_miss_a_value_or_misshape_a_gradient():
    with pytest.raises(NotDifferentiable, match="not among its"):
        grad(lambda x: gradients.custom_vjp(lambda a: a * x, lambda g, a: g)(x))(2.0)
    with pytest.raises(ValueError, match="custom rule gave"):
        grad(gradients.custom_vjp(np.sum, lambda g, a: np.ones(2)))(X)


def test_a_transform_keeps_the_parameters_and_pickles():
    assert inspect.signature(grad(weighted)) == inspect.signature(weighted)
    assert_array_equal(pickle.loads(pickle.dumps(grad(weighted)))(X), [4, 8, 12])


@pytest.mark.threaded
def test_threads_differentiate_at_once():
    points = np.random.default_rng(0).normal(size=(32, 5000))
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(grad(rosenbrock), points))
    assert_allclose(found, [optimize.rosen_der(x) for x in points], rtol=1e-9)
