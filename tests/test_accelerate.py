"""NumPy's own ufuncs running this package's loops."""

import pickle
import threading
import warnings
from functools import partial

import numpy as np
import pytest
from scipy import special

import ufuncs as uf

from .support.compare import assert_same
from .support.operands import mixed
from .support.patches import accelerated
from .support.process import output_of, python
from .support.table import TWINS, each, ufunc_of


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


def test_methods_of_other_ufuncs_are_left_alone():
    join = np.frompyfunc(lambda a, b: f"({a}{b})", 2, 1)
    with uf.accelerate():
        assert join.reduce(np.array(["a", "b", "c"], object)) == "((ab)c)"
        assert np.gcd.accumulate(np.array([12, 18, 8])).tolist() == [12, 6, 2]
        assert uf.xlogy.outer(np.array([0.0, 2]), np.array([1.0])).tolist() == [[0], [0]]
        assert np.arange(3).sum(initial=10, where=[True, False, True]) == 12


def test_an_error_in_at_is_raised_once():
    with uf.accelerate(), pytest.raises(ValueError, match="negative integer powers"):
        np.power.at(np.array([2, 3]), [0, 1, 0], np.array([-1, -1, -1]))


@pytest.mark.parametrize("ufunc", [np.maximum, np.minimum])
def test_numpy_still_warns_of_a_positional_out(ufunc):
    def warned():
        with warnings.catch_warnings(record=True, action="always") as caught:
            ufunc(np.ones(3), np.ones(3), np.ones(3))
        return [str(warning.message) for warning in caught]

    want = warned()
    with uf.accelerate():
        assert warned() == want


def test_other_threads_compute_while_it_comes_and_goes():
    x = np.arange(200_000.0).reshape(-1, 100)
    want, stop = [(x + x[0]).tobytes(), x.max(0).tobytes()], threading.Event()
    outcomes = []

    def compute():
        while not stop.is_set():
            outcomes.append([(x + x[0]).tobytes(), x.max(0).tobytes()] == want)

    threads = [threading.Thread(target=compute) for _ in range(3)]
    for thread in threads:
        thread.start()
    try:
        while len(outcomes) < 200 and all(thread.is_alive() for thread in threads):
            with uf.accelerate():
                pass
    finally:
        stop.set()
        for thread in threads:
            thread.join()
    assert outcomes.count(True) == len(outcomes) >= 200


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


@pytest.mark.parametrize("name", ["reduce", "accumulate", "reduceat", "outer", "at"])
@pytest.mark.parametrize("ufunc", [np.add, np.maximum, np.gcd, special.xlogy, uf.add, uf.xlogy])
def test_a_method_is_the_same_key_before_during_and_after(ufunc, name):
    def traits(method):
        copied = pickle.loads(pickle.dumps(method))
        return method, hash(method), copied, type(method), repr(method), method.__doc__

    before, descriptor = getattr(ufunc, name), getattr(np.ufunc, name)
    want, table = traits(before), {before: "found"}
    with uf.accelerate():
        during = getattr(ufunc, name)
        assert traits(during) == traits(before) == want
        assert table[during] == table[before] == "found"
        assert getattr(np.ufunc, name) is descriptor
        table = {during: "found"}
    assert table[getattr(ufunc, name)] == table[during] == table[before] == "found"


def test_a_method_works_whenever_it_was_bound():
    x, early = np.arange(12).reshape(3, 4), np.add.reduce
    with uf.accelerate():
        late = np.add.reduce
        for _ in range(100):  # the interpreter specializes a call that it repeats
            for reduce in [early, late, late.__call__, partial(np.ufunc.reduce, np.add)]:
                assert reduce(x, axis=1).tolist() == [6, 22, 38]
    assert late(x, axis=1).tolist() == [6, 22, 38]


@pytest.mark.parametrize("arguments", [(), (None, [1]), (np.add,)], ids=len)
def test_the_entry_of_a_method_refuses_what_numpys_does(arguments):
    with pytest.raises(TypeError) as want:
        vars(np.ufunc)["reduce"](*arguments)
    with uf.accelerate(), pytest.raises(TypeError) as got:
        vars(np.ufunc)["reduce"](*arguments)
    assert str(got.value) == str(want.value)
