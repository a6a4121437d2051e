"""The label of a chart's row: a total, a range of totals, a pair, or some cards."""

import re
from functools import lru_cache
from typing import NamedTuple

from bjcalc.game.cards import ACE, SUIT_FIRST, SUITS
from bjcalc.game.charts.rows import ANY, SUITED, Family, Row
from bjcalc.game.hand import Hand
from bjcalc.readers.charts.labels import KIND_OF, Kind, ranks_in, squeezed

_MARKS = re.compile(rf"(free,?)?(doubled,?)?(?:({ANY}|{SUITED}|{'|'.join(SUITS)}),?)?")
"""What may come before a total, as in `free hard 16` and `suited 6,8`."""
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SPELLINGS = {
    r"^(?:a(?=1[2-9]$|2[01]$)(..)|(1[2-9]|2[01])s)$": r"soft\1\2",
    r"^(?:n(\d+)|(\d+)h)$": r"hard\1\2",
    r"^(\d+|[at])p$": r"pair\1",
    r",?\(no,?split\)$": "",
    r"11[,-]?11$": "a,a",
    r"(?<=\d)(?:~|\.\.)(?=\d)": "-",
}
"""Rarer spellings (`A18`, `18s`, `n16`, `16h`, `8p`, `11,11`, `5..8`), each with the usual one."""
_BUST = 22
_FROM = r"(?:>=|≥)(\d+)|(\d+)(?:\+|~|andup|andabove|ormore|orhigher)"
_UP_TO = r"(?:<=|≤|~)(\d+)|(\d+)(?:-|orless|orlower|andunder|andbelow)"


class Label(NamedTuple):
    """A row's label: some totals or pairs, and their base kind if the label says so."""

    kind: Kind | None
    values: range
    cards: int = 2
    """The fewest cards that the hands hold."""
    most_cards: int | None = None
    marks: Family = Family()
    """Whether the hands are free, doubled, suited, or of exact ranks."""

    def rows(self, section: Kind | None) -> list[Row]:
        """The chart's rows that it stands for, in a block of the kind `section`."""
        block = Family.of(section or "hard")
        is_aces = self.values == range(ACE, ACE + 1)
        if is_aces and block.base == "soft" and not self.marks.suit:
            return [Row(block.kind, 12)]
        base = "" if self.marks.ranks else (self.kind or block.base)
        family = self.marks._replace(base=base)
        if base != "pair" and not family.special:
            family = family._replace(
                free=family.free or block.free, doubled=family.doubled or block.doubled
            )
        values = (ACE if base == "pair" and value == 11 else value for value in self.values)
        return [Row(family.kind, value, self.cards) for value in values]


@lru_cache(maxsize=5000)
def label(text: str) -> Label | None:
    """`16`, `s18`, `P8,8`, `free hard 16`, `suited 6,8`, `hard 16 (4+ cards)`, `16 (2-3 cards)`."""
    text = re.sub(r"\.0$", "", squeezed(undated(text)))
    cards, most_cards = 2, None
    if length := re.search(r",?\((\d\d?)(\+|-\d\d?|),?cards\)$", text):
        text, cards = text[: length.start()], max(int(length[1]), 2)
        most_cards = None if length[2] == "+" else int(length[2].removeprefix("-") or cards)
    prefix = _MARKS.match(text)
    assert prefix
    free, doubled, suit_word = prefix.groups("")
    suit, text = suit_word.replace(ANY, ""), text[prefix.end() :]
    ranks = tuple(sorted(ranks_in(text))) if suit_word else ()
    names_exact_cards = len(set(ranks)) > 1 or len(ranks) > 2
    if names_exact_cards:
        total = Hand.of(ranks).total
        return Label(None, range(total, total + 1), marks=Family(suit=suit, ranks=ranks))
    if not (totals := _totals(text)):
        return None
    marks = Family(free=bool(free), doubled=bool(doubled), suit=suit)
    return Label(*totals, cards, most_cards, marks)


