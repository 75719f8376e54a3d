# cython: language_level=3, freethreading_compatible=True, autotestdict=False
# cython: boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""The extension module: turns the records of the operator table and their kernels into ufuncs.

Its parts are in _engine/. They make one module, since they share the kernels and the thread pool.
"""

cimport cython
cimport numpy as cnp
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from ufuncs._engine cimport driver as c
from ufuncs._engine cimport numpy_api as npy

import sys
from functools import wraps
from importlib import import_module

import numpy as np

cnp.import_array()
cnp.import_umath()

include "_engine/undocumented/assumptions.pxi"
include "_engine/undocumented/call_pointer.pxi"
include "_engine/construction/dtypes.pxi"
include "_engine/process/settings.pxi"
include "_engine/process/patches.pxi"
include "_engine/process/cache.pxi"
include "_engine/undocumented/allocator.pxi"
include "_engine/construction/loops.pxi"
include "_engine/undocumented/ufunc_struct.pxi"
include "_engine/undocumented/loop_table.pxi"
include "_engine/undocumented/output_flags.pxi"
include "_engine/undocumented/arrays.pxi"
include "_engine/undocumented/masked_domains.pxi"
include "_engine/construction/promotion.pxi"
include "_engine/construction/registration.pxi"
include "_engine/calls/classifier.pxi"
include "_engine/calls/operands.pxi"
include "_engine/calls/casts.pxi"
include "_engine/calls/direct.pxi"
include "_engine/calls/reduced.pxi"
include "_engine/calls/libraries.pxi"
include "_engine/calls/direct_methods.pxi"
include "_engine/calls/reductions.pxi"
include "_engine/calls/sums.pxi"
include "_engine/calls/comparisons.pxi"
include "_engine/calls/entry.pxi"
include "_engine/calls/methods.pxi"
include "_engine/undocumented/methods.pxi"
include "_engine/functions/backward.pxi"
include "_engine/functions/backward_casts.pxi"
include "_engine/construction/gufuncs.pxi"
include "_engine/calls/core_calls.pxi"
include "_engine/functions/take.pxi"
include "_engine/functions/trace.pxi"
include "_engine/construction/programs.pxi"
include "_engine/construction/fused.pxi"
include "_engine/calls/fused.pxi"
include "_engine/calls/attempts.pxi"
include "_engine/functions/rows.pxi"
include "_engine/functions/fingerprint.pxi"
include "_engine/functions/moves.pxi"
include "_engine/functions/extremes.pxi"
include "_engine/undocumented/replacements.pxi"
include "_engine/process/takeover.pxi"
include "_engine/undocumented/scipy_errors.pxi"
include "_engine/process/scipy_takeover.pxi"
