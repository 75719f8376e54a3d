"""Each fast path is really taken. A call that is declined gives the same result, only slower."""

import contextvars
import sys
import tracemalloc
from functools import partial

import numpy as np
import pytest

import ufuncs as uf
from ufuncs._kernels import available_tiers, direct_path_is_on
from ufuncs.gradients import vjp

from .support import layouts
from .support.compare import recorded_flags
from .support.operands import everyday
from .support.process import output_of
from .support.table import DIFFERENTIABLE, EVERY, each, ufunc_of

# With the direct path off, these tests show that they can tell.
pytestmark = pytest.mark.per_path


def reaches_numpy(call):
    """NumPy's machinery reads `errstate`'s settings in every call, and trips on spoilt ones."""
    call()  # may ask NumPy something once
    with np.errstate(all="ignore"):
        context = contextvars.copy_context()
    (settings,) = (variable for variable in context if "extobj" in variable.name)
    context.run(settings.set, None)
    try:
        context.run(call)
    except ValueError as error:
        return "PyCapsule" in str(error) or pytest.fail(str(error))
    return False


def python_functions_in(call):
    """The names of the package's Python functions that run."""
    call()
    names = set()

    def note(frame, event, _):
        if event == "call" and frame.f_globals.get("__name__", "").startswith("ufuncs."):
            names.add(frame.f_code.co_name)

    sys.setprofile(note)
    try:
        call()
    finally:
        sys.setprofile(None)
    return names


def assert_direct(call):
    __tracebackhide__ = True
    assert reaches_numpy(call) != direct_path_is_on()


def assert_one_step(call):
    """No Python runs, and with the direct path off some does, though it may need no ufunc."""
    __tracebackhide__ = True
    assert bool(python_functions_in(call)) != direct_path_is_on()
    assert not (direct_path_is_on() and reaches_numpy(call))


def each_call(calls):
    return pytest.mark.parametrize("call", calls.values(), ids=calls)


X, G, ROW = np.full((6, 40), 0.5), np.ones((6, 40)), np.full(40, 0.25)
X32, WHOLE, MASK = X.astype("f"), np.ones((6, 40), "i4"), X > 0
X16 = X.astype("e")
OUT, INDICES = np.empty_like(X), np.array([0, 3, 5])
THIRDS, Z = X / 3, X * 1j
SWAPPED = X.astype(X.dtype.newbyteorder())
FUSED = uf.fuse(lambda a, b: uf.tanh(a) * b + 1)
FUSED_PAIR = uf.fuse(lambda a, b: (a * b, a < b))


def is_silent(ufunc, operands):
    with recorded_flags(under="call") as flags:
        ufunc(*operands)
    return not flags


@each(EVERY)
def test_every_loop(op):
    for loop in op.loops:
        # One element that raises no flag, whose report would read the settings too.
        rows = zip(*everyday(op, loop, (40, 1)), strict=True)
        operands = next(row for row in rows if is_silent(ufunc_of(op), row))
        assert_direct(partial(ufunc_of(op), *operands))


