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
from libc.string cimport memcpy

from ufuncs._engine cimport driver as c
from ufuncs._engine cimport numpy_api as npy

from functools import wraps

import numpy as np

cnp.import_array()
cnp.import_umath()

include "_engine/settings.pxi"
include "_engine/loops.pxi"
include "_engine/promotion.pxi"
include "_engine/registration.pxi"
include "_engine/operands.pxi"
include "_engine/casts.pxi"
include "_engine/direct.pxi"
include "_engine/libraries.pxi"
include "_engine/direct_methods.pxi"
include "_engine/entry.pxi"
include "_engine/methods.pxi"
include "_engine/backward.pxi"
include "_engine/gufuncs.pxi"
include "_engine/core_calls.pxi"
include "_engine/take.pxi"
include "_engine/trace.pxi"
include "_engine/fused.pxi"
include "_engine/rows.pxi"
include "_engine/takeover.pxi"
