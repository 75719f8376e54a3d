"""Nothing is left behind by a call, whether it succeeds or fails."""

import platform

import pytest

from ..support.process import output_of


@pytest.mark.once
@pytest.mark.unsanitized
@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="asks glibc for the size of the heap")
def test_a_million_calls_leave_no_memory_and_no_references():
    script = """
        import ctypes, gc, sys
        from tests.hardship.calls import Calls
        from tests.support.leaks import NUMPY_LEAKS_ADDED_LOOPS

        class Heap(ctypes.Structure):
            _fields_ = [("sizes", ctypes.c_size_t * 10)]

        heap = ctypes.CDLL(None).mallinfo2
        heap.restype = Heap
        calls = Calls(3)
        good, bad = calls.good().values(), calls.bad().items()
        watched = [*vars(calls).values(), *map(np.dtype, "?blefd"), None, True, False, ...]
        watched += [f for m in (uf, uf.gradients, np) for f in vars(m).values() if callable(f)]

        def use_after(rounds):
            for _ in range(rounds):
                for call in good:
                    call()
                for name, call in bad:
                    try:
                        call()
                    except (ArithmeticError, IndexError, TypeError, ValueError):
                        continue
                    raise AssertionError(name)
            for _ in range(0 if NUMPY_LEAKS_ADDED_LOOPS else rounds // 100):
                uf.gradients.vjp(uf.fuse(lambda x: np.exp(x) * x), calls.x, calls.x)
            gc.collect()
            # The cache of attribute lookups keeps a varying number of the names that it has seen.
            (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
            sizes = heap().sizes  # the mapped bytes are the fifth, the others in use the eighth
            counts = [sys.getallocatedblocks(), *map(sys.getrefcount, watched)]
            return sizes[4] + sizes[7], np.array(counts)

        np.seterr(all="raise", under="ignore")
        rounds = 1_000_000 // (len(good) + len(bad)) + 1
        before, after = use_after(500), use_after(rounds)
        growth = np.abs(after[1] - before[1])
        # Some builds of NumPy make every loop immortal. A fusion and its gradient have six.
        blocks = sys.getallocatedblocks()
        for _ in range(6 * (rounds // 100)):
            np.frompyfunc(abs, 1, 1)
        gc.collect()
        growth[0] -= sys.getallocatedblocks() - blocks
        print(after[0] - before[0], growth.max())
    """
    heap_bytes, blocks_or_references = map(int, output_of(script).split())
    # Caches fill a little. A leak in any one call would be 19,000 times over.
    assert heap_bytes < 50_000
    assert blocks_or_references < 50
