"""Solving a whole game, or just one hand."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING

import bjcalc  # for `Chart`, whose module one hand need not load
from bjcalc.arguments import public
from bjcalc.engine.compile.compiled_game import compile_game, compile_hand
from bjcalc.engine.fast import loading as fast
from bjcalc.engine.hand_values import HandValues, after_the_peek, hand_values, with_switch
from bjcalc.engine.kernel.weights import Weights
from bjcalc.engine.solve.masses import Masses
from bjcalc.engine.solve.play import Play
from bjcalc.engine.solve.wager import average_wager
from bjcalc.errors import InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import Cards
from bjcalc.game.dealer import shown_name
from bjcalc.game.hand import orders
from bjcalc.game.moves import ACTIONS, Action
from bjcalc.game.rules.rules import (
    DEFAULT_RULES,
    Rules,
    Splits,
    splits_for,
)
from bjcalc.game.running_out import require_enough
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.game.situation import Situation, UpLike
from bjcalc.numeric import Number
from bjcalc.progress import track

if TYPE_CHECKING:
    from bjcalc.engine.solve.switch import SwitchPlay


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A solved game. Its EVs are floats, or true fractions if `exact` was asked for.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        splits: How split hands are played: `cdp1`, `cdz` or `full`.
        ev: A round's EV in initial bets, with no insurance taken.
        by_upcard: The same given each thing that the dealer can show, before any peek.
        chart: The chart that is played; None for best play.
    """

    rules: Rules
    shoe: Shoe
    splits: Splits
    ev: Number
    by_upcard: Mapping[str, Number]
    chart: "bjcalc.Chart | None" = field(default=None, repr=False)

    @cached_property
    def _play(self) -> "Play | SwitchPlay":
        """The engine's arrays. They are not pickled, so a copy solves again when it needs them."""
        masses = _masses(self.rules, self.shoe, exact=self._exact)
        return _player(self.rules)(masses, self.splits, self.chart)

    def __getstate__(self) -> dict[str, object]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def _exact(self) -> bool:
        return isinstance(self.ev, Fraction)

    @property
    def approximate(self) -> bool:
        """Whether it splits a pair in some suits only, which is valued as over all suits."""
        return self.rules.sees_cards and self._play.beside(()).splits_by_suit()

    @property
    def average_wager(self) -> Number:
        """The mean of all real stakes in a round, refunded or not, in initial bets."""
        return average_wager(self._play.plans)

    @public
    def hand(
        self,
        cards: Cards,
        up: UpLike = None,
        *,
        after_split: bool = False,
        doubled: bool = False,
        free: bool = False,
        other: Cards | None = None,
    ) -> HandValues:
        """The EVs of a hand of any length. After a split, its first card is the pair card."""
        situation = Situation.read(
            self.rules,
            self.shoe,
            cards,
            up,
            after_split=after_split,
            doubled=doubled,
            free=free,
            other=other,
        )
        if situation.up_cards:  # their suits change the chances that the game was solved for
            return solve_situation(
                self.rules, self.shoe, situation, self.splits, self.chart, exact=self._exact
            )
        return values_of(self, situation)


@public
def solve(
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    chart: "bjcalc.Chart | None" = None,
    exact: bool = False,
) -> Solution:
    """Value every hand against every upcard, under best play or under `chart`."""
    shoe, splits = Shoe.of(rules, shoe), splits_for(rules, splits, exact=exact)
    require_enough(shoe, rules)
    return _solution(rules, _masses(rules, shoe, exact=exact), splits, chart)


def solve_mix(rules: Rules, shoe: Shoe, mix: Sequence[float]) -> Solution:
    """Best play for expected counts, which need not be whole but sum to the shoe's."""
    require_enough(shoe, rules)
    masses = Masses(compile_game(rules, shoe.seen), Weights(shoe, mix=mix))
    return _solution(rules, masses, "cdp1", None)


def expect_solves(rules: Rules, count: int) -> None:
    """Say that so many are to come, so that the compiled loops load before the first, if at all."""
    game = compile_game(rules, ())
    fast.foresee(calls=count, pairs=len(game.removals.keys) * len(game.payoffs.dealer.keys))


def under_strategy(
    solved: Solution, chart: "bjcalc.Chart | None" = None, splits: Splits = "cdp1"
) -> Solution:
    """The same game and cards under another strategy, which takes a quarter of the time."""
    return _solution(solved.rules, solved._play.masses, splits_for(solved.rules, splits), chart)


def values_of(solved: Solution, situation: Situation) -> HandValues:
    rules, beside = solved.rules, solved._play.beside
    return with_switch(rules, situation, lambda hand: _look_up(rules, beside(hand.other), hand))


def evs_of(solved: Solution, situation: Situation) -> dict[Action, Number]:
    """Just the `ev` of `values_of`, to within rounding, in half the time."""
    played, natural = _played(solved.rules, solved._play.beside(situation.other), situation)
    return after_the_peek(solved.rules, situation, played, natural)


