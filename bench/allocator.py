"""Keeps the cost of allocating a result the same for every side, whatever ran before it."""

import mmap
import os
import sys

import numpy as np

BLOCK = 31_000_000  # Just under the 32 MiB from which glibc always maps fresh pages.
FREE_BLOCKS = 10
TUNABLES, HUGE_PAGES = "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1"

_fences: list[object] = []


def settle() -> None:
    """Gives malloc the heap of a long-running program, in which results below `BLOCK` fit.

    A young heap maps and trims pages on most calls, which makes PyTorch and JAX up to ten times
    slower at 1M elements, by an amount that depends on the rows before.

    Larger results get the huge pages that only NumPy asks for by itself. glibc reads that setting
    when a process starts, so this one starts again.
    """
    if os.environ.get(TUNABLES) != HUGE_PAGES:
        os.execve(sys.executable, sys.orig_argv, os.environ | {TUNABLES: HUGE_PAGES})
    del os.environ[TUNABLES]  # The processes that this one starts have malloc as it comes.
    # Once glibc has seen a block freed, it serves that size from the heap.
    np.empty(BLOCK, np.uint8)
    blocks = [np.empty(BLOCK, np.uint8) for _ in range(2 * FREE_BLOCKS)]
    for block in blocks[::2]:
        block[:: mmap.PAGESIZE] = 0
    # Never touched, these keep the free blocks from merging and from being trimmed.
    _fences.extend(blocks[1::2])


def warm_pages(size: int) -> None:
    """Uses and frees pages for a result too large for the heap, so that they are at hand.

    In a virtual machine, a page that has lain idle costs many times more on its first use.
    """
    if size > BLOCK:
        np.empty(size, np.uint8)[:: mmap.PAGESIZE] = 0
