"""The code of a function or a module, with its sites."""

import ast
import sys
import warnings
import weakref
from collections.abc import Callable, Sequence
from functools import partial, update_wrapper
from types import CodeType, FunctionType, MappingProxyType, MethodType
from typing import Any

from .._rewrite import (
    codes_in,
    compiled,
    definition_of,
    linked,
    original_of,
    with_code,
    with_originals,
)
from .rewriting import Rewriter
from .sites import Site

# Per code object, its rewritten code and its sites.
_REWRITTEN: dict[int, tuple[CodeType, list[Site]]] = {}


def _rewritten(code: CodeType, namespace: dict[str, Any]) -> tuple[CodeType, list[Site]]:
    rewriter = Rewriter(is_eager=True)
    try:
        node: Any = definition_of(code, namespace)
        if node is not None:
            node.body = rewriter.visit(node.body)
        if not rewriter.sites:
            return code.replace(), []
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            fused = compiled(node, code).replace(co_qualname=code.co_qualname)
    except RecursionError:  # an expression of many hundreds of terms
        return code.replace(), []
    return with_originals(linked(fused, rewriter.constants), code.replace()), rewriter.sites


def fused_function(function: Any) -> Any:
    if isinstance(function, staticmethod | classmethod):
        return type(function)(fused_function(function.__func__))
    if type(function) is MethodType:
        return MethodType(fused_function(function.__func__), function.__self__)
    if type(function) is not FunctionType:
        raise TypeError(
            f"jit takes a Python function, not {type(function).__name__}: put it directly on the "
            "definition, below any other decorator"
        )
    code = function.__code__
    if id(code) not in _REWRITTEN:
        _REWRITTEN[id(code)] = _rewritten(original_of(code), function.__globals__)
        weakref.finalize(code, _REWRITTEN.pop, id(code), None)
    fused, sites = _REWRITTEN[id(code)]
    twin = update_wrapper(with_code(function, fused), function)
    when_off = partial(_drop_sites, weakref.ref(twin), sites)
    for site in sites:
        site.when_off = when_off
    when_off()
    return twin


def _drop_sites(reference: Callable[[], Any], sites: Sequence[Site]) -> None:
    """A function whose sites have all given up goes back to the code that it had."""
    twin = reference()
    if twin is not None and not any(site.on for site in sites):
        twin.__code__ = original_of(twin.__code__)


def _drop_callers_sites() -> None:
    """Likewise for the outermost function around the code that is running, found by its name."""
    frame: Any = sys._getframe()
    while frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
    found = frame.f_globals
    for name in frame.f_code.co_qualname.partition(".<locals>")[0].split("."):
        found = vars(found) if issubclass(type(found), type) else found
        found = found.get(name) if type(found) in (dict, MappingProxyType) else None
    found = found.__func__ if type(found) in (staticmethod, classmethod) else found
    if type(found) is FunctionType:
        constants = [x for part in codes_in(found.__code__) for x in part.co_consts]
        if sites := [x for x in constants if type(x) is Site]:
            _drop_sites(lambda: found, sites)


def fused_module(
    tree: Any, plain: CodeType, compile_tree: Callable[[Any], CodeType]
) -> tuple[CodeType, list[Site]]:
    """`plain` is the tree's own code, whose compilation has given the warnings."""
    rewriter = Rewriter(is_eager=False)
    try:
        rewritten: ast.AST = rewriter.visit(tree)
        if not rewriter.sites:
            return plain, []
        with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
            fused = compile_tree(rewritten)
    except RecursionError:
        return plain, []
    for site in rewriter.sites:
        site.when_off = _drop_callers_sites
    return with_originals(linked(fused, rewriter.constants), plain), rewriter.sites
