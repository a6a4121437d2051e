"""Looking at a PDF's letters, as a reader would."""

from collections import defaultdict

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage


def pages_of(path):
    device = PDFPageAggregator(resources := PDFResourceManager())
    with open(path, "rb") as file:
        for page in PDFPage.get_pages(file):
            PDFPageInterpreter(resources, device).process_page(page)
            yield device.get_result()


def letters_in(item):
    if isinstance(item, LTChar):
        return [item] if item.get_text().strip() else []
    return [letter for child in getattr(item, "_objs", ()) for letter in letters_in(child)]


def flaws(page):
    """Letters that are under 6 points, off the page, or on top of another."""
    found, near = [], defaultdict(list)
    for letter in letters_in(page):
        if letter.size < 5.99:
            found.append(f"{letter.get_text()} has {letter.size:.1f} points")
        if min(letter.x0, letter.y0, page.width - letter.x1, page.height - letter.y1) < 5:
            found.append(f"{letter.get_text()} is at the edge")
        column, row = letter.x0 // 30, letter.y0 // 30
        for other in (o for x in (-1, 0, 1) for y in (-1, 0, 1) for o in near[column + x, row + y]):
            across = min(letter.x1, other.x1) - max(letter.x0, other.x0)
            down = min(letter.y1, other.y1) - max(letter.y0, other.y0)
            if across > 0.25 * letter.size and down > 0.2 * letter.size:  # more than kerning
                found.append(f"{letter.get_text()} overlaps {other.get_text()}")
        near[column, row].append(letter)
    return found


def printed_text(path, pages):
    """All its letters, once it is seen to have so many pages and no flaw."""
    printed = list(pages_of(path))
    found = [flaw for page in printed for flaw in flaws(page)]
    assert (len(printed), found) == (pages, []), (len(printed), found[:5])
    return "".join(letter.get_text() for page in printed for letter in letters_in(page))


def says(text, words):
    return words.replace(" ", "") in text
