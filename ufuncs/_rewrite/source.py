"""Offers the syntax trees that a code object may have come from, the cheapest first."""

import ast
import linecache
import re
import sys
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

_MOST_PARENTHESES = 4


def texts(code: CodeType, namespace: dict[str, Any]) -> Iterator[list[str]]:
    """The versions of its source that can be had, as lines."""
    file = code.co_filename
    cached = linecache.getlines(file, namespace)  # IPython and doctest serve theirs here too
    yield cached
    linecache.checkcache(file)
    if (current := linecache.getlines(file, namespace)) != cached:
        yield current
    if of_prompt := getattr(linecache, "_getlines_from_code", None):  # from Python 3.13
        yield of_prompt(code)
    if file == "<string>" and sys.argv[:1] == ["-c"] and len(sys.orig_argv) > len(sys.argv):
        yield sys.orig_argv[-len(sys.argv)].splitlines(keepends=True)


def candidates(code: CodeType, lines: list[str]) -> Iterator[Function]:
    """The definitions of that name that begin on that line."""
    if not 0 < code.co_firstlineno <= len(lines):
        return
    if code.co_name == "<lambda>":
        for piece in _lambdas(code, lines):
            if type(node := _innermost_statement(piece)) is ast.Expr and _fits(node.value, code):
                yield node.value  # type: ignore[misc]
    elif _fits(node := _innermost_statement(_block(code, lines)), code):
        yield node  # type: ignore[misc]
    if whole := _parsed("".join(lines)):
        yield from [node for node in ast.walk(whole) if _fits(node, code)]  # type: ignore[misc]


def _fits(node: ast.AST | None, code: CodeType) -> bool:
    if not isinstance(node, Function) or getattr(node, "name", "<lambda>") != code.co_name:
        return False
    first = [*getattr(node, "decorator_list", ()), node][0]
    return bool(first.lineno == code.co_firstlineno)


def _parsed(text: str) -> ast.Module | None:
    try:
        if "\\" not in text:
            return ast.parse(text)
        with warnings.catch_warnings(action="ignore"):  # of invalid escapes, for a second time
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return None


def _innermost_statement(text: str) -> ast.stmt | None:
    module = _parsed(text)
    node = module.body[0] if module and module.body else None
    return node.body[0] if type(node) is ast.If else node


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _block(code: CodeType, lines: list[str]) -> str:
    """The text of a `def`, with everything in its own line and column."""
    start = code.co_firstlineno - 1
    indent = _indent(lines[start])
    end = max([start + 1, *(line or 0 for *_, line in code.co_lines())])
    for line in lines[end:]:
        if _indent(line) <= indent and line.strip()[:1] not in ("", "#", ")"):
            break
        end += 1
    opening = "\n" * (start - 1) + "if 1:\n" if indent else "\n" * start
    return opening + "".join(lines[start:end])


def _lambdas(code: CodeType, lines: list[str]) -> Iterator[str]:
    """Likewise, from each `lambda` of its line to the end of its last instruction."""
    start = code.co_firstlineno - 1
    last, column = max((line or 0, end or 0) for _, line, _, end in code.co_positions())
    if not start < last <= len(lines):
        return
    text = "".join(lines[start : last - 1]).encode() + lines[last - 1].encode()[:column]
    for found in reversed(list(re.finditer(rb"\blambda\b", text[: len(lines[start].encode())]))):
        body = text[found.start() :].decode(errors="replace")
        opening = "\n" * start + "(".ljust(found.start()) if found.start() else "\n" * start
        for count in range(_MOST_PARENTHESES):  # those around an operand belong to no instruction
            yield opening + body + ")" * count
