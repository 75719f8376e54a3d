"""Run the tests, and repeat those that another CPU tier or the direct path can change.

Arguments are passed on to pytest.
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ufuncs._kernels import available_tiers

ROOT = Path(__file__).resolve().parent.parent
CPUS = os.cpu_count() or 1
# Passes run side by side, since xdist takes longer to report most tests than they take to run.
AT_ONCE = min(CPUS, 2)
WORKERS = ["-n", str(CPUS // AT_ONCE)] if CPUS >= 2 * AT_ONCE else []
# An unmarked test meets the same kernels on both paths, and loops that all operators share.
SAMPLED = ["--sample=16", "--whole=per_path", "--whole=everywhere"]

# The tiers share their formulas, so the tests of values matter most there.
ON_LESSER_TIERS = ["--sample=32", "--whole=per_tier", "--whole=everywhere"]


def passes(tiers):
    """A tier, a setting of the direct path and its tests (see conftest.py), the longest first."""
    *others, best = tiers
    yield best, "1", "once"
    yield best, "1", "not once"
    for tier in reversed(others):
        yield tier, "1", "not once and not per_path", *ON_LESSER_TIERS
    yield best, "0", "not once and not per_tier", *SAMPLED
    for tier in reversed(others):
        yield tier, "0", "everywhere and not once and not per_tier and not per_path"


def run(tier, direct, markers, *options):
    title = f"UFUNCS_CPU={tier} UFUNCS_DIRECT={direct} pytest -m '{markers}'"
    print(f"started {title}\n", end="", flush=True)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tools.platforms.sample", *WORKERS]
    done = subprocess.run(
        [*command, "-m", markers, *options, *sys.argv[1:]],
        cwd=ROOT,
        env=os.environ | {"UFUNCS_CPU": tier, "UFUNCS_DIRECT": direct},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    print(f"\n{title}\n{done.stdout}\n", end="", flush=True)
    return title, done.returncode


def main():
    pool = ThreadPoolExecutor(AT_ONCE)
    try:
        statuses = dict(pool.map(lambda one: run(*one), passes(available_tiers())))
    finally:
        pool.shutdown(cancel_futures=True)
    # The arguments may leave a pass without tests.
    is_narrowed = len(sys.argv) > 1 and pytest.ExitCode.OK in statuses.values()
    good = [pytest.ExitCode.OK, *[pytest.ExitCode.NO_TESTS_COLLECTED] * is_narrowed]
    if failed := [title for title, status in statuses.items() if status not in good]:
        sys.exit("Failed under:\n" + "\n".join(failed))


if __name__ == "__main__":
    main()
