import gc

import numpy as np
import pytest

import ufuncs as uf

pytest.register_assert_rewrite("tests.support", "tests.randomized")


def pytest_addoption(parser):
    parser.addoption("--cases", type=int, default=8000, help="how many random calls to make")
    parser.addoption("--all-calls", action="store_true", help="the whole table, in all modes")
    parser.addoption(
        "--all-numpy", action="store_true", help="NumPy's tests of all that is replaced"
    )
    parser.addoption("--first-seed", type=int, default=0, help="where each test's cases begin")


# An unmarked test runs on every tier, and a sample of it with the direct path off too.
MARKERS = {
    "once": "depends on neither the CPU tier nor the direct path",
    "per_tier": "depends only on the CPU tier",
    "per_path": "depends only on whether the direct path is on",
    "everywhere": "reaches other loops of each tier with the direct path off",
    "threaded": "worth running under ThreadSanitizer",
    "unsanitized": "examines memory or threads, which a sanitizer alters",
}


def pytest_configure(config):
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The tests and what they import are so many objects that visiting them takes seconds."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(autouse=True)
def _isolated():
    """Tests of floating-point flags ask for them; every test starts from three threads."""
    uf.set_num_threads(3)
    with np.errstate(all="ignore"):
        yield
