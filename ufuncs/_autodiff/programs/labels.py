"""pandas constants. What is computed from one would be a pandas object too, which aligns by label,
skips NaN and has defaults of its own. A tracer stands for it as far as those make no difference.
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from .operations import Tracer, as_array, refuse, value_of, values_in

_WAY_OUT = "convert the pandas objects with .to_numpy()"
_REDUCTIONS = frozenset({"sum", "mean", "prod", "min", "max", "std", "var", "median", "cumsum"})
# NumPy's functions of these names call the method of a pandas object.
_DELEGATING = _REDUCTIONS | {"amin", "amax", "argmin", "argmax", "cumprod", "argsort"}
_DELEGATING -= {"median"}

Labels = Sequence[Any]


def labels_of(x: Any) -> Labels | None:
    if type(x) is Tracer:
        labels: Labels | None = x.labels
        return labels
    pandas = sys.modules.get("pandas")
    return x.axes if pandas and isinstance(x, pandas.Series | pandas.DataFrame) else None


def look_alike(x: Tracer) -> Any:
    """An object of the class that it stands for. No pending value is computed for that."""
    if not isinstance(x, np.ndarray):
        return value_of(x)
    return labelled(np.broadcast_to(x.dtype.type(), x.shape), x.labels)


def common_labels(operands: Sequence[Any]) -> Labels | None:
    """Those of an elementwise result. A Series goes along a frame's columns."""
    found = sorted([x for x in map(labels_of, operands) if x is not None], key=len)
    for own in found:
        if not all(a.equals(b) for a, b in zip(own[::-1], found[-1][::-1], strict=False)):
            raise refuse("pandas would align operands whose labels differ", _WAY_OUT)
    return found[-1] if found else None


def labelled(result: Any, labels: Labels | None) -> Any:
    """A result that has no gradient is the pandas object itself."""
    if labels is None:
        return result
    if type(result) is Tracer:
        result.labels = labels
        return result
    pandas = sys.modules["pandas"]
    return (pandas.Series if len(labels) == 1 else pandas.DataFrame)(result, *labels)


def product_labels(a: Any, b: Any) -> Labels | None:
    """Those of `a @ b`."""
    left, right = labels_of(a), labels_of(b)
    if left is not None and right is not None and not left[-1].equals(right[0]):
        raise refuse("pandas would align the factors of a product", _WAY_OUT)
    if left is not None and len(left) == 2:
        if np.ndim(b) == 1:
            return left[:1]
        return left[0], right[1] if right is not None else _range(np.shape(b)[1])
    if right is not None and len(right) == 2:
        return right[1:] if np.ndim(a) == 1 else (_range(len(a)), right[1])
    return None


def _range(length: int) -> Any:
    return sys.modules["pandas"].RangeIndex(length)


def _check_complete(x: Tracer, name: str) -> None:
    if np.isnan(value_of(x)).any():
        raise refuse(f"pandas' {name} would skip the NaN among these values", _WAY_OUT)


def _reduced(name: str, x: Tracer, axis: Any = 0, **options: Any) -> Any:
    _check_complete(x, name)
    if options.keys() - {"ddof"} or axis not in (0, 1, None) or (axis is None and x.ndim > 1):
        raise refuse(f"this call of pandas' {name} has no rule", _WAY_OUT)
    if name in ("std", "var"):
        options.setdefault("ddof", 1)
    result = getattr(np, name)(as_array(x), axis=axis, **options)
    if name == "cumsum":
        return labelled(result, x.labels)
    return labelled(result, [x.labels[1 - axis]] if x.ndim == 2 else None)


def attribute(x: Tracer, name: str, of_array: Callable[[Any, str], Any]) -> Any:
    if name == "values":
        return as_array(x)
    if name == "to_numpy":
        return lambda dtype=float: as_array(x).astype(dtype, copy=False)
    if name in _REDUCTIONS:
        return partial(_reduced, name, x)
    if name == "T":
        return labelled(as_array(x).T, x.labels[::-1])
    if name == "dot":
        return x.__matmul__
    if name in ("abs", "pow"):
        return getattr(x, f"__{name}__")
    if name == "copy":
        return x.__copy__
    if name in ("item", "tolist"):
        return of_array(as_array(x), name)
    if name.startswith("_") or not hasattr(labelled(value_of(x), x.labels), name):
        raise AttributeError(name)
    raise refuse(f"pandas' {name} has no rule", _WAY_OUT)


def check_function(function: Any, arguments: Sequence[Any]) -> None:
    """NumPy's functions see only the values, but for those that call a method."""
    name, x = getattr(function, "__name__", ""), arguments[0]
    if name in _DELEGATING and type(x) is Tracer and x.labels is not None:
        _check_complete(x, name)
        if x.ndim > 1:
            raise refuse(f"np.{name} of a DataFrame has no rule", _WAY_OUT)


def relabelled(result: Any, function: Any, arguments: Sequence[Any], keywords: Any) -> Any:
    """Some of NumPy's functions give a pandas object for one, which only the call itself tells."""
    is_numpys = (getattr(function, "__module__", None) or "numpy").startswith("numpy")
    parts = result if type(result) is list else [result]
    if not is_numpys or not any(isinstance(x, np.ndarray) for x in parts):
        return result
    if keywords.get("out") is not None or any(map(callable, (*arguments, *keywords.values()))):
        return result  # it must not act twice
    options = {name: values_in(x, _as_pandas) for name, x in keywords.items()}
    with np.errstate(all="ignore"):
        model = function(*values_in(tuple(arguments), _as_pandas), **options)
    if type(result) is list:
        return list(map(_labelled_as, result, model))
    return _labelled_as(result, model)


def _as_pandas(x: Tracer) -> Any:
    return labelled(value_of(x), x.labels)


def _labelled_as(result: Any, model: Any) -> Any:
    labels, result = labels_of(model), as_array(result)
    if labels is not None and not np.array_equal(np.isnan(value_of(result)), model.isna()):
        raise refuse("pandas would give another result than NumPy", _WAY_OUT)
    return labelled(result, labels)


def selected(x: Tracer, index: Any) -> Any:
    """`x[index]`, for a Series and a mask, or a position that is its own label."""
    if x.ndim == 1 and np.ndim(index) == 1 and np.asarray(index).dtype == bool:
        common_labels((x, index))
        mask = np.asarray(index)
        return labelled(as_array(x)[mask], [x.labels[0][mask]])
    if x.ndim == 1 and type(index) is int and index >= 0 and x.labels[0].equals(_range(len(x))):
        return as_array(x)[index]
    raise refuse_indexing()


def refuse_indexing() -> Exception:
    return refuse("pandas would index by label", _WAY_OUT)
