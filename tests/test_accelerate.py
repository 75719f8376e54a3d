"""NumPy's own ufuncs running this package's loops."""

import itertools
import os
import threading
import warnings

import numpy as np
import pytest
from scipy import special

import ufuncs as uf
from ufuncs._operators import OPERATORS

from .support.compare import assert_same, flags_of
from .support.operands import mixed
from .support.process import ROOT, output_of, python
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


IN_SCIPY = [op for op in OPERATORS.values() if op.scipy]


@each(IN_SCIPY)
def test_scipy_gives_our_bits_in_silence_and_then_its_own_again(op):
    target = getattr(special, op.scipy)
    calls = [mixed(op, loop, 300) for loop in op.loops if "e" not in loop]
    before = [target(*operands) for operands in calls]
    with uf.accelerate():
        for operands in calls:
            want = ufunc_of(op)(*operands)
            for keywords in [{}, {"casting": "no"}]:
                assert_same(target(*operands, **keywords), want, operands)
                assert not flags_of(target, *operands, **keywords)
    for operands, want in zip(calls, before, strict=True):
        assert_same(target(*operands), want, operands)


@each(IN_SCIPY)
def test_scipy_keeps_its_dtypes(op):
    target = getattr(special, op.scipy)
    kinds = [True, 1, 0.5, np.float32(0.5), *(np.ones(3, char) for char in "?bHiLefd")]
    calls = list(itertools.product(kinds, repeat=target.nin))
    before = [target(*operands) for operands in calls]
    with uf.accelerate():
        for operands, want in zip(calls, before, strict=True):
            got = target(*operands)
            assert type(got) is type(want)
            assert_same(got, want, ulp=4)


@pytest.mark.once
def test_scipy_is_taken_over_when_it_is_imported():
    script = """
        import sys
        x = np.linspace(-3, 3, 1000)
        finders = list(sys.meta_path)
        with uf.accelerate():
            pass
        print(sys.meta_path == finders)
        with uf.accelerate():
            print("scipy" in sys.modules)
            from scipy.special import ndtr
            print((ndtr(x) == uf.ndtr(x)).all())
        print((ndtr(x) == uf.ndtr(x)).all())
    """
    assert output_of(script).split() == ["True", "False", "True", "False"]


def search_path(folder):
    """The inherited part may be what leads to the build under test."""
    return os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))


PROGRAM = """
import sys, numpy as np, neighbour
print(__name__, sys.argv[1:], np.reciprocal(np.zeros(40, np.int32)).any(), neighbour.NAME)
sys.exit(3)
"""


@pytest.mark.once
@pytest.mark.unsanitized  # those runs set PYTHONSAFEPATH, which hides a script's neighbours
def test_run_is_python_with_our_loops(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "neighbour.py").write_text("NAME = 'near'")
    arguments = ["-h", "--", "-m", "two words"]
    for program, variables in [
        ([tmp_path / "program.py"], {}),
        (["-m", "program"], {"PYTHONPATH": search_path(tmp_path)}),
    ]:
        done = python("-m", "ufuncs", "run", *program, *arguments, **variables)
        assert (done.returncode, done.stdout) == (3, f"__main__ {arguments} False near\n")


LINGERING = """
import atexit, os, pickle, sys
class Model: pass
print(__file__, sys.argv, sys.path[0], __package__, type(__builtins__), type(__loader__))
os.chdir("/")
atexit.register(lambda: print(type(pickle.loads(pickle.dumps(Model()))) is Model, sys.argv))
1 / 0
"""


@pytest.mark.once
@pytest.mark.parametrize("kind", ["script", "directory", "module", "missing module"])
def test_run_gives_the_program_what_python_gives(tmp_path, kind):
    for name in ("program.py", "__main__.py"):
        (tmp_path / name).write_text(LINGERING)
    folder = os.path.relpath(tmp_path, ROOT)
    words = {
        "script": [os.path.join(folder, "program.py")],
        "directory": [folder],
        "module": ["-m", "program"],
        "missing module": ["-m", "absent"],
    }[kind]
    want = python(*words, PYTHONPATH=search_path(tmp_path))
    got = python("-m", "ufuncs", "run", *words, PYTHONPATH=search_path(tmp_path))
    assert ("True" in want.stdout) == (kind != "missing module")
    assert (got.returncode, got.stdout) == (want.returncode, want.stdout)
    assert got.stderr.splitlines()[-1] == want.stderr.splitlines()[-1]


@pytest.mark.once
@pytest.mark.parametrize(("words", "cause"), [([], "name the program"), (["no.py"], "'no.py'")])
def test_run_says_what_is_missing(words, cause):
    done = python("-m", "ufuncs", "run", *words)
    assert done.returncode == 2
    assert cause in done.stderr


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
