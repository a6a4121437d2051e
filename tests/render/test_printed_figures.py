"""Every figure that a report prints is its JSON key's value, under the right label."""

import json
from fractions import Fraction

import pytest

import bjcalc
from tests.render.figures_in_text import walk
from tests.support import ROOT

SHOE = "--shoe '3 0 2 0 3 3 0 4 0 14'"
SMALL = f"{SHOE} -r '1D SPL1 DAS LS'"
STORED, LOG = ROOT / "tests/release/stored", ROOT / "tests/samples/log-lists.csv"


def labelled(data, labels):
    for key, label in labels.items():
        yield from (label, data[key])


def pairs(mapping):
    for pair in mapping.items():
        yield from pair


def error(value, least):
    """A standard error is never printed as 0."""
    return max(value, least) if value else 0


def hand(d):
    yield from pairs(d["ev"])
    if early := d.get("before_peek"):
        yield from ("Before the peek: surrender", early["surrender"], "play", early["play"])
    yield from (f"{d['best']}, by", d["margin"])
    if means := d.get("switch"):
        yield from (*pairs(means), "by", abs(means["switch"] - means["keep"]))
    if "insurance" in d:
        yield from ("Insurance returns", d["insurance"]["ev"])
    if check := d.get("verify"):
        yield from (*pairs(check["recursion"]), "largest difference is")
        yield from [check["difference"]] if check["difference"] else []


def dealer_table(upcards):
    yield " ".join(["up", *next(iter(upcards.values()))])
    for up, chances in upcards.items():
        yield from (up, *chances.values())


def dealer(d):
    return dealer_table(d["upcards"])


def edge(d):
    labels = {"house_edge": "House edge", "rtp": "RTP per initial bet"}
    labels |= {"rtp_total_wagered": "RTP per total wagered", "average_wager": "Average wager"}
    yield from labelled(d, labels)
    counts = dict(zip(["A", "2", "3", "4", "5", "6", "7", "8", "9", "10"], d["shoe"], strict=True))
    for up, ev in d["by_upcard"].items():
        chance = counts[up] / sum(d["shoe"])
        yield from (up, chance, ev, chance * ev)
    yield from (f"{key} = {d['exact'][key]}" for key in ("ev", "house_edge", "rtp"))


def cut_card(d):
    margin = d["standard_error"]
    yield f"dealing {d['penetration']} of"
    yield from ("House edge per round", d["house_edge"], margin)
    yield from ("Off the top (exact)", -d["off_the_top"])
    yield from ("The cut card adds", d["off_the_top"] - d["ev"], margin)
    yield from ("RTP per initial bet", d["rtp"], margin)
    yield from (f"over {d['samples']:,} shoes (seed {d['seed']}) of", d["rounds_per_shoe"])


def chart(d):
    yield from ("edge with this chart:", abs(d["house_edge"]))
    yield from ("The chart costs", 100 * (d["best_ev"] - d["ev"]))
    yield from ("insurance: it", abs(d["insurance_ev"]))
    gains = [exception["gain"] for exception in d["exceptions"]]
    yield from (f"{len(gains)}, worth", sum(gains))
    for e in d["exceptions"][:12]:
        yield from (f"{e['hand']} {e['up']} {e['best']} {e['chart']}", e["gain"])


def one_in(chance):
    """From 100 on it is a whole number, which is held to the JSON as a label."""
    return 1 / chance if chance > 0.01 else f"{1 / chance:,.0f}"


def nets(d):
    yield "net chance"
    for net, chance in d["distribution"].items():
        yield from (f"{float(net):+g}" if float(net) else "0", chance, one_in(chance))


def risk(d):
    labels = {"ev": "Mean", "sd": "Standard deviation", "box_variance": "Variance of one box"}
    yield from labelled(d, labels)
    yield from ("Covariance of two boxes", d["covariance"]) if d["covariance"] else ()
    yield from nets(d) if d["distribution"] else ()
    if session := d.get("session"):
        yield f"After {session['rounds']} rounds"
        for share, net in session["percentiles"].items():
            yield from (float(share), net if net else "0")
        yield from ("Chance of being ahead", session["ahead"], "between", *session["rtp_band"])
        yield from (f"Chance of losing {d['ruin']['bankroll']:g} bets", d["ruin"]["chance"])


