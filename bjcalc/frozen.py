"""A read-only mapping for results."""

from typing import Any, NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class FrozenDict(dict[K, V]):
    """A dict that cannot change. Unlike a mapping proxy, it pickles and converts to JSON."""

    def _refuse(self, *_args: object, **_kwargs: object) -> NoReturn:
        raise TypeError("results are read-only; copy one with dict() to change it")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (dict(self),)
