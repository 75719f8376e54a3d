"""The cache of freed arrays."""

import sys

import pytest

from ..support.process import output_of, python

pytestmark = [
    pytest.mark.once,
    pytest.mark.unsanitized,
    pytest.mark.skipif(sys.platform != "linux", reason="reads /proc"),
]

TOOLS = """
    import os, resource, threading, time
    from ufuncs._kernels import cache_state

    def faults(call):
        for _ in range(3):
            call()
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        for _ in range(20):
            call()
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    def status(name):
        lines = dict(line.split(":", 1) for line in open("/proc/self/status"))
        return int(lines[name].split()[0]) * 1024

    x = np.linspace(0, 1, 200_000)
"""


def run(source, **variables):
    return output_of(TOOLS + source, UFUNCS_DIRECT="1", **variables)


def test_temporaries_fault_no_pages_in():
    run("""
    plain = lambda: np.exp(x) * np.sin(x) + np.cos(x) * np.sqrt(x)
    assert faults(lambda: uf.add(uf.multiply(uf.exp(x), uf.sin(x)), uf.cos(x))) < 100
    hits = cache_state()[1]
    plain()
    assert cache_state()[1] == hits
    with uf.accelerate():
        assert faults(plain) < 100
        hits = cache_state()[1]
        thread = threading.Thread(target=lambda: [np.concatenate([x]).size for _ in range(5)])
        thread.start(), thread.join()
        assert cache_state()[1] == hits + 5
    """)


def test_arrays_cross_between_the_allocators_and_keep_their_values():
    run(
        """
    import tracemalloc
    tracemalloc.start()
    rng, held = np.random.default_rng(0), []
    for k in range(300):
        uf.accelerate() if k % 40 < 20 else uf.restore()
        size = rng.integers(16_000, 24_000)
        array = uf.add(np.zeros(size), k) if k % 2 else np.full(size, float(k))
        if k % 7 == 0:
            array.resize(2 * size, refcheck=False)
            array[size:] = k
        held.append((k, array))
        if len(held) > 8:
            value, old = held.pop(rng.integers(8))
            assert (old == value).all() and not np.zeros(size).any()
    del held, array, old
    assert cache_state()[1] > 50
    traces = tracemalloc.take_snapshot().traces
    assert sum(t.size for t in traces if t.domain == np.lib.tracemalloc_domain) < 1000
    """,
        PYTHONDEVMODE="1",
    )


def test_it_is_bounded_and_goes_back_to_the_system_when_idle():
    run("""
    uf.exp(x)
    threads, before = len(os.listdir("/proc/self/task")), status("VmRSS")
    held = [uf.add(x, k) for k in range(100)]
    last = np.ones(1000)
    del held
    assert 50e6 < cache_state()[0] <= 64e6
    end = time.monotonic() + 30
    while len(os.listdir("/proc/self/task")) >= threads:
        assert time.monotonic() < end
        time.sleep(0.05)
    assert cache_state()[0] == 0 and status("VmRSS") < before + 5e6
    """)


def test_arrays_that_take_no_memory_or_are_freed_past_it_do_not_raise_the_bound():
    run("""
    for _ in range(30):
        uf.accelerate(np.empty)(5_000_000)
    uf.accelerate()
    held = [np.empty(1_000_000) for _ in range(64)]
    del held
    assert cache_state()[0] <= max(64e6, resource.getrusage(0).ru_maxrss * 1024 / 5)
    """)


def test_a_failed_allocation_empties_it():
    run("""
    uf.accelerate()
    held = [np.ones(1_000_000) for _ in range(7)]
    del held
    limit = status("VmSize") + 20_000_000
    resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    assert np.ones(7_000_000).all()
    """)


def test_both_sides_of_a_fork_go_on():
    run("""
    uf.accelerate()
    stop = threading.Event()
    def churn():
        while not stop.is_set():
            x.copy()
    thread = threading.Thread(target=churn)
    thread.start()
    import warnings; warnings.simplefilter("ignore")
    for _ in range(10):
        if (child := os.fork()) == 0:
            hits = cache_state()[1]
            is_right = all((x.copy() == x).all() for _ in range(3))
            os._exit(0 if is_right and cache_state()[1] > hits else 1)
        assert os.waitpid(child, 0)[1] == 0
    stop.set()
    """)


def test_the_bound_can_be_set():
    script = "\n    held = [uf.exp(x) for _ in range(9)]; del held; print(cache_state())"
    assert run(script, UFUNCS_CACHE_MB="5") == "(4800000, 0)"
    assert run(script, UFUNCS_CACHE_MB="0") == "None"
    assert "UFUNCS_CACHE_MB must be" in python("-c", "import ufuncs", UFUNCS_CACHE_MB="-1").stderr
