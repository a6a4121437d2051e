"""Rules and rows that are set, but that the other rules leave without effect."""

from collections.abc import Iterator

from bjcalc.game.dealer import Ending
from bjcalc.game.hand import Hand
from bjcalc.game.rules.registry import RULES, Spec
from bjcalc.game.rules.row_reach import any_hands, settling_rows
from bjcalc.game.rules.rule_values import span


def never_doubles(rules: Spec) -> bool:
    return rules.double == "ND" and not span(rules.double_soft)


def idle_rules(rules: Spec) -> dict[str, str]:
    """Each rule that cannot come into play, whatever its value, with what it lacks."""
    lacking = [
        (rules.max_hands <= 2, "resplits, as in --max-hands 4", "resplit_aces"),
        (
            rules.max_hands == 1,
            "splits",
            "das hit_split_aces surrender_after_split free_split pairs",
        ),
        (never_doubles(rules), "doubling", "das double_any_cards double_to max_doubles"),
        (never_doubles(rules), "doubling", "hit_after_double free_double"),
        (
            rules.surrender == "NS",
            "surrender, as in LS",
            "surrender_any_cards surrender_after_split",
        ),
        (not rules.switch, "switch=true", "switched_natural"),
        (rules.dealer_shows != 1, "a single upcard", "peek doubles_returned"),
        (rules.peek == "PEEK", "a natural that shows after play, as in ENHC", "doubles_returned"),
    ]
    return {name: lack for holds, lack, names in lacking if holds for name in names.split()}


def idle_notes(rules: Spec) -> Iterator[str]:
    for name, lack in idle_rules(rules).items():
        rule, value = RULES[name], getattr(rules, name)
        if value != rule.default and (rule.format > 1 or name in ("resplit_aces", "peek")):
            yield f"{rule.word(value).text} has no effect without {lack}"
    for place in _idle_rows(rules) if rules.pays else ():
        yield f"pays, row {place + 1}: it has no effect, as these rules never meet it"


def _idle_rows(rules: Spec) -> list[int]:
    table, dealer = rules.paytable, rules.dealer

    def arises(hand: Hand) -> bool:
        return not (
            (hand.doubles and never_doubles(rules))
            or (hand.split_from and rules.max_hands == 1)
            or (rules.charlie and hand.size > rules.charlie)
        )

    endings = {
        ending
        for shown in (dealer.showings if table.sees_upcard else [()])
        for ending in (*dealer.endings(shown, table.dealer_longest), Ending.natural_under(shown))
    }
    settled_by = settling_rows(table, filter(arises, any_hands(table)), list(endings))
    return [place for place in range(len(rules.pays)) if place not in settled_by[place]]
