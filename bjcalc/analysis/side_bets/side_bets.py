"""Pricing side bets: the usual few, or any that are given."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from bjcalc.analysis.side_bets.against_an_ace import even_money, insurance_bet
from bjcalc.analysis.side_bets.bet_terms import BetTerms
from bjcalc.analysis.side_bets.card_counts import card_counts, one_deck
from bjcalc.analysis.side_bets.first_card_terms import first_card_terms
from bjcalc.analysis.side_bets.perfect_counter import counter, effects_of_removal
from bjcalc.analysis.side_bets.pricing import SideBet, closed_forms, decks_symbol, figures, priced
from bjcalc.analysis.side_bets.target_edge import tables_near
from bjcalc.arguments import public
from bjcalc.errors import ImpossibleError, InputError, quote
from bjcalc.frozen import FrozenDict
from bjcalc.game.cards import Cards
from bjcalc.game.dealer import Dealer
from bjcalc.game.penetration import cards_to_cut, require_sampling
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.running_out import require_round
from bjcalc.game.shoe import Shoe, ShoeLike
from bjcalc.game.side_bets.bet_files import parse_pay_table, shipped_bet
from bjcalc.game.side_bets.definition import CARDS_SEEN, PayFunction, SideBetDefinition
from bjcalc.game.stated_figures import parse_edge
from bjcalc.numeric import Array, Number
from bjcalc.written import read_amount

BetLike = SideBetDefinition | str | PayFunction
"""A bet; the name of one that ships; or a function of the player's first two cards."""
Pays = str | Iterable[float | Fraction | str]
"""What each row pays to 1, best first: `"25/12/6"` or `[25, 12, 6]`. 0 pushes; `lose` loses."""
Amount = str | float | Fraction


@dataclass(frozen=True, kw_only=True)
class SideBets:
    """Some side bets, priced for one game and shoe.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        bets: Each bet by name. For `even_money`, `ev` is the gain over declining.
        refused: By name, why this game or shoe cannot price one of the usual bets.
        rtp_with_jackpot: The RTP of a main bet and the jackpot's stake of 1 together, under best
            play.
        target: The house edge for which pay tables were sought, as a fraction of the stake.
    """

    rules: Rules
    shoe: Shoe
    bets: Mapping[str, SideBet]
    refused: Mapping[str, str]
    rtp_with_jackpot: Number | None
    target: Fraction | None


class _Asked(NamedTuple):
    """What is asked of every bet."""

    rules: Rules
    shoe: Shoe
    jackpot: Fraction | None
    formulas: bool
    target: Fraction | None
    cut: int | None
    samples: int | None
    seed: int


