from pathlib import Path

import pytest

from bjcalc import Chart, Row, Rules, best_chart, check_chart, check_evs, solve
from bjcalc.game.hand import DEALS
from tests.support import ROOT, TEXTBOOK, close


def test_the_textbook_chart_has_one_mistake():
    result = check_chart(TEXTBOOK)
    (mistake,) = result.mistakes
    assert (mistake.row, mistake.up, result.fits_better) == (Row("hard", 16), 10, None)
    assert mistake.cost == close(0.004117387070308 - 0.004108836136926)
    assert result.agrees


def test_mistakes_come_dearest_first():
    swapped = {(Row("pair", 9), 7): ("split",), (Row("pair", 9), 8): ("stand",)}
    result = check_chart(Chart({**best_chart().cells, **swapped}), tolerance=0)
    assert [mistake.up for mistake in result.mistakes] == [8, 7]
    assert sum(mistake.cost for mistake in result.mistakes) == close(result.loss)
    assert not result.agrees


@pytest.mark.slow
def test_an_h17_chart_is_recognised(cli):
    cli("chart --h17 -o h17.csv")
    ran = cli("check chart h17.csv --json")
    assert (ran.status, ran.json["fits_better"]["changes"]) == (1, ["H17"])
    assert cli("check chart h17.csv --tolerance 0.1%").status == 0
    assert cli("check chart h17.csv --h17 --json").json["mistakes"] == []


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("tests/reference/default_game_hands.csv", 1720),
        ("tests/reference/published_hands.csv", 1630),
        ("tables/two_card_hands.csv", 2270),
    ],
)
def test_sound_tables_pass(path, count):
    result = check_evs(ROOT / path)
    assert (result.compared, result.mismatches) == (count, ())


def table(rules, layout="long", splits="cdp1"):
    solution, ups = solve(Rules.parse(rules), splits=splits), (1, 4, 6, 10)
    hands = [(f'"{a},{b}"', up, solution.hand([a, b], up).ev) for a, b in DEALS for up in ups]
    if layout == "best":
        return "upcard,hand,odds\n" + "".join(
            f"{u},{h},{round(max(ev.values()), 6)}\n" for h, u, ev in hands
        )
    form = (
        (lambda v: f"{100 * v:.4f}".replace(".", ",")) if layout == "percent" else "{:.9f}".format
    )
    lines = (f"{h};{up};{a};{form(v)}\n" for h, up, ev in hands for a, v in ev.items())
    return "My table\n\nPlayer;Dealer;Action;EV\n" + "".join(lines)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["long", "best", "percent"])
def test_layouts_and_precision(cli, layout):
    text = table("", layout)
    Path("evs.csv").write_text(text)
    assert cli("check evs evs.csv").status == 0
    wrong = {
        "long": ("-0.500000000", "-0.500000003"),
        "best": (",-0.5\n", ",-0.6\n"),
        "percent": ("-50,0000", "-50,0003"),
    }
    Path("evs.csv").write_text(text.replace(*wrong[layout], 1))
    assert len(check_evs("evs.csv").mismatches) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "layout", "splits", "says"),
    [
        ("OBO", "long", "cdp1", ["not conditioned on the peek"]),
        ("blackjack-surrender INF", "percent", "cdp1", ["infinite deck"]),
        ("blackjack-surrender 2D H17", "best", "cdp1", ["2 decks", "hits soft 17"]),
        ("blackjack-surrender 3D", "long", "cdp1", ["3 decks"]),
        ("", "long", "cdz", ["another split convention"]),
    ],
)
def test_diagnosis(tmp_path, rules, layout, splits, says):
    (tmp_path / "evs.csv").write_text(table(rules, layout, splits))
    result = check_evs(tmp_path / "evs.csv")
    assert result.fits_better.distance == 0
    assert all(part in cause for part, cause in zip(says, result.diagnosis, strict=True))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b,c\n1,2,3", "none is known as the hand"),
        ("hand,up,ev\nX6,5,0.1", "line 2: unknown hand 'X6'"),
        ("hand,up,ev\nT6,5,=1+1", "line 2: the formula under 'ev' has no saved"),
        ("hand,up,ev\nT6,5,low", "line 2: 'low' under 'ev' is not a number"),
        ("hand,up,hit,split\nT6,5,0.1,nan\nT5,5,nan,", "line 3: a legal play's value is NaN"),
        ("hand,up,ev\nT,6,5,0.1", "line 2: 4 cells"),
        ("hand up split surrender\nT6   5       0.9", "line 2: a cell is missing"),
    ],
)
def test_bad_tables(cli, text, cause):
    Path("evs.csv").write_text(text)
    assert cli("check evs evs.csv").refused(cause)


