"""A report: what a command has to say, once for people and once for programs."""

import json
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from bjcalc.game.rules.rules import Rules
from bjcalc.game.seen import telling_cards
from bjcalc.game.shoe import Shoe
from bjcalc.render.words import (
    assumed_in_words,
    assumed_words,
    handle,
    pays_in_words,
    rules_in_words,
)

Number = float | Fraction
Tone = Literal["plain", "heading", "strong", "note", "good", "bad", "code"]
INK, MUTED = "#1b1f24", "#565e68"
_MOST_PAYS_SAID = 3


class Text(NamedTuple):
    text: str
    tone: Tone = "plain"


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]
    header: Sequence[str] = ()
    align: str = "<>"
    """`<` or `>` for each column; the last one repeats."""
    strong: int | None = None
    """A row to emphasise."""
    fills: Mapping[str, tuple[str, str]] | None = None
    """For a chart: the fill and the ink of the cells with each text."""

    def right_aligned(self, column: int) -> bool:
        return self.align[min(column, len(self.align) - 1)] == ">"

    @property
    def least_width(self) -> float:
        """In sizes of its font, with every cell's words on lines of their own."""
        columns = zip(*self.rows, *([self.header] if self.header else []), strict=True)
        longest = (
            max(len(word) for cell in own for word in [*cell.split(), ""]) for own in columns
        )
        return sum(letters * 0.66 + 0.9 for letters in longest)

    def without_empty_columns(self) -> "Table":
        kept = [c for c, cells in enumerate(zip(*self.rows, strict=True)) if any(cells)]
        return self._replace(
            rows=[[row[c] for c in kept] for row in self.rows],
            header=[self.header[c] for c in kept if self.header],
            align="".join(">" if self.right_aligned(c) else "<" for c in kept),
        )


class Numeral(str):
    """A figure as it is printed, which keeps its value for a spreadsheet."""

    value: float
    places: int | None


Block = Text | Table


class Report(NamedTuple):
    blocks: Sequence[Block]
    data: Mapping[str, Any]
    agrees: bool = True

    def extended(self, other: "Report") -> "Report":
        blocks, data = [*self.blocks, *other.blocks], {**self.data, **other.data}
        return Report(blocks, data, self.agrees and other.agrees)

    def json(self) -> str:
        return json.dumps(self.data, indent=2, default=float, allow_nan=False)


def game_report(title: str, rules: Rules, shoe: Shoe, *, words: bool = True) -> Report:
    """How every report starts: what it is about, and the rules and shoe in force."""
    name, shorthand = handle(rules)
    lines = [Text(title, "heading"), Text(f"Rules: {shorthand}", "note")]
    lines += assumed_lines(rules)
    if words and rules.variant_rules:
        pays = f"`bjcalc rules` gives its {len(rules.pays)} special payoffs."
        pays = pays if len(rules.pays) > _MOST_PAYS_SAID else pays_in_words(rules)
        said = f"{rules_in_words(rules)}. {pays}".strip()
        lines.append(Text(f"{name}: {said}" if name else said, "note"))
    if shoe != Shoe.of(rules):
        lines.append(Text(f"Shoe, ace to ten: {shoe}", "note"))
    data = {"rules": str(rules), "assumed": assumed_data(rules), "shoe": shoe.counts}
    if telling_cards(rules, shoe.seen):
        data["seen"] = " ".join(map(str, shoe.seen))
        lines.append(Text(f"Seen: {data['seen']}", "note"))
    return Report(lines, data)


def assumed_lines(rules: Rules) -> list[Text]:
    assumed = assumed_in_words(rules)
    return [Text(f"Assumed: {assumed}.", "note")] if assumed else []


def assumed_data(rules: Rules) -> list[str]:
    return [word.text for word in assumed_words(rules)]


def with_exact(values: Mapping[str, Any]) -> dict[str, Any]:
    """The values and, if they are fractions, the same keys again under `exact`."""

    def fractions(value: Any) -> Any:
        if isinstance(value, Mapping):
            return {key: shown for key, item in value.items() if (shown := fractions(item))}
        return fraction(value) if isinstance(value, Fraction) else None

    exact = fractions(values)
    return {**values, "exact": exact} if exact else dict(values)


def exact_lines(values: Mapping[Any, Number]) -> list[Text]:
    """A line for each value that is a fraction."""
    exact = {name: value for name, value in values.items() if isinstance(value, Fraction)}
    return [Text(f"{name} = {fraction(value)}") for name, value in exact.items()]


def fraction(value: Fraction) -> str:
    return f"{value.numerator}/{value.denominator}"


def numeral(text: str, value: Number, places: int | None = None) -> Numeral:
    shown = Numeral(text)
    shown.value, shown.places = float(value), places
    return shown


def decimal(value: Number, places: int = 6, sign: str = "") -> str:
    return numeral(f"{float(value):{sign}z,.{places}f}", value, places)


def signed(value: Number, places: int = 6) -> str:
    return decimal(value, places, "+")


def short(value: float) -> str:
    """A signed number in as few digits as it takes: +1.5, 0, -2."""
    return numeral(f"{value:+g}" if value else "0", value)


def percent(value: Number, places: int = 4, sign: str = "") -> str:
    return numeral(decimal(100 * value, places, sign) + "%", value, places)


def rough_chance(chance: float) -> str:
    """A chance that is good to about a point, or to one digit where it is near 0% or 100%."""
    nearer_end = min(chance, 1 - chance)
    if nearer_end < 1e-4:
        return "under 0.01%" if chance < 0.5 else "over 99.99%"
    return f"about {percent(chance, 0 if nearer_end >= 0.01 else 1 if nearer_end >= 0.001 else 2)}"


def rtp_places(bets: int) -> int:
    """The decimals that an approximate percentile of an RTP has: it may be off by a bet in all."""
    return min(max(len(str(bets)) - 3, 0), 3)


def margin(error: float, places: int, *, in_percent: bool = False) -> str:
    """A standard error. One too small for its places is rounded up, lest a sample pass as exact."""
    shown = max(100 * error if in_percent else error, 10**-places if error else 0)
    return f"± {shown:,.{places}f}{'%' if in_percent else ''}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
