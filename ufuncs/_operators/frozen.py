"""Frozen dataclasses without `dataclasses`, which would add a fifth to the time of the import."""

from typing import Any, ClassVar, NoReturn, Self, dataclass_transform


@dataclass_transform(eq_default=False, frozen_default=True)
class Frozen:
    """A subclass's annotations are its fields, and its attributes are their defaults."""

    _fields: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, kw_only: bool = False) -> None:  # only type checkers read that
        cls._fields = cls._fields | cls.__annotations__

    def __init__(self, *values: Any, **named: Any) -> None:
        if not named.keys() <= self._fields.keys():
            raise TypeError(f"{type(self).__name__} has no {named.keys() - self._fields.keys()}")
        vars(self).update(zip(self._fields, values, strict=False), **named)

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"a record cannot be changed, so use `replaced` for {name}")

    def replaced(self, **changes: Any) -> Self:
        given = {name: value for name, value in vars(self).items() if name in self._fields}
        return type(self)(**given | changes)
