"""A public call that fails on an argument of the wrong type says which argument that was."""

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, ParamSpec, TypeVar, get_type_hints

from bjcalc.errors import InputError, MachineError

P = ParamSpec("P")
R = TypeVar("R")


class WrongTypeError(InputError, TypeError):
    """Both, as a caller may catch either."""


def public(function: Callable[P, R]) -> Callable[P, R]:
    """Annotations are checked only after a failure, so whatever works is taken, and at no cost."""

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return function(*args, **kwargs)
        except (InputError, MachineError):
            raise
        except Exception as error:
            if misfits := "; ".join(_misfits(function, args, kwargs)):
                raise WrongTypeError(f"{function.__qualname__}: {misfits}") from error
            raise

    return call


def _misfits(function: Any, args: Any, kwargs: Any) -> Iterator[str]:
    from reprlib import repr as short

    import typeguard

    signature = inspect.signature(function)
    try:
        given, hints = signature.bind(*args, **kwargs).arguments, get_type_hints(function)
    except TypeError:  # Python's own message says what is missing
        return
    every = typeguard.CollectionCheckStrategy.ALL_ITEMS
    for name, value in given.items():
        kind = signature.parameters[name].kind
        for item in value if kind is inspect.Parameter.VAR_POSITIONAL else [value]:
            try:
                typeguard.check_type(item, hints.get(name, Any), collection_check_strategy=every)
            except typeguard.TypeCheckError:
                wanted = inspect.formatannotation(hints[name])
                yield f"{name} cannot be {short(item)}; it takes {wanted}"
