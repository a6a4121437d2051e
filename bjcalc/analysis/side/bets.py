"""Side bets, as exact fractions and as closed forms in the number of decks."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from bjcalc.analysis.side.insurance import insurance, insurance_ev
from bjcalc.engine.solve import solve
from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import ACE, TEN
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import Hand
from bjcalc.game.moves import STAND, net, sure_net
from bjcalc.game.round import INSURANCE_PAYS
from bjcalc.game.rules import DEFAULT_RULES, Rules
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.numeric import Number

PayTable = str | Iterable[float | Fraction]
"""What each winning hand pays to 1, best first: `"25/12/6"` or `[25, 12, 6]`."""
Amount = str | float | Fraction
_Choose = Callable[[Any, int], Any]
_Figures = Callable[[Any], dict[str, Any]]

_BY_SUITS = "it depends on suits, and this shoe is given only by ranks"


@dataclass(frozen=True, kw_only=True)
class SideBet:
    probability: Fraction
    """The chance that it wins anything."""
    ev: Fraction | None
    """Per unit staked. The jackpot has none until its size is given."""
    pays: Mapping[str, Fraction]
    """What each winning hand pays to 1."""
    break_even: Fraction | None = None
    """The jackpot at which the bet is fair."""
    formulas: Mapping[str, str] | None = None
    """The same figures as closed forms in the number of decks `d`, if they were asked for."""


@dataclass(frozen=True, kw_only=True)
class SideBets:
    rules: Rules
    shoe: Shoe
    bets: Mapping[str, SideBet]
    """For `even_money`, the chance is of a dealer's natural, and `ev` the gain over declining."""
    refused: Mapping[str, str]
    """The bets that this shoe cannot price, and why."""
    rtp_with_jackpot: Number | None
    """The return on a main bet and the jackpot's stake of 1 together, under best play."""


def side_bets(
    rules: Rules = DEFAULT_RULES,
    *,
    shoe: ShoeLike = None,
    jackpot: Amount | None = None,
    bet: Amount | None = None,
    perfect_pairs: PayTable | None = None,
    twenty_one_plus_three: PayTable | None = None,
    formulas: bool = False,
    exact: bool = False,
) -> SideBets:
    """Side bets are always fractions. `exact` is for `rtp_with_jackpot`, which solves the game."""
    shoe = Shoe.of(rules, shoe)
    prize = None if jackpot is None else _amount("jackpot", jackpot)
    main = None if bet is None else _amount("bet", bet)
    if main is not None and (prize is None or not main):
        raise InputError("the RTP with the jackpot needs a jackpot and a main bet above 0")
    given = {"jackpot": jackpot, "perfect_pairs": perfect_pairs, "21+3": twenty_one_plus_three}
    suited = {
        "jackpot": (_jackpot, None if prize is None else [prize - 1]),
        "perfect_pairs": (_perfect_pairs, _pays("25/12/6", perfect_pairs)),
        "21+3": (_three_cards, _pays("100/40/30/10/5", twenty_one_plus_three)),
    }
    full = shoe == Shoe.of(rules) and not rules.remove
    unpriced = "it needs whole decks" if rules.remove else _BY_SUITS
    for name in given:
        if not full and given[name] is not None:
            raise ImpossibleError(f"cannot price {name}: {unpriced}")
    if formulas and not full:
        raise ImpossibleError("formulas are in the number of decks, so they need a full shoe")

    bets, refused = _against_an_ace(rules, shoe, formulas)
    if full:
        bets |= {name: _priced(rules, *how, formulas) for name, how in suited.items()}
    else:
        refused |= dict.fromkeys(suited, unpriced)
    rtp = None
    if main:
        rtp = 1 + (main * solve(rules, exact=exact).ev + bets["jackpot"].ev) / (main + 1)
    return SideBets(
        rules=rules,
        shoe=shoe,
        bets=FrozenDict(bets),
        refused=FrozenDict(refused),
        rtp_with_jackpot=rtp,
    )


# Each bet's winning hands and their chances with `d` decks, for a number or a symbol alike.


def _jackpot(d: Any, choose: _Choose) -> dict[str, Any]:
    return {"ace and jack of spades": d * d / choose(52 * d, 2)}


def _perfect_pairs(d: Any, choose: _Choose) -> dict[str, Any]:
    ways = {
        "perfect pair": 52 * choose(d, 2),
        "coloured pair": 26 * d * d,
        "mixed pair": 52 * d * d,
    }
    return {hand: count / choose(52 * d, 2) for hand, count in ways.items()}


