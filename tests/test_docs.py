"""The examples in the README and the docs run, and print what they show."""

import doctest
import re
from pathlib import Path

import pytest

import bjcalc
from bjcalc.engine.compile.split_terms import split_terms
from tests.support import ROOT

PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("docs/reference/*.md")),
    ROOT / "docs/examples/README.md",
]


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands(cli, page):
    for example in "".join(blocks(page, "console")).split("$ bjcalc ")[1:]:
        line, _, shown = example.partition("\n")
        printed = cli(line).out.strip()
        assert doctest.OutputChecker().check_output(shown.strip(), printed, doctest.ELLIPSIS), (
            printed
        )


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=lambda p: p.name)
def test_python(cli, page):
    test = doctest.DocTestParser().get_doctest(
        "".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test).failed == 0


@pytest.mark.slow
def test_the_tables_of_presets():
    pages = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name in bjcalc.preset_names():
        rules = bjcalc.preset(name).rules
        shown = f"{-bjcalc.solve(rules).ev:.6%}" if rules.variant_rules else f"`{rules}`"
        assert re.search(rf"(?m)^\| `{name}` .*{re.escape(shown)}", pages), name


def test_the_package_docstring():
    assert doctest.testmod(bjcalc) == (0, 2)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        assert not heading or heading in anchors(target), (path, heading)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_methods_sum_for_three_hands():
    assert split_terms(3, range(2), 1).tolist() == [[2, 4, -2], [-2, 1, 0]]


@pytest.mark.parametrize(("peek", "lost"), [("PEEKA", 3), ("ENHC", 3), ("OBBO", 2), ("OBO", 1)])
def test_the_example_of_the_peek(peek, lost):
    rules = bjcalc.Rules.parse(f"6D DAS {peek}")
    assert bjcalc.settle(rules, "8 8 7 T 3 9", "T A", "split hit double").net == -lost


def test_the_mathematicians_game():
    (shown,) = blocks(ROOT / "docs/mathematicians.md", "toml")
    rules = bjcalc.Game.from_toml(shown).rules
    assert bjcalc.settle(rules, "7 7 7", "9 T", "hit").net == 3


@pytest.mark.slow
@pytest.mark.parametrize("line", re.findall(r"(?m)^\| `bjcalc (.*?)`", PAGES[0].read_text("utf-8")))
def test_the_readmes_table_of_commands(cli, line):
    ran = cli(line.replace("tables/", f"{ROOT}/tables/"))
    assert ran.status == ("--h17" in line)  # that one finds an S17 chart wanting
    assert ran.out or "wrote" in ran.err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["players", "mathematicians", "engine-authors"])
def test_a_users_page_works_when_followed(cli, name):
    page = ROOT / f"docs/{name}.md"
    Path("house.toml").write_text("".join(blocks(page, "toml")))
    Path("log.jsonl").write_text("".join(blocks(page, "json")))
    if name == "engine-authors":  # stand-ins for the author's own files
        cli("chart -r '6D H17 DAS' -o chart.csv")
        Path("evs.csv").write_text("hand,upcard,surrender,stand\nAT,6,,1.5\n")
    for line in re.findall(r"(?m)(?:^|\| `)bjcalc ([^`\n]*)", page.read_text("utf-8")):
        if line.startswith(("is a", "check engine", "serve")):  # prose, or tested elsewhere
            continue
        assert "--rules" in line or line.startswith("compare"), line
        assert cli(line).status == 0, line


def test_the_engine_authors_first_round():
    rules = bjcalc.Rules.parse("6D H17 DAS")
    round_played = {"player": "8 8 3 9 T", "dealer": "6 T 5", "actions": "split double stand"}
    assert bjcalc.check_rounds(
        [{**round_played, "shoe": "8 6 8 T 3 9 T 5", "net": -3}], rules
    ).agrees


@pytest.mark.slow
def test_the_sample_rules_file_passes_its_audit():
    (shown,) = blocks(ROOT / "docs/rules.md", "toml")
    assert bjcalc.audit(bjcalc.Game.from_toml(shown)).readings[0].fits
