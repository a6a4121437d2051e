"""A request's answer. The API takes a command's options, and sends the JSON of its report."""

import json
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import bjcalc
from bjcalc.analysis.at_table.judging import practice_chart, practice_indices
from bjcalc.cli.app import REFUSALS, command_line, refusal_message
from bjcalc.cli.streams import drop_notes
from bjcalc.cli.web.form import game_form
from bjcalc.cli.web.table_answers import follow, practise, system_in
from bjcalc.errors import InputError, quote, unknown
from bjcalc.game.rules.game import Game
from bjcalc.game.shoe import Shoe
from bjcalc.readers.charts.labels import truth
from bjcalc.render.chart.chart_page import chart_fragment
from bjcalc.render.chart.printed_chart import parse_paper, printed_chart
from bjcalc.written import one_line

Query = Sequence[tuple[str, str]]

COMMANDS = ("ev", "dealer", "edge", "chart")
_AT_TABLE = {"follow": follow, "practise": practise}
_FOR_FILES = ("--output", "--paper", "--code", "--help", "-h", "-o")
_SLOW = {
    "--verify": COMMANDS,
    "--exact": ("edge",),
    "--penetration": COMMANDS,
    "--splits=full": COMMANDS,
}
"""Options that can take long, and the commands in which they do."""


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
        fields = dict(query)
        shorthand = fields.get("rules", "")
        game = Game.parse(shorthand)
        if name == "game":
            return Answer(json.dumps(game_form(game, shorthand)))
        if name in _AT_TABLE:
            return Answer(json.dumps(_AT_TABLE[name](game.rules, fields)))
        if name == "chart.pdf":
            return _chart_pdf(game, fields.get("paper") or "a4")
        if name == "practice.html":
            return _practice_chart(game, fields)
        return _chart_html(game, shorthand)
    except REFUSALS as error:
        return Answer.refusal(one_line(refusal_message(error)))
    finally:
        drop_notes()


def _of_command(name: str, query: Query) -> Answer:
    command, arguments = command_line(name).commands[name], list(_arguments(name, query))
    options = command.make_context(name, list(arguments)).params
    report = command.callback(**options).report
    return Answer(report.file_content("json"), command=shlex.join(["bjcalc", name, *arguments]))


def _arguments(name: str, query: Query) -> Iterator[str]:
    """`up=9` is `--up 9`, `h17=true` is `--h17`, and `das=false` is `--no-das`."""
    parameters = command_line(name).commands[name].params
    options = {flag: p for p in parameters for flag in (*p.opts, *p.secondary_opts)}
    for key, value in query:
        flag = f"{'--' if len(key) > 1 else '-'}{key.replace('_', '-')}"
        if flag in _FOR_FILES:
            raise InputError(f"{key} is for files, and a request names none")
        if flag not in options:
            known = (f[2:] for f in options if f.startswith("--") and f not in _FOR_FILES)
            raise unknown("option", key, known, f"see bjcalc {name} --help")
        words = (
            _flag_words(options[flag], flag, key, value) if options[flag].is_flag else [flag, value]
        )
        for spelling in (*words[:1], "=".join(words).lower().strip()):
            if name in _SLOW.get(spelling, ()):
                raise InputError(f"{spelling} can take long, so it is for the command line alone")
        yield from words


def _flag_words(option: Any, flag: str, key: str, value: str) -> list[str]:
    """The flag if `value` is true, and else its opposite, if it has one."""
    is_set = truth(value or "true")
    if is_set is None:
        raise InputError(f"{key} is true or false, not {quote(value)}")
    if is_set:
        return [] if flag == "--json" else [flag]
    return [other for other in (*option.opts, *option.secondary_opts) if other != flag]


def _chart_pdf(game: Game, paper: str) -> Answer:
    paper = parse_paper(paper)
    report = bjcalc.report(bjcalc.value_chart(game.rules), name=game.name, paper=paper)
    return Answer(report.file_content("pdf"), "application/pdf")


def _chart_html(game: Game, shorthand: str) -> Answer:
    valued = bjcalc.value_chart(game.rules)
    command = shlex.join(["bjcalc", "chart", *(["--rules", shorthand] if shorthand else [])])
    return Answer(chart_fragment(valued, printed_chart(valued, game.name)), "text/html", command)


def _practice_chart(game: Game, fields: Mapping[str, str]) -> Answer:
    """The chart that practice is judged by."""
    counts = fields.get("standard") == "indices" and not Shoe.of(game.rules).infinite
    indices = practice_indices(game.rules, system_in(fields)) if counts else None
    valued = bjcalc.value_chart(game.rules) if game.rules.switch else practice_chart(game.rules)
    return Answer(chart_fragment(valued, printed_chart(valued, game.name, indices)), "text/html")
