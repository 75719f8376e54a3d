"""Strings and third-party dtypes get NumPy's result from a name that NumPy has."""

from operator import methodcaller

import ml_dtypes
import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients

from ..support.compare import assert_same, case, outcome
from ..support.table import BACKWARD, BINARY_TWINS, NOVEL, TWINS, ufunc_of
from .cases import FUSED, elementwise, gufuncs

pytestmark = pytest.mark.once

BFLOAT = np.array([0.3, -2, 0, 7]).astype(ml_dtypes.bfloat16)
WORDS = ["b", "", "ab", "b"]
FLOATS = np.float32([0.3, 2, 0, 7])

each_array = pytest.mark.parametrize(
    "x",
    [BFLOAT, np.arange(4).astype(ml_dtypes.int4), *(np.array(WORDS, kind) for kind in "UST")],
    ids=lambda x: str(x.dtype),
)


def assert_numpys(name, method, *operands, **keywords):
    call = methodcaller(method, *operands, **keywords)
    (got, _), (want, _) = outcome(call, getattr(uf, name)), outcome(call, getattr(np, name))
    with case(name, call):
        assert type(got) is type(want), f"got {got!r}, want {want!r}"
        if not isinstance(want, Exception):
            assert repr(got) == repr(want)
            assert np.asarray(got).dtype == np.asarray(want).dtype


@each_array
def test_calls(x):
    for op in TWINS:
        unary = [(x,), (x[0],)]
        binary = [(x, x[::-1]), (x, x[0]), (x[0], x[1]), (x, 2), (0.5, x), (FLOATS, x), (x, WORDS)]
        for operands in unary if len(op.operands) == 1 else binary:
            assert_numpys(op.name, "__call__", *operands)


@each_array
def test_methods(x):
    for op in BINARY_TWINS:
        assert_numpys(op.name, "reduce", x)
        assert_numpys(op.name, "accumulate", x)
        assert_numpys(op.name, "reduceat", x, [0, 2])
        assert_numpys(op.name, "outer", FLOATS, x)


def test_bfloat16_in_a_keyword_or_a_list():
    for op in TWINS:
        operands = [FLOATS] * len(op.operands)
        assert_numpys(op.name, "__call__", *operands, dtype=BFLOAT.dtype)
        assert_numpys(
            op.name,
            "__call__",
            *operands,
            out=None,
            signature=(BFLOAT.dtype,) * op.numpy_twin.nargs,
        )
        assert_numpys(op.name, "__call__", *[list(BFLOAT)] * len(op.operands))
        got, want = BFLOAT.copy(), BFLOAT.copy()
        outcome(methodcaller("__call__", *operands, out=got), ufunc_of(op))
        outcome(methodcaller("__call__", *operands, out=want), op.numpy_twin)
        assert repr(got) == repr(want)
    for op in BINARY_TWINS:
        assert_numpys(op.name, "reduce", FLOATS, dtype=BFLOAT.dtype)


@each_array
def test_functions(x):
    assert_numpys("take", "__call__", x, [5, -1], mode="wrap")
    assert_numpys("trace", "__call__", x.reshape(2, 2))
    assert_numpys("clip", "__call__", x, x[2], x[0])
    assert_numpys("round", "__call__", x, 1)


def test_other_names_widen_bfloat16_to_float32():
    for ufunc, operands in [*elementwise(4, "f"), *gufuncs("f")]:
        if ufunc in FUSED[:3]:  # whose plain functions would compute in bfloat16
            with pytest.raises(TypeError, match="not bfloat16: use astype"):
                ufunc(*[BFLOAT] * ufunc.nin)
        elif not hasattr(np, ufunc.__name__) or ufunc is uf.where:
            narrow = [x.astype(BFLOAT.dtype) if np.result_type(x) == "f" else x for x in operands]
            wide = [x.astype("f") if np.result_type(x) == BFLOAT.dtype else x for x in narrow]
            with case(ufunc):
                assert_same(ufunc(*narrow), ufunc(*wide))
    with pytest.raises(TypeError, match="not bfloat16"):
        gradients.vjp(uf.exp, 1.0, BFLOAT)


@pytest.mark.parametrize("kind", "UT")
def test_other_names_refuse_strings(kind):
    digits = np.array([["1", "2"], ["3", "4"]], kind)
    for ufunc in [*map(ufunc_of, NOVEL + BACKWARD), *FUSED, *(gufunc for gufunc, _ in gufuncs())]:
        with case(ufunc), pytest.raises(TypeError):
            ufunc(*[digits] * ufunc.nin)
