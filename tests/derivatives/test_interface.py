"""The names and keywords that `of`, `vjp` and `jvp` take."""

import inspect
import pickle
import pydoc
import subprocess
import sys

import numpy as np
import pytest
from scipy import special

import ufuncs as uf
from ufuncs import gradients

from ..libraries.cases import bump, differentiable, normal, polar
from ..support.compare import assert_same, case
from ..support.process import ROOT, output_of
from .test_gufuncs import assert_transposes

pytestmark = pytest.mark.once

X = np.array([0.25, 0.5, 2.0])


@pytest.mark.parametrize(
    ("theirs", "ours", "operands"),
    [
        (special.expit, uf.sigmoid, [X]),
        (special.xlogy, uf.xlogy, [X, X]),
        (np.where, uf.where, [X > 1, X, 3.0]),
        (np.clip, uf.clip, [X, 0.3, 1.0]),
        (np.around, uf.round, [X, 1]),
        (np.take, uf.take, [X, [2, 2, 0]]),
        (np.trace, uf.trace, [np.ones((2, 2, 3))]),
    ],
)
def test_other_names_of_an_operator(theirs, ours, operands):
    assert gradients.of(theirs) == gradients.of(ours)
    found = gradients.vjp(theirs, X, *operands), gradients.vjp(ours, X, *operands)
    np.testing.assert_equal(*found)
    assert_transposes(theirs, operands)


def test_ufuncs_that_fuse_writes_in_terms_of_others():
    assert gradients.vjp(np.fabs, 2.0, -X)[0].tolist() == [-2, -2, -2]
    assert gradients.of(np.degrees)[0](1.0, 5.0) == 180 / np.pi
    with pytest.raises(TypeError, match="'j0' is not a ufunc with gradients"):
        gradients.of(special.j0)


def test_scipys_names_under_its_array_api():
    script = """
        import numpy as np
        from scipy import special
        fused = uf.fuse(lambda x: special.erf(x) + special.xlogy(np.float64(2), x))
        print(type(special.erf) is np.ufunc, fused(1.0) == uf.erf(1.0))
        print(uf.gradients.of(special.erf) == uf.gradients.of(uf.erf))
    """
    assert output_of(script, SCIPY_ARRAY_API="1").split() == ["False", "True", "True"]


def test_wrt_takes_names():
    assert gradients.vjp(uf.multiply, 1.0, X, X, wrt="x2")[0] is None
    in_x, in_mu = gradients.vjp(bump, 1.0, X, 1.0, wrt=("mu",))
    assert in_x is None
    assert in_mu == pytest.approx(np.exp(-1 / 50) / 25)
    assert gradients.vjp(np.clip, 1.0, X, 0.3, 1.0, wrt=("a_max", 1)) == (None, 1, 1)
    with pytest.raises(ValueError, match="'y', but the operands by position are x1, x2"):
        gradients.vjp(uf.add, 1.0, X, X, wrt=("y",))


def test_an_int_that_is_asked_for_counts_as_a_float():
    assert gradients.vjp(uf.power, np.ones(3), X, 2)[1] is None
    in_x, in_p = gradients.vjp(uf.power, np.ones(3), X, 2, wrt=(0, 1))
    assert in_p == pytest.approx(np.sum(X**2 * np.log(X)))
    assert_same(in_x, 2 * X)
    assert gradients.jvp(uf.multiply, (1, None), 2, 3) == 3.0
    assert gradients.vjp(uf.round, 1.0, X, 1, wrt=(1,)) == (None, None)
    assert gradients.vjp(uf.take, 1.0, X, 1, wrt=(0, 1))[0].tolist() == [0, 1, 0]


@pytest.mark.parametrize("char", "efd")
@pytest.mark.parametrize("rows", [3, 30_000])
def test_what_is_not_selected_adds_nothing(char, rows):
    selected = np.array([True, False, True, True, False])
    for op, (first, *others) in differentiable((rows, 5), char)[:: 1 if rows == 3 else 7]:
        operands, g = [first, *(x[0] for x in others)], normal((rows, 5), 3, char) / 64
        want = gradients.vjp(op, g[:, selected], *(x[..., selected] for x in operands))
        for x in (g, *operands):
            x[..., ~selected] = np.nan if x.dtype.kind == "f" else 0
        with case(op):
            for got, part in zip(
                gradients.vjp(op, g, *operands, where=selected), want, strict=True
            ):
                assert (got is None) == (part is None)
                if got is not None:
                    np.testing.assert_allclose(
                        got[..., selected], part, 1e-12 + np.finfo(char).eps, strict=True
                    )
                    assert not got[..., ~selected].any()


def test_where_raises_no_warning_for_what_it_leaves_out():
    x = np.array([-1.0, 0.0, 2.0])
    with np.errstate(all="raise"):
        assert gradients.vjp(np.log, 1.0, x, where=x > 0)[0].tolist() == [0, 0, 0.5]
        assert gradients.jvp(np.log, (1.0,), x, where=x > 0).tolist() == [0, 0, 0.5]
        assert gradients.vjp(np.clip, 1.0, x, None, 1.0, where=[0, 1, 1])[2] == 1
    assert gradients.vjp(uf.add, 1.0, 1.0, 2.0, where=x >= 0) == (2, 2)
    assert gradients.vjp(uf.add, 1.0, 1.0, 2.0, where=False) == (0, 0)


