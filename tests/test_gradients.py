"""The conventions of the gradient ufuncs, and `of`, `vjp` and `unbroadcast`."""

import itertools

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support.compare import INVALID, assert_nowhere, assert_same, flags_of, recorded_flags
from .support.layouts import LAYOUTS
from .support.operands import everyday, mixed, special_grid
from .support.table import (
    BACKWARD,
    DIFFERENTIABLE,
    FORWARD,
    PRIMALS,
    each,
    inputs_of,
    loop_for,
    reference_of,
    ufunc_of,
)


def slope_points(op, loop):
    """The operands and slopes that the reference lists for one gradient ufunc."""
    primal, position = PRIMALS[op.name]
    count = len(primal.operands)
    rows = [row for row in reference_of(op).slope_points if row[count + position] is not None]
    chars = inputs_of(loop)[1:]
    operands = [np.array([row[i] for row in rows], char) for i, char in enumerate(chars)]
    return operands, np.array([row[count + position] for row in rows], loop[-1])


def assert_equal(got, want, operands):
    """The sign of a zero gradient is left open."""
    __tracebackhide__ = True
    wrong = (got != want) & ~(np.isnan(got) & np.isnan(want))
    assert_nowhere(wrong, operands, got=got, want=np.broadcast_to(want, got.shape))


@each([op for op in BACKWARD if reference_of(op).slope_points])
@pytest.mark.parametrize("g", [1, -2, 0])
def test_ties_zeros_and_infinities(op, g):
    """With g = 0, an infinite slope gives NaN."""
    for loop in op.loops:
        operands, slope = slope_points(op, loop)
        assert_equal(ufunc_of(op)(g, *operands), g * slope, operands)


@each([op for op in BACKWARD if reference_of(op).selects])
@pytest.mark.parametrize("g", [np.inf, -np.inf, np.nan])
def test_operand_that_was_not_selected_gets_zero(op, g):
    for loop in op.loops:
        _, *operands = special_grid(op, loop)
        slope = ufunc_of(op)(1, *operands)
        assert_equal(ufunc_of(op)(g, *operands), np.where(slope == 0, 0, g * slope), operands)
        assert not flags_of(ufunc_of(op), g, *operands)


@each([op for op in BACKWARD if op.constant_slope == 0])
def test_piecewise_constant_operator_has_zero_gradient(op):
    for loop, g in itertools.product(op.loops, [1, np.inf, np.nan]):
        _, *operands = special_grid(op, loop)
        assert_equal(ufunc_of(op)(g, *operands), 0, operands)


@pytest.mark.parametrize("gradient", [gradients.remainder_grad_x2, gradients.fmod_grad_x2])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_remainder_uses_the_quotient_of_the_forward_value(gradient, dtype):
    """1 / 0.1 rounds to 10, but 0.1 goes into 1 only nine times."""
    assert gradient(dtype(1), dtype(1), dtype(0.1)) == -9


def test_zero_times_an_infinite_slope_is_invalid():
    assert INVALID in flags_of(gradients.sqrt_grad, 0.0, 0.0)


@each(DIFFERENTIABLE)
def test_of(op):
    several = sum(map(bool, op.formulas)) > 1
    names = [f"{op.name}_grad_{x}" if several else f"{op.name}_grad" for x in op.operands]
    want = tuple(
        getattr(gradients, name) if formula else None
        for name, formula in zip(names, op.formulas, strict=True)
    )
    assert gradients.of(ufunc_of(op)) == want
    assert gradients.of(op.numpy_twin or ufunc_of(op)) == want


@each([op for op in FORWARD if not op.formulas])
def test_only_an_operator_without_a_float_result_lacks_gradients(op):
    assert not any(loop[-1] in "efd" for loop in op.loops)
    for ufunc in [ufunc_of(op), op.numpy_twin]:
        with pytest.raises(TypeError, match=op.name):
            gradients.of(ufunc)
        with pytest.raises(TypeError, match=op.name):
            gradients.vjp(ufunc, 1.0, *[1] * ufunc.nin)


@pytest.mark.parametrize("stranger", [np.matmul, np.nextafter, len, "add", None], ids=str)
def test_of_refuses_what_it_does_not_know(stranger):
    with pytest.raises(TypeError):
        gradients.of(stranger)


@each(DIFFERENTIABLE)
@pytest.mark.parametrize("char", "efd")
def test_vjp_sums_each_gradient_to_its_operand(op, char):
    shapes = [(4, 1, 5), (3, 1), ()][: len(op.operands)]
    operands = [everyday(op, loop_for(op, char), shape)[i] for i, shape in enumerate(shapes)]
    g = np.random.default_rng(0).uniform(-0.1, 0.1, np.broadcast_shapes(*shapes)).astype(char)
    before = [x.tobytes() for x in [g, *operands]]
    results = gradients.vjp(ufunc_of(op), g, *operands)
    assert type(results) is tuple
    for got, x, gradient in zip(results, operands, gradients.of(ufunc_of(op)), strict=True):
        if gradient is None:
            assert got is None
            continue
        assert (got.shape, got.dtype) == (x.shape, x.dtype)
        terms = gradient(g, *operands).astype(float)
        slots = np.broadcast_to(np.arange(x.size).reshape(x.shape), g.shape).ravel()
        want, size = (np.bincount(slots, weights.ravel()) for weights in [terms, abs(terms)])
        assert np.all(abs(got.ravel() - want) <= 4 * np.spacing(size.astype(char)))
    assert [x.tobytes() for x in [g, *operands]] == before


