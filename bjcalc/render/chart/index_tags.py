"""Index plays in words and as data."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from bjcalc.game.charts.chart import code
from bjcalc.game.charts.indices import INSURANCE, Departure, IndexPlay
from bjcalc.game.charts.rows import column_name
from bjcalc.render.backends.json_data import as_data

if TYPE_CHECKING:
    from bjcalc.analysis.counting.counted_plays import CountedPlays

ROUNDED = {"floor": "floored", "truncate": "truncated", "nearest": "rounded"}


def count_name(*, true_count: bool) -> str:
    return "true count" if true_count else "running count"


def tag(departure: Departure) -> str:
    """`S4+` or `H<-1`."""
    cell, bound, upwards = departure
    return f"{code(cell)}{bound:g}+" if upwards else f"{code(cell)}<{bound:g}"


def tags_note(indices: CountedPlays) -> str:
    name = f"{indices.system} {count_name(true_count=indices.irc is None)}"
    name = (
        f"{ROUNDED[indices.rounding]} {name}"
        if indices.irc is None
        else f"{name} from {indices.irc:g}"
    )
    sampled = " Found by sampling." if indices.sampled else ""
    return f"S4+: stand at a {name} of 4 or more. H<0: hit below 0.{sampled}"


def insurance_index(indices: CountedPlays) -> str | None:
    counts = [play.count for play in indices.plays if play.row == INSURANCE]
    name = count_name(true_count=indices.irc is None)
    return f"Take insurance at a {name} of {min(counts):+g} or more." if counts else None


def plays_in_words(plays: Iterable[IndexPlay]) -> str:
    return ", ".join(map(_name, plays))


def _name(play: IndexPlay) -> str:
    """`stand on hard 16 against 10`."""
    if play.row == INSURANCE:
        return "insure"
    against = "" if play.up is None else f" against {column_name(play.up)}"
    verb = "stand on" if play.action == "stand" else play.action
    return f"{verb} {play.hand}{against}"


def plays_data(plays: Iterable[IndexPlay]) -> list[dict[str, Any]]:
    return [as_data(play, "hand up action count", up=column_name(play.up)) for play in plays]
