"""Derivatives in and through complex values, against mpmath and differences of NumPy's values."""

import pickle

import mpmath
import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, case, recorded_flags
from ..support.table import DIFFERENTIABLE, each, ufunc_of

pytestmark = pytest.mark.per_path

COMPLEX_OPERATORS = [op for op in DIFFERENTIABLE if op.complex_loops and op.name != "where"]


def sample(seed, shape=(5,), dtype="D"):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, shape) + 1j * rng.uniform(-2, 2, shape)
    return (x if dtype in "FD" else abs(x.real) + 0.3).astype(dtype)


def like(x, seed):
    return sample(seed, np.shape(x), "D" if np.iscomplexobj(x) else "d")


def difference(f, operands, k, direction, h=1e-3):
    """The derivative along a direction in one operand, with an error of order h**4."""

    def at(step):
        return f(*(x + step * direction if j == k else x for j, x in enumerate(operands)))

    return (8 * (at(h / 2) - at(-h / 2)) - (at(h) - at(-h))) / (6 * h)


def gradient_by_differences(f, g, operands, k):
    """dL/dRe + i dL/dIm of the loss Re(sum(conj(g) * f))."""
    x = np.asarray(operands[k])
    found = np.zeros(x.shape, np.promote_types(x.dtype, float))
    for index in np.ndindex(x.shape):
        for unit in (1, 1j)[: 1 + np.iscomplexobj(x)]:
            direction = np.zeros_like(found)
            direction[index] = unit
            slope = difference(f, operands, k, direction)
            found[index] += unit * np.sum(np.conj(g) * slope).real
    return found


def assert_close(got, want, tolerance=1e-7):
    assert (np.shape(got), np.iscomplexobj(got)) == (np.shape(want), np.iscomplexobj(want))
    np.testing.assert_allclose(got, want, rtol=tolerance, atol=tolerance)


def check_both_modes(op, model, *operands, **keywords):
    result = model(*operands)
    g = like(result, 10)
    found = gradients.vjp(op, g, *operands, **keywords)
    tangents, along = [None] * len(operands), np.zeros_like(result)
    for k, x in enumerate(operands):
        if np.asarray(x).dtype.kind not in "fc":
            assert found[k] is None
            continue
        assert_close(found[k], gradient_by_differences(model, g, operands, k))
        tangents[k] = like(x, 20 + k)
        along = along + difference(model, operands, k, tangents[k])
    assert_close(gradients.jvp(op, tangents, *operands, **keywords), along)


@each(COMPLEX_OPERATORS)
def test_three_orders_of_each_operator(op):
    """The first order is held against NumPy, and each further one against the one before."""
    for kinds in {1: ["D"], 2: ["DD", "dD", "Dd"]}[len(op.operands)]:
        function, model = ufunc_of(op), op.numpy_twin
        operands = [sample(k, (2,), kind) for k, kind in enumerate(kinds)]
        for order in range(3 if "d" not in kinds else 2):
            with case(kinds, order):
                check_both_modes(function, model, *operands)
                g = like(model(*operands), 30 + order)
                whole = gradients.vjp(function, g, *operands)
                for gradient, want in zip(gradients.of(function), whole, strict=True):
                    assert_same(gradient(g, *operands), want)
            function = model = gradients.of(function)[-1]
            operands = [g, *operands]


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize(
    ("name", "slope"),
    [
        ("exp", mpmath.exp),
        ("expm1", mpmath.exp),
        ("log", lambda z: 1 / z),
        ("log1p", lambda z: 1 / (1 + z)),
        ("sqrt", lambda z: 1 / (2 * mpmath.sqrt(z))),
        ("reciprocal", lambda z: -1 / z**2),
        ("sin", mpmath.cos),
        ("cos", lambda z: -mpmath.sin(z)),
        ("sinh", mpmath.cosh),
        ("cosh", mpmath.sinh),
        ("tanh", lambda z: mpmath.sech(z) ** 2),
        ("absolute", lambda z: mpmath.conj(z) / abs(z)),
    ],
)
def test_slopes_keep_their_relative_accuracy(name, slope, dtype):
    points = [30 + 1j, -30 - 2j, 2 - 30j, 1e-9 + 2e-9j, -1 + 1e-5j, 1e-4 + np.pi / 2 * 1j]
    z = np.array([*points, *sample(0, 20)], dtype)
    (got,) = gradients.vjp(getattr(uf, name), 1.0, z)
    with mpmath.workprec(150):
        want = np.array([complex(slope(mpmath.mpc(complex(x)))) for x in z]).conj()
    assert got.dtype == dtype
    assert np.max(abs(got - want) / abs(want)) < 12 * np.finfo(dtype).eps


