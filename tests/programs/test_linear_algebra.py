"""What the table of calls cannot show: singular points, refusals, errors and later writes."""

import numpy as np
import pytest
from numpy import linalg
from numpy.testing import assert_allclose, assert_array_equal
from scipy import linalg as scipy_linalg
from scipy import sparse, special
from scipy.spatial import distance

from ufuncs.gradients import NotDifferentiable, grad, hessian, jvp

pytestmark = pytest.mark.once

A = np.array([[4.0, 1, 0.5], [2, 7, -1], [0.3, 1.5, 11]])
COMPLEX = A + 1j * A.T[::-1]


def logarithm(a):
    values, vectors = linalg.eigh(a)
    return (vectors * np.log(values)) @ vectors.T


def test_complex_values_inside_a_real_function():
    found = grad(lambda x: abs(np.dot(x, [2, 3j])) ** 2)(np.array([1.0, 2]))
    assert_allclose(found, np.array([8.0, 36]), strict=True)


@pytest.mark.parametrize("ord", [None, 1, 3, np.inf, "nuc"])
def test_a_norm_of_zero_has_the_gradient_zero(ord):
    x = np.zeros((2, 2) if ord == "nuc" else 2)
    assert_array_equal(grad(linalg.norm)(x, ord), x)
    assert_array_equal(grad(lambda x: linalg.norm(x, ord) ** 2)(x), x)


@pytest.mark.parametrize(
    "f", [linalg.norm, lambda x: distance.cdist([x], [[0, 0]])[0, 0]], ids=["norm", "cdist"]
)
def test_its_second_derivative_is_refused(f):
    with pytest.raises(NotDifferentiable, match="sum of squares"):
        hessian(lambda x: f(x) ** 2)(np.zeros(2))


def test_the_distance_of_a_point_from_itself_has_a_second_derivative():
    found = hessian(lambda x: np.sum(linalg.norm(x[:, None] - x, axis=-1) ** 2))(A[:2, :2])
    assert_allclose(found.reshape(4, 4), np.kron([[4, -4], [-4, 4]], np.eye(2)), atol=1e-14)


def test_close_points_far_from_the_origin_keep_their_digits():
    x = 1e6 + np.array([[0, 0], [3 * 2.0**-30, 4 * 2.0**-30], [1e5, 0]])
    assert_allclose(grad(lambda x: distance.pdist(x)[0])(x), [[-0.6, -0.8], [0.6, 0.8], [0, 0]])


def test_a_determinant_that_underflows_has_its_cofactors():
    assert_allclose(grad(linalg.det)(1e-200 * np.eye(2)), 1e-200 * np.eye(2), rtol=1e-13)


def test_a_singular_matrix_that_is_not_chosen_leaves_no_trace():
    def f(stack):
        sign, logarithms = linalg.slogdet(stack)
        return np.where(sign > 0, logarithms, 0).sum()

    assert_allclose(grad(f)(np.array([A, np.ones((3, 3))])), [linalg.inv(A).T, np.zeros((3, 3))])


@pytest.mark.parametrize(
    "f",
    [
        lambda a: linalg.cholesky(a).sum(),
        lambda a: linalg.eigvalsh(a)[0],
        lambda a: scipy_linalg.solve_triangular(a, np.ones(3), lower=True).sum(),
        lambda a: scipy_linalg.cho_solve((a, True), np.ones(3)).sum(),
    ],
    ids=["cholesky", "eigvalsh", "solve_triangular", "cho_solve"],
)
def test_the_triangle_that_is_not_read_has_no_gradient_through_any_slope(f):
    found = grad(lambda a: f(np.sqrt(a)))(np.tril(A) ** 2)
    assert_array_equal(np.triu(found, 1), 0)
    assert_allclose(2 * A * found, grad(f)(A), atol=1e-14)


def test_repeated_eigenvalues_alone_have_a_gradient():
    assert_allclose(grad(lambda a: np.log(linalg.eigvalsh(a)).sum())(2 * np.eye(3)), np.eye(3) / 2)


def test_a_vector_has_derivatives_beside_repeated_ones_that_are_not_used():
    def leading_axis(x):
        return linalg.eigh(np.outer(x, x)).eigenvectors[0, -1] ** 2

    x, expected = np.array([1.0, 2, 2]), np.array([16, -4, -4]) / 81
    assert_allclose(grad(leading_axis)(x), expected)
    assert_allclose(jvp(leading_axis, (np.ones(3),), x), expected.sum())