@each_call(
    {
        "out by position": lambda: uf.add(X, X, OUT),
        "out by name": lambda: uf.add(X, X, out=OUT),
        "out in a tuple": lambda: uf.add(X, X, out=(OUT,)),
        "out is None": lambda: uf.add(X, X, out=None),
        "in place": lambda: uf.absolute(OUT, out=OUT),
        "where": lambda: uf.add(X, X, out=OUT, where=MASK),
        "dtype": lambda: uf.add(X32, X32, dtype=np.float64),
        "broadcast": lambda: uf.add(X, ROW),
        "strided": lambda: uf.exp(X[::2, ::-3]),
        "transposed": lambda: uf.add(X.T, X.T),
        "byte-swapped": lambda: uf.exp(SWAPPED),
        "mixed dtypes": lambda: uf.add(X32, WHOLE),
        "integers to a float function": lambda: uf.exp(WHOLE),
        "complex": lambda: uf.absolute(Z),
        "complex and real": lambda: uf.multiply(Z, X32),
        "complex and a Python float": lambda: uf.divide(Z, 2.5),
        "Python complex": lambda: uf.multiply(1j, WHOLE),
        "complex sum": lambda: uf.add.reduce(Z, 0),
        "Python float": lambda: uf.multiply(X32, 2.5),
        "Python int": lambda: uf.multiply(2, WHOLE),
        "Python numbers alone": lambda: uf.add(1.5, 2.0),
        "NumPy scalars": lambda: uf.add(np.float32(1), np.float32(2)),
        "reduce": lambda: uf.add.reduce(ROW),
        "reduce down columns": lambda: uf.maximum.reduce(X, 0),
        "reduce along rows": lambda: uf.add.reduce(X, axis=-1, keepdims=True),
        "reduce everything": lambda: uf.add.reduce(X, axis=None),
        "reduce and widen": lambda: uf.add.reduce(WHOLE, 1),
        "accumulate": lambda: uf.add.accumulate(X, 1),
        "reduceat": lambda: uf.add.reduceat(ROW, INDICES),
        "reduce into out": lambda: uf.add.reduce(X, 1, out=OUT[:, 0]),
        "reduce float32 as float64": lambda: uf.add.reduce(X32, (0,), np.float64, keepdims=True),
        "reduce float16 as float64": lambda: uf.add.reduce(X16, 0, float),
        "reduce under a mask": lambda: uf.add.reduce(X32, 0, initial=1, where=MASK),
        "reduce floats as bools": lambda: uf.logical_or.reduce(X, 1),
        "outer": lambda: uf.multiply.outer(ROW, ROW),
        "softmax": lambda: uf.softmax(X),
        "softmax along an axis": lambda: uf.softmax(X, axis=0),
        "softmax in place": lambda: uf.softmax(OUT, out=OUT),
        "logsumexp with keepdims": lambda: uf.logsumexp(X32, axis=0, keepdims=True),
        "cross_entropy": lambda: uf.cross_entropy(X, np.zeros(len(X), np.int64)),
        "layer_norm": lambda: uf.layer_norm(X, ROW, ROW, 1e-5),
        "rms_norm with axes": lambda: uf.rms_norm(X.T, ROW, 1e-5, axes=[0, 0, (), 0]),
        "fused": lambda: FUSED(X, ROW),
        "fused with a number": lambda: FUSED(X32, 2.0),
        "fused with out": lambda: FUSED(X, X, out=OUT),
        "fused with two results": lambda: FUSED_PAIR(X, X),
        "fused with two outs": lambda: FUSED_PAIR(X, X, out=(OUT, np.empty(X.shape, bool))),
        "clip": lambda: uf.clip(X, 0, 1),
        "clip on one side": lambda: uf.clip(WHOLE, None, 3),
        "clip with out": lambda: uf.clip(X, ROW, 1.0, out=OUT),
        "round": lambda: uf.round(X, 2),
        "round with out": lambda: uf.round(X, -1, OUT),
    }
)
def test_calls_that_bypass_numpy(call):
    assert_direct(call)


@each_call(
    {
        "function": lambda: np.exp(X),
        "operator": lambda: X * ROW,
        "method of a ufunc": lambda: np.add.reduce(X, 0),
        "method of an array": lambda: X.max(1),
    }
)
def test_numpys_own_ufuncs_under_accelerate(call):
    assert reaches_numpy(call)
    with uf.accelerate():
        assert_direct(call)


@each_call(
    {
        "take": lambda: uf.take(ROW, INDICES),
        "take along an axis": lambda: uf.take(X, INDICES, axis=1, mode="clip"),
        "take by a list": lambda: uf.take(X, [1, 2], 0),
        "take one": lambda: uf.take(X, 7),
        "take with out": lambda: uf.take(X, INDICES, 0, OUT[:3]),
        "trace": lambda: uf.trace(X),
        "trace with an offset": lambda: uf.trace(WHOLE.reshape(6, 5, 8), 1, 1, 2),
        "vjp of take": lambda: vjp(uf.take, G[:3], X, INDICES, axis=0),
        "vjp of take by a list": lambda: vjp(uf.take, ROW[:2], X, [1, 300], mode="wrap"),
        "vjp of traces": lambda: vjp(uf.trace, ROW[:6], X.reshape(6, 5, 8), 1, 1, 2),
        "vjp of trace": lambda: vjp(uf.trace, 1.0, X),
        "vjp in one operand": lambda: vjp(uf.multiply, G, X, ROW, wrt=(0,)),
        "vjp beside a number": lambda: vjp(uf.power, G, X, 2),
        "vjp in a row": lambda: vjp(uf.multiply, G, X, ROW),
        "vjp in a column of float32": lambda: vjp(uf.divide, X32, X32, X32[:, :1], wrt=(1,)),
        "vjp in a Python float": lambda: vjp(uf.power, X32, X32, 2.5),
        "vjp in a NumPy scalar": lambda: vjp(uf.subtract, G, np.float64(2), X),
        "vjp in numbers alone": lambda: vjp(uf.hypot, 1.0, 3.0, 4.0),
        "vjp of a number": lambda: vjp(uf.tanh, 1.0, X32),
        "vjp of a broadcast g": lambda: vjp(uf.multiply, ROW, X, X),
        "vjp of mixed operands": lambda: vjp(uf.fma, X32, X32, ROW, WHOLE),
        "vjp of a wider g": lambda: vjp(uf.multiply, THIRDS, X32, 2.5),
        "vjp of a g that float32 holds": lambda: vjp(uf.multiply, G, X32, X32[0]),
        "vjp of float16": lambda: vjp(uf.multiply, X16, X16, X16[0]),
        "vjp of clip": lambda: vjp(uf.clip, G, X, 0, ROW),
    }
)
def test_calls_that_bypass_python_too(call):
    assert_one_step(call)


