import csv
import re
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

from bjcalc import InputError, Row, Rules, best_chart, house_edge, read_chart
from bjcalc.render.chart.printed_chart import colours
from tests.render.printed import printed_text, says
from tests.support import close

CROWDED = "-r '1D H17 DAS ES CHARLIE6 DAN' --exceptions"
NAME = '=cmd|"x";=1+1,<script>alert(1)</script> [a](b) $\\frac$ *b*'


@pytest.mark.parametrize("extension", ["csv", "json", "html"])
def test_a_written_chart_reads_back(cli, extension):
    cli(f"chart {CROWDED} -o chart.{extension}")
    rules = Rules.parse("1D H17 DAS ES CHARLIE6 DAN")
    reading = read_chart(f"chart.{extension}", rules=rules)
    assert (reading.chart, reading.assumptions) == (best_chart(rules), ())


def test_the_terminals_chart_reads_back(cli):
    Path("chart.txt").write_text(cli("chart").out)
    assert cli("edge --strategy chart.txt --json").json["ev"] == close(-0.004108836136926)


@pytest.mark.parametrize(
    ("game", "width"), [("6D OBBO", 120), ("free-bet", 90), ("pontoon", 70), ("pontoon", 66)]
)
def test_the_rules_above_the_terminals_chart_are_no_header(cli, monkeypatch, game, width):
    """Wrapped, they have lines such as `dealer stops at 5 cards, a doubled hand may hit`."""
    monkeypatch.setenv("COLUMNS", str(width))
    Path("chart.txt").write_text(cli(f"chart -r '{game}'").out)
    rules = Rules.parse(game)
    chart = read_chart("chart.txt", rules=rules).chart
    assert house_edge(rules, strategy=chart).ev == close(house_edge(rules, strategy="basic").ev)


def test_numbers_of_cards_in_cells_read_back(cli):
    rules = Rules.parse("1D H17 DAS ES CHARLIE6 DAN")
    cli(f"chart {CROWDED} -o chart.md")
    assert "| S5 |" in Path("chart.md").read_text()
    chart = read_chart("chart.md", rules=rules).chart
    assert house_edge(rules, strategy=chart).ev == close(house_edge(rules, strategy="basic").ev)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "code"),
    [
        ('6D DAN LS CHARLIE5 surrender_any_cards=true forbid=[{action="hit",cards=2}]', "Rdh3"),
        ('6D pays=[{cards="11+",pays="3:1"}]', "S9"),
    ],
)
def test_charts_with_long_codes_or_long_hands_read_back(cli, game, code):
    rules = Rules.parse(game)
    cli(f"chart -r '{game}' -o chart.md")
    assert f"| {code} |" in Path("chart.md").read_text()
    chart = read_chart("chart.md", rules=rules).chart
    assert house_edge(rules, strategy=chart).ev == close(house_edge(rules, strategy="basic").ev)


def test_what_a_number_in_a_cell_means(cli):
    plain = cli("chart").out
    twelve = next(line for line in plain.splitlines() if line.startswith("  12 "))
    Path("chart.txt").write_text(plain.replace(twelve, "  12  H H S4 S5 S H H H H H"))
    cells = read_chart("chart.txt").chart.cells
    plays = [[cells[Row("hard", 12, n), up][0] for up in (4, 5, 6)] for n in (2, 4, 5)]
    assert plays == [["stand"] * 3, ["hit", "stand", "stand"], ["hit", "hit", "stand"]]
    Path("chart.txt").write_text(plain.replace(twelve, "  12 (2-3 cards)  H H S4 S S H H H H H"))
    with pytest.raises(InputError, match="hits from 4 cards"):
        read_chart("chart.txt")


def test_what_is_free_is_marked(cli):
    text = cli("chart -r free-bet").out
    rows = {tuple(line.split()) for line in text.splitlines()}
    assert {("9\N{EN DASH}11", *["FDh"] * 10), ("8,8", *["FP"] * 10)} <= rows
    assert ("17", *"HHH", "Dh", "Dh", *"HHHHH") in rows  # a soft double is paid for
    assert "FP: free split" in " ".join(text.split())


def test_two_aces_have_one_answer(cli):
    soft = cli("chart").out.partition("Soft")[2].partition("Pairs")[0]
    assert re.findall(r"12.{0,11}", soft) == ["12 (no split)"]
    cli("chart -o chart.pdf")
    assert not says(printed_text("chart.pdf", 1).partition("Soft")[2].partition("Pairs")[0], "12")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("paper", "width", "pages"), [("a4", 595, 1), ("letter", 612, 1), ("pocket", 210, 2)]
)
def test_a_crowded_chart_fits_its_paper(cli, paper, width, pages):
    cli(f"chart {CROWDED} --paper {paper} -o chart.pdf")
    assert round(PdfReader("chart.pdf").pages[0].mediabox.width) == width
    text = printed_text("chart.pdf", pages)
    assert all(says(text, words) for words in ("insurance", "Exceptions", "A,A"))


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
