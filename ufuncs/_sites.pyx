# cython: language_level=3, freethreading_compatible=True, autotestdict=False
# cython: boundscheck=False, wraparound=False, auto_pickle=False
"""What rewritten code calls where an expression may be fused. Its parts are in _engine/sites/.

An attempt has no effect that the program could notice, unless it succeeds. So whenever one is given
up, the expression runs as written, with its own order, errors and warnings.
"""

cimport cython
cimport numpy as cnp
from cpython.object cimport PyObject_GenericGetAttr
from libc.math cimport fabs, isfinite

import math
import operator
import threading
import warnings
from collections import namedtuple
from contextlib import suppress
from itertools import chain
from types import FunctionType, MemberDescriptorType, ModuleType

import numpy as np

cnp.import_array()

include "_engine/sites/reads.pxi"
include "_engine/sites/site.pxi"
include "_engine/sites/loop.pxi"
