"""Installs from a wheel, an sdist and a git URL, and runs the wheel on emulated older CPUs."""

import platform
import sys
import tempfile
import zipfile
from pathlib import Path

from .steps import (
    ROOT,
    clean_environment,
    emulated,
    make_sdist,
    make_wheel,
    output,
    pip,
    readme_example,
    run,
    run_tests,
)

LARGEST_WHEEL = 10_000_000
# qemu's names for CPUs, and the best tier of each.
OLDER_CPUS = {"Nehalem": "baseline", "Haswell": "avx2"}
KERNEL_TESTS = [f"tests/test_{name}.py" for name in ("values", "methods", "row_calls", "take")]


def check_contents(wheel: Path) -> None:
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    compiled = {name for name in shipped if name.endswith(".so")}
    sources = output("git", "ls-files", "ufuncs/*.py", "ufuncs/*.pyi", "ufuncs/py.typed").split()
    if strays := (shipped - compiled) ^ set(sources):
        sys.exit(f"{wheel.name} wrongly holds or lacks {sorted(strays)}")
    size = wheel.stat().st_size
    print(f"{wheel.name}: {size / 1e6:.1f} MB")
    if size >= LARGEST_WHEEL:
        sys.exit("The wheel is too large")


def install_and_try(source: str | Path, folder: Path) -> Path:
    python = clean_environment(Path(sys.executable), folder)
    pip("--python", python, "install", source)
    run(python, "-W", "error", "-c", readme_example(), cwd=folder)
    return python


def check_older_cpus(python: Path, folder: Path, arguments: list[str]) -> None:
    pip("--python", python, "install", "--no-compile", "--group", "test")
    for cpu, tier in OLDER_CPUS.items():
        # A choice of BLAS kernels that was made for this machine would crash NumPy on an older CPU.
        emulator = ["env", "-u", "OPENBLAS_CORETYPE", "qemu-x86_64", "-cpu", f"{cpu},check=off"]
        older = emulated(python, cpu, *emulator)
        chosen = f"import ufuncs; assert ufuncs._kernels.current_tier() == {tier!r}\n"
        run(older, "-W", "error", "-c", chosen + readme_example(), cwd=folder)
        run_tests(older, folder, arguments or ["--sample=1", *KERNEL_TESTS])


def check(arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as name:
        outside = Path(name)
        sdist = make_sdist(outside)
        wheel = make_wheel(Path(sys.executable), sdist, outside)
        check_contents(wheel)
        python = install_and_try(wheel, outside / "wheel")
        install_and_try(sdist, outside / "sdist")
        install_and_try(f"git+{ROOT.as_uri()}", outside / "git")
        if platform.machine() == "x86_64":
            check_older_cpus(python, outside / "wheel", arguments)