def par(d):
    for name, wager in d["summary"].items():
        yield from (name, wager["rtp"], wager["house_edge"], wager["hit_frequency"])
        yield from (one_in(wager["hit_frequency"]), wager["sd"], f"bets {wager['largest_win']:g}")
    yield "house edge RTP per initial bet per total wagered average wager"
    for returns in d["strategies"].values():
        yield from map(returns.get, ("house_edge", "rtp", "rtp_total_wagered", "average_wager"))
    for outcome in d["outcomes"]:
        yield from (outcome["event"], outcome["probability"], one_in(outcome["probability"]))
        yield outcome["contribution"]
    yield from ("all rounds", 1, d["ev"])
    yield from pairs({action: 100 * rate for action, rate in d["actions"].items()})
    yield from nets(d)
    labels = {"hit_frequency": "Hit frequency", "sd": "Standard deviation"}
    yield from labelled(
        d, labels | {"volatility_index": "Volatility index (1.645 standard deviations)"}
    )
    for verb in ("staked", "won", "lost"):
        yield f"Most {verb} in a round, by any play {d[f'most_{verb}']:g} "
    levels = dict.fromkeys(interval["level"] for interval in d["intervals"])
    yield " ".join(f"{level:.0%} low {level:.0%} high" for level in levels)
    for interval in sorted(d["intervals"], key=lambda i: (i["rounds"], i["level"])):
        yield from (interval["low"], interval["high"])
    yield from dealer_table(d["dealer"])
    basic, tens = d["strategies"]["basic"]["ev"], d["shoe"][9] / (sum(d["shoe"]) - 1)
    yield from ("with this chart:", abs(basic), "costs", 100 * (d["ev"] - basic))
    yield from ("insurance: it", abs(3 * tens - 1))
    yield f"bjcalc {d['origin']['version']} on {d['origin']['date']}"


def search(d):
    yield from (explanation["value"] for explanation in d["explanations"])
    yield f"Tried: {d['search']['singles']} changes"
    yield from ("these fit", d["search"]["chance_fit"], "within 0.25 points")


def audit(d):
    yield from ("The stated", d["stated"], "The RTP is", d["computed"], "per total wagered")
    figures = d["readings"][0]["figures"]
    for play in ("cdp1", "cdz", "basic"):
        yield from (value for name, value in figures.items() if name.startswith(play))
    yield from search(d)


def pay_in_words(pay):
    return "lose" if pay == -1 else f"{pay:g}"


def side(d):
    for bet in d["bets"].values():
        for line in bet["lines"] if len(bet["lines"]) > 2 else ():
            yield from (f"{line['name']} {pay_in_words(line['pays'])}", line["probability"])
            yield from (one_in(line["probability"]), line["contribution"])
            yield line["exact"]["probability"]
        yield from ("hit rate", bet["probability"], "house edge", -bet["ev"])
        yield from (str(Fraction(-bet["ev"]).limit_denominator(10**6)), "deviation", bet["sd"])
        yield from ("Removing one card", *pairs(bet["removal"]))
        counter = bet["counter"]
        yield from ("counter wins", counter["win_per_100"], counter["standard_error"])
        yield from ("bets on", counter["bet_share"], f"over {counter['samples']} shoes")
        yield from ("house edge of 4%", *(table["house_edge"] for table in bet["tables"]))


def count(d):
    bets, money = d["betting"], d["money"]
    yield from ("Win per hour", money["win_per_hour"], bets["win_error"])
    yield from ("Standard deviation per hour", money["sd_per_hour"], error(bets["sd_error"], 0.1))
    yield from ("Average bet", bets["average_bet"], bets["average_bet_error"])
    yield f"N0, in hours {money['hours_to_n0']:,.0f}"
    yield f"N0, in rounds {bets['n0']:,.0f} ± {bets['n0_error']:,.0f}"
    yield from ("SCORE", bets["score"], bets["score_error"])
    yield from ("Risk of ruin with 100", bets["risk_of_ruin"], bets["risk_of_ruin_error"])
    yield f"of 5% {bets['bankroll_for_risk']:,.0f} ± {bets['bankroll_for_risk_error']:,.0f}"
    safe = money["safe_spread"]
    yield "risk of 5%. The largest spread that meets it is {smallest:g}-{largest:g}".format(**safe)
    yield from (safe["win_per_hour"], safe["risk_of_ruin"])
    for rank, effect in d["removal"].items():
        yield from (rank, effect)
    labels = {"betting_correlation": "Betting", "insurance_correlation": "insurance"}
    yield from labelled(d, labels | {"playing_efficiency": "playing efficiency"})
    for row in (row for row in d["by_count"] if row["frequency"] >= 0.001):
        for key, least in (("frequency", 1e-4), ("ev", 1e-4), ("variance", 0.01)):
            yield from (row[key], error(row[f"{key}_error"], least))
    for index in d["indices"][:25]:
        yield from (f"{index['hand']} {index['up']}", index["true_count"])
        yield from (f"{index['below']} {index['action']}", 100 * index["gain"])


