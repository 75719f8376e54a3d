"""Each operator's rule against its kernel, and its higher derivatives against mpmath."""

import itertools
import operator
from functools import cache

import numpy as np
import pytest
from mpmath import mp

import ufuncs as uf
from ufuncs import gradients
from ufuncs._operators.rule import Namespace, Value

from ..references import REFERENCES
from ..support.exact import PRECISION, real
from ..support.operands import everyday
from ..support.table import DIFFERENTIABLE, PRIMALS, each, loop_for, ufunc_of

pytestmark = pytest.mark.once

EXACT = {
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "logical_and": lambda x, y: bool(x and y),
    "logical_or": lambda x, y: bool(x or y),
    "isnan": mp.isnan,
    "isinf": mp.isinf,
    "isfinite": mp.isfinite,
    "signbit": lambda x: x < 0,
    "power": operator.pow,
}


class InMpmath(Namespace):
    """Reads a rule with the tests' own definitions of the operators."""

    def __init__(self, takes_stable_forms):
        self.takes_stable_forms, self.pi = takes_stable_forms, Value(self, +mp.pi)

    def apply(self, name, *operands):
        numbers = list(map(number_of, operands))
        if name in PRIMALS:
            primal, position = PRIMALS[name]
            return Value(self, numbers[0] * REFERENCES[primal.name].slopes[position](*numbers[1:]))
        return Value(self, (EXACT.get(name) or REFERENCES[name].value)(*numbers))

    def stable(self, plain, form, *operands):
        return form(self, *operands) if self.takes_stable_forms else plain


def number_of(x):
    return mp.convert(x.node if type(x) is Value else x)


@each(DIFFERENTIABLE)
@pytest.mark.parametrize("takes_stable_forms", [False, True])
def test_the_kernels_compute_the_rule(op, takes_stable_forms):
    operands = everyday(op, loop_for(op, "d"), 16)
    with mp.workprec(PRECISION):
        xp, rows = InMpmath(takes_stable_forms), []
        for point in zip(*(x.tolist() for x in operands), strict=True):
            values = [Value(xp, mp.mpf(x)) for x in point]
            found = op.apply_rule(xp, Value(xp, mp.mpf(-0.75)), xp.apply(op.name, *values), *values)
            rows.append([np.nan if x is None else float(number_of(x)) for x in found])
    for kernel, want in zip(gradients.of(ufunc_of(op)), np.transpose(rows), strict=True):
        assert (kernel is None) == np.isnan(want).all()
        if kernel:
            np.testing.assert_allclose(kernel(-0.75, *operands), want, rtol=1e-13)


SIZES = [
    1e-40,
    3e-9,
    0.03,
    0.41,
    0.500001,
    0.999999,
    1.000001,
    1.7,
    3.3,
    9.1,
    21.3,
    45.2,
    301.7,
    1.1e6,
    1.3e40,
]
FEWER_SIZES = [3e-9, 0.41, 1.7, 45.2, 1.1e6]
# There the derivative is a millionth of its terms, whose roundings then count a million times.
AT_A_ZERO = {("ndtr", 3, 0.999999), ("ndtr", 3, 1.000001)}
KINKED = {"floor_divide", "remainder", "fmod"}


def points_of(op):
    """From everyday values to the far tails, off the kinks."""
    if len(op.operands) == 1:
        return [(sign * size,) for size in SIZES for sign in (1, -1)]
    is_cheap = not REFERENCES[op.name].costly
    if len(op.operands) == 2 and not op.fixed and op.name not in KINKED and is_cheap:
        sides = [sign * size for size in FEWER_SIZES for sign in (1, -1)]
        return [(x, 1.37 * y) for x, y in itertools.product(sides, repeat=2)]
    return list(zip(*(x.tolist() for x in everyday(op, loop_for(op, "d"), 6)), strict=True))


