"""Complex arrays of other libraries keep their types."""

import numpy as np
import pytest

import ufuncs as uf

from ..support.compare import NUMPY_ULP, assert_same
from .cases import everyday

pytestmark = pytest.mark.once

Z = everyday(np.random.default_rng(0), (4, 4), "D")
CALLS = [
    uf.exp,
    uf.absolute,
    uf.isnan,
    lambda z: uf.multiply(z, 2j),
    lambda z: uf.divide(z, z),
    lambda z: uf.where(Z.real > 0, z, 1j),
    lambda z: uf.take(z, [2, 0], axis=0),
]


WRAPPERS = {
    "numpy.ma": lambda ma: ma.array(Z),
    "dask.array": lambda da: da.from_array(Z, 2),
    "xarray": lambda xr: xr.DataArray(Z),
    "pandas": lambda pd: pd.DataFrame(Z),
}


@pytest.mark.parametrize("module", WRAPPERS)
def test_the_type_is_kept(module):
    z = WRAPPERS[module](pytest.importorskip(module))
    for call in CALLS:
        result = call(z)
        assert type(result) is type(z)
        assert_same(result, call(Z), ulp=NUMPY_ULP)  # pandas does arithmetic by itself
    assert_same(uf.log1p(z * 1e-20), Z * 1e-20)
    assert np.isclose(complex(uf.trace(z)), np.trace(Z))


def test_masks_follow_the_domain_as_in_numpy():
    z = np.ma.array([1j, 0, 2, 3j], mask=[0, 0, 1, 0])
    assert uf.divide(1, z).mask.tolist() == np.divide(1, z).mask.tolist() == [0, 1, 1, 0]
