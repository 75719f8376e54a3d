import numpy as np
import pytest

import ufuncs as uf

pytest.register_assert_rewrite("tests.support", "tests.randomized")


def pytest_addoption(parser):
    parser.addoption("--cases", type=int, default=8000, help="how many random calls to make")
    parser.addoption("--first-seed", type=int, default=0, help="where each test's cases begin")


def pytest_configure(config):
    config.addinivalue_line("markers", "once: depends on neither the CPU tier nor the direct path")
    config.addinivalue_line("markers", "per_tier: one run on each CPU tier is enough")
    config.addinivalue_line("markers", "threaded: worth running under ThreadSanitizer")
    config.addinivalue_line(
        "markers", "unsanitized: examines memory or threads, which a sanitizer alters"
    )


@pytest.fixture(autouse=True)
def _isolated():
    """Tests of floating-point flags ask for them; every test starts from three threads."""
    uf.set_num_threads(3)
    with np.errstate(all="ignore"):
        yield
