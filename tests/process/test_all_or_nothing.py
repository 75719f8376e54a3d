"""`accelerate()` and `restore()` under Ctrl-C, a fork and a second import."""

import shutil
from pathlib import Path

import pytest

import ufuncs as uf

from ..support.process import output_of

pytestmark = pytest.mark.once


def test_ctrl_c_at_any_instruction_leaves_all_or_nothing():
    script = """
        import itertools, sys
        from tests.support.patches import fingerprint

        def is_interrupted(function, step):
            steps = itertools.count()

            def trace(frame, event, _):
                frame.f_trace_opcodes = True
                if event == "opcode" and next(steps) == step:
                    raise KeyboardInterrupt
                return trace

            try:
                sys.settrace(trace)
                function()
            except KeyboardInterrupt:
                return True
            finally:
                sys.settrace(None)
            return False

        # The first call has more to do, and keeps what it has finished. Each try begins anew, so
        # evenly spaced ones would take a time that grows with the square of its length.
        off = fingerprint()
        for step in itertools.accumulate(itertools.count(1), initial=0):
            if not is_interrupted(uf.accelerate, step) or fingerprint() != off:
                break
        on = fingerprint()
        uf.restore()
        print(fingerprint() == off, step > 0)
        with uf.accelerate():
            print(fingerprint() == on)

        for function, depth in itertools.product([uf.accelerate, uf.restore], [0, 1]):
            for step in itertools.count():
                for _ in range(depth):
                    uf.accelerate()
                interrupted = is_interrupted(function, step)
                assert fingerprint() in (on, off)
                uf.restore()
                uf.restore()
                assert fingerprint() == off
                if not interrupted:
                    break
    """
    assert output_of(script).split() == ["True"] * 3


def test_no_signal_keeps_a_block_from_ending():
    script = """
        import signal
        from tests.support.patches import accelerated

        signal.signal(signal.SIGALRM, signal.default_int_handler)
        with uf.accelerate():
            pass
        for microseconds in range(1, 1000):
            try:
                signal.setitimer(signal.ITIMER_REAL, microseconds / 1e6)
                while True:
                    with uf.accelerate():
                        pass
            except KeyboardInterrupt:
                assert not accelerated()
        print("done")
    """
    assert output_of(script) == "done"


def test_child_forked_at_any_line_of_another_threads_call_can_accelerate():
    script = """
        import os, signal, sys, threading, warnings
        from concurrent.futures import ThreadPoolExecutor
        from tests.support.patches import accelerated

        warnings.simplefilter("ignore", DeprecationWarning)  # of forking beside threads
        seen, statuses = set(), []

        def fork():
            if (child := os.fork()) == 0:
                signal.alarm(60)
                uf.accelerate()
                was_on = accelerated()
                uf.restore()
                uf.restore()
                os._exit(0 if was_on and not accelerated() else 1)
            statuses.append(os.waitpid(child, 0)[1])

        def trace(frame, event, _):
            line = frame.f_code, frame.f_lineno
            if "_accelerate" in frame.f_code.co_filename and line not in seen:
                seen.add(line)
                other.submit(fork).result()
            return trace

        with ThreadPoolExecutor(1) as other:
            other.submit(int).result()
            sys.settrace(trace)
            uf.accelerate()
            uf.restore()
            sys.settrace(None)
        print(len(statuses) > 5, set(statuses))
    """
    assert output_of(script) == "True {0}"


IMPORT_AGAIN = """
        import importlib, sys
        from tests.support.patches import fingerprint

        def import_again(package="ufuncs"):
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]
            return importlib.import_module(package)
"""


def test_a_second_import_shares_the_state_of_the_first():
    script = """
        off = fingerprint()
        uf.set_num_threads(7)
        uf.accelerate()
        on = fingerprint()
        for _ in range(3):
            again = import_again()
            with again.accelerate():
                assert fingerprint() == on
            again.restore()
            assert fingerprint() == off
            again.accelerate()
            assert fingerprint() == on
        uf.restore()
        print(fingerprint() == off, again.get_num_threads(), again.exp(0.0))
    """
    assert output_of(IMPORT_AGAIN + script) == "True 7 1.0"


@pytest.mark.unsanitized
def test_a_copy_of_the_package_takes_turns_with_it(tmp_path):
    sources = shutil.ignore_patterns("csrc", "_engine")
    shutil.copytree(Path(uf.__file__).parent, tmp_path / "ufuncs", ignore=sources)
    script = f"""
        uf.accelerate()
        sys.path.insert(0, {str(tmp_path)!r})
        copy = import_again()
        for first, second in [(uf, copy), (copy, uf)]:
            on = fingerprint()
            try:
                second.accelerate()
            except RuntimeError as error:
                print("another copy" in str(error), fingerprint() == on, second.add(1, 2))
            first.restore()
            print(fingerprint()[0])
            second.accelerate()
            print(fingerprint()[0], np.arange(4).sum())
    """
    assert output_of(IMPORT_AGAIN + script).splitlines() == ["True True 3", "False", "True 6"] * 2
