"""The dtypes that have loops here. The build reads this file too, so it imports only NumPy."""

import numpy as np

WIDTHS = (
    "b8",
    "i8",
    "u8",
    "i16",
    "u16",
    "i32",
    "u32",
    "i64",
    "u64",
    "f16",
    "f32",
    "f64",
    "c64",
    "c128",
)
"""Each by its kind and its bits, as the kernels are named. float16 takes those of float32."""


def width_of(dtype: np.dtype) -> str:
    return f"{dtype.kind}{8 * dtype.itemsize}"


# A type character names a C type, whose width depends on the platform, so two may share a width.
CODES: dict[str, str] = {
    code: width for code in "?bBhHiIlLqQefdFD" if (width := width_of(np.dtype(code))) in WIDTHS
}
"""The width of each of NumPy's type characters, in NumPy's order of loops."""


def _of_kinds(kinds: str) -> str:
    return "".join(code for code, width in CODES.items() if width[0] in kinds)


BOOL = _of_kinds("b")
INTEGERS = _of_kinds("iu")
FLOATS = _of_kinds("f")
NUMBERS = INTEGERS + FLOATS
ALL = BOOL + NUMBERS
"""All but the complex ones, which only some operators take."""
COMPLEX = _of_kinds("c")
PART = {code: code.lower() for code in COMPLEX}
"""The dtype of the parts of each."""

INT64, UINT64 = np.dtype(np.int64).char, np.dtype(np.uint64).char
# A uint64 has loops of its own, since a cast to int64 would turn a huge one negative.
ANY_INDEX = INT64 + UINT64
