"""Masked arrays get the masks that NumPy's ufuncs give, and what is masked adds nothing."""

import dask.array as da
import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, case
from ..support.operands import special_grid
from ..support.process import output_of
from ..support.table import TWINS, distinct_loops, ufunc_of
from .cases import bump, differentiable, fused, normal, step, without_selections

pytestmark = pytest.mark.once


def masked_at(values, k):
    return np.ma.array(values, mask=np.arange(len(values)) == k)


def test_every_loop_masks_as_numpys_does():
    for op in TWINS:
        for loop in distinct_loops(op):
            first, *others = special_grid(op, loop)
            first = masked_at(first, 1)
            for operands in [(first, *others), (*others, first)][: 2 - (op.name == "power")]:
                got, want = ufunc_of(op)(*operands), op.numpy_twin(*operands)
                with case(op.name, loop):
                    assert_same(got.mask, want.mask, operands)
                    assert got.dtype == want.dtype


def test_domain_is_masked_from_the_first_call():
    script = "print(uf.log(np.ma.array([-1.0, 1])), uf.divide(1, np.ma.array([0, 1])))"
    assert output_of("np.seterr(all='ignore');" + script) == "[-- 0.0] [-- 1.0]"


def test_domain_is_masked_where_only_out_has_a_mask():
    script = "print(uf.log([-1.0, 1], out=np.ma.zeros(2)), uf.sqrt([-1.0, 1], np.ma.zeros(2)))"
    assert output_of("np.seterr(all='ignore');" + script) == "[-- 0.0] [-- 1.0]"


def test_masks_are_combined_in_fused_ufuncs():
    for ufunc, operands in fused(6, ufuncs=(step, *gradients.of(bump))):
        got = ufunc(*(masked_at(x, k) for k, x in enumerate(operands)))
        assert got.tolist() == [None] * ufunc.nin + ufunc(*operands)[ufunc.nin :].tolist()


def test_vjp_of_every_elementwise_ufunc():
    g = normal(6)
    for ufunc, operands in without_selections(differentiable(6)):
        got = gradients.vjp(ufunc, *(masked_at(x, k) for k, x in enumerate((g, *operands))))
        with case(ufunc):
            for gradient, want in zip(got, gradients.vjp(ufunc, g, *operands), strict=True):
                assert (gradient is None) == (want is None)
                if want is not None:
                    assert_same(gradient.mask, np.arange(6) <= ufunc.nin)
                    assert_same(gradient.compressed(), want[ufunc.nin + 1 :])


def test_vjp_leaves_out_what_lies_outside_the_domain():
    d_above, d_below = gradients.vjp(uf.divide, 1.0, 2.0, np.ma.array([0.0, 2]))
    assert (d_above, d_below.tolist()) == (0.5, [None, -0.5])


@pytest.mark.parametrize("lazy", ["g", "below"])
def test_lazy_vjp_leaves_out_what_lies_outside_the_domain(lazy):
    given = {"g": np.ones(2), "below": np.ma.array([0.0, 2])}
    given[lazy] = da.from_array(given[lazy], chunks=1, asarray=False)
    found = gradients.vjp(uf.divide, given["g"], 2.0, given["below"])
    d_above, d_below = da.compute(*found, scheduler="sync")
    assert (d_above, d_below.tolist()) == (0.5, [None, -0.5])


def test_vjp_of_take():
    a, g = masked_at([1.0, 2, 3], 0), masked_at([1.0, 10, 100, 1000], 3)
    indices = masked_at([0, 99, 2, 2], 1)
    assert gradients.vjp(uf.take, g, a, indices)[0].tolist() == [None, 0, 100]
    assert gradients.vjp(uf.take, g, a.data, masked_at([0, 1, 2, 2], 1))[0].tolist() == [1, 10, 100]


def test_vjp_of_trace():
    a = np.ma.array(np.ones((2, 2)), mask=[[1, 0], [0, 0]])
    assert gradients.vjp(uf.trace, 3.0, a)[0].tolist() == [[None, 0], [0, 3]]
    (stack,) = gradients.vjp(uf.trace, masked_at([5.0, 7], 0), np.ones((1, 1, 2)))
    assert stack.tolist() == [[[0, 7]]]


def every_selection():
    """All ways in which a condition and its two choices can be true, false and missing."""
    holds, *missing = np.indices((2,) * 4).reshape(4, -1).astype(bool)
    values = (holds, np.arange(16.0), -np.arange(16.0))
    return [np.ma.array(x, mask=mask) for x, mask in zip(values, missing, strict=True)]


def test_where_is_masked_only_by_what_it_chooses():
    condition, x, y = every_selection()
    for operands in [
        (condition, x, y),
        (condition.astype(float), x, 7),
        (condition.data.tolist(), x.data, y),
        (condition[:, None], x, y[:, None]),
        (condition.data, x.astype(np.int8), np.ma.masked),
    ]:
        got, want = uf.where(*operands), np.ma.where(*operands)
        assert (got.tolist(), got.dtype) == (want.tolist(), want.dtype)
    assert uf.where(True, 1.0, np.ma.masked) == 1
    assert uf.where(False, 1.0, np.ma.masked) is np.ma.masked
    lazy = uf.where(*(da.from_array(a, chunks=5, asarray=False) for a in (condition, x, y)))
    assert lazy.compute(scheduler="sync").tolist() == np.ma.where(condition, x, y).tolist()


def test_where_keeps_the_meaning_of_its_keywords():
    condition, x, y = every_selection()
    want, x.fill_value = np.ma.where(condition, x, y), -9
    assert uf.where(condition.data, x, y).fill_value == -9
    assert uf.where(condition, x, y, dtype="f").dtype == np.float32
    assert type(uf.where(condition, x, y, subok=False)) is np.ndarray
    assert_same(uf.where(condition, x, y, out=np.empty(16))[~want.mask], want.compressed())
    assert uf.where(condition, x, y, x) is x
    assert x.tolist() == want.tolist()


@pytest.mark.parametrize("lazy", [False, True])
def test_vjp_of_where_reaches_what_was_chosen(lazy):
    condition, x, y = every_selection()
    g, absent = np.arange(1.0, 17), np.ma.where(condition, x, y).mask

    def vjp(*operands):
        if lazy:
            operands = (da.from_array(operands[0], chunks=5, asarray=False), *operands[1:])
        return da.compute(*gradients.vjp(uf.where, g, *operands)[1:], scheduler="sync")

    d_x, d_y = vjp(condition, x, y)
    assert d_x.tolist() == np.ma.array(g * condition.data, mask=absent | x.mask).tolist()
    assert d_y.tolist() == np.ma.array(g * ~condition.data, mask=absent | y.mask).tolist()
    assert vjp(condition, x, np.array(2.0))[1] == g[~condition.filled(True)].sum()
