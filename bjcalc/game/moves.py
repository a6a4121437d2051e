"""What a hand may do, and what each move does. Every evaluator asks `moves`."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Literal, assert_never, get_args

from bjcalc.game.cards import ACE, parse_cards
from bjcalc.game.dealer import Ending, Shown
from bjcalc.game.draws import kind_of
from bjcalc.game.hand import BLACKJACK, Hand
from bjcalc.game.pays import Ratio
from bjcalc.game.rules.rule_values import span
from bjcalc.game.rules.rules import Rules

Action = Literal["stand", "hit", "double", "triple", "quadruple", "rescue", "split", "surrender"]
ACTIONS: tuple[Action, ...] = get_args(Action)
"""Every move's name, in the order that breaks ties."""
CLASSIC_ACTIONS: tuple[Action, ...] = ("stand", "hit", "double", "split", "surrender")

RAISES: dict[Action, int] = {"double": 2, "triple": 3, "quadruple": 4}
_HARD_DOUBLES = {"DOA": "2+", "D8": "8-11", "D9": "9-11", "D10": "10-11", "D11": "11", "ND": None}
_HALF = Fraction(1, 2)


@dataclass(frozen=True, slots=True)
class Stand:
    """The hand waits for the dealer."""


@dataclass(frozen=True, slots=True)
class GiveUp:
    """The hand ends, at the cost of a share of its real stake."""

    share: Fraction
    safe: bool
    """Whether that is all that it loses when the dealer turns out to have a natural."""


@dataclass(frozen=True, slots=True)
class Draw:
    """The hand takes a card, after these bets are added to it."""

    stake: int = 0
    free: int = 0

    def staked(self, hand: Hand) -> Hand:
        if not (self.stake or self.free):
            return hand
        stake, free = hand.stake + self.stake, hand.free + self.free
        return hand._replace(stake=stake, free=free, doubles=hand.doubles + 1)


@dataclass(frozen=True, slots=True)
class Split:
    """The pair's second card starts a hand of its own."""

    free: bool

    def new_hand(self, pair: int) -> Hand:
        """That hand, before it has its cards."""
        return Hand(split_from=pair, stake=0, free=1) if self.free else Hand(split_from=pair)


Effect = Stand | GiveUp | Draw | Split
STAND, HIT = Stand(), Draw()
_RESCUE = GiveUp(_HALF, safe=True)
_SURRENDERS = {early: GiveUp(_HALF, safe=early) for early in (False, True)}


def moves(rules: Rules, hand: Hand, shown: Shown, hands: int = 1) -> Mapping[Action, Effect]:
    """The legal moves, in the order of `ACTIONS`, when the hand's box has `hands` hands."""
    legal = moves_before_forbid(rules, hand, shown, hands)
    if not rules.forbid or hand.size < 2:
        return legal
    forbidden = rules.forbidden.actions(hand, shown)
    stand: dict[Action, Effect] = {"stand": STAND} if "hit" in forbidden else {}
    return stand | {action: effect for action, effect in legal.items() if action not in forbidden}


def moves_before_forbid(
    rules: Rules, hand: Hand, shown: Shown, hands: int = 1
) -> Mapping[Action, Effect]:
    """Those that the other rules allow."""
    if hand.size < 2:
        return {"hit": HIT}
    if hand.busted or is_charlie(rules, hand) or (hand.total == BLACKJACK and not rules.play_21):
        return {"stand": STAND}
    plays_on = hand.split_from != ACE or rules.hit_split_aces
    may_hit = plays_on and (not hand.doubles or rules.hit_after_double)

    legal: dict[Action, Effect] = {}
    if not may_hit or hand.total >= (rules.min_stand or 0):
        legal["stand"] = STAND
    if may_hit:
        legal["hit"] = HIT
    if plays_on:
        legal |= _doubles(rules, hand)
    if hand.doubles and rules.rescue:
        legal["rescue"] = _RESCUE
    if hand.pair and not hand.unlike and hands < _usual_limit(rules, hand.pair):
        legal["split"] = split_of(rules, hand.pair)
    if plays_on and _may_surrender(rules, hand, shown):
        legal["surrender"] = _SURRENDERS[rules.early_surrender]
    return legal


def offered(rules: Rules, hand: Hand, shown: Shown) -> Mapping[Action, Effect]:
    """A hand's moves, where a split hand is one of two."""
    return moves(rules, hand, shown, hands=2 if hand.split_from else 1)


