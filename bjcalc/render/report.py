"""A report: what a command says about a result, as text, JSON, HTML and files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bjcalc.arguments import public
from bjcalc.errors import unknown
from bjcalc.game.rules.rules import Rules
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe
from bjcalc.numeric import Number
from bjcalc.render.backends.json_data import json_text
from bjcalc.render.backends.terminal import terminal_text
from bjcalc.render.blocks import Block, Text
from bjcalc.render.numerals import fraction
from bjcalc.render.words import assumed_words, handle, pays_in_words, rules_in_words

if TYPE_CHECKING:
    from bjcalc.render.drawing import DocumentBlock

PICTURES = ("pdf", "svg", "png")
DOCUMENTS = ("html", "pdf", "xlsx", "md", "json")
PLAN_FORMATS = (*DOCUMENTS, "svg", "png")
CHART_FORMATS = (*PICTURES, "html", "md", "csv", "json")
DEAL_FORMATS = ("jsonl", "ndjson")
_MOST_PAYS_SAID = 3

FileMaker = Callable[[str], str | bytes]
"""Gives a file's content, from its extension."""


class Report:
    """What `bjcalc.report` returns. Print it, show it in a notebook, or `save` it."""

    def __init__(
        self, blocks: Sequence[Block], data: Mapping[str, Any], agrees: bool = True
    ) -> None:
        self.blocks, self.data = blocks, data
        self.agrees = agrees
        """False if a check, an audit or a verification found a disagreement."""
        self.notes: Sequence[str] = ()
        """What the command says on stderr about this report."""
        self._makers: dict[str, FileMaker] = {}

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        from bjcalc.render.backends.markup import html

        return html("notebook.html", blocks=self.blocks)

    def text(self, *, colour: bool = False) -> str:
        """What the command prints, wrapped to the terminal's width."""
        return terminal_text(self.blocks, colour=colour)

    def json(self) -> str:
        """What the command prints with `--json`."""
        return json_text(self.data)

    @property
    def formats(self) -> tuple[str, ...]:
        """The extensions that `save` takes."""
        return tuple(dict.fromkeys([*self._makers, "json"]))

    @public
    def save(self, path: str | PathLike[str]) -> None:
        """Write the file that the command writes, in the format that its extension names."""
        from bjcalc.render.backends.output import require_output, write_file

        extension = require_output(Path(path), self.formats)
        write_file(Path(path), self.file_content(extension))

    def file_content(self, extension: str) -> str | bytes:
        """What `save` would write, for one of `formats`."""
        if extension in self._makers:
            return self._makers[extension](extension)
        if extension != "json":
            raise unknown("format", extension, self.formats)
        return self.json() + "\n"


def with_formats(report: Report, extensions: Iterable[str], maker: FileMaker) -> Report:
    """Add formats to this report, and return it."""
    report._makers |= dict.fromkeys(extensions, maker)
    return report


def joined(report: Report, other: Report) -> Report:
    """A new report, with the blocks and the keys of both."""
    blocks, data = [*report.blocks, *other.blocks], {**report.data, **other.data}
    return Report(blocks, data, report.agrees and other.agrees)


def as_document(report: Report, extension: str) -> str | bytes:
    """The blocks as one of `DOCUMENTS`."""
    return report.json() + "\n" if extension == "json" else document(report.blocks, extension)


def document(blocks: "Sequence[DocumentBlock]", extension: str) -> str | bytes:
    """Each backend loads only when it is needed."""
    from bjcalc.render.backends.markup import html, markdown

    match extension:
        case "pdf":
            from bjcalc.render.backends.pdf import pdf

            return pdf(blocks)
        case "xlsx":
            from bjcalc.render.backends.workbook import workbook

            return workbook(blocks)
        case "md":
            return markdown(blocks)
    return html("report.html", blocks=blocks)


def game_report(title: str, rules: Rules, shoe: Shoe, *, words: bool = True) -> Report:
    """How every report starts: its title, the rules and the shoe. `words` spells out a variant."""
    data = game_data(rules, shoe)
    lines = [Text(title, "heading"), Text(f"Rules: {handle(rules).shorthand}", "note")]
    lines += assumed_lines(rules)
    if words and rules.variant_rules:
        lines.append(Text(_variant_in_words(rules), "note"))
    if shoe != Shoe.of(rules):
        lines.append(Text(f"Shoe, ace to ten: {shoe}", "note"))
    if "seen" in data:
        lines.append(Text(f"Seen: {data['seen']}", "note"))
    return Report(lines, data)


def game_data(rules: Rules, shoe: Shoe) -> dict[str, Any]:
    data = {"rules": str(rules), "assumed": assumed_data(rules), "shoe": shoe.counts}
    if telling_cards(rules, shoe.seen):
        data["seen"] = " ".join(map(str, shoe.seen))
    return data


def _variant_in_words(rules: Rules) -> str:
    pays = pays_in_words(rules)
    if len(rules.pays) > _MOST_PAYS_SAID:
        pays = f"`bjcalc rules` gives its {len(rules.pays)} special payouts."
    name, words = handle(rules).title, f"{rules_in_words(rules)}. {pays}".strip()
    return f"{name}: {words}" if name else words


def assumed_lines(rules: Rules) -> list[Text]:
    assumed = ", ".join(word.meaning for word in assumed_words(rules))
    return [Text(f"Assumed: {assumed}.", "note")] if assumed else []


def assumed_data(rules: Rules) -> list[str]:
    return [word.text for word in assumed_words(rules)]


def exact_lines(values: Mapping[Any, Number]) -> list[Text]:
    """A line for each value that is a fraction."""
    exact = {name: value for name, value in values.items() if isinstance(value, Fraction)}
    return [Text(f"{name} = {fraction(value)}") for name, value in exact.items()]
