"""What the circular functions promise beyond their error bounds."""

import numpy as np
import pytest

import ufuncs as uf

from .references.trigonometric import closest_in_each_binade
from .support.compare import assert_same
from .support.exact import assert_accurate
from .support.operands import whole_domain
from .support.table import each, loop_for, named, ufunc_of

pytestmark = [pytest.mark.per_tier, pytest.mark.parametrize("char", "fd")]


@each(named("sin", "cos", "tan"))
def test_angles_closest_to_a_multiple_of_a_right_angle(op, char):
    info = np.finfo(char)
    assert_accurate(op, [np.array(closest_in_each_binade(info.nmant + 1, info.maxexp), char)])


def test_sine_and_cosine_never_exceed_one(char):
    """Or their arcsine would be NaN. In float32 this tries every remainder near a peak."""
    steps = np.arange(-20_000, 20_000) * np.finfo(char).eps
    x = np.add.outer(np.arange(-4, 5) * np.pi / 2, steps).astype(char)
    assert np.abs(uf.sin(x)).max() == np.abs(uf.cos(x)).max() == 1


def test_tiny_angles_are_exact(char):
    info = np.finfo(char)
    x = np.geomspace(float(info.smallest_subnormal), float(info.eps) / 4, 1000).astype(char)
    for function in [uf.sin, uf.tan, uf.arcsin, uf.arctan]:
        assert_same(function(x), x, [x])
    assert_same(uf.cos(x), np.ones_like(x), [x])


@each(named("sin", "cos", "tan", "arcsin", "arctan"))
def test_symmetry_is_exact(op, char):
    [x], function = whole_domain(op, loop_for(op, char), 10_000), ufunc_of(op)
    assert_same(function(-x), function(x) * (1 if op.name == "cos" else -1), [x])


def test_hypot_ignores_order_and_zeros(char):
    [op] = named("hypot")
    x, y = whole_domain(op, loop_for(op, char), 10_000)
    assert_same(uf.hypot(x, y), uf.hypot(y, x), [x, y])
    assert_same(uf.hypot(x, 0), np.abs(x), [x])
