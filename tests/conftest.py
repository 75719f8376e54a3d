import hypothesis
import numpy as np
import pytest

import ufuncs as uf

pytest.register_assert_rewrite("tests.support")

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


def pytest_configure(config):
    config.addinivalue_line("markers", "once: depends on neither the CPU tier nor the direct path")
    config.addinivalue_line("markers", "per_tier: one run on each CPU tier is enough")


@pytest.fixture(autouse=True)
def _isolated():
    """Tests of floating-point flags ask for them; every test starts from three threads."""
    uf.set_num_threads(3)
    with np.errstate(all="ignore"):
        yield
