"""Which loop a call gets: promotion, Python scalars, keywords, and the dtypes left to NumPy."""

import contextlib
import itertools
from fractions import Fraction

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._operators.dtypes import ALL, FLOATS

from .support.compare import assert_like_numpy, assert_same, case
from .support.operands import everyday
from .support.table import (
    BACKWARD,
    BINARY_TWINS,
    EVERY,
    NOVEL,
    TWINS,
    each,
    inputs_of,
    loop_for,
    ufunc_of,
)

pytestmark = pytest.mark.per_path

OURS = [np.array([1, 2, 3], char) for char in ALL]
OTHERS = [
    *(np.array([1, 2, 3], code) for code in ["g", "F", "D", "G", "O", "m8[s]", "m8[D]", "M8[s]"]),
    np.array([1.5 - 2j, np.nan, -3j], "G"),
    np.array([Fraction(1, 2), Fraction(3), Fraction(-1)]),
    np.array(["NaT", "2020-01-01", "1969-12-31"], "M8[D]"),
    *(np.array(["a", "bc", ""], code) for code in "SUT"),
    np.ones(3, "i4,f8"),
]
PYTHON_SCALARS = [True, 2, 2.5, 2j, "a", None]
OUT_OF_RANGE = [-1, 128, 256, -129, 70000, 2**31, 2**63, 2**64, -(2**63) - 1, 10**400, 1e300]


def check(op, *operands, **keywords):
    with case(operands, keywords):
        assert_like_numpy(op, ufunc_of(op), lambda ufunc: ufunc(*operands, **keywords))


@each(TWINS)
def test_every_combination_of_dtypes(op):
    for operands in itertools.product(OURS, repeat=len(op.operands)):
        check(op, *operands)


@each(TWINS)
def test_other_dtypes_give_numpys_result(op):
    if len(op.operands) == 1:
        calls = [(x,) for x in OTHERS]
    else:
        partners = [np.array([1, 2, 3], char) for char in "?bLd"]
        calls = [
            *itertools.product(OTHERS, OTHERS + partners),
            *itertools.product(partners, OTHERS),
        ]
    for operands in calls:
        check(op, *operands)


@each(TWINS)
def test_python_scalars_alone(op):
    for operands in itertools.product([*PYTHON_SCALARS, 2**63], repeat=len(op.operands)):
        check(op, *operands)


@each(BINARY_TWINS)
def test_python_scalars_adapt_to_the_array(op):
    for x, scalar in itertools.product(OURS, PYTHON_SCALARS + OUT_OF_RANGE):
        check(op, x, scalar)
        check(op, scalar, x)


@each(BINARY_TWINS)
def test_python_scalars_are_rounded_as_numpy_rounds_them(op):
    for char, scalar in itertools.product(FLOATS, [0.1, 2**24 + 1, 2**53 + 1, 2**60 + 2**36 + 1]):
        check(op, np.array([scalar, 1], float).astype(char), scalar)


@each(BINARY_TWINS)
def test_numpy_scalars_keep_their_dtype(op):
    scalars = [np.True_, np.int8(2), np.uint64(2), np.float64(2), np.array(2.0), np.array(2)]
    for x, scalar in itertools.product(OURS, scalars):
        check(op, x, scalar)
        check(op, scalar, x[0])


@each(TWINS)
def test_dtype_casting_and_signature(op):
    count = len(op.operands)
    for char, wanted in itertools.product("?bLfd", "?hLedD"):
        operands = [np.array([1, 2, 3], char)] * count
        check(op, *operands, dtype=wanted)
        check(op, *operands, dtype=wanted, casting="unsafe")
        # Whether NumPy's logical operators accept half a signature depends on earlier calls.
        if not op.name.startswith("logical_"):
            check(op, *operands, signature=(wanted, *[None] * count))
        check(op, *operands, signature=f"{wanted * count}->{wanted}")
        check(op, *operands[1:], 2, dtype=wanted)
    for casting in ["no", "equiv", "safe", "same_kind"]:
        for codes in [("d", "d"), (">f8", "d"), ("b", "d"), ("b", "B")]:
            check(op, *(np.ones(3, code) for code in codes[:count]), casting=casting)


@each(TWINS)
def test_resolve_dtypes(op):
    kinds = [*map(np.dtype, "?bLed"), int, float]
    for dtypes in itertools.product(kinds, repeat=len(op.operands)):
        if dtypes == (int, int) and op.mixed_loops:
            continue  # NumPy compares two Python ints as objects, through private API
        with case(dtypes):
            assert_like_numpy(
                op, ufunc_of(op), lambda ufunc, d=dtypes: str(ufunc.resolve_dtypes((*d, None)))
            )


