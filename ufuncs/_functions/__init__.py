"""The functions with NumPy's signatures, which a ufunc cannot have. Their gradients are above."""

from .clipping import clip
from .diagonal import trace
from .gather import take
from .rounding import round

__all__ = ["clip", "round", "take", "trace"]
