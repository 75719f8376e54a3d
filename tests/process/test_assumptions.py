"""What is left when a use of undocumented NumPy, SciPy or CPython fails its check."""

import pytest

from ufuncs import _kernels

from ..support.process import printed_by

pytestmark = pytest.mark.once

# The engine is loaded on its own first, so that a check can be changed before it is needed.
FAIL = """
    import sys
    from importlib.util import module_from_spec, spec_from_file_location

    spec = spec_from_file_location("ufuncs._kernels", {path!r})
    engine = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(engine)
    assert "ufuncs" not in sys.modules
    for name in {names!r}:
        engine.ASSUMPTIONS[name].check = lambda *evidence: False
"""

USE = """
    import warnings
    import numpy as np, ufuncs as uf
    from scipy import special

    x = np.linspace(0.5, 4, 8)
    masked = np.ma.array([-1.0, 1.0, 4.0], mask=[0, 1, 0])

    def results(xp):
        with np.errstate(all="ignore"):
            yield xp.sqrt(masked).mask
        yield xp.add(1.5, 2.0)
        yield xp.add([1, 2], np.float32(0.5))
        yield xp.logical_and([0.5, 0.0], np.int8([2, 2]))
        yield xp.multiply(x, 2, out=np.empty(8))
        yield xp.add.reduce(x)
        yield xp.maximum.accumulate(x[::-1])
        yield x.sum()
        yield special.ndtr(x)
        large = np.arange(50_000.0)
        yield np.where(large > 9, large, 0).copy()[large < 20]
        with warnings.catch_warnings(record=True, action="always") as caught:
            xp.negative(x, out=np.broadcast_arrays(np.zeros(8), np.zeros((1, 8)))[0])
        yield len(caught)

    want = list(results(np))
    got = list(results(uf))
    with uf.accelerate():
        got += results(np)
    for ours, theirs in zip(got, want * 2, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=1e-15, strict=True)

    table, indices = x[:, None].copy(), np.arange(8)[::-1]
    uf.take_raise(table, indices, out=table)
    assert table[:, 0].tolist() == x[::-1].tolist()
    try:
        assert uf.fuse(lambda x: 2 * x)(x).tolist() == (2 * x).tolist()
    except RuntimeError as error:
        assert "show_config" in str(error)
        assert uf._kernels.ASSUMPTIONS["ufunc.vectorcall"].has_failed
    uf.show_config()
"""


def set_aside_if_failing(*names, then=USE):
    script = FAIL.format(path=_kernels.__file__, names=names) + then
    lines = printed_by(script, UFUNCS_DIRECT="1").splitlines()
    return [line for line in lines if line.startswith("set aside")]


def test_every_check_passes_here():
    assert set_aside_if_failing() == []


@pytest.mark.parametrize("name", sorted(_kernels.ASSUMPTIONS.keys() - {"PyUFuncObject"}))
def test_results_stay_right_and_show_config_says_what_is_lost(name):
    (line,) = set_aside_if_failing(name)
    assert name in line
    assert _kernels.ASSUMPTIONS[name].feature in line


def test_an_unknown_layout_of_ufuncs_stops_the_import():
    script = """
    try:
        import ufuncs
    except ImportError as error:
        print("set aside", error)
    """
    (line,) = set_aside_if_failing("PyUFuncObject", then=script)
    assert "build it again" in line
