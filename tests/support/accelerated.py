"""A pytest plugin that runs a foreign test suite under `accelerate()`."""

import ufuncs as uf
from ufuncs import _kernels
from ufuncs._accelerate.functions import moves, statistics


def pytest_addoption(parser):
    parser.addoption("--every-size", action="store_true", help="replace calls on small arrays too")


def pytest_sessionstart(session):
    uf.accelerate()
    if session.config.getoption("--every-size"):
        _kernels.replace_at_every_size()
        moves._LEAST_COPIED = moves._FEWEST_TAKEN = statistics._IN_CACHE = 0


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line("accelerated by ufuncs")
    for name, replacement in _kernels.REPLACEMENTS.items():
        if replacement.calls:
            terminalreporter.write_line(f"served {name}")
