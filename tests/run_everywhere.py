"""Run the tests, then repeat those that another CPU tier or the direct path can change.

Arguments are passed on to pytest.
"""

import os
import subprocess
import sys
from pathlib import Path

from ufuncs._kernels import available_tiers

ROOT = Path(__file__).resolve().parent.parent


def configurations(tiers):
    """Each tier and setting of the direct path, with the tests that it needs (see conftest.py)."""
    *others, best = tiers
    yield best, "1", ""
    yield best, "0", "not once and not per_tier"
    for tier in reversed(others):
        yield tier, "1", "not once and not per_path"
        yield tier, "0", "everywhere and not once and not per_tier and not per_path"


def main():
    failed = []
    for tier, direct, markers in configurations(available_tiers()):
        title = f"UFUNCS_CPU={tier} UFUNCS_DIRECT={direct}"
        print(f"\n{title}", flush=True)
        status = subprocess.call(
            [sys.executable, "-m", "pytest", "-q", "-n", "auto", "-m", markers, *sys.argv[1:]],
            cwd=ROOT,
            env=os.environ | {"UFUNCS_CPU": tier, "UFUNCS_DIRECT": direct},
        )
        if status:
            failed.append(title)
    if failed:
        sys.exit("Failed under:\n" + "\n".join(failed))


if __name__ == "__main__":
    main()
