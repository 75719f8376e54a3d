# cython: language_level=3, freethreading_compatible=True, autotestdict=False
# cython: boundscheck=False, wraparound=False, cdivision=True, auto_pickle=False
"""The tracer, the tape and the backward sweep, with which whole programs are differentiated.

Its parts are in _engine/tracing/. It knows no derivative rule: `connect` hands it what it needs.
"""

cimport cython
cimport numpy as cnp
from cpython.float cimport PyFloat_AS_DOUBLE
from cpython.object cimport Py_EQ, Py_NE, PyObject, PyObject_RichCompare, PyTypeObject
from cpython.ref cimport Py_INCREF, Py_REFCNT
from libc.math cimport isnan
from libc.stdint cimport uint64_t
from libc.string cimport memcmp

import operator
import threading
import warnings
from weakref import WeakValueDictionary

import numpy as np

cnp.import_array()

include "_engine/tracing/connection.pxi"
include "_engine/tracing/layouts.pxi"
include "_engine/tracing/tape.pxi"
include "_engine/tracing/constants.pxi"
include "_engine/tracing/tracer.pxi"
include "_engine/tracing/buffers.pxi"
include "_engine/tracing/elementwise.pxi"
include "_engine/tracing/logistic.pxi"
include "_engine/tracing/magnitudes.pxi"
include "_engine/tracing/chains.pxi"
include "_engine/tracing/sums.pxi"
include "_engine/tracing/operations.pxi"
include "_engine/tracing/shadows.pxi"
include "_engine/tracing/sweep.pxi"
