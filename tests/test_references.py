"""The references are complete and agree with themselves; the yardsticks measure rightly."""

import numpy as np
import pytest
from mpmath import mp

from ufuncs._operators import OPERATORS

from .references import REFERENCES
from .support.compare import assert_same, ulp_distance
from .support.exact import PRECISION, rounded
from .support.operands import everyday
from .support.table import DIFFERENTIABLE, FORWARD, each, loop_for, model_of, reference_of

pytestmark = pytest.mark.once


def test_every_reference_has_an_operator():
    assert REFERENCES.keys() <= OPERATORS.keys()


@each(FORWARD)
def test_operator_has_a_reference(op):
    reference = reference_of(op)
    if any(op.ulp) or op.formulas or not model_of(op):
        assert reference.value
    assert list(map(bool, reference.slopes)) == list(map(bool, op.formulas))


@each([op for op in FORWARD if len(op.operands) == 1])
def test_reference_covers_what_mpmath_cannot(op):
    reference = reference_of(op)
    limits = {0, np.inf, -np.inf}
    if not model_of(op):
        assert limits <= {row[0] for row in reference.points}
    if op.formulas not in ((), ("0",)):
        assert limits <= {row[0] for row in reference.slope_points}


@each(DIFFERENTIABLE)
def test_slopes_are_derivatives_of_the_value(op):
    reference = reference_of(op)
    with mp.workprec(PRECISION):
        for row in zip(*everyday(op, loop_for(op, "d"), 12), strict=True):
            point = [mp.mpf(x.item()) for x in row]
            for position, slope in enumerate(reference.slopes):
                if slope:
                    orders = [int(i == position) for i in range(len(point))]
                    numerical = mp.diff(reference.value, point, orders)
                    assert mp.almosteq(slope(*point), numerical, 1e-30, 1e-50), (point, position)


@each([op for op in FORWARD if model_of(op) and reference_of(op).value])
def test_value_agrees_with_numpy(op):
    operands = everyday(op, loop_for(op, "d"), 12)
    with mp.workprec(PRECISION):
        rows = zip(*(map(mp.mpf, x.tolist()) for x in operands), strict=True)
        values = [float(reference_of(op).value(*row)) for row in rows]
    np.testing.assert_allclose(values, model_of(op)(*operands), rtol=1e-13)


def test_rounding_is_to_nearest_even():
    floats = np.arange(0x7C01, dtype=np.uint16).view(np.float16).astype(float)
    ties = (floats[:-1] + np.minimum(floats[1:], 2.0**16))[::-37] / 2
    values = np.concatenate([ties, -ties * (1 + 1e-9), ties * (1 - 1e-9), [1e-9, 1e9]])
    got = [rounded(mp.mpf(value), np.finfo(np.float16)) for value in values]
    np.testing.assert_array_equal(np.array(got, np.float16), values.astype(np.float16))


def test_ulp_distance():
    a = np.array([1, 5e-324, np.finfo(float).max, np.nan, np.nan])
    b = np.array([1 + 2**-51, -5e-324, np.inf, -np.nan, 1])
    assert ulp_distance(a, b).tolist() == [2, 2, 1, 0, np.inf]


@pytest.mark.parametrize("other", [[-0.0], [5e-324], [np.nan], [0], [0.0, 0.0], np.zeros(1, "f")])
def test_assert_same_tells_apart(other):
    with pytest.raises(AssertionError):
        assert_same([0.0], other)