# A,7 against 9, from Farmer: stand -0.182777, hit -0.099039, double -0.286193.
@pytest.mark.parametrize(
    ("lines", "compared", "wrong", "assumed"),
    [
        ("hand,up,stand,hit,double|A7,9,-0.182777,-0.099039,-0.286", 3, 0, ""),
        ("hand,up,stand,hit,double|A7,9,-0.182777,-0.099039,-0.288", 3, 1, ""),
        ("hand,up,stand,hit,split|A7,9,-0.1828,-0.0990,-999", 2, 0, ""),
        ("hand,up,stand,hit,split|A7,9,-18.28,-9.90,0", 2, 0, "percentages"),
        ("hand,up,stand,dubble|A7,9,-0.1828,0.9", 1, 0, "'dubble' is not read"),
        ("hand,up,stand,best,best ev|A7,9,-0.1828,hit,0.5", 2, 1, "'best' is not read"),
        ("hand,up,hit,split|A7,9,\N{EN DASH}0.0990,\N{EM DASH}|By me, last year", 1, 0, ""),
    ],
)
def test_tables_typed_by_hand(tmp_path, lines, compared, wrong, assumed):
    (tmp_path / "evs.csv").write_text(lines.replace("|", "\n"), encoding="utf-8")
    result = check_evs(tmp_path / "evs.csv")
    assert (result.compared, len(result.mismatches)) == (compared, wrong)
    assert [assumed in text for text in result.assumptions] == [True] * bool(assumed)


@pytest.mark.slow
def test_a_house_edge_given_as_the_mean(cli):
    ran = cli("check result --ev 0,0041 --rounds 10,000,000 --json")
    assert (ran.status, ran.json["rounds"]) == (1, 10**7)
    assert "other sign" in ran.json["slip"]


@pytest.mark.slow
def test_noise_and_a_bug(cli):
    noise = cli("check result --ev -0.65% --rounds 1e6 --json")
    assert (noise.status, noise.json["expected"]) == (0, close(-0.004099625668806))
    assert noise.json["z"] == close((-0.0065 + 0.004099625668806) / 1.13340026079e-3, 1e-8)
    bug = cli("check result --ev -0.0053138 --rounds 1e11 --json")
    assert (bug.status, bug.json["explanations"][0]["changes"]) == (1, ["NDAS"])


@pytest.mark.slow
def test_a_chart_or_a_cut_card_is_suspected_before_a_rule(cli):
    ran = cli("check result --decks 1 --ev 0.001479 --rounds 1e9 --json")
    assert (ran.status, ran.json["explanations"]) == (1, [])
    assert [(s["strategy"], s["penetration"]) for s in ran.json["suspects"]] == [("basic", None)]
    # Wizard of Odds gives 0.639% for this game, with a chart and a cut card.
    out = cli("check result -r '6D H17 DAS' --ev -0.639% --rounds 1e10").out
    assert "a cut card after 234 cards" in " ".join(out.split())


@pytest.mark.slow
def test_a_mean_is_held_against_the_edge_with_a_cut_card(cli):
    line = "--ev -0.651% --rounds 1e9 -r '6D H17 DAS' --strategy basic --penetration 75% --json"
    data = cli(f"check result {line}").json
    assert (data["agrees"], data["z"]) == (True, close(-2.7, 0.3))
    assert data["standard_error"] ** 2 - data["cut_card_error"] ** 2 == close(1.35e-9, 2e-11)


@pytest.mark.slow
def test_a_wrong_fallback_concerns_longer_hands(cli):
    assert check_chart(TEXTBOOK).mistakes[0].fallback_only
    (mistake,) = (
        m
        for m in check_chart(TEXTBOOK, Rules(decks=1, surrender="NS")).mistakes
        if m.row == Row("hard", 11)
    )
    assert not mistake.fallback_only
    Path("chart.csv").write_text((ROOT / "tables/chart.csv").read_text().replace("Rs", "Rh"))
    assert "three cards or more" in " ".join(cli("check chart chart.csv").out.split())


def test_a_row_for_long_hands_that_the_best_chart_lacks():
    rules = Rules.parse("INF SPL0 hit_after_double=true")
    best = best_chart(rules)
    rows = {Row("doubled hard", 20): ("stand",), Row("doubled hard", 20, 4): ("hit",)}
    chart = Chart(
        {**best.cells, **{(r, up): cell for r, cell in rows.items() for up in best.columns}}
    )
    check = check_chart(chart, rules)
    assert {mistake.row for mistake in check.mistakes} == {Row("doubled hard", 20, 4)}


@pytest.mark.parametrize(("value", "status"), [("-0.099039", 0), ("-0.099139", 1)])
def test_one_wrong_value_fails_the_table(cli, value, status):
    Path("evs.csv").write_text(f"hand,up,hit\nA7,9,{value}")
    assert cli("check evs evs.csv").status == status
