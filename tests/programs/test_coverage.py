"""The manual's share of NumPy that can be differentiated leaves nothing out."""

import numpy as np
import pytest

from tools import differentiable

pytestmark = pytest.mark.once

NOT_FROM_FLOATS_TO_FLOATS = """
    bartlett base_repr binary_repr bitwise_and bitwise_count bitwise_or bitwise_xor blackman
    broadcast_shapes busday_count busday_offset chebgauss chebpts1 chebpts2 datetime_as_string
    datetime_data diag_indices dump dumps einsum_path empty eye format_float_positional
    format_float_scientific fromfile fromregex fromstring gcd genfromtxt get_include
    get_printoptions getbufsize geterr geterrcall hamming hanning hermegauss hermgauss identity
    indices info invert is_busday isdtype isfortran isnat isscalar issubdtype iterable laggauss lcm
    left_shift leggauss load loadtxt mask_indices mintypecode nested_iters ones packbits
    printoptions promote_types ravel_multi_index right_shift set_printoptions setbufsize seterr
    seterrcall show_config show_runtime test tobytes tofile tri tril_indices triu_indices typename
    unpackbits unravel_index zeros
"""
DEPRECATED = "in1d row_stack trapz"


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) >= "2.5.0", reason="it may have more")
@pytest.mark.parametrize("section", differentiable.NUMPY)
def test_each_of_numpys_functions_is_in_the_table(section):
    left_out = {*NOT_FROM_FLOATS_TO_FLOATS.split(), *DEPRECATED.split()}
    missing = [
        name
        for name, function in differentiable.public_functions(differentiable.NUMPY[section])
        if name not in left_out and not isinstance(function, type)
        if not differentiable.kind_of(function)
    ]
    assert missing == []
