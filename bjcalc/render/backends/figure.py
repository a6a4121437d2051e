"""What every drawing shares."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font

PLAIN_FONT, BOLD_FONT = "DejaVuSans", "DejaVuSans-Bold"


@contextmanager
def default_style() -> Iterator[None]:
    """Draw with none of the user's matplotlib settings. Also a decorator."""
    ours = {"pdf.fonttype": 42, "svg.hashsalt": "bjcalc"}
    with style.context(["default", ours]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # see `missing_letters`
        yield


def figure_bytes(figure: Figure, extension: str, *, dpi: float = 150, about: str = "") -> bytes:
    """The same drawing gives the same bytes: no dates, and no random names."""
    metadata = {"pdf": {"CreationDate": None, "Keywords": about}, "svg": {"Date": None}}
    picture = io.BytesIO()
    figure.savefig(picture, format=extension, dpi=dpi, metadata=metadata.get(extension))
    return picture.getvalue()


def font_file(font: str) -> str:
    return str(Path(matplotlib.get_data_path(), "fonts", "ttf", f"{font}.ttf"))


def missing_letters(text: str) -> str:
    """The letters that the font lacks, which a picture or a PDF shows as boxes."""
    drawn = FT2Font(font_file(BOLD_FONT)).get_charmap()
    return "".join(dict.fromkeys(c for c in text if not (c.isascii() or ord(c) in drawn)))
