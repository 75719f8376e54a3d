"""Builds the extension: one Cython module, the driver, and the kernels for every CPU tier."""

import sys
from pathlib import Path

from setuptools import Extension, setup

# A build frontend runs this file without its folder on the path.
sys.path.insert(0, str(Path(__file__).resolve().parent))

from tools.extension.command import BuildWithNinja

setup(
    ext_modules=[Extension("ufuncs._kernels", ["ufuncs/_kernels.pyx"])],
    cmdclass={"build_ext": BuildWithNinja},
)
