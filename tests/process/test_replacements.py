"""What stands for NumPy's functions under accelerate(), against those functions themselves."""

import random
import warnings

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._kernels import REPLACEMENTS

pytestmark = pytest.mark.per_tier

SHAPES = [(260_001,), (32_501, 8), (130, 2001), (11, 37, 640), (3, 30_000, 3)]
SCALARS = [0, 1, -1, 300, 0.0, -0.0, 0.5, np.nan, np.inf, 1e300, True, np.float32(2), np.int8(3)]
SCALARS += [2j, np.complex64(1), np.int8(-128), np.float16(1)]
NOISE = np.random.default_rng(0).normal(size=540_000)


def array(draw, shape, dtypes="ddfffeBil?hFD"):
    size, start = np.prod(shape), draw.randrange(1000)
    x = (NOISE[start : start + size] * draw.choice([1, 40])).reshape(shape)
    if draw.random() < 0.3:
        x = np.rint(x)
    if draw.random() < 0.4:
        x.flat[draw.randrange(9) :: draw.choice([2, 13, 9001])] = draw.choice(
            [np.nan, np.inf, -0.0]
        )
    x = x.astype(draw.choice(dtypes))
    if x.dtype.kind == "c":
        x.imag = x.real[::-1]
    layouts = [np.asfortranarray, np.flip, lambda x: x.astype(x.dtype.newbyteorder()), np.ma.array]
    return draw.choice(layouts)(x) if draw.random() < 0.25 else x


def mask(draw, shape):
    found = NOISE[: np.prod(shape)].reshape(shape) > draw.choice([-9, -2.5, 0, 0, 2.5, 9])
    return (found * np.uint8(130)).view(bool) if draw.random() < 0.2 else found


def indices(draw, length):
    found = np.random.default_rng(0).integers(-length, length, (60, 250))
    found[3, 3] += draw.choice([0, 0, 0, 2 * length])
    if found.size * 260_000 > 2e6 * length:
        found = found[3, :9]
    return found.astype(draw.choice("lli")).T if draw.random() < 0.2 else found


def axis(draw, x):
    return draw.choice([None, *range(-1, x.ndim), *range(x.ndim), x.ndim])


def assign(target, index, value):
    target = target.copy("K")
    target[index] = value
    return target


def reduction(name):
    def case(draw, x):
        options = {"axis": axis(draw, x), "keepdims": draw.random() < 0.3}
        if name.endswith(("var", "std")):
            options["ddof"] = draw.choice([0, 1, 3])
        owner = np.ndarray if "." in name else np
        return lambda: getattr(owner, name.rpartition(".")[2])(x, **options)

    return case


def call(function, *arguments):
    return lambda: function(*arguments)


def masked_values(draw, x):
    selected = mask(draw, x.shape)
    values = [*SCALARS, *[np.ravel(x)[: np.count_nonzero(selected)]] * 6, np.ravel(x)[:2]]
    return call(assign, x, selected, draw.choice(values))


def shifted(x, is_apart):
    target = x.copy("K")
    target[1:] = (x if is_apart else target)[:-1]
    return target


CASES = {
    "where": lambda draw, x: call(
        np.where, mask(draw, x.shape), x, draw.choice([*SCALARS, array(draw, x.shape[-1:])])
    ),
    "ndarray.clip": lambda draw, x: call(np.clip, x, *draw.sample([*SCALARS, -2, 2, 0, 5], 2)),
    "round": lambda draw, x: call(np.round, x, draw.choice([-1, 0, 2, 7, 20, 40])),
    "ndarray.take": lambda draw, x: call(
        x.take, indices(draw, x.shape[-1]), -1, None, draw.choice(["raise", "wrap", "clip"])
    ),
    "copy": lambda draw, x: call(np.copy, x.T, draw.choice("CFAK")),
    "ndarray.copy": lambda draw, x: call(x[::2].copy, draw.choice("CFAK")),
    "ndarray.astype": lambda draw, x: call(
        np.concatenate([x, x]).T.astype, draw.choice("dfe?bBhiIlL"), draw.choice("KC")
    ),
    "a[array]": lambda draw, x: call(
        lambda x, index: x[index],
        x,
        draw.choice([mask(draw, x.shape), mask(draw, x.shape[:1]), indices(draw, len(x))]),
    ),
    "a[mask] = b": masked_values,
    "a[slices] = b": lambda draw, x: call(shifted, x, draw.random() < 0.7),
    **{name: reduction(name) for name in ("ndarray.argmax", "ndarray.argmin")},
}
SUMS = {
    name: reduction(name)
    for name in (
        "var",
        "std",
        "ndarray.var",
        "ndarray.std",
        "nansum",
        "nanmean",
        "nanvar",
        "nanstd",
    )
}


