"""Builds a wheel with one NumPy and tests it with another, on conda-forge's interpreters."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from .steps import WORK, clean_environment, make_sdist, make_wheel, pip, run, run_tests

FOLDER = WORK / "pythons"
OLDEST, NEWEST = "numpy==2.3.0", "numpy"
# The interpreter, the NumPy to build with, and the one to run with.
COMBINATIONS = [
    ("python=3.11", NEWEST, OLDEST),
    ("python=3.12", OLDEST, NEWEST),
    ("python=3.13", NEWEST, OLDEST),
    ("python=3.14", NEWEST, NEWEST),
    ("python-freethreading=3.14", NEWEST, NEWEST),
    ("python=3.15", NEWEST, NEWEST),
]


def interpreter(package: str) -> Path:
    prefix = WORK / package.replace("=", "-")
    if not prefix.exists():
        run("micromamba", "create", "--yes", "--quiet", "-p", prefix, "-c", "conda-forge", package)
    return prefix / "bin" / "python"


def prepare(package: str, builds: str, runs: str, sdist: Path, folder: Path) -> Path:
    python = clean_environment(interpreter(package), folder)
    constraints = folder / "constraints.txt"
    constraints.write_text(builds)
    # With the same flags for every interpreter, ccache compiles the kernels only once.
    flags = {name: sysconfig.get_config_var(name) for name in ("CC", "CFLAGS")}
    wheel = make_wheel(python, sdist, folder, PIP_BUILD_CONSTRAINT=str(constraints), **flags)
    pip("--python", python, "install", "--no-compile", wheel, runs, "--group", "test")
    run(python, "-VV")
    run(python, "-c", "import ufuncs; ufuncs.show_config()", cwd=folder)
    return python


def check(arguments: list[str]) -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    sdist = make_sdist(FOLDER)
    failed = []
    for package, builds, runs in COMBINATIONS:
        folder = FOLDER / package.replace("=", "-")
        try:
            python = prepare(package, builds, runs, sdist, folder)
            run_tests(python, folder, arguments or ["--sample=3"])
        except subprocess.CalledProcessError:
            failed.append(package)
    if failed:
        sys.exit(f"Failed with {', '.join(failed)}")
