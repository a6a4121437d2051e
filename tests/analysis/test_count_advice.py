"""What a counter is told to do: which indices, which bets, and the chart for a count."""

from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest

from bjcalc import IndexPlay, Row, Rules, Shoe, count, solve_hand, value_chart
from bjcalc.analysis.counting.bets import Bets
from bjcalc.analysis.counting.betting import bets_by_count
from bjcalc.analysis.counting.by_count import GROUPS, Estimate
from bjcalc.analysis.counting.sampler import usual_cut
from bjcalc.game.charts.indices import applies, published_counts_hold
from bjcalc.game.count_systems import System
from tests.support import TEXTBOOK, close

H17 = "6D H17 DAS LS"


@cache
def counted(game, **options):
    return count(Rules.parse(game), **options)


def counts_of(plays):
    return {(play.hand, play.up, play.action): play.count for play in plays}


@pytest.mark.parametrize(("spread", "ramp"), [("25-300", None), (None, "0,25,100,300")])
def test_the_bankroll_is_in_the_units_of_the_bets(spread, ramp):
    assert Bets.read(spread=spread, ramp=ramp, bankroll=20_000).bankroll == 800


@pytest.mark.slow
def test_the_report_is_in_the_units_of_the_bets(cli):
    line = "count --decks 1 --samples 2000 --indices none --ramp 100,400 --bankroll 20000"
    betting, out = cli(f"{line} --json").json["betting"], " ".join(cli(line).out.split())
    win, variance = betting["win_per_100"], (10 * betting["sd_per_100"]) ** 2
    assert "0 or less 100 +1 or more 400 " in out
    assert f"Win per hour of 100 rounds {100 * win:+.1f} " in out
    assert f"Bankroll for a risk of 5% {np.log(20) * variance / (2 * win):,.0f} " in out
    assert (
        f"Risk of ruin with 20,000, playing for good {np.exp(-2 * win * 20_000 / variance):.2%} "
        in out
    )


@pytest.mark.parametrize(
    ("game", "system", "holds"),
    [
        ("4D S17 NDAS NS", "hi-lo", True),
        ("8D S17 DAS LS 6:5", "-1 1 1 1 1 1 0 0 0 -1", True),
        ("6D S17", "zen", False),
        *(
            (game, "hi-lo", False)
            for game in ("6D H17", "2D S17", "6D S17 ENHC", "6D S17 ES", "free-bet S17")
        ),
    ],
)
def test_the_books_counts_are_for_the_books_game(game, system, holds):
    rules = Rules.parse(game)
    assert published_counts_hold(rules, Shoe.of(rules), System.of(system)) == holds


def test_the_usual_cut_leaves_cards_for_the_last_round():
    # Four hands and the dealer may draw on 96 pips and take four tens. At 340 pips a deck, over
    # 136 takes 21 cards, and a round may start with 31 dealt.
    for game, cut in (("6D", 234), ("1D SPL3", 32)):
        rules = Rules.parse(game)
        assert usual_cut(rules, Shoe.of(rules)) == cut


def test_a_double_that_the_rules_forbid_is_no_play():
    rules = Rules.parse("6D S17 D10")
    nine, ten = (IndexPlay(Row("hard", total), 2, "double", 1) for total in (9, 10))
    assert (applies(nine, rules, TEXTBOOK), applies(ten, rules, TEXTBOOK)) == (False, True)


@pytest.mark.slow
def test_an_h17_game_gets_h17_indices():
    """Blackjack Apprenticeship's H17 chart. The S17 counts are +1, +1 and +4."""
    plays = counts_of(counted(H17, spread="25-300", indices="i18+fab4").dealing.plays)
    assert plays["hard 11", 1, "double"] == 0
    assert plays["hard 15", 1, "surrender"] == -1
    assert plays["hard 10", 1, "double"] == 3


@pytest.mark.slow
def test_each_index_gains_and_lies_near_its_break_even_count():
    indices = counted(H17, spread="25-300", indices="i18+fab4").indices
    assert ("hard 16", 10, "surrender") in counts_of(indices)
    for index in indices:
        assert index.gain > 0
        assert index.count == close(index.true_count, 1.5), index


@pytest.mark.slow
def test_free_bet_leaves_out_the_plays_that_lose():
    options = {"ramp": "1", "samples": 5000}
    chart, indexed = (counted("free-bet", indices=name, **options) for name in ("none", "i18"))
    assert indexed.betting.win_per_100 > chart.betting.win_per_100
    assert ("hard 10", 10, "double") in counts_of(indexed.dealing.no_gain)  # it is always free


