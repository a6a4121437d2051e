"""Slips on the command line: none passes in silence, and each error shows a line that works."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

import typer
from typer.core import TyperCommand, TyperOption

from bjcalc.cli.streams import note
from bjcalc.errors import InputError

_NEEDS = {
    "--samples": ["--penetration"],
    "--seed": ["--penetration"],
    "--paper": ["--output"],
    "--system": ["--true-count", "--indices"],
    "--code": ["--strategy"],
    "--ramp-from": ["--ramp"],
}
"""Options that do nothing without one of some others, in the commands that have them all."""
_NEEDS_BY_COMMAND: dict[str, dict[str, list[str]]] = {
    "count": {"--samples": [], "--seed": []},
    "chart": {"--spread": ["--indices"], "--irc": ["--indices"]},
}
_LISTS = ("CARDS", "COUNTS", "GAME")
"""The metavars of options whose one value is a list."""


class Command(TyperCommand):
    """Refuses an option that is repeated, and notes one that has no effect."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        used = list(self._options_in(args))
        for option in used:
            harmless = option.multiple or (option.is_flag and not option.secondary_opts)
            if used.count(option) > 1 and not harmless:  # the parser would keep only the last
                names = "/".join([option.opts[0], *option.secondary_opts])
                how = ", with its list in quotes" if option.metavar in _LISTS else ""
                raise InputError(f"{names} is given twice; give it once{how}")
        unused = {p.opts[0] for p in self.params if p not in used}
        needs = _NEEDS | _NEEDS_BY_COMMAND.get(self.name or "", {})
        for name in (option.opts[0] for option in used):
            if needs.get(name) and unused.issuperset(needs[name]):
                note(f"{name} has no effect without {' or '.join(needs[name])}")
        return super().parse_args(ctx, args)

    def _options_in(self, args: list[str]) -> Iterator[TyperOption]:
        options = [p for p in self.params if isinstance(p, TyperOption)]
        by_flag = {flag: p for p in options for flag in (*p.opts, *p.secondary_opts)}
        words = iter(args)
        for word in takewhile(lambda word: word != "--", words):
            flag = word.partition("=")[0] if word.startswith("--") else word[:2]
            if option := by_flag.get(flag):
                yield option
                if flag == word and not option.is_flag:
                    next(words, None)  # its value, which may look like an option


def usage_message(error: typer.TyperException) -> str:
    """The parser's complaint, and the closest example from that command's help."""
    context = getattr(error, "ctx", None)
    examples = re.findall(r"(?m)^ *(bjcalc .*)", context.command.help or "") if context else []
    message = error.format_message()
    wanted = re.findall(r"--[\w-]+", message)
    if "extra argument" in message:
        message += "; each value follows its option, in quotes if it has spaces"
        wanted = ['"']
    if not examples:
        return message
    example = max(examples, key=lambda line: any(part in line for part in wanted))
    return f"{message}{'' if message[-1] in '.?' else '.'} For example: {example}"
