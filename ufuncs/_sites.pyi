from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import Any, final

from typing_extensions import disjoint_base

class Declined(Exception): ...

class Kind(IntEnum):
    CONSTANT = 0
    ATTRIBUTE = 1
    ITEM = 2
    TUPLE = 3
    SLICE = 4
    FACTOR = 5
    OPERATOR = 6
    CALL = 7

def connect(attempt: Callable[..., Any]) -> None: ...
def next_value() -> Any: ...

@final
class Step:
    def __new__(cls, kind: Kind, detail: Any, operands: tuple[int, ...]) -> Step: ...
    @property
    def kind(self) -> Kind: ...
    @property
    def detail(self) -> Any: ...
    @property
    def operands(self) -> tuple[int, ...]: ...

@final
class Plan:
    program: Any
    credit: float
    least_size: float
    may_raise: bool
    is_watched: Callable[[], bool] | None

@disjoint_base
class Site:
    reason: str | None
    is_single_step: bool
    def __init__(
        self,
        steps: tuple[Step, ...],
        held: int,
        value: int,
        reduction: tuple[int, ...] | None,
        target: tuple[tuple[Step, ...], int, int] | None,
        is_eager: bool,
    ) -> None: ...
    def run(self, *inputs: Any) -> tuple[Any] | None: ...
    @property
    def steps(self) -> tuple[Step, ...]: ...
    @property
    def reduction(self) -> tuple[int, ...] | None: ...
    @property
    def fused(self) -> int: ...
    @property
    def missed(self) -> int: ...
    @property
    def is_off(self) -> bool: ...
    @property
    def has_seen_arrays(self) -> bool: ...

@disjoint_base
class Loop:
    def __init__(self, sites: tuple[Site, ...]) -> None: ...
    def goes_on(self) -> bool: ...
    def head(self, iterable: Iterable[Any]) -> Iterator[Any]: ...
