"""The public transforms of whole functions. What they need is imported on first use."""

import sys
from collections.abc import Callable, Iterable
from functools import cache, partial, wraps
from importlib import import_module
from types import MethodType
from typing import Any, ParamSpec, TypeVar

_P = ParamSpec("_P")
_T = TypeVar("_T")

Wrt = int | str | tuple[int | str, ...]


@cache
def programs(module: str = "transforms") -> Any:
    return import_module(f".programs.{module}", __package__)


def has_tracers(values: Iterable[Any]) -> bool:
    tracing = sys.modules.get("ufuncs._tracing")
    return tracing is not None and tracing.Tracer in map(type, values)


class _Transformed:
    """Has the parameters of the function behind it, and pickles if that does."""

    def __init__(self, kind: str, f: Callable[..., Any], *settings: Any) -> None:
        if not callable(f):
            raise TypeError(f"{kind} takes a function, not {type(f).__name__}")
        self._kind, self.__wrapped__, self._settings = kind, f, settings
        self.__name__ = f"{kind}_of_{getattr(f, '__name__', type(f).__name__)}"

    def __repr__(self) -> str:
        return f"<{self._kind} of {self.__wrapped__!r}>"

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        transforms, (wrt, *others) = programs(), self._settings
        call = transforms.Call(self.__wrapped__, wrt, arguments, keywords)
        return getattr(transforms, self._kind)(call, *others)


def grad(f: Callable[_P, Any], wrt: Wrt = 0) -> Callable[_P, Any]:
    """The gradient of a plain NumPy function that has a real scalar result.

    Parameters
    ----------
    f : callable
        It needs no change: see docs/programs.md for what it may do.
    wrt : int, str or tuple of them
        The position or name of the argument in which to differentiate. A tuple gives a tuple. An
        argument is a number, an array, or lists, tuples and dicts of them.

    Returns
    -------
    callable
        It has the parameters of `f`. The gradient has the argument's structure, shapes and float
        dtypes. A step that cannot be followed raises `NotDifferentiable`.

    Examples
    --------
    >>> gradients.grad(lambda x: np.sum(x**2))(np.array([1.0, 2.0]))
    array([2., 4.])
    """
    return _Transformed("grad", f, wrt)


def value_and_grad(
    f: Callable[_P, Any], wrt: Wrt = 0, has_aux: bool = False
) -> Callable[_P, tuple[Any, Any]]:
    """As `grad`, but gives ``(value, gradient)``, as ``scipy.optimize.minimize(jac=True)`` wants.

    With `has_aux`, `f` returns ``(value, aux)``, and the result is ``((value, aux), gradient)``.

    Examples
    --------
    >>> gradients.value_and_grad(lambda x: x**3)(2.0)
    (np.float64(8.0), np.float64(12.0))
    """
    return _Transformed("value_and_grad", f, wrt, has_aux)


def jacobian(f: Callable[_P, Any], wrt: Wrt = 0) -> Callable[_P, Any]:
    """All first derivatives, in an array of the result's shape followed by the argument's.

    It takes one sweep for each element of the result or of the argument, whichever has fewer.

    Examples
    --------
    >>> gradients.jacobian(np.cumsum)(np.ones(2))
    array([[1., 0.],
           [1., 1.]])
    """
    return _Transformed("jacobian", f, wrt)


def hessian(f: Callable[_P, Any], wrt: Wrt = 0) -> Callable[_P, Any]:
    """All second derivatives of a scalar result, in an array of the argument's shape twice.

    Examples
    --------
    >>> gradients.hessian(lambda x: x[0] ** 2 * x[1])(np.array([1.0, 3.0]))
    array([[6., 2.],
           [2., 0.]])
    """
    return _Transformed("hessian", f, wrt)


def _hvp(f: Callable[..., Any], x: Any, v: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return programs().hvp(f, x, v, arguments, keywords)


def hvp(f: Callable[..., Any]) -> Callable[..., Any]:
    """A function of ``(x, v, *args)``, as SciPy's `hessp`: the Hessian of `f` in `x`, times `v`.

    Examples
    --------
    >>> gradients.hvp(lambda x: np.sum(x**3))(np.array([1.0, 2.0]), np.ones(2))
    array([ 6., 12.])
    """
    return partial(_hvp, f)


def stop_gradient(x: _T) -> _T:
    """`x` as a constant: a plain copy of each traced value in it.

    Examples
    --------
    >>> gradients.grad(lambda x: x * gradients.stop_gradient(x))(3.0)
    np.float64(3.0)
    """
    constant: _T = programs("custom").constant(x)
    return constant


def custom_vjp(f: Callable[_P, _T], backward: Callable[..., Any]) -> Callable[_P, _T]:
    """`f`, which may be compiled code, with the derivative rule ``backward(g, *args)``.

    `f` gets plain values. `backward` gets the gradient in the result and the arguments, and returns
    a tuple with a gradient or None for each positional argument. Higher derivatives and forward
    mode follow `backward` as they do any function.

    Examples
    --------
    >>> cube = gradients.custom_vjp(lambda x: x**3, lambda g, x: (3 * g * x**2,))
    >>> gradients.grad(cube)(2.0)
    np.float64(12.0)
    """

    @wraps(f)
    def with_rule(*arguments: _P.args, **keywords: _P.kwargs) -> _T:
        result: _T = programs("custom").call_custom(f, backward, arguments, keywords)
        return result

    return with_rule