@pytest.mark.slow
def test_a_counter_insures_unless_told_not_to(cli):
    options = {"spread": "1-12", "samples": 5000}
    insured, bare = counted("6D S17", **options), counted("6D S17", indices="none", **options)
    assert counts_of(insured.dealing.plays) == {("insurance", 1, "insure"): 3}
    assert not bare.dealing.plays
    assert insured.betting.score > 1.1 * bare.betting.score
    (play,) = cli("count --decks 1 --samples 100 --json").json["dealing"]["plays"]
    assert (play["hand"], play["count"]) == ("insurance", close(1.4, 1))


@pytest.mark.slow
def test_a_count_that_tracks_nothing_bets_flat():
    pontoon = counted("pontoon", spread="1-12")
    assert pontoon.betting.ramp == (1,)
    assert not pontoon.dealing.ignored
    # Standing on 15 is for short hands: four cards draw for the five-card trick.
    assert ("hard 15", None, "stand") in counts_of(pontoon.indices)
    assert all(index.gain > 0 for index in pontoon.indices)


def best_ramp(edges, errors):
    """For equally common counts of 0, 1 and so on, whose edges have these standard errors."""
    ones = np.ones(len(edges))
    whole = Estimate(ones / len(edges), np.array(edges), ones)
    parts = whole._replace(mean=edges + np.outer([1, -1], errors) / np.sqrt(GROUPS - 1))
    table = SimpleNamespace(counts=np.arange(len(edges)), whole=whole, parts=parts)
    bets = Bets.read(spread="1-12")
    return bets_by_count(table, bets, true_count=True).tolist()


def test_a_ramp_never_falls():
    ramp = best_ramp([-0.01, 0.01, 0.02, 0.015, 0.03], [1e-4] * 5)
    assert ramp == sorted(ramp)
    assert (ramp[0], ramp[-1]) == (1, 12)


def test_an_edge_that_may_be_noise_raises_no_bet():
    assert best_ramp([-0.01, -0.01, 0.002], [1e-4, 1e-4, 1e-3]) == [1, 1, 1]
    assert best_ramp([-0.01, -0.01, 0.002], [1e-4, 1e-4, 1e-4]) == [1, 1, 12]


@pytest.mark.parametrize(
    ("decks", "low", "high"), [(1, 1.35, 1.45), (6, 3.0, 3.05), (8, 3.05, 3.1)]
)
def test_a_chart_insures_by_the_count_with_the_ace_seen(decks, low, high):
    # With the ace out, 40d - 1 of 52d - 1 cards have a tag, and 16d of the 20d - 1 high ones are
    # tens. A third are tens at 52 x (2 (20d - 1) / 48d - (40d - 1) / (52d - 1)): 1.40, 3.01, 3.09.
    below, above = (value_chart(Rules(decks=decks), true_count=n) for n in (low, high))
    assert below.insurance < 0 < above.insurance
    assert low < above.insurance_break_even < high


def test_a_cell_is_valued_on_the_cards_left_at_the_decision():
    # Five each of 2 to 6 give way to 5 aces and 20 tens: +50 in four decks. Then T,T and a 6 show.
    rules, shoe = Rules(decks=4), [21, 11, 11, 11, 11, 11, 16, 16, 16, 84]
    valued = value_chart(rules, true_count=(50 - 2 + 1) * 52 / 205)
    (cell,) = valued.values[Row("pair", 10), 6]
    assert cell.ev["stand"] == close(solve_hand(rules, "TT", 6, shoe=shoe).ev["stand"], 2e-5)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "true_count"), [("6D S17", 4.6), ("6D S17", 5), ("switch", 5)])
def test_exceptions_go_by_the_same_count_as_cells(game, true_count):
    """Tens are one hand, so their cell is right for their exact cards, either side of its index."""
    valued = value_chart(Rules.parse(game), true_count=true_count, exceptions=True)
    assert valued.exceptions
    assert (10, 10) not in [exception.cards for exception in valued.exceptions]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "system"), [("1D H17 LS", "hi-lo"), (H17, "zen")])
def test_a_chart_changes_where_count_says(game, system):
    two_card_plays = [
        index
        for index in counted(game, system=system).indices
        if {index.action, index.below} & {"double", "split", "surrender"}
    ]
    for true_count in (-2.4, 0.3, 3.1):
        chart = value_chart(Rules.parse(game), true_count=true_count, system=system).chart
        rows = {str(row): row for row in chart.rows}
        near = [i for i in two_card_plays if 0.15 < abs(i.true_count - true_count) < 1.5]
        assert near
        for index in near:
            cell = chart.played(rows[index.hand], index.up)
            if "play" in (index.action, index.below):
                played = "surrender" if "surrender" in cell else "play"
            else:
                played = next(action for action in cell if action != "surrender")
            assert played == (index.action if true_count > index.true_count else index.below), index
