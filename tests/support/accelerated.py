"""A pytest plugin that runs a foreign test suite under `accelerate()`."""

import ufuncs as uf


def pytest_sessionstart():
    uf.accelerate()


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line("accelerated by ufuncs")
