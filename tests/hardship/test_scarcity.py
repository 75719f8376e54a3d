"""Too little memory, stack or threads."""

import platform
import subprocess
import sys
from pathlib import Path

import pytest

from ..support.process import output_of

pytestmark = [
    pytest.mark.unsanitized,
    pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="relies on glibc's internals"),
]

# From 3.14 on, Python keeps the end of a stack for its own check against overflow.
RESERVED_STACK = 49152 if sys.version_info >= (3, 14) else 0

SETUP = """
        import ctypes, gc, os, threading, time
        from tests.hardship.calls import Calls, as_bytes

        def switch(name):
            return ctypes.c_int.in_dll(ctypes.CDLL(None), name)

        def in_new_thread(function):
            thread = threading.Thread(target=function)
            thread.start()
            thread.join()

        uf.set_num_threads(1)
        wants = {name: as_bytes(call()) for name, call in Calls(520).good().items()}
"""


@pytest.fixture(scope="module")
def scarcity(tmp_path_factory):
    library = tmp_path_factory.mktemp("scarcity") / "scarcity.so"
    source = Path(__file__).with_name("scarcity.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-O1", source, "-o", library], check=True)
    return {"LD_PRELOAD": str(library)}


@pytest.mark.once
@pytest.mark.parametrize(
    ("threads", "direct", "cache"), [(1, "1", "0"), (3, "1", "0"), (1, "0", "0"), (3, "1", "60")]
)
def test_each_allocation_may_fail(scarcity, threads, direct, cache):
    """The first fails, then the second, and so on. A new thread has no buffers from before."""
    script = f"""{SETUP}
        watching, countdown, alive = map(switch, ["watching", "countdown", "alive"])
        uf.set_num_threads({threads})
        calls, refused = Calls(520), []
        every = calls.good() | {{"fuse": lambda: uf.fuse(np.negative)(1.0)}}
        wants["fuse"] = as_bytes(-1.0)

        def attempt():
            watching.value = 1
            try:
                result = every[name]()
            except MemoryError:
                assert countdown.value <= 0, name
                refused.append(name)
            else:
                assert as_bytes(result) == wants[name], name
            watching.value = 0

        for name in every:
            for doomed in range(1, 1000):
                countdown.value = doomed
                in_new_thread(attempt)
                if countdown.value > 0:
                    break

        del calls, every
        gc.collect()
        if os.fork() == 0:  # which ends the workers
            os._exit(0)
        deadline = time.monotonic() + 60
        while alive.value and time.monotonic() < deadline:  # a thread frees its buffers last
            time.sleep(0.01)
        print(alive.value, *sorted(set(refused)), sep=",")
    """
    variables = scarcity | {"UFUNCS_DIRECT": direct, "PYTHONWARNINGS": "ignore::DeprecationWarning"}
    leaked, *refused = output_of(script, UFUNCS_CACHE_MB=cache, **variables).split(",")
    assert leaked == "0"
    assert {"fuse", "fused wide", "long row", "scatter in parts"} <= set(refused)
    # This one allocates only its result, which a cache serves, or makes room for and tries again.
    assert "contiguous" in refused or cache != "0"


@pytest.mark.once
def test_calls_make_do_with_the_threads_that_can_be_created(scarcity):
    script = f"""{SETUP}
        uf.set_num_threads(4)
        calls = Calls(520).good()
        for more in [0, 1, 9]:
            switch("threads_left").value = more
            assert {{name: as_bytes(call()) for name, call in calls.items()}} == wants
            time.sleep(0.5 * (more == 1))  # the longest that the pool rests
            calls["contiguous"]()
            print(len(os.listdir("/proc/self/task")))
    """
    # The cache has a thread of its own, which comes and goes.
    assert output_of(script, UFUNCS_CACHE_MB="0", **scarcity).split() == ["1", "2", "4"]


@pytest.mark.once
def test_the_cache_keeps_nothing_without_a_thread_to_give_it_back(scarcity):
    script = """
        import ctypes
        uf.set_num_threads(1)
        for more in [0, 1]:
            ctypes.c_int.in_dll(ctypes.CDLL(None), "threads_left").value = more
            uf.exp(np.zeros(10**6))
            print(uf._kernels.cache_state()[0])
    """
    assert output_of(script, **scarcity).split() == ["0", "8000000"]


@pytest.mark.per_tier
def test_a_small_stack_is_enough():
    """Python allows 32 KB. NumPy's way to some of the loops takes all of that by itself."""
    script = f"""{SETUP}
        calls = Calls(520).good()
        for name, call in calls.items():
            size = 65536 if name in ["accumulate", "softmax cast", "take gufunc"] else 32768
            size = max(size, os.sysconf("SC_THREAD_STACK_MIN"))
            threading.stack_size(size + {RESERVED_STACK})
            in_new_thread(lambda: print(as_bytes(call()) == wants[name]))
    """
    assert set(output_of(script, UFUNCS_DIRECT="1").split()) == {"True"}