@pytest.mark.parametrize("char", "efd")
def test_jvp_of_every_operator(char):
    for op, (first, *others) in differentiable((3, 5), char):
        operands = [first, *(x[0] for x in others)]
        kernels = gradients.of(op)
        tangents = [
            normal(x.shape, 4, char) if f else None for x, f in zip(operands, kernels, strict=True)
        ]
        wide = [x.astype(float) if f else x for x, f in zip(operands, kernels, strict=True)]
        terms = [f(t.astype(float), *wide) for f, t in zip(kernels, tangents, strict=True) if f]
        got = gradients.jvp(op, tangents, *operands)
        with case(op):
            assert (got.shape, got.dtype) == ((3, 5), op(*operands).dtype)
            allowed = 16 * np.spacing(np.sum(np.abs(terms), 0).astype(char).max())
            np.testing.assert_allclose(got, sum(terms), rtol=0, atol=allowed)


def test_jvp_has_the_results_shape_and_dtype():
    x32 = X.astype("f")
    assert_same(gradients.jvp(uf.add, (None, 1.0), x32, 2.0), np.ones(3, "f"))
    assert_same(gradients.jvp(uf.exp, (X,), x32), x32 * uf.exp(x32))
    assert_same(gradients.jvp(uf.add, (None, None), x32, 2.0), np.zeros(3, "f"))
    assert_same(gradients.jvp(uf.exp, (None,), 1.0, where=[True, False]), np.zeros(2))
    assert_same(gradients.jvp(uf.take, (2.0, None), x32, [1, 1]), np.full(2, 2, "f"))
    assert_same(gradients.jvp(uf.softmax, (1.0,), np.zeros(4, "f")), np.zeros(4, "f"))
    assert gradients.jvp(uf.clip, (np.ones(1), None, None), np.float32([0.1]), 0, 0.1) == 1
    assert gradients.jvp(polar, (1.0, None), 3.0, 4.0) == pytest.approx((0.6, -0.16, None))


def test_jvp_keeps_a_selected_zero():
    assert gradients.jvp(uf.fuse(lambda x: np.where(x < 2, 3 * x, np.sqrt(x))), (1.0,), 0.0) == 3
    assert gradients.jvp(uf.maximum, (np.nan, 2.0), 0.0, 1.0) == 2


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: gradients.jvp(uf.exp, X, X), TypeError, "tuple with an entry or None"),
        (lambda: gradients.jvp(uf.exp, (X, X), X), TypeError, "tuple with an entry or None"),
        (lambda: gradients.jvp(uf.exp, (X,), 1.0), ValueError, "does not broadcast"),
        (lambda: gradients.jvp(uf.exp, (X,), np.arange(3)), TypeError, "x is not a float"),
        (lambda: gradients.jvp(uf.exp, (X * 1j,), X), TypeError, "complex"),
        (lambda: gradients.jvp(uf.less, (X, X), X, X), TypeError, "no float result"),
        (lambda: gradients.jvp(uf.rms_norm, (X, X, 1.0), X, X, 1.0), TypeError, "must be None"),
        (lambda: gradients.jvp(uf.take, (X, None), X, 0, axes=0), TypeError, r"^take\(\) got"),
        (lambda: gradients.vjp(uf.exp, 1.0, X, where=X), TypeError, "bools, not of float64"),
        (lambda: gradients.vjp(uf.softmax, 1.0, X, where=X > 0), TypeError, "no keyword 'where'"),
        (lambda: gradients.vjp(uf.clip, 1.0, X, low=0), TypeError, r"^clip\(\) got"),
        (lambda: gradients.vjp(uf.round, 1.0, X, places=0), TypeError, r"^round\(\) got"),
        (lambda: gradients.vjp(np.take, 1.0, a=X, indices=0), TypeError, "by position"),
        (lambda: gradients.vjp(np.clip, 1.0, X, max=2, wrt="max"), ValueError, "by position"),
        (lambda: gradients.vjp(np.where, 1.0, X), TypeError, "both choices"),
    ],
)
def test_errors_name_the_cause(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_help_shows_the_operands_names():
    assert list(inspect.signature(gradients.power_grad_x2).parameters)[:3] == ["g", "x1", "x2"]
    text = pydoc.render_doc(gradients.power_grad_x2, renderer=pydoc.plaintext)
    assert "power_grad_x2(g, x1, x2, /" in text
    assert "x3" not in text


# Each function's module in a pickle of the first release.
STORED = {
    uf.take: "_take",
    uf.trace: "_trace",
    uf.clip: "_functions",
    uf.round: "_functions",
    uf.fuse: "_fusion",
    uf.accelerate: "_accelerate",
    uf.restore: "_accelerate",
    uf.show_config: "_config",
    uf.get_num_threads: "_threads",
    uf.set_num_threads: "_threads",
    gradients.of: "_vjp",
    gradients.vjp: "_vjp",
    gradients.unbroadcast: "_unbroadcast",
}


@pytest.mark.parametrize("function", [*STORED, gradients.jvp], ids=lambda f: f.__name__)
def test_a_function_is_pickled_under_its_public_name(function):
    module = "ufuncs" if function.__name__ in uf.__all__ else "ufuncs.gradients"
    assert pickle.dumps(function, 0).startswith(f"c{module}\n{function.__name__}\n".encode())
    assert pickle.loads(pickle.dumps(function)) is function


def test_stored_pickles_load_in_a_process_that_has_not_imported_the_package():
    for function, module in STORED.items():
        stored = f"cufuncs.{module}\n{function.__name__}\np0\n.".encode()
        assert pickle.loads(stored) is function
    script = "import pickle; print(pickle.loads(b'cufuncs._take\\ntake\\np0\\n.')([4, 5], 1))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "5\n"