def test_tails_cuts_and_zeros():
    with recorded_flags() as flags:
        assert gradients.tanh_grad(1.0, [800 + 1j, -800 + 1j]).tolist() == [0, 0]
        assert gradients.absolute_grad(1.0, [0j, 3e300 + 4e300j]) == pytest.approx([0, 0.6 + 0.8j])
        assert gradients.vjp(uf.power, 1.0, 0j, 2.0) == (0, 0)
    assert not flags
    curvature = gradients.of(gradients.tanh_grad)[1](1.0, 1.0, 30 + 1j)
    assert curvature == pytest.approx(-8 * np.exp(-2 * (30 - 1j)), rel=1e-13, abs=0)
    sides = np.array([complex(-4, 0.0), complex(-4, -0.0)])
    assert gradients.sqrt_grad(1.0, sides).tolist() == [0.25j, -0.25j]


FORMULAS = [
    lambda z, w, k: z * np.exp(1j * k * abs(z) ** 2) + w,
    lambda z, w, k: np.angle(z * w.conjugate()) * k + z.real * np.imag(w) ** 2,
    lambda z, w, k: np.where(z.real > 0, z / w, np.maximum(k, w.imag)),
    lambda z, w, k: np.polyval([w, 2j * w, w * w], z) + np.nan_to_num(z * (w / k + 1j) ** 2),
    lambda z, w, k: abs(np.exp(1j * k) + 2) * k,
    lambda z, w, k: gradients.multiply_grad_x1(z * w, k, w * w),
]


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize(
    "operands",
    [
        (sample(0, (2, 3)), sample(1, (3,)), sample(2, (2, 1), "d")),
        (sample(0, (3,)), 0.5 - 1.5j, 0.7),
        (sample(0, (3,), "d"), np.complex128(0.5 - 1.5j), np.float64(0.7)),
    ],
    ids=["arrays", "numbers", "scalars"],
)
def test_formulas(formula, operands):
    shape = np.broadcast_shapes(*map(np.shape, operands))

    def model(*x):
        return np.broadcast_to(formula(*x), shape)

    fused = uf.fuse(formula)
    check_both_modes(fused, model, *operands)
    check_both_modes(fused.mean, lambda *x: model(*x).mean(-1), *operands, axis=-1)


def test_second_derivatives_of_a_formula_that_is_not_holomorphic():
    operands = (sample(3, (2,)), sample(0, (2,)), 0.5j, sample(1, (2,), "d"))
    for gradient in gradients.of(uf.fuse(FORMULAS[0]))[::2]:
        check_both_modes(pickle.loads(pickle.dumps(gradient)), gradient, *operands)


def test_complex_values_inside_a_real_function():
    power = uf.fuse(lambda a, b: abs(2 * a + 3j * b) ** 2)
    assert gradients.vjp(power, 1.0, 1.0, 2.0) == pytest.approx((8, 36))
    assert gradients.jvp(power, (1.0, 1.0), 1.0, 2.0) == pytest.approx(44)


def test_selections():
    z, w, chosen = sample(0), sample(1, ()), np.arange(5) % 2 == 0
    check_both_modes(np.where, np.where, chosen, z, w)
    check_both_modes(np.divide, lambda a, b: np.where(chosen, a / b, 0), z, w, where=chosen)
    guarded, z = uf.fuse(lambda z: np.where(z != 0, np.log(z), 0)), np.array([0, 2j])
    assert gradients.vjp(guarded, 1.0, z)[0].tolist() == [0, 0.5j]
    assert gradients.jvp(guarded, (1.0,), z).tolist() == [0, -0.5j]


def test_take_and_trace():
    a, indices = sample(0, (3, 4)), np.array([2, 0, 2])
    check_both_modes(np.take, lambda *x: np.take(*x, axis=1), a, indices, axis=1)
    check_both_modes(np.trace, np.trace, a, 1)
    check_both_modes(uf.trace, lambda a: np.trace(a, dtype="D"), a.real, dtype="D")
    for gufunc, fixed in ((uf.take_raise, indices), (uf.trace_offset, np.array(1))):
        check_both_modes(gufunc, gufunc, a, fixed)
        transpose = gradients.of(gufunc)[0]
        g = like(gufunc(a, fixed), 1)
        check_both_modes(transpose, transpose, g, a, fixed)
        check_both_modes(transpose, transpose, g.real, a, fixed)


