"""The gufuncs' higher derivatives and forward mode, against differences of mpmath's values."""

import pickle

import numpy as np
import pytest
from mpmath import mp

import ufuncs as uf
from ufuncs import gradients

from ..libraries.cases import gufuncs, normal

pytestmark = pytest.mark.once

exp = np.frompyfunc(mp.exp, 1, 1)


def rms_norm(x, weight, eps):
    return x / mp.sqrt(sum(x * x) / len(x) + eps) * weight


EXACT = {
    uf.softmax: lambda x: exp(x) / sum(exp(x)),
    uf.log_softmax: lambda x: x - mp.log(sum(exp(x))),
    uf.logsumexp: lambda x: mp.log(sum(exp(x))),
    uf.cross_entropy: lambda x, label: mp.log(sum(exp(x))) - x[int(label)],
    uf.rms_norm: rms_norm,
    uf.layer_norm: lambda x, weight, bias, eps: rms_norm(x - sum(x) / len(x), weight, eps) + bias,
}

ROWS = {
    "everyday": [0.3, -1.2, 2.1, 0.7],
    "dominant": [45.0, 0.5, -1.0, 2.0],
    "offset": [1e6 + 0.25, 1e6 - 1, 1e6 + 2, 1e6],
}


def operands_of(op, x):
    if op is uf.cross_entropy:
        return [np.array(x), 0]
    others = [normal(len(x), k) for k in range(1, op.nin - 1)]
    return [np.array(x), *others, 1e-3][: op.nin]


def exact_derivative(op, g, operands, moves):
    """Of sum(g * op(...)), once along each of the moves, which are (position, direction)."""

    def loss(*steps):
        moved = [np.frompyfunc(mp.mpf, 1, 1)(x) for x in operands]
        for step, (position, direction) in zip(steps, moves, strict=True):
            moved[position] = moved[position] + direction.astype(object) * step
        return np.sum(EXACT[op](*moved) * np.asarray(g, object))

    with mp.workprec(150):
        return float(mp.diff(loss, [0] * len(moves), [1] * len(moves)))


@pytest.mark.parametrize("op", EXACT, ids=str)
@pytest.mark.parametrize("row", ROWS)
@pytest.mark.parametrize("order", [2, 3])
def test_higher_derivatives_in_both_modes(op, row, order):
    operands, rng = operands_of(op, ROWS[row]), np.random.default_rng(order)
    g = normal(np.shape(op(*operands)), 7)
    units = np.eye(4)
    for positions in {(0,) * order, *map(tuple, rng.integers(max(op.nin - 1, 1), size=(4, order)))}:
        *earlier, last = map(int, positions)
        moves = [(k, normal(4, 10 + depth)) for depth, k in enumerate(earlier)]
        want = [exact_derivative(op, g, operands, [*moves, (last, unit)]) for unit in units]
        # Each gradient takes the direction of the one before it as its g.
        function, inputs = op, operands
        for depth, (k, upstream) in enumerate(zip(earlier, [g, moves[0][1]], strict=False)):
            function, inputs = gradients.of(function)[depth + k], [upstream, *inputs]
        position, direction = len(earlier) + last, moves[-1][1]
        along = [[unit if k == position else None for k in range(len(inputs))] for unit in units]
        for got in (
            gradients.of(function)[position](direction, *inputs),
            gradients.vjp(function, direction, *inputs)[position],
            [gradients.jvp(function, tangents, *inputs) @ direction for tangents in along],
        ):
            np.testing.assert_allclose(got, want, rtol=0, atol=1e-13 * np.max(np.abs(want)) + 1e-40)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_a_norm_of_any_size_has_second_derivatives(scale):
    x, weight, g, h = (normal(4, seed) for seed in range(4))
    in_x = gradients.of(gradients.rms_norm_grad_x)[1]
    want = in_x(h, g, x, weight, 0.0) / scale / scale
    np.testing.assert_allclose(in_x(h, g, x * scale, weight, 0.0), want, rtol=1e-13)


def dot(xs, ys):
    return sum(np.sum(x * y) for x, y in zip(xs, ys, strict=True) if x is not None)


def assert_transposes(op, operands, **keywords):
    """The product of g with the jvp is that of the tangents with the vjp."""
    result = op(*operands, **keywords)
    g = normal(np.shape(result), 5)
    found = gradients.vjp(op, g, *operands, **keywords)
    tangents = [None if x is None else normal(x.shape, k) for k, x in enumerate(found)]
    moved = gradients.jvp(op, tangents, *operands, **keywords)
    assert (np.shape(moved), moved.dtype) == (np.shape(result), result.dtype)
    assert np.sum(g * moved) == pytest.approx(dot(found, tangents), rel=1e-11, abs=1e-12)


def test_forward_mode_is_the_transpose_of_reverse_mode_at_each_order():
    for op, operands in gufuncs():
        calls = [(op, operands)]
        for _ in range(2):
            calls += [
                (gradient, [normal(np.shape(f(*inputs)), len(inputs)), *inputs])
                for f, inputs in calls
                for gradient in gradients.of(f)
                if gradient
            ]
        for f, inputs in calls:
            assert_transposes(f, inputs)


@pytest.mark.parametrize(
    ("op", "shapes", "keywords"),
    [
        (uf.softmax, [(3, 4)], {"axis": 0}),
        (uf.log_softmax, [(3, 4, 2)], {"axes": [1, 0]}),
        (uf.logsumexp, [(3, 4)], {"axis": 0, "keepdims": True}),
        (gradients.softmax_grad, [(3,), (3, 4)], {"axis": 0}),
        (gradients.logsumexp_grad, [(), (3, 4)], {"axis": 0}),
        (gradients.of(gradients.logsumexp_grad)[0], [(3, 4), (4,), (3, 4)], {"axis": 0}),
    ],
)
def test_other_axes(op, shapes, keywords):
    assert_transposes(op, [normal(shape, k) for k, shape in enumerate(shapes)], **keywords)


HESSIAN = gradients.of(gradients.softmax_grad)[1]


def test_a_higher_gradient_is_called_as_a_gufunc_is():
    h, g, x = (normal((3, 4), seed) for seed in range(3))
    want = HESSIAN(h, g, x)
    np.testing.assert_array_equal(HESSIAN(h.T, g.T, x.T, axis=0), want.T)
    np.testing.assert_array_equal(HESSIAN(h.tolist(), g.astype(">f8"), x), want)
    assert HESSIAN(*(a.astype("f") for a in (h, g, x))).dtype == np.float32
    assert HESSIAN(h[:, :0], g[:, :0], x[:, :0]).shape == (3, 0)
    assert pickle.loads(pickle.dumps(HESSIAN)) is HESSIAN
    with pytest.raises(ValueError, match="does not fit"):
        HESSIAN(h, g, x.T)
    with pytest.raises(TypeError, match="misread a MaskedArray"):
        HESSIAN(h, g, np.ma.array(x))


def test_many_rows_give_what_each_gives():
    h, g, x = normal((3, 1, 500), 0), normal(500, 1), normal((70, 500), 2)
    want = [[HESSIAN(one[0], g, row) for row in x] for one in h]
    np.testing.assert_allclose(HESSIAN(h, g, x), want, rtol=1e-12, atol=1e-18)