def seen_by_moves(rules: Rules, shown: Shown) -> Shown:
    """The part of the dealer's cards on which `moves` depends."""
    is_named = shown in rules.forbidden.showings or (rules.surrender == "ES10" and shown == (ACE,))
    return shown if is_named else ()


def net(rules: Rules, hand: Hand, effect: Effect, ending: Ending) -> Ratio:
    """What a hand that ends with this move gains, in initial bets."""
    match effect:
        case Stand():
            return rules.paytable.net(hand, ending)
        case GiveUp(share, safe):
            return -hand.stake * (1 if ending.natural and not safe else share)
        case Draw() | Split():
            raise ValueError(f"{effect} does not end a hand")
        case _:
            assert_never(effect)


def ends_hand(effect: Effect) -> bool:
    """Every evaluator asks this, so an effect that is not listed here fails in all of them."""
    match effect:
        case Stand() | GiveUp():
            return True
        case Draw() | Split():
            return False
        case _:
            assert_never(effect)


@lru_cache(maxsize=50_000)
def sure_net(rules: Rules, hand: Hand, effect: Effect, shown: Shown) -> Ratio | None:
    """A hand's net against every ending but a natural; None if it depends on the dealer's draws."""
    if (kind := kind_of(rules, hand)) != hand:
        return sure_net(rules, kind, effect, shown)  # many hands share this cache entry
    endings = rules.dealer.endings(shown, rules.paytable.dealer_longest)
    nets = (net(rules, hand, effect, ending) for ending in endings)
    first = next(nets)
    return first if all(other == first for other in nets) else None


def meets_peeked_natural(hand: Hand, effect: Effect) -> tuple[Hand, Effect]:
    """What stands for the whole box when it meets a natural as one, given a hand's next move.

    That is the first two cards as they stand, unless they are given up before the peek. A later
    hand knows only that the box loses its one bet.
    """
    if not hand.as_dealt:
        return Hand(total=BLACKJACK + 1), STAND
    return hand, effect if isinstance(effect, GiveUp) and effect.safe else STAND


def actions_of(rules: Rules) -> tuple[Action, ...]:
    """The classic actions, and any others that this game has."""
    others = [action for action, times in RAISES.items() if times <= rules.double_to]
    others += ["rescue"] if rules.rescue else []
    return tuple(action for action in ACTIONS if action in CLASSIC_ACTIONS or action in others)


def is_charlie(rules: Rules, hand: Hand) -> bool:
    return rules.charlie is not None and hand.size >= rules.charlie and not hand.busted


def hand_limit(rules: Rules, pair: int, shown: Shown = ()) -> int:
    """The most hands that a pair of this rank may become, once it is split."""
    paired_again = Hand.of([pair, pair], split_from=pair)
    may_resplit = "split" not in rules.forbidden.actions(paired_again, shown)
    return _usual_limit(rules, pair) if may_resplit else min(rules.max_hands, 2)


def _usual_limit(rules: Rules, pair: int) -> int:
    return min(rules.max_hands, 2) if pair == ACE and not rules.resplit_aces else rules.max_hands


def split_of(rules: Rules, pair: int) -> Split:
    return Split(free=rules.free_split is not None and pair in parse_cards(rules.free_split))


def _doubles(rules: Rules, hand: Hand) -> dict[Action, Effect]:
    whole = hand.stake + hand.free
    if hand.doubles:
        return {"double": Draw(stake=whole)} if hand.doubles < rules.max_doubles else {}
    if not _may_double(rules, hand):
        return {}
    doubles: dict[Action, Effect] = {
        action: Draw(stake=(times - 1) * whole)
        for action, times in RAISES.items()
        if times <= rules.double_to
    }
    if not hand.soft and hand.total in span(rules.free_double):
        doubles["double"] = Draw(free=whole)
    return doubles


def _may_double(rules: Rules, hand: Hand) -> bool:
    if (hand.size > 2 and not rules.double_any_cards) or (hand.split_from and not rules.das):
        return False
    if not hand.soft:
        return hand.total in span(_HARD_DOUBLES.get(rules.double, rules.double))
    if rules.double_soft == "auto":
        return rules.double == "DOA"
    return hand.total in span(rules.double_soft)


def _may_surrender(rules: Rules, hand: Hand, shown: Shown) -> bool:
    return (
        rules.surrender != "NS"
        and not (rules.surrender == "ES10" and shown == (ACE,))
        and not hand.doubles
        and (hand.size == 2 or rules.surrender_any_cards)
        and (not hand.split_from or rules.surrender_after_split)
    )
