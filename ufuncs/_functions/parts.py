"""Complex arrays in terms of their real and imaginary parts."""

from typing import Any

import numpy as np


def is_complex(x: Any) -> bool:
    """Of a number, a list, or any library's array or table."""
    if hasattr(x, "dtype"):
        return getattr(x.dtype, "kind", None) == "c"
    if hasattr(x, "dtypes"):
        return any(getattr(dtype, "kind", None) == "c" for dtype in x.dtypes)
    return np.iscomplexobj(x) if type(x) in (list, tuple) else isinstance(x, complex)


def of_kind(dtype: np.dtype[Any], model: Any) -> np.dtype[Any]:
    """The dtype of this precision that is complex if the model is, and otherwise real."""
    if is_complex(model):
        return np.promote_types(dtype, np.complex64)
    return np.finfo(dtype).dtype if dtype.kind == "c" else dtype


def from_parts(real: Any, imag: Any) -> Any:
    """A new array. Unlike ``real + 1j * imag``, it keeps infinities and the signs of zeros."""
    joined = np.empty(real.shape, np.promote_types(real.dtype, np.complex64))
    joined.real, joined.imag = real, imag
    return joined
