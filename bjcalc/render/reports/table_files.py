"""The reference tables, as files."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from bjcalc import render
from bjcalc.analysis.strategy.valued_chart import ValuedChart
from bjcalc.analysis.values.edge import Edge
from bjcalc.analysis.values.reference_tables import ReferenceTables
from bjcalc.game.cards import card_letter
from bjcalc.game.charts.chart import LETTERS
from bjcalc.game.dealer import in_print_order, shown_name
from bjcalc.game.moves import actions_of
from bjcalc.game.rules.game import preset
from bjcalc.render.backends.output import csv_text
from bjcalc.render.blocks import decimal
from bjcalc.render.chart.chart_formats import chart_file
from bjcalc.render.chart.printed_chart import sheet
from bjcalc.render.reports.value_reports import edge_report

Files = dict[str, str | bytes]

_PRESETS_ROW = (
    "| `presets/` | For the other presets, the chart, and in `edges.csv` the `ev` under best play "
    "and the `chart_ev` |\n"
)


def table_names(presets: Iterable[str]) -> list[str]:
    """The files of a set, which can be known before any of them is computed."""
    own = [
        "README.md",
        "edge.json",
        "dealer.csv",
        "two_card_hands.csv",
        "best_play.csv",
        "deals.jsonl",
    ]
    stems = ["chart", *(f"presets/{name}" for name in presets)]
    charts = [f"{stem}.{kind}" for stem in stems for kind in ("csv", "pdf")]
    return [*own, *charts, *(["presets/edges.csv"] if stems[1:] else [])]


def table_files(
    tables: ReferenceTables, name: str, presets: Mapping[str, tuple[ValuedChart, Edge]]
) -> Files:
    readme = (Path(render.__file__).with_name("templates") / "tables.md").read_text(
        encoding="utf-8"
    )
    rules = tables.edge.rules
    actions = actions_of(rules)
    paid_apart = next(iter(tables.dealer[0].paid_apart.values()), {})
    dealer = [
        [
            up,
            int(outcomes.after_peek),
            *map(_figure, {**chances, **outcomes.paid_apart.get(up, {})}.values()),
        ]
        for outcomes in tables.dealer
        for up, chances in outcomes.upcards.items()
    ]
    hands = [
        [
            _letters(hand.situation.cards),
            shown_name(hand.situation.shown),
            *(_figure(hand.ev[action]) if action in hand.ev else "" for action in actions),
            hand.best,
        ]
        for hand in tables.two_card_hands
    ]
    plays = [
        [_letters(cards), "".join(LETTERS[action] if action else "-" for action in actions)]
        for cards, actions in tables.best_play.items()
    ]
    order = " ".join(map(shown_name, in_print_order(rules.dealer)))
    return {
        "README.md": readme.format(rules=rules, order=order, more=_PRESETS_ROW if presets else ""),
        "edge.json": edge_report(tables.edge).json() + "\n",
        "dealer.csv": csv_text(
            [["up", "after_peek", *rules.dealer.outcomes, *paid_apart], *dealer]
        ),
        "two_card_hands.csv": csv_text([["hand", "up", *actions, "best"], *hands]),
        "best_play.csv": csv_text([["hand", "plays"], *plays]),
        **_chart_files("chart", tables.chart, name),
        **(_preset_files(presets) if presets else {}),
    }


def _preset_files(presets: Mapping[str, tuple[ValuedChart, Edge]]) -> Files:
    edges = [[n, edge.rules, _figure(edge.ev), _figure(c.ev)] for n, (c, edge) in presets.items()]
    files: Files = {"presets/edges.csv": csv_text([["preset", "rules", "ev", "chart_ev"], *edges])}
    for name, (chart, _) in presets.items():
        files |= _chart_files(f"presets/{name}", chart, preset(name).name)
    return files


def _chart_files(stem: str, chart: ValuedChart, name: str) -> Files:
    return {
        f"{stem}.{kind}": chart_file(chart, sheet(chart, name), kind) for kind in ("csv", "pdf")
    }


def _figure(value: float) -> str:
    return decimal(value, 13)


def _letters(cards: Iterable[int]) -> str:
    return "".join(map(card_letter, cards))
