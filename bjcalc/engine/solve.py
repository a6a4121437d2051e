"""The engine's entry points: solve a whole game, or value one hand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from bjcalc.engine.lattice import lattice_for
from bjcalc.engine.play import Play
from bjcalc.engine.player import Masses
from bjcalc.engine.situation import HandValues, Situation, hand_values
from bjcalc.engine.wager import average_wager
from bjcalc.engine.weights import Number, Weights
from bjcalc.errors import InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import RANKS, Cards, card_name
from bjcalc.game.chart import Chart
from bjcalc.game.hand import ACTIONS
from bjcalc.game.rules import DEFAULT_RULES, Rules, Splits, parse_splits
from bjcalc.game.shoe import Shoe, ShoeLike


@dataclass(frozen=True, kw_only=True)
class Solution:
    """A solved game. Values are per initial bet: floats, or fractions when exact."""

    rules: Rules
    shoe: Shoe
    splits: Splits
    ev: Number
    """The player's expected gain on a round, with no insurance taken."""
    by_upcard: Mapping[str, Number]
    """The same, given each upcard that the shoe holds, before any peek."""
    _play: Play = field(repr=False, compare=False)

    @property
    def average_wager(self) -> Number:
        """Every stake placed in a round, refunded or not, without insurance."""
        return average_wager(self._play)

    def hand(self, cards: Cards, up: int | str, *, after_split: bool = False) -> HandValues:
        """Look up a hand of any length. After a split, its first card is the pair card."""
        situation = Situation.read(self.rules, self.shoe, cards, up, after_split=after_split)
        return _look_up(self._play, situation)


def solve(
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    chart: Chart | None = None,
    exact: bool = False,
) -> Solution:
    """Value every hand against every upcard, under best play or under `chart`."""
    shoe, splits = Shoe.of(rules, shoe), splits_for(rules, splits, exact=exact)
    play = Play(game_masses(rules, shoe, exact=exact), splits, chart)
    weights = play.masses.weights
    whole = weights.scale[0]
    by_upcard = {
        card_name(up): weights.ratio(mass * shoe.size, whole * shoe.count(up))
        for up, mass in zip(RANKS, play.by_upcard, strict=True)
        if shoe.count(up)
    }
    return Solution(
        rules=rules,
        shoe=shoe,
        splits=splits,
        ev=play.ev,
        by_upcard=FrozenDict(by_upcard),
        _play=play,
    )


def solve_hand(
    rules: Rules,
    cards: Cards,
    up: int | str,
    *,
    after_split: bool = False,
    shoe: ShoeLike = None,
    splits: Splits = "cdp1",
    exact: bool = False,
) -> HandValues:
    """What `solve(...).hand(...)` gives, computing only what this one hand needs."""
    shoe, splits = Shoe.of(rules, shoe), splits_for(rules, splits, exact=exact)
    situation = Situation.read(rules, shoe, cards, up, after_split=after_split)
    lattice = lattice_for(rules, situation.cards, situation.hand.split_from)
    masses = Masses(rules, Weights(shoe, exact=exact), lattice, (situation.up,))
    return _look_up(Play(masses, splits), situation)


def splits_for(rules: Rules, splits: str, *, exact: bool = False) -> Splits:
    """The convention named, if the engine has it for these rules."""
    if rules.max_hands > 2:
        return parse_splits(splits, not_full="are for games with one split (SPL1), not resplits")
    return parse_splits(splits, not_full="are computed in floats only" * exact)


def game_masses(
    rules: Rules, shoe: Shoe, *, exact: bool = False, mix: Sequence[float] = ()
) -> Masses:
    """The masses of every hand against every upcard, for a shoe that lasts the round."""
    shoe.require_game(rules)
    return Masses(rules, Weights(shoe, exact=exact, mix=mix), lattice_for(rules), RANKS)


def _look_up(play: Play, situation: Situation) -> HandValues:
    masses, ratio = play.masses, play.masses.weights.ratio
    if situation.after_split and play.split_doubles is not None:
        raise InputError(
            "under full splits, a split hand depends on the other one; use cdp1 or cdz"
        )
    state = masses.lattice.find(situation.cards, situation.hand.split_from)
    column = masses.ups.index(situation.up)
    dealt, live = masses.dealt[state, column], masses.live[state, column]
    before = {
        action: ratio(play.all_options[ACTIONS.index(action)][state, column], dealt)
        for action in situation.legal_actions(masses.rules)
    }
    return hand_values(masses.rules, situation, before, ratio(dealt - live, dealt))
