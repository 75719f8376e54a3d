"""Error bounds of operators and gradients, over the whole domain."""

import csv
from pathlib import Path

import numpy as np
import pytest

from .support.compare import assert_nowhere, ulp_distance
from .support.exact import assert_accurate
from .support.operands import every_value, everyday, ordinary, whole_domain
from .support.table import (
    BACKWARD,
    EVERY,
    PRIMALS,
    TWINS,
    bound,
    each,
    loop_for,
    model_of,
    reference_of,
    ufunc_of,
)

pytestmark = pytest.mark.per_tier

INEXACT = [op for op in EVERY if any(op.ulp)]
UNMODELLED = [op for op in EVERY if any(op.ulp) or not model_of(op)]
VALIDATION_SETS = Path(np.__file__).parent / "_core" / "tests" / "data"


def validation_set(op):
    return VALIDATION_SETS / f"umath-validation-set-{op.name}.csv"


def affordable(op, count):
    return count // 20 if reference_of(op).costly else count


def widened(operands, dtype):
    return [x.astype(dtype) if x.dtype.kind == "f" else x for x in operands]


def assert_accurate_at_worst(op, operands):
    """Search many operands cheaply with a wider float, and let mpmath judge the worst."""
    got = ufunc_of(op)(*operands)
    if got.dtype == np.float64:
        wide = op.numpy_twin(*widened(operands, np.longdouble))
    else:
        wide = (op.numpy_twin or ufunc_of(op))(*widened(operands, np.float64))
    distance = ulp_distance(got, wide.astype(got.dtype))
    # Errors that an allowance excuses would crowd out the others, so take some of every size.
    suspects = np.flatnonzero(distance > bound(op, got.dtype))
    worst = np.append(suspects[:: suspects.size // affordable(op, 200) + 1], distance.argmax())
    assert_accurate(op, [x[worst] for x in operands])


@each(UNMODELLED)
@pytest.mark.parametrize("char", "efd")
def test_against_mpmath(op, char):
    # The narrow dtypes, and NumPy's names, are also searched densely below.
    count = 3000 if char == "d" and any(op.ulp) else 300
    assert_accurate(op, whole_domain(op, loop_for(op, char), affordable(op, count)))


@each(INEXACT)
def test_float32_densely(op):
    assert_accurate_at_worst(op, whole_domain(op, loop_for(op, "f"), 40_000))


@each([op for op in INEXACT if op.numpy_twin])
def test_float64_densely(op):
    assert_accurate_at_worst(op, whole_domain(op, loop_for(op, "d"), 100_000))


@each(INEXACT)
def test_float16_densely(op):
    """Exhaustive where there is one operand."""
    g = [np.ones(2**16, np.float16)] * (op.name in PRIMALS)
    if len(op.operands) == len(g) + 1:
        assert_accurate_at_worst(op, ordinary([*g, every_value("e")]))
    else:
        assert_accurate_at_worst(op, whole_domain(op, loop_for(op, "e"), 20_000))


@each(BACKWARD)
def test_gradient_is_g_times_the_slope(op):
    for loop in op.loops:
        assert_accurate(
            op, ordinary(everyday(op, loop, affordable(op, 100))), extra_ulp=any(op.ulp)
        )


@each([op for op in TWINS if validation_set(op).exists()])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_numpys_validation_set(op, dtype):
    with validation_set(op).open() as lines:
        rows = [row for row in csv.reader(lines) if row[:1] == [f"np.{dtype.__name__}"]]
    bits = np.array([[int(word, 16) for word in row[1:3]] for row in rows], f"u{dtype().itemsize}")
    x, listed = bits.view(dtype).T
    assert_accurate(op, ordinary([x]))
    got = ufunc_of(op)(x)
    tolerance = max(int(row[3]) for row in rows)
    assert_nowhere(ulp_distance(got, listed) > tolerance, [x], got=got, want=listed)


@pytest.mark.once
@each(INEXACT)
def test_bound_is_within_the_documented_limit(op):
    """A record cannot excuse its kernel by stating a looser bound."""
    limit = 2 if op.numpy_twin or op.name in ("rsqrt", "erf") else 4
    assert max(op.ulp) <= (
        16 if op.name.split("_")[0] in ("gamma", "polygamma", "betaln") else limit
    )
    if op.name == "power" or (validation_set(op).exists() and op.name not in ("tanh", "cbrt")):
        assert op.ulp[1] == 1
    reference = reference_of(op)
    assert not (validation_set(op).exists() and reference.scale)
