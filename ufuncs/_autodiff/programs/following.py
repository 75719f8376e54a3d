"""Runs the function that is being differentiated."""

from collections.abc import Callable
from typing import Any


def follow(f: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
    return f(*arguments, **keywords)
