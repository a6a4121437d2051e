"""The reference tables, as a folder of files."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import bjcalc
from bjcalc import render
from bjcalc.analysis.strategy.valued_chart import ValuedChart
from bjcalc.analysis.values.reference_tables import ReferenceTables
from bjcalc.arguments import public
from bjcalc.game.cards import card_letter
from bjcalc.game.charts.chart import LETTERS
from bjcalc.game.dealer import in_print_order, shown_name
from bjcalc.game.moves import actions_of
from bjcalc.game.rules.game import preset
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.rules.rules_files import preset_names
from bjcalc.progress import track
from bjcalc.readers.files import naming
from bjcalc.render.backends.folder import require_replaceable, write_folder
from bjcalc.render.backends.output import csv_text, require_output
from bjcalc.render.blocks import Table
from bjcalc.render.chart.chart_formats import chart_file
from bjcalc.render.chart.printed_chart import printed_chart
from bjcalc.render.numerals import decimal
from bjcalc.render.report import CHART_FORMATS, DOCUMENTS, Report, game_report
from bjcalc.render.reports.rounds_report import DealsReport
from bjcalc.render.reports.value_reports import edge_report
from bjcalc.render.words import named_game

Files = dict[str, str | bytes]

_PRESETS_ROW = (
    "| `presets/` | For the other presets, the chart, and in `edges.csv` the `ev` under best play "
    "and the `chart_ev` |\n"
)


class TablesReport(Report):
    """It prints as the list of the files, and is saved as a folder of them."""

    def __init__(self, tables: ReferenceTables, *, name: str | None = None) -> None:
        self._tables, self._game = tables, named_game(tables.edge.rules, name)
        names = table_names(self._game.rules)
        title = ": ".join(filter(None, ["Reference tables", self._game.name]))
        heading = game_report(title, self._game.rules, tables.edge.shoe)
        listing = Table([[name] for name in names], align="<")
        super().__init__([*heading.blocks, listing], {**heading.data, "files": names})

    @public
    def save(self, path: str | PathLike[str]) -> None:
        """Write the tables into this folder. A path that ends in `.json` gets only their list."""
        folder = Path(path)
        if folder.suffix.lower()[1:] in (*CHART_FORMATS, *DOCUMENTS) and not folder.is_dir():
            return super().save(path)
        require_tables_folder(folder, self._game.rules)
        files = _table_files(self._tables, self._game.name)
        return write_folder(folder, files)


def require_tables_folder(folder: Path, rules: Rules) -> None:
    """Make the folder, or refuse it if the tables cannot be written there."""
    require_replaceable(folder, table_names(rules))
    with naming(folder):
        folder.mkdir(parents=True, exist_ok=True)
    require_output(folder / "chart.csv", ["csv"])


def table_names(rules: Rules) -> list[str]:
    """A game's files, which are known before any of them is computed."""
    presets = _presets_beside(rules)
    tables = ["edge.json", "dealer.csv", "two_card_hands.csv", "best_play.csv", "deals.jsonl"]
    stems = ["chart", *(f"presets/{name}" for name in presets)]
    charts = [f"{stem}.{kind}" for stem in stems for kind in ("csv", "pdf")]
    return ["README.md", *tables, *charts, *(["presets/edges.csv"] if presets else [])]


def _presets_beside(rules: Rules) -> Sequence[str]:
    """The default game's tables come with the other presets' charts and edges."""
    return preset_names()[1:] if rules == DEFAULT_RULES else ()


def _table_files(tables: ReferenceTables, name: str) -> Files:
    rules = tables.edge.rules
    presets = _presets_beside(rules)
    readme = Path(render.__file__).with_name("templates").joinpath("tables.md").read_text("utf-8")
    order = " ".join(map(shown_name, in_print_order(rules.dealer)))
    return {
        "README.md": readme.format(rules=rules, order=order, more=_PRESETS_ROW if presets else ""),
        "edge.json": edge_report(tables.edge).file_content("json"),
        "dealer.csv": _dealer_csv(tables),
        "two_card_hands.csv": _hands_csv(tables),
        "best_play.csv": _plays_csv(tables),
        **_chart_files("chart", tables.chart, name),
        **(_preset_files(presets) if presets else {}),
        "deals.jsonl": DealsReport(bjcalc.deals(rules)).file_content("jsonl"),
    }


def _dealer_csv(tables: ReferenceTables) -> str:
    paid_apart = next(iter(tables.dealer[0].paid_apart.values()), {})
    rows = [["up", "after_peek", *tables.edge.rules.dealer.outcomes, *paid_apart]]
    for outcomes in tables.dealer:
        for up, usual in outcomes.upcards.items():
            chances = {**usual, **outcomes.paid_apart.get(up, {})}
            rows.append([up, "1" if outcomes.after_peek else "0", *map(_figure, chances.values())])
    return csv_text(rows)


def _hands_csv(tables: ReferenceTables) -> str:
    actions = actions_of(tables.edge.rules)
    rows = [["hand", "up", *actions, "best"]]
    for hand in tables.two_card_hands:
        evs = (_figure(hand.ev[action]) if action in hand.ev else "" for action in actions)
        cards, up = _letters(hand.situation.cards), shown_name(hand.situation.shown)
        rows.append([cards, up, *evs, hand.best])
    return csv_text(rows)


def _plays_csv(tables: ReferenceTables) -> str:
    rows = [
        [_letters(cards), "".join(LETTERS[action] if action else "-" for action in actions)]
        for cards, actions in tables.best_play.items()
    ]
    return csv_text([["hand", "plays"], *rows])


def _preset_files(names: Sequence[str]) -> Files:
    files: Files = {}
    edges = [["preset", "rules", "ev", "chart_ev"]]
    for name in track(names, "Presets"):
        game = preset(name)
        chart, edge = bjcalc.value_chart(game.rules), bjcalc.house_edge(game.rules)
        files |= _chart_files(f"presets/{name}", chart, game.name)
        edges.append([name, str(game.rules), _figure(edge.ev), _figure(chart.ev)])
    return files | {"presets/edges.csv": csv_text(edges)}


def _chart_files(stem: str, chart: ValuedChart, name: str) -> Files:
    return {
        f"{stem}.{kind}": chart_file(chart, printed_chart(chart, name), kind)
        for kind in ("csv", "pdf")
    }


def _figure(value: float) -> str:
    return decimal(value, 13)


def _letters(cards: Iterable[int]) -> str:
    return "".join(map(card_letter, cards))
