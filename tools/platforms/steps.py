"""The steps that the checks share."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "build" / "platforms"
# What the tests read, apart from the package.
SUITE = ["tests", "tools", "docs", "examples", "README.md", "CHANGELOG.md", "pyproject.toml"]
NEEDS_CHECKOUT = "tests/test_docs.py::test_generated_files_are_current"


def run(*command: str | Path, cwd: Path = ROOT, **variables: str) -> None:
    print("+", shlex.join(map(str, command)), flush=True)
    subprocess.run(command, cwd=cwd, env=os.environ | variables, check=True)


def output(*command: str | Path, cwd: Path = ROOT) -> str:
    return subprocess.check_output(command, cwd=cwd, text=True).strip()


def pip(*arguments: str | Path, **variables: str) -> None:
    command = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    run(*command, *arguments, cwd=ROOT, **variables)


def clean_environment(python: Path, folder: Path) -> Path:
    run(python, "-m", "venv", "--without-pip", folder)
    return folder / "bin" / "python"


def emulated(python: Path, cpu: str, *emulator: str) -> Path:
    """A script that stands in for `python`, also as sys.executable, and runs it under qemu."""
    script = python.with_name(f"python-on-{cpu}")
    binary = shlex.quote(str(python))
    script.write_text(f'#!/bin/sh\nexec {shlex.join(emulator)} -0 "$0" {binary} "$@"\n')
    script.chmod(0o755)
    return script


def make_sdist(folder: Path) -> Path:
    run(sys.executable, "-m", "build", "--quiet", "--sdist", "--outdir", folder)
    return next(folder.glob("*.tar.gz"))


def make_wheel(python: Path, sdist: Path, folder: Path, **variables: str) -> Path:
    pip("--python", python, "wheel", "--no-deps", "--wheel-dir", folder, sdist, **variables)
    return next(folder.glob("*.whl"))


def build(folder: Path, **variables: str) -> None:
    """Builds the package into `folder`, apart from the checkout's own build. Warnings fail it."""
    options = ["--build-base", str(folder / "build"), "--build-lib", str(folder)]
    command = [sys.executable, "setup.py", "--quiet", "build", *options]
    run(*command, cwd=ROOT, UFUNCS_WERROR="1", **variables)


def run_tests(python: Path, folder: Path, arguments: list[str], **variables: str) -> None:
    """Runs a copy of the tests in `folder`, where they cannot import the checkout's package."""
    for name in SUITE:
        if (ROOT / name).is_dir():
            shutil.rmtree(folder / name, ignore_errors=True)
            shutil.copytree(ROOT / name, folder / name)
        else:
            shutil.copy(ROOT / name, folder)
    pytest = ["-m", "pytest", "-q", "-p", "tools.platforms.sample", f"--deselect={NEEDS_CHECKOUT}"]
    run(python, *pytest, *arguments, cwd=folder, **variables)


def readme_example() -> str:
    return str(re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[0])