@each(DIFFERENTIABLE)
@pytest.mark.parametrize("char", "efd")
def test_vjp_without_broadcasting_is_each_gradient_ufunc(op, char):
    """The same bits and flags, although the gradients may be computed in one pass."""
    ufuncs = gradients.of(ufunc_of(op))
    record, char = next(filter(None, op.gradient_operators)), loop_for(op, char)[-1]
    g, *operands = (x.reshape(15, 41) for x in mixed(record, loop_for(record, char), 615))
    positions = range(len(operands))
    calls = [([layout(x) for x in [g, *operands]], None) for layout in LAYOUTS]
    calls += [([g, *operands], wrt) for wrt in itertools.combinations(positions, len(operands) - 1)]
    if len(operands) > 1:
        calls += [([g, *operands[:-1], operands[-1][0]], (*positions[:-1],))]
        calls += [([np.tile(x, (300, 1)) for x in [g, *operands]], None)]
    for arguments, wrt in calls:
        with recorded_flags() as got_flags:
            got = gradients.vjp(ufunc_of(op), *arguments, wrt=wrt)
        with recorded_flags() as want_flags:
            wanted = [ufuncs[i] if wrt is None or i in wrt else None for i in positions]
            want = [ufunc and ufunc(*arguments) for ufunc in wanted]
        assert_gradients(got, want)
        assert got_flags == want_flags


def assert_gradients(got, want):
    assert len(got) == len(want)
    for result, expected in zip(got, want, strict=True):
        if expected is None:
            assert result is None
        else:
            assert_same(result, expected)


X = np.array([[1.0, 2, 3], [4, 5, 6]])
F32 = np.float32


@pytest.mark.parametrize(
    ("arguments", "keywords", "want"),
    [
        ((1.0, X, X[0]), {}, (X[[0, 0]], [5.0, 7, 9])),
        (([1.0, 0, 2], X, 2.0), {}, ([[2.0, 0, 4]] * 2, 23.0)),
        ((1.0, X.tolist(), [[1.0], [2.0]]), {}, ([[1.0] * 3, [2.0] * 3], [[6.0], [15.0]])),
        ((1, 2.0, 3.0), {}, (3.0, 2.0)),
        ((X, F32(X), X), {}, (F32(X * X), X * X)),
        ((1.0, F32(X), 2.0), {}, (np.full((2, 3), 2, F32), F32(21))),
        ((np.ones((2, 3)), F32(X), 2.0), {}, (np.full((2, 3), 2, F32), F32(21))),
        ((1.0, X, 2), {}, (np.full((2, 3), 2.0), None)),
        ((1.0, X > 2, X), {}, (None, (X > 2) * 1.0)),
        ((1.0, X.astype(int), 2), {}, (None, None)),
        ((1.0, X.astype(np.int8), 0.5), {}, (None, 21.0)),
        ((1.0, X, X + 1), {"wrt": (1,)}, (None, X)),
        ((1.0, X, X), {"wrt": ()}, (None, None)),
        ((1.0, X[:0], X[0]), {}, (X[:0], np.zeros(3))),
    ],
)
@pytest.mark.parametrize("multiply", [uf.multiply, np.multiply], ids=["ours", "numpys"])
def test_vjp_of_a_product(multiply, arguments, keywords, want):
    assert_gradients(gradients.vjp(multiply, *arguments, **keywords), want)


@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_vjp_of_any_layout(layout):
    dx, dy = gradients.vjp(uf.multiply, layout(X), layout(X), layout(X[0]))
    assert (dx.tolist(), dy.tolist()) == ((X * X[0]).tolist(), [17, 29, 45])


def test_python_number_has_the_forward_calls_value_whatever_the_dtype_of_g():
    on_the_bound = gradients.vjp(uf.clamp, np.ones(1), F32([0.1]), 0.0, 0.1)
    assert_gradients(on_the_bound, (F32([1]), F32(0), F32(0)))
    for exp in [uf.exp, uf.fuse(lambda x: np.exp(x))]:
        assert_gradients(gradients.vjp(exp, F32(1), 100.0), (uf.exp(100.0),))


