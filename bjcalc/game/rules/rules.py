"""The rules of a table."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

from bjcalc.arguments import public
from bjcalc.errors import ConflictError, InputError, unknown
from bjcalc.game.cards import ACE, SUITS, TEN
from bjcalc.game.dealer import Ending
from bjcalc.game.hand import Hand
from bjcalc.game.rules.idle_rules import never_doubles
from bjcalc.game.rules.registry import (
    ABBREVIATIONS,
    CLASSIC_RULES,
    RULES,
    Settings,
    Spec,
    read_settings,
)
from bjcalc.game.rules.rule import Word
from bjcalc.game.rules.rules_files import Document
from bjcalc.game.rules.shorthand import read_shorthand

Splits = Literal["cdp1", "cdz", "full"]
"""What a player takes into account when playing a split hand."""

SPLITS: dict[Splits, str] = {
    "cdp1": "split hands are played best for their own cards and the other pair card",
    "cdz": "split hands are played as the same cards would be unsplit",
    "full": "split hands are played best for every card on the table",
}


class Rules(Spec):
    """A table's rules, by keyword. The defaults are the default game.

    A field takes its value as a rules file writes it, or its shorthand word.

    Attributes:
        decks: The number of decks, from 1 to 100, or infinity.
        soft17: `S17` if the dealer stands on soft 17, and `H17` if the dealer hits it.
        double: The hard totals that may double: `DOA` for any, `D9`, `ND` for none, or a range.
        das: Whether a split hand may double.
        max_hands: The most hands that a pair may be split to, from 1 to 8.
        resplit_aces: Whether aces may be resplit.
        hit_split_aces: Whether split aces play on, or get just one card.
        surrender: `NS` for none, `LS` for late, `ES` for early, or `ES10` for early but not against
            an ace.
        peek: When the dealer looks for a blackjack, and what it takes: `PEEK`, `PEEKA`, `ENHC` or
            `OBO`.
        natural_pays: What a blackjack pays to 1.
        double_any_cards: Whether a hand may double after a hit.
        charlie: The number of cards that wins without busting, or None.
        remove: The cards that are left out of every deck, such as `"10"`; or None.
        dealer_shows: The number of the dealer's cards that the player sees, from 0 to 2.
        dealer_max_cards: The number of cards at which the dealer stops, or None.
        doubles_returned: Whether a blackjack that shows after play takes just one bet from each
            standing hand.
        double_soft: The soft totals that may double, such as `"19-20"`.
        double_to: The most times the stake that a first double may make it, from 2 to 4.
        max_doubles: How often a hand may double, from 1 to 8.
        hit_after_double: Whether a doubled hand may hit.
        rescue: Whether a doubled hand may be given up for half its stake.
        surrender_any_cards: Whether a hand may surrender after a hit.
        surrender_after_split: Whether a split hand may surrender.
        min_stand: The lowest total that may stand, or None.
        play_21: Whether a hand of 21 may play on.
        free_double: The hard totals whose first double is free, or None.
        free_split: The pairs that split for free, or None.
        pairs: `value` if any two tens are a pair, and `rank` if only like ones are.
        switch: Whether two hands are dealt, whose second cards may be switched.
        switched_natural: Whether an ace and a ten that a switch brings together are a blackjack.
        forbid: Rows of moves that the table forbids.
        pays: Rows of special payouts, of which the first that applies is paid.
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        if conflict := _conflict(self):
            raise ConflictError(conflict)

    @staticmethod
    @public
    def parse(shorthand: str) -> "Rules":
        """Read shorthand such as `"6D H17 DAS"` or `"spanish-21 S17"`."""
        base, changes = read_shorthand(shorthand)
        return rules_in(base).amend(**changes)

    @cached_property
    def assumed(self) -> tuple[str, ...]:
        """The names of the classic rules that nobody named. Reports list them."""
        return tuple(name for name in CLASSIC_RULES if getattr(self, name) == RULES[name].default)

    def _assuming(self, names: Iterable[str]) -> "Rules":
        object.__setattr__(self, "assumed", tuple(names))
        return self

    def amend(self, **changes: Any) -> "Rules":
        """These rules with some changed. A new `peek` replaces all that `OBBO` had set."""
        settings = read_settings(changes)
        for abbreviation, parts in self._abbreviations().items():
            if abbreviation.rule in settings:
                settings = {**{name: RULES[name].default for name in parts}, **settings}
        amended = replace(self, **settings)
        if "natural_pays" in settings and "pays" not in settings:
            _require_natural_pays(amended)
        return amended._assuming(name for name in self.assumed if name not in settings)

    def word(self, name: str) -> Word:
        """One rule's value as it is stored."""
        return RULES[name].word(getattr(self, name))

    def word_as_written(self, name: str) -> Word:
        """One rule's value as the game's string has it, which may be an abbreviation."""
        abbreviations = (word for word in self._abbreviations() if word.rule == name)
        return next(abbreviations, None) or self.word(name)

    @property
    def words(self) -> tuple[Word, ...]:
        """Each classic rule and each other that is set, with its `text` and its `meaning`."""
        words = {name: self.word(name) for name in (*CLASSIC_RULES, *self.variant_rules)}
        for abbreviation, parts in self._abbreviations().items():
            words[abbreviation.rule] = abbreviation
            for name in parts.keys() - {abbreviation.rule}:
                del words[name]
        return tuple(words.values())

    def _abbreviations(self) -> dict[Word, Settings]:
        """The abbreviations that describe these rules."""
        return {
            word: parts
            for word, parts in ABBREVIATIONS.items()
            if all(getattr(self, name) == value for name, value in parts.items())
        }

    @property
    def variant_rules(self) -> tuple[str, ...]:
        """The rules beyond the classic ones that are set."""
        others = (rule for name, rule in RULES.items() if name not in CLASSIC_RULES)
        return tuple(rule.name for rule in others if getattr(self, rule.name) != rule.default)

    @cached_property
    def pays_hides_natural(self) -> bool:
        """Whether rows of `pays` settle every natural, so that `natural_pays` says nothing."""
        paid_rows = (min(self.paytable.matching(*case)) for case in _naturals(self))
        return bool(self.pays) and all(row < len(self.pays) for row in paid_rows)

    def __str__(self) -> str:
        """The game's one string, which `parse` reads back: shorthand, and then `key=value`."""
        texts = (word.text for word in self.words if not word.unsaid)
        return " ".join(sorted(texts, key=lambda text: "=" in text))

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Computed once, as rules are the key of many caches."""
        return super().__hash__()

    @property
    def settings(self) -> dict[str, Any]:
        """Every rule's value, by name."""
        return {name: getattr(self, name) for name in RULES}

    def __getstate__(self) -> dict[str, Any]:
        return self.settings | {"assumed": self.assumed}


