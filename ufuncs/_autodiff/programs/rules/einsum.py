"""`einsum`, as views for its diagonals and then contractions, whose gradients are contractions."""

import math
import operator
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from string import ascii_letters, ascii_lowercase, ascii_uppercase
from typing import Any, NamedTuple

import numpy as np

from ...._tracing import view_of
from ..operations import Operation, Tracer, as_array, value_of
from .matrices import conj

Shape = tuple[int, ...]

_MOST_PLANS = 512
# From this many multiplications, it pays to go pair by pair and through BLAS.
_MUCH_WORK = 8192
# BLAS is called for each matrix of a stack, which pays from this many multiplications in one.
_WORTH_A_CALL = 32


def _among(indices: str, others: str) -> str:
    return "".join([index for index in dict.fromkeys(indices) if index in others])


def _sizes(terms: Sequence[str], shapes: Sequence[Shape]) -> dict[str, int]:
    sizes: dict[str, int] = {}
    for term, shape in zip(terms, shapes, strict=True):
        for index, size in zip(term, shape, strict=True):
            sizes[index] = size if sizes.get(index, 1) == 1 else sizes[index]
    return sizes


@lru_cache(_MOST_PLANS)
def _routine(terms: tuple[str, ...], result: str, shapes: tuple[Shape, ...]) -> Callable[..., Any]:
    """How to contract plain arrays of these shapes."""
    subscripts, sizes = f"{','.join(terms)}->{result}", _sizes(terms, shapes)

    def directly(*operands: Any) -> Any:
        return np.einsum(subscripts, *operands)

    if len(terms) != 2 or math.prod(sizes.values()) < _MUCH_WORK:
        return directly
    left, right = terms
    stack = _among(result, _among(left, right))
    rows, columns = ("".join(k for k in _among(x, result) if k not in stack) for x in terms)
    summed = "".join(k for k in _among(left, right) if k not in result)
    m, n, k = (math.prod([sizes[index] for index in x]) for x in (rows, columns, summed))
    if k == 1 or m * n == 1 or m * n * k < _WORTH_A_CALL:
        return directly
    batch = [sizes[index] for index in stack]
    produced = stack + rows + columns

    def through_blas(a: Any, b: Any) -> Any:
        dtype = np.result_type(a, b)
        a = np.einsum(f"{left}->{stack}{rows}{summed}", a.astype(dtype, copy=False))
        b = np.einsum(f"{right}->{stack}{summed}{columns}", b.astype(dtype, copy=False))
        product = a.reshape(*batch, m, k) @ b.reshape(*batch, k, n)
        product = product.reshape([sizes[index] for index in produced])
        return product.transpose([produced.index(index) for index in result])

    return through_blas


def _contract(*operands: Any, terms: tuple[str, ...], result: str) -> Any:
    return _routine(terms, result, tuple([x.shape for x in operands]))(*operands)


def _gradient(g: Any, k: int, operands: Sequence[Any], terms: tuple[str, ...], result: str) -> Any:
    others = [conj(x) for j, x in enumerate(operands) if j != k]
    given = (result, *terms[:k], *terms[k + 1 :])
    own, shape = terms[k], operands[k].shape
    present = _among(own, "".join(given))
    gradient = _contraction(g, *others, terms=given, result=present)
    if present == own:
        return gradient
    # Along an index that nothing else has, the operand was only summed.
    kept = [size if index in present else 1 for index, size in zip(own, shape, strict=True)]
    return np.broadcast_to(np.reshape(gradient, kept), shape)


def _gradients(g: Any, wanted: Any, _y: Any, *operands: Any, **options: Any) -> Any:
    return [_gradient(g, k, operands, **options) if w else None for k, w in enumerate(wanted)]


_of_many = Operation(_contract, together=_gradients, spreads_nan=True)
_of_pair = Operation(
    _contract,
    lambda g, _y, _a, b, **options: _gradient(g, 0, (_a, b), **options),
    lambda g, _y, a, _b, **options: _gradient(g, 1, (a, _b), **options),
    spreads_nan=True,
)


def _contraction(*operands: Any, terms: tuple[str, ...], result: str) -> Any:
    """No term has an index twice, and an index has one size wherever it stands."""
    return (_of_pair if len(terms) == 2 else _of_many)(*operands, terms=terms, result=result)


class _Plan(NamedTuple):
    views: tuple[tuple[str, Shape] | None, ...]
    """Per operand, the subscripts that take its diagonals, and its shape without broadcast axes."""
    steps: tuple[tuple[Sequence[int], tuple[str, ...], str], ...]
    """The positions of the operands that each contraction uses up, their terms and its result's."""


