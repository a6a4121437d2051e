"""`bjcalc.report` says and writes what the commands do."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

import bjcalc
from bjcalc import InputError, Rules, report
from tests.support import ROOT

RULES, SHOE = Rules.parse("1D SPL1 DAS"), (3, 0, 2, 0, 3, 3, 0, 4, 0, 14)
DEFAULT = bjcalc.Game.parse("").rules
GAME = "-r '1D SPL1 DAS'"
SMALL = f"{GAME} --shoe '3 0 2 0 3 3 0 4 0 14'"
CHART = ROOT / "tests/release/stored/chart-1.csv"
EVS = ROOT / "tests/release/stored/two-card-hands-1.csv"
LOG = ROOT / "tests/samples/log-lists.csv"

RESULTS = {
    f"ev --hand A7 --up A {GAME}": lambda: bjcalc.solve_hand(RULES, "A7", "A"),
    f"ev --hand 88 --up A {SMALL}": lambda: bjcalc.solve(RULES, shoe=SHOE).hand("88", "A"),
    f"dealer {GAME}": lambda: bjcalc.dealer_outcomes(RULES),
    f"edge {SMALL} --exact": lambda: bjcalc.house_edge(RULES, shoe=SHOE, exact=True),
    f"edge {GAME} --penetration 50% --samples 100": lambda: bjcalc.cut_card_edge(
        RULES, penetration="50%", samples=100
    ),
    f"chart {SMALL}": lambda: bjcalc.value_chart(RULES, shoe=SHOE),
    f"par {SMALL}": lambda: bjcalc.par_sheet(RULES, shoe=SHOE),
    f"audit {SMALL} --rtp 110.18": lambda: bjcalc.audit(RULES, shoe=SHOE, rtp="110.18"),
    f"risk {SMALL} --rounds 9": lambda: bjcalc.risk(RULES, shoe=SHOE, rounds=9),
    f"side {GAME}": lambda: bjcalc.side_bets(RULES),
    f"check chart {CHART}": lambda: bjcalc.check_chart(bjcalc.read_chart(CHART), DEFAULT),
    f"check evs {EVS}": lambda: bjcalc.check_evs(EVS, DEFAULT),
    f"check rounds {LOG} {GAME}": lambda: bjcalc.check_rounds(LOG, RULES),
    f"check result --ev 0 --rounds 99 {GAME}": lambda: bjcalc.check_result(0.0, 99, RULES),
    "rules -r european": lambda: bjcalc.preset("european").rules,
    "rules -r pontoon": lambda: bjcalc.preset("pontoon"),
    f"sweep --vary soft17 --jobs 1 {GAME}": lambda: bjcalc.sweep(RULES, vary="soft17", jobs=1),
}


@pytest.mark.parametrize("line", RESULTS, ids=[line.split(" /")[0][:24] for line in RESULTS])
def test_text_html_and_json(cli, monkeypatch, line):
    text, data = cli(line).out, cli(f"{line} --json").out
    monkeypatch.setenv("FORCE_COLOR", "1")
    made = report(RESULTS[line]())
    assert f"{made}\n" == f"{made!r}\n" == text
    assert made.json() + "\n" == data
    fragment = made._repr_html_()
    assert "<td" in fragment or "<p" in fragment
    assert not any(tag in fragment for tag in ("<style", "<script", "<html", "<link", "class="))
    made.save("saved.json")
    assert json.loads(data).items() <= json.loads(Path("saved.json").read_text()).items()


def saves_as_the_command(cli, made, line, extensions):
    for extension in extensions.split():
        assert cli(f"{line} -o command.{extension}").status in (0, 1)
        made.save(path := Path(f"python.{extension}"))
        assert path.read_bytes() == Path(f"command.{extension}").read_bytes(), extension


@pytest.mark.parametrize(
    ("line", "extensions"),
    [
        (f"chart {SMALL}", "csv md html json"),
        (f"par {SMALL}", "md html json"),
        (f"sweep --vary soft17 --jobs 1 {GAME}", "csv"),
        pytest.param(f"chart {SMALL}", "pdf svg png", marks=pytest.mark.slow),
        pytest.param(f"par {SMALL}", "pdf", marks=pytest.mark.slow),
        pytest.param(f"audit {SMALL} --rtp 110.18", "md json", marks=pytest.mark.slow),
        pytest.param(f"risk {SMALL} --rounds 9", "svg", marks=pytest.mark.slow),
    ],
)
def test_files_have_the_same_bytes(cli, line, extensions):
    saves_as_the_command(cli, report(RESULTS[line]()), line, extensions)


@pytest.mark.slow
def test_counting(cli):
    made = report(bjcalc.count(RULES, penetration="50%", samples=200), all_indices=True)
    line = f"count {GAME} --penetration 50% --samples 200 --all-indices"
    assert f"{made}\n" == cli(line).out
    saves_as_the_command(cli, made, line, "svg")


@pytest.mark.slow
def test_deals_and_tables(cli):
    made = report(bjcalc.deals(RULES))
    assert f"{made}\n" == cli(f"deals {GAME}").out
    saves_as_the_command(cli, made, f"deals {GAME}", "jsonl")
    tables = report(bjcalc.reference_tables(RULES))
    tables.save("python")
    cli(f"tables {GAME} --out command")
    for name in json.loads(tables.json())["files"]:
        assert Path("python", name).read_bytes() == Path("command", name).read_bytes()


def test_a_chart_with_indices(cli):
    rules = Rules.parse("6D SPL1 DAS")
    made = report(bjcalc.value_chart(rules), indices="i18+fab4")
    ran = cli("chart -r '6D SPL1 DAS' --indices i18+fab4")
    assert (f"{made}\n", f"bjcalc: {made.notes[0]}\n") == (ran.out, ran.err)
    assert "background:#f6cd4c" in made._repr_html_()


def test_a_chart_with_a_name_and_a_paper(cli):
    card = report(bjcalc.value_chart(RULES, shoe=SHOE), name="Mine <b>", paper="Letter")
    card.save("card.pdf")
    (page,) = PdfReader("card.pdf").pages
    assert round(page.mediabox.height) == 11 * 72
    assert "Mine <b>" in page.extract_text()
    assert "Mine &lt;b&gt;" in card._repr_html_()


def test_a_presets_rules_have_its_title(cli):
    rules = bjcalc.preset("european").rules
    title = str(report(bjcalc.value_chart(rules))).splitlines()[0]
    assert title == "European · Basic strategy"
    for words in ("european", rules):
        assert cli(f"chart -r '{words}'").out.splitlines()[0] == title


def test_a_verification_alone_or_with_its_hand(cli):
    values = bjcalc.solve_hand(RULES, "T6", "T")
    check = bjcalc.verify_hand(RULES, values)
    text = cli(f"ev --hand T6 --up T {GAME} --verify").out
    assert text == f"{report(values, verification=check)}\n"
    assert text.endswith(f"{report(check)}\n")


def test_results_of_sweep_shoes_are_numbered():
    rows = json.loads(report(bjcalc.sweep_shoes(RULES, [SHOE, [0] * 10], jobs=1)).json())["rows"]
    assert [(row["row"], row["error"] is None) for row in rows] == [(1, True), (2, False)]
    assert rows[0]["ev"] == pytest.approx(bjcalc.house_edge(RULES, shoe=SHOE).ev)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: report(3), "3 is not a result"),
        (lambda: report([]), "not a result"),
        (lambda: report([RULES]), "not a result"),
        (lambda: report(type("Edge", (), {})()), "not a result"),
        (lambda: report(RULES, nmae="x"), "did you mean name"),
        (lambda: report(bjcalc.dealer_outcomes(RULES), name="x"), "takes none"),
        (lambda: report(bjcalc.value_chart(RULES, shoe=SHOE), paper="a3"), "unknown paper"),
        (lambda: report(RULES).save("rules.pdf"), "unknown extension; use .json"),
        (lambda: report(RULES).save("no/such.json"), "No such file"),
        (lambda: report(RULES).save(3), "path cannot be 3"),
        (lambda: report(bjcalc.risk(RULES, shoe=SHOE, boxes=2)).save("a.png"), "only a session"),
    ],
)
def test_refusals(cli, call, cause):
    with pytest.raises(InputError, match=cause):
        call()
    assert not list(Path().iterdir())


HOST = """
import codecs, logging, os, matplotlib, bjcalc
matplotlib.use("svg")
matplotlib.rcParams["font.size"] = 31
codecs.register_error = None
def state():
    logs = logging.root.level, logging.root.handlers[:], logging.root.manager.disable
    return dict(matplotlib.rcParams), logs, dict(os.environ)
before, rules = state(), bjcalc.Rules.parse("1D SPL0")
bjcalc.report(bjcalc.value_chart(rules)).save("chart.png")
bjcalc.report(bjcalc.sweep(rules, vary="soft17", jobs=1)).save("sweep.csv")
assert state() == before
"""


@pytest.mark.slow
def test_the_host_process_is_left_as_it_was(cli):
    subprocess.run([sys.executable, "-c", HOST], check=True)


def test_one_hand_loads_no_other_report(cli):
    script = (
        "import sys, bjcalc.cli.app as a; a.run('ev --hand A7 --up 9'.split()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = (
        "jinja2",
        "matplotlib",
        "rich",
        "bjcalc.render.chart",
        "bjcalc.analysis.counting",
    )
    assert "bjcalc.render.reports.value_reports" in loaded
    assert not set(heavy) & set(loaded)
