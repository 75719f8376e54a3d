"""Builds the extension: one Cython module, the driver, and the kernels for every CPU tier."""

import os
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
AVX2 = ["-mavx2", "-mfma", "-mf16c"]
TIERS: dict[str, tuple[int, list[str]]] = {
    "baseline": (16, []),
    "avx2": (32, AVX2),
    "avx512": (64, [*AVX2, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl"]),
}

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
# On Arm, GCC would leave any struct over 16 bytes in memory, and lose sight of its constants.
STRUCTS_IN_REGISTERS = "--param=sra-max-scalarization-size-Ospeed=256"


class Unit(NamedTuple):
    """One run of the compiler."""

    compiler: list[str]
    source: Path
    variant: str = "common"
    flags: tuple[str, ...] = ()


def without_arm(compiler: list[str]) -> list[str]:
    """The x86 half of a compiler that makes macOS universal binaries; any other one unchanged."""
    command = shlex.join(compiler)
    return (
        shlex.split(command.replace("-arch arm64", "")) if "-arch x86_64" in command else compiler
    )


def predefined_macros(compiler: list[str]) -> list[str]:
    """They tell the target, which in a cross build is not this machine."""
    listing = subprocess.check_output([*compiler, "-dM", "-E", "-xc", os.devnull], text=True)
    return re.findall(r"^#define (\w+)", listing, re.MULTILINE)


def chosen_tiers(possible: list[str]) -> list[str]:
    """A developer can build the one tier at hand, in a third of the time."""
    tiers = os.environ.get("UFUNCS_BUILD_TIERS", "").split() or possible
    if not set(tiers) <= set(possible):
        raise ValueError(f"UFUNCS_BUILD_TIERS names {tiers}, but this target has {possible}")
    return tiers


def kernel_units(
    source: Path, compilers: dict[str, list[str]], float_flags: tuple[str, ...]
) -> list[Unit]:
    """One unit per tier and per dtype that the file's first line names."""
    names = source.read_text().splitlines()[0].removeprefix("// dtypes:").split()
    units = []
    for tier, compiler in compilers.items():
        width, instructions = TIERS[tier]
        for dtype in (dtype for name in names for dtype in DTYPE_SETS.get(name, [name])):
            variant = f"{dtype}_{tier}"
            macros = {"VARIANT": variant, "KIND": repr(dtype[0]), "BITS": dtype[1:], "WIDTH": width}
            defines = [f"-DUF_{name}={value}" for name, value in macros.items()]
            tuning = float_flags if dtype in DTYPE_SETS["floats"] else ()
            units.append(Unit(compiler, source, variant, (*instructions, *tuning, *defines)))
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
        compiler = self.compiler.compiler_so
        macros = predefined_macros(without_arm(compiler))
        if "__aarch64__" in macros and "__clang__" not in macros:
            compiler = [*compiler, STRUCTS_IN_REGISTERS]
        compilers = {
            tier: compiler if tier == "baseline" else without_arm(compiler)
            for tier in chosen_tiers(list(TIERS) if "__x86_64__" in macros else ["baseline"])
        }
        float_flags = () if "__clang__" in macros else INTERLEAVING
        includes = [f"-I{folder}" for folder in (CSRC, *self.compiler.include_dirs)]
        includes += ["-isystem", numpy.get_include(), "-DNPY_TARGET_VERSION=NPY_2_3_API_VERSION"]
        # Cython leaves the newest members of Python's structs to their default of zero.
        flags = (*includes, "-Wno-missing-field-initializers")
        units = [Unit(compiler, Path(file), flags=flags) for file in extension.sources]
        for source in sorted(CSRC.rglob("*.c")):
            if source.read_text().startswith("// dtypes:"):
                units += kernel_units(source, compilers, float_flags)
            else:
                units.append(Unit(compiler, source))
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            objects = list(pool.map(self.compile_unit, units))
        module = self.get_ext_fullpath(extension.name)
        self.compiler.force = True  # the list of objects may have changed
        self.compiler.link_shared_object(
            objects, module, libraries=["m", "dl"], extra_postargs=["-pthread"]
        )

    def compile_unit(self, unit: Unit) -> str:
        output = Path(self.build_temp, unit.variant, "_".join(unit.source.parts[-2:]) + ".o")
        command = [*unit.compiler, *FLAGS, *unit.flags, "-c", str(unit.source)]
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
