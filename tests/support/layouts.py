"""The ways in which the same values can lie in memory. Each function returns a copy."""

import ctypes
import mmap

import numpy as np


def strided(x, step=2):
    room = np.zeros((*x.shape[:-1], x.shape[-1] * abs(step)), x.dtype)
    view = room[..., ::step]
    view[...] = x
    return view


def backwards(x):
    return np.flip(np.flip(x).copy())


def padded_rows(x):
    return np.concatenate([x, x], axis=-1)[..., : x.shape[-1]]


def rolled_axes(x):
    return np.moveaxis(np.moveaxis(x, 0, -1).copy(), -1, 0)


def byte_swapped(x):
    return x.astype(x.dtype.newbyteorder())


def unaligned(x):
    return np.frombuffer(bytearray(b"\0" + x.tobytes()), x.dtype, offset=1).reshape(x.shape)


def packed_field(x):
    """A stride that is not a multiple of the item size."""
    records = np.zeros(x.shape, [("value", x.dtype), ("padding", "u1")])
    records["value"] = x
    return records["value"]


def read_only(x):
    return np.frombuffer(x.tobytes(), x.dtype).reshape(x.shape)


def fortran(x):
    return x.copy(order="F")


def contiguous(x):
    return x.copy()


WRITABLE = [
    contiguous,
    strided,
    backwards,
    padded_rows,
    fortran,
    rolled_axes,
    byte_swapped,
    unaligned,
    packed_field,
]
LAYOUTS = [*WRITABLE, read_only]


def steps(x):
    """The strides that matter: an axis of one element is never stepped along."""
    return [stride for stride, length in zip(x.strides, x.shape, strict=True) if length > 1]


def flat_call(ufunc, *operands):
    """The result by way of the plainest call: contiguous 1-D operands of one length."""
    arrays = np.broadcast_arrays(*operands)
    return ufunc(*(x.flatten() for x in arrays)).reshape(arrays[0].shape)


def fenced(size):
    """Whole pages of bytes, between two pages that fault on any access."""
    page = mmap.PAGESIZE
    room = np.frombuffer(mmap.mmap(-1, size + 2 * page), np.uint8)
    for fence in room[:page], room[-page:]:
        assert ctypes.CDLL(None).mprotect(fence.ctypes, ctypes.c_size_t(page), 0) == 0
    return room[page:-page]
