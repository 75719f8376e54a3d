"""NumPy's own ufuncs running this package's loops."""

import numpy as np
import pytest

import ufuncs as uf

from .support.compare import assert_same, flags_of
from .support.operands import mixed
from .support.process import output_of, python
from .support.table import TWINS, each, ufunc_of

# Only this package's loops give 0 for the reciprocal of an integer 0 with a divide flag alone.
ZEROS = np.zeros(40, np.int32)


def accelerated():
    return flags_of(np.reciprocal, ZEROS) == {"divide by zero"} and not np.reciprocal(ZEROS).any()


@pytest.fixture(autouse=True)
def _restored():
    assert not accelerated()
    yield
    uf.restore()


def test_lasts_until_restore():
    uf.accelerate()
    assert accelerated()
    uf.restore()
    assert not accelerated()
    uf.restore()
    assert not accelerated()


def test_each_restore_undoes_one_call():
    uf.accelerate()
    uf.accelerate()
    uf.restore()
    assert accelerated()
    uf.restore()
    assert not accelerated()


def test_blocks_nest():
    with uf.accelerate():
        with uf.accelerate():
            assert accelerated()
        assert accelerated()
    assert not accelerated()


def test_block_restores_after_an_exception():
    with pytest.raises(KeyError), uf.accelerate():
        raise KeyError
    assert not accelerated()


@each(TWINS)
def test_numpy_gives_our_bits_and_then_its_own_again(op):
    twin = op.numpy_twin
    calls = [mixed(op, loop, 300) for loop in op.loops]
    before = [twin(*operands) for operands in calls]
    with uf.accelerate():
        for operands in calls:
            want = ufunc_of(op)(*operands)
            assert_same(twin(*operands), want, operands)
            assert_same(twin(*operands, out=np.empty_like(want), where=True), want, operands)
    for operands, want in zip(calls, before, strict=True):
        assert_same(twin(*operands), want, operands)


def test_operators_and_methods_of_arrays():
    x, zeros = np.random.default_rng(0).uniform(1, 9, (500, 600)), np.array([0.0, -0.0] * 20)
    with uf.accelerate():
        assert_same(x ** x[0], uf.power(x, x[0]))
        assert_same(x.sum(), uf.add.reduce(x, None))
        assert_same([zeros.max(), zeros[::-1].max()], [0.0, 0.0])
        assert_same([zeros.min(), zeros[::-1].min()], [-0.0, -0.0])


@pytest.mark.parametrize("add", [np.add, uf.add], ids=["numpys", "ours"])
def test_calls_left_to_numpy_do_not_recurse(add):
    with uf.accelerate():
        assert add(np.array(["a"]), "b").tolist() == ["ab"]
        assert add(np.array([1j]), 1).tolist() == [1 + 1j]
        assert add(np.array([1], object), 1).tolist() == [2]
        assert np.less(np.int8([1]), 1000).all()
        assert uf.less(np.int8([1]), 1000).all()


@pytest.mark.once
def test_import_changes_nothing_in_numpy():
    script = """if True:
        import numpy as np

        def fingerprint():
            x = np.linspace(1, 9, 10_000, dtype=np.float32)
            return np.exp(x).tobytes(), np.log(x).tobytes(), np.add.types, np.geterr()

        before = fingerprint()
        import ufuncs
        print(fingerprint() == before)
        with ufuncs.accelerate():
            print(fingerprint() == before)
    """
    assert python("-c", script).stdout.split() == ["True", "False"]


@pytest.mark.once
def test_exit_while_accelerated_is_clean():
    assert output_of("uf.accelerate(); print(np.exp(np.zeros(1_000_000)).sum())") == "1000000.0"
