"""The paragraphs and tables that a report is made of, whatever it is printed on."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Tone = Literal["plain", "heading", "strong", "note", "good", "bad", "code"]
INK, MUTED = "#1b1f24", "#565e68"
_LETTER_EMS, _PADDING_EMS = 0.66, 0.9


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
    def lines(self) -> list[Sequence[str]]:
        """The header, if there is one, and then the rows."""
        return [self.header, *self.rows] if self.header else list(self.rows)

    @property
    def least_width(self) -> float:
        """In ems, with every word on a line of its own."""
        columns = (" ".join(cells).split() for cells in zip(*self.lines, strict=True))
        longest_words = (max(map(len, words), default=0) for words in columns)
        return sum(letters * _LETTER_EMS + _PADDING_EMS for letters in longest_words)

    def without_empty_columns(self) -> "Table":
        kept = [c for c, cells in enumerate(zip(*self.rows, strict=True)) if any(cells)]
        return self._replace(
            rows=[[row[c] for c in kept] for row in self.rows],
            header=[self.header[c] for c in kept if self.header],
            align="".join(">" if self.right_aligned(c) else "<" for c in kept),
        )


class Picture(NamedTuple):
    description: str
    png: bytes

    @property
    def address(self) -> str:
        """One that holds the picture, so that a document needs no other file."""
        from base64 import b64encode

        return f"data:image/png;base64,{b64encode(self.png).decode()}"


Block = Text | Table


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