def test_masked_elements_add_nothing_to_a_sum():
    masked = np.ma.array(X, mask=X == 5)
    assert_same(gradients.vjp(uf.multiply, 1.0, masked, X[0])[1], [5.0, 2, 9])
    assert_same(gradients.vjp(uf.add, X, masked, 1.0)[1], 16.0)
    assert_same(gradients.unbroadcast(masked, 3), [5.0, 2, 9])


def test_matrix_is_summed_to_any_shape():
    assert_same(gradients.unbroadcast(np.ones((9000, 2)).view(np.matrix), 2), [9000.0, 9000])


def test_vjp_results_share_no_memory():
    """So that a caller may update one in place."""
    g = np.ones_like(X)
    for a, b in itertools.combinations([g, X, *gradients.vjp(uf.add, g, X, X)], 2):
        assert not np.shares_memory(a, b)


def test_gradient_that_is_not_wanted_is_not_computed():
    """The gradient in the exponent is NaN at a negative base."""
    assert flags_of(gradients.vjp, uf.power, 1.0, -X, 2.0) == {INVALID}
    assert not flags_of(gradients.vjp, uf.power, 1.0, -X, 2.0, wrt=(0,))
    assert not flags_of(gradients.vjp, uf.power, 1.0, -X, 2)


ROW = np.array([-2.0, 0, 0.5, 3])


@pytest.mark.parametrize(
    ("function", "operands", "keywords", "want"),
    [
        (uf.clip, (ROW, 0.0, 1.0), {}, ([0.0, 1, 1, 0], 1.0, 1.0)),
        (uf.clip, (ROW, 0.0, None), {}, ([0.0, 1, 1, 1], 1.0, None)),
        (uf.clip, (ROW, None, 0.5), {}, ([1.0, 1, 1, 0], None, 1.0)),
        (uf.clip, (ROW, None, None), {}, (np.ones(4), None, None)),
        (uf.clip, (F32(ROW), 0, 1), {}, (F32([0, 1, 1, 0]), None, None)),
        (uf.clip, (ROW,), {"min": 0.0}, ([0.0, 1, 1, 1],)),
        (uf.round, (ROW,), {}, (np.zeros(4),)),
        (uf.round, (ROW, 1), {}, (np.zeros(4), None)),
        (uf.round, (ROW,), {"decimals": 1}, (np.zeros(4),)),
    ],
)
def test_vjp_of_clip_and_round(function, operands, keywords, want):
    assert_gradients(gradients.vjp(function, 1.0, *operands, **keywords), want)


@pytest.mark.parametrize(
    ("arguments", "keywords", "error"),
    [
        ((np.ones(2), X, X), {}, ValueError),
        ((np.ones((4, 2, 3)), X, X), {}, ValueError),
        ((X, X[0], X[0]), {}, ValueError),
        ((1.0, X, np.ones(2)), {}, ValueError),
        ((1.0, X.astype(object), X), {}, TypeError),
        ((1.0, X, "1"), {"wrt": (0,)}, TypeError),
        ((1j, X, X), {}, TypeError),
        ((1.0, X), {}, TypeError),
        ((1.0, X, X, X), {}, TypeError),
        ((1.0, X, X), {"axis": 0}, TypeError),
        ((1.0, X, X), {"wrt": (2,)}, ValueError),
    ],
)
@pytest.mark.parametrize("ufunc", [uf.add, uf.multiply], ids=["add", "multiply"])
def test_vjp_refuses_bad_input(ufunc, arguments, keywords, error):
    with pytest.raises(error):
        gradients.vjp(ufunc, *arguments, **keywords)


@pytest.mark.parametrize(
    "shape", [(), (1,), (4,), (3, 1), (2, 1, 4), (1, 1, 1), (2, 3, 4)], ids=str
)
@pytest.mark.parametrize("char", "efd")
def test_unbroadcast(shape, char):
    g = np.arange(24).reshape(2, 3, 4).astype(char)
    slots = np.broadcast_to(np.arange(np.prod(shape, dtype=int)).reshape(shape), g.shape)
    want = np.bincount(slots.ravel(), g.ravel()).reshape(shape).astype(char)
    assert_same(gradients.unbroadcast(g, shape), want)


def test_unbroadcast_of_nothing_is_zero():
    assert_same(gradients.unbroadcast(np.ones((0, 3)), (1, 3)), np.zeros((1, 3)))


@pytest.mark.parametrize("shape", [(2,), (3, 2), (6,), (1, 2, 3), (0, 3)], ids=str)
def test_unbroadcast_refuses_a_shape_that_does_not_broadcast(shape):
    with pytest.raises(ValueError, match="broadcast"):
        gradients.unbroadcast(X, shape)


@pytest.mark.per_path
def test_float_power_is_differentiated_in_float64():
    x = np.float32([1e30, 1e30])
    _, in_exponent = gradients.vjp(np.float_power, np.ones(2, "f"), x, 2.1)
    np.testing.assert_allclose(in_exponent, 2 * float(x[0]) ** 2.1 * np.log(float(x[0])), 1e-14)
