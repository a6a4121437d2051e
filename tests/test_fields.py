"""The fields of results that no other test reads, each against a worked value or an identity."""

import io
import json
import math
from fractions import Fraction
from statistics import NormalDist

import pytest

import bjcalc
from bjcalc import Row, Rules, Shoe
from bjcalc.game.charts.indices import decides_surrender
from bjcalc.game.shoe import before_seen
from tests.support import ROOT, close

RULES, SHOE = Rules.parse("1D SPL0"), (3, 0, 2, 0, 3, 3, 0, 4, 0, 14)
TENS = (0,) * 9 + (30,)


def test_a_hand():
    """Among tens alone, 20 pushes if it stands and busts if it draws."""
    values = bjcalc.solve_hand(RULES, "TT", "T", shoe=TENS, splits="cdz", exact=True)
    assert (values.best, values.margin, values.after_peek) == ("stand", 1, True)
    assert (values.rules, values.shoe.counts, values.splits) == (RULES, TENS, "cdz")
    assert bjcalc.verify_hand(RULES, values, shoe=TENS).difference == 0
    assert not bjcalc.solve_hand(RULES, "TT", "6").after_peek
    assert bjcalc.solve_hand(RULES, "AT", "6").margin is None
    both = bjcalc.solve_hand(Rules.parse("switch SPL0"), "T6", "6", other="5T")
    assert sorted(both.switch_plays["switch"]) == ["double", "stand"]  # 11 and 20


def test_a_shoe_and_a_dealer():
    shoe = Shoe.of(RULES)
    assert before_seen(shoe.without("5 K")) == shoe
    assert (shoe.infinite, Shoe.of(Rules(decks=math.inf)).infinite) == (False, True)
    dealer = bjcalc.dealer_outcomes(RULES, up="A", after_peek=True)
    assert dealer.after_peek and not dealer.upcards["A"].get("blackjack")


def test_an_edge_and_its_cut_card():
    edge = bjcalc.house_edge(RULES, shoe=SHOE, splits="cdz", exact=True)
    assert (edge.strategy, edge.splits, bjcalc.solve(RULES).splits) == ("optimal", "cdz", "cdp1")
    assert edge.rtp == 1 + edge.ev
    assert edge.rtp_total_wagered == (edge.average_wager + edge.ev) / edge.average_wager
    cut = bjcalc.cut_card_edge(RULES, penetration="50%", samples=100, seed=3)
    assert (cut.penetration, cut.samples, cut.seed) == (26, 100, 3)
    assert cut.method in ("covariance", "round starts")
    assert cut.top.ev == close(bjcalc.house_edge(RULES, strategy="basic").ev)
    assert 26 / 6 < cut.rounds_per_shoe < 26 / 5 + 1  # a round takes five or six cards


def test_a_chart():
    valued = bjcalc.value_chart(RULES, true_count=2, system="zen")
    assert (valued.strategy, valued.system.lower(), valued.insurance_count) == ("basic", "zen", 2)
    by_length = {v.first_two_cards: v.ev for v in valued.values[Row("hard", 11), 6]}
    assert "double" in by_length[True] and "double" not in by_length[False]


def test_a_par_sheet():
    par = bjcalc.par_sheet(RULES, shoe=SHOE, side=[bjcalc.read_side_bet("over-13")])
    assert (par.most_staked, par.most_won, par.most_lost) == (2, 2, 2)  # a double
    assert (par.splits, len(par.side.bets)) == ("cdp1", 1)
    assert par.edges["optimal"].ev >= par.edges["basic"].ev
    assert par.volatility_index == close(1.645 * par.sd, 1e-3)
    interval = par.intervals[-1]
    spread = NormalDist().inv_cdf((1 + interval.level) / 2) * par.sd / math.sqrt(interval.rounds)
    assert [interval.low, interval.high] == close([1 + par.ev - spread, 1 + par.ev + spread], 1e-6)


def test_risk():
    risk = bjcalc.risk(RULES, shoe=SHOE, strategy="mimic", rounds=50)
    assert (risk.strategy, risk.splits, risk.boxes) == ("mimic", "cdp1", 1)
    assert not risk.session.normal
    nets, densities = zip(*risk.session.curve, strict=True)
    assert sum(densities) * (nets[1] - nets[0]) == close(1, 0.01)


@pytest.mark.slow
def test_an_audit():
    edge = bjcalc.house_edge(RULES, shoe=SHOE, exact=True)
    stated = f"{float(edge.house_edge):.4%}"
    audit = bjcalc.audit(RULES, shoe=SHOE, edge=stated, basis="best", evidence=True)
    assert audit.agrees and audit.stated_as_edge and not audit.edge_slip
    assert (audit.splits, audit.headline, audit.bound) == ("cdp1", "cdp1", None)
    assert "cdp1" in audit.basis and "basic" not in audit.basis and "best" in audit.basis_words
    assert (audit.evidence.rtp, audit.evidence.par.ev) == (edge.rtp, close(edge.ev))
    with_h17 = bjcalc.house_edge(RULES.amend(soft17="H17"), shoe=SHOE).ev
    assert audit.evidence.rule_values["H17"] == close(with_h17 - edge.ev)
    search = bjcalc.audit(RULES, shoe=SHOE, rtp=f"{1 + with_h17:.6%}").search
    assert (search.explanations[0].changes, search.explanations[0].figure) == (("H17",), "cdp1")
    assert search.singles > 1 and search.chance_fit < 0.01


