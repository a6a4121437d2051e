"""The words that charts and tables use for upcards, kinds of hand and actions."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bjcalc.errors import InputError
from bjcalc.game.cards import TEN, parse_cards
from bjcalc.game.charts.chart import LETTERS, Cell
from bjcalc.game.charts.rows import COLUMNS, Column, Family
from bjcalc.game.moves import Action

Kind = str
"""A row's kind, such as `hard` or `free soft`."""
POINTS_TITLE = "Switch points"

KIND_OF: dict[str, Kind] = {
    **dict.fromkeys(("hard", "h"), "hard"),
    **dict.fromkeys(("soft", "s"), "soft"),
    **dict.fromkeys(("pair", "pairs", "split", "splits", "splitting", "p"), "pair"),
}
_FILLERS = {"total", "totals", "hand", "hands", "player", "table", "chart", "strategy", "bet"}
ACTION_WORDS: dict[Action, str] = {
    "stand": "stand s st stay stick standing",
    "hit": "hit h draw hitting",
    "double": "double d dd db dbl doubledown dbldown doubling",
    "triple": "triple",
    "quadruple": "quadruple",
    "rescue": "rescue forfeit",
    "split": "split p sp spl splitting",
    "surrender": "surrender r u sr su sur surr",
}
_ACTION_OF = {word: action for action, words in ACTION_WORDS.items() for word in words.split()}
_BY_LETTER = {letter.lower(): action for action, letter in LETTERS.items()}
_ACTION_IN_TITLE = re.compile(
    r"(?i)(?<![a-z])(stand|stay|stick|hit|doubl|tripl|quadrupl|rescu|split|surrender)(?:e|t?ing)?"
    r"(?:[ _-]?down)?(?![a-z])"
)
_SURRENDERS = re.compile(
    r"(?i)\W*((late|early|when to) ?)?_?surrenders?([ _](table|chart|hands))?\W*"
)
_TRUTH = {
    **dict.fromkeys(("", "none", "false", "no", "n", "0", "0.0"), False),
    **dict.fromkeys(("true", "yes", "y", "1", "1.0"), True),
}


def squeezed(text: str) -> str:
    """In lower case, with plain hyphens, and without spaces, underscores or colons."""
    return re.sub(r"[\s_:]+", "", re.sub("[\u2010-\u2015]", "-", text.lower()))


def ranks_in(text: str) -> tuple[int, ...]:
    """The cards that `a7` or `eights` names, or none."""
    try:
        return parse_cards(re.sub("(?<=[a-z]{3})s$", "", text))
    except InputError:
        return ()


@lru_cache(maxsize=5000)
def upcard(text: str) -> int | None:
    """`A`, `11`, `Ten`, `vs 5`, `T/J/Q/K`."""
    name = re.sub(r"^(dealer|upcard|up|vs?\.?)|\.0$", "", squeezed(text))
    ranks = ranks_in(name)
    lists_the_tens = len(ranks) > 2 and set(ranks) == {TEN}
    return ranks[0] if len(ranks) == 1 or lists_the_tens else None


def two_cards(text: str) -> Column:
    """A column for the dealer's two cards: `16`, `A6`, `A,6`."""
    name = squeezed(text).upper().replace(",", "").removesuffix(".0")
    return name if name in COLUMNS[2] else None


def number_of_cards(text: str) -> int | None:
    """A column of a game with no upcard: `3 cards`, `4+ cards`, or one for any number."""
    match = re.fullmatch(r"(?:([2-9]|1\d)\+?|any)cards|none", squeezed(text))
    return int(match[1] or 2) if match else None


def names_a_column(text: str) -> bool:
    """Whether it heads a chart's column in some game."""
    return bool(upcard(text) or two_cards(text) or number_of_cards(text))


@lru_cache(maxsize=5000)
def section(text: str) -> Kind | None:
    """The kind of rows that a title such as `Soft totals` or `## Pairs` announces."""
    text = re.sub(r"^\W*(table|chart|part) ?\d+", "", text.lower())
    for title in (text, re.sub(r"\([^()]*\)", "", text)):  # brackets may hold the kind, or a remark
        words = set(re.findall("[a-z]+|[0-9]+", title)) - _FILLERS
        kinds = {
            KIND_OF.get(word) if len(word) > 1 else None for word in words - {"free", "doubled"}
        }
        if len(kinds) == 1 and (kind := kinds.pop()):
            if kind == "pair":
                return kind
            return Family(kind, free="free" in words, doubled="doubled" in words).kind
    return None


def kind_named(text: str) -> Kind | None:
    """`soft`, `Pairs` or `H`."""
    return KIND_OF.get(text.lower()) or section(text)


def kind_in(keys: Iterable[str]) -> Kind | None:
    """The kind of rows that the last title among the keys announces."""
    return next(filter(None, map(section, reversed(list(keys)))), None)


def names_surrenders(title: str) -> bool:
    return bool(_SURRENDERS.fullmatch(title))


def actions_in(title: str) -> list[Action]:
    """The actions that a title such as `EV of doubling` names."""
    stems = (match[1].lower() for match in _ACTION_IN_TITLE.finditer(title))
    return list(dict.fromkeys(_ACTION_OF.get(stem) or _ACTION_OF[f"{stem}e"] for stem in stems))


def names_the_best(title: str) -> bool:
    """Whether it says that its values are those of each hand's best action."""
    return bool(re.search(r"(?i)(?<![a-z])(best|optimal)(?![a-z])", title))


def without_actions(title: str) -> str:
    return re.sub(r"(?i)\b(evs?|values?|of|best|optimal)\b", "", _ACTION_IN_TITLE.sub("", title))


def without_numpy(text: str) -> str:
    """Take NumPy's type names out of text such as `(np.int64(16), np.True_)`."""
    return re.sub(r"np\.(?:u?int\d*|float\d*|bool_?)?|(?<=e)_\b", "", text)


def truth(text: str) -> bool | None:
    return _TRUTH.get(text.lower())


def section_in_name(name: str) -> Kind | None:
    """The one kind of rows that a file's or a sheet's name mentions."""
    kinds = {KIND_OF[word] for word in re.findall("hard|soft|pair|split", name.lower())}
    return kinds.pop() if len(kinds) == 1 else None


def action(text: str) -> Action | None:
    return _ACTION_OF.get(squeezed(text).replace("-", ""))


@lru_cache(maxsize=5000)
def play(text: str) -> Cell | None:
    """`H`, `Ds`, `R/H`, `double down/stand`, `FD`; in pair rows also `Y`, `N` and `Y/N`."""
    text = re.sub("^f(?=[dp])", "", squeezed(text))  # a free double or split
    text = {"y": "p", "yes": "p", "y/n": "ph"}.get(text, text)
    if text in ("n", "no", "-"):
        return ()
    actions = [action(word) for word in re.split(r"/|,?else|,?otherwise|(?<=.)or(?=.)", text)]
    text = re.sub("^u", "r", text)
    letters = text if None in actions else "".join(LETTERS[a] for a in actions if a).lower()
    in_order_of_preference = re.fullmatch("r?p?(d?[hs]?|[tq][hs])|dr", letters)
    if letters and in_order_of_preference:
        return tuple(_BY_LETTER[letter] for letter in letters)
    return None
