"""A mapping whose keys are known at once, and whose values cost too much to compute at import."""

from collections.abc import Callable, Iterator, Mapping
from typing import Generic, TypeVar

_Source = TypeVar("_Source")
_Value = TypeVar("_Value")


class Lazy(Mapping[str, _Value], Generic[_Source, _Value]):
    """Each value is ``find(source)``, which does any caching itself."""

    def __init__(self, find: Callable[[_Source], _Value], sources: Mapping[str, _Source]) -> None:
        self._find, self._sources = find, sources

    def __getitem__(self, name: str) -> _Value:
        return self._find(self._sources[name])

    def __contains__(self, name: object) -> bool:
        return name in self._sources

    def __iter__(self) -> Iterator[str]:
        return iter(self._sources)

    def __len__(self) -> int:
        return len(self._sources)
