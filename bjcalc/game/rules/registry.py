"""Every rule, once. `Rules`, shorthand, TOML, flags and descriptions all come from this list."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import Any, Literal

from bjcalc.errors import ConflictError, unknown
from bjcalc.game.cards import RANK_OF, SUITS
from bjcalc.game.dealer import Dealer
from bjcalc.game.deck import Deck
from bjcalc.game.forbid import Forbid, Forbidden
from bjcalc.game.pays import Pay, Paytable, classic_rows
from bjcalc.game.rules import rule_values as values
from bjcalc.game.rules.forbid_rows import forbid_rows
from bjcalc.game.rules.pay_rows import pay_rows
from bjcalc.game.rules.rule import Flag, Rule, Word, rule
from bjcalc.game.rules.rule_values import Value, none, number, totals, yes_or_no

Settings = Mapping[str, Any]
"""Some rules' values, by name."""

MOST_HANDS = 8
"""That a pair can be split to."""

_classic = partial(rule, format=1, always_said=True)
_NUMBERS = ("three", "four", "five", "six", "seven", "eight")


@dataclass(frozen=True, kw_only=True)
class Spec:
    """The rules' values, in the order in which a game's string gives them."""

    decks: float = _classic(
        8,
        [*map(values.decks, (1, 2, 4, 6, 8)), values.INFINITE],
        values.decks,
        flag=Flag("--decks", "The number of decks: 1 to 100, or INF.", "N"),
    )
    soft17: Literal["S17", "H17"] = _classic(
        "S17",
        [
            Value("S17", "dealer stands on soft 17", "S17", also="STAND"),
            Value("H17", "dealer hits soft 17", "H17", also="HIT"),
        ],
        flag=Flag("--h17/--s17", "Dealer hits or stands on soft 17.", values=("H17", "S17")),
    )
    double: str = _classic(
        "DOA",
        [
            Value("DOA", "double on any total", "DOA", "DA2", also="ANY"),
            Value("D8", "double on hard 8 to 11", "D8", also="8-11", usual=False),
            Value("D9", "double on hard 9 to 11", "D9", also="9-11"),
            Value("D10", "double on hard 10 or 11", "D10", also="10-11"),
            Value("D11", "double on hard 11", "D11", also="11", usual=False),
            Value("ND", "no doubling", "ND", also="NONE"),
        ],
        totals(4, "double on hard {}"),
        flag=Flag("--double", "What may double: any, none, or hard totals such as 9-11.", "TOTALS"),
    )
    das: bool = _classic(
        True,
        [
            Value(True, "double after split", "DAS", "DS"),
            Value(False, "no double after split", "NDAS"),
        ],
        flag=Flag("--das/--no-das", "Double after split."),
    )
    max_hands: int = _classic(
        2,
        [
            Value(1, "no splitting", "SPL0"),
            Value(2, "split once", "SPL1", "SP2"),
            *(
                Value(n, f"split to {name} hands", f"SPL{n - 1}", f"SP{n}", usual=n <= 4)
                for n, name in enumerate(_NUMBERS, 3)
            ),
        ],
        flag=Flag("--max-hands", f"Split to 1 to {MOST_HANDS} hands.", "N"),
    )
    resplit_aces: bool = _classic(
        False,
        yes_or_no("resplit aces", "no resplitting aces", ("RSA", "NRSA")),
        flag=Flag("--rsa/--no-rsa", "Resplit aces."),
    )
    hit_split_aces: bool = _classic(
        False,
        yes_or_no("split aces play on", "one card to split aces", ("HSA", "NHSA")),
        flag=Flag("--hsa/--no-hsa", "Hit split aces."),
    )
    surrender: Literal["NS", "LS", "ES", "ES10"] = _classic(
        "LS",
        [
            Value("NS", "no surrender", "NS", also="NONE FALSE"),
            Value("LS", "late surrender", "LS", also="LATE"),
            Value("ES", "early surrender", "ES", also="EARLY"),
            Value("ES10", "early surrender, but none against an ace", "ES10"),
        ],
        flag=Flag(
            "--surrender",
            "Surrender: none, late, early, or ES10 for early but not against an ace.",
            "KIND",
        ),
    )
    peek: Literal["PEEK", "ENHC", "PEEKA", "OBO"] = _classic(
        "PEEK",
        [
            Value("PEEK", "dealer peeks for blackjack", "PEEK", also="TRUE"),
            Value("ENHC", "no peek, and a blackjack takes doubles and splits", "ENHC"),
            Value("PEEKA", "dealer peeks under an ace only", "PEEKA", also="ACE"),
            Value("OBO", "no peek, and a blackjack takes one bet", "OBO"),
            Value(
                "OBBO",
                "no peek, and a blackjack takes one bet from each hand still standing",
                "OBBO",
                usual=False,
                short_for={"peek": "ENHC", "doubles_returned": True},
            ),
        ],
        flag=Flag(
            "--peek", "The hole-card rule: PEEK, ENHC (European), PEEKA, OBO or OBBO.", "KIND"
        ),
    )
    natural_pays: Fraction = _classic(  # noqa: RUF009
        Fraction(3, 2),
        [*map(values.payout, ("3:2", "6:5", "1:1", "2:1"))],
        values.payout,
        flag=Flag("--natural-pays", "What a blackjack pays, such as 3:2 or 6:5.", "RATIO"),
    )
    double_any_cards: bool = rule(
        False,
        yes_or_no("double on any number of cards", "double on two cards only", ("DAN", "NDAN")),
        format=1,
    )
    charlie: int | None = rule(
        None,
        [
            *(Value(n, f"{n} cards unbusted win", f"CHARLIE{n}") for n in range(5, 11)),
            none("no Charlie rule", "NOCHARLIE"),
        ],
        flag=Flag("--charlie", "A hand of this many cards wins: 5 to 10, or none.", "N"),
        format=1,
    )

    remove: str | None = rule(None, [none("whole decks")], values.removed_faces, example="9 10")
    dealer_shows: int = rule(
        1,
        [
            Value(0, "dealer shows no card, and a blackjack ends the round at once"),
            Value(1, "dealer shows one card"),
            Value(2, "dealer shows both cards, and a blackjack ends the round at once"),
        ],
    )
    dealer_max_cards: int | None = rule(
        None,
        [none("dealer draws any number of cards")],
        number(2, 20, "dealer stops at {} cards"),
        example=5,
    )
    doubles_returned: bool = rule(
        False,
        yes_or_no(
            "a blackjack that shows after play takes one bet from each hand still standing",
            "a blackjack that shows after play takes doubles too",
        ),
    )
    double_soft: str = rule(
        "auto",
        [
            Value("auto", "soft hands double if any total may", usual=False),
            Value("12-21", "double on any soft total", also="ANY ALL TRUE"),
            Value("none", "no doubling on soft totals", also="FALSE"),
        ],
        totals(12, "double on soft {}"),
        example="19-20",
    )
    double_to: int = rule(
        2,
        [
            Value(2, "a double is twice the stake"),
            Value(3, "a first double may triple the stake"),
            Value(4, "a first double may triple or quadruple the stake"),
        ],
    )
    max_doubles: int = rule(
        1,
        [Value(1, "double once"), Value(2, "redouble once"), Value(3, "redouble twice")],
        number(1, 8, "double up to {} times"),
    )
    hit_after_double: bool = rule(
        False, yes_or_no("a doubled hand may hit", "one card to a doubled hand")
    )
    rescue: bool = rule(
        False, yes_or_no("a doubled hand may be rescued for half its stake", "no rescue")
    )
    surrender_any_cards: bool = rule(
        False, yes_or_no("surrender after a hit too", "surrender on two cards only")
    )
    surrender_after_split: bool = rule(
        False, yes_or_no("surrender after a split too", "no surrender after a split")
    )
    min_stand: int | None = rule(
        None, [none("stand on any total")], number(2, 21, "no standing below {}"), example=15
    )
    play_21: bool = rule(False, yes_or_no("21 may play on", "21 stands by itself"))
    free_double: str | None = rule(
        None, [none("no free doubles")], totals(4, "free doubles on hard {}"), example="9-11"
    )
    free_split: str | None = rule(None, [none("no free splits")], values.free_pairs, example="A 8")
    pairs: Literal["value", "rank"] = rule(
        "value",
        [Value("value", "any two tens are a pair"), Value("rank", "unlike tens are no pair")],
    )
    switch: bool = rule(
        False, yes_or_no("two hands, whose second cards may be switched", "one hand a box")
    )
    switched_natural: bool = rule(
        False,
        yes_or_no("a switched ace and ten is a blackjack", "a switched ace and ten is a plain 21"),
    )
    forbid: tuple[Forbid, ...] = rule(
        (), [Value((), "no further move is forbidden", also="NONE []")], forbid_rows
    )
    pays: tuple[Pay, ...] = rule((), [Value((), "the classic payoffs", also="NONE []")], pay_rows)

    def __post_init__(self) -> None:
        settings = {name: getattr(self, name) for name in RULES}
        changed = {
            name: value for name, value in settings.items() if value is not RULES[name].default
        }
        for name, value in read_settings(changed).items():
            object.__setattr__(self, name, value)

    @property
    def early_surrender(self) -> bool:
        return self.surrender in ("ES", "ES10")

    @property
    def sees_cards(self) -> bool:
        """Whether a card's suit or face can matter, beside its rank."""
        return self.paytable.sees_suits or self.pairs == "rank"

    @property
    def hands_dealt(self) -> int:
        return 2 if self.switch else 1

    @cached_property
    def deck(self) -> Deck:
        removed = (self.remove or "").split()
        faces = tuple(face for face in RANK_OF if face not in removed)
        return Deck(faces, self.decks, by_face=self.pairs == "rank")

    @cached_property
    def stand_in_suits(self) -> dict[str, str]:
        """Each suit's stand-in. One suit serves for all that no row or seen card singles out."""
        special = {row.suit for row in self.pays} | {card.suit for card in self.deck.seen}
        alike = [suit for suit in SUITS if suit not in special]
        return {suit: alike[0] if suit in alike else suit for suit in SUITS}

    @cached_property
    def dealer(self) -> Dealer:
        return Dealer(self.soft17 == "H17", self.dealer_max_cards, self.dealer_shows, self.peek)

    @cached_property
    def forbidden(self) -> Forbidden:
        return Forbidden(self.forbid)

    @cached_property
    def paytable(self) -> Paytable:
        rows = (*self.pays, *classic_rows(self.natural_pays, self.charlie))
        return _paytable(rows, doubles_returned=self.doubles_returned)


