"""What every matplotlib drawing shares."""

import io
import warnings

from matplotlib import rc_context
from matplotlib.figure import Figure


def figure_bytes(figure: Figure, extension: str, *, dpi: float = 150, about: str = "") -> bytes:
    """The same drawing gives the same bytes: no dates, and no random names."""
    metadata = {"pdf": {"CreationDate": None, "Keywords": about}, "svg": {"Date": None}}
    picture = io.BytesIO()
    with rc_context({"pdf.fonttype": 42, "svg.hashsalt": "bjcalc"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(picture, format=extension, dpi=dpi, metadata=metadata.get(extension))
    return picture.getvalue()
