"""Derivatives of whole programs. The tracer, the tape and the sweep are in `_tracing`.

transforms   `grad` and its kin, with trees (nested arguments) and equalities (a last check)
protocols    what NumPy's protocols and the tracer's methods lead to
following    runs the user's functions from rewritten source
dispatch     finds a function's rule and calls it
rules/       NumPy's and SciPy's functions, a file per family
views, indexing, elementwise, labels    the rules that work with the tape's own steps
operations   what rules are made of, and refusal: how a step is refused
"""