_paytable = lru_cache(maxsize=16)(Paytable)

RULES: dict[str, Rule] = {
    field.name: field.metadata["rule"]._replace(name=field.name) for field in fields(Spec)
}
CLASSIC_RULES = tuple(name for name, rule in RULES.items() if rule.format == 1)
"""The rules that every game states. The others make variants."""
ABBREVIATIONS: dict[Word, Settings] = {
    rule.word(named.value): named.short_for
    for rule in RULES.values()
    for named in rule.values
    if named.short_for
}
"""Words that set several rules at once. To players each is one rule, so it is written as one."""


def read_settings(written: Mapping[str, object]) -> Settings:
    """Each value as `Spec` holds it, under its rule's name, with abbreviations spelt out."""
    words = [rule_named(name).word(value) for name, value in written.items()]
    settings = {word.rule: word.value for word in words}
    for abbreviation, parts in ABBREVIATIONS.items():
        if settings.get(abbreviation.rule) == abbreviation.value:
            for word in words:
                is_other_part = word.rule in parts and word.rule != abbreviation.rule
                if is_other_part and word.value != parts[word.rule]:
                    raise ConflictError(
                        f"{abbreviation.text} and {word.text} conflict; give one of them"
                    )
            settings.update(parts)
    return settings


def rule_named(text: str) -> Rule:
    """The rule that `text` names, in any case and with hyphens or underscores."""
    name = text.strip().lower().replace("-", "_")
    if name in RULES:
        return RULES[name]
    owners = [
        rule.name
        for rule in RULES.values()
        if any(named.word == name.upper() for named in rule.values)
    ]
    advice = f"{name.upper()} belongs to {owners[0]}" if owners else "`bjcalc rules` lists them"
    raise unknown("rule", text, RULES, advice)
