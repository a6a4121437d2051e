"""Reports on shoes that are not reshuffled: the cut card, and counting."""

from dataclasses import asdict

from bjcalc.analysis.counting.cut_card import CutCardEdge
from bjcalc.analysis.counting.systems import PENETRATION, Counting
from bjcalc.game.rows import column_name
from bjcalc.render.report import Block, Report, Table, Text, game_report, percent, short, signed
from bjcalc.render.values import STRATEGIES

_INDICES_SHOWN = 25
_METHODS = {
    "covariance": "from the covariance of a shoe's rounds with the exact EV of the cards left",
    "round starts": "from the exact EV at each round's start",
}


def cut_card_report(edge: CutCardEdge) -> Report:
    top, error = edge.top, f"± {percent(edge.standard_error)}"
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


def count_report(counting: Counting) -> Report:
    removal = [
        [rank, short(counting.tags[rank]), percent(effect, 6, "+")]
        for rank, effect in counting.removal.items()
    ]
    edges = [
        [short(e.true_count), percent(e.basic, 2, "+"), percent(e.optimal, 2, "+")]
        for e in counting.edges
    ]
    indices = [
        [i.hand, column_name(i.up), signed(i.true_count, 1), i.below, i.action, percent(i.gain, 5)]
        for i in counting.indices[:_INDICES_SHOWN]
    ]
    betting, insurance = counting.betting_correlation, counting.insurance_correlation
    blocks: list[Block] = [
        Table(removal, ["rank", "tag", "exact effect of removing one"], ">"),
        Text(
            f"Betting correlation {betting:.3f}, insurance correlation {insurance:.3f}.", "strong"
        ),
        Text("The player's edge by true count (approximate)", "heading"),
        Table(edges, ["true count", "best chart at 0", "best play"], ">"),
        Text(
            f"Where plays change (approximate): {len(indices)} of {len(counting.indices)}",
            "heading",
        ),
    ]
    if indices:
        blocks.append(
            Table(indices, ["hand", "up", "index", "below", "at or above", "gain"], "<>><<>")
        )
    blocks.append(
        Text(
            "Each true count (per deck, with the tags balanced) is valued as a full-size shoe "
            "with the mix of cards expected at that count. An index is where two plays of a "
            "two-card hand tie, counting its own cards; surrender is weighed on its own. The gain "
            f"is a round at a flat bet, with {PENETRATION:.0%} of the shoe dealt.",
            "note",
        )
    )
    names = ("system", "tags", "removal", "betting_correlation", "insurance_correlation")
    data = {name: getattr(counting, name) for name in names}
    data["edges"] = list(map(asdict, counting.edges))
    data["indices"] = [{**asdict(index), "up": column_name(index.up)} for index in counting.indices]
    title = f"Counting with {counting.system}"
    return game_report(title, counting.rules, counting.shoe).extended(Report(blocks, data))
