"""Compiles and links for macOS, with the Clang and the macOS headers in Zig. Nothing is run."""

import shlex
import sys

from .steps import WORK, build

# The x86 tiers are the same code as on Linux, where `check-clang` compiles them.
TARGETS = ["aarch64-macos.11.0", "x86_64-macos.11.0"]


def check(arguments: list[str]) -> None:
    for target in arguments or TARGETS:
        compiler = shlex.join([sys.executable, "-m", "ziglang", "cc", "-target", target])
        # Python's functions are found when the module is loaded.
        linker = f"{compiler} -shared -undefined dynamic_lookup"
        build(WORK / target, CC=compiler, LDSHARED=linker, UFUNCS_BUILD_TIERS="baseline")