def chart_check(d):
    yield from (f"{d['plainly_wrong']} cells are plainly wrong", d["cell_tolerance"])
    yield from ("it loses", d["loss"], "the tolerance is", d["tolerance"])
    yield from ("House edge", d["house_edge"], "With basic strategy", -d["best_ev"])
    for m in d["mistakes"]:
        yield from (f"{m['hand']} {m['up']} {m['chart']} {m['best']}", m["cost"])
        yield m["cost_per_hand"]


def evs_check(d):
    yield from (f"{len(d['mismatches'])} of {d['compared']} values", d["tolerance"])
    for m in d["mismatches"][:10]:
        yield f"{m['line']} {m['hand']} {m['up']} {m['action']} {m['value']:+.9g}"
        yield f"{m['expected']:+.9g}"
    yield from (" ".join(line[1:].split()) for line in d["diagnosis"])


def result_check(d):
    yield from ("z is", d["z"], f"Measured over {d['rounds']:,} rounds", d["measured"])
    yield from ("Exact", d["expected"], "Standard error", d["standard_error"])
    yield from ("less than", 3 * d["standard_error"], f"after {d['rounds_needed']:,} rounds")


def rounds_check(d):
    fit = d["better_fit"]
    yield f"{len(d['faults'])} faults in {d['rounds']} rounds"
    yield from (f"fit {fit['rules']} with {fit['faulty_rounds']}", fit["house_edge"])
    yield from (
        fit["named_house_edge"],
        "cost the player",
        d["fault_cost"],
        "net is",
        d["mean_net"],
    )
    for kind in d["fault_counts"]:
        yield from (f"line {f['line']} {f['message']}" for f in d["faults"] if f["kind"] == kind)
    for f in sorted(d["frequencies"], key=lambda f: (not f["alarm"], -abs(f["z"])))[:3]:
        yield from (f"{f['event']} {f['observed']}", f["expected"], f["z"])
    for worth in d["worths"]:
        yield from (worth["cards"], worth["luck"], worth["z"])
    yield from ("alarm with chance", d["false_alarms"], "Misplays cost", d["misplay_cost"])
    yield d["misplay_cost"] / d["wagered"]
    for m in d["misplays"][:5]:
        yield from (f"{m['hand']} {m['up']} {m['played']} {m['best']} {m['times']}", m["cost"])


CASES = [
    (hand, "ev --hand 88 --up A -r '1D ES SPL1' --verify"),
    (hand, "ev --hand T6 --other 5T --up 9 -r 'switch SPL0'"),
    (dealer, f"dealer {SMALL}"),
    (edge, f"edge {SMALL} --exact"),
    (cut_card, "edge -r '1D SPL0' --penetration 50% --samples 100"),
    (chart, "chart -r '1D SPL0' --exceptions"),
    (risk, f"risk {SMALL} --rounds 20 --bankroll 4"),
    (risk, f"risk {SMALL} --boxes 2"),
    (par, f"par {SMALL}"),
    (audit, f"audit {SHOE} -r '1D SPL0' --rtp 99.123"),
    (side, "side royal-match --decks 1 --target 4% --penetration 50% --samples 200"),
    (count, "count -r '1D SPL0' --ramp 1,4,8 --bankroll 100 --samples 500"),
    (chart_check, f"check chart {STORED}/chart-1.csv -r '1D SPL0'"),
    (evs_check, f"check evs {STORED}/two-card-hands-1.csv -r '1D SPL1 DAS LS'"),
    (result_check, "check result -r '1D SPL0' --ev -0.005 --rounds 1e4"),
    (rounds_check, f"check rounds {LOG} -r '2D H17 DAS LS'"),
]


SLOW = (audit, count, chart_check, evs_check)


@pytest.mark.parametrize(
    ("figures", "line"),
    [
        pytest.param(
            figures, line, id=figures.__name__, marks=[pytest.mark.slow] if figures in SLOW else []
        )
        for figures, line in CASES
    ],
)
def test_the_text_says_what_the_json_does(cli, monkeypatch, figures, line):
    made, report = [], bjcalc.report
    monkeypatch.setattr(bjcalc, "report", lambda *a, **k: made.append(report(*a, **k)) or made[0])
    monkeypatch.setenv("COLUMNS", "200")  # so that no table continues below
    text = cli(line).out
    walk(text, figures(json.loads(made[0].json())))
