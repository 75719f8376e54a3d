"""The thread pool and its settings."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import threadpoolctl

import ufuncs as uf

from .support.compare import DIVIDE, INVALID, OVERFLOW, assert_same, flags_of
from .support.process import output_of
from .support.rounding import UPWARD, rounding

pytestmark = pytest.mark.threaded

LARGE = 1_000_001
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and CPU affinity")


def test_setting_is_read_back():
    for count in [1, 5, np.int64(2)]:
        uf.set_num_threads(count)
        assert uf.get_num_threads() == count


@pytest.mark.parametrize(
    ("count", "error"),
    [(0, ValueError), (-1, ValueError), (2**70, ValueError), (1.5, TypeError), ("2", TypeError)],
)
def test_bad_setting_is_refused(count, error):
    before = uf.get_num_threads()
    with pytest.raises(error):
        uf.set_num_threads(count)
    assert uf.get_num_threads() == before


@pytest.mark.once
@pytest.mark.parametrize(
    ("variables", "want"),
    [
        ({"UFUNCS_NUM_THREADS": "5", "OMP_NUM_THREADS": "7"}, "5"),
        ({"OMP_NUM_THREADS": "7"}, "7"),
        ({"OMP_NUM_THREADS": "7,2"}, "7"),
        ({"UFUNCS_NUM_THREADS": "", "OMP_NUM_THREADS": "7"}, "7"),
        ({"PYTHON_CPU_COUNT": "1"}, "1"),
        ({"PYTHON_CPU_COUNT": "1", "OMP_NUM_THREADS": "7"}, "7"),
    ],
    ids=str,
)
def test_default_comes_from_the_environment(variables, want):
    assert output_of("print(uf.get_num_threads())", **variables) == want


@pytest.mark.once
def test_import_brings_in_no_optional_package():
    heavy = "scipy", "threadpoolctl", "dask", "pandas", "xarray", "autograd", "numpy.ma"
    assert output_of(f"import sys; print(sys.modules.keys() & {heavy})") == "set()"


@on_linux
@pytest.mark.once
@pytest.mark.unsanitized
def test_threads_start_when_needed_and_then_sleep():
    script = """
        import pathlib, time

        def states():
            tasks = pathlib.Path("/proc/self/task").glob("*/stat")
            return "".join(sorted(task.read_text().rpartition(") ")[2][0] for task in tasks))

        uf.exp(np.ones(100))
        uf.set_num_threads(1)
        uf.exp(np.ones(1_000_000))
        uf.set_num_threads(3)
        print(states())
        uf.exp(np.ones(1_000_000))
        for _ in range(1000):
            if states() == "RSS":
                break
            time.sleep(0.01)
        print(states())
    """
    assert output_of(script, UFUNCS_NUM_THREADS="3", UFUNCS_CACHE_MB="0").split() == ["R", "RSS"]


@on_linux
@pytest.mark.once
@pytest.mark.unsanitized
def test_workers_leave_signals_to_python_but_let_a_handler_see_their_faults():
    script = """
        import os, pathlib, re, signal, time

        uf.exp(np.ones(1_000_000))
        (worker,) = set(os.listdir("/proc/self/task")) - {str(os.getpid())}
        status = pathlib.Path("/proc/self/task", worker, "status")
        while "sleeping" not in (text := status.read_text()):  # it starts with all blocked
            time.sleep(0.01)
        blocked = int(re.search(r"SigBlk:(.*)", text)[1], 16)
        print(*(blocked >> s - 1 & 1 for s in [signal.SIGINT, signal.SIGSEGV, signal.SIGBUS]))
    """
    assert output_of(script, UFUNCS_NUM_THREADS="2", UFUNCS_CACHE_MB="0") == "1 0 0"


@pytest.mark.once
def test_forked_child_works_even_if_the_pool_was_busy():
    script = """
        import os, signal, threading, warnings

        warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside threads
        x = np.linspace(0, 1, 500_000)
        want = uf.exp(x)
        done = threading.Event()

        def keep_busy():
            while not done.is_set():
                uf.exp(x)

        threading.Thread(target=keep_busy).start()
        for _ in range(8):
            if (child := os.fork()) == 0:
                signal.alarm(60)
                os._exit(0 if np.array_equal(uf.exp(x), want) else 1)
            print(os.waitpid(child, 0)[1])
        done.set()
    """
    assert output_of(script, UFUNCS_NUM_THREADS="3").split() == ["0"] * 8


def test_many_python_threads_keep_their_own_results_and_flags():
    def work(index):
        x = np.full(400_000, float(index % 2))
        for turn in range(10):
            uf.set_num_threads(1 + (index + turn) % 4)
            out = np.empty_like(x)
            assert flags_of(uf.divide, index + 1, x, out) == (set() if index % 2 else {DIVIDE})
            assert (out == (index + 1 if index % 2 else np.inf)).all()

    with ThreadPoolExecutor(8) as executor:
        list(executor.map(work, range(8)))


@pytest.mark.parametrize("position", [0, LARGE // 2, -1])
@pytest.mark.parametrize(
    ("call", "value", "flag"),
    [
        (lambda x: uf.divide(1, x), 0.0, DIVIDE),
        (lambda x: uf.divide([[1.0], [2.0]], x), 0.0, DIVIDE),
        (lambda x: uf.floor_divide(1, x), 0, DIVIDE),
        (uf.exp, 1000.0, OVERFLOW),
        (uf.log, -1.0, INVALID),
    ],
)
def test_flag_raised_in_a_worker_reaches_the_caller_once(call, value, flag, position):
    x = np.ones(LARGE, type(value))
    x[position] = value
    assert flags_of(call, x) == {flag}
    x[position] = 1
    assert not flags_of(call, x)


def test_workers_take_the_callers_rounding_mode():
    ones = np.ones(LARGE)
    uf.add(ones, ones)
    with rounding(UPWARD):
        raised = uf.add(ones, 1e-30)
    assert_same(raised, ones + 2**-52)
    assert_same(uf.add(ones, 1e-30), ones)


def test_threadpoolctl_sees_and_limits_the_pool():
    (pool,) = (info for info in threadpoolctl.threadpool_info() if info["user_api"] == "ufuncs")
    assert pool["num_threads"] == 3
    with threadpoolctl.threadpool_limits(1):
        assert uf.get_num_threads() == 1
    assert uf.get_num_threads() == 3
