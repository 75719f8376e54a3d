"""Tells the user's code from a library's and from this package's, by its file."""

import os
from functools import lru_cache

_OWN = os.path.dirname(os.path.dirname(os.path.dirname(__file__))) + os.sep
_STANDARD = (os.path.dirname(os.__file__) + os.sep, "<frozen ")
_INSTALLED = frozenset({"site-packages", "dist-packages"})


def is_own(file: str) -> bool:
    return file.startswith(_OWN)


@lru_cache(1024)
def is_users(file: str) -> bool:
    return not file.startswith((_OWN, *_STANDARD)) and _INSTALLED.isdisjoint(file.split(os.sep))