@each(TWINS)
def test_dtype_metadata_is_kept_as_numpy_keeps_it(op):
    """h5py, for one, keeps its enumerations there."""
    plain = np.ones(3, loop_for(op, "d")[0])
    tagged = plain.view(np.dtype(plain.dtype, metadata={"unit": "m"}))
    for operands in itertools.product([plain, tagged], repeat=len(op.operands)):
        assert ufunc_of(op)(*operands).dtype.metadata == op.numpy_twin(*operands).dtype.metadata


@each(EVERY)
def test_each_loop_of_the_record_exists(op):
    for loop in op.loops:
        assert loop in ufunc_of(op).types
        assert ufunc_of(op)(*everyday(op, loop, 3)).dtype == loop[-1]


def promoted(op, operands):
    """The dtype of an operator that NumPy lacks. Float-valued ones take integers to float64."""
    free = [x for x, name in zip(operands, op.operands, strict=True) if name not in op.fixed]
    dtype = np.result_type(*free)
    return np.dtype(float) if op.dtypes == FLOATS and dtype.kind != "f" else dtype


@each(NOVEL + BACKWARD)
def test_promotion_of_operators_that_numpy_lacks(op):
    ufunc = ufunc_of(op)
    kinds = [*(np.array([1, 2, 3], char) for char in "?bBiLefd"), 2, 2.5]
    pairs = (
        itertools.product(kinds, repeat=2)
        if len(op.operands) > 1
        else zip(kinds, kinds, strict=True)
    )
    for first, rest in pairs:
        given = [first if i == (op.operands[0] in op.fixed) else rest for i in range(ufunc.nin)]
        operands = [
            np.ones((), op.fixed[name]).item() if name in op.fixed else x
            for name, x in zip(op.operands, given, strict=True)
        ]
        dtype = promoted(op, operands)
        if dtype.char in op.dtypes:
            chars = inputs_of(loop_for(op, dtype.char))
            want = ufunc(*(np.asarray(x).astype(c) for x, c in zip(operands, chars, strict=True)))
            with case(operands):
                assert_same(ufunc(*operands), want)


@each(NOVEL + BACKWARD)
def test_dtype_keyword_of_operators_that_numpy_lacks(op):
    doubles, singles = (everyday(op, loop_for(op, char), 9) for char in "df")
    assert_same(ufunc_of(op)(*doubles, dtype=np.float32), ufunc_of(op)(*singles))


@each(NOVEL + BACKWARD)
@pytest.mark.parametrize("code", ["g", "U1", "M8[s]"])
def test_dtype_without_a_loop_is_refused_by_name(op, code):
    with pytest.raises(TypeError, match=op.name):
        ufunc_of(op)(*(np.ones(3, op.fixed.get(name, code)) for name in op.operands))


@each([op for op in NOVEL + BACKWARD if not (op.primal or [op])[0].complex_loops])
def test_complex_is_refused_in_the_name_of_the_operator(op):
    with pytest.raises(TypeError, match=(op.primal or [op])[0].name):
        ufunc_of(op)(*(np.ones(3, op.fixed.get(name, "D")) for name in op.operands))


@pytest.mark.parametrize("char", "bBhHiIlL")
def test_decimals_of_any_integer_dtype(char):
    assert_same(uf.round_decimals(np.float32(1.25), np.ones(1, char)), np.array([1.2], np.float32))


@pytest.mark.once
@each([op for op in NOVEL + BACKWARD if len(op.operands) == 2])
def test_methods_of_any_dtype_give_a_result_or_a_type_error(op):
    ufunc = ufunc_of(op)
    for x in OURS + OTHERS:
        for method, *arguments in [("reduce",), ("accumulate",), ("reduceat", [0]), ("outer", x)]:
            with case(x.dtype, method), contextlib.suppress(TypeError):
                result = getattr(ufunc, method)(x, *arguments)
                assert x.dtype.char in ALL
                assert result.dtype.char in op.dtypes


def test_reduction_whose_second_operand_has_a_fixed_dtype():
    assert uf.round_decimals.reduce([149, -1, -2]) == 200
    assert uf.round_decimals.accumulate([149, -1, -2]).tolist() == [149, 150, 200]
