"""A par sheet, in sections that an audit's report shares."""

from dataclasses import replace
from typing import Any

from bjcalc.analysis.audit.par_sheet import LEVELS, ROUNDS, ParSheet
from bjcalc.analysis.risk.round_outcomes import SPLIT
from bjcalc.game.rules.game import Game
from bjcalc.game.rules.pay_rows import felt_name, result_in_words
from bjcalc.game.rules.rules import SPLITS
from bjcalc.game.side_bets.bet_files import shipped_bet, side_bet_names
from bjcalc.render.backends.json_data import as_data
from bjcalc.render.blocks import Block, Table, Text, sentence
from bjcalc.render.chart.chart_formats import chart_blocks, chart_codes
from bjcalc.render.chart.printed_chart import printed_chart
from bjcalc.render.numerals import decimal, numeral, one_in, percent, rtp_places, signed
from bjcalc.render.report import DOCUMENTS, Report, as_document, game_report, joined, with_formats
from bjcalc.render.reports.origin import command_for, origin_blocks, origin_data
from bjcalc.render.reports.par_summary import summary_blocks, wagers
from bjcalc.render.reports.risk_report import distribution_blocks
from bjcalc.render.reports.side_bet_report import bets_report
from bjcalc.render.reports.value_reports import STRATEGIES, dealer_blocks, suits_note, switch_note
from bjcalc.render.words import handle, named_game, rules_in_words

_ONE_OF_TWO = Text("In Switch, this is for one of the round's two hands.", "note")


def par_report(par: ParSheet, *, name: str | None = None) -> Report:
    par, rules = replace(par, game=named_game(par.game, name)), par.game.rules
    name = par.game.name or handle(rules).title
    start = game_report(f"Par sheet: {name}" if name else "Par sheet", rules, par.shoe, words=False)
    body = joined(start, Report(par_sections(par), _data(par)))

    def with_origin(extension: str = "") -> Report:
        files = [bet.file for bet in par.side_bets]
        origin = origin_data(par.game, files, _command(par, extension))
        return joined(body, Report(origin_blocks(origin), {"origin": origin}))

    documents = [extension for extension in DOCUMENTS if extension != "json"]
    return with_formats(with_origin(), documents, lambda kind: as_document(with_origin(kind), kind))


def _command(par: ParSheet, extension: str) -> str:
    """Empty if a side bet has neither a file nor a name that ships."""
    shipped = {shipped_bet(name): name for name in side_bet_names()} if par.side_bets else {}
    bets = [bet.file.path if bet.file else shipped.get(bet, "") for bet in par.side_bets]
    options = [
        ("--splits", "" if par.splits == "cdp1" else par.splits),
        *(("--side", bet) for bet in bets),
        ("--jackpot", "" if par.jackpot is None else str(par.jackpot)),
        ("-o", extension and f"par.{extension}"),
    ]
    return command_for("par", par.game, par.shoe, options) if all(bets) else ""


def par_sections(par: ParSheet) -> list[Block]:
    one_hand = [_ONE_OF_TWO] if par.game.rules.switch else []
    printed = printed_chart(par.chart, par.game.name)
    sections = {
        "Summary": summary_blocks(par),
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
        "Basic strategy": chart_blocks(printed),
    }
    blocks: list[Block] = []
    for title, section in sections.items():
        blocks += [Text(title, "heading"), *section]
    return [*blocks, *(bets_report(par.side).blocks if par.side else ())]


def _rules(game: Game) -> list[Block]:
    blocks: list[Block] = [Text(f"{rules_in_words(game.rules)}.")]
    if pays := [[felt_name(row), result_in_words(row)] for row in game.rules.pays]:
        blocks.append(Table(pays, ["special payouts (the first that applies)", ""], "<"))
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
    rows = []
    for outcome in par.outcomes:
        places = 6 if par.approximated and outcome.event.startswith(SPLIT) else 9
        chance, share = outcome.probability, outcome.contribution
        rows.append([outcome.event, decimal(chance, places), one_in(chance), signed(share, places)])
    chance = sum(outcome.probability for outcome in par.outcomes)
    share = sum(outcome.contribution for outcome in par.outcomes)
    rows.append(["all rounds", decimal(chance, 9), "", signed(share, 9)])
    rough = (
        " The splits' rows are approximate, as the net result's are." if par.approximated else ""
    )
    in_splits = " A split hand's special payout counts under split." if par.game.rules.pays else ""
    return [
        Table(rows, ["event", "chance", "1 in", "contribution"], strong=len(rows) - 1),
        Text(
            f"Each round counts once, under the first event that fits it.{in_splits}{rough}", "note"
        ),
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
        ["Volatility index (1.645 standard deviations)", decimal(par.volatility_index)],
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
    returns = "ev house_edge rtp rtp_total_wagered average_wager"
    return as_data(
        par,
        "name splits ev sd hit_frequency volatility_index distribution approximated outcomes "
        "strategies actions most_staked most_won most_lost intervals",
        name=par.game.name,
        summary={name: wager._asdict() for name, wager in wagers(par).items()},
        strategies={strategy: as_data(edge, returns) for strategy, edge in par.edges.items()},
        dealer=par.dealer.upcards,
        chart=chart_codes(par.chart.chart),
        bets=bets_report(par.side).data["bets"] if par.side else {},
    )