def _spelt_out(subscripts: str, shapes: Sequence[Shape]) -> tuple[list[str], str]:
    """With letters for the ellipses, and with the result's indices."""
    given, arrow, result = subscripts.replace(" ", "").partition("->")
    terms = given.split(",")
    counts = [
        len(shape) - len(x.replace("...", "")) for x, shape in zip(terms, shapes, strict=True)
    ]
    spare = "".join(letter for letter in ascii_letters if letter not in subscripts)[: max(counts)]
    if not arrow:
        once = [k for k, count in Counter(given).items() if count == 1 and k.isalpha()]
        result = "..." + "".join(sorted(once))
    terms = [x.replace("...", spare[len(spare) - n :]) for x, n in zip(terms, counts, strict=True)]
    return terms, result.replace("...", spare)


@lru_cache(_MOST_PLANS)
def _plan(subscripts: str, shapes: tuple[Shape, ...]) -> _Plan:
    # NumPy finds the faults in the subscripts.
    np.einsum(subscripts, *[np.zeros((1,) * len(shape)) for shape in shapes])
    terms, result = _spelt_out(subscripts, shapes)
    sizes = _sizes(terms, shapes)
    views: list[tuple[str, Shape] | None] = []
    for k, (term, shape) in enumerate(zip(terms, shapes, strict=True)):
        if any(size not in (1, sizes[index]) for index, size in zip(term, shape, strict=True)):
            raise ValueError(f"operands could not be broadcast together with shapes {shapes}")
        own = dict(zip(term, shape, strict=True))
        if tuple(own[index] for index in term) != shape:
            raise ValueError(f"dimensions in operand {k} for collapsing an index don't match")
        terms[k] = "".join(index for index, size in own.items() if size == sizes[index])
        kept = tuple(sizes[index] for index in terms[k])
        views.append(None if terms[k] == term else (f"{term}->{''.join(own)}", kept))

    path: list[Any] = [range(len(terms))]
    if len(terms) > 2 and math.prod(sizes.values()) >= _MUCH_WORK:
        outlines = [np.broadcast_to(0.0, [sizes[index] for index in term]) for term in terms]
        path = np.einsum_path(f"{','.join(terms)}->{result}", *outlines, optimize="greedy")[0][1:]
    steps = []
    for positions in path:
        used = tuple(terms[k] for k in positions)
        terms = [term for k, term in enumerate(terms) if k not in positions]
        terms.append(_among("".join(used), "".join(terms) + result) if terms else result)
        steps.append((positions, used, terms[-1]))
    return _Plan(tuple(views), tuple(steps))


def _letters(labels: Sequence[Any]) -> str:
    alphabet = ascii_uppercase + ascii_lowercase  # in the order of the numbers that they stand for
    if not all(k is ... or 0 <= operator.index(k) < len(alphabet) for k in labels):
        raise ValueError(f"subscript is not within the valid range [0, {len(alphabet)})")
    return "".join(["..." if k is ... else alphabet[k] for k in labels])


def _from_lists(arguments: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """For the spelling in which each operand is followed by a list of numbers."""
    subscripts = ",".join(map(_letters, arguments[1::2]))
    if len(arguments) % 2:
        return f"{subscripts}->{_letters(arguments[-1])}", arguments[:-1:2]
    return subscripts, arguments[::2]


def _view(subscripts: str, x: Any) -> Any:
    view = np.einsum(subscripts, value_of(x))
    return view_of(x, view) if type(x) is Tracer else view


def _einsum(
    *arguments: Any,
    dtype: Any = None,
    order: Any = "K",
    casting: Any = "safe",
    optimize: Any = False,
) -> Any:
    is_text = isinstance(arguments[0], str)
    subscripts, given = (arguments[0], arguments[1:]) if is_text else _from_lists(arguments)
    operands = list(map(as_array, given))
    plan = _plan(subscripts, tuple([x.shape for x in operands]))
    if len(operands) == 1:
        ((_, (term,), result),) = plan.steps
        if result and len(term) == len(result):  # nothing is summed, so NumPy gives a view
            return _view(subscripts, operands[0])
    if dtype is not None:
        operands = [x.astype(dtype, casting=casting, copy=False) for x in operands]
    elif len(plan.steps) > 1:
        common = np.result_type(*operands)
        operands = [x.astype(common, copy=False) for x in operands]
    for k, view in enumerate(plan.views):
        if view:
            operands[k] = _view(view[0], operands[k]).reshape(view[1])
    for positions, terms, result in plan.steps:
        product = _contraction(*[operands[k] for k in positions], terms=terms, result=result)
        operands = [x for k, x in enumerate(operands) if k not in positions] + [product]
    return np.copy(product, order) if order != "K" and product.ndim else product


RULES: dict[object, Callable[..., Any]] = {np.einsum: _einsum}
