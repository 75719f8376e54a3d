"""Writes the headers of coefficients: `python -m tools.fit [CORE ...]`."""

import argparse
import importlib
import pkgutil
import subprocess
from pathlib import Path

import mpmath

from . import cores
from .formats import FLOAT32, FLOAT64

HEADERS = Path(__file__).parents[2] / "ufuncs/csrc/math/coefficients"
WORKING_BITS = 256


def header(core: str) -> str:
    """The C source for one module of `cores`."""
    constants = importlib.import_module(f"{cores.__name__}.{core}").constants
    float32, float64 = (
        "\n".join(item.declare(dtype) for item in constants(dtype)) for dtype in (FLOAT32, FLOAT64)
    )
    return (
        f"// Written by `python -m tools.fit {core}` from tools/fit/cores/{core}.py.\n"
        '#pragma once\n\n#include "../../simd/types.h"\n\n'
        f"#if UF_FLOAT32\n{float32}\n#else\n{float64}\n#endif\n"
    )


def main() -> None:
    known = [module.name for module in pkgutil.iter_modules(cores.__path__)]
    parser = argparse.ArgumentParser(prog="python -m tools.fit", description=__doc__)
    parser.add_argument("cores", nargs="*", help=f"of {', '.join(known)} (default: all)")
    wanted = parser.parse_args().cores or known
    if unknown := sorted(set(wanted) - set(known)):
        parser.error(f"no such module in tools/fit/cores: {', '.join(unknown)}")

    mpmath.mp.prec = WORKING_BITS
    for core in wanted:
        path = HEADERS / f"{core}.h"
        path.write_text(header(core))
        subprocess.run(["clang-format", "-i", path], check=True)
        print(f"wrote {path}")


if __name__ == "__main__":
    main()