@pytest.mark.parametrize(
    ("f", "x"),
    [
        (lambda a: logarithm(a)[1, 0], np.eye(3)),
        (lambda a: linalg.eigh(a)[1][0, 0], np.diag([1.0, 1, 2])),
        (lambda a: grad(lambda a: np.log(linalg.eigvalsh(a)).sum())(a)[1, 0], np.eye(3)),
        (lambda a: linalg.svd(a)[0][0, 0], np.eye(3)),
        (lambda a: linalg.svd(a)[0][0, 2], A[:, :1]),
        (lambda a: linalg.eigvals(a).real.max(), np.array([[1.0, 1], [0, 1]])),
        (lambda a: linalg.qr(a)[0].sum(), np.ones((3, 2))),
        (lambda a: linalg.qr(a, "complete")[0].sum(), A[:, :1]),
    ],
)
def test_arbitrary_vectors_are_refused_in_both_modes(f, x):
    with pytest.raises(NotDifferentiable, match=r"repeated|unique|dependent"):
        grad(f)(x)
    with pytest.raises(NotDifferentiable, match=r"repeated|unique|dependent"):
        jvp(f, (np.ones_like(x),), x)


@pytest.mark.parametrize(
    "vectors", [lambda a: linalg.eigh(a)[1], lambda a: linalg.svd(a)[0]], ids=["eigh", "svd"]
)
def test_complex_vectors_have_a_gradient_if_their_phases_do_not_count(vectors):
    def f(a):
        first = vectors(a)[:, 0]
        return np.real(np.sum(COMPLEX * np.outer(first, np.conjugate(first))))

    step = 1e-6 * (A - 1j * A.T)
    expected = (f(COMPLEX + step) - f(COMPLEX - step)) / 2
    assert np.vdot(grad(f)(COMPLEX), step).real == pytest.approx(expected, rel=1e-6)
    with pytest.raises(NotDifferentiable, match="phases"):
        grad(lambda a: vectors(a).real.sum())(COMPLEX)


def test_the_svd_of_a_complex_matrix_passes_on_the_phase_between_its_sides():
    def f(a):
        u, _, vh = linalg.svd(a, full_matrices=False)
        return np.real(np.sum(COMPLEX[:2] * (u @ vh)))

    a, step = COMPLEX[1:], 1e-6 * (A - 1j * A.T)[:2]
    assert np.vdot(grad(f)(a), step).real == pytest.approx((f(a + step) - f(a - step)) / 2, 1e-6)


@pytest.mark.parametrize(
    "f",
    [
        lambda a: a @ np.ones(2),
        lambda a: a @ 2.0,
        lambda a: np.tensordot(a, np.ones((2, 3))),
        lambda a: np.einsum("ij,j", a, np.ones(2)),
        lambda a: np.einsum("ii", a[:2]),
        lambda a: np.einsum("ij->k", a),
        lambda a: linalg.solve(a, np.ones(2)),
        lambda a: linalg.solve(0 * a, np.ones(3)),
        lambda a: linalg.cholesky(-a),
        lambda a: linalg.norm(a, 3),
        lambda a: linalg.matrix_power(a[:2], 2),
        lambda a: np.fft.fft(a, 0),
        lambda a: scipy_linalg.solve(a[0, 0] * np.ones((60, 60)), np.ones(60)),
        lambda a: scipy_linalg.solve_triangular(a, [1, np.nan, 1]),
        lambda a: distance.squareform(a),
        lambda a: special.multigammaln(a, 9),
    ],
)
def test_bad_input_raises_what_it_would_without_a_gradient(f):
    with pytest.raises((ValueError, linalg.LinAlgError)) as plain:
        f(A)
    with pytest.raises(plain.type):
        grad(lambda a: f(a).sum())(A)


def test_a_matrix_that_happens_to_be_symmetric_has_the_gradient_of_any_other():
    a, b = np.eye(100) + 0.5 ** abs(np.arange(100) - np.arange(100)[:, None]), np.arange(100.0)
    for matrix in (a, a - 2.1 * np.eye(100)):
        expected = linalg.inv(matrix)
        assert_allclose(grad(lambda a: linalg.slogdet(a)[1])(matrix), expected, atol=1e-11)
        found = grad(lambda a: linalg.solve(a, b)[0])(matrix)
        assert_allclose(found, -np.outer(expected[0], expected @ b), atol=1e-8)


def test_scipy_may_not_overwrite_what_the_gradient_needs():
    def f(a, overwrite):
        return scipy_linalg.solve(a.T, a[0], overwrite_a=overwrite, overwrite_b=overwrite).sum()

    assert_array_equal(grad(f)(A, True), grad(f)(A, False))


def test_a_sparse_matrix_may_change_after_its_use():
    def f(x):
        matrix, total = sparse.eye_array(len(x), format="csr"), 0
        for _ in range(3):
            total = total + np.sum(matrix @ x)
            matrix *= 2
        return total

    assert_array_equal(grad(f)(np.ones(3)), [7, 7, 7])
    with pytest.raises(NotDifferentiable, match="overwritten"):
        grad(f)(np.ones(20_000))


@pytest.mark.parametrize(
    "f",
    [
        lambda x: special.gammainc(x, 1.0),
        lambda x: distance.cdist([[x]], [[0]], "canberra"),
        lambda x: sparse.eye_array(2).dot(x),
        lambda x: linalg.qr([[x]], "raw")[0],
    ],
)
def test_a_variant_without_a_rule_is_refused(f):
    with pytest.raises(NotDifferentiable):
        grad(lambda x: np.sum(f(x)))(2.0)
