"""Integers compared with a Python int outside their range, under `where=`, which crashes NumPy."""

import contextlib
import operator

import numpy as np
import pytest

import ufuncs as uf

from ..support import layouts

COMPARISONS = {
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
}
CHOSEN = np.array([True, False, True])


@pytest.fixture(params=[uf, np], ids=["ours", "accelerated"])
def library(request):
    with uf.accelerate() if request.param is np else contextlib.nullcontext():
        yield request.param


@pytest.mark.parametrize("name", COMPARISONS)
def test_every_dtype_on_either_side(library, name):
    for char in "bBhHiIlLqQ":
        limits = np.iinfo(char)
        x = np.array([limits.min, 1, limits.max], char)
        for number in (limits.min - 1, limits.min, limits.max, limits.max + 1, -(2**70), 2**70):
            for order in (1, -1):
                want = [COMPARISONS[name](*(value, number)[::order]) for value in x.tolist()]
                out = np.full(3, 7.0)
                assert getattr(library, name)(*(x, number)[::order], out=out, where=CHOSEN) is out
                assert out.tolist() == [want[0], 7, want[2]]


@pytest.mark.parametrize(
    "convert",
    [layouts.byte_swapped, layouts.unaligned, list, memoryview, np.ma.array, lambda x: x[0]],
)
@pytest.mark.parametrize("where", [CHOSEN, CHOSEN.tolist(), np.True_, False])
def test_every_kind_of_operand(library, convert, where):
    x = convert(np.arange(3, dtype="H"))
    for options in [{}, {"dtype": bool}, {"signature": (None, None, bool)}]:
        out = np.zeros(3, bool)
        library.less(x, 70_000, out, where=where, **options)
        assert out.tolist() == np.broadcast_to(where, 3).tolist()


def test_a_signature_that_cannot_hold_the_number_is_refused(library):
    with pytest.raises(OverflowError, match="300"):
        library.less(np.zeros(3, "B"), 300, np.zeros(3, bool), where=CHOSEN, signature="BB->?")
