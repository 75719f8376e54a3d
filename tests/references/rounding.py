import numpy as np
from mpmath import mp

from .reference import Reference, zero

EXACT_POWERS_OF_TEN = 22


def round_integers(x, decimals):
    modulus = 256**x.itemsize
    rounded = [round(value, decimals) % modulus for value in x.tolist()]
    return np.array(rounded, f"u{x.itemsize}").view(x.dtype)


def round_floats(x, decimals):
    wide = x.astype(np.promote_types(x.dtype, np.float32))
    ten = wide.dtype.type(10.0 ** abs(decimals))
    scaled = wide * ten if decimals >= 0 else wide / ten
    whole = np.abs(scaled) >= 2.0 ** (np.finfo(wide.dtype).nmant + 1)
    return np.where(whole, wide, np.round(wide, decimals)).astype(x.dtype)


def round_decimals(x, decimals):
    x, decimals = np.broadcast_arrays(x, decimals)
    rounder = round_floats if x.dtype.kind == "f" else round_integers
    result = np.empty_like(x)
    for places in np.unique(decimals).tolist():
        result[decimals == places] = rounder(x[decimals == places], places)
    return result


def halves(rng, count, finfo):
    return (np.rint(rng.normal(size=count) * 2 ** rng.uniform(0, finfo.nmant + 2, count)) / 2,)


REFERENCES = {
    "ceil": Reference(mp.ceil, [zero], hard=halves),
    "floor": Reference(mp.floor, [zero], hard=halves),
    "trunc": Reference(lambda x: mp.sign(x) * mp.floor(abs(x)), [zero], hard=halves),
    "rint": Reference(mp.nint, [zero], hard=halves),
    "round_decimals": Reference(
        lambda x, decimals: mp.nint(x * 10**decimals) / 10**decimals,
        [zero, None],
        points=[(2.5, 0, 2), (-0.5, 0, -0.0), (25, -1, 20), (35, -1, 40)],
        model=round_decimals,
        admit=lambda x, decimals: (x, np.fmod(decimals, EXACT_POWERS_OF_TEN + 1)),
    ),
}
