"""The options that commands share, declared once."""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

import bjcalc
from bjcalc.cli.streams import note, show
from bjcalc.errors import InputError, quote
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.idle_rules import idle_notes
from bjcalc.game.rules.registry import RULES
from bjcalc.game.rules.rule import Flag
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits, parse_splits
from bjcalc.game.shoe import Shoe
from bjcalc.readers.files import names_a_file
from bjcalc.readers.read_game import read_game
from bjcalc.render.backends.terminal import terminal_text
from bjcalc.render.blocks import Report
from bjcalc.render.words import assumed_words
from bjcalc.written import one_line, read_amount, read_count, read_share, read_whole


def option(*names: str, metavar: str | None = None, help: str, panel: str | None = None) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel=panel)


def _number_option(read: Callable[[str, Any], Any], name: str, metavar: str, help: str) -> Any:
    def parse(text: str) -> Any:
        try:
            return read("it", text)
        except InputError as error:
            raise typer.BadParameter(str(error)) from None

    return typer.Option(name, metavar=metavar, help=help, parser=parse)


def whole_option(name: str, *, help: str) -> Any:
    return _number_option(read_whole, name, "N", help)


def amount_option(name: str, *, metavar: str = "N", help: str) -> Any:
    return _number_option(lambda *given: float(read_amount(*given)), name, metavar, help)


def share_option(name: str, *, metavar: str, help: str) -> Any:
    return _number_option(read_share, name, metavar, help)


def count_option(name: str, *, help: str) -> Any:
    return _number_option(read_count, name, "N", help)


def output_option(extensions: Sequence[str]) -> Any:
    return option("--output", "-o", metavar="FILE", help=f"Write a file: {', '.join(extensions)}.")


def _rule(names: str, help: str, metavar: str | None = None) -> Any:
    return option(*names.split(), metavar=metavar, help=help, panel="The game")


FileArgument = Annotated[str, typer.Argument(metavar="FILE", show_default=False)]
Exact = Annotated[bool, option("--exact", help="Also give true fractions.")]
Verify = Annotated[bool, option("--verify", help="Recompute with the slow, plain recursion.")]


def penetration_option(help: str) -> Any:
    return typer.Option("--penetration", metavar="75%|CARDS", help=help)


Penetration = Annotated[str | None, penetration_option("Deal to a cut card (sampled).")]
Samples = Annotated[
    int | None, whole_option("--samples", help="With a penetration: the shoes to deal.")
]
Seed = Annotated[int, whole_option("--seed", help="With a penetration: their seed.")]
Jackpot = Annotated[
    str | None, option("--jackpot", metavar="AMOUNT", help="Its size, for a stake of 1.")
]
Name = Annotated[
    str | None, option("--name", metavar="TEXT", help="The game's name, for the title.")
]
IndexSet = Annotated[
    str | None,
    option(
        "--indices",
        metavar="SET",
        help="none, insurance, i18, fab4, i18+fab4, a number or a CSV file. "
        "`count` insures by default.",
    ),
]
Spread = Annotated[
    str | None, option("--spread", metavar="1-12", help="Bet the best ramp within this spread.")
]
Irc = Annotated[float | None, count_option("--irc", help="Go by the running count, from this one.")]
SystemName = Annotated[
    str,
    option(
        "--system",
        "--tags",
        metavar="NAME|TAGS",
        help="hi-lo, ko, zen..., or ten tags from the ace.",
    ),
]


_FLAGS = {name: rule.flag for name, rule in RULES.items() if rule.flag}


def _game(rules: str | None, **flags: str | bool | None) -> Game:
    changes = {
        name: _FLAGS[name].values[0 if given else 1] if isinstance(given, bool) else given
        for name, given in flags.items()
        if given is not None
    }
    game = read_game(rules or "").amend(changes)
    for idle in idle_notes(game.rules):
        note(idle)
    return game


def _game_option(name: str, flag: Flag) -> inspect.Parameter:
    kind = str | None if flag.metavar else bool | None
    annotation = Annotated[kind, _rule(flag.names, flag.help, flag.metavar)]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


_GAME = Flag("--rules -r", "Shorthand (6D H17 DAS), a preset or a TOML file.", "GAME")
_game.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [_game_option(name, flag) for name, flag in {"rules": _GAME, **_FLAGS}.items()]
)


def _shoe(
    game: Game,
    shoe: Annotated[str | None, _rule("--shoe", "Ten counts, ace to ten.", "COUNTS")] = None,
    seen: Annotated[str | None, _rule("--seen", "Cards to take out of the shoe.", "CARDS")] = None,
) -> Shoe:
    return Shoe.of(game.rules, shoe).without(seen or "")


def _splits(
    splits: Annotated[
        str,
        option("--splits", metavar="HOW", help="How split hands are played: cdp1, cdz or full."),
    ] = "cdp1",
) -> Splits:
    return parse_splits(splits)