def _three_cards(d: Any, choose: _Choose) -> dict[str, Any]:
    """The player's two cards and the upcard. An ace is high or low, so there are 12 straights."""
    suited_trips, straight_flushes = 52 * choose(d, 3), 12 * 4 * d**3
    ways = {
        "suited trips": suited_trips,
        "straight flush": straight_flushes,
        "trips": 13 * choose(4 * d, 3) - suited_trips,
        "straight": 12 * (4 * d) ** 3 - straight_flushes,
        "flush": 4 * choose(13 * d, 3) - suited_trips - straight_flushes,
    }
    return {hand: count / choose(52 * d, 3) for hand, count in ways.items()}


def _choose(n: Any, k: int) -> Any:
    return math.prod(n - drawn for drawn in range(k)) / math.factorial(k)


def _choose_with_replacement(n: Any, k: int) -> Any:
    return n**k / math.factorial(k)


def _priced(
    rules: Rules,
    hands: Callable[[Any, _Choose], dict[str, Any]],
    pays: list[Fraction] | None,
    formulas: bool,
) -> SideBet:
    def figures(d: Any, choose: _Choose = _choose) -> dict[str, Any]:
        chances = list(hands(d, choose).values())
        found = {"probability": sum(chances)}
        if pays:
            found["ev"] = sum(p * (pay + 1) for p, pay in zip(chances, pays, strict=True)) - 1
        return found | ({"break_even": 1 / sum(chances)} if hands is _jackpot else {})

    infinite = rules.decks == math.inf
    decks, choose = (1, _choose_with_replacement) if infinite else (rules.decks, _choose)
    found = figures(Fraction(decks), choose)
    return SideBet(
        probability=found["probability"],
        ev=found.get("ev"),
        break_even=found.get("break_even"),
        pays=FrozenDict(zip(hands(1, _choose), pays or (), strict=False)),
        formulas=_closed_forms(figures) if formulas else None,
    )


def _against_an_ace(
    rules: Rules, shoe: Shoe, formulas: bool
) -> tuple[dict[str, SideBet], dict[str, str]]:
    """Insurance with only the ace out, and even money with the player's natural out too."""
    shoe.require_round(1)

    def insured(chance: Any) -> dict[str, Any]:
        return {"probability": chance, "ev": insurance_ev(chance)}

    if rules.dealer_shows != 1:
        return {}, dict.fromkeys(("insurance", "even_money"), "it needs a single upcard")
    natural = Hand.of([ACE, TEN])
    wins = sure_net(rules, natural, STAND, (ACE,))
    meets = net(rules, natural, STAND, Ending.natural_under((ACE,)))

    def even_money(chance: Any) -> dict[str, Any]:
        if wins is None:
            raise ImpossibleError("what a natural wins here depends on the dealer's draws")
        return {"probability": chance, "ev": 1 - wins * (1 - chance) - meets * chance}

    def in_decks(figures: _Figures, seen: tuple[int, ...], d: Any) -> dict[str, Any]:
        return figures((16 * d - seen.count(TEN)) / (52 * d - 1 - len(seen)))

    bets, refused = {}, {}
    for name, seen, pays, figures in (
        ("insurance", (), INSURANCE_PAYS, insured),
        ("even_money", (ACE, TEN), 1, even_money),
    ):
        try:
            found = figures(insurance(shoe, seen).probability)
        except ImpossibleError as error:
            refused[name] = str(error)
            continue
        bets[name] = SideBet(
            **found,
            pays=FrozenDict(natural=Fraction(pays)),
            formulas=_closed_forms(partial(in_decks, figures, seen)) if formulas else None,
        )
    return bets, refused


def _closed_forms(figures: _Figures) -> Mapping[str, str]:
    import sympy

    forms = figures(sympy.Symbol("d"))
    return FrozenDict({name: str(sympy.factor(form)) for name, form in forms.items()})


def _amount(name: str, given: Amount) -> Fraction:
    if not re.fullmatch(r"\d{1,15}(\.\d{1,15}|/[1-9]\d{0,15})?", str(given).strip()):
        raise InputError(
            f"{name} must be a plain number, 0 or more, such as 2000, not {quote(given)}"
        )
    return Fraction(str(given).strip())


def _pays(usual: str, given: PayTable | None) -> list[Fraction]:
    table = usual if given is None else given
    pays = re.findall(r"[^\s,/-]+|(?<!\d)-", table) if isinstance(table, str) else list(table)
    if len(pays) != (wanted := len(usual.split("/"))):
        raise InputError(
            f"that pay table takes {wanted} figures, as in {usual}, not {quote(given)}"
        )
    return [_amount("a payout", pay) for pay in pays]
