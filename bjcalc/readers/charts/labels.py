"""The words that charts and tables use for upcards, hands and actions."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from bjcalc.errors import InputError
from bjcalc.game.cards import ACE, SUITS, TEN, parse_cards
from bjcalc.game.charts.chart import LETTERS, Cell
from bjcalc.game.charts.rows import ANY, COLUMNS, SUITED, Column, Family, Row
from bjcalc.game.hand import Hand
from bjcalc.game.moves import Action

Kind = str
"""A row's kind, such as `hard` or `free soft`."""
POINTS_TITLE = "Switch points"

_NAMES = "ace two three four five six seven eight nine ten jack queen king"
_CARD_OF = dict(zip(_NAMES.split(), "a23456789tjqk", strict=True))
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(("hard", "h"), "hard"),
    **dict.fromkeys(("soft", "s"), "soft"),
    **dict.fromkeys(("pair", "pairs", "split", "splits", "splitting", "p"), "pair"),
}
_FILLERS = {"total", "totals", "hand", "hands", "player", "table", "chart", "strategy"}
_SYNONYMS: dict[Action, str] = {
    "stand": "stand s st stay stick standing",
    "hit": "hit h draw hitting",
    "double": "double d dd db dbl doubledown dbldown doubling",
    "triple": "triple",
    "quadruple": "quadruple",
    "rescue": "rescue forfeit",
    "split": "split p sp spl splitting",
    "surrender": "surrender r u sr su sur surr",
}
_ACTION_OF = {word: action for action, words in _SYNONYMS.items() for word in words.split()}
_BY_LETTER = {letter.lower(): action for action, letter in LETTERS.items()}
_MARKS = re.compile(rf"(free,?)?(doubled,?)?(?:({ANY}|{SUITED}|{'|'.join(SUITS)}),?)?")
_ACTION_WORD = re.compile(
    r"(?i)(?<![a-z])(stand|stay|stick|hit|doubl|tripl|quadrupl|rescu|split|surrender)(?:e|t?ing)?"
    r"(?:[ _-]?down)?(?![a-z])"
)
_SURRENDERS = re.compile(
    r"(?i)\W*((late|early|when to) ?)?_?surrenders?([ _](table|chart|hands))?\W*"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TRUTH = {
    **dict.fromkeys(("", "none", "false", "no", "n", "0", "0.0"), False),
    **dict.fromkeys(("true", "yes", "y", "1", "1.0"), True),
}
_SPELLINGS = {
    r"^(?:a(?=1[2-9]$|2[01]$)(..)|(1[2-9]|2[01])s)$": r"soft\1\2",
    r"^(?:n(\d+)|(\d+)h)$": r"hard\1\2",
    r"^(\d+|[at])p$": r"pair\1",
    r"11[,-]?11$": "a,a",
    r"(?<=\d)(?:~|\.\.)(?=\d)": "-",
}
_FROM = r"(?:>=|≥)(\d+)|(\d+)(?:\+|~|andup|andabove|ormore|orhigher)"
_UP_TO = r"(?:<=|≤|~)(\d+)|(\d+)(?:-|orless|orlower|andunder|andbelow)"


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_:]+", "", re.sub("[\u2010-\u2015]", "-", text.lower()))


def _ranks(text: str) -> tuple[int, ...]:
    try:
        return parse_cards(_CARD_OF.get(text.removesuffix("s"), text))
    except InputError:
        return ()


@lru_cache(maxsize=5000)
def upcard(text: str) -> int | None:
    """`A`, `11`, `Ten`, `vs 5`, `T/J/Q/K`."""
    name = re.sub(r"^(dealer|upcard|up|vs?\.?)|\.0$", "", _squeezed(text))
    ranks = _ranks(name)
    return ranks[0] if len(ranks) == 1 or (len(ranks) > 2 and set(ranks) == {TEN}) else None


def two_cards(text: str) -> Column:
    """A column for the dealer's two cards: `16`, `A6`, `A,6`."""
    name = _squeezed(text).upper().replace(",", "").removesuffix(".0")
    return name if name in COLUMNS[2] else None


def number_of_cards(text: str) -> int | None:
    """A column of a game with no upcard: `3 cards`, `4+ cards`, or one for any number."""
    found = re.fullmatch(r"(?:([2-9]|1\d)\+?|any)cards|none", _squeezed(text))
    return found and int(found[1] or 2)


