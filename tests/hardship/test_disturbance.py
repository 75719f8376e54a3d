"""Other threads, signals and the end of the process, in the middle of a call."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import ufuncs as uf

from ..support.process import output_of
from .calls import Calls, as_bytes

pytestmark = [pytest.mark.once, pytest.mark.threaded]


def test_eight_threads_call_while_another_changes_the_thread_count():
    uf.set_num_threads(1)
    wants = {name: as_bytes(call()) for name, call in Calls(300).good().items()}
    calls, done = list(Calls(300).good().items()), threading.Event()

    def change():
        counts = itertools.cycle([2, 7, 1, 3, 16])
        while not done.wait(0.0002):
            uf.set_num_threads(next(counts))

    def call_all(first):
        return [name for name, call in calls[first:] + calls if as_bytes(call()) != wants[name]]

    with ThreadPoolExecutor(9) as executor:
        changing = executor.submit(change)
        try:
            assert list(executor.map(call_all, range(0, 32, 4))) == [[]] * 8
        finally:
            done.set()
        changing.result()


def test_ctrl_c_arrives_when_the_call_returns_and_leaves_the_pool_usable():
    """That is when it arrives with NumPy's ufuncs, which do not look for signals either."""
    script = """
        import os, signal, threading
        from tests.hardship.calls import Calls, as_bytes

        signal.signal(signal.SIGINT, signal.default_int_handler)
        calls = Calls(700).good()

        def interrupt():
            global finished_before
            running.wait()
            os.kill(os.getpid(), signal.SIGINT)
            finished_before = finished

        for name in ["contiguous", "cast", "reduce", "fused", "long row", "scatter in parts"]:
            want, finished, running = as_bytes(calls[name]()), 0, threading.Event()
            (thread := threading.Thread(target=interrupt)).start()
            try:
                running.set()
                while True:
                    calls[name]()
                    finished += 1
            except KeyboardInterrupt:
                thread.join()
            print(finished - finished_before <= 1 and as_bytes(calls[name]()) == want)
    """
    assert output_of(script, UFUNCS_NUM_THREADS="3").split() == ["True"] * 6


@pytest.mark.parametrize("daemons", [0, 4])
def test_exit_with_workers_alive_and_daemon_threads_in_calls(daemons):
    script = f"""
        import atexit, threading
        from tests.hardship.calls import Calls

        calls, running = Calls(700).good(), threading.Barrier({daemons} + 1)

        def keep_calling(name):
            calls[name]()
            running.wait()
            while True:
                calls[name]()

        for name in ["cast", "fused", "long row", "scatter grouped"][:{daemons}]:
            threading.Thread(target=keep_calling, args=[name], daemon=True).start()
        atexit.register(lambda: print(uf.add.reduce(np.ones(1_000_000))))
        calls["contiguous"]()
        running.wait()
    """
    assert output_of(script, UFUNCS_NUM_THREADS="3") == "1000000.0"
