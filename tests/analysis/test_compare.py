"""Games side by side, and trying changes to one."""

from pathlib import Path

import pytest

from bjcalc import Row, Rules, best_chart, compare, house_edge, read_game, risk, rule_grid
from tests.cli.sweeping import rows
from tests.support import close

FIRST, SECOND = "6D H17 DAS", "8D S17 DAS LS"


@pytest.mark.slow
def test_two_classic_games(cli):
    data = cli(f"compare '{FIRST}' '{SECOND}' --bet '$25' --rounds-per-hour 80 --json").json
    first, second = map(Rules.parse, (FIRST, SECOND))
    chain = [house_edge(Rules.parse(w)).ev for w in (FIRST, "8D H17 DAS", "8D S17 DAS", SECOND)]
    steps = [
        (1, word, close(chain[n + 1] - chain[n])) for n, word in enumerate(("8D", "S17", "LS"))
    ]
    assert [(step["game"], step["change"], step["ev"]) for step in data["steps"]] == steps
    game, basic = data["games"][1], house_edge(second, strategy="basic").ev
    assert (game["rules"], game["ev"], game["sd"]) == (
        str(second),
        close(chain[-1]),
        close(risk(second).sd),
    )
    assert game["cost_per_hour"] == close(-2000 * basic, 1e-9)
    assert game["first_chart_ev"] == close(house_edge(second, strategy=best_chart(first)).ev)
    # The textbook's three doubles of H17, and its four surrenders.
    changed = {f"{cell['row']} v {cell['up']}" for cell in game["changed_cells"]}
    surrenders = {"hard 15 v 10", "hard 16 v 9", "hard 16 v 10", "hard 16 v A"}
    assert changed == {"hard 11 v A", "soft 18 v 2", "soft 19 v 6", *surrenders}


def test_rows_too_long_for_a_step_are_named(cli):
    rows = 'pays=[{ranks="6 7 8",pays=2},{ranks="7 7 7",pays=3},{total=21,cards="5+",pays=2}]'
    ran = cli(f"compare '1D SPL0' '1D SPL0 {rows}'")
    assert "game 2's own, which `bjcalc rules` lists" in ran.out


@pytest.mark.slow
def test_the_verdict_and_the_files(cli):
    assert "Game 2 is best" in cli("compare '1D SPL0 6:5' '1D SPL0'").out
    assert "as good as each other" in cli("compare '1D SPL0' '1D SPL0'").out
    for extension in ("html", "md", "xlsx", "pdf"):
        assert cli(f"compare '1D SPL0 6:5' '1D SPL0' -o games.{extension}").status == 0
    assert "| 3:2 | blackjack pays 3:2 | -1.3" in Path("games.md").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    "games",
    [("spanish-21", "european", "pontoon"), ("6D ES OBO", "free-bet", "gymnasium", "switch")],
)
def test_steps_add_up_between_unlike_games(games):
    compared = compare(*games)
    for index, game in enumerate(compared.games):
        gap = house_edge(game.rules).ev - compared.games[0].ev
        assert sum(step.ev for step in compared.steps if step.game == index) == close(gap, 1e-15)
    last = compared.games[-1]
    assert (last.changed_cells is None) == (last.first_chart_ev is None) == (last.name == "Pontoon")
    assert all(cell.row != Row("soft", 12) for cell in compared.games[1].changed_cells)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare 6D", "2 to 12 games"),
        ("compare 6D H18", "game 2: unknown"),
        ("compare 6D 8D --bet 0", "above 0"),
    ],
)
def test_bad_input(cli, line, cause):
    assert cli(line).refused(cause)


def test_a_rules_file_is_amended_as_a_preset_is(cli):
    Path("my game.toml").write_text('decks = 6\nsoft17 = "H17"\ndas = true')
    assert read_game("my game.toml 8D S17").rules == Rules.parse("8D S17 DAS")
    assert cli("rules -r 'my game.toml european'").refused("conflict")
    assert cli("rules -r 'other.toml 8D'").refused("other.toml")


def test_a_sweep_varies_what_a_row_pays(cli):
    game = '1D SPL0 pays=[{natural=true,suit="same",pays=2},{dealer_total=22,pays=%s}]'
    ran = cli(f"sweep -r '{game % 1}' --vary pays.2=6:5,push --vary natural_pays=6:5 --jobs 1")
    swept = rows(ran.out)
    assert [(row["pays.2"], row["natural_pays"]) for row in swept] == [
        ("6:5", "6:5"),
        ("push", "6:5"),
    ]
    for row in swept:
        rules = Rules.parse(game % f'"{row["pays.2"]}"' + " 6:5")
        assert float(row["ev"]) == close(house_edge(rules).ev)
    grid = rule_grid(Rules.parse(game % 1), "pays.1=3,4", "pays.2=lose")
    assert [[row.pays for row in rules.pays] for rules in grid] == [[3, -1], [4, -1]]
    assert cli("sweep --vary pays.1=2").refused("no row 1 of pays")


def test_a_sweep_that_was_stored_with_decimal_payouts_resumes(cli):
    line = "sweep -r '1D SPL0' --vary natural_pays=3:2,6:5 --jobs 1 -o edges.csv"
    cli(line)
    stored = Path("edges.csv").read_text().replace("\n3:2,", "\n1.5,").replace("\n6:5,", "\n1.2,")
    Path("edges.csv").write_text("".join(stored.splitlines(keepends=True)[:2]))
    assert (cli(line).status, Path("edges.csv").read_text()) == (0, stored)
