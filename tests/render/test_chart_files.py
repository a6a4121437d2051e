import csv
import re
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from bjcalc import Rules, best_chart, read_chart
from bjcalc.render.chart.printed_chart import colours
from tests.support import close

CROWDED = "-r '1D H17 DAS ES CHARLIE6 DAN' --exceptions"
NAME = '=cmd|"x";=1+1,<script>alert(1)</script> [a](b) $\\frac$ *b*'


@pytest.mark.parametrize("extension", ["csv", "json", "md", "html"])
def test_a_written_chart_reads_back(cli, extension):
    cli(f"chart {CROWDED} -o chart.{extension}")
    rules = Rules.parse("1D H17 DAS ES CHARLIE6 DAN")
    reading = read_chart(f"chart.{extension}", rules=rules)
    assert (reading.chart, reading.assumptions) == (best_chart(rules), ())


def test_the_terminals_chart_reads_back(cli):
    Path("chart.txt").write_text(cli("chart").out)
    assert cli("edge --strategy chart.txt --json").json["ev"] == close(-0.004108836136926)


@pytest.mark.slow
@pytest.mark.parametrize(("paper", "width"), [("a4", 595), ("letter", 612), ("pocket", 210)])
def test_the_pdf_is_one_page(cli, paper, width):
    cli(f"chart {CROWDED} --paper {paper} -o chart.pdf")
    (page,) = PdfReader("chart.pdf").pages
    assert round(page.mediabox.width) == width
    assert all(words in page.extract_text() for words in ("edge", "insurance", "soft 17", "17"))


def test_the_fills_differ_in_grey():
    fills = [colours((action,))[0] for action in ("hit", "stand", "double", "split", "surrender")]
    greys = [sum(map(float.__mul__, (0.3, 0.59, 0.11), bytes.fromhex(f[1:]))) for f in fills]
    assert all(lighter - darker > 30 for lighter, darker in pairwise(greys))


@pytest.mark.slow
def test_a_games_name_stays_text(cli):
    Path("game.toml").write_text(f"name = '{NAME}'\ndecks = 2")
    for extension in ("csv", "md", "html", "svg", "pdf"):
        assert cli(f"chart -r game.toml -o chart.{extension}").status == 0
    lines = Path("chart.csv").read_text().splitlines()
    assert [f"Game: {NAME}"] in list(csv.reader(lines))
    assert not re.search(r"<script|[^\\]\[a|[^\\]\*b", Path("chart.md").read_text())
    assert "<script>alert" not in Path("chart.html").read_text()
    assert not [node for node in ElementTree.parse("chart.svg").iter() if "script" in node.tag]
    assert "$\\frac$" in PdfReader("chart.pdf").pages[0].extract_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chart -o chart.doc", "unknown extension"),
        ("chart -o nowhere/chart.pdf", "No such file"),
        ("chart --paper a3", "unknown paper"),
        ("chart --strategy optimal", "fits no chart"),
        ("edge --strategy basik", "did you mean basic"),
        ("tables --decks 2", "--out"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(line).refused(cause)


def test_a_failure_leaves_the_old_file_whole(cli, monkeypatch):
    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    Path("chart.csv").write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    ran = cli("chart -o chart.csv")
    assert (ran.status, ran.err) == (3, "bjcalc: chart.csv: No space left on device\n")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
