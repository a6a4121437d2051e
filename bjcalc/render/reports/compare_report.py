"""The report on games side by side."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from textwrap import shorten
from typing import Any

from bjcalc.analysis.compare import ChangedCell, ComparedGame, Comparison, RuleStep
from bjcalc.game.charts.chart import Cell, code
from bjcalc.game.charts.rows import column_name
from bjcalc.numeric import TIE
from bjcalc.render.backends.json_data import as_data
from bjcalc.render.blocks import Block, Table, Text
from bjcalc.render.numerals import decimal, percent, plural
from bjcalc.render.report import DOCUMENTS, Report, as_document, assumed_data, with_formats
from bjcalc.render.words import assumed_words, handle, named_game

_LONGEST_CHANGE, _LONGEST_MEANING = 25, 50


def compare_report(comparison: Comparison) -> Report:
    games = comparison.games
    blocks: list[Block] = [Text(f"{len(games)} games side by side", "heading")]
    for number, game in enumerate(games, 1):
        blocks += _introduction(number, game)
    blocks += [
        _figures(comparison),
        Text(_verdict(games), "strong"),
        Text(_basis(comparison), "note"),
    ]
    for index in range(1, len(games)):
        blocks += [*_steps(comparison, index), *_chart_changes(games[index], index + 1)]
    data = as_data(comparison, games=list(map(_game_data, games)))
    report = Report(blocks, data)
    return with_formats(report, DOCUMENTS, partial(as_document, report))


def _name(game: ComparedGame) -> str:
    return game.name or named_game(game.rules).name


def _introduction(number: int, game: ComparedGame) -> Iterator[Text]:
    yield Text(
        f"Game {number}: {' · '.join(filter(None, (_name(game), handle(game.rules).shorthand)))}"
    )
    if assumed := ", ".join(word.meaning for word in assumed_words(game.rules)):
        yield Text(f"Assumed: {assumed}.", "note")


def _figures(comparison: Comparison) -> Table:
    games = comparison.games
    rows = [
        ["House edge, best play", *(percent(-game.ev) for game in games)],
        ["House edge, basic strategy", *(percent(-game.basic_ev) for game in games)],
        ["Standard deviation", *(decimal(game.sd, 4) for game in games)],
    ]
    if comparison.bet:
        rows.append(["Cost of an hour", *(decimal(game.cost_per_hour or 0, 2) for game in games)])
    return Table(rows, ["", *(f"game {n}" for n in range(1, len(games) + 1))])


def _verdict(games: tuple[ComparedGame, ...]) -> str:
    best, second, *_ = sorted(range(len(games)), key=lambda index: -games[index].basic_ev)
    lead = games[best].basic_ev - games[second].basic_ev
    if lead < TIE:
        return f"Games {best + 1} and {second + 1} are as good as each other for the player."
    return (
        f"Game {best + 1} is best for the player: with basic strategy, "
        f"{decimal(100 * lead, 4)} percentage points ahead of game {second + 1}."
    )


def _basis(comparison: Comparison) -> str:
    basis = "Off the top of the shoe, per initial bet."
    if not comparison.bet:
        return f"{basis} For the cost of an hour, add --bet."
    pace, bet = comparison.rounds_per_hour, comparison.bet
    return f"{basis} An hour is {pace:,g} rounds of basic strategy, at {bet:,.10g} a hand."


def _in_brief(step: RuleStep) -> tuple[str, str]:
    """A step's rule and its meaning. Rows that are too long to show are only named."""
    if len(step.change) <= _LONGEST_CHANGE:
        return step.change, shorten(step.meaning, _LONGEST_MEANING)
    rule = step.change.partition("=")[0]
    if len(step.meaning) <= _LONGEST_MEANING:
        return rule, step.meaning
    return rule, f"game {step.game + 1}'s own, which `bjcalc rules` lists"


def _steps(comparison: Comparison, index: int) -> Iterator[Block]:
    steps = [step for step in comparison.steps if step.game == index]
    yield Text(f"From game 1 to game {index + 1}", "heading")
    if not steps:
        yield Text("The rules are the same.")
        return
    rows = [[*_in_brief(step), percent(-step.ev, 4, "+")] for step in steps]
    rows.append(["in all", "", percent(-sum(step.ev for step in steps), 4, "+")])
    yield Table(rows, ["rule", "meaning", "adds to the house edge"], "<<>", strong=len(steps))
    if len(steps) > 1:
        yield Text(
            "Under best play. Each step follows those above it, so the order counts.", "note"
        )


def _chart_changes(game: ComparedGame, number: int) -> Iterator[Block]:
    if game.changed_cells is None:
        yield Text("The dealer shows other cards, so the charts cannot be compared.")
        return
    rows = [
        [str(row), ", ".join(column_name(cell.up) for cell in alike), _play(before), _play(after)]
        for (row, before, after), alike in groupby(game.changed_cells, _change)
    ]
    if rows:
        yield Text(f"Basic strategy changes in {plural(len(game.changed_cells), 'cell')}:")
        yield Table(rows, ["hand", "against", "game 1", f"game {number}"], "<")
    else:
        yield Text("Basic strategy is the same.")
    if game.first_chart_ev is None:
        yield Text("Game 1's chart goes by cards that this game does not pay for.")
    elif rows:
        cost = decimal(100 * (game.basic_ev - game.first_chart_ev), 4)
        yield Text(
            f"Playing game 1's chart at this table costs {cost} percentage points, for a house "
            f"edge of {percent(-game.first_chart_ev)}.",
            "strong",
        )


def _change(cell: ChangedCell) -> tuple[Any, Cell, Cell]:
    return cell.row, cell.before, cell.after


def _play(cell: Cell) -> str:
    return ", else ".join(cell) or "-"


def _game_data(game: ComparedGame) -> dict[str, Any]:
    cells = game.changed_cells and [
        {
            "row": str(c.row),
            "up": column_name(c.up),
            "before": code(c.before),
            "after": code(c.after),
        }
        for c in game.changed_cells
    ]
    return as_data(game, name=_name(game), changed_cells=cells, assumed=assumed_data(game.rules))
