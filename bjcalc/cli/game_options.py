"""The options that say what is played: the rules, the shoe, the splits and the strategy."""

import inspect
from collections.abc import Callable, Sequence
from typing import Annotated, Any, TypeAlias

import bjcalc
from bjcalc.cli.options import assignments, option
from bjcalc.cli.streams import note
from bjcalc.cli.table_options import TableChoices, table_choices
from bjcalc.game.idle_notes import idle_notes
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.registry import RULES
from bjcalc.game.rules.rule import Flag
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules, Splits, parse_splits
from bjcalc.game.shoe import Shoe
from bjcalc.readers.files import names_a_file
from bjcalc.readers.read_game import read_game
from bjcalc.render.words import assumed_words

ChosenStrategy: TypeAlias = "bjcalc.Chart | str | None"
Codes = Annotated[
    list[str] | None,
    option("--code", metavar="X=Ds", help="What a code in the chart's file means."),
]
StrategyNames = Annotated[
    list[str] | None,
    option(
        "--strategy",
        metavar="NAME|FILE",
        help="basic, mimic, never-bust, a chart file (repeat it for one in parts) or, except in "
        "chart and count, optimal.",
    ),
]
_RULE_FLAGS = {name: rule.flag for name, rule in RULES.items() if rule.flag}
_RULES_FLAG = Flag(
    "--rules -r",
    "Shorthand (6D H17 DAS), a preset or a TOML file. Shorthand after either amends it.",
    "GAME",
)


def _in_game_panel(names: str, help: str, metavar: str | None = None) -> Any:
    return option(*names.split(), metavar=metavar, help=help, panel="The game")


def _game(rules: str | None, **flags: str | bool | None) -> Game:
    """`--rules`, amended by the flags of single rules."""
    changes: dict[str, object] = {}
    for name, setting in flags.items():
        if isinstance(setting, bool):
            on, off = _RULE_FLAGS[name].values
            changes[name] = on if setting else off
        elif setting is not None:
            changes[name] = setting
    game = read_game(rules or "").amend(changes)
    for idle in idle_notes(game.rules):
        note(idle)
    return game


def _game_option(name: str, flag: Flag) -> inspect.Parameter:
    kind = str | None if flag.metavar else bool | None
    annotation = Annotated[kind, _in_game_panel(flag.names, flag.help, flag.metavar)]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


_game.__signature__ = inspect.Signature(  # type: ignore[attr-defined]
    [_game_option(name, flag) for name, flag in {"rules": _RULES_FLAG, **_RULE_FLAGS}.items()]
)


def _shoe(
    game: Game,
    shoe: Annotated[
        str | None, _in_game_panel("--shoe", "The shoe, as ten counts from ace to ten.", "COUNTS")
    ] = None,
    seen: Annotated[
        str | None, _in_game_panel("--seen", "Cards to take out of the shoe.", "CARDS")
    ] = None,
) -> Shoe:
    return Shoe.of(game.rules, shoe).without(seen or "")


def _splits(
    splits: Annotated[
        str,
        option(
            "--splits",
            metavar="HOW",
            help="How split hands play: cdp1 or cdz. ev, edge, audit and sweep also take full.",
        ),
    ] = "cdp1",
) -> Splits:
    return parse_splits(splits)


def read_strategy(
    game: Game, tables: TableChoices, strategy: StrategyNames = None, code: Codes = None
) -> ChosenStrategy:
    if not strategy:
        return None
    from bjcalc.analysis.strategy.strategies import NAMES

    if not any(name not in NAMES and names_a_file(name) for name in strategy):
        return " ".join(strategy)
    reading = bjcalc.read_chart(
        *strategy, rules=game.rules, codes=assignments(code), **tables["strategy"]
    )
    for assumption in reading.assumptions:
        note(f"assuming: {assumption}")
    return reading.chart


GAME_OPTIONS: dict[str, Callable[..., Any]] = {
    "game": _game,
    "shoe": _shoe,
    "splits": _splits,
    "tables": table_choices,
    "strategy": read_strategy,
}
"""A command's parameter of one of these names stands for that function's options."""


def indices_in(
    source: str | None, game: Game, tables: TableChoices
) -> "str | tuple[bjcalc.IndexPlay, ...] | None":
    """The plays in a file, or else `source` as it is."""
    if source and names_a_file(source):
        return bjcalc.read_indices(source, game.rules, **tables["indices"])
    return source


def note_assumed(rules: Rules, but: Sequence[str] = ()) -> None:
    """Note the rules that nobody named, for output that has no heading to list them under."""
    assumed = [word.meaning for word in assumed_words(rules) if word.rule not in but]
    if assumed and rules != DEFAULT_RULES:
        note(f"assumed: {', '.join(assumed)}")
