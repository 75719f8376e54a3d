"""The CPU tiers, and how the compiler at hand is called for each."""

import os
import re
import shlex
import subprocess
from typing import NamedTuple


class Tier(NamedTuple):
    name: str
    vector_bytes: int
    instructions: tuple[str, ...] = ()
    """Those of x86 that csrc/platform/instructions.c checks for."""


_AVX2 = ("-mavx2", "-mfma", "-mf16c")
BASELINE = Tier("baseline", 16)
X86_TIERS = (
    BASELINE,
    Tier("avx2", 32, _AVX2),
    Tier("avx512", 64, (*_AVX2, "-mavx512f", "-mavx512bw", "-mavx512dq", "-mavx512vl")),
)

FLAGS = ["-std=gnu11", "-O2", "-g0", "-Wall", "-Wextra", "-fvisibility=hidden", "-pthread"]
# Kernels write fma where they mean it, and report their errors themselves.
FLAGS += ["-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math", "-fwrapv"]
if os.environ.get("UFUNCS_WERROR"):
    FLAGS.append("-Werror")
# On x86, GCC interleaves a kernel's vectors in flight only if asked. Clang refuses these flags.
INTERLEAVING = ("-fschedule-insns", "-fsched-pressure")
# On Arm, GCC would leave any struct over 16 bytes in memory, and lose sight of its constants.
STRUCTS_IN_REGISTERS = "--param=sra-max-scalarization-size-Ospeed=256"


class Toolchain:
    def __init__(self, compiler: list[str]) -> None:
        macros = _predefined_macros(_without_arm(compiler))
        self.is_gcc = "__clang__" not in macros
        possible = X86_TIERS if "__x86_64__" in macros else (BASELINE,)
        names = os.environ.get("UFUNCS_BUILD_TIERS", "").split()
        native = names == ["native"]
        self.tiers = _runnable(possible, compiler) if native else _named(possible, names)
        self.parsed_tiers = [tier for tier in possible if native and tier not in self.tiers]
        """Those whose code is checked but not generated, which is far quicker."""
        self.float_flags = INTERLEAVING if self.is_gcc else ()
        tuning = [STRUCTS_IN_REGISTERS] if self.is_gcc and "__aarch64__" in macros else []
        self._compiler = [*compiler, *tuning, *FLAGS]

    def compiler(self, tier: Tier = BASELINE) -> list[str]:
        if not tier.instructions:
            return self._compiler
        return [*_without_arm(self._compiler), *tier.instructions]


def _without_arm(compiler: list[str]) -> list[str]:
    """The x86 half of a compiler that makes macOS universal binaries; any other one unchanged."""
    command = shlex.join(compiler)
    return (
        shlex.split(command.replace("-arch arm64", "")) if "-arch x86_64" in command else compiler
    )


def _predefined_macros(compiler: list[str]) -> list[str]:
    """They tell the target, which in a cross build is not this machine."""
    listing = subprocess.check_output([*compiler, "-dM", "-E", "-xc", os.devnull], text=True)
    return re.findall(r"^#define (\w+)", listing, re.MULTILINE)


def _runnable(possible: tuple[Tier, ...], compiler: list[str]) -> list[Tier]:
    """Those that this machine's CPU has the instructions for."""
    if possible == (BASELINE,):
        return [BASELINE]
    macros = _predefined_macros([*_without_arm(compiler), "-march=native"])
    flags = {f"-m{macro.strip('_').lower()}" for macro in macros}
    return [tier for tier in possible if flags.issuperset(tier.instructions)]


def _named(possible: tuple[Tier, ...], names: list[str]) -> list[Tier]:
    """A developer can build the one tier at hand, in a third of the time."""
    known = [tier.name for tier in possible]
    if not set(names) <= set(known):
        raise ValueError(f"UFUNCS_BUILD_TIERS names {names}, but this target has {known}")
    return [tier for tier in possible if tier.name in (names or known)]
