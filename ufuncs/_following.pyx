# cython: language_level=3, freethreading_compatible=True, autotestdict=False, binding=False
# cython: boundscheck=False, wraparound=False, auto_pickle=False, always_allow_keywords=False
"""The hooks that a differentiated function's twin calls at each call, operator, read and write.

Its parts are in _engine/following/. They pass on what is ordinary at once, and add no Python frame.
What is rare goes to the functions that `connect` hands in.
"""

cimport cython
cimport numpy as cnp
from cpython.object cimport Py_TPFLAGS_HEAPTYPE, Py_TYPE, PyObject, PyTypeObject

import gc
import operator
import weakref
from collections import deque
from functools import partial
from inspect import isgeneratorfunction as is_generator
from types import BuiltinFunctionType, FunctionType, MethodType

import numpy as np

cnp.import_array()

include "_engine/following/connection.pxi"
include "_engine/following/searches.pxi"
include "_engine/following/calls.pxi"
include "_engine/following/members.pxi"
include "_engine/following/operators.pxi"
include "_engine/following/slots.pxi"
