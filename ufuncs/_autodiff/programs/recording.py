"""One recorded call of a function, from which its derivatives are taken."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from ..._kernels import enter_cache, leave_cache
from ..._tracing import Scope, recast
from ..errors import NotDifferentiable
from . import protocols
from .equalities import check_equalities
from .following import follow
from .labels import labels_of
from .operations import Tracer, as_array, value_of
from .trees import leaves_of, map_leaves

protocols.connect()

_USUAL = (np.dtype(np.float64), np.dtype(np.float32))


def _as_float(x: Any) -> Any:
    """An argument's leaf, in which to differentiate."""
    if type(x) is Tracer or type(x) is float or type(x) is complex:
        return x
    if type(x) is int:
        return float(x)
    if isinstance(x, np.ndarray) and type(x) not in (np.ndarray, np.memmap):
        raise TypeError(f"cannot differentiate in a {type(x).__name__}: pass a plain array")
    array = np.asarray(x)
    if array.dtype.kind not in "iufc" or (array.dtype.char in "gG" and array.real.itemsize > 8):
        raise TypeError(
            f"cannot differentiate in {type(x).__name__} of dtype {array.dtype}: pass floats of up "
            "to 64 bits, or lists, tuples or dicts of them"
        )
    array = array.astype(float if array.dtype.kind in "iu" else array.dtype.char, copy=False)
    return array[()] if isinstance(x, np.generic) else array


def _as_result(x: Any) -> Any:
    array = as_array(x)
    if array.dtype.kind not in "biufc":
        raise TypeError(
            f"the function must return numbers or arrays of them, not {type(x).__name__}"
        )
    return array


class Recording:
    """A context. With `forward`, it can give derivatives in forward mode too."""

    def __init__(self, forward: bool = False) -> None:
        self._scope = Scope(not forward)
        self.inputs: list[Any] = []
        """The outlines of the variables."""
        self.outputs: list[Any] = []

    def __enter__(self) -> Self:
        self._scope.__enter__()
        self._first_equality = len(self._scope.tape.equalities)
        self._is_cached = enter_cache()  # for the results of NumPy's own functions too
        return self

    def __exit__(self, *exception: object) -> None:
        self.outputs = []
        if self._is_cached:
            leave_cache()
        self._scope.__exit__()

    @property
    def can_go_forward(self) -> bool:
        return not self._scope.tape.has_custom_rules

    def variable(self, x: Any) -> Any:
        if type(x) is np.ndarray and x.dtype in _USUAL:
            self.inputs.append((x.shape, x.dtype, True))
            return self._scope.variable(x)
        tracer = self._scope.variable(_as_float(x))
        tracer.labels = labels_of(x)
        value = value_of(tracer)
        self.inputs.append((np.shape(value), np.result_type(value), type(value) is np.ndarray))
        return tracer

    def call(self, f: Callable[..., Any], arguments: Sequence[Any], keywords: Any) -> Any:
        try:
            return follow(f, tuple(arguments), keywords)
        except NotDifferentiable:
            raise
        except Exception:
            self._raise_refusal()  # which the function has turned into another error
            raise

    def _raise_refusal(self) -> None:
        if self._scope.tape.refusal is not None:
            raise self._scope.tape.refusal

    def finish(self, result: Any) -> None:
        self._raise_refusal()
        self.outputs = [_as_result(x) for x in leaves_of(result)]
        self._scope.finish(self.outputs)
        check_equalities(self._scope, self._scope.tape.equalities[self._first_equality :])

    def released(self, tree: Any) -> Any:
        """As the caller may have it: plain, unless the caller is being differentiated too."""
        return tree if self._scope.is_nested else map_leaves(stop_gradient, tree)

    def pull_back(self, seeds: Sequence[Any], selected: bool = False) -> list[Any]:
        """Per variable, its gradient. If `selected`, the zeros in the seeds are a selection."""
        nested = self._scope.is_nested
        found = self._scope.pull_back(
            self.outputs, list(seeds), traced=nested, lifted=nested, selected=selected
        )
        self._raise_refusal()
        return list(map(_finished, found, self.inputs))

    def push_forward(self, tangents: Any, selected: bool = False) -> list[list[Any]]:
        """Per list of tangents for the variables, the derivative of each output.

        The sweep is linear in its seeds, so the sweep of a recorded sweep is its transpose.
        """
        nested = self._scope.is_nested
        outlines = [(x.shape, _inexact(x.dtype), isinstance(x, np.ndarray)) for x in self.outputs]
        with Scope() as inner:
            seeds = [inner.variable(np.zeros(shape, dtype)) for shape, dtype, _ in outlines]
            linear = self._scope.pull_back(self.outputs, seeds, traced=True, lifted=nested)
            inner.finish(linear)
            found = [
                inner.pull_back(linear, list(x), traced=nested, lifted=nested, selected=selected)
                for x in tangents
            ]
        self._raise_refusal()
        return [list(map(_finished, derivatives, outlines)) for derivatives in found]


def _inexact(dtype: np.dtype[Any]) -> np.dtype[Any]:
    return dtype if dtype.kind in "fc" else np.dtype(float)


def _finished(g: Any, outline: tuple[Any, ...]) -> Any:
    shape, dtype, is_array = outline
    if g is None:
        g = np.zeros(shape, dtype)
    if not shape and isinstance(g, np.ndarray) != is_array:
        value = np.array(value_of(g), dtype)
        value = value if is_array else value[()]
        return recast(g, value) if type(g) is Tracer else value
    return g


def stop_gradient(x: Any) -> Any:
    if type(x) is not Tracer:
        return x
    value = value_of(x)
    return value.copy("K") if type(value) is np.ndarray else value
