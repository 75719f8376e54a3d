"""Builds with Clang, and tests every CPU tier of this machine."""

import sys
from pathlib import Path

from .steps import WORK, build, output, run_tests

FOLDER = WORK / "clang"


def check(arguments: list[str]) -> None:
    build(FOLDER, CC="clang")
    listing = "import ufuncs; print(*ufuncs._kernels.available_tiers())"
    for tier in output(sys.executable, "-c", listing, cwd=FOLDER).split():
        run_tests(Path(sys.executable), FOLDER, arguments or ["--sample=3"], UFUNCS_CPU=tier)
