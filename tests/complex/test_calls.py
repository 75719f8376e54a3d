"""Complex operands in every layout, mixed with real ones, and under `accelerate()`."""

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._operators import OPERATORS

from ..support.compare import assert_same_outcome, case
from ..support.layouts import LAYOUTS, WRITABLE, fenced, flat_call
from .cases import (
    TWINS,
    WITH_COMPLEX,
    assert_same_parts,
    each,
    each_dtype,
    everyday,
    mixed,
    operands_for,
)

EXACT = ["add", "subtract", "negative", "positive", "conjugate", "equal", "not_equal", "where"]
EXACT += ["isnan", "isinf", "isfinite"]


@each_dtype
@pytest.mark.parametrize("name", EXACT)
def test_exact_operators_have_numpys_bits(name, dtype):
    operands = operands_for(OPERATORS[name], np.random.default_rng(0), 2000, dtype)
    if name.endswith("equal"):
        operands[0].real[::2], operands[0].imag[::3] = operands[1].real[::2], operands[1].imag[::3]
    assert_same_parts(getattr(uf, name)(*operands), getattr(np, name)(*operands), operands)


@each_dtype
@each(WITH_COMPLEX)
def test_bits_depend_on_the_inputs_alone(op, dtype):
    rng, ufunc = np.random.default_rng(1), getattr(uf, op.name)
    operands = [x.reshape(5, 67) for x in operands_for(op, rng, 335, dtype)]
    want = ufunc(*operands)
    alone = [ufunc(*element) for element in zip(*(x.flat for x in operands), strict=True)]
    assert_same_parts(np.reshape(alone, want.shape), want, operands)
    for layout in LAYOUTS:
        with case(layout.__name__):
            assert_same_parts(ufunc(*map(layout, operands)), want, operands)
    mask = rng.random(want.shape) < 0.5
    for layout in WRITABLE:
        with case("out", layout.__name__):
            assert_same_parts(ufunc(*operands, out=layout(np.zeros_like(want))), want)
            got = ufunc(*operands, out=layout(np.zeros_like(want)), where=mask)
            assert_same_parts(got, np.where(mask, want, np.zeros_like(want)))
    for last in operands[-1][0], operands[-1][:, :1], operands[-1][0, 0]:
        given = [*operands[:-1], last]
        assert_same_parts(ufunc(*given), flat_call(ufunc, *given))


@each_dtype
def test_a_whole_scalar_exponent_gives_the_bits_of_an_array(dtype):
    z = mixed(np.random.default_rng(2), 600, dtype)
    for n in (0, 1, 2, 3, 7, 64, 99, 100, -1, -2, -13, -99):
        assert_same_parts(uf.power(z, n), uf.power(z, np.full_like(z, n)), [z, n])


@each_dtype
@each([OPERATORS[name] for name in ("add", "multiply", "divide", "exp", "absolute")])
def test_outputs_may_overlap_inputs(op, dtype):
    ufunc, z = getattr(uf, op.name), mixed(np.random.default_rng(3), 204, dtype)
    for shift in (0, 1, -1):
        room = z.copy()
        x, out = room[2:-2], room[2 + shift : shift - 2]
        got = ufunc(*[x] * ufunc.nin, out=out.real if op.real_valued else out)
        assert_same_parts(got, ufunc(*[z[2:-2]] * ufunc.nin))


@each_dtype
def test_an_output_may_begin_anywhere(dtype):
    z = everyday(np.random.default_rng(6), 1000, dtype)
    for ufunc, operands in (uf.not_equal, (1j, z)), (uf.absolute, (z,)), (uf.multiply, (1j, z)):
        want = ufunc(*operands)
        for start in range(64):
            out = np.zeros(start + len(z), want.dtype)[start:]
            assert_same_parts(ufunc(*operands, out=out), want)


@each_dtype
def test_nothing_is_read_past_the_end(dtype):
    room = fenced(16384).view(dtype)
    for count in (1, 3, 17, 70):
        for z in room[:count], room[-count:]:
            z[:] = 1 + 2j
            assert np.all(uf.multiply(z, z) == -3 + 4j)
            assert uf.isfinite(z).all()
            assert uf.add.reduce(z) == count * (1 + 2j)


@pytest.mark.threaded
def test_a_streamed_output_may_be_aligned_only_to_its_parts():
    out = np.zeros(3_200_002)[1:-1].view(complex)
    assert np.all(uf.multiply(np.broadcast_to(1 + 2j, out.shape), 1j, out=out) == -2 + 1j)


@pytest.mark.per_path
@pytest.mark.parametrize("name", ["add", "multiply", "equal"])
def test_mixed_operands_promote_as_in_numpy(name):
    arrays = [np.arange(-300, 800).astype(code) for code in "?bHlLefdFDG"]
    arrays += [(np.arange(1100) * (1 - 2j)).astype(code) for code in ("F", "D", ">F", ">D")]
    numbers = [True, 3, 2**70, 0.5, 1e300, 2j, 1e300j, np.float64(2), np.complex64(1j), [1j]]
    for z in (*arrays[-4:], 2 + 1j, np.complex128(1j)):
        for other in arrays + numbers:
            with case(np.result_type(z), np.asarray(other).dtype):
                assert_same_parts(getattr(uf, name)(z, other), getattr(np, name)(z, other))
                assert_same_parts(getattr(uf, name)(other, z), getattr(np, name)(other, z))


@pytest.mark.per_path
def test_where_promotes_to_complex():
    condition, x = np.array([True, False]), np.float32([1, 2])
    for a, b in (x, 1j), (1, 2j), (x, np.complex128(3j)), ([1j, 2], x):
        assert_same_parts(uf.where(condition, a, b), np.where(condition, a, b))


@pytest.mark.per_path
def test_other_operators_keep_numpys_loops_or_refuse():
    z = everyday(np.random.default_rng(4), 9, "D")
    for name in ("tan", "arcsin", "sign", "rint", "floor"):
        assert_same_outcome(lambda f: f(z), getattr(uf, name), getattr(np, name))
    for name in ("maximum", "less", "logical_and", "float_power", "hypot"):
        assert_same_outcome(lambda f: f(z, 1j), getattr(uf, name), getattr(np, name))
    for function in uf.sigmoid, uf.softmax, uf.erf:
        with pytest.raises(TypeError, match=function.__name__):
            function(z)


@pytest.mark.per_path
@each_dtype
def test_accelerate_takes_over(dtype):
    rng = np.random.default_rng(5)
    calls = [(op, operands_for(op, rng, 200, dtype)) for op in TWINS]
    small = np.array([3e-19 + 4e-19j], dtype)
    before = np.log1p(small)
    with uf.accelerate():
        assert np.log1p(small) == small
        for op, operands in calls:
            want = getattr(uf, op.name)(*operands)
            assert_same_parts(op.numpy_twin(*operands), want)
            assert_same_parts(op.numpy_twin(*operands, casting="no"), want)
    assert np.log1p(small) == before
