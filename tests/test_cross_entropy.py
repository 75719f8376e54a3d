"""cross_entropy: what its labels add to the other row gufuncs."""

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from .support.compare import assert_same
from .support.rows import reference, ulps

grad = gradients.cross_entropy_grad


def problem(rows, classes, dtype, spread=5):
    """A third of the labels name the largest logit. Some logits are tied, and some are masked."""
    rng = np.random.default_rng(classes)
    x = rng.normal(0, spread, (rows, classes)).astype(dtype)
    label = rng.integers(classes, size=rows)
    label[::3] = x[::3].argmax(-1)
    x[1::4, -1] = x[1::4][np.arange(len(x[1::4])), label[1::4]]
    x[2::5, 1::3] = -np.inf
    return rng.normal(size=rows).astype(dtype), x, label


@pytest.mark.per_tier
@pytest.mark.parametrize("dtype", "efd")
@pytest.mark.parametrize("shape", [(300, 1), (700, 2), (301, 10), (37, 131), (3, 9001)])
@pytest.mark.parametrize("spread", [1, 20])
def test_accuracy(shape, dtype, spread):
    g, x, label = problem(*shape, dtype, spread)
    loss, ones = uf.cross_entropy(x, label), np.ones_like(g)
    assert ulps(loss, *reference("cross_entropy", x, label)).max() <= (1 if dtype == "e" else 4)
    assert_same(loss, 0 - uf.log_softmax(x)[np.arange(len(x)), label])
    for upstream in (ones, np.clip(g, -1, 1)):
        errors = ulps(
            grad(upstream, x, label), *reference("cross_entropy_grad", upstream, x, label)
        )
        assert errors.max() <= (1 if dtype == "e" else 4 if upstream is ones else 8)


def test_a_confident_row_keeps_its_remainder():
    x, tail = np.array([45.0, 0.0]), 2.8625185805493937e-20
    np.testing.assert_allclose(uf.cross_entropy(x, 0), tail, rtol=1e-15)
    np.testing.assert_allclose(grad(1.0, x, 0), [-tail, tail], rtol=1e-15)
    np.testing.assert_allclose(
        gradients.jvp(uf.cross_entropy, ([1.0, 0], None), x, 0), -tail, 1e-14
    )


@pytest.mark.parametrize("dtype", "efd")
@pytest.mark.parametrize("classes", [3, 70])
def test_the_axis_and_the_layout_change_no_bit(dtype, classes):
    g, x, label = problem(45, classes, dtype)
    loss, slopes = uf.cross_entropy(x, label), grad(g, x, label)
    for columns in (x.T, x.T.copy(), x.T.astype(x.dtype.newbyteorder())):
        assert_same(uf.cross_entropy(columns, label, axis=0), loss)
        assert_same(gradients.vjp(uf.cross_entropy, g, columns, label, axis=0)[0], slopes.T)
    assert_same(uf.cross_entropy(x[::-1], label[::-1]), loss[::-1])
    assert grad(g, x, label, out=x) is x
    assert_same(x, slopes)


@pytest.mark.per_path
def test_labels_of_any_integer_type_broadcast():
    g, x, label = problem(9, 4, "f")
    loss, slopes = uf.cross_entropy(x, label), grad(g, x, label)
    for given in (label.tolist(), *(label.astype(char) for char in ("B", "i", "Q", ">i2"))):
        assert_same(uf.cross_entropy(x, given), loss)
        in_x, in_label = gradients.vjp(uf.cross_entropy, g, x, given)
        assert_same(in_x, slopes)
        assert in_label is None
    assert_same(uf.cross_entropy(x, 2), -uf.log_softmax(x)[:, 2])
    assert_same(uf.cross_entropy(x[0], np.arange(4)), -uf.log_softmax(x[0]))
    shared, _ = gradients.vjp(uf.cross_entropy, 1.0, x[0], np.arange(4))
    np.testing.assert_allclose(shared, 4 * uf.softmax(x[0]) - 1, atol=1e-6)
    assert uf.cross_entropy(x[:0], label[:0]).shape == (0,)
    with pytest.raises(TypeError, match="label must be an integer"):
        uf.cross_entropy(x, label.astype(float))


@pytest.mark.per_path
@pytest.mark.parametrize(
    ("stray", "char"), [(4, "l"), (-1, "l"), (-100, "b"), (2**40, "q"), (2**64 - 1, "Q")]
)
def test_a_label_out_of_range(stray, char):
    g, x, label = problem(20_000, 4, "f")
    label = label.astype(char)
    label[17_001] = stray
    for call in (
        lambda: uf.cross_entropy(x, label),
        lambda: gradients.vjp(uf.cross_entropy, g, x, label),
        lambda: gradients.jvp(uf.cross_entropy, (x[-3000:], None), x[-3000:], label[-3000:]),
    ):
        with pytest.raises(IndexError, match=f"label {stray} is out of range for 4 classes"):
            call()


def test_an_empty_row_has_no_label():
    with pytest.raises(IndexError, match="0 classes"):
        uf.cross_entropy(np.zeros((2, 0)), 0)


@pytest.mark.parametrize("dtype", "efd")
def test_special_values(dtype):
    masked, huge = np.array([-np.inf, 0, 0], dtype), np.finfo(dtype).max
    with np.errstate(all="raise"):
        assert uf.cross_entropy(masked, 0) == np.inf
        assert grad(2.0, masked, 0).tolist() == [-2, 1, 1]
        for label in (0, 1):
            assert np.isnan(uf.cross_entropy(np.array([np.nan, 0], dtype), label))
            assert np.isnan(grad(1.0, np.array([np.nan, 0], dtype), label)).all()
        with pytest.raises(FloatingPointError, match="overflow"):
            uf.cross_entropy(np.array([huge, -huge], dtype), 1)
    for row in np.array([[np.inf, 0], [0, np.inf], [-np.inf, -np.inf]], dtype):
        for function, operands in [(uf.cross_entropy, (row, 0)), (grad, (1.0, row, 0))]:
            with np.errstate(invalid="warn"), pytest.warns(RuntimeWarning, match="invalid"):
                assert np.isnan(function(*operands)).all()
