"""Every preset's chart, on paper and read back."""

from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from bjcalc import Rules, check_chart, house_edge, preset_names, read_chart, report, value_chart
from bjcalc.render.chart.printed_chart import printed_chart
from tests.render.printed import flaws, pages_of, printed_text, says
from tests.support import close

TWO_SIDED = {"double-exposure", "free-bet", "spanish-21", "super-fun-21", "switch"}


def test_flaws_are_seen(tmp_path):
    canvas = Canvas(str(tmp_path / "flawed.pdf"))
    for x, size, text in ((100, 10, "A"), (102, 10, "B"), (200, 5, "c"), (590, 10, "d")):
        canvas.setFontSize(size)
        canvas.drawString(x, 100, text)
    canvas.save()
    (page,) = pages_of(tmp_path / "flawed.pdf")
    assert flaws(page) == ["B overlaps A", "c has 5.0 points", "d is at the edge"]


@pytest.mark.slow
@pytest.mark.parametrize("name", preset_names())
def test_a_preset_prints_and_reads_back(site, desktop, tmp_path, name):
    rules, pdf = Rules.parse(name), tmp_path / "chart.pdf"
    valued = value_chart(rules)
    lines = [line for section in printed_chart(valued).drawn_sections for line in section.lines]
    rows = [line.label + "".join(spot.text for spot in line.spots) for line in lines]
    for paper in ("a4", "letter", "pocket"):
        report(valued, paper=paper).save(pdf)
        text = printed_text(pdf, 2 if paper == "pocket" and name in TWO_SIDED else 1)
        assert all(says(text, row) for row in rows), paper

    report(valued).save(tmp_path / "chart.html")
    texts = []
    for address in ((tmp_path / "chart.html").as_uri(), f"{site}/?view=chart&rules={name}"):
        desktop.goto(address)
        desktop.wait_for_selector(".cell")
        for paper in ("A4", "Letter"):
            desktop.pdf(path=pdf, format=paper)
            texts.append(printed_text(pdf, 1))
    assert len({"".join(sorted(text)) for text in texts}) == 1
    assert says(texts[0], "Computed by bjcalc")

    for saved in (tmp_path / "chart.csv", tmp_path / "chart.md"):
        report(valued).save(saved)
        chart = read_chart(saved, rules=rules).chart
        assert chart == valued.chart or house_edge(rules, strategy=chart).ev == close(valued.ev)
        assert chart == valued.chart or check_chart(chart, rules).mistakes == ()


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--indices i18+fab4", "-r '6D H17 DAS' --indices 30"])
def test_a_chart_with_indices_prints_and_fits_a_phone(cli, phone, options):
    cli(f"chart {options} --paper pocket -o chart.pdf")
    assert says(printed_text("chart.pdf", 2), "Take insurance at a true count of +3")
    cli(f"chart {options} -o chart.html")
    phone.goto(Path("chart.html").resolve().as_uri())
    assert phone.locator(".cell").last.bounding_box()["x"] < 300
