"""What a printed chart says, whatever it is printed on."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from bjcalc.game.cards import UPCARDS, card_name, hand_name
from bjcalc.game.chart import Cell, Chart, Row, code
from bjcalc.game.moves import Action
from bjcalc.game.shoe import Shoe
from bjcalc.render.report import Table, percent
from bjcalc.render.words import rules_in_words

if TYPE_CHECKING:
    from bjcalc.analysis.strategy.valued import ValuedChart

UPCARD_NAMES = tuple(map(card_name, UPCARDS))
DASH = "\N{EN DASH}"
PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "pocket": (74.0, 105.0)}
"""In millimetres."""
MOST_EXCEPTIONS = 12
"""How many fit on a page."""

INK, MUTED = "#1b1f24", "#565e68"
_COLOURS: dict[Action | None, tuple[str, str]] = {
    None: ("#f1f3f5", INK),
    "hit": ("#f1f3f5", INK),
    "stand": ("#f6cd4c", INK),
    "double": ("#56a5dd", INK),
    "split": ("#00725a", "#ffffff"),
    "surrender": ("#3a2140", "#ffffff"),
}
"""Fill and ink. The fills step down in lightness, so they differ in grey and to every eye."""

_TITLES = {"hard": "Hard", "soft": "Soft", "pair": "Pairs"}
_SUBTITLES = {"basic": "Basic strategy", "mimic": "Mimic the dealer", "never-bust": "Never bust"}


class Line(NamedTuple):
    """Neighbouring rows that are alike, as one."""

    label: str
    rows: list[Row]
    cells: tuple[Cell, ...]


class Section(NamedTuple):
    title: str
    lines: list[Line]


class Sheet(NamedTuple):
    title: str
    subtitle: str
    rules: str
    shorthand: str
    sections: list[Section]
    legend: list[tuple[Cell, str]]
    edge: str
    insurance: str
    notes: list[str]
    exceptions: Table | None
    exceptions_note: str


def colours(cell: Cell) -> tuple[str, str]:
    return _COLOURS[cell[0] if cell else None]


def sheet(valued: ValuedChart, name: str = "") -> Sheet:
    rules, chart = valued.rules, valued.chart
    kind = _SUBTITLES.get(valued.strategy, "Strategy chart")
    notes = ["A pair that cannot be split plays its total."]
    if len(chart.rows) > len(_rows(chart, 2)):
        notes.append("A row for more cards overrides the usual row for its total.")
    if valued.shoe != Shoe.of(rules):
        notes.append(f"Shoe, ace to ten: {valued.shoe}.")
    edge = percent(abs(valued.ev))
    if valued.true_count is not None:
        kind = "Strategy" if valued.strategy == "basic" else kind
        kind += f" at true count {valued.true_count:+g}"
        edge = f"about {percent(abs(valued.ev), 2)}"
        notes.append(
            f"For the mix of cards expected at that count ({valued.system}) before the deal."
        )
    side = "House" if valued.ev <= 0 else "Player's"
    return Sheet(
        title=name or f"Blackjack: {kind[0].lower()}{kind[1:]}",
        subtitle=kind if name else "",
        rules=rules_in_words(rules),
        shorthand=str(rules),
        sections=[Section(title, _lines(chart, kind)) for kind, title in _TITLES.items()],
        legend=_legend(chart, early=rules.early_surrender),
        edge=f"{side} edge with this chart: {edge}",
        insurance=_insurance(valued),
        notes=notes,
        exceptions=exceptions_table(valued, MOST_EXCEPTIONS),
        exceptions_note=_exceptions_note(valued),
    )


def exceptions_table(valued: ValuedChart, most: int | None = None) -> Table | None:
    rows = [
        [hand_name(e.cards), card_name(e.up), e.best, e.chart, percent(e.gain, 6)]
        for e in (valued.exceptions or ())[:most]
    ]
    return Table(rows, ["hand", "up", "play", "not", "gain a round"], "<><<>") if rows else None


def _exceptions_note(valued: ValuedChart) -> str:
    if valued.exceptions is None:
        return ""
    count, worth = len(valued.exceptions), sum(e.gain for e in valued.exceptions)
    shown = f"the {MOST_EXCEPTIONS} most valuable of " if count > MOST_EXCEPTIONS else ""
    return f"Exceptions by exact cards: {shown}{count:,}, worth {percent(worth)} in all"


def _rows(chart: Chart, cards: int) -> list[Row]:
    return [row for row in chart.rows if row.cards == cards]


def _lines(chart: Chart, kind: str) -> list[Line]:
    runs: list[list[Row]] = []
    for row in (row for row in chart.rows if row.kind == kind):
        last = runs[-1][-1] if runs else None
        follows = last == row._replace(value=row.value - 1)
        if last and follows and chart.line(last) == chart.line(row):
            runs[-1].append(row)
        else:
            runs.append([row])
    return [Line(_label(rows), rows, chart.line(rows[0])) for rows in runs]


def _label(rows: list[Row]) -> str:
    kind, _, cards = rows[0]
    first, last = (
        hand_name([row.value] * 2) if kind == "pair" else str(row.value)
        for row in (rows[0], rows[-1])
    )
    label = f"{first}+" if last == "20" else first if first == last else f"{first}{DASH}{last}"
    return label + f" ({cards}+ cards)" * (cards > 2)


def _legend(chart: Chart, *, early: bool) -> list[tuple[Cell, str]]:
    order = list(_COLOURS)
    cells = sorted(set(chart.cells.values()), key=lambda cell: list(map(order.index, cell)))
    names = {"surrender": "surrender early"} if early else {}
    return [
        (cell, ", else ".join(names.get(a, a) for a in cell).capitalize() or "Play the total")
        for cell in cells
    ]


def _insurance(valued: ValuedChart) -> str:
    if valued.insurance is None:
        return "Insurance cannot arise: the shoe has no ace."
    if valued.insurance > 0:
        return f"Take insurance: it gains {percent(valued.insurance, 1)} of its stake."
    if valued.true_count is not None:
        return f"Decline insurance: it loses {percent(-valued.insurance, 1)} of its stake."
    return f"Never take insurance: it loses {percent(-valued.insurance, 1)} of its stake."


def codes(cells: tuple[Cell, ...]) -> list[str]:
    return list(map(code, cells))