def outcome(function):
    with (
        warnings.catch_warnings(record=True, action="always") as caught,
        np.errstate(all="warn", under="ignore"),
    ):
        try:
            result = function()
        except Exception as error:
            return None, repr(error)
    return result, sorted({(str(x.message), x.filename, x.lineno) for x in caught})


@pytest.mark.parametrize("name", CASES | SUMS)
def test_it_gives_what_numpy_does(name, request):
    uf.accelerate()
    uf.restore()
    served, seed = REPLACEMENTS[name].calls, request.config.getoption("--first-seed")
    last = seed + request.config.getoption("--cases") // 500
    while seed < last or (REPLACEMENTS[name].calls == served and seed < last + 50):
        draw = random.Random(f"{name} {seed}")
        x = array(draw, draw.choice(SHAPES), "dddfi" if name in SUMS else "ddfffeBil?hFD")
        function = (CASES | SUMS)[name](draw, x)
        expected, complaints = outcome(function)
        with uf.accelerate():
            found, ours = outcome(function)
        assert (type(found), ours) == (type(expected), complaints), seed
        if expected is not None:
            assert (found.dtype, found.shape) == (expected.dtype, expected.shape), seed
            assert str(found.flags) == str(expected.flags), seed
            if name in SUMS:
                # NumPy's own float32 sums drift.
                tolerance = 1e-2 if x.itemsize == 4 else 1e-9
                found, expected = np.ma.filled(found), np.ma.filled(expected)
                np.testing.assert_allclose(found, expected, tolerance, tolerance, err_msg=seed)
            else:
                assert found.tobytes() == expected.tobytes(), seed
        seed += 1
    assert REPLACEMENTS[name].calls > served or not uf._kernels.direct_path_is_on()


@pytest.mark.once
@pytest.mark.parametrize(
    "function",
    [
        lambda x: x.clip(np.float32(2), 1e300),
        lambda x: np.r_[x, x, np.nan].astype(int),
        lambda x: np.r_[1e10, x, x].astype(np.int32),
        lambda x: np.r_[x, x, 1e300].astype(np.float32),
        lambda x: np.nansum(x.reshape(-1, 4), axis=(True,)),
        lambda x: assign(x, x > 5, np.complex128(1j)),
        lambda x: assign(x + 1j, x > 5, 2),
        lambda x: shifted(x + 1j * x[::-1], True),
        lambda x: shifted(x + 1j * x[::-1], False),
        lambda x: assign(x.reshape(2, -1) + 1j, ..., x[:150_000] * 1j),
        lambda x: (x.astype(np.uint8).view(bool).repeat(2)).astype(np.float32),
    ],
)
def test_a_rare_call_gives_what_numpy_does(function):
    x = np.arange(300_000.0)
    expected, complaints = outcome(lambda: function(x))
    with uf.accelerate():
        found, ours = outcome(lambda: function(x))
    assert ours == complaints
    np.testing.assert_array_equal(found, expected, strict=True)


@pytest.mark.once
def test_nothing_is_replaced_afterwards_even_for_a_subclass_made_meanwhile():
    x = np.arange(300_000.0)
    with uf.accelerate():

        class Sub(np.ndarray):
            pass

        assert type(x.view(Sub)[x > 5]) is Sub
    calls = [r.calls for r in REPLACEMENTS.values()]
    assert np.where(x > 5, x, 0)[x > 5].astype(int).copy().size == x.view(Sub)[6:].size
    assert [r.calls for r in REPLACEMENTS.values()] == calls


@pytest.mark.once
def test_as_a_decorator_it_holds_during_each_call():
    @uf.accelerate()
    def state(fail=False):
        """Its docstring."""
        if fail:
            raise KeyError
        return uf.is_accelerated()

    assert not uf.is_accelerated()
    assert (state(), state.__doc__) == (True, "Its docstring.")
    with pytest.raises(KeyError):
        state(fail=True)
    with pytest.raises(TypeError, match="generator"):
        uf.accelerate()(lambda: (yield))
    assert not uf.is_accelerated()
