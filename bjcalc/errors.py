"""The errors that bjcalc raises. Each message is one line that quotes the input at fault."""

from collections.abc import Iterable, Mapping


class InputError(ValueError):
    """Input that bjcalc cannot use. It is a `ValueError`."""


class ImpossibleError(InputError):
    """Well-formed input that the shoe or the rules cannot produce."""


class ConflictError(ImpossibleError):
    """Rules that have no plain meaning together."""


class AmbiguousError(InputError):
    """Input with more than one interpretation."""


class MachineError(RuntimeError):
    """The input is sound, but a disk, a worker or a cluster failed. The same call may yet work."""


def quote(text: object) -> str:
    """Quote input for a message, on one line and at a readable length."""
    shown = str(text)
    return repr(shown if len(shown) <= 60 else shown[:57] + "...")


def unknown(kind: str, given: object, known: Iterable[str], accepted: str = "") -> InputError:
    """The error for a misspelt name, with the nearest known one."""
    from difflib import get_close_matches

    names = {name.lower(): name for name in known}
    nearest = get_close_matches(str(given).lower()[:60], names, n=1, cutoff=0.6)
    hint = f" (did you mean {names[nearest[0]]}?)" if nearest else ""
    accepted = accepted or "use one of " + ", ".join(names.values())
    return InputError(f"unknown {kind} {quote(given)}{hint}; {accepted}")


def require_format(stored: Mapping[str, object], latest: int) -> int:
    """The format that something was stored in. What a later release stored is refused."""
    given = str(stored.get("format", latest))
    if given not in map(str, range(1, latest + 1)):
        raise InputError(f"format {quote(given)} is not known; this bjcalc reads up to {latest}")
    return int(given)
