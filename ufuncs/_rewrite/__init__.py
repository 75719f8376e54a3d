"""A function's twin: the same function, compiled from a transformation of its source.

twins        makes and caches them
constants    puts objects into rewritten code
definitions  finds the definition that compiles to the running code
source       the text in which to look, and the pieces of it that are worth parsing
"""

from .constants import linked, original_of, with_originals
from .definitions import codes_in, compiled, definition_of
from .twins import Transformation, Twins, hook, with_code

__all__ = [
    "Transformation",
    "Twins",
    "codes_in",
    "compiled",
    "definition_of",
    "hook",
    "linked",
    "original_of",
    "with_code",
    "with_originals",
]