@pytest.mark.parametrize(
    ("operands", "dtypes"),
    [
        ((sample(0, 3, "F"), sample(1, 3, "d")), "Fd"),
        ((sample(0, 3, "e"), 2j), "eF"),
        ((sample(0, 3, "F"), 2.0), "Ff"),
        (([1j, 2], np.float32(3)), "Df"),
        ((sample(0, 3).astype(">D"), sample(1, 6, "F")[::2]), "DF"),
        ((sample(0, (0, 3)), sample(1, 3, "F")), "DF"),
    ],
)
def test_a_gradient_has_its_operands_dtype(operands, dtypes):
    found = gradients.vjp(np.multiply, 1j, *operands)
    for got, dtype, x, other in zip(found, dtypes, operands, operands[::-1], strict=True):
        terms = np.broadcast_arrays(1j * np.conj(other), x)[0]
        want = terms.sum(tuple(range(terms.ndim - np.ndim(x))))
        assert got.dtype == dtype
        assert_close(got, want if dtype in "FD" else want.real, 1e-3)


def test_sums_do_not_drift():
    term, count = np.complex64(0.1 - 0.3j), 1_000_003
    z = np.full(count, term)
    _, total = gradients.vjp(np.multiply, 1.0, z, np.array(1j, "F"))
    assert total == np.complex64(complex(term).conjugate() * count)
    assert gradients.unbroadcast(z, ()) == total.conj()


@pytest.mark.once
def test_other_libraries():
    da, pd = pytest.importorskip("dask.array"), pytest.importorskip("pandas")
    z, w, g = sample(0, 6), 1 - 2j, sample(1, 6)
    for wrap in (pd.Series, np.ma.array, lambda x: da.from_array(x, 4)):
        with case(wrap):
            in_z, in_w = gradients.vjp(np.multiply, wrap(g), wrap(z), w)
            assert type(in_z) is type(wrap(z))
            assert_close(np.asarray(in_z), g * np.conj(w))
            assert_close(np.asarray(in_w), np.vdot(z, g))
            assert_close(np.asarray(gradients.exp_grad(g, wrap(z))), g * np.exp(z).conj())
            assert_close(np.asarray(gradients.jvp(np.exp, (g,), wrap(z))), g * np.exp(z))
    frame = pd.DataFrame(z.reshape(3, 2))
    assert_close(gradients.jvp(np.exp, (1j,), frame).to_numpy(), 1j * np.exp(z.reshape(3, 2)))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda z: gradients.vjp(np.tan, 1.0, z), "tan has no loop for complex"),
        (lambda z: gradients.arctan_grad(1.0, z), "arctan has no loop for complex"),
        (lambda z: gradients.vjp(np.clip, 1.0, z, 0, 1), "no loop for complex"),
        (lambda z: gradients.vjp(np.abs, z, z), "g is complex and the result is real"),
        (lambda z: gradients.vjp(np.exp, z, z.real), "g is complex and the result is real"),
        (lambda z: gradients.exp_grad(z, z.real), "g is complex and the result is real"),
        (lambda z: gradients.jvp(np.multiply, (None, z), z, z.real), "cannot be complex"),
        (lambda z: gradients.vjp(uf.softmax, 1.0, z), "not complex128"),
        (lambda z: gradients.jvp(uf.softmax, (z,), z), "not complex128"),
        (lambda z: gradients.vjp(np.trace, 1.0, np.diag(z), dtype=float), "imaginary"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(TypeError, match=message):
        call(sample(0))


@pytest.mark.parametrize("dtype", "FD")
@pytest.mark.parametrize("op", [np.multiply, np.power, uf.fuse(lambda z, w: abs(z * w) ** 2)])
def test_a_broadcast_operand_has_one_gradient_however_g_is_stored(op, dtype):
    z = sample(0, (3, 4), "D").astype(dtype)
    for w in z[0], z.real[:, :1], z[0].astype("D"), z[0, 0], z.real[0, 0], 1.5, 0.5 + 1j:
        g = op(z, w)
        swapped = g.astype(g.dtype.newbyteorder())  # which the direct path declines
        pairs = zip(gradients.vjp(op, g, z, w), gradients.vjp(op, swapped, z, w), strict=True)
        for got, want in pairs:
            assert type(got) is type(want)
            np.testing.assert_array_equal(got, want, strict=True)
