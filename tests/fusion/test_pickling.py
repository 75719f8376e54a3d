"""A fused ufunc pickles by value."""

import copy
import copyreg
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


# Of ``np.where(x > s, (x + 1e8 - 1e8) * (t - s), (x > 0) + (x > 1) + x * x / 1000)``, with what
# the first release gave for these operands.
ONE_FLOAT_TYPE = bytes.fromhex(
    "8004950b010000000000008c0e7566756e63732e5f667573696f6e948c046c6f6164949394284b018c0166948c00"
    "948c0178948c0174948c0173948794284700000000000000008c0767726561746572944b004b038794473ff00000"
    "00000000288c057768657265944b044b054b03749468094b004b05879428680b4b074b054b0374948c0361646494"
    "4b064b0887948c06737175617265944b00869447408f4000000000008c06646976696465944b0a4b0b8794680f4b"
    "094b0c8794474197d78400000000680f4b004b0e87948c087375627472616374944b0f4b0e879468174b014b0287"
    "948c086d756c7469706c79944b104b11879468094b004b02879428680b4b134b124b0d749474944b148594749452"
    "942e"
)


@pytest.mark.parametrize(
    ("operands", "want"),
    [
        ((np.float32([2, 9]), 1.7e9 + 60, 5.0), np.array([2.003999948501587, 13600000000.0], "f")),
        ((np.float32([2, 9]), np.array([7.0]), 5), np.array([2.004, 18.0], "d")),
        ((np.float16([1000, 0.5]), 1.0, 2000), np.array([1002.0, 1.0], "e")),
        ((np.uint8([200, 250]), np.uint8(1), 210), np.array([42.0, -52250.0], "d")),
        ((np.int8([3, 9]), np.float16(8), True), np.array([0.0, 56.0], "e")),
        ((True, 2, 3), np.array(1.001, "d")),
        (([2, 9], 2**53, 5), np.array([2.004, 8.106479329266888e16], "d")),
    ],
)
def test_the_first_format_gives_what_it_gave(operands, want):
    loaded = pickle.loads(ONE_FLOAT_TYPE)
    for ufunc in (loaded, pickle.loads(pickle.dumps(loaded))):
        assert_same(ufunc(*operands), want)


def test_the_first_format_masks_and_differentiates_as_it_did():
    loaded = pickle.loads(ONE_FLOAT_TYPE)
    assert loaded(np.ma.array([0.0, 0.0], mask=[0, 1]), 1, 2).tolist() == [0, None]
    assert gradients.vjp(loaded, 1.0, np.array([0.5, 3]), 4.0, 1.0)[0].tolist() == [0.001, 3]


FORMAT_2 = (
    2,
    "f",
    "",
    ("g", "x"),
    (
        "gradient",
        (0,),
        (
            "formula",
            1,
            (
                ("astype", (0,), "f64", 0),
                ("constant", (), 3, 0),
                ("power", (1, 2), "symbol", 0),
                ("log", (3,), None, 0b01010101),
            ),
            (4,),
        ),
    ),
)


def test_the_second_format_is_as_it_is_stored():
    loaded = load(*FORMAT_2)
    assert_same(loaded(1, np.float32([2])), [1.5])
    assert copyreg.dispatch_table[np.ufunc](loaded) == (load, FORMAT_2)


@pytest.mark.parametrize(
    "definition",
    [
        (),
        ("formula", 1, (("exp", (1,), None, 0),), (1,)),
        ("formula", 1, (("exp", (0, 0), None, 0),), (1,)),
        ("formula", 1, (("eval", (0,), None, 0),), (1,)),
        ("formula", 1, (("constant", (), "1", 0),), (1,)),
        ("formula", 2, (), (0,)),
        ("gradient", (1,), ("formula", 1, (), (0,))),
    ],
)
def test_a_damaged_second_format_is_refused(definition):
    with pytest.raises(ValueError, match="invalid pickle"):
        load(2, "f", "", ("x",), definition)


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_round_trip(protocol):
    x = np.linspace(-1, 1, 9)
    fused = uf.fuse(lambda x, y: np.clip(np.exp(x) / y, None, 2) ** 6)
    slope = gradients.of(fused)[0]
    nested = uf.fuse(lambda x: np.sinc(slope(x, x, 2.0)) + np.float32(3) * x.astype("e"))
    for ufunc in (ramp, fused, *gradients.of(fused), nested, *gradients.of(slope)):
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
    assert output_of(source) == "8 12.0"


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
        ({"version": 3}, "format 3"),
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