@lru_cache(maxsize=5000)
def section(text: str) -> Kind | None:
    """The kind of rows that a title such as `Soft totals` or `## Pairs` announces."""
    text = re.sub(r"^\W*(table|chart|part) ?\d+", "", text.lower())
    for title in (text, re.sub(r"\([^()]*\)", "", text)):  # brackets may hold the kind, or a remark
        words = set(re.findall("[a-z]+|[0-9]+", title)) - _FILLERS
        kinds = {
            _KINDS.get(word) if len(word) > 1 else None for word in words - {"free", "doubled"}
        }
        if len(kinds) == 1 and (kind := kinds.pop()):
            return (
                kind if kind == "pair" else Family(kind, "free" in words, "doubled" in words).kind
            )
    return None


def kind_named(text: str) -> Kind | None:
    """`soft`, `Pairs` or `H`."""
    return _KINDS.get(text.lower()) or section(text)


def kind_in(keys: Iterable[str]) -> Kind | None:
    """What the last title among them announces."""
    return next(filter(None, map(section, reversed(list(keys)))), None)


def names_surrenders(title: str) -> bool:
    return bool(_SURRENDERS.fullmatch(title))


def actions_in(title: str) -> list[Action]:
    """Those that a title such as `EV of doubling` names."""
    stems = (found[1].lower() for found in _ACTION_WORD.finditer(title))
    return list(dict.fromkeys(_ACTION_OF.get(stem) or _ACTION_OF[f"{stem}e"] for stem in stems))


def names_the_best(title: str) -> bool:
    """Whether it says that its values are those of each hand's best action."""
    return bool(re.search(r"(?i)(?<![a-z])(best|optimal)(?![a-z])", title))


def without_actions(title: str) -> str:
    return re.sub(r"(?i)\b(evs?|values?|of|best|optimal)\b", "", _ACTION_WORD.sub("", title))


def without_numpy(text: str) -> str:
    """`(np.int64(16), np.True_)` as it was meant."""
    return re.sub(r"np\.(?:u?int\d*|float\d*|bool_?)?|(?<=e)_\b", "", text)


def truth(text: str) -> bool | None:
    return _TRUTH.get(text.lower())


def undated(text: str) -> str:
    """What was typed, if a spreadsheet made a date of it: `5-8` for `8-May` or `2026-05-08`."""
    words = re.split(r"[-/. ]", text.lower().removesuffix(" 00:00:00"))
    if len(words) == 2 and (named := [w for w in words if w in _MONTHS]):
        words = [str(_MONTHS.index(w) + 1) if w in named else w for w in words]
    elif len(words) == 3 and (years := [w for w in words if re.fullmatch(r"20\d\d", w)]):
        words.remove(years[0])
        if "2013" <= years[0] <= "2021" and "01" in words:  # as in 12-16, which has no day
            words[words.index("01")] = years[0][2:]
    else:
        return text
    numbers = [int(word) for word in words if re.fullmatch("[0-9]{1,2}", word)]
    return "{}-{}".format(*sorted(numbers)) if len(numbers) == 2 else text


def names_a_hand(text: str) -> bool:
    """By its total or by its cards."""
    return bool(label(text) or bust_total(text)) or len(_ranks(text.lower())) > 1


def bust_total(text: str) -> int | None:
    """`26` or `hard 22`. Only the labels around a bare one tell it from two cards."""
    found = re.fullmatch(r"(?i)(?:hard|soft|[hs])?[ ,_]?(2[2-9]|3[0-2])(?:\.0)?", text)
    return int(found[1]) if found else None


def section_in_name(name: str) -> Kind | None:
    """The one kind of rows that a file's or a sheet's name mentions."""
    found = {_KINDS[word] for word in re.findall("hard|soft|pair|split", name.lower())}
    return found.pop() if len(found) == 1 else None


class Label(NamedTuple):
    """A row's label: some totals or pairs, and their base kind if the label says so."""

    kind: Kind | None
    values: range
    cards: int = 2
    most_cards: int | None = None
    marks: Family = Family()
    """What else it says of the hands."""

    def rows(self, section: Kind | None) -> list[Row]:
        around = Family.of(section or "hard")
        base = "" if self.marks.ranks else self.kind or around.base
        if self.values == range(ACE, ACE + 1) and around.base == "soft" and not self.marks.suit:
            return [Row(around.kind, 12)]
        family = self.marks._replace(base=base)
        if base != "pair" and not family.special:
            family = family._replace(
                free=family.free or around.free, doubled=family.doubled or around.doubled
            )
        ranks = (ACE if base == "pair" and value == 11 else value for value in self.values)
        return [Row(family.kind, value, self.cards) for value in ranks]


