"""How the dealer's hand ends, by upcard."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from bjcalc.arguments import public
from bjcalc.engine.results.dealer_chances import dealer_weights
from bjcalc.errors import ImpossibleError, InputError
from bjcalc.frozen import FrozenDict
from bjcalc.game.dealer import Ending, outcome_name, shown_name
from bjcalc.game.pays import Pay
from bjcalc.game.rules.rule_values import span_text
from bjcalc.game.rules.rules import DEFAULT_RULES, Rules
from bjcalc.game.running_out import require_round
from bjcalc.game.shoe import Shoe, ShoeLike, require_cards
from bjcalc.game.situation import UpLike, read_shown
from bjcalc.numeric import Number


@dataclass(frozen=True, kw_only=True)
class DealerOutcomes:
    """How the dealer's hand ends when it is played out, with only the upcard out of the shoe.

    Attributes:
        rules: The game's rules.
        shoe: The shoe that the rounds start from.
        after_peek: Whether the chances are given no blackjack, under the upcards where the dealer
            peeks.
        upcards: By what the dealer shows, the chance of each total, of `blackjack` and of `bust`.
        paid_apart: The same for the endings that rows of `pays` name, such as `22`. They overlap
            the others.
    """

    rules: Rules
    shoe: Shoe
    after_peek: bool
    upcards: Mapping[str, Mapping[str, Number]]
    paid_apart: Mapping[str, Mapping[str, Number]]


@public
def dealer_outcomes(
    rules: Rules = DEFAULT_RULES,
    *,
    up: UpLike = None,
    after_peek: bool = False,
    shoe: ShoeLike = None,
    exact: bool = False,
) -> DealerOutcomes:
    """The dealer's outcomes for one upcard, or for each that can arise."""
    shoe, dealer = Shoe.of(rules, shoe), rules.dealer
    require_round(shoe, 0)
    if after_peek and not any(map(dealer.peeks, dealer.showings)):
        raise InputError(f"there is no peek under {rules.peek}, so nothing comes after it")
    wanted = dealer.showings if up is None else (read_shown(rules, up),)
    if up is not None:
        require_cards(shoe, wanted[0])

    named = _named_endings(rules)
    weights = dealer_weights(
        rules,
        shoe,
        lambda end: (outcome_name(end), *(n for n, row in named.items() if row.fits_ending(end))),
        exact=exact,
    )
    upcards, paid_apart = {}, {}
    for shown in wanted:
        ruled_out = (
            outcome_name(Ending.natural_under(shown)) if after_peek and dealer.peeks(shown) else ""
        )
        column = dealer.showings.index(shown)
        in_column = {names: by[column] for names, by in weights.items() if names[0] != ruled_out}
        if any(in_column.values()):
            upcards[shown_name(shown)] = _chances(dealer.outcomes, in_column, exact=exact)
            paid_apart[shown_name(shown)] = _chances(named, in_column, exact=exact)
    if not upcards:
        raise ImpossibleError("the peek rules this out: every hole card makes a blackjack")
    return DealerOutcomes(
        rules=rules,
        shoe=shoe,
        after_peek=after_peek,
        upcards=FrozenDict(upcards),
        paid_apart=FrozenDict(paid_apart if named else {}),
    )


def _named_endings(rules: Rules) -> dict[str, Pay]:
    """What the rows ask of the dealer's total and cards, unless that is an outcome anyway."""
    named = {}
    for row in rules.pays:
        total = [span_text(row.dealer_total)] if row.dealer_total else []
        cards = [f"{span_text(row.dealer_cards)} cards"] if row.dealer_cards else []
        if (name := " in ".join(total + cards)) and name not in rules.dealer.outcomes:
            named[name] = Pay(
                row.pays, dealer_total=row.dealer_total, dealer_cards=row.dealer_cards
            )
    return named


def _chances(
    names: Iterable[str], weights: Mapping[tuple[str, ...], Number], *, exact: bool
) -> Mapping[str, Number]:
    number, whole = Fraction if exact else float, sum(weights.values())
    sums = {name: sum(weights[label] for label in weights if name in label) for name in names}
    return FrozenDict({name: number(part) / number(whole) for name, part in sums.items()})
