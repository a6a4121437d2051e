"""What the text in a chart's cell says to play: a code, a number, or each action's value."""

import re
from collections import defaultdict
from collections.abc import Mapping

from bjcalc.errors import AmbiguousError, InputError, quote
from bjcalc.game.charts.chart import Cell
from bjcalc.game.charts.policy import GYM_ACTIONS
from bjcalc.readers.charts import labels, row_labels
from bjcalc.readers.charts.labelled import BLANK, LabelledCell, is_number
from bjcalc.readers.tables.sheets import SAVE_THE_WORKBOOK
from bjcalc.written import plain

GYM_NOTE = "0 is stand and 1 is hit, as in Gymnasium"
GYM_GUESS = "it took 0 for stand and 1 for hit (to name them, {advice})"
_INDICES = re.compile(r"(?<=.)\((?:[A-Z][a-z]*(?:<|&lt;)?-?[\d.]+\+?,?){1,9}\)$")
"""The index plays that follow a cell's code, as in `Rh(H<0,Rs4+)`."""
_FOLDED = re.compile(r"(?i)(f?[srdtq][dtqhsr]{0,2})([3-9])")
_MARK = "*\\"
"""What marks a cell that a row for exact cards overrides, with Markdown's escape."""
_ORDER = ("surrender", "split", "double", "triple", "quadruple", "hit", "stand")
"""The order in which a code lists its actions."""
_FRACTIONAL = re.compile(r"-?\d*\.\d*[1-9].*")


class Codes:
    """The usual codes for plays, and the user's `private` ones, which come first."""

    def __init__(self, private: Mapping[str, str], assumptions: list[str]) -> None:
        self.assumptions = assumptions
        self.private: dict[str, Cell] = {}
        for text, meaning in private.items():
            if (cell := labels.play(meaning)) is None:
                raise InputError(f"{text}={meaning} names no action; write one such as B=Ds")
            self.private[str(text)] = cell

    def play(self, text: str) -> Cell | None:
        text, _ = self.unfolded(_bare(text, marked=text not in self.private))
        cell = self.private.get(text, labels.play(text))
        return self.private.get(text.swapcase()) if cell is None else cell

    def unfolded(self, text: str) -> tuple[str, int | None]:
        """`S4` is `S`, with a hit from 4 cards on. Other codes have no such number."""
        folded = None if text in self.private else _FOLDED.fullmatch(text)
        return (folded[1], int(folded[2])) if folded and labels.play(folded[1]) else (text, None)

    def surrenders(self, text: str) -> bool | None:
        """Whether a cell in a table of surrenders says yes. None if it says neither."""
        cell = self.play(text)
        if cell is None or text[0] in "Yy":
            return labels.truth(text)
        return "surrender" in cell

    def plays(self, cells: list[LabelledCell]) -> list[LabelledCell]:
        """The cells that give a play. If they give each action's value instead, the best plays."""
        row_names = (row_labels.label(cell.hand) for cell in cells)
        has_exact_rows = any(label and label.marks.special for label in row_names)
        if any(_INDICES.search(cell.text) for cell in cells):
            self.assumptions.append("the indices in brackets are left out")
        action_values = [cell for cell in cells if cell.action and is_number(cell.text)]
        may_be_codes = [cell for cell in cells if not _FRACTIONAL.fullmatch(cell.text)]
        if not action_values or any(not cell.action for cell in may_be_codes):
            return [
                self._with_code(cell, _bare(cell.text, marked=has_exact_rows))
                for cell in may_be_codes
            ]
        for cell in may_be_codes:
            if plain(cell.text) not in BLANK and not is_number(cell.text):
                raise InputError(f"{cell.where}: {quote(cell.text)} is not a number")
        return self._best_plays(action_values)

    def _with_code(self, cell: LabelledCell, code: str) -> LabelledCell:
        """The cell with this code as its text. Gymnasium's 0 and 1 become words, as a guess."""
        if not (cell.state and code in GYM_ACTIONS and code not in self.private):
            return cell._replace(text=code)
        self.assumptions.append(GYM_NOTE)
        guess = GYM_GUESS.format(advice="give --code 0=H --code 1=S, or --code 0=S --code 1=H")
        return cell.guessing(guess)._replace(text=GYM_ACTIONS[code])

    def _best_plays(self, action_values: list[LabelledCell]) -> list[LabelledCell]:
        by_decision: dict[tuple[object, ...], list[LabelledCell]] = defaultdict(list)
        for cell in action_values:
            if plain(cell.text) not in (*BLANK, "nan"):
                by_decision[cell.kind, cell.hand, cell.up].append(cell)
        self.assumptions.append("each hand takes the action of the highest value, or the first")
        best = []
        for options in by_decision.values():
            best_first = sorted(options, key=_value, reverse=True)
            ranked = [self._with_code(cell, cell.action) for cell in best_first]
            code = self._with_fallbacks([cell.text for cell in ranked])
            best.append(ranked[0]._replace(action="", text=code))
        return best

    def _with_fallbacks(self, ranked: list[str]) -> str:
        """One code for the best action and, should it not be allowed, the next ones."""
        plays = list(map(self.play, ranked))
        if unknown := [text for text, play in zip(ranked, plays, strict=True) if not play]:
            return unknown[0]
        kept: list[str] = []
        for action in (action for play in plays for action in play or ()):
            if action in _ORDER and (not kept or _ORDER.index(action) > _ORDER.index(kept[-1])):
                kept.append(action)
            if action in ("hit", "stand") or "split" in kept:
                break
        return "/".join(kept)

    def require_play(self, text: str, spellings: set[str]) -> Cell:
        """A cell's play, or an error that says why not. `spellings` are the chart's codes."""
        if not text:
            raise InputError("the cell is empty")
        if text.startswith("=") and text not in self.private:
            raise InputError(f"the formula {quote(text)} has no saved value; {SAVE_THE_WORKBOOK}")
        if (cell := self.private.get(text, labels.play(text))) is None:
            cell = self.private.get(text.swapcase())
        if cell is None:
            unknown = sorted(
                other[:20] for other in spellings - {text, ""} if self.play(other) is None
            )
            flags = " ".join(f"--code {code}=?" for code in [text[:20], *unknown[:8]])
            raise AmbiguousError(
                f"unknown action {quote(text)}; say what it means with {flags}, "
                "where ? is H, S, Dh, Ds, P, Rh, Rs or Rp"
            )
        in_both_cases = {text, text.upper()} <= spellings - self.private.keys()
        if len(text) == 1 and text.islower() and in_both_cases:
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
    if marked:
        text = text.rstrip(_MARK) or text
    return re.sub(r"(?<=^\d)\.0$", "", text)


def _value(cell: LabelledCell) -> float:
    return float(plain(cell.text).rstrip(" %").replace(",", "."))