@each(DIFFERENTIABLE)
def test_vjp_of_every_operator_is_one_step(op):
    operands = everyday(op, next(loop for loop in op.loops if loop[-1] == "d"), 40)
    assert_one_step(lambda: vjp(ufunc_of(op), ROW, *operands))


@each_call(
    {
        "float16": lambda: vjp(uf.multiply, 1.0, X16, X16[0], wrt=(1,)),
        "integer g": lambda: vjp(uf.multiply, WHOLE, X32, X32[0]),
        "list": lambda: vjp(uf.multiply, G, X32, [0.5] * 40),
        "byte-swapped": lambda: vjp(uf.multiply, G, SWAPPED, ROW),
    }
)
def test_gradients_that_need_a_cast_are_summed_as_they_are_computed(call):
    assert "terms" not in python_functions_in(call)


@each_call(
    {
        "vjp of a fused row": lambda: vjp(FUSED, G, X, ROW),
        "vjp of a fused sum": lambda: vjp(FUSED.sum, 1.0, X32, 2.0, wrt=(1,)),
        "vjp of a fused mean": lambda: vjp(FUSED.mean, 1.0, X, ROW),
    }
)
def test_vjp_of_a_fused_ufunc_only_looks_up_its_derivative(call):
    assert (python_functions_in(call) == {"derivative"}) == direct_path_is_on()


def test_float32_rows_with_float64_weights_get_the_one_pass():
    assert "pull_back" not in python_functions_in(lambda: vjp(uf.rms_norm, X32, X32, ROW, 1e-5))


def test_vjp_of_a_row_gufunc_is_one_pass():
    assert not reaches_numpy(lambda: vjp(uf.softmax, G, X))
    assert not reaches_numpy(lambda: vjp(uf.layer_norm, G, X, ROW, ROW, 1e-5, wrt=(0, 1, 2)))
    assert not reaches_numpy(lambda: vjp(uf.rms_norm, G.T, X.T, ROW, 1e-5, axes=[0, 0, (), 0]))


def test_a_g_of_another_dtype_still_gets_the_one_pass():
    assert "pull_back" not in python_functions_in(lambda: vjp(uf.rms_norm, X32, X, ROW, 1e-5))


def test_vjp_of_a_fused_ufunc_only_looks_up_its_gradient():
    def call():
        return vjp(FUSED, G, X, X)

    assert_direct(call)
    assert (python_functions_in(call) <= {"derivative"}) == direct_path_is_on()


def test_a_fused_reduction_and_its_gradients_leave_python_out():
    def call():
        return FUSED.mean(X, 2.0), vjp(FUSED.mean, 1.0, X, 2.0)

    call()
    assert (python_functions_in(call) <= {"derivative"}) == direct_path_is_on()


LARGE_CALLS = [
    "uf.exp(x)",
    "uf.add(x, x)",
    "uf.add(x, x[0])",
    "uf.add(x.T, x)",
    "uf.add(x, indices)",
    "uf.add.reduce(x, None)",
    "uf.add.reduce(x, 0)",
    "uf.add.accumulate(x, 1)",
    "uf.softmax(x)",
    "uf.softmax(x, axis=0)",
    "uf.softmax(x.ravel())",
    "uf.layer_norm(x.reshape(2, -1), x[:750].ravel(), x[750:].ravel(), 1.0)",
    "uf.gradients.vjp(uf.rms_norm, x, x, x[0], 1.0)",
    "uf.trace(x.reshape(-1, 2, 2), 0, 1, 2)",
    "uf.take(x, indices, 0)",
    "uf.gradients.vjp(uf.multiply, x, x, x)",
    "uf.gradients.vjp(uf.take, x, x, indices, axis=0)",
    "fused(x)",
    "uf.accelerate(), np.exp(x)",
]