@pytest.mark.slow
def test_side_bets():
    ladies, pairs = map(bjcalc.read_side_bet, ("lucky-ladies", "over-13"))
    assert ladies.sees_faces and not pairs.sees_faces
    side = bjcalc.side_bets(RULES, bets=[pairs], penetration="50%", samples=200, seed=2)
    (counter,) = (bet.counter for bet in side.bets.values())
    assert (counter.penetration, counter.samples, counter.seed) == (26, 200, 2)
    assert 0 < counter.bet_share < 0.5  # the house has the edge off the top
    rules = bjcalc.preset("progressive").rules
    side = bjcalc.side_bets(rules, jackpot="2000", bet="10", exact=True)
    jackpot, main = side.bets["jackpot"], bjcalc.house_edge(rules).rtp
    assert jackpot.ev == 2000 / jackpot.break_even - 1
    assert side.rtp_with_jackpot == close((10 * main + 1 + jackpot.ev) / 11)


def test_counting():
    counting = bjcalc.count(
        RULES, ramp=[5, 40], ramp_from=1, wong_in=0, bankroll=500, samples=500, seed=4
    )
    dealing, bets, rows = counting.dealing, counting.betting, counting.by_count
    assert (counting.system.lower(), dealing.strategy) == ("hi-lo", "basic")
    assert (dealing.rounding, dealing.irc, dealing.shoes, dealing.seed) == ("floor", 0, 500, 4)
    assert dealing.penetration <= 39
    assert counting.playing_efficiency == close(0.51, 0.05)  # Griffin's figure for Hi-Lo
    assert all(edge.optimal >= edge.basic - 1e-12 for edge in counting.edges)
    assert (bets.unit, bets.ramp_from, bets.wong_in) == (5, 1, 0)
    assert bets.played_share == close(sum(r.frequency for r in rows if r.count >= 0), 1e-9)
    assert bets.average_bet == close(sum(r.frequency * bets.bet_at(r.count) for r in rows), 1e-9)
    win, variance = bets.win_per_100 / 100, bets.sd_per_100**2 / 100
    assert bets.n0 == pytest.approx(variance / win**2)
    assert bets.risk_of_ruin == pytest.approx(math.exp(-2 * win * 100 / variance))
    assert bets.bankroll_for_risk == pytest.approx(variance / win / 2 * math.log(20))
    assert bets.score_error / bets.score == pytest.approx(bets.n0_error / bets.n0)
    errors = [bets.average_bet_error, bets.sd_error, bets.bankroll_for_risk_error]
    figures = [bets.average_bet, bets.sd_per_100, bets.bankroll_for_risk]
    errors += [bets.risk_of_ruin_error, max(r.frequency_error for r in rows)]
    figures += [bets.risk_of_ruin, max(r.frequency for r in rows)]
    assert all(0 < error < figure / 2 for error, figure in zip(errors, figures, strict=True))


def test_an_index_play():
    stand = bjcalc.IndexPlay(Row("hard", 16), 10, "stand", 0)
    assert decides_surrender(bjcalc.IndexPlay(Row("hard", 15), 10, "surrender", 0))
    assert not decides_surrender(stand) and stand.any_length


def test_checks():
    stored = ROOT / "tests/release/stored"
    reading = bjcalc.read_chart(stored / "chart-1.csv")
    assert not reading.guesses
    assert bjcalc.check_chart(reading, Rules()).cell_tolerance == 0.005
    evs = bjcalc.check_evs(stored / "two-card-hands-1.csv", Rules(), tolerance=1e-6)
    assert (evs.skipped, evs.least_tolerance) == (0, 1e-6)
    log = [{"player": "T T", "dealer": "T 9", "actions": "stand", "bet": 5, "net": 5}]
    rounds = bjcalc.check_rounds(io.StringIO(json.dumps(log[0])), RULES, false_alarms=0.01)
    assert (rounds.false_alarms, rounds.wagered, rounds.mean_net) == (0.01, 5, 1)
    ev = bjcalc.house_edge(RULES).ev
    result = bjcalc.check_result(ev + 0.001, 10_000, RULES, strategy="optimal")
    assert (result.strategy, result.measured) == ("optimal", ev + 0.001)
    assert result.rounds_needed == pytest.approx(10_000 * (3 / result.z) ** 2, rel=0.01)
    assert not result.slip and not result.suspects


@pytest.mark.slow
def test_reference_tables_and_deals():
    tables = bjcalc.reference_tables(RULES)
    assert len(tables.two_card_hands) == 55 * 10
    assert set(tables.best_play[10, 10]) == {"stand"}
    assert isinstance(tables.edge.ev, Fraction)
    assert tables.edge.ev == close(bjcalc.house_edge(RULES).ev)
    assert all(abs(deal.net) <= 2.5 * deal.bet for deal in bjcalc.deals(RULES))
