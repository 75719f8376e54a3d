"""Builds the Cython modules, the driver, and the kernels for every CPU tier."""

import sys
from pathlib import Path

from setuptools import Extension, setup

# A build frontend runs this file without its folder on the path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from tools.extension.command import BuildWithNinja

MODULES = sorted(source.stem for source in Path("ufuncs").glob("*.pyx"))

setup(
    ext_modules=[Extension(f"ufuncs.{name}", [f"ufuncs/{name}.pyx"]) for name in MODULES],
    cmdclass={"build_ext": BuildWithNinja},
)
