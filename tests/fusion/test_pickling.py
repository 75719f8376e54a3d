"""A fused ufunc pickles by value."""

import copy
import pickle

import numpy as np
import pytest

import ufuncs as uf
from ufuncs import gradients
from ufuncs._fusion import load

from ..support.compare import assert_same
from ..support.process import output_of

pytestmark = pytest.mark.once

# Of `ramp`, below. Users keep such bytes, so they have to load in every later release.
FORMAT_1 = (
    b"\x80\x04\x95\xd1\x00\x00\x00\x00\x00\x00\x00\x8c\x0eufuncs._fusion\x94\x8c\x04load\x94\x93"
    b"\x94(K\x01\x8c\x04ramp\x94\x8c\x07A ramp.\x94\x8c\x01x\x94\x8c\x05slope\x94\x86\x94(\x8c"
    b"\x06square\x94K\x00\x86\x94\x8c\x08multiply\x94K\x01K\x02\x87\x94G\x00\x00\x00\x00\x00\x00"
    b"\x00\x00\x8c\x07greater\x94K\x00K\x04\x87\x94G\x80\x00\x00\x00\x00\x00\x00\x00(\x8c\x05wher"
    b"e\x94K\x05K\x03K\x06t\x94G?\xf0\x00\x00\x00\x00\x00\x00\x8c\x0eround_decimals\x94K\x00K\x08"
    b"\x87\x94G?\xe0\x00\x00\x00\x00\x00\x00\x8c\x04less\x94K\tK\n\x87\x94t\x94K\x07K\x0b\x86\x94"
    b"t\x94R\x94."
)


@uf.fuse
def ramp(x, slope):
    """A ramp."""
    return np.where(x > 0, slope * x**2, -0.0), np.round(x, 1) < 0.5


def test_the_first_format_still_loads():
    loaded = pickle.loads(FORMAT_1)
    assert (loaded.__name__, loaded.__doc__) == ("ramp", "A ramp.")
    value, low = loaded([-1.0, 0.46, 3.0], 2.0)
    assert_same(value, np.array([-0.0, 2 * 0.46**2, 18.0]))
    assert low.tolist() == [True, False, False]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(protocol):
    x = np.linspace(-1, 1, 9)
    fused = uf.fuse(lambda x, y: np.clip(np.exp(x) / y, None, 2) ** 6)
    for ufunc in (ramp, fused, *gradients.of(fused)):
        for twin in (pickle.loads(pickle.dumps(ufunc, protocol)), copy.deepcopy(ufunc)):
            assert twin.__name__ == ufunc.__name__
            assert_same(twin(*[x] * twin.nin), ufunc(*[x] * twin.nin))


def test_other_ufuncs_still_pickle_by_name():
    for ufunc in (np.exp, uf.exp, gradients.exp_grad):
        assert pickle.loads(pickle.dumps(ufunc)) is ufunc


def test_it_reaches_another_process_with_its_gradients():
    source = f"""
        import pickle
        cube = pickle.loads({pickle.dumps(uf.fuse(lambda x: x**3))!r})
        print(pickle.loads(pickle.dumps(cube))(2), uf.gradients.of(cube)[0](1, 2))
    """
    assert output_of(source) == "8.0 12.0"


@pytest.mark.parametrize("order", ["import dill; {}", "{}; import dill"])
def test_dill_sends_it_by_value_and_other_ufuncs_by_name(order):
    source = f"""
        {order.format("cube = uf.fuse(lambda x: x**3)")}
        sent = dill.dumps([cube, *uf.gradients.of(cube), np.exp, uf.exp, uf.gradients.exp_grad])
        print(sent.hex())
    """
    cube, slope, *named = pickle.loads(bytes.fromhex(output_of(source)))
    assert (cube(2), slope(1, 2)) == (8, 12)
    assert named == [np.exp, uf.exp, gradients.exp_grad]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format 2"),
        ({"name": None}, "fields"),
        ({"arguments": ()}, "0 arguments"),
        ({"arguments": ("x", "x")}, "distinct names"),
        ({"arguments": ("x y",)}, "distinct names"),
        ({"results": ()}, "0 results"),
        ({"results": (1,) * 33}, "33 results"),
        ({"results": (3,)}, "not one of its values"),
        ({"steps": (0.0,) * 200_000}, "200000 steps"),
        ({"steps": (2, ("add", 0, 1))}, "malformed"),
        ({"steps": (2.0, ())}, "malformed"),
        ({"steps": (2.0, ("left_shift", 0, 1))}, "no operator 'left_shift'"),
        ({"steps": (2.0, ("add", 0))}, "operands of step 2"),
        ({"steps": (2.0, ("add", 0, 2))}, "operands of step 2"),
        ({"steps": (2.0, ("add", 0, -1))}, "operands of step 2"),
        ({"steps": (2.0, ("add", 0, 1.0))}, "operands of step 2"),
        ({"steps": (2.5, ("round_decimals", 0, 1))}, "whole number"),
    ],
)
def test_a_damaged_program_is_refused(change, message):
    fields = {"version": 1, "name": "f", "doc": "", "arguments": ("x",)}
    fields |= {"steps": (2.0, ("add", 0, 1)), "results": (2,)}
    assert load(*fields.values())(1.0) == 3
    with pytest.raises(ValueError, match=message):
        load(*(fields | change).values())
