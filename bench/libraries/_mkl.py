"""Imports PyTorch so that its MKL runs the code for the CPU's features, whoever made the CPU.

MKL asks two of its own functions whether the CPU is Intel's, and takes slow code if not. A library
that is loaded ahead of it answers in their place.
"""

import ctypes
import subprocess
from importlib import import_module
from typing import Any

from ._cache import stored

_ANSWERS = """
int times_asked;
int mkl_serv_intel_cpu_true(void) { times_asked++; return 1; }
int mkl_serv_intel_cpu(void) { times_asked++; return 1; }
"""


def import_torch() -> Any:
    source = stored(_ANSWERS, ".c")
    library = source.with_suffix(".so")
    if not library.exists():
        subprocess.run(["cc", "-shared", "-fPIC", "-O2", "-o", library, source], check=True)
    answers = ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
    torch = import_module("torch")
    torch.ones(100).exp()
    if torch.backends.mkl.is_available() and not ctypes.c_int.in_dll(answers, "times_asked").value:
        raise RuntimeError(f"PyTorch's MKL did not consult {library}, so it may run its slow code")
    return torch