def _totals(text: str) -> tuple[Kind | None, range] | None:
    """`16`, `Hard 5-8`, `17+`, `s18`, `18S`, `8/18`, `A,7`, `A2-A3`, `A4/A5`, `P8,8`."""
    text = re.sub(r"\(\d+\)$", "", re.sub(r"\bace(?!s)", "a", text))
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    both_totals = re.fullmatch(r"(?:soft,?)?(\d\d?)/(\d\d)", text)
    if both_totals and int(both_totals[1]) + 10 == int(both_totals[2]):
        text = f"soft{both_totals[2]}"
    parts = re.fullmatch(
        r"(hard|soft|pairs?|split|[hsp]|)(?:of|,|-)?(.{1,16}?),?(hard|soft|)", text
    )
    if not parts:
        return None
    kind, body = KIND_OF.get(parts[1] or parts[3]), parts[2]
    span = re.fullmatch(r"(\d+)-(?!\1$)\d+", body)  # 9-11 is three totals, not a nine and an ace
    if not span and (single := _single(body, kind)):
        kind, value = single
        return kind, range(value, value + 1)
    if lowest := re.fullmatch(_FROM, body):
        return kind, range(min(int(lowest[1] or lowest[2]), _BUST), _BUST)
    if highest := re.fullmatch(_UP_TO, body):
        return kind, range(2, min(int(highest[1] or highest[2]), _BUST) + 1)
    return _between(body, kind)


def _between(text: str, kind: Kind | None) -> tuple[Kind | None, range] | None:
    """`5-8`, `A2-A3`, `A2-3`, or two neighbours such as `A4/A5`."""
    first, joint, last = text.replace("to", "-").partition("/" if "/" in text else "-")
    if re.fullmatch(r"a,?\d", first) and re.fullmatch(r"\d|10", last):
        last = f"a,{last}"
    start, stop = _single(first, kind), _single(last, kind)
    if not (start and stop and start[0] == stop[0]):
        return None
    low, high = sorted(11 if value == ACE else value for _, value in (start, stop))
    return (start[0], range(low, high + 1)) if joint == "-" or high == low + 1 else None


def _single(text: str, kind: Kind | None) -> tuple[Kind | None, int] | None:
    """One total, or the one row that some cards stand for."""
    if re.fullmatch(r"[1-9]|1[0-9]|2[01]", text):
        return kind, int(text)
    if re.fullmatch(SUIT_FIRST, text):  # `d9` may be a private label, and is no pair
        return None
    match sorted(ranks_in(text)):
        case [1, 1] if kind == "soft":
            return kind, 12
        case [1, other] if other != ACE and kind in (None, "soft"):
            return "soft", 11 + other
        case [first, *second] if second in ([], [first]) and kind in (None, "pair"):
            return "pair", first
    return None


def undated(text: str) -> str:
    """What was typed, if a spreadsheet made a date of it: `5-8` for `8-May` or `2026-05-08`."""
    words = re.split(r"[-/. ]", text.lower().removesuffix(" 00:00:00"))
    if len(words) == 2 and any(word in _MONTHS for word in words):
        words = [str(_MONTHS.index(word) + 1) if word in _MONTHS else word for word in words]
    elif len(words) == 3 and (years := [w for w in words if re.fullmatch(r"20\d\d", w)]):
        words.remove(years[0])
        if "2013" <= years[0] <= "2021" and "01" in words:  # 12-16 became 1 December 2016
            words[words.index("01")] = years[0][2:]
    else:
        return text
    numbers = [int(word) for word in words if re.fullmatch("[0-9]{1,2}", word)]
    return "{}-{}".format(*sorted(numbers)) if len(numbers) == 2 else text


def names_a_hand(text: str) -> bool:
    """Whether it names a hand, by its total or by its cards."""
    return bool(label(text) or bust_total(text)) or len(ranks_in(text.lower())) > 1


def bust_total(text: str) -> int | None:
    """`26` or `hard 22`. Only the labels around a bare one tell it from two cards."""
    match = re.fullmatch(r"(?i)(?:hard|soft|[hs])?[ ,_]?(2[2-9]|3[0-2])(?:\.0)?", text)
    return int(match[1]) if match else None
