"""A function's twin: the same function, compiled from a transformation of its source.

twins        makes and caches them
definitions  finds the definition that compiles to the running code
source       the text in which to look, and the pieces of it that are worth parsing
"""

from .twins import Transformation, Twins, hook

__all__ = ["Transformation", "Twins", "hook"]