def rules_in(document: Document) -> Rules:
    return Rules(**document.settings)._assuming(document.assumed)


def differences(rules: Rules, other: Rules) -> list[str]:
    """The names of the rules that the two games set otherwise."""
    return [name for name in RULES if getattr(rules, name) != getattr(other, name)]


def _conflict(rules: Spec) -> str:
    """Why these rules conflict; empty if they do not."""
    if rules.rescue and never_doubles(rules):
        return "rescue needs doubling, and these rules have none (ND); set rescue=false"
    if rules.early_surrender and rules.dealer_shows != 1:
        return f"{rules.surrender} comes before the peek, which needs dealer_shows=1; use LS"
    for name in ("surrender_any_cards", "surrender_after_split"):
        if rules.early_surrender and getattr(rules, name):
            return f"{name} extends late surrender, not {rules.surrender}; use LS"
    for name in ("doubles_returned", "rescue", "play_21", "pays", "switch"):
        if rules.peek == "OBO" and rules.dealer_shows == 1 and getattr(rules, name):
            return f"OBO settles a whole box, so it has no plain meaning with {name}; use OBBO"
    if rules.switch and rules.early_surrender:
        return f"a switch comes after the peek, and {rules.surrender} before it; use LS"
    if rules.switch and rules.sees_cards:
        return "switch goes by ranks alone, so it cannot have suited pays or pairs by rank"
    return ""


def _naturals(rules: Spec) -> list[tuple[Hand, Ending]]:
    """Every way for the player's natural to meet a dealer who has none."""
    dealer = rules.dealer
    return [
        (Hand().add(ACE, suit).add(TEN, suit), ending)
        for suit in ("", *SUITS)
        for shown in (dealer.showings if rules.paytable.sees_upcard else [()])
        for ending in dealer.endings(shown, rules.paytable.dealer_longest)
    ]


def _require_natural_pays(rules: Rules) -> None:
    """Refuse a payout that the rows of `pays` would hide."""
    if not rules.pays_hides_natural:
        return
    for case in _naturals(rules):
        if rules.paytable.multiple(*case) != rules.natural_pays:
            row = min(rules.paytable.matching(*case)) + 1
            raise ConflictError(
                f"natural_pays would have no effect: row {row} of pays settles a natural; "
                "change that row in a rules file"
            )


DEFAULT_RULES = Rules()


def parse_splits(text: str) -> Splits:
    for splits in SPLITS:
        if splits == str(text).lower():
            return splits
    raise unknown("split convention", text, SPLITS)


def refuse_full(splits: str, because: str) -> Splits:
    """Read a split convention for a job that cannot use `full`, and say why it cannot."""
    if (convention := parse_splits(splits)) == "full":
        raise InputError(f"full splits {because}; use cdp1 or cdz")
    return convention


def splits_for(rules: Rules, splits: str, *, exact: bool = False) -> Splits:
    """The convention named, if these rules can be solved under it."""
    if rules.switch:
        return refuse_full(splits, "are for one box, and not for the two hands of Switch")
    if rules.max_hands > 2:
        return refuse_full(splits, "are for games with one split (SPL1), not resplits")
    if exact:
        return refuse_full(splits, "are computed in floats only")
    return parse_splits(splits)
