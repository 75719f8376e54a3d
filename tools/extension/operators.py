"""The operator table and the list of dtypes, as the build reads them."""

import importlib.util
import sys
from types import ModuleType


def _load_alone(name: str, folder: str) -> ModuleType:
    """A subpackage without its parent, which cannot be imported before it is built."""
    spec = importlib.util.spec_from_file_location(name, f"{folder}/__init__.py")
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


TABLE = _load_alone("_ufuncs_operators", "ufuncs/_operators")
_DTYPES = importlib.import_module(f"{TABLE.__name__}.dtypes")


def kernel_dtype(code: str) -> str:
    """The dtype, such as "i32", of the kernels that serve one of NumPy's type characters."""
    width: str = _DTYPES.CODES[code]
    return "f32" if width == "f16" else width


_SETS = {
    "bool": _DTYPES.BOOL,
    "integers": _DTYPES.INTEGERS,
    "floats": _DTYPES.FLOATS,
    "complex": _DTYPES.COMPLEX,
}


def dtypes_in(listing: str) -> list[str]:
    """The dtypes in a listing such as "bool integers f32"."""
    dtypes: list[str] = []
    for word in listing.split():
        if word not in _SETS and word not in _DTYPES.WIDTHS:
            raise ValueError(f"{word!r} is none of {', '.join([*_SETS, *_DTYPES.WIDTHS])}")
        dtypes += map(kernel_dtype, _SETS[word]) if word in _SETS else [word]
    return list(dict.fromkeys(dtypes))
