import csv
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

from tests.support import ROOT, close, reference

DECIMAL = re.compile(r"-?\d+\.\d+(?:e-\d+)?")


def contents(path):
    """A file's words and its figures. A PDF's keywords hold a digest of all that it shows."""
    text = PdfReader(path).metadata.keywords if path.suffix == ".pdf" else path.read_text("utf-8")
    return DECIMAL.sub("#", text), [float(figure) for figure in DECIMAL.findall(text)]


def files(folder):
    return sorted(path.relative_to(folder) for path in folder.rglob("[!.]*.*"))


@pytest.mark.slow
def test_the_committed_tables_are_current(cli):
    assert cli("tables").status == 0
    assert files(Path("tables")) == files(ROOT / "tables"), "run `make tables`"
    for name in files(Path("tables")):
        (words, figures), (kept_words, kept) = (
            contents("tables" / name),
            contents(ROOT / "tables" / name),
        )
        assert words == kept_words, f"{name} is stale: run `make tables`"
        assert figures == close(kept), f"{name} is stale: run `make tables`"


def test_the_two_card_table_agrees_with_farmers():
    with (ROOT / "tables/two_card_hands.csv").open() as file:
        table = {(row["hand"], row["up"]): row for row in csv.DictReader(file)}
    assert len(table) == 550
    for row in reference("default_game_hands"):
        hand = "".join(" A23456789T"[int(row[card])] for card in ("card1", "card2"))
        ours = table[hand, "A" if row["up"] == "1" else row["up"]]
        assert float(ours["double"]) == close(row["double"])


@pytest.mark.slow
def test_any_game_gets_the_full_set(cli):
    assert cli("tables -r '1D SPL0 ENHC' --out one").status == 0
    assert files(Path("one")) == [name for name in files(ROOT / "tables") if len(name.parts) == 1]
    assert "AAAA2,HHHHHHHHH-" in Path("one/best_play.csv").read_text()
