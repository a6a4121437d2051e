"""Whether a logged round was paid what the rules say."""

import math

from bjcalc.game.dealer import natural_holes
from bjcalc.game.moves import net
from bjcalc.game.round import INSURANCE_STAKE, Bet, PlayedRound, insurance_net
from bjcalc.game.rules.rules import Rules
from bjcalc.readers.logs.logged_round import LoggedRound
from bjcalc.readers.logs.round_results import sign_of

_FLOAT_ERROR = 1e-6
"""As a share of the bet."""
_CENTS = 100
_RESULTS = {1: "a win", 0: "a push", -1: "a loss"}


def right_net(rules: Rules, logged: LoggedRound, outcome: PlayedRound) -> float:
    insurance = insurance_net(rules, outcome) if logged.insurance else 0
    return logged.bet * (outcome.net + insurance)


def is_paid_exactly(rules: Rules, logged: LoggedRound, outcome: PlayedRound) -> bool:
    right = right_net(rules, logged, outcome)
    if len(logged.signs) > 1:
        return logged.signs == tuple(map(sign_of, _nets_by_hand(rules, outcome)))
    if logged.signs:
        return logged.signs == (sign_of(right),)
    return logged.net is None or abs(logged.net - right) <= _FLOAT_ERROR * logged.bet


def is_paid_to_the_cent(rules: Rules, logged: LoggedRound, outcome: PlayedRound) -> bool:
    """A table that takes bets in cents pays in cents, so it rounds a part of one up or down."""
    bet = logged.bet * _CENTS
    if logged.net is None or abs(bet - round(bet)) > _FLOAT_ERROR * bet:
        return False
    payouts = _roundings(bet * outcome.net)
    if logged.insurance:
        odds = insurance_net(rules, outcome) / INSURANCE_STAKE
        stakes = _roundings(bet * INSURANCE_STAKE)
        payouts = {payout + odds * stake for payout in payouts for stake in stakes}
    payouts |= _roundings(_CENTS * right_net(rules, logged, outcome))
    return any(abs(logged.net * _CENTS - payout) <= _FLOAT_ERROR * bet for payout in payouts)


def fits_a_total_stake(rules: Rules, logged: LoggedRound, outcome: PlayedRound) -> bool:
    """Whether the net would be right if the logged bet took in the doubles and splits."""
    stakes = sum(bet.hand.stake for bet in outcome.bets)
    initial = logged._replace(bet=logged.bet / stakes)
    return stakes > 1 and is_paid_exactly(rules, initial, outcome)


def _nets_by_hand(rules: Rules, outcome: PlayedRound) -> list[float]:
    return [float(net(rules, bet.hand, bet.effect, outcome.ending)) for bet in outcome.bets]


def _roundings(cents: float) -> set[float]:
    cents = round(cents, 3)  # or a whole number of cents, as a float, would round two ways
    return {math.floor(cents), math.ceil(cents)}


def wrong_payout(rules: Rules, logged: LoggedRound, outcome: PlayedRound) -> str:
    right = right_net(rules, logged, outcome)
    said = " and ".join(_RESULTS[sign] for sign in logged.signs) or f"{logged.net:+z.12g}"
    return f"{_showdown(outcome, logged)}: the right net is {right:+z.12g}, not {said}"


def _hand_in_words(bet: Bet) -> str:
    if bet.action in ("surrender", "rescue"):
        return f"a {bet.action}"
    if bet.hand.natural:
        return "a natural"
    return f"a doubled {bet.hand.total}" if bet.hand.doubles else str(bet.hand.total)


def _showdown(outcome: PlayedRound, logged: LoggedRound) -> str:
    """How the round ended, as in "a doubled 19 against 20"."""
    bets, _, dealer, played, _ = outcome
    hands = " and ".join(map(_hand_in_words, bets))
    against = f" against {dealer.total}" if played else ""
    if dealer.natural:
        against = " against a natural"
    if len(logged.dealer) == 1 and natural_holes(logged.dealer):
        against = " with no hole card logged"
    return hands + against + (", insured" if logged.insurance else "")