@lru_cache(maxsize=5000)
def label(text: str) -> Label | None:
    """`16`, `s18`, `P8,8`, `free hard 16`, `suited 6,8`, `hard 16 (4+ cards)`, `16 (2-3 cards)`."""
    text = re.sub(r"\.0$", "", _squeezed(undated(text)))
    cards, most = 2, None
    if longer := re.search(r",?\((\d\d?)(\+|-\d\d?|),?cards\)$", text):
        text, cards = text[: longer.start()], max(int(longer[1]), 2)
        most = None if longer[2] == "+" else int(longer[2][1:] or cards)
    said = _MARKS.match(text)
    assert said
    suit, text = (said[3] or "").replace(ANY, ""), text[said.end() :]
    marks = Family(free=bool(said[1]), doubled=bool(said[2]), suit=suit)
    ranks = tuple(sorted(_ranks(text))) if said[3] else ()
    if len(set(ranks)) > 1 or len(ranks) > 2:
        total = Hand.of(ranks).total
        return Label(None, range(total, total + 1), marks=Family(suit=suit, ranks=ranks))
    found = _totals(text)
    return found and Label(*found, cards, most, marks)


def _totals(text: str) -> tuple[Kind | None, range] | None:
    """`16`, `Hard 5-8`, `17+`, `s18`, `18S`, `8/18`, `A,7`, `A2-A3`, `A4/A5`, `P8,8`."""
    text = re.sub(r"\(\d+\)$", "", re.sub(r"\bace(?!s)", "a", text))
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    if (both := re.fullmatch(r"(?:soft,?)?(\d\d?)/(\d\d)", text)) and int(both[1]) + 10 == int(
        both[2]
    ):
        text = f"soft{both[2]}"
    parts = re.fullmatch(
        r"(hard|soft|pairs?|split|[hsp]|)(?:of|,|-)?(.{1,16}?),?(hard|soft|)", text
    )
    if not parts:
        return None
    kind, body = _KINDS.get(parts[1] or parts[3]), parts[2]
    span = re.fullmatch(r"(\d+)-(?!\1$)\d+", body)  # 9-11 is three totals, not a nine and an ace
    if not span and (one := _single(body, kind)):
        return one[0], range(one[1], one[1] + 1)
    if bound := re.fullmatch(f"{_FROM}|{_UP_TO}", body):
        value = min(int(bound[bound.lastindex or 0]), 22)
        return kind, range(value, 22) if bound[1] or bound[2] else range(2, value + 1)
    first, joint, last = body.replace("to", "-").partition("/" if "/" in body else "-")
    last = f"a,{last}" if re.fullmatch(r"a,?\d", first) and re.fullmatch(r"\d|10", last) else last
    start, stop = _single(first, kind), _single(last, kind)
    if start and stop and start[0] == stop[0]:
        values = sorted(11 if value == ACE else value for _, value in (start, stop))
        if joint == "-" or values[1] == values[0] + 1:
            return start[0], range(values[0], values[1] + 1)
    return None


def _single(text: str, kind: Kind | None) -> tuple[Kind | None, int] | None:
    """One total, or the one row that some cards stand for."""
    if re.fullmatch(r"[1-9]|1[0-9]|2[01]", text):
        return kind, int(text)
    match sorted(_ranks(text)):
        case [1, 1] if kind == "soft":
            return kind, 12
        case [1, other] if other != ACE and kind in (None, "soft"):
            return "soft", 11 + other
        case [first, *second] if second in ([], [first]) and kind in (None, "pair"):
            return "pair", first
    return None


def action(text: str) -> Action | None:
    return _ACTION_OF.get(_squeezed(text).replace("-", ""))


@lru_cache(maxsize=5000)
def cell(text: str) -> Cell | None:
    """`H`, `Ds`, `R/H`, `double down/stand`; in pair rows also `Y`, `N` and `Y/N`."""
    text = _squeezed(text)
    text = {"y": "p", "yes": "p", "y/n": "ph"}.get(text, text)
    if text in ("n", "no", "-"):
        return ()
    actions = [action(word) for word in re.split(r"/|,?else|,?otherwise|(?<=.)or(?=.)", text)]
    text = re.sub("^u", "r", text)
    letters = text if None in actions else "".join(LETTERS[a] for a in actions if a).lower()
    if re.fullmatch("r?p?(d?[hs]?|[tq][hs])|dr", letters) and letters:
        return tuple(_BY_LETTER[letter] for letter in letters)
    return None
