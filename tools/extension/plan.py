"""The steps of the build, written down for ninja, which runs those that are stale."""

import shlex
import sys
from collections.abc import Sequence
from functools import partial
from io import StringIO
from pathlib import Path

import numpy as np
from ninja import ninja_syntax

from . import kernel_table
from .operators import dtypes_in
from .toolchain import Tier, Toolchain

CSRC = Path("ufuncs/csrc")
PER_DTYPE = "// dtypes:"


def _escaped(text: str | Path) -> str:
    return ninja_syntax.escape(str(text))


def _write_if_changed(file: Path, text: str) -> Path:
    """So that what is made from the file stays fresh."""
    if not file.exists() or file.read_text() != text:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return file


class Plan:
    """Its own files and the objects go into `folder`."""

    def __init__(self, folder: Path, toolchain: Toolchain) -> None:
        self.folder, self.toolchain = folder, toolchain
        self.objects: list[str] = []
        self.text = StringIO()
        self.ninja = ninja_syntax.Writer(self.text)  # type: ignore[arg-type]
        self.ninja.variable("builddir", _escaped(folder))
        # Both list the files that they have read.
        rule = partial(self.ninja.rule, depfile="$out.dep", deps="gcc")
        rule("cython", "$cython --depfile $in -o $out", "Translating $in")
        rule("compile", "$compiler -c $in -o $out -MMD -MF $out.dep", "Compiling $out")
        parse = "$compiler -fsyntax-only $in -MMD -MF $out.dep -MT $out && touch $out"
        rule("parse", parse, "Checking $out")
        # The list of objects is too long for some systems' command lines.
        link = "$linker @$out.rsp -o $out -lm -ldl -pthread"
        self.ninja.rule("link", link, "Linking $out", rspfile="$out.rsp", rspfile_content="$in")

    def add_cython(self, source: str, include_folders: list[str]) -> None:
        translated = self.folder / Path(source).with_suffix(".c").name
        cython = [sys.executable, "-m", "cython"]
        self._add_step("cython", translated, [source], cython=cython)
        flags = [f"-I{folder}" for folder in (CSRC, *include_folders)]
        flags += ["-isystem", np.get_include(), "-DNPY_TARGET_VERSION=NPY_2_3_API_VERSION"]
        # Cython leaves the newest members of Python's structs to their default of zero.
        flags.append("-Wno-missing-field-initializers")
        self._add_object(translated, translated, [*self.toolchain.compiler(), *flags])

    def add_c_sources(self) -> None:
        """A file whose first line lists dtypes is compiled for each on each tier; others once."""
        listings = {}
        for source in sorted(CSRC.rglob("*.c")):
            first_line = source.read_text(encoding="utf-8").partition("\n")[0]
            if first_line.startswith(PER_DTYPE):
                listings[source] = first_line.removeprefix(PER_DTYPE)
            else:
                self._add_object(source, self._place("common", source), self.toolchain.compiler())
        for tier in (*self.toolchain.tiers, *self.toolchain.parsed_tiers):
            header = self._precompile_intrinsics(tier)
            for source, listing in listings.items():
                for dtype in dtypes_in(listing):
                    self._add_kernels(source, dtype, tier, header)

    def add_kernel_table(self) -> None:
        text = kernel_table.source(self.toolchain.tiers)
        source = _write_if_changed(self.folder / "kernel_table.c", text)
        self._add_object(source, source, [*self.toolchain.compiler(), f"-I{CSRC}"])

    def link(self, module: str, linker: list[str]) -> None:
        """Makes one module of all that has been added since the last."""
        self._add_step("link", module, self.objects, linker=linker)
        self.objects = []

    def save(self) -> Path:
        return _write_if_changed(self.folder / "build.ninja", self.text.getvalue())

    def _precompile_intrinsics(self, tier: Tier) -> Path | None:
        """Parsing immintrin.h takes GCC longer than compiling most of the files that include it."""
        if not (tier.instructions and self.toolchain.is_gcc):
            return None
        header = _write_if_changed(self.folder / f"{tier.name}.h", "#include <immintrin.h>\n")
        compiler = [*self.toolchain.compiler(tier), "-xc-header"]
        self._add_step("compile", f"{header}.gch", [header], compiler=compiler)
        return header

    def _add_kernels(self, source: Path, dtype: str, tier: Tier, header: Path | None) -> None:
        variant, kind, bits = f"{dtype}_{tier.name}", dtype[0], int(dtype[1:])
        if kind == "c":  # its vectors hold parts
            kind, bits = "f", bits // 2
        macros = {"VARIANT": variant, "KIND": repr(kind), "BITS": bits, "WIDTH": tier.vector_bytes}
        compiler = [
            *self.toolchain.compiler(tier),
            *(self.toolchain.float_flags if kind == "f" else ()),
            *(f"-DUF_{name}={value}" for name, value in macros.items()),
            *(("-include", str(header)) if header else ()),
        ]
        precompiled = [f"{header}.gch"] if header else []
        place = self._place(variant, source)
        if tier in self.toolchain.tiers:
            self._add_object(source, place, compiler, precompiled)
        else:
            stamp = place.with_suffix(".parsed")
            self._add_step("parse", stamp, [source], precompiled, compiler=compiler)

    def _place(self, variant: str, source: Path) -> Path:
        return self.folder / variant / source.relative_to(CSRC)

    def _add_object(
        self, source: Path, place: Path, compiler: list[str], needs: Sequence[str] = ()
    ) -> None:
        self.objects.append(str(place.with_suffix(".o")))
        self._add_step("compile", self.objects[-1], [source], needs, compiler=compiler)

    def _add_step(
        self,
        rule: str,
        output: str | Path,
        inputs: Sequence[str | Path],
        needs: Sequence[str] = (),
        **commands: list[str],
    ) -> None:
        variables = {name: _escaped(shlex.join(words)) for name, words in commands.items()}
        read, needed = (list(map(_escaped, files)) for files in (inputs, needs))
        self.ninja.build([_escaped(output)], rule, read, needed, variables=variables)
