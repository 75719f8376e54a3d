"""The gradient ufuncs are built when they are first asked for, in whichever way."""

import pickle

import pytest

from ufuncs import gradients

from ..support.process import python

pytestmark = pytest.mark.once

PICKLED = pickle.dumps(gradients.exp_grad)
FIRST_USES = {
    "unpickling": f"assert pickle.loads({PICKLED!r}) is gradients.exp_grad",
    "a star": """
assert "exp_grad" in dir(gradients) and not hasattr(gradients, "less_grad")
assert "exp_grad" not in UFUNCS
from ufuncs.gradients import *
assert (exp_grad,) == of(uf.exp)
assert "__getattr__" not in {*vars(uf), *vars(gradients)}  # it keeps look-ups from being cached
""",
    "threads": """
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-6)
found = set(ThreadPoolExecutor(8).map(lambda _: gradients.softmax_grad, range(8)))
assert found == set(gradients.of(uf.softmax))
""",
    "vjp": """
assert gradients.vjp(uf.square, np.ones(1), np.ones(1))[0] == 2
assert ("ufuncs._autodiff.interface" in sys.modules) != uf._kernels.direct_path_is_on()
""",
}


@pytest.mark.parametrize("use", FIRST_USES)
def test_first_use(use):
    start = "import pickle, sys, numpy as np, ufuncs as uf\nfrom ufuncs import gradients\n"
    done = python("-c", start + "from ufuncs._registry import UFUNCS\n" + FIRST_USES[use])
    assert (done.returncode, done.stderr) == (0, "")