def without_switch(solved: Solution) -> Solution:
    """For Switch, the same cards and strategy with one hand a round."""
    if not solved.rules.switch:
        return solved
    rules = solved.rules.amend(switch=False)
    masses = Masses(compile_game(rules, solved.shoe.seen), solved._play.masses.weights)
    return _solution(rules, masses, solved.splits, solved.chart)


@public
def solve_hand(
    rules: Rules,
    cards: Cards,
    up: UpLike = None,
    *,
    after_split: bool = False,
    doubled: bool = False,
    free: bool = False,
    other: Cards | None = None,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    exact: bool = False,
) -> HandValues:
    """The EV of each play of one hand.

    What `solve(...).hand(...)` gives, computing only what this one hand needs.
    """
    shoe, splits = Shoe.of(rules, shoe), splits_for(rules, splits, exact=exact)
    situation = Situation.read(
        rules, shoe, cards, up, after_split=after_split, doubled=doubled, free=free, other=other
    )
    return solve_situation(rules, shoe, situation, splits, None, exact=exact)


def solve_situation(
    rules: Rules,
    shoe: Shoe,
    situation: Situation,
    splits: Splits = "cdp1",
    chart: "bjcalc.Chart | None" = None,
    *,
    exact: bool = False,
) -> HandValues:
    def values(hand: Situation) -> HandValues:
        game = compile_hand(rules, shoe.seen, hand)
        masses = Masses(game, Weights(shoe, exact=exact, depth=game.depth))
        return _look_up(rules, Play(masses, splits, chart), hand)

    return with_switch(rules, situation, values)


@public
def solve_hands(
    rules: Rules,
    hands: Iterable[Cards],
    ups: Iterable[UpLike],
    *,
    shoes: Iterable[ShoeLike] | None = None,
    splits: Splits = "cdp1",
) -> list[HandValues]:
    """The EV of each play, for many hands.

    `solve_hand` for many decisions, each with its own upcard and, if given, its own shoe.
    """
    hands, ups = list(hands), list(ups)
    shoes = [None] * len(hands) if shoes is None else list(shoes)
    if not len(hands) == len(ups) == len(shoes):
        raise InputError(
            f"give as many upcards and shoes as hands, not {len(ups):,} upcards and "
            f"{len(shoes):,} shoes for {len(hands):,} hands"
        )
    fast.foresee(calls=len(hands))
    solved: list[HandValues] = []
    try:
        for cards, up, shoe in zip(track(hands, "Hands"), ups, shoes, strict=True):
            solved.append(solve_hand(rules, cards, up, shoe=shoe, splits=splits))
    except InputError as error:
        raise type(error)(f"hands[{len(solved)}]: {error}") from None
    return solved


def _masses(rules: Rules, shoe: Shoe, *, exact: bool) -> Masses:
    game = compile_game(rules, shoe.seen)
    return Masses(game, Weights(shoe, exact=exact, depth=game.depth))


def _solution(
    rules: Rules, masses: Masses, splits: Splits, chart: "bjcalc.Chart | None"
) -> Solution:
    if chart:
        from bjcalc.game.charts.chart import require_playable

        require_playable(chart, rules)
    play, weights = _player(rules)(masses, splits, chart), masses.weights
    by_upcard = {
        shown_name(shown): weights.ratio(mass, orders(shown) * weight)
        for shown, mass in zip(masses.game.showings, play.by_column, strict=True)
        if (weight := weights.of(shown))
    }
    solution = Solution(
        rules=rules,
        shoe=weights.shoe,
        splits=splits,
        ev=play.ev,
        by_upcard=FrozenDict(by_upcard),
        chart=chart,
    )
    object.__setattr__(solution, "_play", play)
    return solution


def _player(rules: Rules) -> "type[Play | SwitchPlay]":
    if not rules.switch:
        return Play
    from bjcalc.engine.solve.switch import SwitchPlay

    return SwitchPlay


def _look_up(rules: Rules, play: Play, situation: Situation) -> HandValues:
    shoe = play.masses.weights.shoe
    return hand_values(rules, shoe, play.splits, situation, *_played(rules, play, situation))


def _played(rules: Rules, play: Play, situation: Situation) -> tuple[dict[Action, Number], Number]:
    """Each action's EV without a natural that takes the box as one, and the chance of a natural."""
    if situation.after_split and play.full:
        raise InputError("under full splits, a split hand depends on the other; use cdp1 or cdz")
    weights = play.masses.weights
    state = play.game.graph.find(situation.hand)
    column = play.game.showings.index(situation.shown)
    dealt, live, *action_masses = play.state_masses(state)[column]
    by_action = dict(zip(ACTIONS, action_masses, strict=True))
    legal = situation.moves(rules)
    if situation.after_split and "split" in legal:
        by_action["split"] = play.resplit_mass(state)[column]
    played = {action: weights.ratio(by_action[action], dealt) for action in legal}
    return played, weights.ratio(dealt - live, dealt)
