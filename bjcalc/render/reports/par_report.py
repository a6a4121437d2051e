"""A par sheet, in sections that an audit's report shares."""

from dataclasses import asdict
from typing import Any

from bjcalc.analysis.audit.par_sheet import LEVELS, ROUNDS, ParSheet
from bjcalc.analysis.risk.round_outcomes import SPLIT
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.pay_rows import conditions_in_words, result_in_words
from bjcalc.game.rules.rules import SPLITS
from bjcalc.render.blocks import (
    Block,
    Report,
    Table,
    Text,
    decimal,
    game_report,
    numeral,
    percent,
    rtp_places,
    sentence,
    signed,
)
from bjcalc.render.chart.chart_formats import chart_blocks, chart_data
from bjcalc.render.chart.printed_chart import sheet
from bjcalc.render.reports.risk_report import distribution_blocks
from bjcalc.render.reports.side_bet_report import bets_report
from bjcalc.render.reports.value_reports import STRATEGIES, dealer_blocks, suits_note, switch_note
from bjcalc.render.words import handle, rules_in_words

_ONE_OF_TWO = Text("In Switch, this is for one of the round's two hands.", "note")


def par_report(par: ParSheet) -> Report:
    rules = par.game.rules
    name = par.game.name or handle(rules).title
    start = game_report(f"Par sheet: {name}" if name else "Par sheet", rules, par.shoe, words=False)
    return start.extended(Report(par_sections(par), _data(par)))


def par_sections(par: ParSheet) -> list[Block]:
    one_hand = [_ONE_OF_TWO] if par.game.rules.switch else []
    printed = sheet(par.chart, par.game.name)
    sections = {
        "The rules": _rules(par.game),
        "Return to player": _returns(par),
        "Outcomes under best play": [*_outcomes(par), *one_hand],
        "Actions under best play": [*_actions(par), *one_hand],
        "The net result of a round": [
            *distribution_blocks(par.distribution, par.approximated),
            *one_hand,
        ],
        "Volatility": _volatility(par),
        "The dealer's outcomes": dealer_blocks(par.dealer),
        "The best chart": chart_blocks(printed),
    }
    blocks = [block for title, own in sections.items() for block in (Text(title, "heading"), *own)]
    return [*blocks, *(bets_report(par.side).blocks if par.side else ())]


def _rules(game: Game) -> list[Block]:
    blocks: list[Block] = [Text(f"{rules_in_words(game.rules)}.")]
    if pays := [[conditions_in_words(row), result_in_words(row)] for row in game.rules.pays]:
        blocks.append(Table(pays, ["an unbusted hand, by the first row that fits", ""], "<"))
    method = (
        "Every figure is computed by counting cards, for one box off the top of the shoe, with no "
        "insurance taken. The total wagered counts every real stake placed, refunded or not."
    )
    return [*blocks, Text(method, "note"), *switch_note(game.rules)]


def _returns(par: ParSheet) -> list[Block]:
    rows = [
        [
            STRATEGIES[name],
            *(percent(x, 6) for x in (e.house_edge, e.rtp, e.rtp_total_wagered)),
            decimal(e.average_wager),
        ]
        for name, e in par.edges.items()
    ]
    header = ["strategy", "house edge", "RTP per initial bet", "per total wagered", "average wager"]
    return [
        Table(rows, header, strong=0),
        *suits_note(par.edges["optimal"]),
        Text(sentence(f"under best play, {SPLITS[par.splits]}"), "note"),
    ]


def _outcomes(par: ParSheet) -> list[Block]:
    rows = [
        [outcome.event, decimal(outcome.probability, places), signed(outcome.contribution, places)]
        for outcome in par.outcomes
        for places in [6 if par.approximated and outcome.event.startswith(SPLIT) else 9]
    ]
    chance, share = (
        sum(o.probability for o in par.outcomes),
        sum(o.contribution for o in par.outcomes),
    )
    rows.append(["all rounds", decimal(chance, 9), signed(share, 9)])
    rough = (
        " The splits' rows are approximate, as the net result's are." if par.approximated else ""
    )
    return [
        Table(rows, ["event", "chance", "contribution"], strong=len(rows) - 1),
        Text(f"Each round counts once, under the first event that fits it.{rough}", "note"),
    ]


def _actions(par: ParSheet) -> list[Block]:
    rows = [[action, decimal(100 * rate, 4)] for action, rate in par.actions.items()]
    return [
        Table(rows, ["action", "times in 100 rounds"]),
        Text("A stand counts only where the player has a choice.", "note"),
    ]


def _volatility(par: ParSheet) -> list[Block]:
    most = {"staked": par.most_staked, "won": par.most_won, "lost": par.most_lost}
    figures = [
        ["Hit frequency (a net above 0)", percent(par.hit_frequency)],
        ["Standard deviation", decimal(par.sd)],
        ["Volatility index (1.645 deviations)", decimal(par.volatility_index)],
        *(
            [f"Most {verb} in a round, by any play", numeral(f"{bets:g}", bets)]
            for verb, bets in most.items()
        ),
    ]
    bounds = {
        (i.rounds, i.level): [percent(end, rtp_places(i.rounds)) for end in (i.low, i.high)]
        for i in par.intervals
    }
    rows = [[decimal(n, 0), *(end for level in LEVELS for end in bounds[n, level])] for n in ROUNDS]
    header = ["rounds", *(f"{level:.0%} {end}" for level in LEVELS for end in ("low", "high"))]
    return [
        Table(figures),
        Text(
            "Where the RTP measured under best play falls (approximate, by a normal distribution):"
        ),
        Table(rows, header, ">"),
    ]


def _data(par: ParSheet) -> dict[str, Any]:
    figures = ("ev", "house_edge", "rtp", "rtp_total_wagered", "average_wager")
    own = (
        "splits",
        "ev",
        "sd",
        "hit_frequency",
        "volatility_index",
        "distribution",
        "approximated",
    )
    return {
        "name": par.game.name,
        **{name: getattr(par, name) for name in own},
        "outcomes": list(map(asdict, par.outcomes)),
        "strategies": {name: {f: getattr(e, f) for f in figures} for name, e in par.edges.items()},
        **{
            name: getattr(par, name) for name in ("actions", "most_staked", "most_won", "most_lost")
        },
        "intervals": list(map(asdict, par.intervals)),
        "dealer": par.dealer.upcards,
        "chart": chart_data(par.chart, sheet(par.chart))["chart"],
        "bets": bets_report(par.side).data["bets"] if par.side else {},
    }
