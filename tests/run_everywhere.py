"""Run the tests on every CPU tier of this machine, with the direct path on and off.

Arguments are passed on to pytest.
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def configurations():
    """Each tier and setting of the direct path, with the markers of the tests that it needs."""
    from ufuncs._kernels import available_tiers

    for rank, tier in enumerate(reversed(available_tiers())):
        yield tier, "1", "not once" if rank else ""
        yield tier, "0", "not once and not per_tier"


def main():
    sys.path.insert(0, str(ROOT))
    failed = []
    for tier, direct, markers in configurations():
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