@pytest.mark.once
@pytest.mark.unsanitized
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_large_calls_start_a_worker():
    script = f"""
        import os

        x, indices, fused = np.ones((1500, 1500)), np.arange(1500), uf.fuse(lambda a: a * a + 1)
        for call in {["uf.exp(x[0, :8])", *LARGE_CALLS]}:
            if os.fork() == 0:
                before = len(os.listdir("/proc/self/task"))
                eval(call)
                os._exit(len(os.listdir("/proc/self/task")) - before)
            if os.waitstatus_to_exitcode(os.wait()[1]) != 1:
                print(call)
    """
    # The cache would start a thread of its own.
    settings = {"UFUNCS_NUM_THREADS": "2", "UFUNCS_DIRECT": "1", "UFUNCS_CACHE_MB": "0"}
    alone = output_of(script, **settings).splitlines()
    assert alone == ["uf.exp(x[0, :8])"]


@pytest.mark.once
@pytest.mark.unsanitized
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_worker_does_some_of_the_work():
    """The thread that first writes to a page takes its fault."""
    script = """
        import mmap, os, pathlib

        def faults_of_workers():
            tasks = pathlib.Path("/proc/self/task").iterdir()
            stats = [(task / "stat").read_text() for task in tasks if task.name != str(os.getpid())]
            return sum(int(stat.rpartition(") ")[2].split()[7]) for stat in stats)

        x = np.ones(2**20)
        for _ in range(1000):  # on a busy machine, the caller may finish alone
            uf.exp(x, out=np.frombuffer(mmap.mmap(-1, x.nbytes)))
            if faults_of_workers() > 200:
                break
        else:
            print("the caller did it all")
    """
    assert output_of(script, UFUNCS_NUM_THREADS="2") == ""


@pytest.mark.once
def test_each_tier_runs_kernels_of_its_own():
    """The width of a vector decides the order of a sum, and so its last bits."""
    script = """
        rows = np.random.default_rng(0).random((20, 1000), np.float32)
        print(uf._kernels.current_tier(), uf.add.reduce(rows, 1).tobytes().hex())
    """
    sums = dict(output_of(script, UFUNCS_CPU=tier).split() for tier in available_tiers())
    assert tuple(sums) == available_tiers()
    assert len(set(sums.values())) == len(sums)


@pytest.mark.parametrize("layout", [*layouts.WRITABLE, layouts.read_only])
@pytest.mark.parametrize("char", "efdB?")
def test_reductions_of_any_layout(layout, char):
    x = layout(np.ones((40, 6, 5), char))
    for axis in [0, 1, 2, (0, 2), None]:
        assert_direct(partial(uf.add.reduce, x, axis))
        assert_direct(partial(uf.maximum.reduce, x, axis))
    for axis in range(3):
        assert_direct(partial(uf.add.accumulate, x, axis))
        assert_direct(partial(uf.add.reduceat, x, [0, 2], axis))


@pytest.mark.parametrize(
    "x", [ROW.copy(), layouts.strided(ROW), X.copy()], ids=["vector", "strided", "rows"]
)
def test_at_takes_the_whole_call(x):
    """NumPy's `at` reads no settings unless a flag is raised, but it does allocate an iterator."""

    def has_iterator(at, *operands):
        at(x, INDICES, *operands)
        tracemalloc.start()
        at(x, INDICES, *operands)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak > 1000

    for at, operands in [(uf.sin.at, ()), (uf.add.at, (1.0,)), (uf.arctan2.at, (1.0,))]:
        assert has_iterator(at, *operands) != direct_path_is_on()
    with uf.accelerate():
        assert has_iterator(np.sin.at) != direct_path_is_on()


@pytest.mark.parametrize(
    "name", ["negative", "positive", "conjugate", "absolute", "fabs", "copysign"]
)
def test_float16_is_not_widened_to_change_its_sign(name):
    """Widening would make a signalling NaN quiet."""
    x = np.full(300, 0xFC01, "H").view("e")
    operands = (x, -x)[: getattr(np, name).nin]
    want = 0xFC01 if name in ("positive", "conjugate") else 0x7C01
    assert getattr(uf, name)(*operands).view("H").tolist() == [want] * 300