@cache
def exact_derivative(name, point, positions):
    """Differences of the slope, with enough bits for a change of 1e-300 in a slope of 1."""
    reference = REFERENCES[name]
    bits, step = 1100, 2.0**-300
    if reference.costly:  # These flatten out no faster than a power does.
        size = min(map(abs, point))
        bits, step = 80 + abs(mp.mag(size)), size * 2.0**-50
    with mp.workprec(bits):
        point = list(map(mp.mpf, point))
        if not mp.isfinite(real(reference.value(*point))):
            return None
        orders = [positions[1:].count(k) for k in range(len(point))]
        found = real(mp.diff(reference.slopes[positions[0]], point, orders, h=mp.mpf(step)))
        return float(found) if abs(found) < 1e280 else None


def by_gradient_ufuncs(function, positions, operands):
    for depth, position in enumerate(positions):
        function = gradients.of(function)[depth + position]
        assert type(function) is np.ufunc
    return function(*[1.0] * len(positions), *operands)


def last_step(mode):
    def derivative(function, positions, operands):
        *earlier, last = positions
        for depth, position in enumerate(earlier):
            function = gradients.of(function)[depth + position]
        inputs = (*[np.ones(len(operands[0]))] * len(earlier), *operands)
        return mode(function, inputs, len(earlier) + last)

    return derivative


@last_step
def by_vjp(function, inputs, position):
    return gradients.vjp(function, 1.0, *inputs, wrt=(position,))[position]


@last_step
def by_jvp(function, inputs, position):
    return gradients.jvp(
        function, [1.0 if k == position else None for k in range(len(inputs))], *inputs
    )


@each(DIFFERENTIABLE)
@pytest.mark.parametrize(("order", "tolerance"), [(2, 1e-13), (3, 1e-11)])
def test_higher_derivatives(op, order, tolerance):
    free = [k for k, name in enumerate(op.operands) if name not in op.fixed]
    for positions in itertools.product(free, repeat=order):
        exact = {x: exact_derivative(op.name, x, tuple(sorted(positions))) for x in points_of(op)}
        points = [
            x
            for x, value in exact.items()
            if value is not None and (op.name, order, abs(x[0])) not in AT_A_ZERO
        ]
        operands, want = (
            list(map(np.array, zip(*points, strict=True))),
            list(map(exact.get, points)),
        )
        assert len(points) >= 6
        for way in (by_gradient_ufuncs, by_vjp, by_jvp):
            got = way(ufunc_of(op), positions, operands)
            wrong = ~np.isclose(got, want, rtol=tolerance, atol=1e-280)
            assert not wrong.any(), (
                way.__name__,
                positions,
                [(points[k], got[k], want[k]) for k in np.flatnonzero(wrong)],
            )


def second(op, *operands, position=0):
    return by_gradient_ufuncs(op, (position, position), operands)


def test_second_derivatives_at_special_points():
    assert second(uf.log_sigmoid, -45.0) == pytest.approx(-2.8625185805493937e-20, rel=1e-15, abs=0)
    assert second(uf.power, 0.0, np.array([0.0, 1, 2, 3])).tolist() == [0, 0, 2, 0]
    assert np.isnan(second(uf.log, -1.0))
    for op in (uf.tanh, uf.sigmoid, uf.erf, uf.ndtr, uf.silu, uf.gelu, uf.gelu_tanh, uf.cbrt):
        assert second(op, np.array([np.inf, -np.inf])).tolist() == [0, 0], op


def test_a_selection_stays_zero_at_second_order():
    in_g, in_x = gradients.vjp(gradients.relu_grad, np.nan, np.inf, np.array([-1.0, -2.0]))
    assert (in_g, in_x.tolist()) == (0, [0, 0])
    fused = uf.fuse(lambda x: np.where(x < 2, 3 * x * x, np.sqrt(x)))
    assert second(fused, np.array([0.0, -1.0, 4.0])).tolist() == [6, 6, -1 / 32]
