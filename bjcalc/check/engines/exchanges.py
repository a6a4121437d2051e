"""Sending a round to an engine, and reading its answer. docs/engines.md gives the protocol."""

import json
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from bjcalc.check.deals.deals import Deal
from bjcalc.errors import InputError, quote
from bjcalc.game.cards import Card
from bjcalc.readers.logs.logged_round import LoggedRound
from bjcalc.readers.logs.read_rounds import read_round

Engine = Callable[[dict[str, Any]], Any]
"""From a request to its answer."""

_NEEDED = ("player", "dealer", "net")
_OPTIONAL = ("actions", "insurance", "legal")


class BrokenEngine(Exception):
    """The engine cannot go on. The message says what it did."""


class Exchange(NamedTuple):
    deal: Deal
    """What was asked. If it is `forbidden`, its cards and actions stop at the forbidden action."""
    forbidden: bool
    answer: Mapping[str, Any]
    logged: LoggedRound | InputError | None
    """The answer as a round, with the request's actions if it has none; None for a refusal."""

    @property
    def request(self) -> dict[str, Any]:
        return _request(self.deal)


def exchange(play: Engine, deal: Deal, *, forbidden: bool = False) -> Exchange:
    """An engine that dies, hangs or answers something else is refused, with the request."""
    try:
        answer = _answer(play, deal, forbidden=forbidden)
    except BrokenEngine as broken:
        due = (
            ', which the rules forbid and it should answer with {"error": ...}' if forbidden else ""
        )
        request = json.dumps(_request(deal))
        raise InputError(f"the engine {broken} on this round{due}: {request}") from broken.__cause__
    if answer.get("error"):
        return Exchange(deal, forbidden, answer, None)
    logged = _as_round(answer, deal.actions, deal.insurance)
    if forbidden and isinstance(logged, InputError):  # it may have passed over a forbidden split
        logged = _as_round(answer, deal.actions.rpartition(" ")[0], deal.insurance)
    return Exchange(deal, forbidden, answer, logged)


def with_first_cards_as_in(cards: Sequence[Card], logged: LoggedRound) -> LoggedRound:
    """An engine may list the player's first two cards either way round."""
    ranks, (first, second, *_) = [card.rank for card in cards], logged.player
    if first in ranks and second in ranks[: ranks.index(first)]:
        written = logged.written[: len(logged.player)]
        return logged.with_player((written[1], written[0], *written[2:]))
    return logged


def _as_round(answer: Mapping[str, Any], actions: str, insured: bool) -> LoggedRound | InputError:
    stated = {key: answer[key] for key in (*_NEEDED, *_OPTIONAL) if answer.get(key) is not None}
    try:
        return read_round({"actions": actions, "insurance": insured} | stated)
    except InputError as error:
        return error


def _request(deal: Deal) -> dict[str, Any]:
    return {
        "shoe": deal.shoe,
        "actions": deal.actions,
        "insurance": deal.insurance,
        "bet": deal.bet,
    }


def _answer(play: Engine, deal: Deal, *, forbidden: bool) -> Mapping[str, Any]:
    try:
        answer = play(_request(deal))
    except BrokenEngine:
        raise
    except Exception as error:
        if forbidden:  # that is how a function refuses
            return {"error": repr(error)}
        raise BrokenEngine(f"raised {error!r:.200}") from error
    if not isinstance(answer, Mapping):
        raise BrokenEngine(f"answered {quote(answer)}, not an object,")
    lacking = [key for key in _NEEDED if answer.get(key) is None]
    if lacking and not answer.get("error"):
        raise BrokenEngine(f"answered {quote(answer)}, which has no {lacking[0]},")
    return answer
