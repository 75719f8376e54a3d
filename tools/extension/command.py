"""The `build_ext` command: setuptools supplies the compiler and folders, ninja does the work."""

import os
import subprocess
from pathlib import Path

import ninja
from setuptools.command.build_ext import build_ext
from setuptools.errors import CompileError

from .plan import Plan
from .toolchain import Toolchain

# Otherwise ccache keeps nothing that is compiled with a precompiled header.
CCACHE = {"CCACHE_SLOPPINESS": "pch_defines,time_macros"}

KERNELS = "ufuncs._kernels"


class BuildWithNinja(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        # A wheel does without the names of local functions, which only a profiler reads.
        self.link_flags = [] if self.inplace else ["-Wl,-x"]
        super().run()

    def build_extensions(self) -> None:
        plan = Plan(Path(self.build_temp), Toolchain(self.compiler.compiler_so))
        # Ninja keeps this order, and the kernels' many short steps fill the cores to the end.
        for extension in sorted(self.extensions, key=lambda extension: extension.name == KERNELS):
            plan.add_cython(extension.sources[0], self.compiler.include_dirs)
            if extension.name == KERNELS:
                plan.add_c_sources()
                plan.add_kernel_table()
            linker = [*self.compiler.linker_so, *self.link_flags]
            plan.link(self.get_ext_fullpath(extension.name), linker)

        jobs = self.parallel or os.cpu_count() or 1
        command = [os.path.join(ninja.BIN_DIR, "ninja"), "-f", str(plan.save()), f"-j{jobs:d}"]
        if not self.verbose:
            command.append("--quiet")
        if self.force:
            subprocess.run([*command, "-t", "clean"], check=True)
        if subprocess.call(command, env=CCACHE | os.environ):
            raise CompileError("could not build the extension modules: see the messages above")
