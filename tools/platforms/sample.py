"""A pytest plugin: `--sample N` runs at most N cases of each test function."""

import zlib
from collections import defaultdict

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--sample", type=int, metavar="N", help="cases to run of each test function")
    parser.addoption(
        "--whole", action="append", default=[], metavar="MARKER", help="tests to run all cases of"
    )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    cases = defaultdict(list)
    # The order of the checksums is the same in every run, and differs from function to function.
    for item in sorted(items, key=lambda item: zlib.crc32(item.nodeid.encode())):
        cases[item.nodeid.partition("[")[0]].append(item)
    kept = {item for group in cases.values() for item in group[: config.getoption("sample")]}
    for marker in config.getoption("whole"):
        kept.update(item for item in items if item.get_closest_marker(marker))
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]
