"""The page's table. A request brings all the steps so far, so the server keeps nothing."""

from collections.abc import Mapping
from random import Random
from typing import Any

from bjcalc.analysis.at_table.judging import judge, practice_choices
from bjcalc.analysis.at_table.practice import choose, start_round
from bjcalc.analysis.at_table.seat import Seat
from bjcalc.game.count_systems import System
from bjcalc.game.rules.rules import Rules
from bjcalc.render.reports.seat_view import advice_view, judgement_view, seat_view


def follow(rules: Rules, fields: Mapping[str, str]) -> dict[str, Any]:
    seat = Seat(rules, fields.get("steps", "").split())
    return seat_view(seat, system_in(fields)) | {"advice": advice_view(seat)}


def practise(rules: Rules, fields: Mapping[str, str]) -> dict[str, Any]:
    """Judge the `choice` and deal on; or start a round, if it is `next` or none is under way."""
    seat, system = Seat(rules, fields.get("steps", "").split()), system_in(fields)
    choice, random = fields.get("choice"), Random(fields.get("seed"))
    news: dict[str, Any] = {}
    if choice == "next" or not seat.given.player:
        missed = fields.get("missed", "").split(";")
        news["weight"] = start_round(seat, fields.get("offer", "any"), missed, random)
        news["shuffled"] = not (seat.seen or seat.full_shoe.infinite)
    elif choice:
        standard = fields.get("standard", "chart")
        news["judged"] = judgement_view(seat, judge(seat, choice, standard, system), standard)
        choose(seat, choice, random)
    view = seat_view(seat, system)
    if seat.round.may_insure:
        view["prompt"] = {"title": "Insurance?", "detail": ""}
    return view | news | {"commands": practice_choices(seat) or ("next",)}


def system_in(fields: Mapping[str, str]) -> System:
    return System.of(fields.get("system", "hi-lo"))
