"""The typeface of pictures and PDFs. Few are wider, so what fits in it fits in a browser's too."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from reportlab.pdfbase.ttfonts import TTFont


@cache
def font(*, bold: bool) -> Any:
    """It comes with matplotlib, which is slow to import."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    name = "DejaVuSans-Bold" if bold else "DejaVuSans"
    return TTFont(name, Path(matplotlib.origin).parent / f"mpl-data/fonts/ttf/{name}.ttf")


@lru_cache(maxsize=5000)
def ems(text: str, *, bold: bool = False) -> float:
    """The width of a text, as a multiple of the font's size."""
    return float(font(bold=bold).stringWidth(text, 1))


def wrapped(text: str, width: float, *, bold: bool = False) -> list[str]:
    """In lines of up to so many ems. A word that is longer is broken."""
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and ems(f"{lines[-1]} {word}", bold=bold) > width:
            lines.append("")
        for letter in f" {word}" if lines[-1] else word:
            if ems(lines[-1] + letter, bold=bold) > width:
                lines.append("")
            lines[-1] += letter
    return lines


def missing_letters(text: str) -> str:
    """The letters that the font lacks, which a picture or a PDF shows as boxes."""
    drawn = font(bold=True).face.charToGlyph
    return "".join(dict.fromkeys(c for c in text if not (c.isascii() or ord(c) in drawn)))
