"""Builds the extension: one Cython module, the driver, and the kernels for every CPU tier."""

import os
import platform
import re
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CSRC = Path("ufuncs/csrc")

# Per tier: the vector width in bytes, and the instructions that csrc/cpu.c checks for.
TIERS: dict[str, tuple[int, list[str]]] = {"baseline": (16, [])}
if platform.machine() == "x86_64":
    AVX2 = ["-mavx2", "-mfma", "-mf16c"]
    TIERS["avx2"] = (32, AVX2)
    TIERS["avx512"] = (64, [*AVX2, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl"])

DTYPE_SETS = {
    "bool": ["b8"],
    "integers": [f"{kind}{bits}" for kind in "iu" for bits in (8, 16, 32, 64)],
    "floats": ["f32", "f64"],
}

FLAGS = ["-std=gnu11", "-O2", "-g0", "-Wall", "-Wextra", "-fvisibility=hidden", "-pthread"]
# Kernels write fma where they mean it, and report their errors themselves.
FLAGS += ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fwrapv"]
if os.environ.get("UFUNCS_WERROR"):
    FLAGS.append("-Werror")
# On x86, GCC interleaves a kernel's vectors in flight only if asked. Clang refuses these flags.
INTERLEAVING = ("-fschedule-insns", "-fsched-pressure")


class Unit(NamedTuple):
    """One run of the compiler."""

    source: Path
    variant: str = "common"
    flags: tuple[str, ...] = ()


def kernel_units(source: Path, tiers: list[str], float_flags: tuple[str, ...]) -> list[Unit]:
    """One unit per tier and per dtype that the file's first line names."""
    names = source.read_text().splitlines()[0].removeprefix("// dtypes:").split()
    units = []
    for tier in tiers:
        width, instructions = TIERS[tier]
        for dtype in (dtype for name in names for dtype in DTYPE_SETS.get(name, [name])):
            variant = f"{dtype}_{tier}"
            macros = {"VARIANT": variant, "KIND": repr(dtype[0]), "BITS": dtype[1:], "WIDTH": width}
            defines = [f"-DUF_{name}={value}" for name, value in macros.items()]
            tuning = float_flags if dtype in DTYPE_SETS["floats"] else ()
            units.append(Unit(source, variant, (*instructions, *tuning, *defines)))
    return units


def is_current(output: Path, command: str) -> bool:
    """Whether this command made the object, later than every file that the compiler then read."""
    try:
        prerequisites = output.with_suffix(".d").read_text().partition(": ")[2]
        files = shlex.split(re.sub(r"\\\n", " ", prerequisites))
        newest = max(os.path.getmtime(file) for file in files)
        return output.with_suffix(".cmd").read_text() == command and output.stat().st_mtime > newest
    except FileNotFoundError:
        return False


class BuildInParallel(build_ext):  # type: ignore[misc]
    """Compiles the units that changed on every core, then links them."""

    def build_extension(self, extension: Extension) -> None:
        # A developer can build the one tier at hand, in a third of the time.
        tiers = os.environ.get("UFUNCS_BUILD_TIERS", " ".join(TIERS)).split()
        includes = [f"-I{folder}" for folder in (CSRC, *self.compiler.include_dirs)]
        includes += ["-isystem", numpy.get_include(), "-DNPY_TARGET_VERSION=NPY_2_3_API_VERSION"]
        units = [Unit(Path(source), flags=tuple(includes)) for source in extension.sources]
        version = subprocess.check_output([*self.compiler.compiler_so, "--version"], text=True)
        float_flags = () if "clang" in version else INTERLEAVING
        for source in sorted(CSRC.rglob("*.c")):
            per_dtype = source.read_text().startswith("// dtypes:")
            units += kernel_units(source, tiers, float_flags) if per_dtype else [Unit(source)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(self.compile_unit, units))
        module = self.get_ext_fullpath(extension.name)
        self.compiler.force = True  # the list of objects may have changed
        self.compiler.link_shared_object(
            objects, module, libraries=["m", "dl"], extra_postargs=["-pthread"]
        )

    def compile_unit(self, unit: Unit) -> str:
        output = Path(self.build_temp, unit.variant, "_".join(unit.source.parts[-2:]) + ".o")
        command = [*self.compiler.compiler_so, *FLAGS, *unit.flags, "-c", str(unit.source)]
        command += ["-o", str(output), "-MMD", "-MF", str(output.with_suffix(".d"))]
        if self.force or not is_current(output, shlex.join(command)):
            output.parent.mkdir(parents=True, exist_ok=True)
            subprocess.run(command, check=True)
            output.with_suffix(".cmd").write_text(shlex.join(command))
        return str(output)


setup(
    ext_modules=cythonize(
        Extension("ufuncs._kernels", ["ufuncs/_kernels.pyx"]), build_dir="build/cython"
    ),
    cmdclass={"build_ext": BuildInParallel},
)
