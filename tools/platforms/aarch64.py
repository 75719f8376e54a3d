"""Cross-builds for AArch64 and tests under qemu-user, with the Arm Python of a Debian host."""

import shlex
import shutil
from pathlib import Path

from .steps import WORK, build, emulated, output, pip, run, run_tests

FOLDER = WORK / "aarch64"
SYSTEM = FOLDER / "system"
PACKAGES = SYSTEM / "usr/lib/python3/dist-packages"
PYTHON = SYSTEM / "usr/bin/python3"
CPU = "neoverse-n1"
COMPILER = "aarch64-linux-gnu-gcc"
# qemu has a thread of its own.
COUNT_THREADS = [
    "--deselect=tests/test_threads.py::test_threads_start_when_needed",
    "--deselect=tests/test_threads.py::test_workers_leave_signals_to_python",
]


def unpack_python() -> None:
    """With a package database of its own, so that it needs no root and installs nothing."""
    state = FOLDER / "apt"
    for folder in (state / "lists/partial", state / "archives/partial", SYSTEM):
        folder.mkdir(parents=True, exist_ok=True)
    (state / "status").touch()
    apt = ["apt-get", "-qq", "-oAPT::Architecture=arm64", "-oAPT::Architectures=arm64"]
    apt += [
        f"-oDir::State={state}",
        f"-oDir::State::status={state}/status",
        f"-oDir::Cache={state}",
    ]
    run(*apt, "update")
    wanted = ["python3", "libpython3-dev", "libstdc++6"]
    run(*apt, "install", "--download-only", "--no-install-recommends", *wanted)
    for archive in state.glob("archives/*.deb"):
        output("dpkg-deb", "--extract", archive, SYSTEM)
    shutil.rmtree(state)


def setting(python: Path, name: str) -> str:
    return output(python, "-c", f"import sysconfig; print(sysconfig.get_config_var({name!r}))")


def install_test_packages(version: str) -> None:
    tags = [f"--platform=manylinux{glibc}_aarch64" for glibc in ("2014", "_2_28", "_2_34")]
    target = [*tags, f"--python-version={version}", "--only-binary=:all:", f"--target={PACKAGES}"]
    pip("install", *target, "--upgrade", "numpy", "--group", "test")


def check(arguments: list[str]) -> None:
    if not PYTHON.exists():
        unpack_python()
    python = emulated(PYTHON, CPU, "qemu-aarch64", "-cpu", CPU, "-L", str(SYSTEM))
    version = setting(python, "py_version_short")
    if not (PACKAGES / "numpy").exists():
        install_test_packages(version)
    # The first two come before the host's headers, and the last after the compiler's own.
    headers = [f"-I{SYSTEM}/usr/include/python{version}", f"-isystem{PACKAGES}/numpy/_core/include"]
    build(
        FOLDER,
        CC=COMPILER,
        CPPFLAGS=shlex.join([*headers, f"-idirafter{SYSTEM}/usr/include"]),
        LDSHARED=f"{COMPILER} -shared",
        SETUPTOOLS_EXT_SUFFIX=setting(python, "EXT_SUFFIX"),
    )
    run_tests(python, FOLDER, [*COUNT_THREADS, *(arguments or ["--sample=3"])])
