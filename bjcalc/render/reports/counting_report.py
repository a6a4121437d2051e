"""The report on counting."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from bjcalc.analysis.counting.by_count import AtCount
from bjcalc.analysis.counting.count_result import Counting, Dealing
from bjcalc.game.charts.indices import INSURANCE
from bjcalc.game.charts.rows import column_name
from bjcalc.game.penetration import PENETRATION
from bjcalc.render.backends.json_data import as_data, if_present
from bjcalc.render.blocks import Block, Picture, Table, Text
from bjcalc.render.chart.index_tags import ROUNDED, count_name, plays_data, plays_in_words
from bjcalc.render.numerals import decimal, margin, percent, plural, short, signed
from bjcalc.render.report import Report, document, game_report, joined, with_formats
from bjcalc.render.reports.plan_blocks import amount, card_blocks, plan_blocks
from bjcalc.render.reports.value_reports import STRATEGIES

INDICES_SHOWN = 25
RAREST_SHOWN = 0.001


def count_report(counting: Counting, *, all_indices: bool = False) -> Report:
    blocks = [*plan_blocks(counting), *_tracking(counting)]
    if counting.dealing:
        blocks += _by_count(counting, counting.dealing)
    else:
        blocks += _by_mix(counting)
    if counting.dealing and counting.dealing.plays:
        blocks += _plays(counting.dealing)
    blocks += _indices(counting, None if all_indices else INDICES_SHOWN)
    title = f"Counting with {counting.system}"
    heading = game_report(title, counting.rules, counting.shoe)
    report = joined(heading, Report(blocks, _data(counting)))
    with_formats(report, ("pdf", "html", "md", "xlsx"), partial(_document, counting, report.blocks))
    return with_formats(report, ("svg", "png"), partial(_plot, counting))


def _document(counting: Counting, blocks: Sequence[Block], extension: str) -> str | bytes:
    plots = Picture("The effects of removal, and the edge by count", _plot(counting, "png"))
    card = card_blocks(counting, drawn=extension in ("pdf", "html"))
    return document([*blocks, *card, Text("Plots", "heading"), plots], extension)


def _plot(counting: Counting, extension: str) -> bytes:
    from bjcalc.render.reports.plots import count_plot

    return count_plot(counting, common_counts(counting), extension)


def common_counts(counting: Counting) -> list[AtCount]:
    return [row for row in counting.by_count if row.frequency >= RAREST_SHOWN]


def _tracking(counting: Counting) -> list[Block]:
    removal = [
        [rank, short(counting.tags[rank]), percent(effect, 6, "+")]
        for rank, effect in counting.removal.items()
    ]
    return [
        Text("Effects of removal", "heading"),
        Table(removal, ["rank", "tag", "exact effect of removing one"], ">"),
        Text(
            f"Betting correlation {counting.betting_correlation:.3f}, insurance correlation "
            f"{counting.insurance_correlation:.3f}, playing efficiency about "
            f"{counting.playing_efficiency:.2f}.",
            "strong",
        ),
    ]


def _by_mix(counting: Counting) -> list[Block]:
    edges = [
        [short(e.true_count), percent(e.basic, 2, "+"), percent(e.optimal, 2, "+")]
        for e in counting.edges
    ]
    return [
        Text("The player's edge by true count (approximate)", "heading"),
        Table(edges, ["true count", "fixed chart", "best play"], ">"),
        Text(
            "Each is a full-size shoe with the mix of cards expected at that count, and no "
            "insurance. Deeper in a shoe the edge is higher: give --penetration.",
            "note",
        ),
    ]


def _by_count(counting: Counting, dealing: Dealing) -> list[Block]:
    name, betting = count_name(true_count=dealing.true_count), counting.betting
    rows = [
        [
            short(row.count),
            f"{percent(row.frequency, 2)} {margin(row.frequency_error, 2, in_percent=True)}",
            f"{percent(row.ev, 2, '+')} {margin(row.ev_error, 2, in_percent=True)}",
            f"{decimal(row.variance, 2)} {margin(row.variance_error, 2)}",
            amount(betting.bet_at(row.count) * betting.unit) if betting else "",
        ]
        for row in common_counts(counting)
    ]
    header = [name, "frequency", "player's edge", "variance", "bet"]
    title = f"By {name}, dealing {dealing.penetration} of {counting.shoe.size} cards (sampled)"
    return [
        Text(title, "heading"),
        *_left_out(dealing),
        Table(rows, header, ">").without_empty_columns(),
        Text(" ".join(_how_dealt(dealing)), "note"),
    ]


def _left_out(dealing: Dealing) -> Iterator[Text]:
    if dealing.ignored:
        yield Text(f"This game lacks {len(dealing.ignored)} of the plays asked for.", "strong")
    if dealing.no_gain:
        plays = plays_in_words(dealing.no_gain)
        yield Text(f"Left out, as no gain was found at any count: {plays}.")


def _how_dealt(dealing: Dealing) -> Iterator[str]:
    plays = f" and {plural(len(dealing.plays), 'index play')}" if dealing.plays else ""
    insures = any(play.row == INSURANCE for play in dealing.plays)
    insurance = "with insurance" if insures else "with no insurance"
    yield f"Playing {STRATEGIES[dealing.strategy]}{plays}, {insurance}."
    start = "per deck unseen" if dealing.true_count else f"from {dealing.irc:g}"
    yield f"The count is {start}, {ROUNDED[dealing.rounding]}."
    yield f"± is one standard error, over {dealing.shoes:,} shoes (seed {dealing.seed})"
    yield "in which each round counts at its expected value. JSON has the rarer counts."


def _plays(dealing: Dealing) -> list[Block]:
    rows = [[p.hand, column_name(p.up), p.action, short(p.count)] for p in dealing.plays]
    header = ["hand", "up", "play", f"from a {count_name(true_count=dealing.true_count)} of"]
    return [Text("The index plays that were used", "heading"), Table(rows, header, "<><>")]


def _indices(counting: Counting, most: int | None) -> list[Block]:
    shown, betting = counting.indices[:most], counting.betting
    rows = [
        [
            i.hand,
            column_name(i.up),
            signed(i.true_count, 1),
            "" if i.count is None else short(i.count),
            i.below,
            i.action,
            signed(100 * i.gain * betting.unit, 4) if betting else percent(i.gain, 5),
        ]
        for i in shown
    ]
    running = counting.dealing and not counting.dealing.true_count
    counts = (
        ["break-even true count", "index, running count"] if running else ["break-even", "index"]
    )
    header = ["hand", "up", *counts, "below", "at or above", "gain"]
    more = " (see --all-indices)" if len(shown) < len(counting.indices) else ""
    title = f"Where plays change (approximate): {len(shown)} of {len(counting.indices)}{more}"
    about_indices = (
        " The index is the best count to act from, as you count and round it, over all the hands"
        " that use the cell. Plays whose gain could be noise are left out."
    )
    gain = f"a round at a flat bet, with {PENETRATION:.0%} of the shoe dealt"
    if counting.dealing:
        gain = "per 100 rounds under these bets" if betting else "a round at a flat bet"
    return [
        Text(title, "heading"),
        *([Table(rows, header, "<>>><<>").without_empty_columns()] if rows else []),
        Text(
            "The break-even count is the true count, with the tags balanced and the cards on the "
            "table counted, at which two plays of a two-card hand are equal; surrender is weighed "
            f"on its own.{about_indices if counting.dealing else ''} The gain is {gain}.",
            "note",
        ),
    ]


def _data(counting: Counting) -> dict[str, Any]:
    data = as_data(
        counting,
        "system tags removal betting_correlation insurance_correlation playing_efficiency edges",
        indices=[as_data(index, up=column_name(index.up)) for index in counting.indices],
    )
    if dealing := counting.dealing:
        lists = as_data(dealing, "plays ignored no_gain")
        plays = {key: plays_data(plays) for key, plays in lists.items()}
        data |= {"dealing": as_data(dealing, **plays), "by_count": counting.by_count}
    if money := counting.money:
        figures = as_data(money).items()
        data["money"] = {k: v for k, v in figures if money.hours or not k.startswith("trip_")}
    return data | if_present(counting, "betting")
