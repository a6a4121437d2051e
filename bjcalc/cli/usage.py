"""Slips on the command line: none passes in silence, and each error shows a line that works."""

import re
from typing import Any

import typer
from typer.core import TyperCommand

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
_OWN_NEEDS: dict[str, dict[str, list[str]]] = {
    "count": {"--samples": [], "--seed": []},
    "chart": {"--spread": ["--indices"], "--irc": ["--indices"]},
}


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option in given:
            harmless = option.multiple or (
                getattr(option, "is_flag", False) and not option.secondary_opts
            )
            if given.count(option) > 1 and not harmless:  # the parser would keep only the last
                names = "/".join([option.opts[0], *option.secondary_opts])
                raise InputError(f"{names} is given twice; give it once, with any list in quotes")
        unused = {p.opts[0] for p in self.params if p not in given}
        needs = _NEEDS | _OWN_NEEDS.get(self.name or "", {})
        for name in (option.opts[0] for option in given):
            if needs.get(name) and unused.issuperset(needs[name]):
                note(f"{name} has no effect without {' or '.join(needs[name])}")
        return super().parse_args(ctx, args)


def usage_message(error: typer.TyperException) -> str:
    """The parser's complaint, and the first example from that command's help."""
    context = getattr(error, "ctx", None)
    example = context and re.search(r"(?m)^ *(bjcalc .*)", context.command.help or "")
    message = error.format_message()
    if "extra argument" in message:
        message += "; each value follows its option, in quotes if it has spaces"
    if not example:
        return message
    return f"{message}{'.' * (message[-1] not in '.?')} For example: {example[1]}"