@public
def side_bets(
    rules: Rules = DEFAULT_RULES,
    *,
    bets: BetLike | Iterable[BetLike] = (),
    shoe: ShoeLike = None,
    seen: Cards = (),
    jackpot: Amount | None = None,
    bet: Amount | None = None,
    perfect_pairs: Pays | None = None,
    twenty_one_plus_three: Pays | None = None,
    formulas: bool = False,
    exact: bool = False,
    target: str | float | None = None,
    penetration: str | float | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> SideBets:
    """Price side bets, as true fractions.

    Without `bets`: insurance, even money, the jackpot, Perfect Pairs and 21+3.

    `seen` takes cards out of the shoe with their suits. Side bets are always fractions; `exact` is
    for `rtp_with_jackpot`, which solves the game. `target` is a house edge, such as `"4%"`.
    """
    unseen, main_bet = Shoe.of(rules, shoe).without(seen), _amount("bet", bet)
    require_round(unseen, 1)
    require_sampling(samples, seed)
    if formulas and unseen != Shoe.of(rules):
        raise ImpossibleError("formulas are in the number of decks, so they need a full shoe")
    asked = _Asked(
        rules,
        unseen,
        _amount("jackpot", jackpot),
        formulas,
        None if target is None else Fraction(parse_edge(target, side_bet=True)),
        None if penetration is None else cards_to_cut(penetration, unseen),
        samples,
        seed,
    )
    tables = {"perfect_pairs": perfect_pairs, "21+3": twenty_one_plus_three}
    named = definitions(bets)
    priced_bets, refused = {}, {}
    for name, price in _pricers(asked, named, tables).items():
        try:
            priced_bets[name] = price()
        except ImpossibleError as error:
            has_an_option = {"jackpot": jackpot, **tables}.get(name) is not None
            if named or has_an_option:
                raise ImpossibleError(f"cannot price {name}: {error}") from None
            refused[name] = str(error)
    rtp_with_jackpot = None
    if main_bet is not None:
        rtp_with_jackpot = _with_main_bet(rules, unseen, main_bet, priced_bets, exact=exact)
    return SideBets(
        rules=rules,
        shoe=unseen,
        bets=FrozenDict(priced_bets),
        refused=FrozenDict(refused),
        rtp_with_jackpot=rtp_with_jackpot,
        target=asked.target,
    )


def definitions(bets: BetLike | Iterable[BetLike]) -> dict[str, SideBetDefinition]:
    named: dict[str, SideBetDefinition] = {}
    single = isinstance(bets, SideBetDefinition | str) or callable(bets)
    for bet_like in [bets] if single else bets:  # type: ignore[union-attr]
        if callable(bet_like):
            bet_like = SideBetDefinition(
                name=getattr(bet_like, "__name__", "function"), pays=bet_like
            )
        bet = bet_like if isinstance(bet_like, SideBetDefinition) else shipped_bet(str(bet_like))
        if named.setdefault(bet.name, bet) != bet:
            raise InputError(f"two bets are named {quote(bet.name)}; give each its own name")
    return named


def _pricers(
    asked: _Asked, named: dict[str, SideBetDefinition], tables: dict[str, Pays | None]
) -> dict[str, Callable[[], SideBet]]:
    """How to price each bet: the usual ones, or those named and any whose pay table is given."""
    bets = dict(named) or {"jackpot": shipped_bet("jackpot")}
    for name, pays in tables.items():
        if pays is not None or not named:
            usual = shipped_bet(name)
            key = usual.name if bets.get(usual.name) == usual else name
            bets[key] = usual if pays is None else usual.paying(parse_pay_table(pays))
    pricers: dict[str, Callable[[], SideBet]] = {}
    if not named:
        for name, price in (("insurance", insurance_bet), ("even_money", even_money)):
            pricers[name] = partial(price, asked.rules, asked.shoe, formulas=asked.formulas)
    for name, bet in bets.items():
        pricers[name] = partial(_price, bet, asked, by_name=bool(named))
    return pricers


@lru_cache(maxsize=32)
def terms_of(bet: SideBetDefinition, dealer: Dealer) -> BetTerms:
    """A row that no cards can reach is refused, whatever the shoe and the soft-17 rule."""
    elsewhere: Iterable[Array] = ()
    if bet.on == "dealer":
        from bjcalc.analysis.side_bets.dealer_terms import dealer_terms

        terms = dealer_terms(bet, dealer)
        others = (dealer._replace(hits_soft_17=hits, max_cards=None) for hits in (False, True))
        elsewhere = (dealer_terms(bet, other).row for other in others)
    else:
        terms = first_card_terms(bet)
    unreached = set(range(len(terms.rows))) - set(terms.row.tolist())
    if unreached and (unreached := unreached.difference(*elsewhere)):
        on = terms.rows[min(unreached)].on or bet.on
        raise InputError(
            f"{bet.name}: pays, row {min(unreached) + 1}: it can never apply, as no cards meet it "
            f"that earlier rows leave; a bet on {on!r} sees only {CARDS_SEEN[on]}"
        )
    return terms


def _price(bet: SideBetDefinition, asked: _Asked, *, by_name: bool) -> SideBet:
    """A bet that was asked for `by_name` also gets its effects of removal."""
    terms = terms_of(bet, asked.rules.dealer)
    shoe, infinite = card_counts(bet, asked.rules, asked.shoe), asked.shoe.infinite
    chances = terms.chances(shoe, infinite=infinite)
    result = priced(terms.rows, chances, asked.jackpot)
    if asked.formulas:
        if bet.on == "dealer":
            raise ImpossibleError("formulas are not for bets on the dealer's hand")
        forms = terms.formulas(one_deck(asked.rules), decks_symbol())
        result = replace(result, formulas=closed_forms(figures(terms.rows, forms, asked.jackpot)))
    if result.ev is None:
        if by_name and (asked.target is not None or asked.cut):
            raise ImpossibleError("that needs the size of its jackpot; give --jackpot")
        return result
    nets = [line.pays for line in result.lines[:-1] if line.pays is not None]
    has_jackpot = result.break_even is not None
    if asked.target is not None and (by_name or not has_jackpot):
        result = replace(result, tables=tables_near(terms.rows, nets, chances, asked.target))
    if asked.cut:
        perfect_counter = counter(terms, shoe, nets, asked.cut, asked.samples, asked.seed)
        result = replace(result, counter=perfect_counter)
    if by_name and not infinite:
        result = replace(result, removal=effects_of_removal(terms, shoe, nets))
    return result


def _with_main_bet(
    rules: Rules, shoe: Shoe, main_bet: Fraction, bets: Mapping[str, SideBet], *, exact: bool
) -> Number:
    from bjcalc.engine.solution import solve

    jackpots = [
        bet.ev for bet in bets.values() if bet.break_even is not None and bet.ev is not None
    ]
    if not main_bet or len(jackpots) != 1:
        raise InputError(
            "the RTP with the jackpot needs a jackpot, one bet on it, and a main bet above 0"
        )
    return 1 + (main_bet * solve(rules, shoe=shoe, exact=exact).ev + jackpots[0]) / (main_bet + 1)


def _amount(name: str, written: Amount | None) -> Fraction | None:
    """Read a sum of money. It may be a fraction, as `--exact` prints it."""
    if written is None:
        return None
    parts = str(written).split("/", 1) if "/" in str(written) else [written, 1]
    numerator, denominator = (Fraction(read_amount(name, part)) for part in parts)
    if not (denominator > 0 and 0 <= numerator / denominator < 10**15):
        raise InputError(f"{name} must be from 0 to below 1e15, not {quote(written)}")
    return numerator / denominator
