"""A request's answer. The API's are the commands' own, run as the command line runs them."""

import io
import json
import shlex
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple

import bjcalc
from bjcalc.cli.app import command_line, run
from bjcalc.cli.web.form import game_form
from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.rules.game import Game
from bjcalc.readers.charts.labels import truth
from bjcalc.render.chart.chart_formats import chart_file
from bjcalc.render.chart.chart_page import chart_fragment
from bjcalc.render.chart.printed_chart import PAPERS, sheet

Query = Sequence[tuple[str, str]]

COMMANDS = ("ev", "dealer", "edge", "chart")
_FOR_FILES = ("--output", "--paper", "--code", "--help", "-h", "-o")
_SLOW = {
    "--verify": COMMANDS,
    "--exact": ("edge",),
    "--penetration": COMMANDS,
    "--splits=full": COMMANDS,
}


class Answer(NamedTuple):
    body: str | bytes
    media: str = "application/json"
    command: str = ""
    """The command line that gives it."""
    status: int = 200

    @staticmethod
    def refusal(cause: object, status: int = 400) -> "Answer":
        return Answer(json.dumps({"error": str(cause)}), status=status)


def answer(name: str, query: Query) -> Answer:
    """`name` is a command, or a part of the page."""
    try:
        if name in COMMANDS:
            return _of_command(name, query)
        given = dict(query)
        game = Game.parse(rules := given.get("rules", ""))
        if name == "game":
            return Answer(json.dumps(game_form(game, rules)))
        return _printed_chart(game, rules, given.get("paper", "a4") if name == "chart.pdf" else "")
    except InputError as error:
        return Answer.refusal(error)


def _of_command(name: str, query: Query) -> Answer:
    arguments = [name, *_arguments(name, query)]
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as notes:
        status = run([*arguments, "--json"])
    if status > 1:
        raise InputError(notes.getvalue().strip().removeprefix("bjcalc: "))
    return Answer(out.getvalue(), command=shlex.join(["bjcalc", *arguments]))


def _arguments(name: str, query: Query) -> Iterator[str]:
    """`up=9` is `--up 9`, `h17=true` is `--h17`, and `das=false` is `--no-das`."""
    parameters = command_line(name).commands[name].params
    options = {flag: p for p in parameters for flag in (*p.opts, *p.secondary_opts)}
    for key, value in query:
        flag = f"{'--' if len(key) > 1 else '-'}{key.replace('_', '-')}"
        if flag in _FOR_FILES:
            raise InputError(f"{key} is for files, and a request names none")
        if flag not in options:
            known = (own[2:] for own in options if own[1] == "-" and own not in _FOR_FILES)
            raise unknown("option", key, known, f"see bjcalc {name} --help")
        words = [flag, value]
        if options[flag].is_flag:
            if (wanted := truth(value or "true")) is None:
                raise InputError(f"{key} is true or false, not {quote(value)}")
            pair = [*options[flag].opts, *options[flag].secondary_opts]
            words = [own for own in pair if (own == flag) == wanted and own != "--json"]
        for said in (*words[:1], "=".join(words).lower().strip()):
            if name in _SLOW.get(said, ()):
                raise InputError(f"{said} can take long, so it is for the command line alone")
        yield from words


def _printed_chart(game: Game, rules: str, paper: str) -> Answer:
    if paper and paper not in PAPERS:
        raise unknown("paper", paper, PAPERS)
    valued = bjcalc.value_chart(game.rules)
    printed = sheet(valued, game.name)
    if paper:
        return Answer(chart_file(valued, printed, "pdf", paper), "application/pdf")
    command = shlex.join(["bjcalc", "chart", *(["--rules", rules] if rules else [])])
    return Answer(chart_fragment(valued, printed), "text/html", command)
