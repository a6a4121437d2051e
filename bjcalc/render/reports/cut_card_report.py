"""The report on a cut card."""

from bjcalc.analysis.counting.cut_card import CutCardEdge
from bjcalc.render.blocks import Block, Report, Table, Text, game_report, margin, percent
from bjcalc.render.reports.value_reports import STRATEGIES

_METHODS = {
    "covariance": "from the covariance of a shoe's rounds with the exact EV of the cards left",
    "round starts": "from the exact EV at each round's start",
}


def cut_card_report(edge: CutCardEdge) -> Report:
    top, error = edge.top, margin(edge.standard_error, 4, in_percent=True)
    rows = [
        ["House edge per round", percent(-edge.ev), error],
        ["Off the top (exact)", percent(top.house_edge), ""],
        ["The cut card adds", percent(-edge.change, 4, "+"), error],
        ["RTP per initial bet", percent(1 + edge.ev), error],
    ]
    blocks: list[Block] = [
        Table(rows, strong=0),
        Text(
            f"Sampled, not exact: ± is one standard error. It comes {_METHODS[edge.method]}, "
            f"over {edge.samples:,} shoes (seed {edge.seed}) of {edge.rounds_per_shoe:.1f} rounds."
        ),
        Text("One box, no burn card; a round starts while the cut card is undealt.", "note"),
    ]
    data = {
        "strategy": top.strategy,
        "ev": edge.ev,
        "house_edge": -edge.ev,
        "rtp": 1 + edge.ev,
        "average_wager": top.average_wager,
        "rtp_total_wagered": 1 + edge.ev / top.average_wager,
        "off_the_top": top.ev,
        **{name: value for name, value in vars(edge).items() if name != "top"},
    }
    dealing = f"dealing {edge.penetration} of {top.shoe.size} cards"
    title = f"House edge under {STRATEGIES[top.strategy]}, {dealing}"
    return game_report(title, top.rules, top.shoe).extended(Report(blocks, data))
