"""Python threads that call at once. Without a GIL, even the smallest calls overlap."""

import sysconfig

import pytest

from .support.process import output_of

pytestmark = pytest.mark.once


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_the_gil_stays_off():
    assert output_of("import sys; uf.fuse(np.exp)(1.0); print(sys._is_gil_enabled())") == "False"


def test_threads_get_the_results_of_one_thread():
    """In a fresh process, so that they also race for whatever is made on first use."""
    script = """
        import threading
        from concurrent.futures import ThreadPoolExecutor
        from ufuncs.gradients import vjp

        THREADS = 6
        together = threading.Barrier(THREADS, timeout=600)
        shared = uf.fuse(lambda x, y: np.tanh(x) * y)
        CALLS = [
            lambda x: uf.exp(x),
            lambda x: uf.add(x, np.arange(8, dtype=np.int8)),
            lambda x: uf.silu(x.astype(np.int16)),
            lambda x: uf.maximum.reduce(x, axis=0),
            lambda x: uf.add.accumulate(x),
            lambda x: uf.softmax(x),
            lambda x: uf.take(x, [3, 0, 3], axis=0),
            lambda x: uf.fuse(lambda a: a * a + 1)(x),
            lambda x: vjp(shared, x, x, x[0])[1],
            lambda x: vjp(uf.power, x, x, x[0])[1],
            lambda x: vjp(uf.rms_norm, x, x, x[0], 1e-5)[1],
            lambda x: vjp(uf.take, x[:3], x, [3, 0, 3], axis=0)[0],
        ]

        def work(seed, meet=together.wait):
            rng, results = np.random.default_rng(seed), []
            for call in CALLS:
                inputs = [rng.uniform(1, 3, (rows, 8)) for rows in [4] * 30 + [10_000]]
                meet()
                results += [call(x).tobytes() for x in inputs]
            return results

        with ThreadPoolExecutor(THREADS) as executor:
            got = list(executor.map(work, range(THREADS)))
        print(got == [work(seed, meet=lambda: None) for seed in range(THREADS)])
    """
    assert output_of(script, UFUNCS_NUM_THREADS="3") == "True"
