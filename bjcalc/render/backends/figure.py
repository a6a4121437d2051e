"""Pictures, which matplotlib draws."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib import style
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjcalc.render.drawing import Box, Drawing


@contextmanager
def default_style() -> Iterator[None]:
    """Draw with none of the user's matplotlib settings. Also a decorator."""
    ours = {"pdf.fonttype": 42, "svg.hashsalt": "bjcalc"}
    with style.context(["default", ours]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # see `missing_letters`
        yield


def figure_bytes(figure: Figure, extension: str, *, dpi: float = 150) -> bytes:
    """The same drawing gives the same bytes: no dates, and no random names."""
    metadata = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
    picture = io.BytesIO()
    figure.savefig(picture, format=extension, dpi=dpi, metadata=metadata.get(extension))
    return picture.getvalue()


@default_style()
def drawing_bytes(drawing: Drawing, extension: str, dpi: float) -> bytes:
    width, height, marks = drawing
    figure = Figure((width / 72, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for mark in marks:
        if isinstance(mark, Box):
            box = Rectangle((mark.x, mark.y), mark.width, mark.height, linewidth=mark.edge_width)
            box.set(facecolor=mark.fill or "none", edgecolor=mark.edge or "none")
            axes.add_artist(box)
        else:
            weight = "bold" if mark.bold else "normal"
            font = {"size": mark.size, "color": mark.colour, "weight": weight, "ha": mark.align}
            axes.text(mark.x, mark.baseline, mark.text, font, parse_math=False)
    return figure_bytes(figure, extension, dpi=dpi)