Codes = Annotated[
    list[str] | None,
    option("--code", metavar="X=Ds", help="What a chart file's private code means."),
]


def assignments(given: list[str] | None) -> dict[str, str]:
    """The values of an option that is repeated, each as `name=value`."""
    return {name: value for name, _, value in (text.partition("=") for text in given or ())}


def chart_in(files: Sequence[str], game: Game, codes: list[str] | None) -> "bjcalc.ChartReading":
    return bjcalc.read_chart(*files, rules=game.rules, codes=assignments(codes))


StrategyNames = Annotated[
    list[str] | None,
    option(
        "--strategy",
        metavar="NAME|FILE",
        help="optimal, basic, mimic, never-bust or a chart file (repeat it for one in parts).",
    ),
]


def read_strategy(
    game: Game, strategy: StrategyNames = None, code: Codes = None
) -> "bjcalc.Chart | str | None":
    if not strategy:
        return None
    from bjcalc.analysis.strategy.strategies import NAMES

    if not any(name not in NAMES and names_a_file(name) for name in strategy):
        return " ".join(strategy)
    reading = chart_in(strategy, game, code)
    for assumption in reading.assumptions:
        note(f"assuming: {assumption}")
    return reading.chart


def _json(json: Annotated[bool, option("--json", help="Print one JSON object.")] = False) -> bool:
    return json


_SHARED: dict[str, Callable[..., Any]] = {
    "game": _game,
    "shoe": _shoe,
    "splits": _splits,
    "strategy": read_strategy,
    "json": _json,
}


def command(function: Callable[..., Report | None]) -> Callable[..., None]:
    """Make a command of a function, and print the report that it returns.

    A parameter named as in `_SHARED` stands for that function's options, and gets its result.
    """
    signature = inspect.signature(function)
    wanted = signature.parameters
    reports = signature.return_annotation is not None
    groups = {
        name: inspect.signature(make).parameters
        for name, make in _SHARED.items()
        if name in wanted or (name == "json" and reports)
    }
    parameters = {name: p for name, p in wanted.items() if name not in groups}
    for group in groups.values():
        parameters |= {name: p for name, p in group.items() if p.default is not p.empty}

    @wraps(function)
    def run(**given: Any) -> None:
        _protect_inputs(given)
        for name, group in groups.items():
            given[name] = _SHARED[name](**{key: given[key] for key in group})
        if given.get("splits", "cdp1") != "cdp1" and (
            given.get("strategy") or " ".join(given.get("strategy_names") or ())
        ) not in ("", "optimal"):
            note("--splits has no effect with a chart, which split hands follow too")
        if report := function(**{name: given[name] for name in wanted}):
            show(report.json() if given["json"] else terminal_text(report.blocks))
            raise typer.Exit(0 if report.agrees else 1)

    keywords = [p.replace(kind=p.KEYWORD_ONLY) for p in parameters.values()]
    run.__signature__ = inspect.Signature(keywords)  # type: ignore[attr-defined]
    run.__annotations__ = {p.name: p.annotation for p in keywords}
    return run


def _protect_inputs(given: dict[str, Any]) -> None:
    """Refuse an output that any other option names too, by whatever path or link."""
    output = given.get("output")
    if output is None or not os.path.exists(output):
        return
    for name, value in given.items():
        for path in value if isinstance(value, list | tuple) else [value]:
            is_input = name != "output" and isinstance(path, str | Path) and os.path.exists(path)
            if is_input and os.path.samefile(path, output):
                raise InputError(f"{output}: the command reads this file; write to another")


def note_assumed(rules: Rules, but: Sequence[str] = ()) -> None:
    """For output that has no heading to say it under. The default game needs no note."""
    assumed = [word.meaning for word in assumed_words(rules) if word.rule not in but]
    if assumed and rules != DEFAULT_RULES:
        note(f"assumed: {', '.join(assumed)}")


def indices_in(source: str, game: Game) -> "str | tuple[bjcalc.IndexPlay, ...]":
    return bjcalc.read_indices(source, game.rules) if names_a_file(source) else source


def named(game: Game, name: str | None) -> Game:
    return replace(game, name=one_line(name)) if name else game


def write_output(path: Path, content: str | bytes, names: str = "") -> None:
    """`names` is the user's own text in it."""
    from bjcalc.render.backends.output import PICTURES, write_file

    write_file(path, content)
    note(f"wrote {path}")
    if path.suffix.lower()[1:] in PICTURES:
        note_missing_letters(names)


def note_missing_letters(names: str) -> None:
    from bjcalc.render.backends.figure import missing_letters

    if missing := missing_letters(names):
        note(f"the font lacks {quote(missing)}, so boxes stand in; an HTML file shows any letter")
