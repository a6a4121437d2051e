"""What the text in a chart's cell says to play: a code, a number, or each action's value."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile

from bjcalc.errors import AmbiguousError, InputError, quote
from bjcalc.game.charts.chart import Cell
from bjcalc.game.charts.policy import GYM_ACTIONS
from bjcalc.readers.charts import labels
from bjcalc.readers.charts.labelled import BLANK, Labelled, is_number
from bjcalc.readers.tables.sheets import UNSAVED
from bjcalc.written import plain

GYM_NOTE = "0 is stand and 1 is hit, as in Gymnasium"
GYM_GUESS = "it took 0 for stand and 1 for hit (to name them, {advice})"
_INDICES = re.compile(r"(?<=.)\((?:[A-Z][a-z]*(?:<|&lt;)?-?[\d.]+\+?,?){1,9}\)$")
"""Those that follow a cell's code, as in `Rh(H<0,Rs4+)`."""
_MARK = "*\\"
"""What marks a cell that a row for exact cards overrides, with Markdown's escape."""
_ORDER = ("surrender", "split", "double", "triple", "quadruple", "hit", "stand")


class Codes:
    def __init__(self, private: Mapping[str, str], assumptions: list[str]) -> None:
        self.assumptions = assumptions
        self.private: dict[str, Cell] = {}
        for text, meaning in private.items():
            if (cell := labels.cell(meaning)) is None:
                raise InputError(f"{text}={meaning} names no action; write one such as B=Ds")
            self.private[str(text)] = cell

    def play(self, text: str) -> Cell | None:
        text = _bare(text, marked=text not in self.private)
        cell = self.private.get(text, labels.cell(text))
        return self.private.get(text.swapcase()) if cell is None else cell

    def surrenders(self, text: str) -> bool | None:
        """In a table of surrenders."""
        cell = self.play(text)
        return labels.truth(text) if cell is None or text[0] in "Yy" else "surrender" in cell

    def plays(self, cells: list[Labelled]) -> list[Labelled]:
        """The cells that give a play; or else, from each action's value, the best."""
        marked = any((label := labels.label(c.hand)) and label.marks.special for c in cells)
        if any(_INDICES.search(cell.text) for cell in cells):
            self.assumptions.append("the indices in brackets are left out")
        valued = [c for c in cells if c.action and is_number(c.text)]
        others = [c for c in cells if not re.fullmatch(r"-?\d*\.\d*[1-9].*", c.text)]
        if any(not cell.action for cell in others) or not valued:
            named = (c._replace(text=_bare(c.text, marked=marked)) for c in others)
            return [self.noting(c.text, c)._replace(text=self.named(c.text, c)) for c in named]
        for cell in others:
            if plain(cell.text) not in BLANK and not is_number(cell.text):
                raise InputError(f"{cell.place}: {quote(cell.text)} is not a number")
        return self.best_of(valued)

    def is_gym(self, text: str, cell: Labelled) -> bool:
        return cell.state and text in GYM_ACTIONS and text not in self.private

    def noting(self, text: str, cell: Labelled) -> Labelled:
        """The cell, with the guess that reading this text takes."""
        guess = GYM_GUESS.format(advice="give --code 0=H --code 1=S, or --code 0=S --code 1=H")
        return cell.guessing(guess) if self.is_gym(text, cell) else cell

    def named(self, text: str, cell: Labelled) -> str:
        if self.is_gym(text, cell):
            self.assumptions.append(GYM_NOTE)
            return GYM_ACTIONS[text]
        return text

    def best_of(self, valued: list[Labelled]) -> list[Labelled]:
        by_hand: dict[tuple[object, ...], list[tuple[float, Labelled]]] = defaultdict(list)
        for cell in (cell for cell in valued if plain(cell.text) not in (*BLANK, "nan")):
            value = float(plain(cell.text).rstrip(" %").replace(",", "."))
            by_hand[cell.kind, cell.hand, cell.up].append((value, cell))
        self.assumptions.append("each hand takes the action of the highest value, or the first")
        best = []
        for own in by_hand.values():
            ranked = [cell for _, cell in sorted(own, key=lambda found: -found[0])]
            texts = [self.named(cell.action, cell) for cell in ranked]
            first = self.noting(ranked[0].action, ranked[0])
            best.append(first._replace(action="", text=self.in_turn(texts)))
        return best

    def in_turn(self, texts: list[str]) -> str:
        """The best action and, should it not be allowed, the next ones."""
        plays = list(map(self.play, texts))
        if unknown := [text for text, cell in zip(texts, plays, strict=True) if not cell]:
            return unknown[0]
        actions = [action for cell in plays for action in cell or ()]
        limited = list(takewhile(lambda action: action not in ("hit", "stand"), actions))
        kept: list[str] = []
        for action in actions[: len(limited) + 1]:
            if action in _ORDER and not (kept and _ORDER.index(action) <= _ORDER.index(kept[-1])):
                kept.append(action)
        return "/".join(kept[: kept.index("split") + 1] if "split" in kept else kept)

    def known(self, text: str, spellings: set[str]) -> Cell:
        """`spellings` are all the chart's."""
        if not text:
            raise InputError("the cell is empty")
        if text.startswith("=") and text not in self.private:
            raise InputError(f"the formula {quote(text)} has no saved value; {UNSAVED}")
        if (cell := self.private.get(text, labels.cell(text))) is None:
            cell = self.private.get(text.swapcase())
        if cell is None:
            unknown = sorted(t[:20] for t in spellings if t != text and t and self.play(t) is None)
            flags = " ".join(f"--code {code}=?" for code in [text[:20], *unknown[:8]])
            raise AmbiguousError(
                f"unknown action {quote(text)}; say what it means with {flags}, "
                "where ? is H, S, Dh, Ds, P, Rh, Rs or Rp"
            )
        if (
            len(text) == 1
            and text.islower()
            and {text, text.upper()} <= spellings - {*self.private}
        ):
            raise AmbiguousError(
                f"the chart has both {text} and {text.upper()}; say what {text} means, "
                f"as in --code {text}=R{text} or --code {text}={text.upper()}"
            )
        if text[0] in "Uu" and text not in self.private:
            self.assumptions.append("U is surrender")
        return cell


def _bare(text: str, *, marked: bool) -> str:
    """A code without its indices or its mark, and a number without a spreadsheet's `.0`."""
    text = _INDICES.sub("", text)
    return re.sub(r"(?<=^\d)\.0$", "", (marked and text.rstrip(_MARK)) or text)
