"""Dtypes, shapes, strides, overlaps and values that nobody thought of.

A case depends on its test and its seed alone. A failure names the seed, and `--first-seed` starts
there. `--cases` is the number of cases of all these tests together.
"""

import math

import pytest

import ufuncs as uf
from ufuncs._operators import GUFUNCS

from ..support.table import DIFFERENTIABLE, EVERY
from . import elementwise, gufuncs, methods
from .trial import Trial

pytestmark = pytest.mark.threaded

# Per kind of call: its share of the cases, and what it is made with.
KINDS = {
    elementwise.operator: (0.46, EVERY),
    elementwise.vjp: (0.06, DIFFERENTIABLE),
    elementwise.fused: (0.12, [None]),
    methods.method: (0.16, [op for op in EVERY if methods.closed_loops(op) and not op.fixed]),
    gufuncs.gufunc: (0.13, gufuncs.RECORDS),
    gufuncs.norm_vjp: (0.01, [GUFUNCS["layer_norm"], GUFUNCS["rms_norm"]]),
    gufuncs.take: (0.04, [None]),
    gufuncs.trace: (0.02, [None]),
}


@pytest.mark.everywhere
@pytest.mark.parametrize(
    ("kind", "op"),
    [
        pytest.param(kind, op, id=f"{kind.__name__}-{op.name}" if op else kind.__name__)
        for kind, (_, ops) in KINDS.items()
        for op in ops
    ],
)
def test_random_calls(kind, op, request):
    share, ops = KINDS[kind]
    first = request.config.getoption("first_seed")
    count = math.ceil(request.config.getoption("cases") * share / len(ops))
    for seed in range(first, first + count):
        trial = Trial(request.node.name, seed)
        uf.set_num_threads(trial.choice([1, 2, 3, 3, 7]))
        try:
            kind(trial, op)
        except Exception as error:
            error.add_note(f"seed {seed}\n{trial}")
            raise
